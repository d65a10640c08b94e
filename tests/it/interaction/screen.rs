//! Screens, against the same pairs predicted one by one.

use serde_json::Value;

use super::{all_pairs, drawn_model, predict, predictions, read_fixture, train};
use crate::support::{Scratch, answer, fixture, number, output, refusal, residua};

fn hits(model: &str, options: &[&str]) -> Vec<Value> {
    answer(residua(&["screen", "--model", model]).args(options))["hits"].as_array().unwrap().clone()
}

fn summaries<'a>(found: impl IntoIterator<Item = &'a Value>) -> Vec<[&'a Value; 5]> {
    found
        .into_iter()
        .map(|found| ["a", "b", "score", "probabilities", "evidence"].map(|field| &found[field]))
        .collect()
}

fn best_first(mut found: Vec<Value>) -> Vec<Value> {
    found.sort_by(|first, second| number(&second["score"]).total_cmp(&number(&first["score"])));
    found
}

#[test]
fn all_against_all_finds_the_best_of_every_pair() {
    let scratch = Scratch::new();
    let (model, proteins) = (drawn_model(&scratch), fixture("wsrc/proteins.fasta"));
    let count = read_fixture("wsrc/proteins.fasta").matches('>').count();
    let every =
        best_first(predictions(predict(&model, &all_pairs(count)).args(["--prior", "0.01"])));
    assert_eq!(
        summaries(&hits(&model, &["--sequences", &proteins, "--top", "900"])),
        summaries(&every[..900])
    );
    assert_eq!(every[0]["in_training"], "interacting");

    let novel = hits(&model, &["--sequences", &proteins, "--top", "50", "--skip-training"]);
    assert_eq!(
        summaries(&novel),
        summaries(every.iter().filter(|found| found["in_training"].is_null()).take(50))
    );
}

#[test]
fn each_bait_gets_its_own_best() {
    let scratch = Scratch::new();
    let model = drawn_model(&scratch);
    let baits = scratch.write("baits.txt", "S009\nS002\n");
    let against =
        scratch.write("against.txt", (0..12).map(|n| format!("S{n:03}\n")).collect::<String>());
    let found = hits(
        &model,
        &["--baits", &baits, "--against", &against, "--top", "3", "--per-bait", "--prior", "0.5"],
    );
    for (bait, found) in [9, 2].into_iter().zip(found.chunks(3)) {
        let table: String =
            (0..12).filter(|&n| n != bait).map(|n| format!("S{bait:03}\tS{n:03}\n")).collect();
        assert_eq!(
            summaries(found),
            summaries(&best_first(predictions(&mut predict(&model, &table)))[..3])
        );
    }
    assert_eq!(found.len(), 6);
    // Eleven partners each, and the pair of the two baits only once.
    assert_eq!(hits(&model, &["--baits", &baits, "--against", &against]).len(), 21);
}

#[test]
fn baits_alone_meet_the_other_sequences_or_else_the_models_proteins() {
    let scratch = Scratch::new();
    let model = drawn_model(&scratch);
    let bait = scratch.write("bait.fasta", ">bait\nMWACVSNTQNKLNELLHAPCMGY\n");
    let others =
        scratch.write("others.fasta", ">x\nMSVHEYSMSSKVDCNAVDKQ\n>y\nMMYRKLFEPLLSYSCETV\n");
    assert_eq!(hits(&model, &["--baits", &bait, "--sequences", &others]).len(), 2);
    let known = &answer(&mut residua(&["models", &model]))["training"]["proteins"];
    assert_eq!(known, hits(&model, &["--baits", &bait]).len());
    assert_eq!(known, hits(&model, &["--baits", &scratch.write("known.txt", "S001\n")]).len() + 1);
}

#[test]
fn a_paper_model_is_refused() {
    let scratch = Scratch::new();
    let model = scratch.path("paper.safetensors");
    output(&mut train(
        &scratch.write("pairs.tsv", "S001\tS002\t1\nS003\tS004\t0\n"),
        &model,
        &["--preset", "paper"],
    ));
    let error = refusal(&mut residua(&[
        "screen",
        "--model",
        &model,
        "--sequences",
        &fixture("wsrc/proteins.fasta"),
    ]));
    assert!(error.contains("--preset default"));
}

#[test]
fn an_embedding_model_screens_known_and_new_proteins_as_it_predicts_them() {
    let (scratch, proteins) = (Scratch::new(), fixture("wsrc/proteins.fasta"));
    let few = read_fixture("wsrc/train.tsv").lines().take(70).collect::<Vec<_>>().join("\n");
    let (model, encoder) = (scratch.path("embedded.safetensors"), fixture("esm/tiny"));
    let run = |command: &mut assert_cmd::Command| {
        answer(
            command.args(["--encoder", &encoder]).env("RESIDUA_CACHE_DIR", scratch.path("cache")),
        )
    };
    run(&mut train(&scratch.write("few.tsv", &few), &model, &[]));
    let count = read_fixture("wsrc/proteins.fasta").matches('>').count();
    let every = run(predict(&model, &all_pairs(count)).args(["--prior", "0.01"]));
    let every = best_first(every["predictions"].as_array().unwrap().clone());
    let screened = run(&mut residua(&["screen", "--model", &model, "--sequences", &proteins]));
    assert_eq!(summaries(screened["hits"].as_array().unwrap()), summaries(&every[..1000]));

    // The model's own proteins need no encoder, and any other needs the very same one.
    let own = predictions(&mut predict(&model, &few));
    assert!(own.iter().all(|found| number(&found["residuals"][found["in_training"].as_str().unwrap()]) < 0.05));
    assert!(refusal(&mut predict(&model, &all_pairs(20))).contains("--encoder FOLDER"));
}
