//! The weighted lasso in Gram form, by an active-set method.
//!
//! It minimises `1/2 a'Ga - c'a + sum_j p_j |a_j|`. With the signs of the non-zero coefficients
//! fixed, that is a linear system. The solver moves toward its solution, drops any atom whose
//! coefficient reaches zero, and then admits the atoms that most violate `|c_j - (Ga)_j| <= p_j`.
//! The objective falls in every round, so it ends at the exact optimum.
//!
//! With `m` of `n` atoms in use, each change costs `O(m^2)` and each round `O(mn)`. Only the Gram
//! columns of atoms that enter are ever asked for.
//!
//! ```
//! # use residua::sparse::{Lasso, Status};
//! let gram = ndarray::Array2::<f64>::eye(2);
//! let mut lasso = Lasso::default();
//! assert_eq!(lasso.solve(&gram, &[1.0, 0.1], &[0.25, 0.25]), Status::Optimal);
//! assert_eq!(lasso.support().collect::<Vec<_>>(), [(0, 0.75)]);
//! ```

use ndarray::Array2;
use pulp::Simd;
use pulp_macro::with_simd;

use super::Status;
use super::cholesky::{Cholesky, padded};
use crate::simd::{Aligned, arch};

/// The inner products of unit-length atoms with each other.
pub trait Gram {
    /// Writes the inner products of `atom` with every atom.
    fn column(&self, atom: usize, column: &mut [f64]);

    /// The size of the entries' rounding errors. An atom whose squared distance from the span of
    /// the others is below it counts as dependent, and a smaller violation counts as none.
    fn noise(&self) -> f64 {
        1e-11
    }
}

impl Gram for Array2<f64> {
    fn column(&self, atom: usize, column: &mut [f64]) {
        ndarray::ArrayViewMut1::from(column).assign(&self.row(atom));
    }
}

#[derive(Clone, Copy)]
struct Problem<'a> {
    gram: &'a dyn Gram,
    correlations: &'a [f64],
    penalties: &'a [f64],
}

#[derive(Clone, Copy, Debug)]
struct ActiveAtom {
    atom: usize,
    sign: f64,
    coefficient: f64,
}

const NOT_FETCHED: usize = usize::MAX;

/// The solver, its buffers, and the last solution.
#[derive(Debug, Default)]
pub struct Lasso {
    active: Vec<ActiveAtom>,
    factor: Cholesky,
    /// The right-hand side `c - p * sign` of the active atoms' system, forward-solved.
    forward: Aligned<f64>,
    scratch: Aligned<f64>,
    /// The Gram columns fetched so far, and where each atom's starts.
    columns: Aligned<f64>,
    column_starts: Vec<usize>,
    /// `c - Ga`.
    gradient: Aligned<f64>,
    violators: Vec<(f64, usize)>,
}

impl Lasso {
    /// Solves from scratch, for the query's `correlations` with the atoms and positive `penalties`.
    pub fn solve(&mut self, gram: &dyn Gram, correlations: &[f64], penalties: &[f64]) -> Status {
        self.clear(correlations.len());
        self.solve_again(gram, correlations, penalties)
    }

    /// Solves for other penalties or correlations with the same atoms, from the last solution.
    pub fn solve_again(
        &mut self,
        gram: &dyn Gram,
        correlations: &[f64],
        penalties: &[f64],
    ) -> Status {
        optimise(self, Problem { gram, correlations, penalties })
    }

