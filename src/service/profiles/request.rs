//! Profiles as JSON.
//!
//! A first pass only finds where each sample's values are. They are then parsed in parallel,
//! straight onto the model's genes, so that unknown genes cost no memory.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::{Sample, record};
use crate::error::{Error, Result};
use crate::formats::{GeneLookup, GeneValues};
use crate::limits::Limits;
use crate::model::expression::ExpressionModel;
use crate::preset::Preset;
use crate::service::json::{self, Text};

/// Profiles to classify, as JSON.
#[derive(Default, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileRequest<'a> {
    /// The samples.
    pub(super) samples: Vec<SampleQuery<'a>>,
    /// The model's identifier for each of yours.
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    aliases: Option<&'a RawValue>,
    /// Answer for the usable samples, and list the others in `skipped`.
    pub(super) skip_invalid: Option<bool>,
}

/// One sample to classify.
#[derive(Deserialize, ToSchema)]
#[serde(expecting = "an object with a sample's \"values\"")]
pub struct SampleQuery<'a> {
    /// Any name, to be given back.
    #[serde(borrow)]
    #[schema(value_type = Option<String>)]
    id: Option<Text<'a>>,
    /// Expression by gene identifier. `null` is missing.
    #[serde(borrow)]
    #[schema(value_type = BTreeMap<String, Option<f64>>)]
    values: &'a RawValue,
}

impl<'a> ProfileRequest<'a> {
    pub(super) fn parse(body: &'a [u8], limits: &Limits) -> Result<Self> {
        let mut reader = RequestReader { limits, request: Self::default(), refusal: None };
        let outcome = json::parse_with(body, &mut reader);
        reader.refusal.map_or(outcome, Err).map(|()| reader.request)
    }

    pub(super) fn add_aliases(&self, lookup: &mut GeneLookup) -> Result<()> {
        let Some(aliases) = self.aliases else { return Ok(()) };
        json::each_entry(aliases, "aliases", |from, to: Text| {
            lookup.add_alias(from, &to.0);
            Ok(())
        })
    }
}

impl SampleQuery<'_> {
    pub(super) fn read(&self, index: usize, lookup: &GeneLookup) -> Result<Sample> {
        let id = self.id.as_ref().map(|id| id.0.to_string());
        let mut values = GeneValues::new(lookup);
        json::each_entry(self.values, "values", |gene, value: Option<f64>| {
            values.offer(gene, value.unwrap_or(f64::NAN));
            Ok(())
        })
        .map_err(|error| error.within(record(id.as_deref(), index)))?;
        let (values, unmatched) = values.finish();
        Ok(Sample { id, values, unmatched })
    }
}

/// Reads a request in one pass, and stops at the limit on samples.
struct RequestReader<'a, 'b> {
    limits: &'b Limits,
    request: ProfileRequest<'a>,
    /// Why it stopped; serde's errors cannot carry it.
    refusal: Option<Error>,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Samples,
    Aliases,
    SkipInvalid,
}

impl<'a> DeserializeSeed<'a> for &mut RequestReader<'a, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for &mut RequestReader<'a, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with \"samples\"")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut samples = None;
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Samples if samples.is_some() => Err(de::Error::duplicate_field("samples"))?,
                Field::Samples => samples = Some(fields.next_value_seed(SampleReader(self))?),
                Field::Aliases => self.request.aliases = fields.next_value()?,
                Field::SkipInvalid => self.request.skip_invalid = fields.next_value()?,
            }
        }
        samples.ok_or_else(|| de::Error::missing_field("samples"))
    }
}

struct SampleReader<'a, 'b, 'c>(&'c mut RequestReader<'a, 'b>);

impl<'a> DeserializeSeed<'a> for SampleReader<'a, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'a> Visitor<'a> for SampleReader<'a, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of samples")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> Result<(), A::Error> {
        let RequestReader { limits, request, refusal } = self.0;
        while let Some(sample) = elements.next_element()? {
            request.samples.push(sample);
            if let Err(error) = limits.check_samples(request.samples.len()) {
                *refusal = Some(error);
                return Err(de::Error::custom("refused"));
            }
        }
        Ok(())
    }
}

/// A request that works with this model as it stands: a synthetic sample for each of its first
/// few classes, made from that class's atoms.
pub fn example_request(model: &ExpressionModel) -> Value {
    const MOST_SAMPLES: usize = 6;
    let classifier = &model.classifier;
    let value = |score: f32| match model.card.parameters.preset {
        // Only their order counts, so they may as well look like an array's intensities.
        Preset::Default => (f64::from(8.0 + 2.0 * score).exp2() * 10.0).round() / 10.0,
        Preset::Paper => (f64::from(score) * 1e4).round() / 1e4,
    };
    let samples =
        classifier.classes().iter().take(MOST_SAMPLES).enumerate().map(|(class, name)| {
            let values =
                classifier.typical_scores(class).into_iter().map(|score| value(score).into());
            let values: Map<_, _> = classifier.genes().iter().cloned().zip(values).collect();
            json!({"id": format!("synthetic {name}"), "values": values})
        });
    json!({"samples": samples.collect::<Vec<_>>()})
}
