//! The answers about profiles: predictions, and a model's genes.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Fault, listed};
use crate::expression::{Classifier, Prediction, UNCLASSIFIED};
use crate::formats::TsvWriter;
use crate::model::expression::{ExpressionModel, INTENDED_USE};
use crate::preset::Preset;
use crate::service::Answer;
use crate::service::answer::{ModelStamp, solver_warnings};
use crate::sparse::Status;

const EVIDENCE_ATOMS: usize = 5;
/// A gene coverage below this earns a warning.
const USUAL_COVERAGE: f64 = 0.9;

/// Labels and residuals for profiles.
#[derive(Debug, Serialize, ToSchema)]
pub struct ProfileAnswer {
    /// Which model answered.
    pub model: ModelStamp,
    /// What the answer may be used for.
    pub intended_use: &'static str,
    /// The model's classes.
    pub classes: Vec<String>,
    /// In the order given.
    pub predictions: Vec<ProfilePrediction>,
    /// The faulty samples, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// The answer for one sample.
#[derive(Debug, Serialize, ToSchema)]
pub struct ProfilePrediction {
    /// The sample's own name, or else its position from 1.
    pub id: String,
    /// The closest class, or `unclassified` for a sample that is unlike the training data.
    pub label: String,
    /// The class with the smallest residual.
    pub closest: String,
    /// What each class leaves unexplained. It is infinite, and `null` in JSON, for an unused class.
    #[schema(value_type = BTreeMap<String, Option<f64>>)]
    pub residuals: IndexMap<String, f64>,
    /// The chance of each class. They are almost even for a sample unlike the training data.
    pub probabilities: IndexMap<String, f64>,
    /// How far to trust it.
    pub reliability: ProfileReliability,
    /// The atoms that did most to explain it.
    pub evidence: Vec<ProfileEvidence>,
    /// The sum of each class's absolute coefficients.
    pub coefficients: IndexMap<String, f64>,
    /// How the sparse solve ended.
    pub status: Status,
}

/// How far to trust the answer for a sample.
#[derive(Debug, Serialize, ToSchema)]
pub struct ProfileReliability {
    /// The chance that the closest class is right, judged by held-out training samples.
    pub expected_accuracy: f64,
    /// The share of the model's genes that the sample has.
    pub gene_coverage: f64,
    /// How badly all classes together rebuild the sample. It is high for another tissue.
    pub misfit: f64,
    /// The highest misfit of a sample like the training data.
    pub misfit_limit: f64,
    /// How much it has of what all training samples share. It is low for values centred per gene.
    pub baseline: f64,
    /// The lowest baseline of a sample like the training data, if the model has one.
    pub baseline_limit: Option<f64>,
}

/// An atom that helped to explain a sample.
#[derive(Debug, Serialize, ToSchema)]
pub struct ProfileEvidence {
    /// Its class.
    pub class: String,
    /// Its number within that class, from 1. Under `src` it is a training sample.
    pub metagene: usize,
    /// Its weight in the explanation.
    pub coefficient: f32,
}

/// The identifiers that a model reads.
#[derive(Debug, Serialize, ToSchema)]
pub struct GeneList {
    /// In the order of the model's values.
    pub genes: Vec<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl ProfileAnswer {
    pub(super) fn new(
        stamp: ModelStamp,
        model: &ExpressionModel,
        predictions: Vec<(String, Prediction)>,
        skipped: Vec<Fault>,
        mut warnings: Vec<String>,
    ) -> Self {
        let classifier = &model.classifier;
        warnings.extend(reliability_warnings(&predictions, classifier));
        let predictions = predictions
            .into_iter()
            .map(|(id, found)| ProfilePrediction::new(id, found, classifier));
        let mut answer = Self {
            model: stamp,
            intended_use: INTENDED_USE,
            classes: classifier.classes().to_vec(),
            predictions: predictions.collect(),
            skipped,
            warnings,
        };
        answer.warnings.extend(solver_warnings(&answer.solver_statuses()));
        answer
    }
}

fn reliability_warnings(
    predictions: &[(String, Prediction)],
    classifier: &Classifier,
) -> Vec<String> {
    let lacks_baseline =
        |found: &Prediction| classifier.reliability().lacks_baseline(&found.explanation);
    let warn = |applies: &dyn Fn(&Prediction) -> bool, finding: String| {
        let ids = || predictions.iter().filter(|(_, found)| applies(found)).map(|(id, _)| id);
        let (count, all) = (ids().count(), predictions.len());
        (count > 0).then(|| format!("{count} of {all} samples {finding}: {}", listed(ids())))
    };
    let (verdict, or_units) = match classifier.dictionary().options().preset {
        Preset::Default => ("are unclassified", ""),
        Preset::Paper => ("have labels that cannot be trusted", ", or other units"),
    };
    let warnings = [
        warn(
            &lacks_baseline,
            format!(
                "{verdict}, since they lack the pattern that the training samples share, as with \
                 values centred per gene, or another platform{or_units}"
            ),
        ),
        warn(
            &|found| found.is_unlike_training && !lacks_baseline(found),
            format!(
                "{verdict}, since their misfit is above the model's limit, as with another tissue \
                 or laboratory{or_units}"
            ),
        ),
        warn(
            &|found| found.explanation.gene_coverage < USUAL_COVERAGE,
            "lack over a tenth of the model's genes, which were left out".to_owned(),
        ),
    ];
    warnings.into_iter().flatten().collect()
}

impl ProfilePrediction {
    fn new(id: String, prediction: Prediction, classifier: &Classifier) -> Self {
        let Prediction { closest, probabilities, expected_accuracy, explanation, .. } = prediction;
        let (classes, limits) = (classifier.classes(), classifier.reliability());
        let by_class = |values: Vec<f64>| classes.iter().cloned().zip(values).collect();
        let mut totals = vec![0.0; classes.len()];
        explanation.coefficients.iter().for_each(|atom| totals[atom.class] += atom.value.abs());
        let evidence = explanation.coefficients.iter().take(EVIDENCE_ATOMS).map(|atom| {
            let class = classes[atom.class].clone();
            ProfileEvidence { class, metagene: atom.atom + 1, coefficient: atom.value as f32 }
        });
        Self {
            id,
            label: if prediction.is_unclassified { UNCLASSIFIED } else { &classes[closest] }.into(),
            closest: classes[closest].clone(),
            evidence: evidence.collect(),
            residuals: by_class(explanation.residuals),
            probabilities: by_class(probabilities),
            reliability: ProfileReliability {
                expected_accuracy,
                gene_coverage: explanation.gene_coverage,
                misfit: explanation.misfit,
                misfit_limit: limits.misfit_limit,
                baseline: explanation.baseline,
                baseline_limit: limits.baseline_limit,
            },
            coefficients: by_class(totals),
            status: explanation.status,
        }
    }
}

impl Answer for ProfileAnswer {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        table.texts(["sample", "label", "closest"]);
        for measure in ["residual", "probability"] {
            table.texts(self.classes.iter().map(|class| format!("{measure}_{class}")));
        }
        table.texts(["expected_accuracy", "gene_coverage", "misfit", "misfit_limit"]);
        table.texts(["baseline", "baseline_limit", "status", "intended_use"]).end_row()?;
        for row in &self.predictions {
            let trust = &row.reliability;
            table.texts([&row.id, &row.label, &row.closest]);
            let by_class = row.residuals.values().chain(row.probabilities.values()).copied();
            for number in by_class.chain([
                trust.expected_accuracy,
                trust.gene_coverage,
                trust.misfit,
                trust.misfit_limit,
                trust.baseline,
                trust.baseline_limit.unwrap_or(f64::NAN),
            ]) {
                table.number(number);
            }
            table.texts([row.status.name(), self.intended_use]).end_row()?;
        }
        Ok(())
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn skipped(&self) -> &[Fault] {
        &self.skipped
    }

    fn solver_statuses(&self) -> Vec<Status> {
        self.predictions.iter().map(|prediction| prediction.status).collect()
    }
}

impl Answer for GeneList {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        table.text("gene").end_row()?;
        self.genes.iter().try_for_each(|gene| table.text(gene).end_row())
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
