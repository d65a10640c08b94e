//! The ESM-2 encoder and its cache, against values from transformers.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use assert_cmd::Command;
use residua::error::ErrorKind;
use residua::job::{Job, Observer};
use residua::protein::Sequence;
use residua::protein::disk_cache::DiskCache;
use residua::protein::esm::Esm;

use crate::support::{Scratch, answer, fixture, number, refusal, residua};

/// Single-precision sums in another order differ by a tenth of this.
const TOLERANCE: f64 = 1e-4;

/// Sequences, and what transformers makes of them with this model.
fn reference(model: &str) -> Vec<(String, Vec<f64>)> {
    let lines = fs::read_to_string(fixture(&format!("esm/{model}.jsonl"))).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn sequences() -> Vec<Sequence> {
    reference("tiny").iter().map(|(text, _)| Sequence::parse(text).unwrap()).collect()
}

fn tiny_model() -> Esm {
    Esm::from_folder(Path::new(&fixture("esm/tiny"))).unwrap()
}

/// `features` on a model's reference sequences, with a cache of its own.
fn features(model: &str, encoder: &str, scratch: &Scratch) -> Command {
    let records = reference(model).into_iter().enumerate();
    let fasta: String = records.map(|(index, (text, _))| format!(">p{index}\n{text}\n")).collect();
    let mut command = residua(&["features", &scratch.write("in.fasta", fasta)]);
    command.args(["--encoder", encoder]).env("RESIDUA_CACHE_DIR", scratch.path("cache"));
    command
}

fn assert_matches_reference(model: &str, command: &mut Command) {
    let answer = answer(command);
    for (index, (text, expected)) in reference(model).into_iter().enumerate() {
        let values = answer["features"][index]["values"].as_array().unwrap();
        assert_eq!(values.len(), expected.len());
        for (value, expected) in values.iter().map(number).zip(expected) {
            let length = text.len();
            assert!((value - expected).abs() < TOLERANCE, "{length} residues: {value}, {expected}");
        }
    }
}

/// Counts the residues embedded, and stops its job once there are `limit`.
struct Meter {
    residues: AtomicU64,
    limit: u64,
    job: OnceLock<Job>,
}

impl Observer for Meter {
    fn advance(&self, steps: u64) {
        if self.residues.fetch_add(steps, Ordering::Relaxed) + steps >= self.limit {
            self.job.get().unwrap().cancel();
        }
    }
}

fn metered<T>(limit: u64, work: impl FnOnce(&Job) -> T) -> (T, u64) {
    let meter = Arc::new(Meter { residues: AtomicU64::new(0), limit, job: OnceLock::new() });
    let result = work(meter.job.get_or_init(|| Job::observed_by(meter.clone())));
    (result, meter.residues.load(Ordering::Relaxed))
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn embeddings_match_transformers_on_every_instruction_set() {
    for level in ["widest", "avx2", "scalar"] {
        let scratch = Scratch::new();
        let mut command = features("tiny", &fixture("esm/tiny"), &scratch);
        assert_matches_reference("tiny", command.env("RESIDUA_SIMD", level));
    }
}

#[test]
fn the_published_models_download_and_match_transformers() {
    if !std::env::var("RESIDUA_TEST_HUB").is_ok_and(|value| value == "1") {
        return;
    }
    for name in ["esm2-8m", "esm2-35m"] {
        let scratch = Scratch::new();
        let mut command = features(name, name, &scratch);
        assert_matches_reference(name, command.env("HF_HUB_CACHE", scratch.path("hub")));
    }
}

#[test]
fn an_embedding_is_the_same_in_any_batch_and_on_any_threads() {
    let (esm, sequences, job) = (tiny_model(), sequences(), Job::default());
    let batch: Vec<&Sequence> = sequences.iter().collect();
    let together = on_threads(3, || esm.embed_all(&batch, &job).unwrap());
    for (sequence, embedding) in sequences.iter().zip(together) {
        assert_eq!(on_threads(1, || esm.embed_all(&[sequence], &job).unwrap()), [embedding]);
    }
}

#[test]
fn an_interrupted_run_resumes_from_the_cache() {
    let (esm, sequences, scratch) = (tiny_model(), sequences(), Scratch::new());
    let batch: Vec<&Sequence> = sequences.iter().collect();
    let cached = |job: &Job| DiskCache::new(scratch.folder()).embed_all(&esm, &batch, job);
    let (expected, total) = metered(u64::MAX, |job| esm.embed_all(&batch, job));

    let (stopped, done) = on_threads(1, || metered(100, cached));
    assert_eq!(stopped.unwrap_err().kind, ErrorKind::Cancelled);
    assert_eq!(metered(u64::MAX, cached), (expected.clone(), total - done));
    assert_eq!(metered(u64::MAX, cached), (expected, 0));
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let scratch = Scratch::new();
    let mut command = features("tiny", &fixture("esm/tiny"), &scratch);
    scratch.write("cache", "a file where the folder should be");
    assert_matches_reference("tiny", &mut command);
    let warnings = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(warnings.contains("set RESIDUA_CACHE_DIR"), "{warnings}");
}

#[test]
fn absent_weights_are_refused_offline_with_the_remedy() {
    let scratch = Scratch::new();
    let mut command = features("tiny", "esm2-8m", &scratch);
    let message =
        refusal(command.env("HF_HUB_CACHE", scratch.path("hub")).env("HF_HUB_OFFLINE", "1"));
    assert!(message.contains("HF_HUB_OFFLINE") && message.contains("in a folder"), "{message}");
}

#[test]
fn a_faulty_folder_is_refused_with_the_file_and_the_cause() {
    let config = fs::read_to_string(fixture("esm/tiny/config.json")).unwrap();
    let weights = fs::read(fixture("esm/tiny/model.safetensors")).unwrap();
    let refused = |config: &str, weights: Option<&[u8]>, cause: &str| {
        let scratch = Scratch::new();
        scratch.write("config.json", config);
        if let Some(weights) = weights {
            scratch.write("model.safetensors", weights);
        }
        let detail = Esm::from_folder(scratch.folder()).unwrap_err().detail;
        assert!(detail.contains(cause), "{detail}");
    };
    refused(&config, None, "folder holds config.json and model.safetensors");
    refused(&config, Some(&weights[..9000]), "model.safetensors: it is no complete");
    refused(&config, Some(&[&weights[..weights.len() - 2], &[0xff; 2]].concat()), "not finite");
    refused("<html>", Some(&weights), "config.json: it is no ESM-2 configuration");
    for (setting, changed, cause) in [
        ("\"rotary\"", "\"absolute\"", "position_embedding_type is \"absolute\""),
        (
            "\"hidden_size\": 32",
            "\"hidden_size\": 64",
            "[33, 32], but config.json calls for [33, 64]",
        ),
        ("layers\": 2", "layers\": 3", "no tensor encoder.layer.2."),
        ("heads\": 2", "heads\": 4", "inv_freq has shape [8]"),
        ("heads\": 2", "heads\": 3", "each of 3 heads"),
        ("heads\": 2", "heads\": 0", "is 0"),
    ] {
        refused(&config.replace(setting, changed), Some(&weights), cause);
    }
}
