//! The classifiers on synthetic data: reference values, invariances and awkward cohorts.

use rand::RngExt;
use residua::expression::{Classifier, Explanation};
use residua::expression::{Dictionary, Method, Options, Prediction, Rows, Trainer};
use residua::job::Job;
use residua::preset::Preset;
use residua::sparse::Status;
use residua::statistics::folds::seeded_rng;

use super::tables::{Table, cells, percent};
use crate::support::fixture;

fn every_option() -> impl Iterator<Item = Options> {
    [Preset::Paper, Preset::Default].into_iter().flat_map(|preset| {
        [Method::Src, Method::Msrc, Method::Mrsrc].map(|method| Options {
            preset,
            method,
            ..Options::default()
        })
    })
}

fn assert_close(found: &Explanation, expected: &[f64], tolerance: f64) {
    assert_eq!(found.status, Status::Optimal);
    for (residual, expected) in found.residuals.iter().zip(expected) {
        let is_close = residual == expected || (residual / expected - 1.0).abs() < tolerance;
        assert!(is_close, "{residual} is not {expected}");
    }
}

/// The reference queries, where every third lacks its own third of the genes.
fn patchy_queries() -> Table {
    let is_gap = |sample: usize, gene: usize| sample % 3 == 1 && (gene + sample / 3) % 3 == 1;
    Table::reference("query.tsv")
        .map(|s, gene, value| if is_gap(s, gene) { f64::NAN } else { value })
}

#[test]
fn residuals_match_the_reference() {
    let (train, query) = (Table::reference("train.tsv"), Table::reference("query.tsv"));
    let found = every_option().flat_map(|options| query.classify(&train.train(options)));
    let found: Vec<Prediction> = found.collect();
    let text = std::fs::read_to_string(fixture("mrsrc/expected.tsv")).unwrap();
    let rows = cells(&text);
    assert_eq!(found.len(), rows.len() - 1);
    for (prediction, row) in found.iter().zip(&rows[1..]) {
        let expected: Vec<f64> = row[3..].iter().map(|cell| cell.parse().unwrap()).collect();
        assert_close(&prediction.explanation, &expected, 0.002);
    }
}

#[test]
fn a_change_of_units_changes_no_bit() {
    let (train, query) = (Table::reference("train.tsv"), patchy_queries());
    let expected = query.classify(&train.train(Options::default()));
    let changes: [fn(usize, usize, f64) -> f64; 4] = [
        |_, _, value| value.log2(),
        |sample, _, value| value * (sample + 1) as f64 - 500.0,
        |_, _, value| 1.0 + value * 1e-12,
        |_, _, value| value * 1e300,
    ];
    for change in changes {
        let classifier = train.map(change).train(Options::default());
        assert_eq!(query.map(change).classify(&classifier), expected);
    }
}

#[test]
fn order_batch_and_threads_change_no_bit() {
    let (train, query) = (Table::reference("train.tsv"), patchy_queries());
    let selecting = Options { select_genes: Some(60), ..Options::default() };
    for options in every_option().chain([selecting]) {
        let expected = query.classify(&train.train(options));
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let classifier = pool.install(|| train.reversed().train(options));
            let backwards = pool.install(|| query.reversed().classify(&classifier));
            assert!(backwards.iter().rev().eq(&expected));
            for (index, expected) in expected.iter().enumerate() {
                assert_eq!(&query.part(|other| other == index).classify(&classifier)[0], expected);
            }
        }
    }
}

/// The classifier with only the `kept` genes' part of each atom, back at unit length.
fn cut_short(classifier: &Classifier, kept: &[usize]) -> Classifier {
    let whole = classifier.dictionary();
    let mut atoms = Rows::zeroed(whole.atoms().count(), kept.len());
    for (index, atom) in whole.atoms().iter().enumerate() {
        let length = kept.iter().map(|&gene| atom[gene].powi(2)).sum::<f32>().sqrt();
        let values: Vec<f32> = kept.iter().map(|&gene| atom[gene] / length).collect();
        atoms.row_mut(index).copy_from_slice(&values);
    }
    let (counts, baseline) = (whole.atom_counts().into(), whole.baseline_weights().into());
    let dictionary = Dictionary::new(whole.options(), atoms, counts, baseline).unwrap();
    let genes = kept.iter().map(|&gene| classifier.genes()[gene].clone()).collect();
    Classifier::new(genes, classifier.classes().into(), dictionary, *classifier.reliability())
        .unwrap()
}

