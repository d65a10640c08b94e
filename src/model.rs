//! Trained models: their files, their cards, and the set that a server holds.

mod atomic_file;
mod card;
pub mod expression;
mod file;
pub mod interaction;
mod registry;

use std::path::Path;

pub use atomic_file::AtomicFile;
pub use card::{Card, Overview};
pub use file::{FORMAT_VERSION, TensorReader, TensorWriter, damaged, seal};
pub use registry::{BuiltIn, Registry};

use crate::error::{Error, Result};
use expression::ExpressionModel;
use interaction::InteractionModel;

/// A model that is ready to answer.
#[derive(Debug)]
pub struct Model {
    /// What users call it: its file's name without the extension.
    pub name: String,
    /// `sha256:` and the digest that its file carries.
    pub digest: String,
    /// What it does.
    pub task: Task,
}

/// The two kinds of model.
#[derive(Debug)]
pub enum Task {
    /// Classifies protein pairs.
    Interaction(Box<InteractionModel>),
    /// Classifies expression profiles.
    Expression(Box<ExpressionModel>),
}

impl Task {
    /// What it is, what it was trained on, and how well it does.
    pub fn card(&self) -> Card {
        match self {
            Self::Interaction(model) => Card::Interaction(model.card.clone().into()),
            Self::Expression(model) => Card::Expression(model.card.clone().into()),
        }
    }

    /// The bytes of its model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut tensors = TensorWriter::default();
        match self {
            Self::Interaction(model) => model.write(&mut tensors)?,
            Self::Expression(model) => model.write(&mut tensors)?,
        }
        tensors.finish(&self.card())
    }
}

impl Model {
    /// Checks and loads a model file's bytes.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let (digest, card, tensors) = TensorReader::open(bytes)?;
        let task = match card {
            Card::Interaction(card) => {
                Task::Interaction(InteractionModel::read(*card, &tensors)?.into())
            }
            Card::Expression(card) => {
                Task::Expression(ExpressionModel::read(*card, &tensors)?.into())
            }
        };
        Ok(Self { name: name.to_owned(), digest, task })
    }

    /// Loads a model file.
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)
            .map_err(|cause| Error::unusable("unreadable_model", cause.to_string()));
        bytes
            .and_then(|bytes| Self::from_bytes(&Self::name_of(path), &bytes))
            .map_err(|error| error.within(path.display()))
    }

    /// The name of the model in this file.
    pub fn name_of(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// This model as one for pairs, or an error that says what it takes.
    pub fn as_interaction(&self) -> Result<&InteractionModel> {
        match &self.task {
            Task::Interaction(model) => Ok(model),
            Task::Expression(_) => Err(self.wrong_kind("expression profiles, not protein pairs")),
        }
    }

    /// This model as one for profiles, or an error that says what it takes.
    pub fn as_expression(&self) -> Result<&ExpressionModel> {
        match &self.task {
            Task::Expression(model) => Ok(model),
            Task::Interaction(_) => Err(self.wrong_kind("protein pairs, not expression profiles")),
        }
    }

    fn wrong_kind(&self, takes: &str) -> Error {
        Error::unusable("wrong_model_kind", format!("model {:?} classifies {takes}", self.name))
    }
}
