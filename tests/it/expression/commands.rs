//! Training and predicting through the command line, on the synthetic reference cohort.

use assert_cmd::Command;

use super::tables::Table;
use crate::support::{Scratch, answer, fixture, number, output, refusal, residua, rows};

/// Trains on `table`, into the scratch folder's `model.safetensors`.
pub fn train(scratch: &Scratch, table: &Table, options: &[&str]) -> Command {
    let mut command = residua(&["train", "expression", "--expression", "-"]);
    command.args(["--labels", &scratch.write("labels.tsv", table.labels_tsv())]);
    command.args(["--out", &model_path(scratch)]).args(options).write_stdin(table.to_tsv());
    command
}

pub fn model_path(scratch: &Scratch) -> String {
    scratch.path("model.safetensors")
}

/// A folder that holds a `default` model of the reference cohort.
pub fn trained() -> Scratch {
    let scratch = Scratch::new();
    output(&mut train(&scratch, &Table::reference("train.tsv"), &[]));
    scratch
}

pub fn predict(model: &str, table: &Table) -> Command {
    let mut command = residua(&["predict", "--model", model, "--expression", "-"]);
    command.write_stdin(table.to_tsv());
    command
}

fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in {message}");
}

#[test]
fn saved_models_give_the_reference_residuals() {
    let expected = std::fs::read_to_string(fixture("mrsrc/expected.tsv")).unwrap();
    let (scratch, cohort) = (Scratch::new(), Table::reference("train.tsv"));
    for group in rows(&expected).chunks(9) {
        let preset = if group[0]["scale"] == "raw" { "paper" } else { "default" };
        output(&mut train(
            &scratch,
            &cohort,
            &["--preset", preset, "--method", group[0]["method"]],
        ));
        let table = output(&mut predict(&model_path(&scratch), &Table::reference("query.tsv")));
        assert!(table.starts_with("sample\tlabel\tclosest\tresidual_alpha\tresidual_beta\t"));
        assert_eq!(rows(&table).len(), 9);
        for (found, expected) in rows(&table).iter().zip(group) {
            assert_eq!(found["sample"], expected["sample"]);
            for class in ["alpha", "beta", "gamma"] {
                let [found, expected] = [found[&*format!("residual_{class}")], expected[class]]
                    .map(|cell| cell.parse::<f64>().unwrap());
                assert!(found == expected || (found / expected - 1.0).abs() < 0.002);
            }
        }
    }
}

#[test]
fn the_same_cohort_in_another_order_and_units_gives_the_same_file() {
    let (first, second) = (trained(), Scratch::new());
    let changed = Table::reference("train.tsv").map(|_, _, value| value.sqrt()).reversed();
    output(&mut train(&second, &changed, &["--threads", "3"]));
    let bytes = |scratch| std::fs::read(model_path(scratch)).unwrap();
    assert!(bytes(&first) == bytes(&second));
}

#[test]
fn extra_repeated_and_aliased_genes_change_nothing() {
    let (scratch, query) = (trained(), Table::reference("query.tsv"));
    let expected = output(&mut predict(&model_path(&scratch), &query));
    let mut cluttered = query.clone();
    cluttered.genes.extend(["unknown", "G007"].map(String::from));
    cluttered.samples.iter_mut().for_each(|sample| sample.values.extend([1e6, 0.5]));
    assert_eq!(output(&mut predict(&model_path(&scratch), &cluttered)), expected);

    let mut renamed = query.clone();
    renamed.genes.iter_mut().for_each(|gene| *gene = gene.replace('G', "probe"));
    let message = refusal(&mut predict(&model_path(&scratch), &renamed));
    assert_mentions(&message, &["0 of the model's 300", "\"G000\"", "\"probe000\"", "--aliases"]);
    let aliases = renamed.genes.iter().zip(&query.genes).map(|(from, to)| format!("{from},{to}\n"));
    let aliases = scratch.write("aliases.csv", aliases.collect::<String>());
    let mut aliased = predict(&model_path(&scratch), &renamed);
    assert_eq!(output(aliased.args(["--aliases", &aliases])), expected);
}

