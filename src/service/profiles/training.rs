//! Training a model for expression profiles from a user's files.

use std::collections::BTreeMap;

use super::batch::record;
use crate::error::{Error, Fault, Result, listed, quoted};
use crate::expression::{CentringCheck, Cohort, Method, Options, Profile, Trainer, Validation};
use crate::formats::{CohortFiles, MatrixOptions, read_cohort};
use crate::job::Job;
use crate::model::expression::{
    Assay, ExpressionAccuracy, ExpressionCard, ExpressionModel, ExpressionTraining, INTENDED_USE,
};
use crate::model::{Overview, Task};
use crate::preset::Preset;
use crate::service::Service;
use crate::service::answer::Faults;
use crate::service::cards::{Provenance, Trained};
use crate::statistics::metrics::Confusion;

/// With fewer samples, a class cannot both be held out and have something to be compared with.
const SMALLEST_CLASS: usize = 3;

/// How to read labelled profiles.
#[derive(Clone, Debug, Default)]
pub struct CohortOptions {
    /// What settles an ambiguous matrix.
    pub matrix: MatrixOptions,
    /// The column or annotation that holds the classes.
    pub label_column: Option<String>,
    /// Classes with fewer samples are left out.
    pub min_class_size: usize,
    /// Do without faulty samples.
    pub skip_invalid: bool,
}

/// A cohort, and what became of the rest of its files.
#[derive(Debug)]
pub struct LabelledProfiles {
    /// The usable samples.
    pub cohort: Cohort,
    /// Their units, if the user or the file said.
    pub units: Option<String>,
    /// The faulty samples, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
    samples_read: usize,
    genes_read: usize,
    /// Genes that no usable sample has a value for.
    empty_genes: usize,
}

impl Service {
    /// Reads a matrix and joins its labels, for training with `settings`.
    pub fn read_labelled_profiles(
        &self,
        files: CohortFiles,
        options: &CohortOptions,
        settings: Options,
    ) -> Result<LabelledProfiles> {
        let read =
            read_cohort(files, options.label_column.as_deref(), &options.matrix, &self.limits)?;
        let (mut warnings, mut faults, mut samples) =
            (read.warnings, Faults::default(), Vec::new());
        let rows = read.samples.iter().zip(read.labels).zip(read.values.rows());
        for (index, ((id, class), values)) in rows.enumerate() {
            let profile = Profile::new(id.clone(), values.to_vec());
            let profile = faults.check(profile, || record(Some(id), index))?;
            samples.extend(profile.map(|profile| (profile, class)));
        }
        drop(read.values);
        let skipped = faults.settle(options.skip_invalid, &mut warnings)?;
        let distinct_genes = read.genes.len();
        let (left_out, small_classes) =
            leave_out_small_classes(&mut samples, options.min_class_size);
        warnings.extend(left_out);
        let unfit = settings.check(distinct_genes).err().map(|error| error.blame("the matrix"));
        Error::refuse_faults(unfit.into_iter().chain(small_classes).collect())?;
        let cohort = Cohort::new(read.genes, samples)?;
        Ok(LabelledProfiles {
            empty_genes: distinct_genes - cohort.genes().len(),
            cohort,
            units: read.units,
            skipped,
            warnings,
            samples_read: read.samples_read,
            genes_read: read.genes_read,
        })
    }
}

/// Drops classes of under `least` samples, with a warning, and blames any that is still too small.
fn leave_out_small_classes(
    samples: &mut Vec<(Profile, String)>,
    least: usize,
) -> (Option<String>, Vec<Fault>) {
    let mut sizes = BTreeMap::<String, usize>::new();
    samples.iter().for_each(|(_, class)| *sizes.entry(class.clone()).or_default() += 1);
    let too_small = sizes.iter().filter(|(_, size)| (least..SMALLEST_CLASS).contains(size));
    let faults = too_small.map(|(class, size)| {
        let detail = format!(
            "it has fewer than three samples ({size}): check the labels, or give \
             --min-class-size {SMALLEST_CLASS} to leave such classes out"
        );
        Error::unusable("small_class", detail).blame(format!("class {}", quoted(class)))
    });
    let faults = faults.collect();
    let before = samples.len();
    samples.retain(|(_, class)| sizes[class] >= least);
    sizes.retain(|_, size| *size < least);
    let warning = (!sizes.is_empty()).then(|| {
        let (count, classes) = (before - samples.len(), listed(sizes.keys()));
        format!("{count} samples were left out, in classes of fewer than {least}: {classes}")
    });
    (warning, faults)
}

