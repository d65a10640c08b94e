//! Accuracy and honesty on published studies.

use rand::RngExt;
use residua::expression::{Method, Options, Prediction, Trainer};
use residua::job::Job;
use residua::preset::Preset;
use residua::statistics::folds::{seeded_rng, stratified_folds};
use residua::statistics::metrics::expected_calibration_error;

use super::tables::{Sample, Table, percent};
use crate::support::data;

const PUBLISHED: [&str; 8] =
    ["leukemia", "colon", "gliomas", "dlbcl", "srbct", "all", "mll", "leukemia3"];

/// Each sample's prediction and true class, under 10-fold cross-validation repeated.
fn held_out(table: &Table, options: Options, repeats: u64) -> Vec<(Prediction, usize)> {
    let (cohort, job) = (table.cohort(), Job::default());
    let trainer = Trainer::new(&cohort, options, &job).unwrap();
    let mut outcomes = Vec::new();
    for seed in 0..repeats {
        let fold_of = stratified_folds(cohort.labels(), 10, &mut seeded_rng(seed));
        for fold in 0..10 {
            let (test, train): (Vec<_>, Vec<_>) =
                (0..cohort.len()).partition(|&sample| fold_of[sample] == fold);
            let predictions = trainer.fit_and_classify(&train, &test, seed, &job).unwrap();
            outcomes.extend(predictions.into_iter().zip(test.iter().map(|&s| cohort.labels()[s])));
        }
    }
    outcomes
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_published_sets_are_classified_well_and_with_fitting_confidence() {
    let Some(data) = data("expression") else { return };
    let tables = PUBLISHED.map(|name| Table::study(&data, name));
    for (preset, least) in [(Preset::Paper, 91.0), (Preset::Default, 92.0)] {
        let options = Options { preset, ..Options::default() };
        let outcomes = tables.each_ref().map(|table| held_out(table, options, 3));
        let accuracies = (outcomes.each_ref())
            .map(|study| percent(study.iter().map(|(found, truth)| found.closest == *truth)));
        let unlike = (outcomes.each_ref())
            .map(|study| percent(study.iter().map(|(found, _)| found.is_unlike_training)));
        let answered = outcomes.iter().flatten().filter(|(found, _)| !found.is_unlike_training);
        let (claims, were_right): (Vec<f64>, Vec<bool>) = answered
            .map(|(found, truth)| (found.expected_accuracy, found.closest == *truth))
            .unzip();
        let error = expected_calibration_error(&claims, &were_right).unwrap();
        println!("{preset:?}: accuracy {accuracies:.1?}, mean {:.2}", mean(&accuracies));
        println!("{preset:?}: unlike training {unlike:.1?}, calibration error {error:.3}");
        assert!(mean(&accuracies) >= least);
        assert!(error <= 0.05 && claims.iter().all(|&claim| claim < 1.0));
    }
}

#[test]
fn losing_two_genes_in_five_costs_under_two_points() {
    let Some(data) = data("expression") else { return };
    let mut rng = seeded_rng(0);
    let losses = PUBLISHED.map(|name| {
        let table = Table::study(&data, name);
        let lost_per_fold = (0..10).map(|fold| {
            let classifier = table.part(|index| index % 10 != fold).train(Options::default());
            let test = table.part(|index| index % 10 == fold);
            let holed = test.map(|_, _, value| if rng.random_bool(0.4) { f64::NAN } else { value });
            test.right_labels(&classifier) - holed.right_labels(&classifier)
        });
        mean(&lost_per_fold.collect::<Vec<_>>())
    });
    println!("points lost without 40% of genes: {losses:.1?}, mean {:.2}", mean(&losses));
    assert!(mean(&losses) < 2.0);
}

#[test]
fn other_tissues_are_unclassified_and_held_out_leukemias_are_not() {
    let Some(data) = data("expression") else { return };
    let leukemia = Table::study(&data, "leukemia");
    let classifier = leukemia.train(Options::default());
    let [brain, lymphoma] =
        ["cns-pomeroy", "dlbcl"].map(|name| Table::study(&data, name).unclassified(&classifier));
    let outcomes = held_out(&leukemia, Options::default(), 10);
    let own = percent(outcomes.iter().map(|(found, _)| found.is_unclassified));
    println!("unclassified by leukemia: brain {brain:.1}, lymphoma {lymphoma:.1}, own {own:.1}");
    assert!(brain >= 95.0 && lymphoma >= 80.0 && own <= 5.0);
}

#[test]
fn prostate_models_carry_over_to_the_other_laboratory() {
    let Some(data) = data("expression") else { return };
    let [singh, welsh] = ["prostate-singh", "prostate-welsh"].map(|name| Table::study(&data, name));
    let [from_singh, from_welsh] = [&singh, &welsh].map(|table| table.train(Options::default()));
    let accuracies = [welsh.accuracy(&from_singh), singh.accuracy(&from_welsh)];
    let unclassified = [welsh.unclassified(&from_singh), singh.unclassified(&from_welsh)];
    println!("Singh to Welsh and back: accuracy {accuracies:.1?}, unclassified {unclassified:.1?}");
    assert!(accuracies.iter().all(|&accuracy| accuracy >= 78.0) && unclassified[0] <= 10.0);
}

#[test]
fn every_sample_that_was_centred_per_gene_is_unclassified() {
    let Some(data) = data("expression") else { return };
    let mut escaped = Vec::new();
    for name in PUBLISHED.into_iter().chain(["prostate-singh", "brca-tcga-rnaseq"]) {
        let table = Table::study(&data, name);
        let logged = table.map(|_, _, value| value.max(0.01).log2());
        let forms = [&table, &logged].map(|table| [table.centred(false), table.centred(true)]);
        for method in [Method::Mrsrc, Method::Src] {
            let classifier = table.train(Options { method, ..Options::default() });
            let shares = forms.iter().flatten().map(|form| form.unclassified(&classifier));
            let shares: Vec<f64> = shares.collect();
            if shares != [100.0; 4] {
                escaped.push(format!("{name}, {method:?}: {shares:.1?}"));
            }
        }
    }
    assert!(escaped.is_empty(), "{escaped:#?}");
}

#[test]
fn a_small_panel_is_never_confidently_wrong_about_a_centred_sample() {
    let Some(data) = data("expression") else { return };
    let mut mistakes = Vec::new();
    for name in ["leukemia", "colon", "srbct", "mll", "prostate-singh"] {
        let table = Table::study(&data, name);
        // Centring within one class removes the very signal that the model reads.
        let one_class = table.part(|index| table.samples[index].class == table.samples[0].class);
        for genes in [20, 50, 100] {
            let classifier =
                table.train(Options { select_genes: Some(genes), ..Options::default() });
            for centred in [table.centred(true), one_class.centred(true)] {
                let predictions = centred.classify(&classifier);
                let is_wrong = |(found, sample): &(&Prediction, &Sample)| {
                    found.expected_accuracy > 0.8
                        && classifier.classes()[found.closest] != sample.class
                };
                let wrong = predictions.iter().zip(&centred.samples).filter(is_wrong).count();
                let unclassified = centred.unclassified(&classifier);
                println!("{name}, {genes} genes: {unclassified:.0}% unclassified, {wrong} wrong");
                mistakes.extend((wrong > 0).then_some((name, genes, wrong)));
            }
        }
    }
    assert_eq!(mistakes, []);
}
