//! An evaluation as tables: its figures, and its held-out predictions.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde::Serialize;

use crate::error::Fault;
use crate::evaluation::{Calibration, Evaluation, Measures, Task};
use crate::formats::TsvWriter;
use crate::service::Answer;
use crate::statistics::metrics::MeanSd;

/// What `evaluate` prints.
#[derive(Debug, Serialize)]
pub struct EvaluationAnswer {
    /// The figures.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The faulty records, with `skip_invalid`.
    pub skipped: Vec<Fault>,
}

/// A figure's name, its value and its standard deviation.
type Row = (String, Option<f64>, Option<f64>);

impl EvaluationAnswer {
    /// Puts what reading the inputs found before the evaluation's own warnings, each once.
    pub(super) fn new(
        mut evaluation: Evaluation,
        warnings: Vec<String>,
        skipped: Vec<Fault>,
    ) -> Self {
        let distinct: IndexSet<String> = warnings.into_iter().chain(evaluation.warnings).collect();
        evaluation.warnings = distinct.into_iter().collect();
        Self { evaluation, skipped }
    }

    /// A TSV table with a row for each held-out item of each fold.
    pub fn predictions(&self) -> io::Result<Vec<u8>> {
        let Evaluation { kind, held_out, confusion_matrix, .. } = &self.evaluation;
        let (names, last): (&[&str], _) = match kind {
            Task::Interaction => (&["protein_a", "protein_b"], "known_proteins"),
            Task::Expression => (&["sample"], "unclassified"),
        };
        let mut table = TsvWriter::new(Vec::new());
        table.texts(names).texts(["repeat", "fold", "truth", "predicted", "score"]);
        table.texts(["probability", "expected_accuracy", last]).end_row()?;
        for fold in held_out {
            for outcome in &fold.outcomes {
                let (call, confidence) = (&outcome.model, outcome.confidence);
                table.texts(&outcome.names).count(fold.repeat + 1).count(fold.fold + 1);
                table.texts([outcome.truth, call.class].map(|n| &confusion_matrix.classes[n]));
                table.number(call.scores[if *kind == Task::Expression { call.class } else { 0 }]);
                table.number(confidence.map_or(f64::NAN, |stated| stated.probability));
                table.number(confidence.map_or(f64::NAN, |stated| stated.expected_accuracy));
                match outcome.known_proteins.or(outcome.is_unclassified.map(usize::from)) {
                    Some(count) => table.count(count).end_row()?,
                    None => table.number(f64::NAN).end_row()?,
                }
            }
        }
        table.finish()
    }

    fn rows(&self) -> Vec<Row> {
        let evaluation = &self.evaluation;
        let mut rows: Vec<Row> = spread_rows("", &evaluation.metrics).collect();
        rows.extend(calibration_rows("", evaluation.calibration.as_ref()));
        rows.extend(
            evaluation.unclassified.map(|share| ("unclassified".into(), Some(share), None)),
        );
        for (name, measures) in &evaluation.baselines {
            rows.extend(spread_rows(&format!("baseline.{name}."), measures));
        }
        for (class, measures) in &evaluation.per_class {
            rows.extend(spread_rows(&format!("class.{class}."), measures));
        }
        for group in &evaluation.by_known_proteins {
            let prefix = format!("known_proteins.{}.", group.known_proteins);
            rows.push((format!("{prefix}pairs"), Some(group.pairs as f64), None));
            rows.push((format!("{prefix}interacting"), Some(group.interacting as f64), None));
            for (part, measures) in [("", &group.metrics), ("baseline.", &group.baseline)] {
                rows.extend(measures.iter().map(|(&metric, &value)| {
                    ([&prefix, part, metric.into()].concat(), value, None)
                }));
            }
            rows.extend(calibration_rows(&prefix, group.calibration.as_ref()));
        }
        for curve in &evaluation.curves {
            let setting: &str = curve.setting.into();
            rows.extend(curve.points.iter().map(|point| {
                let MeanSd { mean, sd } = point.accuracy;
                (format!("{setting}.{}.accuracy", point.value), Some(mean), Some(sd))
            }));
        }
        rows
    }
}

fn spread_rows(prefix: &str, measures: &Measures<MeanSd>) -> impl Iterator<Item = Row> {
    measures.iter().map(move |(&metric, value)| {
        ([prefix, metric.into()].concat(), value.map(|v| v.mean), value.map(|v| v.sd))
    })
}

fn calibration_rows(prefix: &str, found: Option<&Calibration>) -> impl Iterator<Item = Row> {
    let figures = found.into_iter().flat_map(|found| {
        [("calibration_error", found.error), ("expected_accuracy", found.expected_accuracy)]
    });
    figures.map(move |(name, value)| ([prefix, name].concat(), Some(value), None))
}

impl Answer for EvaluationAnswer {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        let rounded = |value: Option<f64>| value.map_or(f64::NAN, |x| (x * 1e4).round() / 1e4);
        let has_spread = self.evaluation.group_count() > 1;
        table.texts(["metric", "mean", "sd"]).end_row()?;
        self.rows().into_iter().try_for_each(|(name, mean, sd)| {
            let sd = sd.filter(|_| has_spread);
            table.text(&name).number(rounded(mean)).number(rounded(sd)).end_row()
        })
    }

    fn warnings(&self) -> &[String] {
        &self.evaluation.warnings
    }

    fn skipped(&self) -> &[Fault] {
        &self.skipped
    }
}
