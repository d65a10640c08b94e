//! The `evaluate` command.

mod values;

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};

use super::expression::ExpressionInputs;
use super::interaction::InteractionInputs;
use super::{Context, open_optional, value_enum};
use crate::error::{Error, Result};
use crate::evaluation::{Division, PairProtocol, PairSplit, ProfileExperiment, Setting, Sweep};
use crate::formats::Input;
use crate::model::AtomicFile;
use crate::service::evaluate::{EvaluationAnswer, PairTest, TestCohort};
use values::Values;

value_enum!(PairSplit { Random: "random", OneUnseen: "one-unseen", BothUnseen: "both-unseen" });

fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    (least..=10_000).into()
}

#[derive(Subcommand)]
pub enum Evaluate {
    /// On protein pairs
    Interaction(EvaluateInteraction),
    /// On labelled expression profiles
    Expression(Box<EvaluateExpression>),
}

impl Evaluate {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Interaction(pairs) => pairs.outputs.fill(context, || pairs.evaluate(context)),
            Self::Expression(cohort) => cohort.outputs.fill(context, || cohort.evaluate(context)),
        }
    }
}

#[derive(Args)]
struct Outputs {
    /// Write the figures, with plots, as one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write every held-out prediction, with its repeat and fold
    #[arg(long, value_name = "FILE.tsv")]
    predictions: Option<PathBuf>,
}

impl Outputs {
    fn fill(
        &self,
        context: &Context,
        evaluate: impl FnOnce() -> Result<EvaluationAnswer>,
    ) -> Result<()> {
        let prepare = |path: &Option<PathBuf>| path.as_deref().map(AtomicFile::new).transpose();
        let (report, predictions) = (prepare(&self.report)?, prepare(&self.predictions)?);
        let answer = evaluate()?;
        if let Some(file) = report {
            file.write(answer.evaluation.report()?.as_bytes())?;
        }
        if let Some(file) = predictions {
            file.write(&answer.predictions().map_err(|cause| Error::internal(cause.to_string()))?)?;
        }
        context.console.print(&answer)
    }
}

#[derive(Args)]
pub struct EvaluateInteraction {
    #[command(flatten)]
    inputs: InteractionInputs,
    /// How many parts to deal the pairs, or the proteins, into
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = at_least(2))]
    folds: usize,
    /// How many times to deal them
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least(1))]
    repeats: usize,
    /// Hold out random pairs, or proteins so that one or both of a test pair's are new
    #[arg(long, default_value = "random")]
    split: PairSplit,
    /// Train on all of --pairs, and test on these
    #[arg(long, value_name = "FILE", conflicts_with_all = ["folds", "repeats", "split"])]
    test_pairs: Option<PathBuf>,
    /// The sequences of the test pairs [default: --sequences]
    #[arg(long, value_name = "FASTA", requires = "test_pairs")]
    test_sequences: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl EvaluateInteraction {
    fn evaluate(&self, context: &Context) -> Result<EvaluationAnswer> {
        let Self { ref inputs, folds, repeats, split, .. } = *self;
        let Context { service, console, .. } = context;
        let test_pairs = open_optional(self.test_pairs.as_deref())?;
        let (data, settings) = inputs.read(context)?;
        let test = match test_pairs {
            None => PairTest::CrossValidation(PairProtocol { split, folds, repeats }),
            Some(pairs) => PairTest::Separate(Box::new(service.read_labelled_pairs(
                Input::open(self.test_sequences.as_ref().unwrap_or(&inputs.sequences))?,
                pairs,
                &service.encoders.named(inputs.encoder.as_deref())?,
                inputs.skip_invalid,
                &console.job,
            )?)),
        };
        data.evaluate(settings, test, &console.job)
    }
}

#[derive(Args)]
pub struct EvaluateExpression {
    #[command(flatten)]
    inputs: ExpressionInputs,
    /// How many parts to deal the samples into
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = at_least(2))]
    folds: usize,
    /// How many times to deal them
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = at_least(1))]
    repeats: usize,
    /// In place of folds, train on Q samples of each class and test on the rest
    #[arg(long, value_name = "Q", conflicts_with = "folds", value_parser = at_least(2))]
    per_class: Option<usize>,
    /// Also measure accuracy at these values of --per-class, such as 5:20
    #[arg(long, value_name = "VALUES", value_parser = Values::counts)]
    size_curve: Option<Values>,
    /// Also measure accuracy at these values of --select-genes, such as 102:352:5
    #[arg(long, value_name = "VALUES", value_parser = Values::counts)]
    gene_curve: Option<Values>,
    /// Also measure accuracy with these in place of the 0.1 in MRSRC's weights, such as 0.01,1
    #[arg(long, value_name = "VALUES", value_parser = Values::numbers)]
    offset_curve: Option<Values>,
    /// Fit no probabilities and no misfit limit: the same metrics, several times sooner
    #[arg(long)]
    no_calibration: bool,
    /// Train on all of --expression, and test on this matrix
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "folds", "repeats", "per_class", "size_curve", "gene_curve", "offset_curve", "no_calibration",
    ])]
    test_expression: Option<PathBuf>,
    /// The classes of the test samples, unless their matrix holds them
    #[arg(long, value_name = "FILE", requires = "test_expression")]
    test_labels: Option<PathBuf>,
    /// A table from the test matrix's gene identifiers to the model's [default: --aliases]
    #[arg(long, value_name = "FILE", requires = "test_expression")]
    test_aliases: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl EvaluateExpression {
    fn evaluate(&self, context: &Context) -> Result<EvaluationAnswer> {
        let (seed, job) = (self.inputs.seed, &context.console.job);
        let (data, options) = self.inputs.read(context)?;
        if let Some(matrix) = &self.test_expression {
            let aliases = self.test_aliases.as_ref().or(self.inputs.aliases.as_ref());
            let test = TestCohort {
                name: matrix.display().to_string(),
                expression: read_bytes(matrix)?,
                labels: open_optional(self.test_labels.as_deref())?,
                aliases: open_optional(aliases.map(PathBuf::as_path))?,
                reading: self.inputs.reading(),
            };
            return context.service.test_profiles(data, options, seed, test, job);
        }
        let experiment = ProfileExperiment {
            cohort: &data.cohort,
            options,
            division: self.per_class.map_or(Division::Folds(self.folds), Division::PerClass),
            repeats: self.repeats,
            seed,
            calibrates: !self.no_calibration,
        };
        let evaluation = experiment.evaluate(&self.sweeps(), job)?;
        Ok(data.answer(evaluation, options, seed))
    }

    fn sweeps(&self) -> Vec<Sweep> {
        let curves = [
            (Setting::PerClass, &self.size_curve),
            (Setting::SelectGenes, &self.gene_curve),
            (Setting::ReweightingOffset, &self.offset_curve),
        ];
        let asked_for = curves
            .into_iter()
            .filter_map(|(setting, values)| Some(Sweep { setting, values: values.clone()?.0 }));
        asked_for.collect()
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => std::io::stdin().read_to_end(&mut bytes).map(|_| bytes),
        _ => std::fs::read(path),
    };
    read.map_err(|cause| {
        Error::unusable("unreadable_file", cause.to_string()).within(path.display())
    })
}
