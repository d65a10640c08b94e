//! Expression tables that tests can alter, train on and classify.

use std::collections::HashMap;

use residua::expression::{Classifier, Cohort, Options, Prediction, Profile, Trainer};
use residua::job::Job;

use crate::support::fixture;

/// The cells of a plain tab-separated file.
pub fn cells(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split('\t').collect()).collect()
}

#[derive(Clone)]
pub struct Sample {
    pub id: String,
    pub class: String,
    pub values: Vec<f64>,
}

#[derive(Clone)]
pub struct Table {
    pub genes: Vec<String>,
    pub samples: Vec<Sample>,
}

impl Table {
    pub fn reference(name: &str) -> Self {
        Self::read(&fixture(&format!("mrsrc/{name}")), &fixture("mrsrc/labels.tsv"))
    }

    pub fn study(folder: &str, name: &str) -> Self {
        let file = |file: &str| format!("{folder}/{name}/{file}.tsv");
        Self::read(&file("expression"), &file("labels"))
    }

    fn read(matrix: &str, labels: &str) -> Self {
        let [matrix, labels] = [matrix, labels].map(|path| std::fs::read_to_string(path).unwrap());
        let (rows, labels) = (cells(&matrix), cells(&labels));
        let mut by_gene = indexmap::IndexMap::new();
        for row in &rows[1..] {
            let highest = by_gene.entry(row[0]).or_insert_with(|| vec![f64::NAN; row.len() - 1]);
            for (highest, cell) in highest.iter_mut().zip(&row[1..]) {
                *highest = highest.max(cell.parse().unwrap());
            }
        }
        let samples = rows[0][1..].iter().enumerate().map(|(column, &id)| Sample {
            id: id.into(),
            class: labels.iter().find(|row| row[0] == id).map_or("", |row| row[1]).into(),
            values: by_gene.values().map(|values| values[column]).collect(),
        });
        Self {
            genes: by_gene.keys().map(|&gene| gene.into()).collect(),
            samples: samples.collect(),
        }
    }

    /// Replaces each value by `change(sample, gene, value)`.
    pub fn map(&self, mut change: impl FnMut(usize, usize, f64) -> f64) -> Self {
        let mut table = self.clone();
        for (index, sample) in table.samples.iter_mut().enumerate() {
            for (gene, value) in sample.values.iter_mut().enumerate() {
                *value = change(index, gene, *value);
            }
        }
        table
    }

    /// Subtracts each gene's mean, and divides by its standard deviation if `is_scaled`.
    pub fn centred(&self, is_scaled: bool) -> Self {
        let count = self.samples.len() as f64;
        let moments = (0..self.genes.len()).map(|gene| {
            let values = || self.samples.iter().map(|sample| sample.values[gene]);
            let mean = values().sum::<f64>() / count;
            let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
            (mean, if is_scaled { variance.sqrt() } else { 1.0 })
        });
        let moments: Vec<_> = moments.collect();
        self.map(|_, gene, value| (value - moments[gene].0) / moments[gene].1)
    }

    /// The samples whose indexes pass `keep`.
    pub fn part(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = self.samples.iter().enumerate().filter(|&(index, _)| keep(index));
        Self { genes: self.genes.clone(), samples: kept.map(|(_, kept)| kept.clone()).collect() }
    }

    /// The same table with its genes and its samples in the opposite order.
    pub fn reversed(&self) -> Self {
        let mut table = self.clone();
        table.genes.reverse();
        table.samples.reverse();
        table.samples.iter_mut().for_each(|sample| sample.values.reverse());
        table
    }

    /// The matrix as a file, with genes in rows.
    pub fn to_tsv(&self) -> String {
        let row = |name: &str, cell: &dyn Fn(&Sample) -> String| {
            format!("{name}\t{}\n", self.samples.iter().map(cell).collect::<Vec<_>>().join("\t"))
        };
        let rows = (self.genes.iter().enumerate())
            .map(|(gene, name)| row(name, &|sample| sample.values[gene].to_string()));
        row("gene", &|sample| sample.id.clone()) + &rows.collect::<String>()
    }

    /// The labels as a file.
    pub fn labels_tsv(&self) -> String {
        let rows = self.samples.iter().map(|sample| format!("{}\t{}\n", sample.id, sample.class));
        format!("sample\tlabel\n{}", rows.collect::<String>())
    }

    /// The samples as a JSON request.
    pub fn to_request(&self) -> serde_json::Value {
        let samples = self.samples.iter().map(|sample| {
            let values: HashMap<_, _> = self.genes.iter().zip(&sample.values).collect();
            serde_json::json!({"id": sample.id, "values": values})
        });
        serde_json::json!({"samples": samples.collect::<Vec<_>>()})
    }

    pub fn cohort(&self) -> Cohort {
        let classes = self.samples.iter().map(|sample| sample.class.clone());
        let samples = self.profiles(&self.genes).into_iter().zip(classes).collect();
        Cohort::new(self.genes.clone(), samples).unwrap()
    }

    pub fn train(&self, options: Options) -> Classifier {
        let job = Job::default();
        Trainer::new(&self.cohort(), options, &job).unwrap().fit(0, &job).unwrap().0
    }

    pub fn classify(&self, classifier: &Classifier) -> Vec<Prediction> {
        classifier.classify(&self.profiles(classifier.genes()), &Job::default()).unwrap()
    }

    /// The percentage of samples whose closest class is their own.
    pub fn accuracy(&self, classifier: &Classifier) -> f64 {
        let predictions = self.classify(classifier).into_iter().zip(&self.samples);
        percent(
            predictions.map(|(found, sample)| classifier.classes()[found.closest] == sample.class),
        )
    }

    /// The same percentage, with unclassified samples counted as wrong.
    pub fn right_labels(&self, classifier: &Classifier) -> f64 {
        percent(self.classify(classifier).iter().zip(&self.samples).map(|(found, sample)| {
            !found.is_unclassified && classifier.classes()[found.closest] == sample.class
        }))
    }

    /// The percentage of samples that are left unclassified.
    pub fn unclassified(&self, classifier: &Classifier) -> f64 {
        percent(self.classify(classifier).iter().map(|prediction| prediction.is_unclassified))
    }

    pub fn profiles(&self, genes: &[String]) -> Vec<Profile> {
        let columns: HashMap<_, _> = self.genes.iter().zip(0..).collect();
        let columns: Vec<Option<&usize>> = genes.iter().map(|gene| columns.get(gene)).collect();
        let profile = |sample: &Sample| {
            let values = columns.iter().map(|gene| gene.map_or(f64::NAN, |&g| sample.values[g]));
            Profile::new(sample.id.clone(), values.collect()).unwrap()
        };
        self.samples.iter().map(profile).collect()
    }
}

pub fn percent(outcomes: impl Iterator<Item = bool>) -> f64 {
    let outcomes: Vec<bool> = outcomes.collect();
    100.0 * outcomes.iter().filter(|&&outcome| outcome).count() as f64 / outcomes.len() as f64
}
