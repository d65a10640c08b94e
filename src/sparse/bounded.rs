//! Weighted basis pursuit with a bound on the error, over a large dictionary.
//!
//! It minimises `sum_j w_j |a_j|` subject to `|y - Xa|^2 <= bound`. That is a lasso with penalties
//! `t * w` for the `t` at which the error meets the bound. Each round solves it exactly on a small
//! working set, then checks all atoms in one single-precision pass and lets the worst violators
//! in. `t` is lowered gradually, which keeps the working set close to the final support.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use ndarray::Array2;

use super::lasso::keep_smallest;
use super::{Lasso, Status, distance_weight};

/// Unit-length atoms that are cheaper to correlate with a vector than to store.
pub trait Dictionary {
    /// The number of atoms.
    fn atom_count(&self) -> usize;
    /// Writes an atom's coordinates.
    fn write_atom(&self, atom: usize, coordinates: &mut [f64]);
    /// Writes every atom's inner product with `vector`, to single precision, or NaN to bar it.
    fn correlate(&self, vector: &[f32], correlations: &mut [f32]);
}

/// Atoms that join the working set in a round.
const ENTRANTS: usize = 48;
/// The most that the penalty falls in a round.
const PENALTY_STEP: f64 = 0.6;
/// The penalty that stands for the end of the path.
const LEAST_PENALTY: f64 = 1e-10;
/// Atoms this close to violating enter too, since the pass over all atoms is not exact.
const SCREEN_MARGIN: f64 = 2e-3;
const MAX_ROUNDS: usize = 2000;

/// The solver, its buffers, and the last solution.
#[derive(Debug, Default)]
pub struct BoundedPursuit {
    lasso: Lasso,
    working: WorkingSet,
    penalty: f64,
    penalties: Vec<f64>,
    /// For all atoms: their correlation with the residual, and their weights.
    screen: Vec<f32>,
    screen_weights: Vec<f32>,
    entrants: Vec<(f64, usize)>,
}

/// The atoms being solved over, in double precision.
#[derive(Debug, Default)]
struct WorkingSet {
    atoms: Vec<usize>,
    coordinates: Vec<f64>,
    gram: Array2<f64>,
    correlations: Vec<f64>,
    weights: Vec<f64>,
}

impl BoundedPursuit {
    /// Solves for a unit-length `query`, with weights from [`distance_weight`].
    pub fn solve(&mut self, dictionary: &dyn Dictionary, query: &[f64], bound: f64) -> Status {
        self.lasso.clear(0);
        self.working.atoms.clear();
        self.screen.resize(dictionary.atom_count(), 0.0);
        self.screen_residual(dictionary, query);
        let weights = self.screen.iter().map(|&s| distance_weight(s.into()) as f32);
        self.screen_weights.clear();
        self.screen_weights.extend(weights);
        self.penalty = 0.0;
        self.choose_entrants(1.0);
        let Some(&(least_cost, _)) = self.entrants.first() else { return Status::BoundNotMet };
        self.penalty = 1.0 / least_cost;

        let mut floor = self.penalty * 0.02;
        let mut settled = None;
        for _ in 0..MAX_ROUNDS {
            let support: Vec<usize> = self.lasso.support().map(|(atom, _)| atom).collect();
            self.working.renew(&support, &self.entrants, dictionary, query);
            self.lasso.renumber(self.working.atoms.len());
            let status = self.meet_bound(bound, floor);
            if status == Status::NotConverged {
                return status;
            }
            let nothing_entered = self.lasso.support().all(|(atom, _)| atom < support.len());
            if settled == Some(status)
                && nothing_entered
                && self.lasso.support().len() == support.len()
            {
                return status;
            }
            settled = (status == Status::Optimal || floor == LEAST_PENALTY).then_some(status);
            floor = (self.penalty * PENALTY_STEP).max(LEAST_PENALTY);
            let residual_norm = self.screen_residual(dictionary, query);
            if settled.is_none() {
                self.penalty = floor;
            }
            self.choose_entrants(residual_norm);
        }
        Status::NotConverged
    }

