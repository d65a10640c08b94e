//! Folds, metrics and calibration.

pub mod folds;
pub mod logistic;
pub mod metrics;
