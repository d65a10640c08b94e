//! Tests of esm.