    /// The atoms with non-zero coefficients, and those coefficients.
    pub fn support(&self) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        self.lasso.support().map(|(atom, coefficient)| (self.working.atoms[atom], coefficient))
    }

    /// The weighted l1 norm of the solution.
    pub fn objective(&self) -> f64 {
        self.lasso
            .support()
            .map(|(atom, coefficient)| self.working.weights[atom] * coefficient.abs())
            .sum()
    }

    /// See [`Lasso::partial_residual`].
    pub fn partial_residual(&self, share: impl Fn(usize) -> f64) -> f64 {
        self.lasso
            .partial_residual(&self.working.correlations, |atom| share(self.working.atoms[atom]))
    }

    /// Finds the penalty, no lower than `floor`, at which the working set's error meets the bound.
    fn meet_bound(&mut self, bound: f64, floor: f64) -> Status {
        let (mut too_low, mut too_high) = (0.0, f64::INFINITY);
        self.penalty = self.penalty.max(floor);
        if self.lasso.support().len() == 0 {
            self.penalty = floor;
        }
        for _ in 0..200 {
            let WorkingSet { gram, correlations, weights, .. } = &self.working;
            self.penalties.clear();
            self.penalties.extend(weights.iter().map(|weight| weight * self.penalty));
            if self.lasso.solve_again(gram, correlations, &self.penalties) != Status::Optimal {
                break;
            }
            let fitted: f64 =
                self.lasso.support().map(|(atom, value)| correlations[atom] * value).sum();
            let excess = 1.0 - fitted - self.penalty * self.objective() - bound;
            if excess.abs() <= 1e-6 * bound {
                return Status::Optimal;
            }
            if excess > 0.0 && self.penalty <= floor {
                return Status::BoundNotMet;
            }
            *(if excess > 0.0 { &mut too_high } else { &mut too_low }) = self.penalty;
            // While the support holds, the squared error is linear in the squared penalty.
            let squared = self.penalty.powi(2) - excess / self.lasso.error_growth(weights);
            let guess = squared.max(0.0).sqrt().max(floor);
            let is_bracketed = too_low < guess && guess < too_high;
            self.penalty = if is_bracketed { guess } else { (too_low + too_high) / 2.0 };
        }
        Status::NotConverged
    }

    /// Correlates every atom with the residual, and returns the residual's length.
    fn screen_residual(&mut self, dictionary: &dyn Dictionary, query: &[f64]) -> f64 {
        let mut residual = query.to_vec();
        for (atom, coefficient) in self.lasso.support() {
            let coordinates = &self.working.coordinates[atom * query.len()..];
            residual.iter_mut().zip(coordinates).for_each(|(rest, x)| *rest -= coefficient * x);
        }
        let rounded: Vec<f32> = residual.iter().map(|&value| value as f32).collect();
        dictionary.correlate(&rounded, &mut self.screen);
        for (atom, _) in self.lasso.support() {
            self.screen[self.working.atoms[atom]] = f32::NAN;
        }
        residual.iter().map(|value| value * value).sum::<f64>().sqrt()
    }

    /// Lists the atoms outside the support that gain the most for their weight.
    fn choose_entrants(&mut self, residual_norm: f64) {
        let threshold = (self.penalty * (1.0 - SCREEN_MARGIN) - 1e-6 * residual_norm) as f32;
        self.entrants.clear();
        for (atom, (correlation, weight)) in
            self.screen.iter().zip(&self.screen_weights).enumerate()
        {
            if correlation.abs() > threshold * weight {
                self.entrants.push((f64::from(weight / correlation.abs()), atom));
            }
        }
        keep_smallest(&mut self.entrants, ENTRANTS);
    }
}

impl WorkingSet {
    /// Keeps the atoms at the positions `kept`, in that order, and adds the `entrants`.
    fn renew(
        &mut self,
        kept: &[usize],
        entrants: &[(f64, usize)],
        dictionary: &dyn Dictionary,
        query: &[f64],
    ) {
        let (old, len, width) = (kept.len(), kept.len() + entrants.len(), query.len());
        let mut next = Self { gram: Array2::zeros((len, len)), ..Self::default() };
        next.coordinates.reserve(len * width);
        for (&position, mut row) in kept.iter().zip(next.gram.rows_mut()) {
            next.atoms.push(self.atoms[position]);
            next.coordinates.extend_from_slice(&self.coordinates[position * width..][..width]);
            next.correlations.push(self.correlations[position]);
            next.weights.push(self.weights[position]);
            let previous = self.gram.row(position);
            row.iter_mut().zip(kept).for_each(|(entry, &other)| *entry = previous[other]);
        }
        next.coordinates.resize(len * width, 0.0);
        for (&(_, atom), coordinates) in
            entrants.iter().zip(next.coordinates[old * width..].chunks_exact_mut(width))
        {
            dictionary.write_atom(atom, coordinates);
            let correlation = ndarray::aview1(coordinates).dot(&ndarray::aview1(query));
            next.atoms.push(atom);
            next.correlations.push(correlation);
            next.weights.push(distance_weight(correlation));
        }
        let all = MatRef::from_row_major_slice(&next.coordinates, len, width);
        let entries = next.gram.as_slice_mut().expect("a new array is contiguous");
        let new_rows = MatMut::from_row_major_slice_mut(&mut entries[old * len..], len - old, len);
        matmul(
            new_rows,
            Accum::Replace,
            all.subrows(old, len - old),
            all.transpose(),
            1.0,
            Par::Seq,
        );
        for row in 0..old {
            (old..len).for_each(|column| entries[row * len + column] = entries[column * len + row]);
        }
        *self = next;
    }
}
