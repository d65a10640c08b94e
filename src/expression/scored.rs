//! Training samples as scores, over the genes that they have.
//!
//! An atom needs a number for each of its genes. So genes with a missing value are left out,
//! unless that would lose most genes. Only then is a gap filled, with the gene's mean score.

use rayon::prelude::*;

use super::ranking::Ranker;
use super::scaling::{Scaling, count_measured};
use super::{Cohort, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::preset::Preset;

/// The scores of some of a cohort's samples on some of its genes.
#[derive(Debug)]
pub struct Scored {
    /// Indexes into the cohort's genes.
    pub genes: Vec<usize>,
    /// A row for each sample.
    pub rows: Rows,
    /// What each sample's values were divided by.
    pub sizes: Vec<f64>,
}

/// The genes to train on, in order, and how many missing values they have between them.
pub fn usable_genes(cohort: &Cohort, samples: &[usize]) -> (Vec<usize>, usize) {
    let mut gaps = vec![0; cohort.genes().len()];
    for &sample in samples {
        for (count, value) in gaps.iter_mut().zip(cohort.profiles()[sample].values()) {
            *count += usize::from(value.is_nan());
        }
    }
    let with_gaps_up_to =
        |most: usize| (0..gaps.len()).filter(|&gene| gaps[gene] <= most).collect::<Vec<_>>();
    let (complete, common) = (with_gaps_up_to(0), with_gaps_up_to(samples.len() / 2));
    let genes = if 2 * complete.len() >= common.len() { complete } else { common };
    let missing = genes.iter().map(|&gene| gaps[gene]).sum();
    (genes, missing)
}

impl Scored {
    pub fn new(
        cohort: &Cohort,
        samples: &[usize],
        genes: Vec<usize>,
        preset: Preset,
        job: &Job,
    ) -> Result<Self> {
        let complete = Scaling::new(preset, genes.len());
        let mut rows = Rows::zeroed(samples.len(), genes.len());
        let outcomes =
            rows.par_iter_mut().zip(samples).map_init(Ranker::default, |ranker, (row, &sample)| {
                job.checkpoint()?;
                let values = cohort.profiles()[sample].values_of(&genes);
                let measured = count_measured(&values);
                if measured == genes.len() {
                    return Ok((complete.apply(&values, ranker, row), false));
                }
                let size = Scaling::new(preset, measured).apply(&values, ranker, row);
                for (score, _) in row.iter_mut().zip(values).filter(|(_, value)| value.is_nan()) {
                    *score = f32::NAN;
                }
                Ok((size, true))
            });
        let (sizes, have_gaps): (Vec<f64>, Vec<bool>) = outcomes.collect::<Result<_>>()?;
        if have_gaps.contains(&true) {
            fill_gaps(&mut rows);
        }
        Ok(Self { genes, rows, sizes })
    }
}

fn fill_gaps(rows: &mut Rows) {
    let mut totals = vec![(0.0, 0.0); rows.width()];
    for row in rows.iter() {
        for ((sum, count), &score) in totals.iter_mut().zip(row).filter(|(_, s)| !s.is_nan()) {
            *sum += f64::from(score);
            *count += 1.0;
        }
    }
    rows.par_iter_mut().for_each(|row| {
        for (score, (sum, count)) in row.iter_mut().zip(&totals).filter(|(s, _)| s.is_nan()) {
            *score = (sum / count) as f32;
        }
    });
}
