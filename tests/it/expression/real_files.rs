//! Training and predicting on files as other tools wrote them, and with the built-in models.

use assert_cmd::Command;
use serde_json::Value;

use super::commands::model_path;
use super::tables::{Table, percent};
use crate::support::{Scratch, answer, data, number, output, refusal, residua, rows};

/// Trains on files of `folder`. `arguments` are separated by spaces, with the matrix first.
fn train(folder: &str, scratch: &Scratch, arguments: &str) -> Command {
    let mut command = residua(&["train", "expression", "--out", &model_path(scratch)]);
    command.current_dir(folder).arg("--expression").args(arguments.split(' '));
    command
}

fn labels(model: &str, matrix: &str) -> Vec<String> {
    let table = output(&mut residua(&["predict", "--model", model, "--expression", matrix]));
    rows(&table).iter().map(|row| row["label"].to_owned()).collect()
}

#[test]
fn each_matrix_trains_with_its_labels_and_is_read_by_its_model() {
    let Some(folder) = data("formats") else { return };
    let scratch = Scratch::new();
    for (arguments, samples_read, classes) in [
        ("all_aml_train.gct --labels all_aml_train.cls", 38, 2),
        ("all_aml_test.gct --labels all_aml_test.cls", 35, 2),
        ("all_aml_train.res --labels all_aml_train.cls", 38, 2),
        ("data_set_ALL_AML_train.csv --labels actual.csv", 38, 2),
        ("SRBCT.csv --label-column CLASS", 83, 4),
        ("SRBCT.xlsx --label-column CLASS", 83, 4),
        ("GSE51280_series_matrix.txt.gz --label-column clinicalbenefit", 24, 2),
        ("exprsData.txt --labels pData.txt --label-column type", 26, 2),
        ("test_p100.gct --label-column pert_iname", 96, 32),
        (
            "data_expression_median.txt --labels data_clinical_samples.txt --preset paper \
             --min-class-size 3",
            526,
            4,
        ),
    ] {
        let card: Value = answer(&mut train(&folder, &scratch, arguments));
        assert_eq!(number(&card["training"]["samples_read"]), samples_read as f64, "{arguments}");
        assert_eq!(card["classes"].as_array().unwrap().len(), classes, "{arguments}");
        let matrix = format!("{folder}/{}", arguments.split(' ').next().unwrap());
        assert_eq!(labels(&model_path(&scratch), &matrix).len(), samples_read, "{arguments}");
    }
    let six_genes = "data_expression_median.txt --labels data_clinical_samples.txt";
    let message = refusal(&mut train(&folder, &scratch, six_genes));
    assert!(message.contains("6 genes are too few to rank") && message.contains("Claudin low"));
}

#[test]
fn the_leukemia_test_set_is_labelled_from_its_differently_processed_training_set() {
    let Some(folder) = data("formats") else { return };
    let scratch = Scratch::new();
    output(&mut train(&folder, &scratch, "all_aml_train.gct --labels all_aml_train.cls"));
    let found = labels(&model_path(&scratch), &format!("{folder}/all_aml_test.gct"));
    let truth = ["ALL"; 21].into_iter().chain(["AML"; 14]);
    let right = found.iter().zip(truth).filter(|(found, truth)| found == truth).count();
    println!("{right} of 35 test samples have the right label");
    assert!(right >= 32);
}

#[test]
fn built_in_models_know_their_own_tissue_and_no_other() {
    let Some(folder) = data("expression") else { return };
    let labels = |model, study: &str| labels(model, &format!("{folder}/{study}/expression.tsv"));
    for model in ["leukemia", "leukemia3", "colon", "dlbcl", "srbct", "mll", "prostate"] {
        let study = if model == "prostate" { "prostate-singh" } else { model };
        let outcomes = labels(model, study).into_iter().zip(Table::study(&folder, study).samples);
        assert!(percent(outcomes.map(|(label, sample)| label == sample.class)) > 90.0, "{model}");
    }
    let unclassified =
        |model, study| percent(labels(model, study).iter().map(|label| label == "unclassified"));
    assert!(unclassified("leukemia", "cns-pomeroy") >= 95.0);
    assert!(unclassified("leukemia", "dlbcl") >= 80.0);
    assert!(unclassified("prostate", "prostate-welsh") <= 10.0);
}
