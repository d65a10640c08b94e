//! Samples to train on: a matrix joined to its labels.

use ndarray::{Array2, Axis};

use super::genes::Renames;
use super::input::Input;
use super::labels::{self, LabelFile};
use super::lines::check_decoded;
use super::matrix::{self, GeneIndex, Guide, MatrixOptions};
use super::words::Tally;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// The files that make a cohort.
pub struct CohortFiles<'a> {
    /// The expression matrix.
    pub expression: Input<'a>,
    /// A label table or a CLS file. Without one, the matrix must hold its own labels.
    pub labels: Option<Input<'a>>,
    /// A table of new names for the genes.
    pub aliases: Option<Input<'a>>,
}

/// Labelled samples, in the matrix's order.
#[derive(Clone, Debug)]
pub struct Cohort {
    /// Each gene once.
    pub genes: Vec<String>,
    /// The samples that have a label.
    pub samples: Vec<String>,
    /// The class of each.
    pub labels: Vec<String>,
    /// Samples by genes, in standard layout, with NaN for missing.
    pub values: Array2<f64>,
    /// The units that were given, or else those that the file declares.
    pub units: Option<String>,
    /// The genes in the file, repeats included.
    pub genes_read: usize,
    /// The samples in the file, with a label or not.
    pub samples_read: usize,
    /// What was left out, converted or assumed.
    pub warnings: Vec<String>,
}

/// Reads a matrix in any format, with its labels. Those settle what the matrix leaves open.
///
/// `label_column` names a column of the label table or, without one, a column, row or sample
/// annotation of the matrix.
pub fn read_cohort(
    files: CohortFiles<'_>,
    label_column: Option<&str>,
    options: &MatrixOptions,
    limits: &Limits,
) -> Result<Cohort> {
    let matrix_name = files.expression.name().to_owned();
    let source = files.labels.as_ref().map_or(&*matrix_name, Input::name).to_owned();
    let label_file = files.labels.map(|input| LabelFile::read(input, limits)).transpose()?;
    let renames = files.aliases.map(|input| Renames::read(input, limits)).transpose()?;
    let (renames, alias_warnings) = renames.unzip();
    let guide = match label_file.as_ref().map(|(file, _)| file) {
        Some(LabelFile::Table(table)) => Guide::Samples(table),
        Some(LabelFile::Cls(labels)) => Guide::SampleCount(labels.len()),
        None => Guide::OwnLabels(label_column),
    };
    let mut genes = GeneIndex::of_file(renames);
    let matrix = matrix::read(files.expression, &guide, &mut genes, options, limits)?;
    if genes.names.is_empty() {
        return Err(Error::unusable("no_genes", "it has no named gene").within(matrix_name));
    }

    let (label_file, label_warnings) = label_file.unzip();
    let mut notes = Vec::new();
    let labels = match label_file {
        Some(file) => file.join(&matrix, label_column, &mut notes),
        None => labels::from_annotations(&matrix.annotations, label_column, &mut notes),
    };
    let labelled = labels.and_then(|labels| keep_labelled(&matrix.samples, labels, &mut notes));
    let (kept, labels): (Vec<_>, Vec<_>) =
        labelled.map_err(|error| error.within(&source))?.into_iter().unzip();

    let mut warnings = matrix.warnings;
    warnings.extend([label_warnings, alias_warnings].into_iter().flatten().flatten());
    warnings.extend(notes.into_iter().map(|note| format!("{source}: {note}")));
    let values = if kept.len() == matrix.samples.len() {
        matrix.values
    } else {
        matrix.values.select(Axis(0), &kept)
    };
    Ok(Cohort {
        genes_read: genes.read,
        genes: genes.names.into_iter().collect(),
        samples: kept.iter().map(|&sample| matrix.samples[sample].clone()).collect(),
        samples_read: matrix.samples.len(),
        labels,
        values,
        units: options.units.clone().or(matrix.units.map(String::from)),
        warnings,
    })
}

/// The position and label of each sample that has one.
fn keep_labelled(
    samples: &[String],
    labels: Vec<String>,
    warnings: &mut Vec<String>,
) -> Result<Vec<(usize, String)>> {
    let (mut kept, mut unlabelled) = (Vec::new(), Tally::default());
    for (sample, label) in labels.into_iter().enumerate() {
        check_decoded(&label)?;
        if labels::is_no_class(&label) {
            unlabelled.add(&samples[sample]);
        } else {
            kept.push((sample, label));
        }
    }
    if kept.is_empty() {
        return Err(Error::unusable("no_labels", "every sample's label is empty or NA"));
    }
    unlabelled.report("left out samples with no label", warnings);
    labels::merge_spellings(kept.iter_mut().map(|(_, label)| label).collect(), warnings);
    Ok(kept)
}
