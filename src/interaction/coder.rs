//! Runs either preset's dictionary over many pairs, before any calibration.

use std::sync::Arc;

use super::pairs::unordered;
use super::published::PublishedDictionary;
use super::space::{Space, Subject};
use super::symmetric::{self, Query, SymmetricDictionary};
use super::{Coding, Protein, TrainingSet};
use crate::error::Result;
use crate::job::Job;
use crate::simd::{Aligned, dot};
use crate::sparse::BoundedPursuit;

/// Pairs between checkpoints under `default`: about a millisecond's work.
const CHUNK_PAIRS: usize = 12;

/// A dictionary over all or some of a training set's pairs.
#[derive(Debug)]
pub enum Coder {
    Symmetric(Arc<Space>, SymmetricDictionary),
    Published(PublishedDictionary),
}

/// The raw results for one pair.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub coding: Coding,
    /// The ridge score, and the cosine between the two proteins. Both are zero under `paper`.
    pub scores: [f64; 2],
    /// How many of its proteins the training set has.
    pub known_proteins: usize,
    /// The training pair that it equals.
    pub training_pair: Option<usize>,
}

impl Coder {
    /// The `default` dictionary of the pairs that pass `is_used`.
    pub fn symmetric(
        set: &TrainingSet,
        space: Arc<Space>,
        beta: &[f32],
        is_used: impl Fn(usize) -> bool,
    ) -> Self {
        let used = (0..set.pairs.len()).filter(|&index| is_used(index));
        let dictionary = SymmetricDictionary::new(
            used.map(|index| (set.pairs[index], space.normalisers[index], beta[index])),
        );
        Self::Symmetric(space, dictionary)
    }

    /// Measures `pairs`, which index `proteins`.
    pub fn measure(
        &self,
        set: &TrainingSet,
        proteins: &[Protein],
        pairs: &[[usize; 2]],
        job: &Job,
    ) -> Result<Vec<Measurement>> {
        const STAGE: &str = "classifying pairs";
        let subjects: Vec<Subject> =
            proteins.iter().map(|protein| (protein, set.find_protein(&protein.digest))).collect();
        match self {
            Self::Symmetric(space, dictionary) => job.map_chunks(
                STAGE,
                pairs,
                CHUNK_PAIRS,
                || (),
                |(), chunk| {
                    let chunk: Vec<_> =
                        chunk.iter().map(|pair| pair.map(|protein| subjects[protein])).collect();
                    Ok(WORKSPACE.with_borrow_mut(|(rows, workspace)| {
                        measure_symmetric(set, space, dictionary, &chunk, rows, workspace)
                    }))
                },
            ),
            Self::Published(dictionary) => {
                job.map_chunks(STAGE, pairs, 1, BoundedPursuit::default, |solver, chunk| {
                    let pair = chunk[0].map(|protein| subjects[protein]);
                    Ok(vec![measure_pair(set, pair, std::convert::identity, |left_out| {
                        (
                            dictionary.code(pair.map(|(protein, _)| protein), left_out, solver),
                            [0.0; 2],
                        )
                    })])
                })
            }
        }
    }
}

thread_local! {
    /// Kept for the thread's life, so that a request for one pair finds its buffers ready.
    static WORKSPACE: std::cell::RefCell<(Aligned<f32>, symmetric::Workspace)> = Default::default();
}

/// Finds a pair in the training set, and codes it without itself if it was only drawn.
fn measure_pair(
    set: &TrainingSet,
    pair: [Subject; 2],
    spelling: fn([u32; 2]) -> [u32; 2],
    code: impl FnOnce(Option<[u32; 2]>) -> (Coding, [f64; 2]),
) -> Measurement {
    let [(_, a), (_, b)] = pair;
    let training_pair = a.zip(b).and_then(|(a, b)| set.find_pair(spelling([a as u32, b as u32])));
    let drawn = training_pair.map(|index| set.pairs[index]).filter(|pair| pair.label.is_drawn());
    let (coding, scores) = code(drawn.map(|pair| pair.proteins));
    Measurement { coding, scores, known_proteins: a.iter().chain(&b).count(), training_pair }
}

fn measure_symmetric(
    set: &TrainingSet,
    space: &Space,
    dictionary: &SymmetricDictionary,
    pairs: &[[Subject; 2]],
    fresh_rows: &mut Aligned<f32>,
    workspace: &mut symmetric::Workspace,
) -> Vec<Measurement> {
    let kernel = &space.kernel;
    let tabulated = |index: Option<usize>| index.filter(|_| symmetric::is_tabulated(kernel));
    let mut fresh = pairs.as_flattened().to_vec();
    fresh.retain(|&(_, index)| tabulated(index).is_none());
    fresh.sort_unstable_by_key(|(protein, _)| protein.digest);
    fresh.dedup_by_key(|(protein, _)| protein.digest);
    let fresh_vectors = space.unit_vectors(&fresh);
    let fresh_vectors: Vec<&[f32]> = fresh_vectors.chunks(space.projection.width()).collect();
    kernel.write_rows(&fresh_vectors, fresh_rows);

    let vector_and_row = |(protein, index): Subject| match tabulated(index) {
        Some(index) => (kernel.vector(index), kernel.row(index)),
        None => {
            let position = fresh.partition_point(|(other, _)| other.digest < protein.digest);
            (
                fresh_vectors[position],
                &fresh_rows[position * kernel.stride()..][..kernel.protein_count()],
            )
        }
    };
    let measure = |&pair: &[Subject; 2]| {
        // Every step from here on commutes exactly, so (A, B) and (B, A) agree to the last bit.
        let [(vector_a, row_a), (vector_b, row_b)] = pair.map(vector_and_row);
        let cosine = dot(vector_a, vector_b);
        let mut normaliser = [cosine];
        kernel.cosines_to_normalisers(&mut normaliser);
        measure_pair(set, pair, unordered, |left_out| {
            let query = Query { rows: [row_a, row_b], normaliser: normaliser[0], left_out };
            let (coding, ridge_score) = dictionary.code(kernel, query, workspace);
            (coding, [ridge_score.into(), cosine.into()])
        })
    };
    pairs.iter().map(measure).collect()
}
