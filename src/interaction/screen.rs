//! Ranks every pair of two sets of proteins by the ridge scorer.
//!
//! A block of baits' kernel rows goes through the sparse matrix `B` once. One dense product then
//! scores it against a block of targets. Time is `O(baits * targets * training proteins)`, and
//! memory is a few blocks plus the hits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use foldhash::HashMap;
use rayon::prelude::*;

use super::coder::Coder;
use super::pairs::unordered;
use super::ridge::{Links, STRIP};
use super::space::Space;
use super::{Classifier, Fitted, Prediction, Prior, Protein, Ridge};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::simd::Aligned;

const BAIT_BLOCK: usize = 16 * STRIP;
const TARGET_BLOCK: usize = 192;
/// Baits scored between checkpoints.
const BAIT_SLICE: usize = 4 * STRIP;

/// Which pairs to rank. No protein meets itself.
#[derive(Clone, Debug)]
pub struct Screen<'a> {
    /// What `baits` and `targets` index.
    pub proteins: &'a [Protein],
    /// Distinct indexes.
    pub baits: &'a [usize],
    /// Distinct indexes.
    pub targets: &'a [usize],
    /// How many hits to keep.
    pub top: usize,
    /// Whether that is for each bait. If not, a pair that arises both ways round counts once.
    pub per_bait: bool,
    /// Whether to pass over the pairs that training was given.
    pub skip_training: bool,
}

impl Screen<'_> {
    /// Fails for a classifier that has no ridge scorer.
    pub fn check_supported(classifier: &Classifier) -> Result<()> {
        ridge_parts(classifier).map(drop)
    }

    /// The best pairs as `[bait, target]`, best first or bait by bait, with their predictions.
    pub fn run(
        &self,
        classifier: &Classifier,
        prior: Prior,
        job: &Job,
    ) -> Result<Vec<([usize; 2], Prediction)>> {
        let mut positions = self.best_positions(classifier, job)?;
        positions.sort_unstable();
        let pairs: Vec<_> = positions
            .iter()
            .map(|&[bait, target]| [self.baits[bait], self.targets[target]])
            .collect();
        let predictions = classifier.predict(self.proteins, &pairs, prior, job)?;
        let mut hits: Vec<_> = pairs.into_iter().zip(predictions).collect();
        for list in
            hits.chunk_by_mut(|(first, _), (second, _)| !self.per_bait || first[0] == second[0])
        {
            list.sort_by(|(_, first), (_, second)| second.score.total_cmp(&first.score));
        }
        Ok(hits)
    }

    fn best_positions(&self, classifier: &Classifier, job: &Job) -> Result<Vec<[usize; 2]>> {
        let (fitted, (space, ridge)) = (classifier.fitted(), ridge_parts(classifier)?);
        let scorer = Scorer::new(self, fitted, space, ridge);
        let lists = if self.per_bait { self.baits.len() } else { 1 };
        let best = Mutex::new(vec![Best::default(); lists]);
        job.begin("screening", self.baits.len() * self.targets.len());
        for baits in blocks(0..self.baits.len(), BAIT_BLOCK) {
            let block = scorer.prepare(baits, job)?;
            let targets: Vec<_> = blocks(0..self.targets.len(), TARGET_BLOCK).collect();
            targets.into_par_iter().try_for_each_init(Buffers::default, |buffers, targets| {
                job.advance(block.baits.len() * targets.len());
                scorer.score(&block, targets, buffers, &best, job)
            })?;
        }
        let best = best.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(best.into_iter().flat_map(|list| list.hits).map(|(_, positions)| positions).collect())
    }
}

fn ridge_parts(classifier: &Classifier) -> Result<(&Space, &Ridge)> {
    if let (Coder::Symmetric(space, _), Some((_, ridge))) =
        (classifier.coder(), &classifier.fitted().kernel_parts)
    {
        return Ok((space, ridge));
    }
    let detail = "a `paper` model depends on the order of a pair, so it cannot screen: \
                  train one with --preset default";
    Err(Error::unusable("unsupported_model", detail))
}

fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// The highest scores so far, with the lowest on top. Ties go to the earlier pair.
#[derive(Clone, Default)]
struct Best {
    hits: BinaryHeap<(Reverse<i32>, [usize; 2])>,
}

