//! Protocols, baselines and reports.
//!
//! A protocol divides labelled items into rounds. Each round trains on its own items alone, with
//! the code that `train` runs, and yields an [`Outcome`] for each item that it held out. Those are
//! reduced to an [`Evaluation`], which can draw itself as a page.

mod measures;
mod outcome;
mod pairs;
pub mod plot;
mod profiles;
mod report;
mod splits;
mod summary;

pub use measures::{Measures, Metric};
pub use outcome::{Call, Confidence, Fold, Outcome};
pub use pairs::{PairExperiment, PairProtocol, PairSplit};
pub use profiles::{Division, ProfileExperiment, Sweep, majority_class, profile_outcome};
pub use summary::{
    Calibration, ConfusionMatrix, Curve, CurvePoint, Evaluation, FoldFigures, KnownProteins,
    Setting, Task,
};
