//! The commands about proteins.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::{Context, Destination, open_optional, value_enum};
use crate::error::Result;
use crate::formats::Input;
use crate::interaction::{Negatives, Settings};
use crate::model::Model;
use crate::preset::Preset;
use crate::service::features::{FeatureInput, FeatureOptions};
use crate::service::pair_training::LabelledPairs;
use crate::service::pairs::{PairInput, PairOptions};
use crate::service::screen::{ScreenInput, ScreenOptions};

value_enum!(Negatives { Given: "given", Random: "random" });

#[derive(Args)]
#[group(conflicts_with = "expression")]
pub struct PredictPairs {
    /// A table with two protein identifiers in each row
    #[arg(long, value_name = "FILE")]
    pub pairs: Option<PathBuf>,
    /// The sequences of those proteins that the model lacks
    #[arg(long, value_name = "FASTA")]
    sequences: Option<PathBuf>,
    /// The share of true pairs to assume [default: the model's]
    #[arg(long, value_name = "P")]
    prior: Option<f64>,
    /// A folder with the model's language model, in place of a download
    #[arg(long, value_name = "FOLDER")]
    encoder: Option<String>,
}

impl PredictPairs {
    pub fn run(
        &self,
        pairs: &Path,
        model: &Model,
        skip_invalid: bool,
        context: &Context,
    ) -> Result<()> {
        let Context { service, console, .. } = context;
        let input = PairInput::Files {
            pairs: Input::open(pairs)?,
            sequences: open_optional(self.sequences.as_deref())?,
        };
        service.encoders.named(self.encoder.as_deref())?;
        let options = PairOptions { prior: self.prior, skip_invalid: Some(skip_invalid) };
        console.print(&service.predict_pairs(model, input, options, &console.job)?)
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("proteins").required(true).multiple(true).args(["sequences", "baits", "against"]))]
pub struct Screen {
    /// A built-in model's name, or a model file
    #[arg(long)]
    model: String,
    /// Proteins, which all meet each other unless there are baits
    #[arg(long, value_name = "FASTA")]
    sequences: Option<PathBuf>,
    /// FASTA or identifiers, to meet the other sequences or, if there are none, the model's
    #[arg(long, value_name = "FILE")]
    baits: Option<PathBuf>,
    /// FASTA or identifiers, for the baits to meet
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// How many hits to give [default: 1000]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Give that many for each bait
    #[arg(long)]
    per_bait: bool,
    /// The share of true pairs to assume [default: 0.01]
    #[arg(long, value_name = "P")]
    prior: Option<f64>,
    /// Pass over the pairs that the model was trained on
    #[arg(long)]
    skip_training: bool,
    /// Screen the usable proteins, and list the others
    #[arg(long)]
    skip_invalid: bool,
    /// A folder with the model's language model, in place of a download
    #[arg(long, value_name = "FOLDER")]
    encoder: Option<String>,
}

impl Screen {
    pub fn run(self, context: &Context) -> Result<()> {
        let Context { service, console, .. } = context;
        let model = context.model(&self.model)?;
        let input = ScreenInput::Files {
            sequences: open_optional(self.sequences.as_deref())?,
            baits: open_optional(self.baits.as_deref())?,
            against: open_optional(self.against.as_deref())?,
        };
        service.encoders.named(self.encoder.as_deref())?;
        let options = ScreenOptions {
            top: self.top,
            per_bait: Some(self.per_bait),
            prior: self.prior,
            skip_training: Some(self.skip_training),
            skip_invalid: Some(self.skip_invalid),
        };
        console.print(&service.screen(&model, input, options, &console.job)?)
    }
}

#[derive(Args)]
pub struct Features {
    /// The proteins
    fasta: PathBuf,
    /// wavelet, esm2-8m, esm2-35m, or a folder of ESM-2 weights [default: wavelet]
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// Describe the usable proteins, and list the others
    #[arg(long)]
    skip_invalid: bool,
}

impl Features {
    pub fn run(self, Context { service, console, .. }: &Context) -> Result<()> {
        let options =
            FeatureOptions { encoder: self.encoder, skip_invalid: Some(self.skip_invalid) };
        console.print(&service.features(
            FeatureInput::Fasta(Input::open(&self.fasta)?),
            options,
            &console.job,
        )?)
    }
}

/// What training on pairs takes, and so evaluation too.
#[derive(Args)]
pub struct InteractionInputs {
    /// The proteins' sequences
    #[arg(long, value_name = "FASTA")]
    pub sequences: PathBuf,
    /// A table with two protein identifiers in each row, and a label unless all interact
    #[arg(long, value_name = "FILE")]
    pub pairs: PathBuf,
    /// The method for real inputs, or the published one
    #[arg(long, default_value = "default")]
    pub preset: Preset,
    /// The table's negatives, or random pairs [default: given, if the table has any]
    #[arg(long)]
    pub negatives: Option<Negatives>,
    /// wavelet, esm2-8m, esm2-35m, or a folder of ESM-2 weights [default: wavelet]
    #[arg(long, value_name = "NAME")]
    pub encoder: Option<String>,
    /// For drawing negatives and folds
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Use the usable pairs, and list the others
    #[arg(long)]
    pub skip_invalid: bool,
}

impl InteractionInputs {
    pub fn read(
        &self,
        Context { service, console, .. }: &Context,
    ) -> Result<(LabelledPairs, Settings)> {
        let (sequences, pairs) = (Input::open(&self.sequences)?, Input::open(&self.pairs)?);
        let encoder = service.encoders.named(self.encoder.as_deref())?;
        let data = service.read_labelled_pairs(
            sequences,
            pairs,
            &encoder,
            self.skip_invalid,
            &console.job,
        )?;
        let settings = data.settings(self.preset, self.negatives, self.seed);
        Ok((data, settings))
    }
}

#[derive(Args)]
pub struct TrainInteraction {
    #[command(flatten)]
    inputs: InteractionInputs,
    #[command(flatten)]
    destination: Destination,
}

impl TrainInteraction {
    pub fn run(self, context: &Context) -> Result<()> {
        self.destination.fill(context, |provenance| {
            let (data, settings) = self.inputs.read(context)?;
            data.train(settings, provenance, &context.console.job)
        })
    }
}
