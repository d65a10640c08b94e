//! Weighted basis pursuit with a bound on the error, over a large dictionary.
//!
//! It minimises `sum_j w_j |a_j|` subject to `|y - Xa|^2 <= bound`. That is a lasso with penalties
//! `t * w` for the `t` at which the error meets the bound. Each round solves it exactly on a small
//! working set, then checks all atoms in one single-precision pass and lets the worst violators
//! in. `t` is lowered gradually, which keeps the working set close to the final support.

use super::working_set::WorkingSet;
use super::{Lasso, SIGMA, Status};
use crate::simd::{Decay, arch, largest};

/// Unit-length atoms that are cheaper to correlate with a vector than to store.
pub trait Dictionary {
    /// The number of atoms.
    fn atom_count(&self) -> usize;
    /// Writes an atom's coordinates.
    fn write_atom(&self, atom: usize, coordinates: &mut [f64]);
    /// Writes every atom's inner product with `vector`, to single precision. Zero bars an atom.
    fn correlate(&self, vector: &[f32], correlations: &mut [f32]);
}

/// Atoms that join the working set in a round.
const ENTRANTS: usize = 32;
/// The first penalty, as a share of the one at which the solution is zero.
const FIRST_PENALTY: f64 = 0.025;
/// The most that the penalty falls in a round. Longer steps admit atoms that must leave again.
const PENALTY_STEP: f64 = 0.62;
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
    /// For all atoms: one over their weights, and that times their correlation with the residual.
    inverse_weights: Vec<f32>,
    gains: Vec<f32>,
}

impl BoundedPursuit {
    /// Solves for a unit-length `query`, with weights from [`super::distance_weight`].
    pub fn solve(&mut self, dictionary: &dyn Dictionary, query: &[f64], bound: f64) -> Status {
        self.lasso.clear(0);
        self.working.clear();
        self.weigh_atoms(dictionary, query);
        self.penalty = 0.0;
        let mut entrants = self.choose_entrants(dictionary, query);
        let Some(best_gain) = entrants.iter().map(|&atom| self.gains[atom]).reduce(f32::max) else {
            return Status::BoundNotMet;
        };
        self.penalty = f64::from(best_gain) * FIRST_PENALTY;
        let (mut floor, mut settled) = (self.penalty, None);
        for _ in 0..MAX_ROUNDS {
            let support: Vec<usize> = self.lasso.support().map(|(slot, _)| slot).collect();
            self.working.admit(entrants, support.iter().copied(), dictionary, query);
            self.lasso.forget_gram(self.working.atoms.len());
            let status = self.meet_bound(bound, floor);
            let is_unchanged = self.lasso.support().map(|(slot, _)| slot).eq(support);
            if status == Status::NotConverged || (settled == Some(status) && is_unchanged) {
                return status;
            }
            settled = (status == Status::Optimal || floor == LEAST_PENALTY).then_some(status);
            floor = (self.penalty * PENALTY_STEP).max(LEAST_PENALTY);
            if settled.is_none() {
                self.penalty = floor;
            }
            entrants = self.choose_entrants(dictionary, query);
            if entrants.is_empty() && settled.is_some() {
                return status;
            }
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
        for _ in 0..200 {
            let WorkingSet { correlations, weights, .. } = &self.working;
            self.penalties.clear();
            self.penalties.extend(weights.iter().map(|weight| weight * self.penalty));
            if self.lasso.solve_again(&self.working, correlations, &self.penalties)
                != Status::Optimal
            {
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

    /// Fills in one over each atom's distance weight, to single precision.
    fn weigh_atoms(&mut self, dictionary: &dyn Dictionary, query: &[f64]) {
        self.gains.resize(dictionary.atom_count(), 0.0);
        self.inverse_weights.resize(dictionary.atom_count(), 0.0);
        dictionary.correlate(&rounded(query), &mut self.inverse_weights);
        self.inverse_weights
            .iter_mut()
            .for_each(|value| *value = 1.0 - (2.0 - 2.0 * *value).max(0.0).sqrt());
        Decay { rate: 1.0 / SIGMA as f32, scale: 1.0, offset: 0.0 }
            .apply(&mut self.inverse_weights);
    }

    /// The atoms outside the support that most violate optimality, or nearly do.
    fn choose_entrants(&mut self, dictionary: &dyn Dictionary, query: &[f64]) -> Vec<usize> {
        let residual = self.working.residual(query, self.lasso.support());
        dictionary.correlate(&rounded(&residual), &mut self.gains);
        arch().dispatch(
            #[inline(always)]
            || {
                self.gains
                    .iter_mut()
                    .zip(&self.inverse_weights)
                    .for_each(|(gain, factor)| *gain = gain.abs() * factor)
            },
        );
        self.lasso.support().for_each(|(slot, _)| self.gains[self.working.atoms[slot]] = 0.0);
        let rounding = 1e-6 * residual.iter().map(|value| value * value).sum::<f64>().sqrt();
        largest(&self.gains, ENTRANTS, (self.penalty * (1.0 - SCREEN_MARGIN) - rounding) as f32)
    }
}

fn rounded(vector: &[f64]) -> Vec<f32> {
    vector.iter().map(|&value| value as f32).collect()
}
