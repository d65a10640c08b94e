//! The commands about expression profiles.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Context, Destination, open_optional, value_enum};
use crate::error::{Error, Result};
use crate::expression::{Method, Options};
use crate::formats::{CohortFiles, Decimal, GenesIn, Input, MatrixOptions};
use crate::model::Model;
use crate::model::expression::Assay;
use crate::preset::Preset;
use crate::service::profiles::{CohortOptions, LabelledProfiles, ProfileInput, ProfileOptions};

value_enum!(Method { Mrsrc: "mrsrc", Msrc: "msrc", Src: "src" });

/// What settles a matrix that is ambiguous by itself.
#[derive(Args)]
struct Layout {
    /// Which way round the matrix is, if that cannot be told
    #[arg(long, value_name = "rows|columns")]
    genes_in: Option<GenesIn>,
    /// The heading or number of the column that names the matrix's rows
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The decimal mark, if a number such as 1,234 leaves it open
    #[arg(long, value_name = "point|comma")]
    decimal: Option<Decimal>,
}

#[derive(Args)]
#[group(args = ["expression", "aliases", "genes_in", "id_column", "decimal"], conflicts_with = "pairs")]
pub struct PredictProfiles {
    /// A matrix of genes and samples: TSV, CSV, XLSX, GCT, a GEO series matrix, salmon output...
    #[arg(long, value_name = "FILE")]
    expression: Option<PathBuf>,
    /// A table from your gene identifiers to the model's
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
    #[command(flatten)]
    layout: Layout,
}

impl PredictProfiles {
    pub fn run(self, model: &Model, skip_invalid: bool, context: &Context) -> Result<()> {
        let Context { service, console, .. } = context;
        let expression = open_optional(self.expression.as_deref())?
            .ok_or_else(|| Error::malformed("missing_input", "give --expression or --pairs"))?;
        let input =
            ProfileInput::Files { expression, aliases: open_optional(self.aliases.as_deref())? };
        let Layout { genes_in, id_column, decimal } = self.layout;
        let options =
            ProfileOptions { genes_in, id_column, decimal, skip_invalid: Some(skip_invalid) };
        console.print(&service.predict_profiles(model, input, options, &console.job)?)
    }
}

/// What training on profiles takes, and so evaluation too.
#[derive(Args)]
pub struct ExpressionInputs {
    /// A matrix of genes and samples: TSV, CSV, XLSX, GCT, a GEO series matrix...
    #[arg(long, value_name = "FILE")]
    pub expression: PathBuf,
    /// A table with each sample's class, or a CLS file
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// The column with the classes: in the labels, or else a column or annotation of the matrix
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// Leave out classes with fewer samples
    #[arg(long, value_name = "N")]
    min_class_size: Option<usize>,
    /// The method for values in any units, or the published one
    #[arg(long, default_value = "default")]
    preset: Preset,
    /// The classifier
    #[arg(long, default_value = "mrsrc")]
    method: Method,
    /// The most metagenes for a class
    #[arg(long, value_name = "N", default_value = "10")]
    metagenes: NonZeroUsize,
    /// Keep only this many genes, chosen by ReliefF
    #[arg(long, value_name = "N")]
    select_genes: Option<NonZeroUsize>,
    /// The values' units, such as counts or TPM
    #[arg(long, value_name = "NAME")]
    units: Option<String>,
    /// A table from the matrix's gene identifiers to those that the model should have
    #[arg(long, value_name = "FILE")]
    pub aliases: Option<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// For dealing folds
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Use the usable samples, and list the others
    #[arg(long)]
    skip_invalid: bool,
}

impl ExpressionInputs {
    pub fn reading(&self) -> CohortOptions {
        let Layout { genes_in, ref id_column, decimal } = self.layout;
        let (id_column, units) = (id_column.clone(), self.units.clone());
        CohortOptions {
            matrix: MatrixOptions { genes_in, id_column, decimal, units },
            label_column: self.label_column.clone(),
            min_class_size: self.min_class_size.unwrap_or(0),
            skip_invalid: self.skip_invalid,
        }
    }

    pub fn read(&self, context: &Context) -> Result<(LabelledProfiles, Options)> {
        let files = CohortFiles {
            expression: Input::open(&self.expression)?,
            labels: open_optional(self.labels.as_deref())?,
            aliases: open_optional(self.aliases.as_deref())?,
        };
        let options = Options {
            preset: self.preset,
            method: self.method,
            metagenes: self.metagenes.get(),
            select_genes: self.select_genes.map(NonZeroUsize::get),
            ..Options::default()
        };
        Ok((context.service.read_labelled_profiles(files, &self.reading(), options)?, options))
    }
}

#[derive(Args)]
pub struct TrainExpression {
    #[command(flatten)]
    inputs: ExpressionInputs,
    #[command(flatten)]
    destination: Destination,
    /// The array or sequencing method, for its card
    #[arg(long, value_name = "TEXT")]
    platform: Option<String>,
    /// The kind of gene identifier, for its card
    #[arg(long, value_name = "TEXT")]
    identifiers: Option<String>,
}

impl TrainExpression {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { inputs, destination, platform, identifiers } = self;
        destination.fill(context, |provenance| {
            let (data, options) = inputs.read(context)?;
            let assay = Assay { platform, identifiers, units: None };
            data.train(options, inputs.seed, provenance, assay, &context.console.job)
        })
    }
}
