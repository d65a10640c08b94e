//! Runs a library call whenever `benches/run.py` asks, as `peers/worker.py` does for the peers.
//!
//! The arguments are an answer file, an operation, and the operation's own. For each line of
//! standard input, the operation runs once, its answer goes to the file, and its seconds to
//! standard output. Reading the input files is timed; loading a model and writing JSON are not.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use clap::ValueEnum;
use residua::expression::{Options, Profile};
use residua::formats::{
    CohortFiles, GeneLookup, GeneMatcher, Input, MatrixOptions, Profiles, read_profiles,
};
use residua::job::Job;
use residua::limits::Limits;
use residua::model::Model;
use residua::preset::Preset;
use residua::service::cards::Trained;
use residua::service::features::{FeatureInput, FeatureOptions};
use residua::service::pairs::PairInput;
use residua::service::profiles::ProfileInput;
use residua::service::screen::ScreenInput;
use residua::service::{Encoders, Service};
use serde::Serialize;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if let [answer, operation, arguments @ ..] = &*arguments {
        // On the pool from the start, as the server's work is.
        return rayon::scope(|_| prepare(Timer { answer }, operation, arguments));
    }
    println!("benches/run.py drives this program: see docs/performance.md");
    Ok(())
}

fn prepare(timer: Timer, operation: &str, arguments: &[&str]) -> Result<()> {
    let service = Service { encoders: Encoders::for_server(0).into(), limits: Limits::NONE };
    let job = &Job::default();
    match (operation, arguments) {
        ("features", &[fasta, encoder]) => {
            service.encoders.load(encoder)?;
            let options = FeatureOptions { encoder: Some(encoder.into()), ..Default::default() };
            timer.serve(|| {
                Ok(service.features(FeatureInput::Fasta(open(fasta)?), options.clone(), job)?)
            })
        }
        ("pairs", &[model, pairs, ref fasta @ ..]) => {
            let model = Model::open(Path::new(model))?;
            timer.serve(|| {
                let sequences = fasta.first().copied().map(open).transpose()?;
                let input = PairInput::Files { pairs: open(pairs)?, sequences };
                Ok(service.predict_pairs(&model, input, Default::default(), job)?)
            })
        }
        ("screen", &[model, fasta]) => {
            let model = Model::open(Path::new(model))?;
            timer.serve(|| {
                let sequences = Some(open(fasta)?);
                let input = ScreenInput::Files { sequences, baits: None, against: None };
                Ok(service.screen(&model, input, Default::default(), job)?)
            })
        }
        ("profiles", &[model, matrix]) => {
            let model = Model::open(Path::new(model))?;
            timer.serve(|| {
                let input = ProfileInput::Files { expression: open(matrix)?, aliases: None };
                Ok(service.predict_profiles(&model, input, Default::default(), job)?)
            })
        }
        ("classify", &[model, matrix]) => classify(timer, &Model::open(Path::new(model))?, matrix),
        ("read", &[matrix, genes]) => {
            let genes: Vec<String> = fs::read_to_string(genes)?.lines().map(Into::into).collect();
            let matcher = GeneMatcher::new(&genes);
            timer.serve_as(|| read(matrix, &matcher), totals)
        }
        ("train-pairs", &[preset, fasta, pairs]) => {
            let (preset, encoder) =
                (Preset::from_str(preset, false)?, service.encoders.named(None)?);
            let train = || {
                let data = service.read_labelled_pairs(
                    open(fasta)?,
                    open(pairs)?,
                    &encoder,
                    false,
                    job,
                )?;
                let settings = data.settings(preset, None, 0);
                Ok(data.train(settings, Default::default(), job)?)
            };
            timer.serve_as(train, digest)
        }
        ("train-profiles", &[matrix, labels]) => {
            let train = || {
                let (expression, labels) = (open(matrix)?, Some(open(labels)?));
                let (files, options) =
                    (CohortFiles { expression, labels, aliases: None }, Options::default());
                let data = service.read_labelled_profiles(files, &Default::default(), options)?;
                Ok(data.train(options, 0, Default::default(), Default::default(), job)?)
            };
            timer.serve_as(train, digest)
        }
        _ => Err(format!("no operation {operation} takes {arguments:?}").into()),
    }
}

/// Classifies profiles that are already in memory.
fn classify(timer: Timer, model: &Model, matrix: &str) -> Result<()> {
    let (model, job) = (model.as_expression()?, Job::default());
    let table = read(matrix, model.matcher())?;
    let profiles = table.samples.iter().enumerate();
    let profiles = profiles.map(|(sample, id)| Ok(Profile::new(id.clone(), table.values(sample))?));
    let profiles = profiles.collect::<Result<Vec<_>>>()?;
    timer.serve(|| {
        let predictions = model.classifier.classify(&profiles, &job)?;
        let residuals: Vec<_> = predictions.iter().map(|one| &one.explanation.residuals).collect();
        Ok(json!({"values": residuals}))
    })
}

fn open(path: &str) -> Result<Input<'static>> {
    Ok(Input::open(Path::new(path))?)
}

fn read(matrix: &str, genes: &GeneMatcher) -> Result<Profiles> {
    let (lookup, options) = (GeneLookup::new(genes), MatrixOptions::default());
    Ok(read_profiles(open(matrix)?, &lookup, &options, &Limits::NONE)?)
}

/// Each sample's total stands for its values.
fn totals(table: Profiles) -> Result<Value> {
    let total = |sample| table.values(sample).iter().sum();
    Ok(json!({"values": (0..table.samples.len()).map(total).collect::<Vec<f64>>()}))
}

fn digest(trained: Trained) -> Result<Value> {
    Ok(json!({"digest": Model::from_bytes("trained", &trained.task.to_bytes()?)?.digest}))
}

/// Times work on demand, and leaves its answer in a file.
struct Timer<'a> {
    answer: &'a str,
}

impl Timer<'_> {
    fn serve<T: Serialize>(self, work: impl Fn() -> Result<T>) -> Result<()> {
        self.serve_as(work, Ok)
    }

    /// `summary`, which is not timed, makes the answer from what `work` gives.
    fn serve_as<T, Summary: Serialize>(
        self,
        work: impl Fn() -> Result<T>,
        summary: impl Fn(T) -> Result<Summary>,
    ) -> Result<()> {
        println!("ready");
        for line in io::stdin().lines() {
            line?;
            let start = Instant::now();
            let outcome = work()?;
            let seconds = start.elapsed().as_secs_f64();
            let mut file = BufWriter::new(File::create(self.answer)?);
            serde_json::to_writer(&mut file, &summary(outcome)?)?;
            file.flush()?;
            println!("{seconds}");
        }
        Ok(())
    }
}
