//! The commands about expression profiles.

use std::path::PathBuf;

use clap::Args;

use super::Context;
use crate::error::{Error, Result};
use crate::model::Model;

#[derive(Args)]
pub struct PredictProfiles {
    /// An expression matrix
    #[arg(long, value_name = "FILE")]
    expression: Option<PathBuf>,
}

impl PredictProfiles {
    pub fn run(self, _model: &Model, _skip_invalid: bool, _context: &Context) -> Result<()> {
        Err(Error::internal("not implemented"))
    }
}

#[derive(Args)]
pub struct TrainExpression {}

impl TrainExpression {
    pub fn run(self, _context: &Context) -> Result<()> {
        Err(Error::internal("not implemented"))
    }
}
