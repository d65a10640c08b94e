//! Profiles as JSON.
//!
//! Parsing costs more than classifying, so a body is read in one pass. Values go straight onto the
//! model's genes, and unknown genes cost no memory.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::batch::{Batch, Sample, record};
use crate::error::{Error, Result, quoted};
use crate::formats::{GeneLookup, GeneValues};
use crate::limits::Limits;
use crate::model::expression::ExpressionModel;
use crate::preset::Preset;
use crate::service::json::{self, Text};

/// Profiles to classify, as JSON.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileRequest {
    /// The samples.
    pub samples: Vec<SampleQuery>,
    /// The model's identifier for each of yours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aliases: Option<BTreeMap<String, String>>,
    /// Answer for the usable samples, and list the others in `skipped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_invalid: Option<bool>,
}

/// One sample to classify.
#[derive(Debug, Serialize, ToSchema)]
pub struct SampleQuery {
    /// Any name, to be given back.
    pub id: Option<String>,
    /// Expression by gene identifier. `null` is missing.
    pub values: BTreeMap<String, Option<f64>>,
}

/// Adds the samples of a [`ProfileRequest`] to an empty batch, and gives its `skip_invalid`.
pub(super) fn read(
    body: &[u8],
    lookup: &mut GeneLookup,
    batch: &mut Batch,
    limits: &Limits,
) -> Result<Option<bool>> {
    let settings = read_once(body, lookup, batch)?;
    // Aliases may come after the samples that need them.
    if let Some(aliases) = settings.aliases {
        json::each_entry(aliases, "aliases", |from, to: Text| {
            lookup.add_alias(from, &to.0, limits)
        })?;
        batch.clear();
        read_once(body, lookup, batch)?;
    }
    Ok(settings.skip_invalid)
}

fn read_once<'a>(body: &'a [u8], lookup: &GeneLookup, batch: &mut Batch) -> Result<Settings<'a>> {
    let settings = Settings::default();
    let mut reader = Reader { lookup, batch, settings, sample: None, refusal: None };
    let outcome = json::parse_with(body, Part(Depth::Request, &mut reader));
    match (outcome, reader.refusal, reader.sample) {
        (Ok(()), ..) => Ok(reader.settings),
        (_, Some(refusal), _) => Err(refusal),
        (Err(error), _, Some(Unfinished { id, gene, .. })) => {
            let gene = gene.map_or(String::new(), |gene| format!(", gene {}", quoted(&gene)));
            Err(error.within(record(id.as_deref(), reader.batch.len()) + &gene))
        }
        (Err(error), ..) => Err(error),
    }
}

#[derive(Default)]
struct Settings<'a> {
    aliases: Option<&'a RawValue>,
    skip_invalid: Option<bool>,
}

/// The sample that is being read.
struct Unfinished<'a> {
    id: Option<String>,
    values: GeneValues<'a>,
    /// The gene whose value could not be parsed.
    gene: Option<String>,
}

struct Reader<'body, 'a, 'batch> {
    lookup: &'a GeneLookup<'a>,
    batch: &'a mut Batch<'batch>,
    settings: Settings<'body>,
    sample: Option<Unfinished<'a>>,
    /// Why the batch stopped the parse; serde's errors cannot carry it.
    refusal: Option<Error>,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum RequestField {
    Samples,
    Aliases,
    SkipInvalid,
}

impl<'body> Reader<'body, '_, '_> {
    fn read_request<A: MapAccess<'body>>(&mut self, mut fields: A) -> Result<(), A::Error> {
        let mut samples = None;
        while let Some(field) = fields.next_key()? {
            match field {
                RequestField::Samples => {
                    samples = Some(fields.next_value_seed(Part(Depth::Samples, self))?);
                }
                RequestField::Aliases => self.settings.aliases = fields.next_value()?,
                RequestField::SkipInvalid => self.settings.skip_invalid = fields.next_value()?,
            }
        }
        samples.ok_or_else(|| de::Error::missing_field("samples"))
    }

    fn read_sample<A: MapAccess<'body>>(&mut self, mut fields: A) -> Result<(), A::Error> {
        let values = GeneValues::new(self.lookup);
        let sample = self.sample.insert(Unfinished { id: None, values, gene: None });
        let mut values = None;
        while let Some(Text(field)) = fields.next_key()? {
            match &*field {
                "id" => sample.id = fields.next_value::<Option<Text>>()?.map(|id| id.0.into()),
                "values" => values = Some(fields.next_value_seed(&mut *sample)?),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        values.ok_or_else(|| de::Error::missing_field("values"))?;
        let added = self.sample.take().map_or(Ok(()), |Unfinished { id, values, .. }| {
            let (values, unmatched) = values.finish();
            self.batch.push(Sample { id, values, unmatched })
        });
        added.map_err(|refusal| de::Error::custom(self.refusal.insert(refusal)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Request,
    Samples,
    Sample,
}

/// The reader, about to meet one part of the request.
struct Part<'r, 'body, 'a, 'batch>(Depth, &'r mut Reader<'body, 'a, 'batch>);

impl<'body> DeserializeSeed<'body> for Part<'_, 'body, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'body>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            Depth::Samples => deserializer.deserialize_seq(self),
            Depth::Request | Depth::Sample => deserializer.deserialize_map(self),
        }
    }
}

impl<'body> Visitor<'body> for Part<'_, 'body, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self.0 {
            Depth::Request => "an object with \"samples\"",
            Depth::Samples => "an array of samples",
            Depth::Sample => "an object with a sample's \"values\"",
        })
    }

    fn visit_map<A: MapAccess<'body>>(self, fields: A) -> Result<(), A::Error> {
        if self.0 == Depth::Request {
            self.1.read_request(fields)
        } else {
            self.1.read_sample(fields)
        }
    }

    fn visit_seq<A: SeqAccess<'body>>(self, mut samples: A) -> Result<(), A::Error> {
        while samples.next_element_seed(Part(Depth::Sample, self.1))?.is_some() {}
        Ok(())
    }
}

impl<'body> DeserializeSeed<'body> for &mut Unfinished<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'body>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'body> Visitor<'body> for &mut Unfinished<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object from gene identifiers to numbers")
    }

    fn visit_map<A: MapAccess<'body>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(Text(gene)) = entries.next_key()? {
            let value = entries.next_value::<Option<f64>>();
            let value = value.inspect_err(|_| self.gene = Some(gene.to_string()))?;
            self.values.offer(&gene, value.unwrap_or(f64::NAN));
        }
        Ok(())
    }
}

/// A request that works with this model as it stands: a synthetic sample for each of its first
/// few classes, made from that class's atoms.
pub fn example_request(model: &ExpressionModel) -> serde_json::Value {
    const MOST_SAMPLES: usize = 6;
    let classifier = &model.classifier;
    let value = |score: f32| match model.card.parameters.preset {
        // Only their order counts, so they may as well look like an array's intensities.
        Preset::Default => Some((f64::from(8.0 + 2.0 * score).exp2() * 10.0).round() / 10.0),
        Preset::Paper => Some((f64::from(score) * 1e4).round() / 1e4),
    };
    let samples =
        classifier.classes().iter().take(MOST_SAMPLES).enumerate().map(|(class, name)| {
            let values = classifier.typical_scores(class).into_iter().map(value);
            let values = classifier.genes().iter().cloned().zip(values).collect();
            SampleQuery { id: Some(format!("synthetic {name}")), values }
        });
    serde_json::json!(ProfileRequest { samples: samples.collect(), ..ProfileRequest::default() })
}
