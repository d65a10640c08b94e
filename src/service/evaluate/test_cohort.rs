//! Testing an expression model on another cohort, exactly as `train` and then `predict` would.

use foldhash::HashMap;

use super::{EvaluationAnswer, record_options};
use crate::error::{Error, Result, listed};
use crate::evaluation::{Call, Evaluation, Fold, Outcome, Task, majority_class, profile_outcome};
use crate::expression::{Options, UNCLASSIFIED};
use crate::formats::{CohortFiles, Input, MatrixOptions, read_cohort};
use crate::job::Job;
use crate::model::Model;
use crate::model::expression::Assay;
use crate::preset::Preset;
use crate::service::Service;
use crate::service::cards::Provenance;
use crate::service::profiles::{
    CohortOptions, LabelledProfiles, ProfileInput, ProfileOptions, ProfilePrediction,
};

/// Labelled samples to test on.
pub struct TestCohort<'a> {
    /// What errors call the matrix.
    pub name: String,
    /// Its bytes, since it is read twice: for its labels, and as a query.
    pub expression: Vec<u8>,
    /// Its labels, unless it holds them.
    pub labels: Option<Input<'a>>,
    /// A table from its gene identifiers to the model's.
    pub aliases: Option<Input<'a>>,
    /// How to read it.
    pub reading: CohortOptions,
}

impl Service {
    /// Trains on all of `training`, and tests on the labelled samples of `test`.
    pub fn test_profiles(
        &self,
        training: LabelledProfiles,
        options: Options,
        seed: u64,
        test: TestCohort,
        job: &Job,
    ) -> Result<EvaluationAnswer> {
        let TestCohort { name, expression, labels, aliases, reading } = test;
        let matrix = || Input::new(&name, expression.as_slice());
        let files = CohortFiles { expression: matrix(), labels, aliases: None };
        let labelled =
            read_cohort(files, reading.label_column.as_deref(), &reading.matrix, &self.limits)?;
        let classes = training.cohort.classes().to_vec();
        let truths = class_numbers(&labelled.labels, &classes)?;
        let truths: HashMap<&str, usize> =
            labelled.samples.iter().map(String::as_str).zip(truths).collect();
        let mut warnings = labelled.warnings;
        warnings.extend(shared_names_warning(&training, &truths));
        let (baseline, trained_on) = (majority_class(&training.cohort), training.cohort.len());

        let trained =
            training.train(options, seed, Provenance::default(), Assay::default(), job)?;
        let model = Model::from_bytes("evaluated", &trained.task.to_bytes()?)?;
        let MatrixOptions { genes_in, id_column, decimal, .. } = reading.matrix;
        let skip_invalid = Some(reading.skip_invalid);
        let query = ProfileInput::Files { expression: matrix(), aliases };
        let query_options = ProfileOptions { genes_in, id_column, decimal, skip_invalid };
        let answer = self.predict_profiles(&model, query, query_options, job)?;
        let outcomes = answer.predictions.iter().filter_map(|found| {
            Some(outcome(found, *truths.get(found.id.as_str())?, &baseline, options.preset))
        });
        let fold = Fold { repeat: 0, fold: 0, trained_on, outcomes: outcomes.collect() };
        if fold.outcomes.is_empty() {
            let error = Error::unusable("nothing_to_test", "no labelled sample is left to test");
            return Err(error.within(name));
        }
        let mut evaluation =
            Evaluation::new(Task::Expression, "A separate test set.".into(), &classes, vec![fold]);
        record_options(&mut evaluation, options, seed);
        let warnings = [trained.warnings, warnings, answer.warnings].concat();
        Ok(EvaluationAnswer::new(evaluation, warnings, [trained.skipped, answer.skipped].concat()))
    }
}

fn class_numbers(labels: &[String], classes: &[String]) -> Result<Vec<usize>> {
    let number = |label: &String| {
        classes.iter().position(|class| class == label).ok_or_else(|| {
            let detail = format!(
                "the test set has class {}, but training has only {}: spell it the same way, or \
                 label those samples NA to leave them out",
                listed([label]),
                listed(classes)
            );
            Error::unusable("unknown_class", detail)
        })
    };
    labels.iter().map(number).collect()
}

/// Two files may well both number their samples from 1, so a shared name proves nothing.
fn shared_names_warning(
    training: &LabelledProfiles,
    test: &HashMap<&str, usize>,
) -> Option<String> {
    let names = training.cohort.profiles().iter().map(|profile| profile.id());
    let shared: Vec<&str> = names.filter(|name| test.contains_key(name)).collect();
    (!shared.is_empty()).then(|| {
        format!(
            "{} test samples have the names of training samples, and flatter the figures if they \
             are the same: {}",
            shared.len(),
            listed(shared)
        )
    })
}

fn outcome(found: &ProfilePrediction, truth: usize, baseline: &Call, preset: Preset) -> Outcome {
    let residuals: Vec<f64> = found.residuals.values().copied().collect();
    let coefficients = found.evidence.iter().filter_map(|atom| {
        Some((found.residuals.get_index_of(&atom.class)?, atom.coefficient.into()))
    });
    let is_unclassified = (preset == Preset::Default).then_some(found.label == UNCLASSIFIED);
    let outcome = profile_outcome(&found.id, truth, &residuals, baseline);
    Outcome { coefficients: coefficients.collect(), ..outcome }
        .judged(found.reliability.expected_accuracy, is_unclassified)
}