impl LabelledProfiles {
    /// Trains on every sample. The units on the card are those that were read, if `assay` has none.
    pub fn train(
        mut self,
        options: Options,
        seed: u64,
        provenance: Provenance,
        assay: Assay,
        job: &Job,
    ) -> Result<Trained> {
        let cohort = &self.cohort;
        let (classifier, validation) = Trainer::new(cohort, options, job)?.fit(seed, job)?;
        let mut centring = CentringCheck::default();
        centring.add(cohort.profiles());
        let size = |class| cohort.labels().iter().filter(|&&label| label == class).count();
        let training = ExpressionTraining {
            samples_read: self.samples_read,
            samples: cohort.len(),
            class_sizes: cohort.classes().iter().cloned().zip((0..).map(size)).collect(),
            genes_read: self.genes_read,
            incomplete_genes: self.empty_genes + validation.incomplete_genes,
            filled_values: validation.filled_values,
            centred_per_gene: centring.is_roughly_centred(),
            seed,
        };
        let method = match options.method {
            Method::Mrsrc => "mrsrc",
            Method::Msrc => "msrc",
            Method::Src => "src",
        };
        let card = ExpressionCard {
            overview: Overview {
                description: provenance.description,
                source: provenance.source,
                method: method.to_owned(),
                preset: options.preset,
                classes: cohort.classes().to_vec(),
                caveats: caveats(options, &training),
            },
            genes: classifier.genes().len(),
            assay: Assay { units: assay.units.or(self.units), ..assay },
            parameters: options,
            training,
            accuracy: accuracy(&validation, cohort.classes()),
        };
        self.warnings.extend(training_warnings(&card));
        let task = Task::Expression(ExpressionModel::new(card, classifier).into());
        Ok(Trained { task, skipped: self.skipped, warnings: self.warnings })
    }
}

fn accuracy(validation: &Validation, classes: &[String]) -> ExpressionAccuracy {
    let outcomes = &validation.outcomes;
    let confusion = Confusion::tally(classes.len(), outcomes.iter().copied());
    let size = |class| outcomes.iter().filter(|(truth, _)| *truth == class).count();
    let of_all = |count: usize| count as f64 / outcomes.len() as f64;
    let sensitivities = (0..).map(|class| confusion.sensitivity(class));
    ExpressionAccuracy {
        folds: validation.folds,
        samples: outcomes.len(),
        accuracy: confusion.accuracy().unwrap_or(0.0),
        sensitivity: classes.iter().cloned().zip(sensitivities).collect(),
        majority_baseline: of_all((0..classes.len()).map(size).max().unwrap_or(0)),
        unlike_training: of_all(validation.unlike_training),
    }
}

/// The texts whose conditions hold.
fn those_that_apply<T: Into<String>>(notes: impl IntoIterator<Item = (bool, T)>) -> Vec<String> {
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()).collect()
}

fn caveats(options: Options, training: &ExpressionTraining) -> Vec<String> {
    those_that_apply([
        (true, INTENDED_USE),
        (
            true,
            "Its figures come from its own cohort. Expect less on samples from another laboratory \
             or platform.",
        ),
        (
            true,
            "It knows only its own classes: a related kind of sample may get one of their labels.",
        ),
        (
            options.preset == Preset::Paper,
            "Samples must be in the units of its training data, and none is left unclassified.",
        ),
        (training.centred_per_gene, "Samples must be centred on the gene means of its own cohort."),
        (options.method == Method::Src, "Its file holds every training profile."),
    ])
}

fn training_warnings(card: &ExpressionCard) -> Vec<String> {
    let ExpressionTraining { incomplete_genes, filled_values, centred_per_gene, .. } =
        card.training;
    let ExpressionAccuracy { accuracy, majority_baseline, .. } = card.accuracy;
    those_that_apply([
        (
            incomplete_genes > 0,
            format!("{incomplete_genes} genes were left out for missing values"),
        ),
        (
            filled_values > 0,
            format!(
                "most genes have a missing value, so {filled_values} gaps took their gene's mean score"
            ),
        ),
        (
            centred_per_gene,
            "the values are centred or z-scored per gene, so new samples must be centred on this \
             cohort's means, and the model cannot tell when they are not: if you can, train on the \
             values as they were before"
                .to_owned(),
        ),
        (
            accuracy <= majority_baseline,
            format!(
                "cross-validated accuracy is {:.0}%, no better than the {:.0}% of always naming the \
                 largest class",
                100.0 * accuracy,
                100.0 * majority_baseline
            ),
        ),
    ])
}
