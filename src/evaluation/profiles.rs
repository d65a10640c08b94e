//! Evaluation on expression profiles.
//!
//! Each round selects its genes, finds its atoms and calibrates from its training samples alone.

use super::measures::Metric;
use super::outcome::{Call, Confidence, Fold, Outcome, run_rounds};
use super::splits::{Split, check_folds, k_fold, per_class};
use super::summary::{Curve, CurvePoint, Evaluation, Setting, Task};
use crate::error::{Error, Result, quoted};
use crate::expression::{Cohort, Explanation, Method, Options, Prediction, Trainer};
use crate::job::Job;
use crate::preset::Preset;

/// Calibration holds samples out of training, and a class must outlast that.
const FEWEST_PER_CLASS: usize = 2;

/// How a repeat divides the samples.
#[derive(Clone, Copy, Debug)]
pub enum Division {
    /// Into this many stratified folds.
    Folds(usize),
    /// Into this many of each class for training, and the rest.
    PerClass(usize),
}

/// The values of a setting at which to measure accuracy.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// What varies.
    pub setting: Setting,
    /// Whole numbers, for the settings that count something.
    pub values: Vec<f64>,
}

/// A cohort, and how to train and test on it.
#[derive(Clone, Copy, Debug)]
pub struct ProfileExperiment<'a> {
    /// The labelled samples.
    pub cohort: &'a Cohort,
    /// How to train.
    pub options: Options,
    /// How a repeat divides the samples.
    pub division: Division,
    /// How many times they are divided.
    pub repeats: usize,
    /// Decides the divisions.
    pub seed: u64,
    /// Whether each round also fits probabilities and a misfit limit, at many times the cost.
    pub calibrates: bool,
}

impl ProfileExperiment<'_> {
    /// Runs the protocol, and then again for each value of each sweep.
    pub fn evaluate(&self, sweeps: &[Sweep], job: &Job) -> Result<Evaluation> {
        for sweep in sweeps {
            sweep.values.iter().try_for_each(|&value| self.with(sweep.setting, value)?.check())?;
        }
        let folds = self.run(job)?;
        let mut evaluation =
            Evaluation::new(Task::Expression, self.describe(), self.cohort.classes(), folds);
        for sweep in sweeps {
            evaluation.curves.push(self.curve(sweep, job)?);
        }
        Ok(evaluation)
    }

    fn describe(&self) -> String {
        let division = match self.division {
            Division::Folds(folds) => format!("Stratified {folds}-fold cross-validation"),
            Division::PerClass(count) => {
                format!("Training on {count} samples of each class and testing on the rest")
            }
        };
        match self.repeats {
            1 => format!("{division}."),
            repeats => format!("{division}, repeated {repeats} times."),
        }
    }

    fn check(&self) -> Result<()> {
        self.options.check(self.cohort.genes().len())?;
        let count = match self.division {
            Division::Folds(folds) => return check_folds(folds, self.cohort.len(), "samples"),
            Division::PerClass(count) => count,
        };
        let sizes = class_sizes(self.cohort).into_iter().zip(self.cohort.classes());
        let detail = match sizes.min() {
            _ if count < FEWEST_PER_CLASS => {
                format!("training needs at least {FEWEST_PER_CLASS} samples of each class")
            }
            Some((size, class)) if size <= count => format!(
                "training on {count} samples of each class leaves none of class {} to test, \
                 which has {size}: use at most {}",
                quoted(class),
                size - 1
            ),
            _ => return Ok(()),
        };
        Err(Error::unusable("invalid_option", detail))
    }

    /// The same experiment at one point of a curve.
    fn with(&self, setting: Setting, value: f64) -> Result<Self> {
        let mut varied = Self { calibrates: false, ..*self };
        match setting {
            Setting::PerClass => varied.division = Division::PerClass(value as usize),
            Setting::SelectGenes => varied.options.select_genes = Some(value as usize),
            Setting::ReweightingOffset if self.options.method != Method::Mrsrc => {
                let detail = "only --method mrsrc has a reweighting offset to vary";
                return Err(Error::unusable("invalid_option", detail));
            }
            Setting::ReweightingOffset => varied.options.reweighting_offset = value,
        }
        Ok(varied)
    }

    fn curve(&self, Sweep { setting, values }: &Sweep, job: &Job) -> Result<Curve> {
        job.begin("tracing a curve", values.len());
        let mut points = Vec::new();
        for &value in values {
            let folds = self.with(*setting, value)?.run(&job.quiet())?;
            let metrics = Task::Expression.metrics(&folds, self.cohort.classes().len());
            points
                .extend(metrics[&Metric::Accuracy].map(|accuracy| CurvePoint { value, accuracy }));
            job.advance(1);
        }
        Ok(Curve { setting: *setting, points })
    }

    fn run(&self, job: &Job) -> Result<Vec<Fold>> {
        self.check()?;
        let (labels, repeats, seed) = (self.cohort.labels(), self.repeats, self.seed);
        let splits = match self.division {
            Division::Folds(folds) => k_fold(labels, folds, repeats, seed),
            Division::PerClass(count) => per_class(labels, count, repeats, seed),
        };
        let trainer = Trainer::new(self.cohort, self.options, job)?;
        let baseline = majority_class(self.cohort);
        run_rounds("training and testing", &splits, job, |split, job| {
            let outcomes = self.test(&trainer, split, &baseline, job)?;
            let (repeat, fold, trained_on) = (split.repeat, split.fold, split.train.len());
            Ok(Fold { repeat, fold, trained_on, outcomes })
        })
    }

    fn test(
        &self,
        trainer: &Trainer,
        Split { train, test, seed, .. }: &Split,
        baseline: &Call,
        job: &Job,
    ) -> Result<Vec<Outcome>> {
        let explained = |&sample: &usize, explanation: &Explanation| Outcome {
            coefficients: explanation.coefficients.iter().map(|a| (a.class, a.value)).collect(),
            ..profile_outcome(
                self.cohort.profiles()[sample].id(),
                self.cohort.labels()[sample],
                &explanation.residuals,
                baseline,
            )
        };
        if !self.calibrates {
            let explanations = trainer.fit_and_explain(train, test, job)?;
            return Ok(test
                .iter()
                .zip(&explanations)
                .map(|(n, found)| explained(n, found))
                .collect());
        }
        let judged = |(sample, found): (&usize, Prediction)| {
            let is_unclassified =
                (self.options.preset == Preset::Default).then_some(found.is_unclassified);
            explained(sample, &found.explanation).judged(found.expected_accuracy, is_unclassified)
        };
        Ok(test
            .iter()
            .zip(trainer.fit_and_classify(train, test, *seed, job)?)
            .map(judged)
            .collect())
    }
}

