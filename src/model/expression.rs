//! A model for expression profiles, and its part of a model file.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Overview, TensorReader, TensorWriter};
use crate::error::Result;

/// The card of a model for expression profiles.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ExpressionCard {
    /// What every card has.
    #[serde(flatten)]
    pub overview: Overview,
}

/// A classifier of profiles, with its card.
#[derive(Debug)]
pub struct ExpressionModel {
    /// What it says about itself.
    pub card: ExpressionCard,
}

impl ExpressionModel {
    pub(super) fn write(&self, _tensors: &mut TensorWriter) -> Result<()> {
        Ok(())
    }

    pub(super) fn read(card: ExpressionCard, _tensors: &TensorReader) -> Result<Self> {
        Ok(Self { card })
    }
}
