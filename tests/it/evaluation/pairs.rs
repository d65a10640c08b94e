//! Evaluation on synthetic pairs, whose labels hold exactly what each test puts in them.

use std::collections::HashSet;

use assert_cmd::Command;
use rand::RngExt;
use residua::interaction::draw_pairs;
use residua::statistics::folds::seeded_rng;

use super::{assert_chance, mean};
use crate::support::{Scratch, answer, number, output, refusal, residua, rows};

const PROTEINS: usize = 200;

/// Random sequences, each under two names: `p7` and `twin7`.
fn fasta() -> String {
    let mut rng = seeded_rng(1);
    let records = (0..PROTEINS).map(|n| {
        let letters = (0..60).map(|_| char::from(b"ACDEFGHIKLMNPQRSTVWY"[rng.random_range(0..20)]));
        let sequence: String = letters.collect();
        format!(">p{n}\n{sequence}\n>twin{n}\n{sequence}\n")
    });
    records.collect()
}

/// Rows of distinct random pairs, with the label that `label` gives, if it gives one.
fn table(count: usize, mut label: impl FnMut([u32; 2]) -> Option<bool>) -> Vec<String> {
    let pairs = draw_pairs(PROTEINS, &[], count, &mut seeded_rng(2)).into_iter();
    pairs.filter_map(|[a, b]| Some(format!("p{a}\ttwin{b}\t{}\n", label([a, b])?))).collect()
}

fn shuffled(count: usize) -> Vec<String> {
    let mut rng = seeded_rng(3);
    table(count, |_| Some(rng.random()))
}

fn evaluate(scratch: &Scratch, table: &[String], options: &[&str]) -> Command {
    let mut command = residua(&["evaluate", "interaction"]);
    command.args(["--sequences", &scratch.write("proteins.fasta", fasta())]);
    command.args(["--pairs", &scratch.write("pairs.tsv", table.concat())]).args(options);
    command
}

#[test]
fn shuffled_labels_score_at_chance_under_every_protocol() {
    let (scratch, table) = (Scratch::new(), shuffled(1600));
    for negatives in ["given", "random"] {
        for split in ["random", "one-unseen", "both-unseen"] {
            let options = ["--folds=2", "--negatives", negatives, "--split", split];
            assert_chance(&answer(&mut evaluate(&scratch, &table, &options)), 0.06);
        }
    }
    let (train, test) = table.split_at(800);
    let test = scratch.write("test.tsv", test.concat());
    for preset in ["default", "paper"] {
        let options = ["--test-pairs", &test, "--preset", preset];
        assert_chance(&answer(&mut evaluate(&scratch, train, &options)), 0.06);
    }
}

#[test]
fn memory_of_proteins_wins_a_random_split_and_nothing_once_they_are_held_out() {
    let scratch = Scratch::new();
    let table = table(3000, |[a, b]| (a % 2 == b % 2).then_some(a % 2 == 0));
    let random = answer(&mut evaluate(&scratch, &table, &["--folds=2"]));
    assert!(mean(&random, "accuracy") > 0.95);
    assert!(number(&random["baselines"]["degree"]["accuracy"]["mean"]) > 0.95);

    // A twin is the same protein, so its other name must not carry it into training.
    let unseen = answer(&mut evaluate(&scratch, &table, &["--folds=2", "--split=both-unseen"]));
    assert_chance(&unseen, 0.16);
    assert_eq!(unseen["baselines"]["degree"]["auroc"]["mean"], 0.5);
    let groups = unseen["by_known_proteins"].as_array().unwrap();
    assert_eq!((groups.len(), &groups[0]["known_proteins"]), (1, &0.into()));
}

#[test]
fn held_out_positives_meet_as_many_random_pairs_that_are_no_known_positive() {
    let (scratch, table) = (Scratch::new(), table(300, |_| Some(true)));
    let path = scratch.path("held-out.tsv");
    let found = answer(&mut evaluate(&scratch, &table, &["--folds=3", "--predictions", &path]));
    let text = std::fs::read_to_string(path).unwrap();
    let of_class = |class| -> Vec<[u32; 2]> {
        let members = rows(&text).into_iter().filter(|row| row["truth"] == class);
        let index = |name: &str| name.trim_start_matches(char::is_alphabetic).parse().unwrap();
        let pairs = members.map(|row| (index(row["protein_a"]), index(row["protein_b"])));
        pairs.map(|(a, b): (u32, u32)| [a.min(b), a.max(b)]).collect()
    };
    let positives: HashSet<_> = of_class("interacting").into_iter().collect();
    let negatives = of_class("non_interacting");
    assert_eq!((positives.len(), negatives.len()), (300, 300));
    assert!(!negatives.iter().any(|pair| positives.contains(pair)));
    assert_eq!(found["folds"][2]["tested_on"], 200);
}

#[test]
fn a_test_set_loses_its_training_pairs_whichever_way_they_are_written() {
    let (scratch, table) = (Scratch::new(), shuffled(130));
    let turned = table[..10].iter().map(|row| {
        let cells: Vec<&str> = row.split('\t').collect();
        [cells[1], cells[0], cells[2]].join("\t")
    });
    let turned: String = turned.collect();
    let test = scratch.write("test.tsv", turned.clone() + &table[100..].concat());
    let found = answer(&mut evaluate(&scratch, &table[..100], &["--test-pairs", &test]));
    assert_eq!(found["folds"][0]["tested_on"], 30);
    assert!(found["warnings"].to_string().contains("10 test pairs are training pairs"));

    let test = scratch.write("test.tsv", turned);
    let error = refusal(&mut evaluate(&scratch, &table[..100], &["--test-pairs", &test]));
    assert!(error.contains("no pair is left to test"), "{error}");
}

#[test]
fn the_seed_alone_decides_the_figures() {
    let (scratch, mut table) = (Scratch::new(), shuffled(120));
    let first = output(&mut evaluate(&scratch, &table, &["--threads=1"]));
    table.reverse();
    assert_eq!(output(&mut evaluate(&scratch, &table, &["--threads=3"])), first);
    assert_ne!(output(&mut evaluate(&scratch, &table, &["--seed=1"])), first);
}

#[test]
fn folds_that_cannot_work_are_refused() {
    let scratch = Scratch::new();
    let table = ["p1\tp2\t1\n", "p3\tp4\t0\n", "p5\tp6\t0\n"].map(String::from);
    assert!(refusal(&mut evaluate(&scratch, &table, &[])).contains("the 3 usable pairs"));
    let error = refusal(&mut evaluate(&scratch, &table, &["--folds=3"]));
    assert!(error.contains("fold 3: no interacting pair"), "{error}");
    evaluate(&scratch, &table, &["--folds=1"]).assert().code(2);
}
