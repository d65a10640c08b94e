//! The answers about pairs: predictions, and a screen's hits.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::Answer;
use super::answer::ModelStamp;
use crate::error::Fault;
use crate::formats::TsvWriter;
use crate::interaction::{CLASSES, Label, Prediction, Prior};
use crate::model::interaction::InteractionModel;
use crate::sparse::Status;

/// Labels and residuals for pairs.
#[derive(Debug, Serialize, ToSchema)]
pub struct PairAnswer {
    /// Which model answered.
    pub model: ModelStamp,
    /// The share of true pairs that the probabilities assume.
    pub prior: Prior,
    /// In the order given.
    pub predictions: Vec<PairPrediction>,
    /// The faulty records, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// The best pairs of a screen.
#[derive(Debug, Serialize, ToSchema)]
pub struct ScreenAnswer {
    /// Which model answered.
    pub model: ModelStamp,
    /// The share of true pairs that the probabilities assume.
    pub prior: Prior,
    /// Best first. With `per_bait`, bait by bait.
    pub hits: Vec<PairPrediction>,
    /// The faulty records, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// The answer for one pair.
#[derive(Debug, Serialize, ToSchema)]
pub struct PairPrediction {
    /// The pair's own identifier, or else its position from 1.
    pub id: String,
    /// The first protein's name.
    pub a: Arc<str>,
    /// The second protein's name.
    pub b: Arc<str>,
    /// `interacting` or `non_interacting`.
    pub label: &'static str,
    /// What screens rank by: a log likelihood ratio, or under `paper` the residuals' difference.
    pub score: f64,
    /// What each class's atoms leave unexplained.
    pub residuals: ByClass,
    /// At the answer's prior.
    pub probabilities: ByClass,
    /// How far to trust it.
    pub reliability: PairReliability,
    /// The label that training was given for this very pair, if it was.
    pub in_training: Option<&'static str>,
    /// The training pairs that did most to explain it.
    pub evidence: Vec<PairEvidence>,
    /// How the sparse solve went.
    pub solver: PairSolver,
}

/// A number for each class.
#[derive(Debug, Serialize, ToSchema)]
pub struct ByClass {
    /// For interacting pairs.
    pub interacting: f64,
    /// For the others.
    pub non_interacting: f64,
}

/// How far to trust the answer for a pair.
#[derive(Debug, Serialize, ToSchema)]
pub struct PairReliability {
    /// How many of the two sequences are in the model.
    pub known_proteins: usize,
    /// The share of right labels on held-out pairs with that many, at the answer's prior.
    pub expected_accuracy: f64,
}

/// A training pair that helped to explain a query.
#[derive(Debug, Serialize, ToSchema)]
pub struct PairEvidence {
    /// Its first protein.
    pub a: Arc<str>,
    /// Its second protein.
    pub b: Arc<str>,
    /// Its class.
    pub label: &'static str,
    /// Whether it is a random pair, only assumed not to interact.
    pub drawn: bool,
    /// Its weight in the explanation.
    pub coefficient: f32,
}

/// How the sparse solve for a pair went.
#[derive(Debug, Serialize, ToSchema)]
pub struct PairSolver {
    /// How it ended.
    pub status: Status,
    /// How many training pairs it used.
    pub atoms: usize,
    /// The weighted l1 norm of their coefficients.
    pub objective: f32,
}

fn class_name(interacts: bool) -> &'static str {
    CLASSES[usize::from(!interacts)]
}

impl PairPrediction {
    pub(super) fn new(
        id: String,
        [a, b]: [Arc<str>; 2],
        prediction: Prediction,
        model: &InteractionModel,
    ) -> Self {
        let Prediction { coding, probability, known_proteins, expected_accuracy, .. } = prediction;
        let evidence = coding.evidence.iter().map(|atom| {
            let [a, b] =
                atom.proteins.map(|protein| Arc::clone(model.identifier(protein as usize)));
            let label = class_name(atom.label.interacts());
            PairEvidence {
                a,
                b,
                label,
                drawn: atom.label.is_drawn(),
                coefficient: atom.coefficient as f32,
            }
        });
        Self {
            id,
            a,
            b,
            label: class_name(prediction.interacts),
            score: prediction.score,
            residuals: ByClass {
                interacting: coding.residuals[0],
                non_interacting: coding.residuals[1],
            },
            probabilities: ByClass { interacting: probability, non_interacting: 1.0 - probability },
            reliability: PairReliability { known_proteins, expected_accuracy },
            in_training: prediction
                .training_label
                .filter(|label| !label.is_drawn())
                .map(Label::interacts)
                .map(class_name),
            evidence: evidence.collect(),
            solver: PairSolver {
                status: coding.status,
                atoms: coding.atoms,
                objective: coding.objective as f32,
            },
        }
    }
}

pub(super) fn statuses(predictions: &[PairPrediction]) -> Vec<Status> {
    predictions.iter().map(|prediction| prediction.solver.status).collect()
}

/// Writes predictions as a table. A screen's has the score third, and a prediction's later.
fn write_rows<W: Write>(
    predictions: &[PairPrediction],
    prior: Prior,
    is_screen: bool,
    table: &mut TsvWriter<W>,
) -> io::Result<()> {
    table.texts(["protein_a", "protein_b"]).texts(is_screen.then_some("score"));
    table.texts(["label", "probability", "residual_interacting", "residual_non_interacting"]);
    table.texts((!is_screen).then_some("score"));
    table
        .texts(["known_proteins", "expected_accuracy", "prior", "in_training", "status", "id"])
        .end_row()?;
    for row in predictions {
        table.text(&row.a).text(&row.b);
        if is_screen {
            table.number(row.score);
        }
        table.text(row.label).number(row.probabilities.interacting);
        table.number(row.residuals.interacting).number(row.residuals.non_interacting);
        if !is_screen {
            table.number(row.score);
        }
        table
            .count(row.reliability.known_proteins)
            .number(row.reliability.expected_accuracy)
            .number(prior.get());
        table
            .texts([row.in_training.unwrap_or(""), row.solver.status.name(), &row.id])
            .end_row()?;
    }
    Ok(())
}

macro_rules! answer_with_rows {
    ($answer:ty, $rows:ident, is_screen: $is_screen:literal) => {
        impl Answer for $answer {
            fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
                write_rows(&self.$rows, self.prior, $is_screen, table)
            }

            fn warnings(&self) -> &[String] {
                &self.warnings
            }

            fn skipped(&self) -> &[Fault] {
                &self.skipped
            }

            fn solver_statuses(&self) -> Vec<Status> {
                statuses(&self.$rows)
            }
        }
    };
}

answer_with_rows!(PairAnswer, predictions, is_screen: false);
answer_with_rows!(ScreenAnswer, hits, is_screen: true);
