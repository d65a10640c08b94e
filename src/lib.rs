//! Residua predicts protein interactions and tumour types by sparse representation.
//!
//! A query is rebuilt from a few atoms of a trained dictionary, and the class whose atoms leave
//! the smallest residual explains it best. `docs/architecture.md` describes the modules.

pub mod cli;
pub mod error;
pub mod evaluation;
pub mod expression;
pub mod formats;
pub mod interaction;
pub mod job;
pub mod limits;
pub mod model;
pub mod preset;
pub mod protein;
pub mod server;
pub mod service;
pub mod simd;
pub mod sparse;
pub mod statistics;
mod whole_file;