    /// The atoms with non-zero coefficients, and those coefficients.
    pub fn support(&self) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        self.active.iter().map(|active| (active.atom, active.coefficient))
    }

    /// The distance from a unit-length query to its reconstruction from a part of the solution:
    /// `share(atom)`, from 0 to 1, of each coefficient.
    pub fn partial_residual(&self, correlations: &[f64], share: impl Fn(usize) -> f64) -> f64 {
        let part = self.support().map(|(atom, coefficient)| (atom, coefficient * share(atom)));
        let part: Vec<_> = part.filter(|&(_, coefficient)| coefficient != 0.0).collect();
        let mut squared = 1.0;
        for (index, &(atom, coefficient)) in part.iter().enumerate() {
            let column = &self.columns[self.column_starts[atom]..];
            let overlap: f64 =
                part[..index].iter().map(|&(other, weight)| column[other] * weight).sum();
            squared +=
                coefficient * (coefficient * column[atom] + 2.0 * (overlap - correlations[atom]));
        }
        squared.max(0.0).sqrt()
    }

    /// Forgets the solution, ready for a problem of `atoms` atoms.
    pub(super) fn clear(&mut self, atoms: usize) {
        self.active.clear();
        self.factor.clear();
        self.forget_gram(atoms);
    }

    /// Carries the solution over to a problem of `atoms` atoms, in which its own keep their places.
    pub(super) fn forget_gram(&mut self, atoms: usize) {
        self.columns.set_len(0);
        self.column_starts.clear();
        self.column_starts.resize(atoms, NOT_FETCHED);
        for buffer in [&mut self.forward, &mut self.scratch, &mut self.gradient] {
            buffer.reset(padded(atoms));
        }
    }

    /// How fast the squared error grows with `t^2` under penalties `t * weights`, on this support.
    pub(super) fn error_growth(&mut self, weights: &[f64]) -> f64 {
        self.scratch.fill(0.0);
        for (value, active) in self.scratch.iter_mut().zip(&self.active) {
            *value = weights[active.atom] * active.sign;
        }
        self.factor.solve_forward(pulp::Scalar::new(), &mut self.scratch);
        self.scratch.iter().map(|value| value * value).sum()
    }

    /// Fetches an atom's Gram column if need be, and says where it starts.
    fn fetch_column(&mut self, gram: &dyn Gram, atom: usize) -> usize {
        if self.column_starts[atom] == NOT_FETCHED {
            let (start, atoms) = (self.columns.len(), self.column_starts.len());
            self.columns.set_len(start + padded(atoms));
            let (column, padding) = self.columns[start..].split_at_mut(atoms);
            gram.column(atom, column);
            padding.fill(0.0);
            self.column_starts[atom] = start;
        }
        self.column_starts[atom]
    }

    /// Moves to the optimum on the active atoms, dropping those whose coefficients reach zero.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S) {
        loop {
            let len = padded(self.active.len());
            self.scratch[..len].copy_from_slice(&self.forward[..len]);
            self.factor.solve_backward(simd, &mut self.scratch);
            for (step, active) in self.scratch.iter_mut().zip(&self.active) {
                *step -= active.coefficient;
            }
            if self.step(simd, 1.0).is_none() {
                return;
            }
        }
    }

    /// Moves up to `longest` times the direction in `scratch`. If a coefficient reaches zero on
    /// the way, stops there, drops its atom and returns the distance gone.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, longest: f64) -> Option<f64> {
        let (mut length, mut blocker) = (longest, None);
        for (position, (active, &step)) in self.active.iter().zip(self.scratch.iter()).enumerate() {
            // Ties go to the latest atom, which is the cheapest to remove.
            if (active.coefficient + length * step) * active.sign <= 0.0 && step * active.sign < 0.0
            {
                (length, blocker) = ((-active.coefficient / step).max(0.0), Some(position));
            }
        }
        for (active, step) in self.active.iter_mut().zip(self.scratch.iter()) {
            active.coefficient += length * step;
        }
        let position = blocker?;
        self.active.remove(position);
        self.factor.remove(simd, position, &mut self.forward);
        Some(length)
    }

    /// Lists the `most` inactive atoms that are furthest from optimal, worst first.
    #[inline(always)]
    fn find_violators<S: Simd>(&mut self, simd: S, problem: Problem, most: usize) {
        let atoms = problem.correlations.len();
        self.gradient[..atoms].copy_from_slice(problem.correlations);
        let gradient = S::as_mut_simd_f64s(&mut self.gradient).0;
        for group in self.active.chunks(4) {
            let mut terms = [(simd.splat_f64s(0.0), &[] as &[S::f64s]); 4];
            for (index, term) in terms.iter_mut().enumerate() {
                let active = group
                    .get(index)
                    .copied()
                    .unwrap_or(ActiveAtom { coefficient: 0.0, ..group[0] });
                let column = S::as_simd_f64s(&self.columns[self.column_starts[active.atom]..]).0;
                *term = (simd.splat_f64s(-active.coefficient), &column[..gradient.len()]);
            }
            for (index, value) in gradient.iter_mut().enumerate() {
                for (factor, column) in terms {
                    *value = simd.mul_add_e_f64s(column[index], factor, *value);
                }
            }
        }
        for active in &self.active {
            self.gradient[active.atom] = 0.0;
        }
        let noise = problem.gram.noise();
        self.violators.clear();
        for (atom, (gradient, &penalty)) in self.gradient.iter().zip(problem.penalties).enumerate()
        {
            if gradient.abs() > penalty + noise {
                self.violators.push((penalty / gradient.abs(), atom));
            }
        }
        keep_smallest(&mut self.violators, most);
    }

    /// Makes an atom active, unless it depends on the active ones. Either way, its forward-solved
    /// Gram column is left in `scratch`.
    #[inline(always)]
    fn try_admit<S: Simd>(&mut self, simd: S, problem: Problem, entering: ActiveAtom) -> bool {
        let start = self.fetch_column(problem.gram, entering.atom);
        let (column, len) = (&self.columns[start..], self.active.len());
        let solved = &mut self.scratch[..padded(len)];
        solved[len..].fill(0.0);
        for (value, active) in solved.iter_mut().zip(&self.active) {
            *value = column[active.atom];
        }
        self.factor.solve_forward(simd, solved);
        let (mut in_span, mut explained) = (simd.splat_f64s(0.0), simd.splat_f64s(0.0));
        for (&x, &y) in S::as_simd_f64s(solved).0.iter().zip(S::as_simd_f64s(&self.forward).0) {
            in_span = simd.mul_add_e_f64s(x, x, in_span);
            explained = simd.mul_add_e_f64s(x, y, explained);
        }
        let squared_pivot = column[entering.atom] - simd.reduce_sum_f64s(in_span);
        if squared_pivot <= problem.gram.noise() {
            return false;
        }
        let pivot = squared_pivot.sqrt();
        self.forward[len] = (problem.target(entering) - simd.reduce_sum_f64s(explained)) / pivot;
        self.factor.push(solved, pivot);
        self.active.push(entering);
        true
    }

    /// Trades active atoms for one that depends on them, along the direction that keeps the
    /// reconstruction and lowers the penalty. Follows a failed [`Self::try_admit`].
    #[inline(always)]
    fn make_room<S: Simd>(&mut self, simd: S, entering: &mut ActiveAtom) -> bool {
        self.factor.solve_backward(simd, &mut self.scratch);
        let mut any_shrinks = false;
        for (step, active) in self.scratch.iter_mut().zip(&self.active) {
            *step *= -entering.sign;
            any_shrinks |= *step * active.sign < 0.0;
        }
        if any_shrinks && let Some(length) = self.step(simd, f64::MAX) {
            entering.coefficient += entering.sign * length;
            return true;
        }
        false
    }
}