#[test]
fn missing_genes_are_dropped_from_the_atoms() {
    let (train, query) = (Table::reference("train.tsv"), Table::reference("query.tsv"));
    let kept: Vec<usize> = (0..300).filter(|gene| gene % 5 > 1).collect();
    let query = query.map(|_, gene, value| if kept.contains(&gene) { value } else { f64::NAN });
    for classifier in every_option().map(|options| train.train(options)) {
        let expected = query.classify(&cut_short(&classifier, &kept));
        for (found, expected) in query.classify(&classifier).iter().zip(expected) {
            assert_close(&found.explanation, &expected.explanation.residuals, 1e-3);
            assert!((found.explanation.misfit - expected.explanation.misfit).abs() < 1e-3);
            assert_eq!(found.explanation.gene_coverage, 0.6);
        }
    }
}

#[test]
fn gaps_in_training_cost_genes_and_are_filled_only_when_most_genes_have_one() {
    let (train, job) = (Table::reference("train.tsv"), Job::default());
    let fit = |is_gap: fn(usize, usize) -> bool| {
        let holed = train.map(|sample, gene, v| if is_gap(sample, gene) { f64::NAN } else { v });
        Trainer::new(&holed.cohort(), Options::default(), &job).unwrap().fit(0, &job).unwrap()
    };
    let (few, validation) = fit(|sample, gene| sample == gene);
    assert_eq!((few.genes().len(), validation.incomplete_genes), (262, 38));
    assert_eq!(validation.filled_values, 0);
    let (many, validation) = fit(|sample, gene| sample == gene % 38);
    assert_eq!((many.genes().len(), validation.filled_values), (300, 300));
    for classifier in [few, many] {
        let predictions = Table::reference("query.tsv").classify(&classifier);
        assert!(predictions.iter().map(|found| found.closest).eq((0..9).map(|index| index % 3)));
    }
}

#[test]
fn repeated_profiles_and_more_atoms_than_genes_are_solved() {
    let mut train = Table::reference("train.tsv");
    train.samples[20].values = train.samples[0].values.clone();
    train.samples[21].values = train.samples[0].values.clone();
    let narrow = train.map(|_, gene, value| if gene < 12 { value } else { f64::NAN });
    for table in [train, narrow] {
        for options in every_option() {
            for prediction in table.classify(&table.train(options)) {
                assert_eq!(prediction.explanation.status, Status::Optimal, "{options:?}");
                assert!((prediction.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn selecting_genes_from_noise_earns_no_confidence() {
    let mut rng = seeded_rng(1);
    let noise = Table::reference("train.tsv").part(|index| (4..32).contains(&index));
    let (options, job) = (Options { select_genes: Some(15), ..Options::default() }, Job::default());
    let (mut outcomes, mut claims) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        let table = noise.map(|_, _, _| rng.random());
        let cohort = table.cohort();
        let (classifier, validation) =
            Trainer::new(&cohort, options, &job).unwrap().fit(0, &job).unwrap();
        outcomes.extend(validation.outcomes.iter().map(|(truth, closest)| truth == closest));
        let fresh = noise.map(|_, _, _| rng.random()).classify(&classifier);
        claims.extend(fresh.iter().map(|prediction| prediction.expected_accuracy));
    }
    assert!(percent(outcomes.into_iter()) < 60.0);
    assert!(claims.iter().sum::<f64>() / (claims.len() as f64) < 0.6);
}

#[test]
fn samples_centred_per_gene_are_unclassified_or_under_paper_unsure() {
    let train = Table::reference("train.tsv");
    for options in every_option() {
        let classifier = train.train(options);
        for centred in [train.centred(true), train.map(|_, _, v| v.ln_1p()).centred(false)] {
            for prediction in centred.classify(&classifier) {
                assert_eq!(prediction.is_unclassified, options.preset == Preset::Default);
                assert!(prediction.expected_accuracy < 0.35, "{options:?}");
            }
        }
    }
}
