//! JSON and dense requests, through the service that the server calls.

use std::path::Path;

use residua::error::{ErrorKind, Result};
use residua::job::Job;
use residua::limits::Limits;
use residua::model::Model;
use residua::service::profiles::{ProfileInput, ProfileOptions, example_request};
use residua::service::{Encoders, Service};
use serde_json::{Value, json};

use super::commands::{model_path, predict, train, trained};
use super::tables::Table;
use crate::support::{Scratch, answer, output};

const BUILT_IN: [&str; 7] = ["leukemia", "leukemia3", "colon", "dlbcl", "srbct", "mll", "prostate"];

fn open(path: &str) -> Model {
    Model::open(Path::new(path)).unwrap()
}

fn ask(model: &Model, input: ProfileInput) -> Result<Value> {
    let limits = Limits { samples: 300, ..Limits::SERVER };
    let service = Service { encoders: Encoders::for_command_line().into(), limits };
    let answer =
        service.predict_profiles(model, input, ProfileOptions::default(), &Job::default())?;
    Ok(serde_json::from_str(&serde_json::to_string(&answer).unwrap()).unwrap())
}

pub fn post(model: &Model, body: &Value) -> Result<Value> {
    ask(model, ProfileInput::Json(body.to_string().as_bytes()))
}

#[test]
fn json_dense_values_and_files_give_the_same_answer() {
    let scratch = trained();
    let model = open(&model_path(&scratch));
    let mut query = Table::reference("query.tsv");
    query.samples = query.samples.into_iter().cycle().take(300).collect();
    query.samples.iter_mut().zip(1..).for_each(|(sample, number)| sample.id = format!("{number}"));
    let query = query.map(|sample, gene, value| if sample == gene { f64::NAN } else { value });
    let expected = answer(&mut predict(&model_path(&scratch), &query));
    assert_eq!(expected["predictions"][299]["id"], "300");
    assert_eq!(post(&model, &query.to_request()).unwrap(), expected);
    let values: Vec<f64> = query.samples.iter().flat_map(|sample| sample.values.clone()).collect();
    assert_eq!(ask(&model, ProfileInput::Dense { values: &values, genes: 300 }).unwrap(), expected);
    let transposed = ask(&model, ProfileInput::Dense { values: &values[..600], genes: 2 });
    assert_eq!(transposed.unwrap_err().code, "wrong_gene_count");
}

#[test]
fn a_json_request_takes_aliases_and_skip_invalid() {
    let (model, mut query) = (open(&model_path(&trained())), Table::reference("query.tsv"));
    let expected = post(&model, &query.to_request()).unwrap();
    query.genes[0] = "first".into();
    let mut request = query.to_request();
    request["aliases"] = json!({"first": "G000"});
    request["samples"].as_array_mut().unwrap().push(json!({"values": {}}));
    assert!(post(&model, &request).unwrap_err().detail.starts_with("sample 10: "));
    request["skip_invalid"] = true.into();
    assert_eq!(post(&model, &request).unwrap()["predictions"], expected["predictions"]);
}

#[test]
fn malformed_json_names_the_place() {
    let model = open(&model_path(&trained()));
    for (body, place) in [
        (json!({}), "missing field `samples`"),
        (json!({"samples": [], "sample": []}), "unknown field `sample`"),
        (json!({"samples": {"values": {}}}), "an array of samples"),
        (json!({"samples": [{"id": "p"}]}), "missing field `values`"),
        (json!({"samples": [{"id": "p", "values": [1, 2]}]}), "sample \"p\": "),
        (json!({"samples": [{"id": 7, "values": {"G001": "high"}}]}), "\"7\", gene \"G001\""),
    ] {
        let error = post(&model, &body).unwrap_err();
        assert!(error.kind == ErrorKind::Malformed && error.detail.contains(place), "{error}");
    }
    let many = json!({"samples": vec![json!({"values": {}}); 301], "skip_invalid": true});
    assert_eq!(post(&model, &many).unwrap_err().kind, ErrorKind::TooLarge);
}

fn assert_classifies_its_examples(model: &Model) {
    let answer = post(model, &example_request(model.as_expression().unwrap())).unwrap();
    let predictions = answer["predictions"].as_array().unwrap();
    assert!(predictions.len() >= 2);
    for prediction in predictions {
        assert_eq!(
            prediction["id"],
            format!("synthetic {}", prediction["label"].as_str().unwrap())
        );
    }
    assert_eq!(answer["warnings"], json!([]));
}

#[test]
fn every_kind_of_model_classifies_its_synthetic_examples() {
    let (scratch, cohort) = (Scratch::new(), Table::reference("train.tsv"));
    for options in [["--method", "src"], ["--preset", "paper"], ["--select-genes", "40"]] {
        output(&mut train(&scratch, &cohort, &options));
        assert_classifies_its_examples(&open(&model_path(&scratch)));
    }
}

#[test]
fn built_in_models_describe_themselves_and_classify_their_examples() {
    for name in BUILT_IN {
        let model = open(&format!("{}/models/{name}.safetensors", env!("CARGO_MANIFEST_DIR")));
        let card = &model.as_expression().unwrap().card;
        assert!(card.assay.platform.is_some() && card.assay.identifiers.is_some());
        assert!(card.overview.source.contains("et al."));
        assert!(card.overview.caveats[0].contains("not for diagnosis"));
        assert!(card.accuracy.accuracy > card.accuracy.majority_baseline + 0.15);
        assert_classifies_its_examples(&model);
    }
}
