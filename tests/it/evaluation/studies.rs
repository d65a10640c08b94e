//! Accuracy and calibration on published protein pairs.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use residua::statistics::folds::seeded_rng;
use residua::statistics::metrics::{self, share};
use serde_json::Value;

use super::mean;
use crate::support::{Scratch, answer, data, number, output, residua, rows};

/// A set's sequences and pairs.
fn study(species: &str) -> Option<[String; 2]> {
    let file = |name| data(&format!("interaction/{species}/{name}"));
    Some([file("proteins.fasta")?, file("pairs.tsv")?])
}

fn evaluate(species: &str, option: &str) -> Option<Value> {
    let [sequences, pairs] = study(species)?;
    let inputs = ["--sequences", &sequences, "--pairs", &pairs];
    let found = answer(residua(&["evaluate", "interaction", option]).args(inputs));
    let (accuracy, error) = (mean(&found, "accuracy"), calibration_error(&found));
    println!("{species} {option}: accuracy {accuracy:.3}, calibration error {error:.3}");
    Some(found)
}

fn calibration_error(evaluation: &Value) -> f64 {
    number(&evaluation["calibration"]["error"])
}

#[test]
fn the_default_preset_is_accurate_and_calibrated() {
    for (species, least) in [("yeast", 0.88), ("human", 0.94), ("hpylori", 0.815)] {
        let Some(found) = evaluate(species, "--split=random") else { return };
        assert!(
            mean(&found, "accuracy") >= least && calibration_error(&found) <= 0.05,
            "{species}"
        );
    }
}

#[test]
fn probabilities_hold_when_neither_protein_was_seen() {
    for species in ["yeast", "human"] {
        let Some(found) = evaluate(species, "--split=both-unseen") else { return };
        assert!(calibration_error(&found) <= 0.10, "{species}");
    }
}

/// The larger sets take minutes, and are left to `benches/reproduce.py`.
#[test]
fn the_paper_preset_matches_the_publication_on_h_pylori() {
    let Some(found) = evaluate("hpylori", "--preset=paper") else { return };
    assert!((mean(&found, "accuracy") - 0.8428).abs() <= 0.015);
}

#[test]
fn built_in_models_are_seldom_sure_of_a_random_pair() {
    let scratch = Scratch::new();
    for species in ["yeast", "human"] {
        let Some([_, pairs]) = study(species) else { return };
        let table = std::fs::read_to_string(pairs).unwrap();
        let names = rows(&table).into_iter().flat_map(|row| [row["protein_a"], row["protein_b"]]);
        let (names, mut rng) = (Vec::from_iter(BTreeSet::from_iter(names)), seeded_rng(0));
        let mut draw = || names.choose(&mut rng).unwrap();
        let drawn: String = (0..20_000).map(|_| format!("{}\t{}\n", draw(), draw())).collect();
        let pairs = scratch.write("random.tsv", drawn);
        let table = output(&mut residua(&["predict", "--model", species, "--pairs", &pairs]));
        let sure =
            rows(&table).into_iter().map(|row| row["probability"].parse::<f64>().unwrap() > 0.9);
        assert!(share(sure).unwrap() <= 0.02, "{species}");
    }
}

#[test]
fn the_yeast_model_does_not_claim_much_more_than_it_achieves_on_h_pylori() {
    let Some([sequences, pairs]) = study("hpylori") else { return };
    let inputs = ["--sequences", &sequences, "--pairs", &pairs];
    let answers = output(residua(&["predict", "--model=yeast"]).args(inputs));
    let (answers, table) = (rows(&answers), std::fs::read_to_string(pairs).unwrap());
    let outcomes = answers.iter().zip(rows(&table));
    let right =
        outcomes.map(|(said, row)| (said["label"] == "interacting") == (row["label"] == "1"));
    let claims = answers.iter().map(|said| said["expected_accuracy"].parse().unwrap());
    let (claimed, achieved) = (metrics::mean(claims).unwrap(), share(right).unwrap());
    assert!(claimed - achieved <= 0.10, "claimed {claimed}, achieved {achieved}");
}
