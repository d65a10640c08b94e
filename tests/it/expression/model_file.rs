//! Model files that were altered and then given a matching digest.

use rand::RngExt;
use residua::model::{Model, seal};
use residua::statistics::folds::seeded_rng;

use super::commands::{model_path, train};
use super::requests::post;
use super::tables::Table;
use crate::support::{Scratch, output};

#[test]
fn an_altered_model_is_refused_or_answers_without_a_panic() {
    let (scratch, cohort) = (Scratch::new(), Table::reference("train.tsv"));
    output(&mut train(&scratch, &cohort, &["--select-genes", "20", "--metagenes", "3"]));
    let bytes = std::fs::read(model_path(&scratch)).unwrap();
    let query = Table::reference("query.tsv").part(|index| index < 2);
    let request =
        query.map(|s, gene, v| if s == 1 && gene % 4 == 0 { f64::NAN } else { v }).to_request();
    let (mut rng, mut refused, mut answered) = (seeded_rng(0), 0, 0);
    for place in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[place] = if bytes[place].is_ascii_digit() {
            rng.random_range(b'0'..=b'9')
        } else {
            rng.random()
        };
        seal(&mut altered);
        match Model::from_bytes("altered", &altered).and_then(|model| post(&model, &request)) {
            Ok(answer) => {
                let probabilities = answer["predictions"][1]["probabilities"].as_object().unwrap();
                assert!(probabilities.values().all(|value| value.is_f64()), "{answer}");
                answered += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 500 && answered > 500, "{refused} refused, {answered} answered");
}
