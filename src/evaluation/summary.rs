//! Held-out outcomes reduced to the figures that `evaluate` prints.

use indexmap::IndexMap;
use serde::Serialize;

use super::measures::{Answers, Measures, spread};
use super::outcome::{Fold, Outcome};
use crate::statistics::metrics::{
    CalibrationBin, Confusion, MeanSd, calibration_curve, expected_calibration_error, mean, share,
};

/// The index of `interacting` among a pair evaluation's classes.
pub(super) const INTERACTING: usize = 0;

/// What is being classified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Pairs of proteins.
    Interaction,
    /// Expression profiles.
    Expression,
}

/// How well a way of training predicts items that it has not seen.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// What was classified.
    pub kind: Task,
    /// How items were divided between training and testing, in words.
    pub protocol: String,
    /// The options that the models were trained with.
    pub settings: IndexMap<&'static str, String>,
    /// For pairs, of the interacting class, over folds. For profiles, macro-averaged, over repeats.
    pub metrics: Measures<MeanSd>,
    /// For profiles, each class against the rest.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub per_class: IndexMap<String, Measures<MeanSd>>,
    /// The figures of each trained model.
    pub folds: Vec<FoldFigures>,
    /// The same metrics for a rule that reads neither sequences nor profiles.
    pub baselines: IndexMap<&'static str, Measures<MeanSd>>,
    /// Counts over all folds and repeats.
    pub confusion_matrix: ConfusionMatrix,
    /// Absent when the models were not calibrated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// For pairs, the figures by how many of their proteins were in training.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_known_proteins: Vec<KnownProteins>,
    /// For profiles, the share left unclassified. The metrics count their closest class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unclassified: Option<f64>,
    /// Accuracy as one setting varies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Curve>,
    /// What the reader of these figures should know.
    pub warnings: Vec<String>,
    /// Every held-out item.
    #[serde(skip)]
    pub held_out: Vec<Fold>,
}

/// The figures of one trained model.
#[derive(Clone, Debug, Serialize)]
pub struct FoldFigures {
    /// Which repeat, from 1.
    pub repeat: usize,
    /// Which fold of it, from 1.
    pub fold: usize,
    /// How many items it was trained on.
    pub trained_on: usize,
    /// How many items it was tested on.
    pub tested_on: usize,
    /// Its metrics.
    pub metrics: Measures,
}

/// How often each class was taken for each other.
#[derive(Clone, Debug, Serialize)]
pub struct ConfusionMatrix {
    /// The names of the rows and of the columns.
    pub classes: Vec<String>,
    /// A row for each true class, and a column for each predicted one.
    pub counts: Confusion,
}

/// Stated probabilities against what happened.
#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// The expected calibration error, over ten bins of equal width.
    pub error: f64,
    /// The mean of the accuracy that the answers claimed.
    pub expected_accuracy: f64,
    /// The bins that hold any item.
    pub bins: Vec<CalibrationBin>,
}

/// The held-out pairs of all folds that had the same number of proteins in training.
#[derive(Clone, Debug, Serialize)]
pub struct KnownProteins {
    /// 0, 1 or 2.
    pub known_proteins: usize,
    /// How many such pairs were tested.
    pub pairs: usize,
    /// How many of them interact. A random split can leave a group with a single class.
    pub interacting: usize,
    /// The model's metrics on them.
    pub metrics: Measures,
    /// The degree baseline's.
    pub baseline: Measures,
    /// Absent when the models were not calibrated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
}

/// A setting that a curve varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Setting {
    /// Training samples of each class.
    PerClass,
    /// Genes kept by ReliefF.
    SelectGenes,
    /// The constant in MRSRC's reweighting.
    ReweightingOffset,
}

impl From<Setting> for &str {
    fn from(setting: Setting) -> Self {
        match setting {
            Setting::PerClass => "per_class",
            Setting::SelectGenes => "select_genes",
            Setting::ReweightingOffset => "reweighting_offset",
        }
    }
}

/// Accuracy as one setting varies.
#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    /// What varies.
    pub setting: Setting,
    /// In rising order of its value.
    pub points: Vec<CurvePoint>,
}

/// Accuracy at one value of a setting.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CurvePoint {
    /// The setting's value.
    pub value: f64,
    /// Over repeats.
    pub accuracy: MeanSd,
}

impl Task {
    fn measure(self, answers: &Answers) -> Measures {
        match self {
            Self::Interaction => answers.of_class(INTERACTING),
            Self::Expression => answers.macro_averaged(),
        }
    }

