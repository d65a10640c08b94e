//! Whether two proteins interact, by weighted sparse representation (WSRC).
//!
//! A query pair is rebuilt from a few training pairs, the atoms, and each class's atoms leave a
//! residual. The `paper` preset does that as published. The `default` preset does it in a kernel
//! that ignores the order of the two proteins, and adds a ridge scorer in the same kernel, which
//! is fast enough to screen proteomes. Cross-validation at training time turns the results into
//! probabilities, separately for pairs with no, one and two known proteins.

mod calibration;
mod classifier;
mod coder;
mod coding;
mod cross_validation;
mod degree;
mod kernel;
mod pairs;
mod projection;
mod published;
mod ridge;
mod screen;
mod space;
mod symmetric;
mod training_set;

pub use calibration::{Calibration, HeldOutAccuracy, Prior};
pub use classifier::{Classifier, Fitted, Prediction, Settings};
pub use coding::{Coding, Evidence};
pub use degree::DegreeBaseline;
pub use pairs::{CLASSES, Label, Pair, Protein};
pub use projection::{Geometry, Projection};
pub use ridge::Ridge;
pub use screen::Screen;
pub use training_set::{Cleaning, Negatives, TrainingSet, draw_pairs};
