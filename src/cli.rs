//! The command line: arguments into service calls, and answers into output.

mod console;
mod evaluate;
mod expression;
mod interaction;
mod serve;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgGroup, Args, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::formats::Input;
use crate::limits::Limits;
use crate::model::{AtomicFile, BuiltIn, Model, Registry};
use crate::preset::Preset;
use crate::service::cards::{Provenance, Trained};
use crate::service::{Encoders, Format, Service};
use console::Console;

/// Predicts protein interactions and tumour types by sparse representation.
///
/// Any input file may be gzipped, and `-` is standard input.
#[derive(Parser)]
#[command(name = "residua", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to compute on [default: one for each core]
    #[arg(long, global = true, env = "RESIDUA_THREADS", value_name = "N", display_order = 900)]
    threads: Option<NonZeroUsize>,
    /// How to print results
    #[arg(long, global = true, default_value = "tsv", display_order = 901)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    /// Answer over HTTP, and serve the web page
    Serve(serve::Serve),
    /// Classify protein pairs or expression profiles
    Predict(Predict),
    /// Rank all pairs of some proteins, or baits against a set
    Screen(interaction::Screen),
    /// Print each protein's descriptor
    Features(interaction::Features),
    /// Train a model on your own data
    #[command(subcommand)]
    Train(Train),
    /// Measure how well training on your data would do
    #[command(subcommand)]
    Evaluate(evaluate::Evaluate),
    /// List the models, or print one's card
    Models {
        /// A model's name, or a model file
        model: Option<String>,
        /// A folder of your own model files
        #[arg(long, value_name = "DIR")]
        models: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
enum Train {
    /// From protein pairs
    Interaction(interaction::TrainInteraction),
    /// From labelled expression profiles
    Expression(expression::TrainExpression),
}

#[derive(Args)]
#[command(group = ArgGroup::new("input").required(true).args(["pairs", "expression"]))]
struct Predict {
    /// A built-in model's name, or a model file
    #[arg(long)]
    model: String,
    /// Answer for the usable records, and list the others
    #[arg(long)]
    skip_invalid: bool,
    #[command(flatten, next_help_heading = "Protein pairs")]
    pairs: interaction::PredictPairs,
    #[command(flatten, next_help_heading = "Expression profiles")]
    profiles: expression::PredictProfiles,
}

/// What both kinds of training take.
#[derive(Args)]
struct Destination {
    /// The model file to write, NAME.safetensors
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What the model is for, for its card
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    description: String,
    /// Whose data it is trained on, for its card
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    source: String,
}

impl Destination {
    /// Runs `train`, saves its model, and prints the card.
    fn fill(
        self,
        context: &Context,
        train: impl FnOnce(Provenance) -> Result<Trained>,
    ) -> Result<()> {
        let file = AtomicFile::new(&self.out)?;
        let trained = train(Provenance { description: self.description, source: self.source })?;
        context.console.print(&context.service.save(trained, &Model::name_of(&self.out), file)?)
    }
}

/// What every command works with.
struct Context {
    service: Service,
    console: Console,
    built_in: BuiltIn,
}

impl Context {
    fn model(&self, name: &str) -> Result<Model> {
        Registry::load_one(name, self.built_in, None)
    }
}

fn open_optional(path: Option<&Path>) -> Result<Option<Input<'static>>> {
    path.map(Input::open).transpose()
}

/// Lets arguments take a library enum, which knows nothing of clap.
macro_rules! value_enum {
    ($type:ty { $($variant:ident: $name:literal),+ }) => {
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(match self { $(Self::$variant => $name.into()),+ })
            }
        }
    };
}
use value_enum;

value_enum!(Format { Tsv: "tsv", Json: "json" });
value_enum!(Preset { Default: "default", Paper: "paper" });

/// Runs the program. Bad input gives status 1, and bad usage exits with 2.
pub fn run(built_in: BuiltIn) -> ExitCode {
    let Arguments { command, threads, format } = Arguments::parse();
    let service = Service { encoders: Encoders::for_command_line().into(), limits: Limits::NONE };
    let context = Context { service, console: Console::new(format), built_in };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
    let outcome = pool
        .build_global()
        .map_err(|cause| Error::internal(format!("cannot start threads: {cause}")));
    match outcome.and_then(|()| execute(command, &context)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            context.console.report(&error);
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command, context: &Context) -> Result<()> {
    let Context { service, console, built_in } = context;
    match command {
        Command::Serve(serve) => serve.run(built_in),
        Command::Predict(Predict { model, skip_invalid, pairs, profiles }) => {
            let model = context.model(&model)?;
            match &pairs.pairs {
                Some(table) => pairs.run(table, &model, skip_invalid, context),
                None => profiles.run(&model, skip_invalid, context),
            }
        }
        Command::Screen(screen) => screen.run(context),
        Command::Features(features) => features.run(context),
        Command::Train(Train::Interaction(train)) => train.run(context),
        Command::Train(Train::Expression(train)) => train.run(context),
        Command::Evaluate(evaluate) => evaluate.run(context),
        Command::Models { model: Some(name), models } => {
            console.print(&service.card(&Registry::load_one(&name, built_in, models.as_deref())?))
        }
        Command::Models { model: None, models } => {
            console.print(&service.list(&Registry::load(built_in, models.as_deref())?))
        }
    }
}