impl Outcome {
    /// Adds what calibration said of a profile.
    #[must_use]
    pub fn judged(self, expected_accuracy: f64, is_unclassified: Option<bool>) -> Self {
        let (probability, happened) = (expected_accuracy, self.is_correct());
        let confidence = Some(Confidence { probability, happened, expected_accuracy });
        Self { confidence, is_unclassified, ..self }
    }
}

fn class_sizes(cohort: &Cohort) -> Vec<usize> {
    let mut sizes = vec![0; cohort.classes().len()];
    cohort.labels().iter().for_each(|&class| sizes[class] += 1);
    sizes
}

/// Always naming the cohort's largest class.
///
/// A fold's own majority would be too easy to beat: in an even cohort it is the class that the
/// fold's test samples have least of.
pub fn majority_class(cohort: &Cohort) -> Call {
    let sizes = class_sizes(cohort);
    let class = (0..sizes.len()).rev().max_by_key(|&class| sizes[class]).unwrap_or(0);
    Call { class, scores: vec![0.0; sizes.len()] }
}

/// What residuals alone say of a sample. A class's score is its share of the inverse residuals.
pub fn profile_outcome(id: &str, truth: usize, residuals: &[f64], baseline: &Call) -> Outcome {
    let inverses = residuals.iter().map(|residual| 1.0 / residual.max(f64::EPSILON));
    let total = inverses.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    let closest = (0..residuals.len()).min_by(|&x, &y| residuals[x].total_cmp(&residuals[y]));
    Outcome {
        names: vec![id.to_owned()],
        truth,
        model: Call { class: closest.unwrap_or(0), scores: inverses.map(|x| x / total).collect() },
        baseline: baseline.clone(),
        confidence: None,
        known_proteins: None,
        is_unclassified: None,
        coefficients: Vec::new(),
    }
}
