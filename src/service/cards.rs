//! What models say about themselves, once trained and once loaded.

use std::io::{self, Write};

use serde::Serialize;
use utoipa::ToSchema;

use super::answer::write_fields;
use super::{Answer, Service};
use crate::error::{Fault, Result};
use crate::formats::TsvWriter;
use crate::model::{AtomicFile, Card, Model, Registry, Task};

/// What only a model's trainer can say about it.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// What it is for.
    pub description: String,
    /// Whose data it was trained on.
    pub source: String,
}

/// A model that is not yet saved.
#[derive(Debug)]
pub struct Trained {
    /// The model.
    pub task: Task,
    /// The faulty records that it was trained without.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// A model's name and card.
#[derive(Debug, Serialize, ToSchema)]
pub struct ModelCard {
    /// Its name.
    pub name: String,
    /// Its file's digest.
    pub digest: String,
    /// Whether it can answer.
    pub available: bool,
    /// If it cannot, why, and what to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// Its method, training data and measured accuracy.
    #[serde(flatten)]
    pub card: Card,
    /// The faulty records that training has just done without.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(ignore)]
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Every model.
#[derive(Debug, Serialize, ToSchema)]
pub struct ModelList {
    /// Their cards.
    pub models: Vec<ModelCard>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Service {
    /// One model's card.
    pub fn card(&self, model: &Model) -> ModelCard {
        let remedy = match &model.task {
            Task::Interaction(model) => self.encoders.check_available(&model.card.encoder).err(),
            Task::Expression(_) => None,
        };
        ModelCard {
            name: model.name.clone(),
            digest: model.digest.clone(),
            available: remedy.is_none(),
            remedy: remedy.map(|error| error.detail),
            card: model.task.card(),
            skipped: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Every model's card.
    pub fn list(&self, registry: &Registry) -> ModelList {
        ModelList {
            models: registry.models().map(|model| self.card(model)).collect(),
            warnings: registry.warnings(),
        }
    }

    /// Writes a trained model, once its bytes are seen to load, and gives its card.
    pub fn save(&self, trained: Trained, name: &str, file: AtomicFile) -> Result<ModelCard> {
        let Trained { task, skipped, warnings } = trained;
        let bytes = task.to_bytes()?;
        drop(task);
        let card = self.card(&Model::from_bytes(name, &bytes)?);
        file.write(&bytes)?;
        Ok(ModelCard { skipped, warnings, ..card })
    }
}

impl Answer for ModelCard {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        write_fields(self, table)
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn skipped(&self) -> &[Fault] {
        &self.skipped
    }
}

impl Answer for ModelList {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        table.texts(["name", "kind", "classes", "description"]).end_row()?;
        self.models.iter().try_for_each(|ModelCard { name, card, .. }| {
            let overview = card.overview();
            table
                .texts([name, card.kind(), &overview.classes.join(", "), &overview.description])
                .end_row()
        })
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
