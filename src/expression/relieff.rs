//! Gene selection by ReliefF (Kononenko 1994).
//!
//! A gene gains weight where it differs between a sample and its nearest samples of other classes,
//! and loses weight where it differs from the nearest of its own. Differences are shares of the
//! gene's range, distance is Manhattan, and every sample is visited: `O(samples^2 * genes)`.

use pulp::Simd;
use pulp_macro::with_simd;
use rayon::prelude::*;

use super::Rows;
use super::scored::Scored;
use crate::error::Result;
use crate::job::Job;
use crate::simd::arch;

const NEIGHBOURS: usize = 10;

/// The `count` best of the scored genes, in the cohort's order, judged on `members`: rows of
/// `scored`, each with its class.
pub fn select_genes(
    scored: &Scored,
    members: &[(usize, usize)],
    count: usize,
    job: &Job,
) -> Result<Vec<usize>> {
    let weights = gene_weights(scored, members, job)?;
    let mut best: Vec<usize> = (0..weights.len()).collect();
    best.sort_unstable_by(|&x, &y| weights[y].total_cmp(&weights[x]).then(x.cmp(&y)));
    best.truncate(count);
    best.sort_unstable();
    Ok(best.into_iter().map(|gene| scored.genes[gene]).collect())
}

fn gene_weights(scored: &Scored, members: &[(usize, usize)], job: &Job) -> Result<Vec<f32>> {
    const GENES_AT_ONCE: usize = 512;
    let rows = scaled_by_range(scored, members);
    let labels: Vec<usize> = members.iter().map(|&(_, class)| class).collect();
    let contrasts = contrasts(&distances(&rows, job)?, &labels);
    let mut weights = vec![0.0; rows.width()];
    weights.par_chunks_mut(GENES_AT_ONCE).enumerate().try_for_each(|(chunk, weights)| {
        add_contrasts(&rows, &contrasts, chunk * GENES_AT_ONCE, weights);
        job.checkpoint()
    })?;
    Ok(weights)
}

/// The members' values, with each gene running from zero to one.
fn scaled_by_range(scored: &Scored, members: &[(usize, usize)]) -> Rows {
    let largest = members.iter().map(|&(row, _)| scored.sizes[row]).fold(0.0, f64::max);
    let values = |row: usize| {
        let size = (scored.sizes[row] / largest) as f32;
        scored.rows.row(row).iter().map(move |score| score * size)
    };
    let width = scored.rows.width();
    let (mut lows, mut highs) = (vec![f32::MAX; width], vec![f32::MIN; width]);
    for &(row, _) in members {
        for ((low, high), value) in lows.iter_mut().zip(&mut highs).zip(values(row)) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    let mut rows = Rows::zeroed(members.len(), width);
    rows.par_iter_mut().zip(members).for_each(|(scaled, &(row, _))| {
        for ((scaled, value), (low, high)) in
            scaled.iter_mut().zip(values(row)).zip(lows.iter().zip(&highs))
        {
            *scaled = (value - low) / (high - low).max(f32::MIN_POSITIVE);
        }
    });
    rows
}

/// Each row's distances to the rows before it.
fn distances(rows: &Rows, job: &Job) -> Result<Vec<Vec<f32>>> {
    // This many rows stay in cache while the others stream past.
    const ROWS_AT_ONCE: usize = 8;
    let mut distances: Vec<Vec<f32>> = (0..rows.count()).map(Vec::with_capacity).collect();
    distances.par_chunks_mut(ROWS_AT_ONCE).enumerate().try_for_each(|(chunk, lists)| {
        let first = chunk * ROWS_AT_ONCE;
        for other in 0..first + lists.len() {
            for (list, row) in lists.iter_mut().zip(first..).filter(|&(_, row)| other < row) {
                list.push(manhattan(rows.row(row), rows.row(other)));
            }
        }
        job.checkpoint()
    })?;
    Ok(distances)
}

/// Two rows, and what each gene's weight gains per unit of difference between them.
type Contrast = (usize, usize, f32);

fn contrasts(distances: &[Vec<f32>], labels: &[usize]) -> Vec<Contrast> {
    let mut classes = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().enumerate().for_each(|(row, &class)| classes[class].push(row));
    let mut contrasts = Vec::new();
    for (row, &own) in labels.iter().enumerate() {
        let distance = |other: usize| distances[row.max(other)][row.min(other)];
        let outsiders = (labels.len() - classes[own].len()) as f32;
        for (class, members) in classes.iter().enumerate() {
            let mut nearest: Vec<usize> = members.iter().copied().filter(|&m| m != row).collect();
            nearest.sort_by(|&x, &y| distance(x).total_cmp(&distance(y)));
            nearest.truncate(NEIGHBOURS);
            let share = if class == own { -1.0 } else { members.len() as f32 / outsiders };
            contrasts
                .extend(nearest.iter().map(|&other| (row, other, share / nearest.len() as f32)));
        }
    }
    contrasts
}

#[with_simd(manhattan = arch())]
#[inline(always)]
fn manhattan_with<'a, S: Simd>(_simd: S, left: &'a [f32], right: &'a [f32]) -> f32 {
    // A fixed number of sums, so that every instruction set finds the same neighbours.
    const SUMS: usize = 64;
    let mut sums = [0.0; SUMS];
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<SUMS>(), right.as_chunks::<SUMS>());
    for (left, right) in left.iter().zip(right) {
        for (sum, (x, y)) in sums.iter_mut().zip(left.iter().zip(right)) {
            *sum += (x - y).abs();
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(x, y)| (x - y).abs());
    sums.into_iter().chain(rest).sum()
}

#[with_simd(add_contrasts = arch())]
#[inline(always)]
fn add_contrasts_with<'a, S: Simd>(
    _simd: S,
    rows: &'a Rows,
    contrasts: &'a [Contrast],
    first_gene: usize,
    weights: &'a mut [f32],
) {
    for &(left, right, gain) in contrasts {
        let pairs = rows.row(left)[first_gene..].iter().zip(&rows.row(right)[first_gene..]);
        for (weight, (x, y)) in weights.iter_mut().zip(pairs) {
            *weight += gain * (x - y).abs();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_match_a_worked_example() {
        // Gene 0 is a class marker, gene 1 varies within the first class, and gene 2 is constant.
        let values = [[0.0, 0.0, 5.0], [0.0, 8.0, 5.0], [2.0, 4.0, 5.0], [4.0, 4.0, 5.0]];
        let mut rows = Rows::zeroed(4, 3);
        (0..4).for_each(|row| rows.row_mut(row).copy_from_slice(&values[row]));
        let scored = Scored { genes: vec![10, 11, 12], rows, sizes: vec![1.0; 4] };
        let (members, job) = ([(0, 0), (1, 0), (2, 1), (3, 2)], Job::default());
        let weights = gene_weights(&scored, &members, &job).unwrap();
        let marker = 2.0 * 0.75 + 0.5 + (2.0 / 3.0 + 0.5 / 3.0);
        let noise = 2.0 * (0.5 - 1.0) + 2.0 * (2.0 / 3.0 * 0.5);
        for (weight, expected) in weights.iter().zip([marker, noise, 0.0]) {
            assert!((weight - expected).abs() < 1e-6, "{weights:?}");
        }
        assert_eq!(select_genes(&scored, &members, 2, &job).unwrap(), [10, 12]);
    }
}
