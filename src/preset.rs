//! The choice between a published method and its form for real inputs.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Which form of a method a model uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Indifferent to the order of a pair's proteins, and to a profile's units.
    #[default]
    Default,
    /// The published method, for reproducing its tables.
    Paper,
}
