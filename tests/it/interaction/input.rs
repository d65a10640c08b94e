//! Faulty, unusual and extreme input.

use super::{drawn_model, predict, predictions, train};
use crate::support::{Scratch, answer, number, output, refusal, residua};

const FASTA: &str = ">new\nMWACVSNTQNKLNELLHAPCMGY\n>dna\nATGGCGTTAGCCGATAGCTAGCTAGGATCGATCG\n\
                     >odd\nMWACVSNTQN?LNELL\n>S001\nMSVHEYSMSSKVDCNAVDKQ\n";

fn predict_with_own_sequences(scratch: &Scratch, table: &str) -> assert_cmd::Command {
    let mut command = residua(&["predict", "--model", &drawn_model(scratch), "--pairs", "-"]);
    command.args(["--sequences", &scratch.write("own.fasta", FASTA)]).write_stdin(table.to_owned());
    command
}

#[test]
fn every_faulty_pair_is_named_or_skipped_on_request() {
    let scratch = Scratch::new();
    let table = "new\tS002\nnew\tdna\nodd\tnew\nS002\tnobody\n";
    let error = refusal(&mut predict_with_own_sequences(&scratch, table));
    for cause in [
        "line 2, protein b",
        "nucleotide",
        "line 3, protein a",
        "'?' at position 11",
        "no protein \"nobody\"",
    ] {
        assert!(error.contains(cause), "{cause} is not in {error}");
    }
    let partial = answer(predict_with_own_sequences(&scratch, table).arg("--skip-invalid"));
    assert_eq!(
        ["predictions", "skipped"].map(|field| partial[field].as_array().unwrap().len()),
        [1, 3]
    );
    assert_eq!(partial["predictions"][0]["reliability"]["known_proteins"], 1);
}

#[test]
fn the_users_sequence_wins_over_the_models_with_a_warning() {
    let found = answer(&mut predict_with_own_sequences(&Scratch::new(), "S001\tnew\n"));
    assert_eq!(found["predictions"][0]["reliability"]["known_proteins"], 0);
    assert_eq!(found["warnings"][0], "the model has another sequence for \"S001\"; yours was used");
}

#[test]
fn a_protein_longer_than_titin_is_described() {
    let fasta = format!(">long\n{}\n", "MWACVSNTQNKLNELLHAPCMGYWY".repeat(6000));
    let found = answer(residua(&["features", "-"]).write_stdin(fasta));
    let values = found["features"][0]["values"].as_array().unwrap();
    assert_eq!(found["names"][176], "composition_A");
    assert!((number(&values[176]) - 0.08).abs() < 1e-6);
    // The zero frequencies and the three last shares account for every pixel.
    let shares: f64 = (0..135).step_by(9).chain(135..138).map(|index| number(&values[index])).sum();
    assert!((shares - 1.0).abs() < 1e-5);
}

#[test]
fn training_reports_what_it_set_aside() {
    let scratch = Scratch::new();
    let table = scratch.write(
        "pairs.tsv",
        "S001\tS002\t1\nS002\tS001\t1\nS003\tS004\t1\nS004\tS003\t0\nS005\tS006\t0\n",
    );
    let card = answer(&mut train(&table, &scratch.path("tiny.safetensors"), &[]));
    assert_eq!([&card["training"]["interacting"], &card["training"]["non_interacting"]], [1, 1]);
    let warnings = card["warnings"].to_string();
    assert!(
        warnings.contains("merged with it (1)")
            && warnings.contains("both labels were dropped (1): \\\"S003 S004"),
        "{warnings}"
    );
    let labels =
        predictions(&mut predict(&scratch.path("tiny.safetensors"), "S002\tS001\nS005\tS006"));
    assert_eq!([&labels[0]["label"], &labels[1]["label"]], ["interacting", "non_interacting"]);
}

#[test]
fn a_table_of_positives_draws_its_negatives() {
    let scratch = Scratch::new();
    let table = scratch.write("pairs.csv", "S001,S002\nS003,S004\nS005,S006\n");
    let model = scratch.path("positives.safetensors");
    assert_eq!(answer(&mut train(&table, &model, &[]))["training"]["negatives"], "random");
    assert!(
        refusal(&mut train(&table, &model, &["--negatives", "given"]))
            .contains("--negatives random")
    );
}

#[test]
fn a_small_paper_dictionary_says_that_it_misses_the_bound() {
    let scratch = Scratch::new();
    let table =
        scratch.write("pairs.tsv", "S001\tS002\t1\nS001\tS002\t0\nS003\tS004\t1\nS005\tS006\t0\n");
    let model = scratch.path("small.safetensors");
    output(&mut train(&table, &model, &["--preset", "paper"]));
    let found = answer(&mut predict(&model, "S007\tS008\nS001\tS002"));
    assert_eq!(found["predictions"][0]["solver"]["status"], "bound_not_met");
    assert!(found["warnings"][0].as_str().unwrap().contains("too small"));
    // An atom with both labels shares its coefficient between them.
    let shared = &found["predictions"][1]["residuals"];
    assert!(
        (number(&shared["interacting"]) - 0.5).abs() < 0.01
            && (number(&shared["non_interacting"]) - 0.5).abs() < 0.01
    );
}

#[test]
fn bad_usage_exits_with_two_and_bad_input_with_one() {
    residua(&["predict", "--model", "yeast"]).assert().code(2);
    assert!(refusal(&mut predict("no-such-model", "a\tb")).contains("neither a file nor a model"));
    let twice = ["predict", "--model", "yeast", "--pairs", "-", "--sequences", "-"];
    assert!(refusal(&mut residua(&twice)).contains("only one input can be -"));
    let scratch = Scratch::new();
    assert!(
        refusal(predict(&drawn_model(&scratch), "S001\tS002").args(["--prior", "1"]))
            .contains("between 0 and 1")
    );
    assert!(
        refusal(&mut train("-", &format!("{}/m.safetensors", scratch.write("file", "")), &[]))
            .contains("cannot write")
    );
}
