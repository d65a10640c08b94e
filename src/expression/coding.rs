//! One profile, rebuilt from a dictionary's atoms.
//!
//! With `x` the unit-length scores and `Phi` the atoms, the coefficients minimise
//! `1/2 |x - Phi t|^2 + lambda * sum_j w_j |t_j|`, where `lambda = 0.001 * max|Phi'x|` and `w = 1`.
//! MRSRC solves three more times, with `w_j = 1 / (|t_j| + 0.1)`. Only `Phi'x` and the misfit
//! touch the genes, each in `O(atoms * genes)`.

use ndarray::Array2;
use pulp::Simd;
use pulp_macro::with_simd;

use super::ranking::Ranker;
use super::scaling::Scaling;
use super::{Dictionary, Method};
use crate::simd::{Aligned, arch, dot};
use crate::sparse::{Gram, Lasso, Status};

const PENALTY_SHARE: f64 = 0.001;
const REWEIGHTINGS: usize = 3;

/// One atom's part in rebuilding a profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficient {
    /// The atom's class.
    pub class: usize,
    /// The atom's place among those of its class.
    pub atom: usize,
    /// Its weight, which is not zero.
    pub value: f64,
}

/// How a dictionary accounts for one profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// What each class leaves unexplained. Under MRSRC it is infinite for a class that is unused.
    pub residuals: Vec<f64>,
    /// The atoms in use, largest first.
    pub coefficients: Vec<Coefficient>,
    /// The root mean square error of the reconstruction, over highly expressed genes.
    pub misfit: f64,
    /// How much the profile has of what all training profiles share: near one for them, and near
    /// zero once each gene's mean has been subtracted.
    pub baseline: f64,
    /// The share of the dictionary's genes that the profile has.
    pub gene_coverage: f64,
    /// How the solver ended.
    pub status: Status,
}

impl Explanation {
    /// The class with the smallest residual.
    pub fn closest(&self) -> usize {
        let by_residual = |&x: &usize, &y: &usize| self.residuals[x].total_cmp(&self.residuals[y]);
        (0..self.residuals.len()).min_by(by_residual).unwrap_or(0)
    }
}

/// The atoms as a profile that lacks some genes sees them: cut short, and back at unit length.
#[derive(Debug)]
pub struct View {
    pub missing: Vec<usize>,
    /// The inner products of the atoms once they are cut short.
    pub products: Array2<f64>,
    scales: Vec<f64>,
}

impl View {
    pub fn new(missing: Vec<usize>, products: Array2<f64>) -> Self {
        // What is left of an atom that lay almost wholly on the missing genes is rounding.
        let scale = |&squared: &f64| if squared > 1e-4 { squared.sqrt().recip() } else { 0.0 };
        let scales = products.diag().iter().map(scale).collect();
        Self { missing, products, scales }
    }
}

impl Gram for View {
    fn column(&self, atom: usize, column: &mut [f64]) {
        Gram::column(&self.products, atom, column);
        for (value, scale) in column.iter_mut().zip(&self.scales) {
            *value *= scale * self.scales[atom];
        }
    }
}

/// Buffers that a worker reuses from profile to profile.
#[derive(Debug, Default)]
pub struct Workspace {
    ranker: Ranker,
    scores: Aligned<f32>,
    coder: Coder,
}

impl Workspace {
    /// Explains values that lack exactly the view's missing genes.
    pub fn explain_values(
        &mut self,
        dictionary: &Dictionary,
        (view, scaling): (&View, &Scaling),
        values: &[f64],
    ) -> Explanation {
        self.scores.set_len(values.len());
        scaling.apply(values, &mut self.ranker, &mut self.scores);
        self.coder.explain(dictionary, view, &self.scores)
    }
}

/// The solver and its buffers.
#[derive(Debug, Default)]
pub struct Coder {
    lasso: Lasso,
    correlations: Vec<f64>,
    penalties: Vec<f64>,
    rebuilt: Aligned<f32>,
}

