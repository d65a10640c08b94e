//! A model for protein pairs, and its part of a model file.
//!
//! Each protein is stored once, with its names, its sequence's digest and its descriptor. Pairs
//! are indexes into those. `docs/model-files.md` lists the tensors.

use std::sync::{Arc, OnceLock};

use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Overview, TensorReader, TensorWriter, damaged};
use crate::error::Result;
use crate::formats::ProteinNames;
use crate::interaction::{
    Classifier, Fitted, Geometry, HeldOutAccuracy, Label, Negatives, Pair, Prior, Projection,
    Protein, Ridge, Settings, TrainingSet,
};
use crate::preset::Preset;
use crate::protein::{Encoder, EncoderIdentity};

/// The card of a model for protein pairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InteractionCard {
    /// What every card has.
    #[serde(flatten)]
    pub overview: Overview,
    /// How it describes proteins.
    pub encoder: EncoderIdentity,
    /// The share of true pairs that its answers assume, unless told another.
    pub prior: Prior,
    /// What it was trained on.
    pub training: InteractionTraining,
    /// Its results in 5-fold cross-validation, for no, one and two known proteins.
    pub accuracy: Vec<HeldOutAccuracy>,
}

/// What a model for protein pairs was trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InteractionTraining {
    /// Distinct sequences.
    pub proteins: usize,
    /// Interacting pairs.
    pub interacting: usize,
    /// Non-interacting pairs, given or drawn.
    pub non_interacting: usize,
    /// Where those came from.
    pub negatives: Negatives,
    /// The seed for drawing them, and the folds.
    pub seed: u64,
}

/// One FASTA record's names: its identifier, then its aliases.
pub type RecordNames = Vec<Arc<str>>;

/// A classifier of pairs, with its card and its proteins' names.
#[derive(Debug)]
pub struct InteractionModel {
    /// What it says about itself.
    pub card: InteractionCard,
    /// What does the work.
    pub classifier: Classifier,
    /// For each protein, the records that had its sequence.
    records: Vec<Vec<RecordNames>>,
    index: OnceLock<ProteinNames>,
}

/// How descriptors from this encoder are compared.
pub fn geometry_of(encoder: &EncoderIdentity) -> Geometry {
    if encoder.is_language_model() { Geometry::Embedding } else { Geometry::Wavelet }
}

impl InteractionModel {
    /// Joins a classifier to its card, and to at least one record for each of its proteins.
    pub fn new(
        card: InteractionCard,
        classifier: Classifier,
        records: Vec<Vec<RecordNames>>,
    ) -> Self {
        Self { card, classifier, records, index: OnceLock::new() }
    }

    /// Its proteins and pairs.
    pub fn training_set(&self) -> &TrainingSet {
        &self.classifier.fitted().set
    }

    /// What answers call one of its proteins.
    pub fn identifier(&self, protein: usize) -> &Arc<str> {
        &self.records[protein][0][0]
    }

    /// The index of the protein with this identifier or alias.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let index = self.index.get_or_init(|| {
            let mut index = ProteinNames::default();
            for (protein, records) in self.records.iter().enumerate() {
                records.iter().for_each(|names| index.insert(protein, &names[0], &names[1..]));
            }
            index
        });
        index.find(name)
    }

    pub(super) fn write(&self, tensors: &mut TensorWriter) -> Result<()> {
        let Fitted { set, kernel_parts, calibration, .. } = self.classifier.fitted();
        let (proteins, pairs, width) =
            (set.proteins.len(), set.pairs.len(), set.proteins[0].descriptor.len());
        let descriptors = set.proteins.iter().flat_map(|protein| &*protein.descriptor).copied();
        if self.card.encoder.is_language_model() {
            tensors.add(
                "descriptors",
                &[proteins, width],
                &descriptors.map(f16::from_f32).collect::<Vec<_>>(),
            );
        } else {
            tensors.add("descriptors", &[proteins, width], &descriptors.collect::<Vec<_>>());
        }
        let digests: Vec<u8> = set.proteins.iter().flat_map(|protein| protein.digest).collect();
        tensors.add("sequence_digests", &[proteins, 32], &digests);
        tensors.add(
            "pairs",
            &[pairs, 2],
            &set.pairs.iter().flat_map(|pair| pair.proteins).collect::<Vec<_>>(),
        );
        tensors.add(
            "labels",
            &[pairs],
            &set.pairs.iter().map(|pair| pair.label as u8).collect::<Vec<_>>(),
        );
        if let Some((projection, ridge)) = kernel_parts {
            let width = projection.mean.len();
            tensors.add("projection_mean", &[width], &projection.mean);
            tensors.add("projection_scale", &[width], &projection.scale);
            tensors.add(
                "projection_axes",
                &[projection.axes.len() / width, width],
                &projection.axes,
            );
            tensors.add("ridge_coefficients", &[pairs], &ridge.coefficients);
            let drawn = set
                .pairs
                .iter()
                .zip(&ridge.held_out_scores)
                .filter(|(pair, _)| pair.label.is_drawn());
            let scores: Vec<f32> = drawn.map(|(_, &score)| score).collect();
            tensors.add("ridge_held_out_scores", &[scores.len()], &scores);
        }
        tensors.add_json("identifiers", &self.records)?;
        tensors.add_json("calibration", calibration)
    }

    pub(super) fn read(card: InteractionCard, tensors: &TensorReader) -> Result<Self> {
        let settings = Settings {
            preset: card.overview.preset,
            negatives: card.training.negatives,
            geometry: geometry_of(&card.encoder),
            seed: card.training.seed,
        };
        let width = card.encoder.descriptor_width();
        let projection = (settings.preset == Preset::Default)
            .then(|| read_projection(width, settings.geometry, tensors))
            .transpose()?;
        let kept_width = projection.as_ref().map_or(width, Projection::width);
        let proteins = read_proteins(&card.encoder, kept_width, tensors)?;
        let set =
            TrainingSet { pairs: read_pairs(proteins.len(), settings.preset, tensors)?, proteins };
        let records: Vec<Vec<RecordNames>> = tensors.get_json("identifiers")?;
        let is_named = |records: &Vec<RecordNames>| {
            !records.is_empty() && records.iter().all(|names| !names.is_empty())
        };
        if records.len() != set.proteins.len() || !records.iter().all(is_named) {
            return Err(damaged("a protein has no identifier"));
        }
        let with_ridge =
            |projection| -> Result<_> { Ok((Arc::new(projection), read_ridge(&set, tensors)?)) };
        let kernel_parts = projection.map(with_ridge).transpose()?;
        let fitted =
            Fitted { settings, set, kernel_parts, calibration: tensors.get_json("calibration")? };
        Ok(Self::new(card, Classifier::new(fitted), records))
    }
}