#[test]
fn unusable_samples_are_refused_or_skipped_by_name() {
    let scratch = trained();
    let query = Table::reference("query.tsv").map(|sample, gene, value| match sample {
        1 => 7.0,
        2 if gene <= 150 => f64::NAN,
        3 if gene < 150 => f64::NAN,
        _ => value,
    });
    let message = refusal(&mut predict(&model_path(&scratch), &query));
    assert_mentions(&message, &["\"T39\"", "constant", "\"T40\"", "149 of the model's 300"]);
    let skipping = answer(predict(&model_path(&scratch), &query).arg("--skip-invalid"));
    assert_eq!(skipping["skipped"][0]["code"], "constant_profile");
    assert_eq!(skipping["skipped"][1]["code"], "low_gene_coverage");
    assert_eq!(skipping["predictions"].as_array().unwrap().len(), 7);
    assert_eq!(skipping["predictions"][1]["reliability"]["gene_coverage"], 0.5);
}

#[test]
fn centred_input_is_refused_as_a_batch_and_unclassified_alone() {
    let (scratch, centred) = (trained(), Table::reference("query.tsv").centred(true));
    assert_mentions(
        &refusal(&mut predict(&model_path(&scratch), &centred)),
        &["z-scored per gene"],
    );
    let alone = answer(&mut predict(&model_path(&scratch), &centred.part(|index| index == 0)));
    assert_eq!(alone["predictions"][0]["label"], "unclassified");
    assert_mentions(alone["warnings"][0].as_str().unwrap(), &["\"T38\"", "centred per gene"]);
    assert_mentions(alone["intended_use"].as_str().unwrap(), &["research", "not for diagnosis"]);
}

#[test]
fn a_model_trained_on_part_of_a_centred_cohort_warns_and_reads_the_whole() {
    let (scratch, centred) = (Scratch::new(), Table::reference("train.tsv").centred(true));
    let card = answer(&mut train(&scratch, &centred.part(|index| index % 5 != 0), &[]));
    assert_mentions(card["warnings"][0].as_str().unwrap(), &["centred or z-scored"]);
    assert_eq!(rows(&output(&mut predict(&model_path(&scratch), &centred))).len(), 38);
}

#[test]
fn the_card_says_what_was_read_used_and_left_out() {
    let mut cohort = Table::reference("train.tsv");
    cohort.samples[0].class = "NA".into();
    cohort.samples[1].class = "rare".into();
    cohort.samples[2].values[5] = f64::NAN;
    let options = ["--min-class-size", "3", "--select-genes", "80", "--units", "counts"];
    let card = answer(&mut train(&Scratch::new(), &cohort, &options));
    let training = &card["training"];
    let counts = ["samples_read", "samples", "genes_read", "incomplete_genes"];
    assert_eq!(counts.map(|count| number(&training[count])), [38.0, 36.0, 300.0, 1.0]);
    assert_eq!(training["class_sizes"], serde_json::json!({"alpha": 16, "beta": 14, "gamma": 6}));
    assert_eq!((&card["genes"], &card["units"]), (&80.into(), &"counts".into()));
    assert!(number(&card["accuracy"]["accuracy"]) > 0.9);
    assert_mentions(&card["warnings"].to_string(), &["T00", "rare", "1 genes"]);
}

#[test]
fn cohorts_that_cannot_be_trained_on_are_refused_with_the_cause() {
    let (scratch, cohort) = (Scratch::new(), Table::reference("train.tsv"));
    let refused = |table: &Table, options: &[&str], parts: &[&str]| {
        assert_mentions(&refusal(&mut train(&scratch, table, options)), parts);
        assert!(!std::path::Path::new(&model_path(&scratch)).exists());
    };
    refused(&cohort.part(|index| index < 34), &[], &["\"gamma\"", "three", "--min-class-size"]);
    refused(&cohort, &["--min-class-size", "15"], &["single class", "\"alpha\""]);
    refused(&cohort, &["--select-genes", "301"], &["301", "300"]);
    refused(&cohort, &["--select-genes", "6"], &["too few to rank", "--preset paper"]);
    refused(
        &cohort.map(|sample, _, v| if sample == 4 { 0.0 } else { v }),
        &[],
        &["T04", "constant"],
    );
    let mut repeated = cohort.clone();
    repeated.samples[1].id = "T00".into();
    refused(&repeated, &[], &["\"T00\""]);
    let mut reserved = cohort.clone();
    reserved.samples[..3].iter_mut().for_each(|sample| sample.class = "unclassified".into());
    refused(&reserved, &[], &["\"unclassified\"", "rename"]);
}
