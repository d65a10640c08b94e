//! Counts of true against predicted classes, and the measures that follow from them.

use serde::Serialize;

/// A confusion matrix. Measures of one class take it against all the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Confusion {
    counts: Vec<Vec<usize>>,
}

impl Confusion {
    /// Counts `(true class, predicted class)` outcomes, both in `0..class_count`.
    pub fn tally(class_count: usize, outcomes: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; class_count]; class_count];
        for (truth, predicted) in outcomes {
            counts[truth][predicted] += 1;
        }
        Self { counts }
    }

    /// One row for each true class, with one count for each predicted class.
    pub fn rows(&self) -> &[Vec<usize>] {
        &self.counts
    }

    /// The two-class matrix of `class`, which becomes class 0, against the rest.
    pub fn against_rest(&self, class: usize) -> Self {
        let hits = self.counts[class][class];
        let (misses, false_alarms) = (self.actual(class) - hits, self.predicted(class) - hits);
        let rejections = self.total() - hits - misses - false_alarms;
        Self { counts: vec![vec![hits, misses], vec![false_alarms, rejections]] }
    }

    /// The share of items that got their own class.
    pub fn accuracy(&self) -> Option<f64> {
        ratio(self.correct(), self.total())
    }

    /// The share of the class's items that were found (its recall).
    pub fn sensitivity(&self, class: usize) -> Option<f64> {
        ratio(self.counts[class][class], self.actual(class))
    }

    /// The share of other classes' items that were not given this class.
    pub fn specificity(&self, class: usize) -> Option<f64> {
        self.against_rest(class).sensitivity(1)
    }

    /// The share of the items given this class that belong to it.
    pub fn precision(&self, class: usize) -> Option<f64> {
        ratio(self.counts[class][class], self.predicted(class))
    }

    /// Matthews' correlation, in Gorodkin's form for any number of classes.
    ///
    /// By convention it is 0 when the truth or the prediction never varies.
    pub fn mcc(&self) -> f64 {
        let total = self.total() as f64;
        let (mut covariance, mut true_variance, mut predicted_variance) =
            (self.correct() as f64 * total, total * total, total * total);
        for class in 0..self.counts.len() {
            let (actual, predicted) = (self.actual(class) as f64, self.predicted(class) as f64);
            covariance -= actual * predicted;
            true_variance -= actual * actual;
            predicted_variance -= predicted * predicted;
        }
        let scale = (true_variance * predicted_variance).sqrt();
        if scale > 0.0 { covariance / scale } else { 0.0 }
    }

    /// How many items belong to `class`.
    pub fn actual(&self, class: usize) -> usize {
        self.counts[class].iter().sum()
    }

    fn predicted(&self, class: usize) -> usize {
        self.counts.iter().map(|row| row[class]).sum()
    }

    fn correct(&self) -> usize {
        self.counts.iter().enumerate().map(|(class, row)| row[class]).sum()
    }

    fn total(&self) -> usize {
        self.counts.iter().flatten().sum()
    }
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