fn read_proteins(
    encoder: &EncoderIdentity,
    width: usize,
    tensors: &TensorReader,
) -> Result<Vec<Protein>> {
    let shape = [tensors.rows("sequence_digests")?, width];
    let descriptors = if encoder.is_language_model() && width > 0 {
        tensors.get::<f16>("descriptors", &shape)?.to_f32_vec()
    } else if *encoder == Encoder::Wavelet.identity() {
        tensors.get("descriptors", &shape)?
    } else {
        return Err(damaged("its encoder is of no known kind"));
    };
    let digests: Vec<u8> = tensors.get("sequence_digests", &[shape[0], 32])?;
    let digests = digests.as_chunks::<32>().0;
    if !digests.is_sorted_by(|first, second| first < second) {
        return Err(damaged("its proteins are out of order"));
    }
    let proteins = digests.iter().zip(descriptors.chunks_exact(width));
    Ok(proteins
        .map(|(&digest, descriptor)| Protein { digest, descriptor: descriptor.into() })
        .collect())
}

fn read_pairs(proteins: usize, preset: Preset, tensors: &TensorReader) -> Result<Vec<Pair>> {
    let count = tensors.rows("labels")?;
    let (indexes, labels) =
        (tensors.get::<u32>("pairs", &[count, 2])?, tensors.get::<u8>("labels", &[count])?);
    let pair = |(&[a, b], label): (&[u32; 2], u8)| {
        let is_sound = (a.max(b) as usize) < proteins && (a <= b || preset == Preset::Paper);
        Label::ALL
            .get(usize::from(label))
            .filter(|_| is_sound)
            .map(|&label| Pair { proteins: [a, b], label })
    };
    let pairs: Option<Vec<Pair>> =
        indexes.as_chunks::<2>().0.iter().zip(labels).map(pair).collect();
    pairs
        .filter(|pairs| !pairs.is_empty() && pairs.is_sorted())
        .ok_or_else(|| damaged("its pairs are out of range or order"))
}

fn read_projection(width: usize, geometry: Geometry, tensors: &TensorReader) -> Result<Projection> {
    let axes = tensors.rows("projection_axes")?;
    if (axes > 0) != (geometry == Geometry::Embedding) {
        return Err(damaged("its projection does not suit its encoder"));
    }
    Ok(Projection::new(
        tensors.get("projection_mean", &[width])?,
        tensors.get("projection_scale", &[width])?,
        tensors.get("projection_axes", &[axes, width])?,
    ))
}

fn read_ridge(set: &TrainingSet, tensors: &TensorReader) -> Result<Ridge> {
    let mut drawn_scores =
        tensors.get::<f32>("ridge_held_out_scores", &[set.count(Label::is_drawn)])?.into_iter();
    let score =
        |pair: &Pair| pair.label.is_drawn().then(|| drawn_scores.next()).flatten().unwrap_or(0.0);
    Ok(Ridge {
        coefficients: tensors.get("ridge_coefficients", &[set.pairs.len()])?,
        held_out_scores: set.pairs.iter().map(score).collect(),
    })
}
