//! The `evaluate` command.

use super::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Evaluate {}

impl Evaluate {
    pub fn run(self, _context: &Context) -> Result<()> {
        match self {}
    }
}
