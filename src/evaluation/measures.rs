//! The seven measures that every evaluation reports.

use indexmap::IndexMap;
use serde::Serialize;

use super::outcome::{Call, Outcome};
use crate::statistics::metrics::{Confusion, MeanSd, auprc, auroc, mean, mean_sd, share};

/// A measure of a classifier, between 0 and 1 except for MCC, which may fall to -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&str")]
pub enum Metric {
    /// The share of items that got their own class.
    Accuracy,
    /// The share of a class's items that were found.
    Sensitivity,
    /// The share of other items that were not given the class.
    Specificity,
    /// The share of items given a class that belong to it.
    Precision,
    /// Matthews' correlation coefficient.
    Mcc,
    /// The area under the ROC curve.
    Auroc,
    /// The area under the precision-recall curve.
    Auprc,
}

impl From<Metric> for &str {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::Accuracy => "accuracy",
            Metric::Sensitivity => "sensitivity",
            Metric::Specificity => "specificity",
            Metric::Precision => "precision",
            Metric::Mcc => "mcc",
            Metric::Auroc => "auroc",
            Metric::Auprc => "auprc",
        }
    }
}

/// Every metric, or `None` where the data leave it undefined.
pub type Measures<Value = f64> = IndexMap<Metric, Option<Value>>;

/// One classifier's answers for some items, beside their true classes.
pub(super) struct Answers<'a> {
    answers: Vec<(usize, &'a Call)>,
    confusion: Confusion,
}

impl<'a> Answers<'a> {
    pub fn of_model(outcomes: &[&'a Outcome], class_count: usize) -> Self {
        Self::new(outcomes.iter().map(|each| (each.truth, &each.model)).collect(), class_count)
    }

    pub fn of_baseline(outcomes: &[&'a Outcome], class_count: usize) -> Self {
        Self::new(outcomes.iter().map(|each| (each.truth, &each.baseline)).collect(), class_count)
    }

    fn new(answers: Vec<(usize, &'a Call)>, class_count: usize) -> Self {
        let chosen = answers.iter().map(|&(truth, call)| (truth, call.class));
        Self { confusion: Confusion::tally(class_count, chosen), answers }
    }

    pub fn confusion(&self) -> &Confusion {
        &self.confusion
    }

    /// Each item's score for `class`, and whether it belongs to it.
    pub fn ranking(&self, class: usize) -> (Vec<f64>, Vec<bool>) {
        self.answers.iter().map(|&(truth, call)| (call.scores[class], truth == class)).unzip()
    }

    /// The measures of `class` against the rest.
    pub fn of_class(&self, class: usize) -> Measures {
        let confusion = self.confusion.against_rest(class);
        let (scores, positives) = self.ranking(class);
        IndexMap::from([
            (Metric::Accuracy, confusion.accuracy()),
            (Metric::Sensitivity, confusion.sensitivity(0)),
            (Metric::Specificity, confusion.specificity(0)),
            (Metric::Precision, confusion.precision(0)),
            (Metric::Mcc, Some(confusion.mcc())),
            (Metric::Auroc, auroc(&scores, &positives)),
            (Metric::Auprc, auprc(&scores, &positives)),
        ])
    }

    /// Overall accuracy, and the other measures' means over the classes that have items.
    pub fn macro_averaged(&self) -> Measures {
        let classes = (0..self.confusion.rows().len()).filter(|&c| self.confusion.actual(c) > 0);
        let mut by_class: Vec<Measures> = classes.map(|class| self.of_class(class)).collect();
        for measures in &mut by_class {
            // Leaving out a class that was never chosen would reward ignoring it.
            measures[&Metric::Precision].get_or_insert(0.0);
        }
        let mut averages = combine(&by_class, mean);
        let correct = self.answers.iter().map(|&(truth, call)| truth == call.class);
        averages.insert(Metric::Accuracy, share(correct));
        averages
    }
}

/// Each metric's mean and spread over the groups in which it is defined.
pub(super) fn spread(groups: impl Iterator<Item = Measures>) -> Measures<MeanSd> {
    combine(&groups.collect::<Vec<_>>(), mean_sd)
}

fn combine<Value>(groups: &[Measures], join: fn(Vec<f64>) -> Option<Value>) -> Measures<Value> {
    let metrics = groups.first().into_iter().flat_map(IndexMap::keys);
    let joined = |metric| join(groups.iter().filter_map(|measures| measures[metric]).collect());
    metrics.map(|metric| (*metric, joined(metric))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macro_averages_count_a_class_never_chosen_but_not_one_never_present() {
        let always_first = Call { class: 0, scores: vec![0.0; 3] };
        let answers = [0, 0, 0, 1].map(|truth| (truth, &always_first));
        let averages = Answers::new(answers.to_vec(), 3).macro_averaged();
        let expected = [0.75, 0.5, 0.5, 0.375, 0.0, 0.5, 0.5].map(Some);
        assert_eq!(averages.into_values().collect::<Vec<_>>(), expected);
    }
}
