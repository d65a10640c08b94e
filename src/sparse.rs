//! Exact solvers for weighted l1 problems.
//!
//! [`Lasso`] solves the penalised problem from a Gram matrix. [`BoundedPursuit`] solves the
//! problem with a bound on the error, over a dictionary too large for its Gram matrix to be held.

mod bounded;
mod cholesky;
mod lasso;
#[cfg(test)]
mod optimality;
mod working_set;

use serde::Serialize;
use utoipa::ToSchema;

pub use bounded::{BoundedPursuit, Dictionary};
pub use lasso::{Gram, Lasso};

/// The distance over which an atom's weight grows by a factor of e.
const SIGMA: f64 = 1.5;

/// The cost of an atom with this inner product with the query (Lu et al. 2013): far ones cost more.
pub fn distance_weight(correlation: f64) -> f64 {
    ((2.0 - 2.0 * correlation).max(0.0).sqrt() / SIGMA).exp()
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SolverStatus)]
#[must_use]
pub enum Status {
    /// The optimality conditions hold.
    Optimal,
    /// No coefficients meet the error bound, so these are the ones that come closest.
    BoundNotMet,
    /// Rounding kept the solver from reaching the optimum.
    NotConverged,
}

impl Status {
    /// The name that results and metrics use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::BoundNotMet => "bound_not_met",
            Self::NotConverged => "not_converged",
        }
    }
}
