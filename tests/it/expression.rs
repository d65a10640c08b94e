//! Tests of tumour classification. Those on real data print their figures under `--nocapture`.

mod commands;
mod method;
mod model_file;
mod real_files;
mod requests;
mod studies;
mod tables;
