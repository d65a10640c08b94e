//! Metrics against scikit-learn's, on cases with ties and with empty classes.

use residua::statistics::metrics::{Confusion, auprc, auroc, expected_calibration_error};
use serde_json::{Value, from_value};

#[track_caller]
fn assert_matches(expected: &Value, name: &str, actual: Option<f64>) {
    match (expected.get(name).unwrap().as_f64(), actual) {
        (Some(expected), Some(actual)) if (expected - actual).abs() < 1e-12 => {}
        (expected, actual) => assert_eq!(expected, actual, "{name}"),
    }
}

#[test]
fn metrics_equal_those_of_scikit_learn() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../fixtures/metrics/expected.json")).unwrap();
    for case in cases {
        let truth: Vec<usize> = from_value(case["truth"].clone()).unwrap();
        let predicted: Vec<usize> = from_value(case["predicted"].clone()).unwrap();
        let classes = case["classes"].as_array().unwrap();
        let confusion = Confusion::tally(classes.len(), truth.iter().copied().zip(predicted));
        assert_matches(&case, "accuracy", confusion.accuracy());
        assert_matches(&case, "mcc", Some(confusion.mcc()));
        for (class, expected) in classes.iter().enumerate() {
            let scores: Vec<f64> = from_value(expected["scores"].clone()).unwrap();
            let positives: Vec<bool> = truth.iter().map(|&truth| truth == class).collect();
            assert_matches(expected, "sensitivity", confusion.sensitivity(class));
            assert_matches(expected, "specificity", confusion.specificity(class));
            assert_matches(expected, "precision", confusion.precision(class));
            assert_matches(expected, "mcc", Some(confusion.against_rest(class).mcc()));
            assert_matches(expected, "auroc", auroc(&scores, &positives));
            assert_matches(expected, "auprc", auprc(&scores, &positives));
            let error = expected_calibration_error(&scores, &positives);
            assert_matches(expected, "calibration_error", error);
        }
    }
}
