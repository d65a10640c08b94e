//! Held-out results from inside a training set, for calibration and for the card.
//!
//! Holding out pairs shows how the model does on proteins that it knows. Holding out proteins,
//! with all their pairs, shows how it does when one or both are new.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::calibration::HeldOutPair;
use super::coder::Coder;
use super::published::PublishedDictionary;
use super::ridge::RidgeProblem;
use super::space::Space;
use super::{DegreeBaseline, Pair, TrainingSet};
use crate::error::Result;
use crate::job::Job;
use crate::statistics::folds::{seeded_rng, stratified_folds};

const FOLDS: usize = 5;
/// Pairs coded for each fold, class and count of known proteins. A `paper` solve costs far more.
const SAMPLE_DEFAULT: usize = 500;
const SAMPLE_PAPER: usize = 100;
/// Looser than for the final fit, since calibration cannot see the difference.
const RIDGE_TOLERANCE: f32 = 0.02;

/// What cross-validation found.
#[derive(Default)]
pub struct HeldOut {
    /// By the number of known proteins.
    pub groups: [Vec<HeldOutPair>; 3],
    /// See [`super::Ridge::held_out_scores`].
    pub ridge_scores: Vec<f32>,
}

/// Cross-validates the `default` preset in `space`, or `paper` if there is none.
pub fn cross_validate(
    set: &TrainingSet,
    space: Option<&Arc<Space>>,
    seed: u64,
    job: &Job,
) -> Result<HeldOut> {
    let mut rng = seeded_rng(seed);
    // The stream that drew the negatives must not also choose the folds.
    rng.set_stream(1);
    let labels: Vec<usize> = set.pairs.iter().map(|pair| pair.label as usize).collect();
    let pair_folds = stratified_folds(&labels, FOLDS, &mut rng);
    let protein_folds = stratified_folds(&vec![0; set.proteins.len()], FOLDS, &mut rng);
    let mut order: Vec<usize> = (0..set.pairs.len()).collect();
    order.shuffle(&mut rng);

    let mut held_out = HeldOut { ridge_scores: vec![0.0; set.pairs.len()], ..HeldOut::default() };
    let run = Run { set, space, order, job: &job.quiet() };
    job.begin("cross-validating", 2 * FOLDS);
    for fold in 0..FOLDS {
        let is_used: Vec<bool> = pair_folds.iter().map(|&other| other != fold).collect();
        run.fold(&is_used, &[2], &mut held_out)?;
        let is_seen =
            |pair: &Pair| pair.indexes().iter().all(|&protein| protein_folds[protein] != fold);
        run.fold(&set.pairs.iter().map(is_seen).collect::<Vec<_>>(), &[0, 1], &mut held_out)?;
        job.advance(2);
    }
    Ok(held_out)
}

struct Run<'a> {
    set: &'a TrainingSet,
    space: Option<&'a Arc<Space>>,
    /// The pairs in random order, for sampling.
    order: Vec<usize>,
    job: &'a Job,
}

impl Run<'_> {
    /// Fits the pairs marked `is_used`, and measures a sample of the others that fall in `groups`.
    fn fold(&self, is_used: &[bool], groups: &[usize], held_out: &mut HeldOut) -> Result<()> {
        let pairs = &self.set.pairs;
        let used: Vec<Pair> = pairs
            .iter()
            .zip(is_used)
            .filter(|&(_, &is_used)| is_used)
            .map(|(&pair, _)| pair)
            .collect();
        if used.is_empty() {
            return Ok(());
        }
        let coder = match self.space {
            None => Coder::Published(PublishedDictionary::new(&self.set.proteins, &used)),
            Some(space) => {
                let problem =
                    RidgeProblem { kernel: &space.kernel, pairs, normalisers: &space.normalisers };
                let beta = problem.solve(is_used, RIDGE_TOLERANCE, self.job)?;
                if groups == [2] {
                    let is_wanted: Vec<bool> = pairs
                        .iter()
                        .zip(is_used)
                        .map(|(pair, used)| !used && pair.label.is_drawn())
                        .collect();
                    let scores = problem.scores(&beta, &is_wanted, self.job)?;
                    held_out
                        .ridge_scores
                        .iter_mut()
                        .zip(scores)
                        .for_each(|(total, score)| *total += score);
                }
                Coder::symmetric(self.set, Arc::clone(space), &beta, |index| is_used[index])
            }
        };
        let baseline = DegreeBaseline::new(self.set.proteins.len(), &used);
        let mut room = [[if self.space.is_some() { SAMPLE_DEFAULT } else { SAMPLE_PAPER }; 2]; 3];
        let mut sample = Vec::new();
        for &index in self.order.iter().filter(|&&index| !is_used[index]) {
            let pair = pairs[index];
            let group = baseline.known_proteins(pair.indexes());
            // Two proteins are held out together in one fold of five, but a protein and itself
            // always are. Such pairs are easy, and would flatter the figures for new proteins.
            let is_surplus =
                group == 0 && pair.proteins[0] == pair.proteins[1] && index % FOLDS != 0;
            let room = &mut room[group][usize::from(pair.label.interacts())];
            if groups.contains(&group) && *room > 0 && !is_surplus {
                *room -= 1;
                sample.push((pair, group));
            }
        }
        let queries: Vec<_> = sample.iter().map(|(pair, _)| pair.indexes()).collect();
        let measurements = coder.measure(self.set, &self.set.proteins, &queries, self.job)?;
        for ((pair, group), measurement) in sample.into_iter().zip(measurements) {
            held_out.groups[group].push(HeldOutPair {
                interacts: pair.label.interacts(),
                scores: measurement.scores,
                margin: measurement.coding.margin(),
                degree_score: baseline.score(pair.indexes()),
            });
        }
        Ok(())
    }
}