impl Problem<'_> {
    #[inline(always)]
    fn target(&self, active: ActiveAtom) -> f64 {
        self.correlations[active.atom] - self.penalties[active.atom] * active.sign
    }
}

/// Sorts the `most` entries with the smallest keys, and drops the rest.
fn keep_smallest(entries: &mut Vec<(f64, usize)>, most: usize) {
    // The keys are not negative, so their bits sort as they do.
    let key = |&(key, atom): &(f64, usize)| (key.to_bits(), atom);
    if entries.len() > most {
        entries.select_nth_unstable_by_key(most, key);
        entries.truncate(most);
    }
    entries.sort_unstable_by_key(key);
}

#[with_simd(optimise = arch())]
#[inline(always)]
fn optimise_with<'a, S: Simd>(simd: S, lasso: &'a mut Lasso, problem: Problem<'a>) -> Status {
    lasso.forward.fill(0.0);
    for position in 0..lasso.active.len() {
        lasso.fetch_column(problem.gram, lasso.active[position].atom);
        lasso.forward[position] = problem.target(lasso.active[position]);
    }
    lasso.factor.solve_forward(simd, &mut lasso.forward);
    let (mut batch, mut kept) = (4_usize, 0);
    for _ in 0..100 + 20 * problem.correlations.len() {
        let admitted = lasso.active.len();
        lasso.descend(simd);
        // Atoms that are much alike push each other out, and are better admitted a few at a time.
        let dropped = admitted - lasso.active.len();
        batch = if 2 * dropped <= kept { (2 * batch).min(16) } else { (batch / 2).max(2) };
        lasso.find_violators(simd, problem, batch);
        if lasso.violators.is_empty() {
            return Status::Optimal;
        }
        kept = 0;
        for rank in 0..lasso.violators.len() {
            let atom = lasso.violators[rank].1;
            let mut entering =
                ActiveAtom { atom, sign: lasso.gradient[atom].signum(), coefficient: 0.0 };
            let mut is_admitted;
            loop {
                is_admitted = lasso.try_admit(simd, problem, entering);
                // A trade is sure to gain only from an optimum, which the worst violator meets.
                if is_admitted || rank > 0 {
                    break;
                }
                if !lasso.make_room(simd, &mut entering) {
                    return Status::NotConverged;
                }
            }
            kept += usize::from(is_admitted);
            if entering.coefficient != 0.0 {
                break;
            }
        }
    }
    Status::NotConverged
}