impl Best {
    fn offer(&mut self, top: usize, score: f32, positions: [usize; 2]) {
        // Flipping a negative number's lower bits makes floats sort as integers.
        let bits = score.to_bits() as i32;
        let hit = (Reverse(bits ^ ((bits >> 31) & i32::MAX)), positions);
        if self.hits.len() < top {
            self.hits.push(hit);
        } else if self.hits.peek().is_some_and(|worst| hit < *worst) {
            self.hits.pop();
            self.hits.push(hit);
        }
    }
}

struct Scorer<'a> {
    screen: &'a Screen<'a>,
    fitted: &'a Fitted,
    space: &'a Space,
    ridge: &'a Ridge,
    links: Links,
    training_pairs: HashMap<[u32; 2], usize>,
    /// For each of the screen's proteins: its index in training, and its place among the baits.
    known: Vec<Option<usize>>,
    bait_positions: Vec<Option<usize>>,
    is_target: Vec<bool>,
}

/// A block of baits: their unit vectors, and their kernel rows times `B`.
struct BaitBlock {
    baits: Range<usize>,
    vectors: Vec<f32>,
    linked_rows: Aligned<f32>,
}

#[derive(Default)]
struct Buffers {
    rows: Aligned<f32>,
    scores: Aligned<f32>,
    cosines: Aligned<f32>,
    normalisers: Vec<f32>,
}

impl<'a> Scorer<'a> {
    fn new(screen: &'a Screen, fitted: &'a Fitted, space: &'a Space, ridge: &'a Ridge) -> Self {
        let set = &fitted.set;
        let (mut bait_positions, mut is_target) =
            (vec![None; screen.proteins.len()], vec![false; screen.proteins.len()]);
        screen
            .baits
            .iter()
            .enumerate()
            .for_each(|(position, &bait)| bait_positions[bait] = Some(position));
        screen.targets.iter().for_each(|&target| is_target[target] = true);
        let links =
            Links::new(set.proteins.len(), &set.pairs, &space.normalisers, &ridge.coefficients);
        let known =
            screen.proteins.iter().map(|protein| set.find_protein(&protein.digest)).collect();
        let training_pairs = set.pairs.iter().map(|pair| pair.proteins).zip(0..).collect();
        Self {
            screen,
            fitted,
            space,
            ridge,
            links,
            training_pairs,
            known,
            bait_positions,
            is_target,
        }
    }

    fn unit_vectors(&self, proteins: &[usize]) -> Vec<f32> {
        let subject = |&protein: &usize| (&self.screen.proteins[protein], self.known[protein]);
        self.space.unit_vectors(&proteins.iter().map(subject).collect::<Vec<_>>())
    }

    fn write_rows(&self, vectors: &[f32], rows: &mut Aligned<f32>) {
        self.space
            .kernel
            .write_rows(&vectors.chunks(self.space.projection.width()).collect::<Vec<_>>(), rows);
    }

    fn prepare(&self, baits: Range<usize>, job: &Job) -> Result<BaitBlock> {
        let (stride, width) = (self.space.kernel.stride(), self.space.projection.width());
        let vectors = self.unit_vectors(&self.screen.baits[baits.clone()]);
        let mut linked_rows = Aligned::zeroed(baits.len() * stride);
        linked_rows
            .par_chunks_mut(STRIP * stride)
            .zip(vectors.par_chunks(STRIP * width))
            .try_for_each(|(products, vectors)| {
                let mut rows = Aligned::default();
                self.write_rows(vectors, &mut rows);
                let mut strip = Aligned::zeroed(self.space.kernel.protein_count() * STRIP);
                let strip = strip.as_chunks_mut::<STRIP>().0;
                for (protein, entries) in strip.iter_mut().enumerate() {
                    entries
                        .iter_mut()
                        .zip(rows.chunks_exact(stride))
                        .for_each(|(entry, row)| *entry = row[protein]);
                }
                self.links.multiply(strip, products, stride);
                job.checkpoint()
            })?;
        Ok(BaitBlock { baits, vectors, linked_rows })
    }

