//! What kind of work a request is, and the most memory that it can take.

use crate::limits::Limits;
use crate::model::{Model, Task};

/// Copies of a request's text: inflated, split into fields, and as sequences or names.
const TEXT_COPIES: usize = 3;
/// A pair's prediction and evidence, and their JSON.
const PAIR_BYTES: usize = 2_200;
/// A protein's names and its place in the request's tables.
const PROTEIN_BYTES: usize = 600;
/// The widest published encoder's descriptor.
const WIDEST_DESCRIPTOR: usize = 480;
const FEWEST_BYTES_A_PAIR: usize = "a b\n".len();
const FEWEST_BYTES_A_PROTEIN: usize = ">a\nMKVLAAGIVG".len();

/// The bytes that a request takes for each thing in it.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    protein: usize,
    pair: usize,
    sample: usize,
    /// Whether a few bytes can ask for much work, which no limit measures.
    pub is_screen: bool,
}

impl Cost {
    pub fn of_prediction(model: &Model) -> Self {
        match &model.task {
            Task::Interaction(model) => Self {
                // A descriptor as it is computed, kept and projected.
                protein: PROTEIN_BYTES
                    + 3 * size_of::<f32>() * model.card.encoder.descriptor_width(),
                pair: PAIR_BYTES,
                ..Self::default()
            },
            Task::Expression(model) => {
                Self { sample: PAIR_BYTES + size_of::<f64>() * model.card.genes, ..Self::default() }
            }
        }
    }

    pub fn of_screen(model: &Model) -> Self {
        Self { is_screen: true, ..Self::of_prediction(model) }
    }

    pub fn of_features() -> Self {
        let value = size_of::<f32>() + "-0.0012345678,".len();
        Self { protein: PROTEIN_BYTES + value * WIDEST_DESCRIPTOR, ..Self::default() }
    }

    /// The memory for a request of at most `text_bytes` once inflated, and for its answer.
    pub fn bytes(&self, text_bytes: usize, limits: &Limits) -> usize {
        let proteins = limits.proteins.min(text_bytes / FEWEST_BYTES_A_PROTEIN);
        let pairs = if self.is_screen { usize::MAX } else { text_bytes / FEWEST_BYTES_A_PAIR };
        let parts = [
            (text_bytes, TEXT_COPIES),
            (proteins, self.protein),
            (pairs.min(limits.pairs), self.pair),
            (limits.samples, self.sample),
        ];
        parts.iter().fold(0, |sum, (count, each)| count.saturating_mul(*each).saturating_add(sum))
    }
}
