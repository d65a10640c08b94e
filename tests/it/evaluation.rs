//! Tests of evaluation.

mod metrics;
