//! The `serve` command.

use crate::error::{Error, Result};
use crate::model::BuiltIn;

#[derive(clap::Args)]
pub struct Serve {}

impl Serve {
    pub fn run(self, _built_in: BuiltIn) -> Result<()> {
        Err(Error::internal("not implemented"))
    }
}
