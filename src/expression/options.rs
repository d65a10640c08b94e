//! What a user chooses about training.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::preset::Preset;

/// With fewer genes than this, ranks are too coarse to describe a sample.
pub const FEWEST_RANKED_GENES: usize = 10;

/// Which atoms a profile is rebuilt from, and how its residuals are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ExpressionMethod)]
pub enum Method {
    /// Metagenes, reweighted, with each residual divided by its class's largest coefficient.
    #[default]
    Mrsrc,
    /// Metagenes.
    Msrc,
    /// The training profiles themselves.
    Src,
}

/// The settings of a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ExpressionOptions)]
pub struct Options {
    /// Whether values are ranked (`default`) or used as they are (`paper`).
    pub preset: Preset,
    /// The classifier.
    pub method: Method,
    /// The most metagenes that a class has.
    pub metagenes: usize,
    /// How many genes ReliefF keeps, if it runs.
    pub select_genes: Option<usize>,
    /// The `e` in MRSRC's weights `1 / (|coefficient| + e)`.
    pub reweighting_offset: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            preset: Preset::Default,
            method: Method::Mrsrc,
            metagenes: 10,
            select_genes: None,
            reweighting_offset: 0.1,
        }
    }
}

impl Options {
    /// Refuses settings that cannot work on `genes` genes.
    pub fn check(&self, genes: usize) -> Result<()> {
        let refuse = |detail: String| Err(Error::unusable("invalid_option", detail));
        if self.metagenes == 0 {
            return refuse("--metagenes must be at least 1".into());
        }
        if !(1e-9..=1e9).contains(&self.reweighting_offset) {
            return refuse("the reweighting offset must be between 1e-9 and 1e9".into());
        }
        let used = self.select_genes.unwrap_or(genes);
        if used > genes {
            return refuse(format!("--select-genes is {used}, but only {genes} genes are usable"));
        }
        let detail = match self.preset {
            Preset::Default if used < FEWEST_RANKED_GENES => format!(
                "{used} genes are too few to rank: the default preset needs at least \
                 {FEWEST_RANKED_GENES}. Use more genes, or --preset paper, which does not rank"
            ),
            Preset::Paper if used < 2 => "a profile needs at least 2 genes".into(),
            _ => return Ok(()),
        };
        Err(Error::unusable("too_few_genes", detail))
    }
}
