//! What sparse coding says about one pair, under either preset.

use super::Label;
use crate::sparse::Status;

/// An answer shows this many atoms.
const EVIDENCE_ATOMS: usize = 5;

/// The result of rebuilding a pair from training pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct Coding {
    /// The residual of the interacting atoms, then of the others.
    pub residuals: [f64; 2],
    /// The atoms with the largest coefficients, largest first.
    pub evidence: Vec<Evidence>,
    /// How many atoms were used.
    pub atoms: usize,
    /// The weighted l1 norm of their coefficients.
    pub objective: f64,
    /// How the solver ended.
    pub status: Status,
}

/// A training pair that helped to rebuild the query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// Its proteins, as indexes into the training set's.
    pub proteins: [u32; 2],
    /// Its label.
    pub label: Label,
    /// Its coefficient.
    pub coefficient: f64,
}

impl Coding {
    /// Above zero where the interacting atoms explain the pair better.
    pub fn margin(&self) -> f64 {
        self.residuals[1] - self.residuals[0]
    }
}

/// The most telling of a solution's atoms.
pub(super) fn strongest(support: impl Iterator<Item = Evidence>) -> Vec<Evidence> {
    let mut best: Vec<Evidence> = Vec::with_capacity(EVIDENCE_ATOMS + 1);
    for atom in support {
        let is_stronger = |other: &Evidence| other.coefficient.abs() >= atom.coefficient.abs();
        if !best.get(EVIDENCE_ATOMS - 1).is_some_and(is_stronger) {
            best.insert(best.partition_point(is_stronger), atom);
            best.truncate(EVIDENCE_ATOMS);
        }
    }
    best
}
