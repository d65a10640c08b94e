//! What a model says about itself.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::expression::ExpressionCard;
use super::interaction::InteractionCard;
use crate::preset::Preset;

/// A model's method, parameters, training data and measured accuracy.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Card {
    /// A model for protein pairs.
    Interaction(Box<InteractionCard>),
    /// A model for expression profiles.
    Expression(Box<ExpressionCard>),
}

/// The part of a card that every model has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    /// What the model is for, in its trainer's words.
    pub description: String,
    /// Whose data it was trained on.
    pub source: String,
    /// `wsrc`, `mrsrc`, `msrc` or `src`.
    pub method: String,
    /// Which form of that method.
    pub preset: Preset,
    /// The labels that it gives.
    pub classes: Vec<String>,
    /// Where its figures stop holding.
    pub caveats: Vec<String>,
}

impl Card {
    /// The value of its `kind` field.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Interaction(_) => "interaction",
            Self::Expression(_) => "expression",
        }
    }

    /// The part that every model has.
    pub fn overview(&self) -> &Overview {
        match self {
            Self::Interaction(card) => &card.overview,
            Self::Expression(card) => &card.overview,
        }
    }
}
