//! WSRC in the symmetric pair kernel: the `default` preset.
//!
//! The query is coded over its 200 most similar atoms, with Gram matrix `G` and similarities `s`:
//! `1/2 a'Ga - s'a + 0.01 max(s) sum_j w_j |a_j|`, where `w_j = exp(sqrt(2 - 2 s_j) / 1.5)`.
//!
//! Given the two proteins' kernel rows, a query costs one pass over the atoms and one small solve.

use super::coding::strongest;
use super::kernel::ProteinKernel;
use super::{Coding, Evidence, Label, Pair};
use crate::simd::{Aligned, arch, dot, largest};
use crate::sparse::{Gram, Lasso, distance_weight};

const NEIGHBOURS: usize = 200;
const PENALTY: f64 = 0.01;
/// Up to this many proteins, their kernel matrix is worth keeping: 64 MiB at most.
const MAX_TABULATED_PROTEINS: usize = 4096;

/// Training pairs, laid out for one pass that serves both WSRC and the ridge scorer.
#[derive(Debug, Default)]
pub struct SymmetricDictionary {
    /// WSRC's atoms in sorted order, then the spare negatives.
    proteins: Vec<[u32; 2]>,
    normalisers: Vec<f32>,
    ridge_coefficients: Vec<f32>,
    /// The labels of the atoms alone.
    labels: Vec<Label>,
}

/// A pair to classify.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// Its proteins' kernel rows.
    pub rows: [&'a [f32]; 2],
    pub normaliser: f32,
    /// An atom to do without.
    pub left_out: Option<[u32; 2]>,
}

/// Buffers that one worker reuses.
#[derive(Default)]
pub struct Workspace {
    interleaved_rows: Vec<[f32; 2]>,
    similarities: Aligned<f32>,
    lasso: Lasso,
}

impl SymmetricDictionary {
    /// Takes sorted pairs, each with its normaliser and its ridge coefficient.
    pub fn new(entries: impl Iterator<Item = (Pair, f32, f32)>) -> Self {
        let (spares, atoms): (Vec<_>, Vec<_>) =
            entries.partition(|(pair, ..)| pair.label == Label::Spare);
        let all = || atoms.iter().chain(&spares);
        Self {
            proteins: all().map(|(pair, ..)| pair.proteins).collect(),
            normalisers: all().map(|&(_, normaliser, _)| normaliser).collect(),
            ridge_coefficients: all().map(|&(.., coefficient)| coefficient).collect(),
            labels: atoms.iter().map(|(pair, ..)| pair.label).collect(),
        }
    }

    /// Codes a query, and gives its ridge score too.
    pub fn code(
        &self,
        kernel: &ProteinKernel,
        query: Query,
        workspace: &mut Workspace,
    ) -> (Coding, f32) {
        self.compare(query, workspace);
        let ridge_score = dot(&workspace.similarities, &self.ridge_coefficients);
        let similarities = &mut workspace.similarities[..self.labels.len()];
        let left_out = query
            .left_out
            .and_then(|pair| self.proteins[..self.labels.len()].binary_search(&pair).ok());
        if let Some(atom) = left_out {
            similarities[atom] = 0.0;
        }
        // Atoms are in the order of their proteins' digests, which so decides ties.
        let nearest = largest(similarities, NEIGHBOURS, 0.0);
        let correlations: Vec<f64> =
            nearest.iter().map(|&atom| similarities[atom].into()).collect();
        let penalty = PENALTY * correlations.iter().copied().fold(0.0, f64::max);
        let penalties: Vec<f64> =
            correlations.iter().map(|&s| penalty * distance_weight(s)).collect();

        let lasso = &mut workspace.lasso;
        let status =
            self.with_gram(kernel, &nearest, |gram| lasso.solve(gram, &correlations, &penalties));
        let label = |neighbour: usize| self.labels[nearest[neighbour]];
        let evidence = lasso.support().map(|(neighbour, coefficient)| Evidence {
            proteins: self.proteins[nearest[neighbour]],
            label: label(neighbour),
            coefficient,
        });
        let coding = Coding {
            residuals: [true, false].map(|class| {
                lasso.partial_residual(&correlations, |neighbour| {
                    f64::from(label(neighbour).interacts() == class)
                })
            }),
            evidence: strongest(evidence),
            atoms: lasso.support().len(),
            objective: lasso
                .support()
                .map(|(atom, value)| penalties[atom] * value.abs())
                .sum::<f64>()
                / penalty,
            status,
        };
        (coding, ridge_score)
    }

    /// Fills in the query's similarity to every training pair.
    fn compare(
        &self,
        query: Query,
        Workspace { interleaved_rows, similarities, .. }: &mut Workspace,
    ) {
        interleaved_rows.clear();
        interleaved_rows.extend(query.rows[0].iter().zip(query.rows[1]).map(|(&a, &b)| [a, b]));
        similarities.set_len(self.proteins.len());
        let (rows, similarities) = (&interleaved_rows[..], &mut similarities[..]);
        for (similarity, &[c, d]) in similarities.iter_mut().zip(&self.proteins) {
            let ([a_c, b_c], [a_d, b_d]) = (rows[c as usize], rows[d as usize]);
            *similarity = a_c * b_d + b_c * a_d;
        }
        arch().dispatch(
            #[inline(always)]
            || {
                for (similarity, normaliser) in similarities.iter_mut().zip(&self.normalisers) {
                    *similarity *= normaliser * query.normaliser;
                }
            },
        );
    }

    fn with_gram<T>(
        &self,
        kernel: &ProteinKernel,
        atoms: &[usize],
        solve: impl FnOnce(&dyn Gram) -> T,
    ) -> T {
        let mut pairs: Vec<[u32; 2]> = atoms.iter().map(|&atom| self.proteins[atom]).collect();
        let normalisers = atoms.iter().map(|&atom| self.normalisers[atom].into()).collect();
        if is_tabulated(kernel) {
            return solve(&PairGram { kernel, pairs, normalisers });
        }
        let mut proteins = pairs.as_flattened().to_vec();
        proteins.sort_unstable();
        proteins.dedup();
        for protein in pairs.as_flattened_mut() {
            *protein = proteins.partition_point(|other| other < protein) as u32;
        }
        solve(&PairGram { kernel: &kernel.subset(&proteins), pairs, normalisers })
    }
}

/// Whether predictions keep the rows of the training proteins' kernel matrix.
pub fn is_tabulated(kernel: &ProteinKernel) -> bool {
    kernel.protein_count() <= MAX_TABULATED_PROTEINS
}

struct PairGram<'a> {
    kernel: &'a ProteinKernel,
    pairs: Vec<[u32; 2]>,
    normalisers: Vec<f64>,
}

impl Gram for PairGram<'_> {
    fn column(&self, atom: usize, column: &mut [f64]) {
        let [a, b] = self.pairs[atom].map(|protein| self.kernel.row(protein as usize));
        let (b, own_normaliser) = (&b[..a.len()], self.normalisers[atom]);
        for ((entry, pair), normaliser) in column.iter_mut().zip(&self.pairs).zip(&self.normalisers)
        {
            let [c, d] = pair.map(|protein| protein as usize);
            *entry = f64::from(a[c] * b[d] + a[d] * b[c]) * (normaliser * own_normaliser);
        }
    }

    fn noise(&self) -> f64 {
        // The protein kernel is in single precision.
        2e-6
    }
}
