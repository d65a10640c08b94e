//! Folds, metrics and calibration.