impl Coder {
    /// Explains scores that are zero at the view's missing genes.
    pub fn explain(&mut self, dictionary: &Dictionary, view: &View, scores: &[f32]) -> Explanation {
        let length = f64::from(dot(scores, scores)).sqrt().max(f64::MIN_POSITIVE);
        let atoms = dictionary.atoms().iter().zip(&view.scales);
        self.correlations.clear();
        self.correlations.extend(atoms.map(|(atom, s)| f64::from(dot(atom, scores)) * s / length));
        let status = self.solve(dictionary, view);

        let mut support: Vec<_> = self.lasso.support().filter(|&(_, value)| value != 0.0).collect();
        support.sort_unstable_by(|x, y| y.1.abs().total_cmp(&x.1.abs()).then(x.0.cmp(&y.0)));
        let coefficients: Vec<_> = (support.iter())
            .map(|&(atom, value)| {
                let (class, atom) = dictionary.place_of(atom);
                Coefficient { class, atom, value }
            })
            .collect();
        let classes = 0..dictionary.atom_counts().len();
        let residuals =
            classes.map(|class| self.residual(dictionary, class, &coefficients)).collect();

        let weight =
            |&(atom, value): &(usize, f64)| (atom, (value * view.scales[atom] * length) as f32);
        let terms: Vec<_> = support.iter().map(weight).collect();
        dictionary.atoms().combine(&terms, &mut self.rebuilt);
        view.missing.iter().for_each(|&gene| self.rebuilt[gene] = 0.0);
        let baseline = dictionary.baseline_weights().iter().zip(&self.correlations);
        Explanation {
            residuals,
            coefficients,
            misfit: misfit(scores, &self.rebuilt),
            baseline: baseline.map(|(&weight, correlation)| f64::from(weight) * correlation).sum(),
            gene_coverage: (scores.len() - view.missing.len()) as f64 / scores.len() as f64,
            status,
        }
    }

    fn solve(&mut self, dictionary: &Dictionary, view: &View) -> Status {
        let options = dictionary.options();
        let largest = self.correlations.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let penalty = PENALTY_SHARE * largest;
        self.penalties.clear();
        self.penalties.resize(self.correlations.len(), penalty);
        let mut status = self.lasso.solve(view, &self.correlations, &self.penalties);
        for _ in 0..if options.method == Method::Mrsrc { REWEIGHTINGS } else { 0 } {
            self.penalties.fill(penalty / options.reweighting_offset);
            for (atom, value) in self.lasso.support() {
                self.penalties[atom] = penalty / (value.abs() + options.reweighting_offset);
            }
            let next = self.lasso.solve_again(view, &self.correlations, &self.penalties);
            status = if status == Status::Optimal { next } else { status };
        }
        status
    }

    fn residual(
        &self,
        dictionary: &Dictionary,
        class: usize,
        largest_first: &[Coefficient],
    ) -> f64 {
        let share = |atom| f64::from(dictionary.place_of(atom).0 == class);
        let residual = self.lasso.partial_residual(&self.correlations, share);
        if dictionary.options().method != Method::Mrsrc {
            return residual;
        }
        let largest = largest_first.iter().find(|coefficient| coefficient.class == class);
        largest.map_or(f64::INFINITY, |largest| residual / largest.value.abs())
    }
}

/// The root mean square difference over genes where either score exceeds one. Among the other
/// genes, noise hides the difference between tissues.
#[with_simd(misfit = arch())]
#[inline(always)]
fn misfit_with<'a, S: Simd>(simd: S, scores: &'a [f32], rebuilt: &'a [f32]) -> f64 {
    let (zero, one) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0));
    let ((scores, scores_tail), (rebuilt, rebuilt_tail)) =
        (S::as_simd_f32s(scores), S::as_simd_f32s(rebuilt));
    let tails = (simd.partial_load_f32s(scores_tail), simd.partial_load_f32s(rebuilt_tail));
    let (mut squares, mut count) = (zero, zero);
    for (x, y) in scores.iter().copied().zip(rebuilt.iter().copied()).chain([tails]) {
        let is_high = simd.greater_than_f32s(simd.max_f32s(x, y), one);
        let error = simd.select_f32s(is_high, simd.sub_f32s(x, y), zero);
        squares = simd.mul_add_e_f32s(error, error, squares);
        count = simd.add_f32s(count, simd.select_f32s(is_high, one, zero));
    }
    f64::from(simd.reduce_sum_f32s(squares) / simd.reduce_sum_f32s(count).max(1.0)).sqrt()
}
