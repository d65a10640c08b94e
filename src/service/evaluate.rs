//! Cross-validation and tests on held-out data, as operations.

mod answer;
mod test_cohort;

use foldhash::HashMap;
use serde::Serialize;

pub use answer::EvaluationAnswer;
pub use test_cohort::TestCohort;

use super::pair_training::LabelledPairs;
use super::profiles::LabelledProfiles;
use crate::error::Result;
use crate::evaluation::{Evaluation, PairExperiment, PairProtocol};
use crate::expression::{Method, Options};
use crate::interaction::{Settings, TrainingSet};
use crate::job::Job;

/// What pairs are tested on.
pub enum PairTest {
    /// Parts of themselves.
    CrossValidation(PairProtocol),
    /// Other pairs.
    Separate(Box<LabelledPairs>),
}

/// An option's value, as the user would type it.
fn spelled(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default().trim_matches('"').to_owned()
}

impl LabelledPairs {
    /// Measures how well training on these pairs does.
    pub fn evaluate(
        self,
        settings: Settings,
        test: PairTest,
        job: &Job,
    ) -> Result<EvaluationAnswer> {
        let (set, cleaning) = TrainingSet::new(&self.proteins, &self.rows, &settings)?;
        let separate = match &test {
            PairTest::CrossValidation(_) => None,
            PairTest::Separate(pairs) => Some(&**pairs),
        };
        let (mut names, mut warnings, mut skipped) = (HashMap::default(), Vec::new(), Vec::new());
        for table in std::iter::once(&self).chain(separate) {
            for (row, row_names) in table.rows.iter().zip(&table.row_names) {
                for (protein, name) in row.indexes().into_iter().zip(row_names) {
                    names.entry(table.proteins[protein].digest).or_insert_with(|| name.clone());
                }
            }
            warnings.extend_from_slice(&table.warnings);
            skipped.extend_from_slice(&table.skipped);
        }
        warnings.extend(self.cleaning_warnings(&cleaning));
        let experiment = PairExperiment::new(set, settings, &names);
        let mut evaluation = match test {
            PairTest::CrossValidation(protocol) => experiment.cross_validate(protocol, job)?,
            PairTest::Separate(pairs) => experiment.test(&pairs.proteins, &pairs.rows, job)?,
        };
        evaluation.settings.extend([
            ("preset", spelled(settings.preset)),
            ("encoder", self.encoder.name),
            ("negatives", spelled(settings.negatives)),
            ("seed", spelled(settings.seed)),
        ]);
        Ok(EvaluationAnswer::new(evaluation, warnings, skipped))
    }
}

impl LabelledProfiles {
    /// Completes an evaluation of these profiles with their settings, and what reading them found.
    pub fn answer(
        self,
        mut evaluation: Evaluation,
        options: Options,
        seed: u64,
    ) -> EvaluationAnswer {
        record_options(&mut evaluation, options, seed);
        EvaluationAnswer::new(evaluation, self.warnings, self.skipped)
    }
}

fn record_options(evaluation: &mut Evaluation, options: Options, seed: u64) {
    let settings = &mut evaluation.settings;
    settings.extend([("preset", spelled(options.preset)), ("method", spelled(options.method))]);
    if options.method != Method::Src {
        settings.insert("metagenes", spelled(options.metagenes));
    }
    settings.extend(options.select_genes.map(|count| ("select_genes", spelled(count))));
    settings.insert("seed", spelled(seed));
}
