//! The operations that the command line and the server both offer, with their inputs and answers.
//!
//! Every operation is synchronous, spreads its work over the rayon pool, and can be stopped
//! through its [`Job`](crate::job::Job).

pub mod answer;
pub mod cards;
mod encoders;
pub mod evaluate;
pub mod features;
pub mod json;
pub mod pair_answer;
pub mod pair_training;
pub mod pairs;
pub mod profiles;
mod roster;
pub mod screen;

pub use answer::{Answer, Format};
pub use encoders::{CacheCounts, Encoders};

use std::sync::Arc;

use crate::limits::Limits;

/// What operations need besides their input and a model.
pub struct Service {
    /// What describes proteins.
    pub encoders: Arc<Encoders>,
    /// What each request is held to.
    pub limits: Limits,
}
