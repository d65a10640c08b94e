//! Expression matrices in every format, for prediction and for training.
//!
//! Reading has three steps. The format's own preamble, or else the first rows, give the header.
//! What the caller knows (a model's genes, a label file's samples) settles which way round the
//! matrix is and which column names its rows. Then the rows stream into numbers. Time is linear
//! in the file, and memory is that of the values that are kept.

mod bands;
mod body;
mod columns;
mod gene_index;
mod guide;
mod header;
mod layout;
mod numbers;
mod preamble;
mod units;

use std::str::FromStr;

use ndarray::Array2;
use serde::Deserialize;
use utoipa::ToSchema;

pub(super) use gene_index::GeneIndex;
pub(super) use guide::Guide;
pub use numbers::Decimal;

use super::input::Input;
use super::table::Table;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// Which way round a matrix is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GenesIn {
    /// A row for each gene, and a column for each sample.
    Rows,
    /// A column for each gene, and a row for each sample.
    Columns,
}

impl FromStr for GenesIn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "rows" => Ok(Self::Rows),
            "columns" => Ok(Self::Columns),
            _ => Err(Error::malformed("invalid_option", "genes are in `rows` or `columns`")),
        }
    }
}

/// What settles a matrix that is ambiguous by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatrixOptions {
    /// Which way round it is.
    pub genes_in: Option<GenesIn>,
    /// The heading, or the number from 1, of the column that names the rows.
    pub id_column: Option<String>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The units wanted from a file that declares its own: the model's, or those to train in.
    pub units: Option<String>,
}

/// A matrix as it was read. Its genes are those of the [`GeneIndex`] that it was read with.
pub(super) struct Matrix {
    pub samples: Vec<String>,
    /// Samples by genes, with NaN for missing.
    pub values: Array2<f64>,
    pub annotations: Vec<Annotation>,
    /// The units of the values, when the file declares them.
    pub units: Option<&'static str>,
    pub warnings: Vec<String>,
}

/// A fact that the file gives for each sample.
#[derive(Clone, Debug)]
pub(super) struct Annotation {
    pub name: String,
    pub values: Vec<String>,
}

impl Annotation {
    /// Keeps the cells of these columns.
    fn select(self, columns: &[usize]) -> Self {
        let cell = |&at: &usize| self.values.get(at).cloned().unwrap_or_default();
        Self { values: columns.iter().map(cell).collect(), name: self.name }
    }
}

pub(super) fn read(
    input: Input<'_>,
    guide: &Guide<'_>,
    genes: &mut GeneIndex<'_>,
    options: &MatrixOptions,
    limits: &Limits,
) -> Result<Matrix> {
    input.read_with(limits, |content, file| {
        let mut table = Table::open(content)?;
        let header = match preamble::read(&mut table, guide.wants_annotations())? {
            Some(header) => header,
            None => header::find(&mut table, guide)?,
        };
        let layout = layout::Layout::find(&mut table, header, guide, options, file)?;
        limits.check_samples(layout.samples.len())?;
        let matrix = body::read(&mut table, layout, guide, genes, limits)?;
        genes.report(&mut table.warnings);
        Ok(Matrix { warnings: table.into_warnings(file), ..matrix })
    })
}

fn invalid(detail: impl Into<String>) -> Error {
    Error::malformed("invalid_matrix", detail)
}

fn ambiguous(detail: impl Into<String>) -> Error {
    Error::unusable("ambiguous_table", detail)
}
