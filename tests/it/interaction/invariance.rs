//! What must not change an answer.

use serde_json::Value;

use super::{all_pairs, drawn_model, predict, predictions, read_fixture, train};
use crate::support::{Scratch, answer, number, output};

/// The predictions without the fields that repeat the question.
fn findings(command: &mut assert_cmd::Command) -> Vec<Value> {
    let mut found = predictions(command);
    for prediction in &mut found {
        prediction
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["id", "a", "b"].contains(&&**field));
    }
    found
}

#[test]
fn order_batch_and_threads_change_no_digit() {
    let scratch = Scratch::new();
    // Few training pairs, so that the queries have known and new proteins.
    let few: Vec<_> = read_fixture("wsrc/train.tsv").lines().take(70).map(String::from).collect();
    let model = scratch.path("few.safetensors");
    output(&mut train(&scratch.write("few.tsv", few.join("\n")), &model, &[]));
    let table = all_pairs(20);
    let together = findings(predict(&model, &table).args(["--threads", "3"]));
    for known in 0..=2 {
        assert!(together.iter().any(|found| found["reliability"]["known_proteins"] == known));
    }
    let swapped: String =
        table.lines().rev().map(|line| format!("{}\t{}\n", &line[5..], &line[..4])).collect();
    let mut backwards = findings(predict(&model, &swapped).args(["--threads", "1"]));
    backwards.reverse();
    assert_eq!(backwards, together);
    for (line, expected) in table.lines().zip(&together).step_by(23) {
        assert_eq!(&findings(&mut predict(&model, line))[0], expected);
    }
}

#[test]
fn row_order_and_threads_change_no_byte_of_a_model() {
    let (scratch, table) = (Scratch::new(), read_fixture("wsrc/train.tsv"));
    let reversed: Vec<_> = table
        .lines()
        .take(1)
        .chain(table.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
        .collect();
    let reversed = scratch.write("reversed.tsv", reversed.join("\n"));
    let again = scratch.path("again.safetensors");
    output(&mut train(&reversed, &again, &["--negatives", "random", "--threads", "1"]));
    assert!(std::fs::read(&again).unwrap() == std::fs::read(drawn_model(&scratch)).unwrap());

    output(&mut train(&reversed, &again, &["--negatives", "random", "--seed", "1"]));
    assert!(std::fs::read(&again).unwrap() != std::fs::read(drawn_model(&scratch)).unwrap());
}

#[test]
fn a_drawn_negative_is_no_evidence_about_itself() {
    let scratch = Scratch::new();
    let model = drawn_model(&scratch);
    let found = predictions(&mut predict(&model, &all_pairs(6)));
    let evidence = found.iter().flat_map(|found| found["evidence"].as_array().unwrap());
    let drawn = evidence.into_iter().find(|atom| atom["drawn"] == true).unwrap();
    let [a, b] = ["a", "b"].map(|side| drawn[side].as_str().unwrap());
    let itself = &predictions(&mut predict(&model, &format!("{b}\t{a}")))[0];
    assert!(
        itself["in_training"].is_null() && number(&itself["residuals"]["non_interacting"]) > 0.3
    );
    assert!(
        itself["evidence"].as_array().unwrap().iter().all(|atom| atom["a"] != a || atom["b"] != b)
    );
}

#[test]
fn a_prior_moves_the_odds_by_its_own() {
    let scratch = Scratch::new();
    let [even, rare] = [&[][..], &["--prior", "0.1"]]
        .map(|prior| answer(predict(&drawn_model(&scratch), "S001\tS002").args(prior)));
    assert_eq!([&even["prior"], &rare["prior"]], [0.5, 0.1]);
    let odds = |answer: &Value| {
        let probabilities = &answer["predictions"][0]["probabilities"];
        number(&probabilities["interacting"]) / number(&probabilities["non_interacting"])
    };
    assert!((odds(&even) / odds(&rare) - 9.0).abs() < 1e-9);
}