    /// Whether the pair of the bait at this position and this protein is to be ranked.
    fn is_wanted(&self, bait_position: usize, target: usize) -> bool {
        let bait = self.screen.baits[bait_position];
        let is_mirror = || {
            self.is_target[bait]
                && self.bait_positions[target].is_some_and(|other| other < bait_position)
        };
        bait != target && (self.screen.per_bait || !is_mirror())
    }

    fn score(
        &self,
        block: &BaitBlock,
        targets: Range<usize>,
        buffers: &mut Buffers,
        best: &Mutex<Vec<Best>>,
        job: &Job,
    ) -> Result<()> {
        let (stride, width) = (self.space.kernel.stride(), self.space.projection.width());
        let target_proteins = &self.screen.targets[targets.clone()];
        let any_wanted = |baits: &Range<usize>| {
            baits
                .clone()
                .any(|bait| target_proteins.iter().any(|&target| self.is_wanted(bait, target)))
        };
        let slices: Vec<_> = blocks(block.baits.clone(), BAIT_SLICE).filter(any_wanted).collect();
        if slices.is_empty() {
            return Ok(());
        }
        let target_vectors = self.unit_vectors(target_proteins);
        self.write_rows(&target_vectors, &mut buffers.rows);
        for baits in slices {
            job.checkpoint()?;
            let local = baits.start - block.baits.start..baits.end - block.baits.start;
            multiply(
                &block.linked_rows[local.start * stride..local.end * stride],
                &buffers.rows,
                stride,
                &mut buffers.scores,
            );
            multiply(
                &block.vectors[local.start * width..local.end * width],
                &target_vectors,
                width,
                &mut buffers.cosines,
            );
            let Buffers { scores, cosines, normalisers, .. } = buffers;
            for ((bait, scores), cosines) in baits
                .clone()
                .zip(scores.chunks_mut(targets.len()))
                .zip(cosines.chunks(targets.len()))
            {
                self.calibrate(
                    self.screen.baits[bait],
                    target_proteins,
                    scores,
                    cosines,
                    normalisers,
                );
            }
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            for (bait, scores) in baits.zip(scores.chunks(targets.len())) {
                let list = &mut best[if self.screen.per_bait { bait } else { 0 }];
                for (target, &score) in targets.clone().zip(scores) {
                    if !score.is_nan() && self.is_wanted(bait, self.screen.targets[target]) {
                        list.offer(self.screen.top, score, [bait, target]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Turns one bait's `k_a' B k_b` into the scores that prediction gives, or NaN to pass over.
    fn calibrate(
        &self,
        bait: usize,
        targets: &[usize],
        scores: &mut [f32],
        cosines: &[f32],
        normalisers: &mut Vec<f32>,
    ) {
        normalisers.clear();
        normalisers.extend(cosines);
        self.space.kernel.cosines_to_normalisers(normalisers);
        let set = &self.fitted.set;
        for (((score, &target), &cosine), normaliser) in
            scores.iter_mut().zip(targets).zip(cosines).zip(&*normalisers)
        {
            *score *= normaliser;
            let known = [self.known[bait], self.known[target]];
            if let [Some(a), Some(b)] = known
                && let Some(index) =
                    self.training_pairs.get(&unordered([a as u32, b as u32])).copied()
            {
                if set.pairs[index].label.is_drawn() {
                    *score = self.ridge.held_out_scores[index];
                } else if self.screen.skip_training {
                    *score = f32::NAN;
                }
            }
            let calibration = self.fitted.calibration.score(known.iter().flatten().count());
            *score = calibration.log_odds([f64::from(*score), cosine.into()]) as f32;
        }
    }
}

/// The inner product of each row of `left` with each row of `right`.
fn multiply(left: &[f32], right: &[f32], width: usize, products: &mut Aligned<f32>) {
    let [left, right] =
        [left, right].map(|rows| MatRef::from_row_major_slice(rows, rows.len() / width, width));
    products.set_len(left.nrows() * right.nrows());
    let products = MatMut::from_row_major_slice_mut(products, left.nrows(), right.nrows());
    matmul(products, Accum::Replace, left, right.transpose(), 1.0, Par::Seq);
}