    pub(super) fn baseline_name(self) -> &'static str {
        match self {
            Self::Interaction => "degree",
            Self::Expression => "majority_class",
        }
    }

    /// The sets of outcomes over which means and spreads are taken. A fold of profiles is often
    /// a handful of samples that lacks whole classes, so the folds of a repeat are pooled.
    fn groups(self, folds: &[Fold]) -> Vec<Vec<&Outcome>> {
        let is_pooled = self == Self::Expression;
        folds.chunk_by(|a, b| is_pooled && a.repeat == b.repeat).map(pooled).collect()
    }

    /// The model's metrics, with their spread.
    pub(super) fn metrics(self, folds: &[Fold], class_count: usize) -> Measures<MeanSd> {
        let groups = self.groups(folds);
        spread(groups.iter().map(|group| self.measure(&Answers::of_model(group, class_count))))
    }
}

impl Evaluation {
    /// Reduces `held_out`, whose folds are in order and not empty.
    pub fn new(kind: Task, protocol: String, classes: &[String], held_out: Vec<Fold>) -> Self {
        let class_count = classes.len();
        let (all, groups) = (pooled(&held_out), kind.groups(&held_out));
        let baseline = groups.iter().map(|group| Answers::of_baseline(group, class_count));
        let baseline = spread(baseline.map(|answers| kind.measure(&answers)));
        let counts = Answers::of_model(&all, class_count).confusion().clone();
        Self {
            kind,
            protocol,
            settings: IndexMap::new(),
            metrics: kind.metrics(&held_out, class_count),
            per_class: match kind {
                Task::Interaction => IndexMap::new(),
                Task::Expression => per_class(&groups, classes),
            },
            folds: held_out.iter().map(|fold| FoldFigures::new(fold, kind, class_count)).collect(),
            baselines: IndexMap::from([(kind.baseline_name(), baseline)]),
            confusion_matrix: ConfusionMatrix { classes: classes.to_vec(), counts },
            calibration: Calibration::new(&all),
            by_known_proteins: (0..=2).filter_map(|n| KnownProteins::new(n, &all)).collect(),
            unclassified: share(all.iter().filter_map(|outcome| outcome.is_unclassified)),
            curves: Vec::new(),
            warnings: Vec::new(),
            held_out,
        }
    }

    /// How many values each mean and spread is taken over.
    pub fn group_count(&self) -> usize {
        self.kind.groups(&self.held_out).len()
    }
}

pub(super) fn pooled(folds: &[Fold]) -> Vec<&Outcome> {
    folds.iter().flat_map(|fold| &fold.outcomes).collect()
}

fn per_class(groups: &[Vec<&Outcome>], classes: &[String]) -> IndexMap<String, Measures<MeanSd>> {
    let answers: Vec<Answers> =
        groups.iter().map(|group| Answers::of_model(group, classes.len())).collect();
    let of_class = |class| spread(answers.iter().map(|group| group.of_class(class)));
    classes.iter().enumerate().map(|(class, name)| (name.clone(), of_class(class))).collect()
}

impl FoldFigures {
    fn new(fold: &Fold, kind: Task, class_count: usize) -> Self {
        let outcomes: Vec<&Outcome> = fold.outcomes.iter().collect();
        Self {
            repeat: fold.repeat + 1,
            fold: fold.fold + 1,
            trained_on: fold.trained_on,
            tested_on: outcomes.len(),
            metrics: kind.measure(&Answers::of_model(&outcomes, class_count)),
        }
    }
}

impl Calibration {
    fn new(outcomes: &[&Outcome]) -> Option<Self> {
        let stated = outcomes.iter().filter_map(|outcome| outcome.confidence);
        let (probabilities, happened): (Vec<f64>, Vec<bool>) =
            stated.clone().map(|each| (each.probability, each.happened)).unzip();
        Some(Self {
            error: expected_calibration_error(&probabilities, &happened)?,
            expected_accuracy: mean(stated.map(|each| each.expected_accuracy))?,
            bins: calibration_curve(&probabilities, &happened),
        })
    }
}

impl KnownProteins {
    fn new(known_proteins: usize, all: &[&Outcome]) -> Option<Self> {
        let mut pairs = all.to_vec();
        pairs.retain(|pair| pair.known_proteins == Some(known_proteins));
        (!pairs.is_empty()).then(|| Self {
            known_proteins,
            pairs: pairs.len(),
            interacting: pairs.iter().filter(|pair| pair.truth == INTERACTING).count(),
            metrics: Answers::of_model(&pairs, 2).of_class(INTERACTING),
            baseline: Answers::of_baseline(&pairs, 2).of_class(INTERACTING),
            calibration: Calibration::new(&pairs),
        })
    }
}
