//! Tests of tumour classification. Those on real data print their figures under `--nocapture`.

mod method;
mod studies;
mod tables;
