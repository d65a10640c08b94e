//! Evaluation on synthetic profiles, and the report.

use assert_cmd::Command;
use rand::RngExt;
use residua::statistics::folds::seeded_rng;
use serde_json::json;

use super::{assert_chance, mean};
use crate::support::{Scratch, answer, number, output, refusal, residua, rows};

const GENES: usize = 300;

/// Writes a matrix and its labels. Each class raises ten genes of its own by `signal`.
fn cohort(scratch: &Scratch, seed: u64, classes: &[(&str, usize)], signal: f64) -> [String; 2] {
    let mut rng = seeded_rng(seed);
    let genes: String = (0..GENES).map(|gene| format!("\tg{gene}")).collect();
    let (mut matrix, mut labels) = (format!("sample{genes}\n"), "sample\tlabel\n".to_owned());
    for (class, &(name, size)) in classes.iter().enumerate() {
        for sample in (0..size).map(|sample| format!("s{seed}-{class}-{sample}")) {
            let values = (0..GENES).map(|gene| {
                let level = (gene % 5) as f64 + signal * f64::from(gene / 10 == class);
                format!("\t{:.3}", level + rng.random_range(1.0..4.0))
            });
            matrix += &format!("{sample}{}\n", values.collect::<String>());
            labels += &format!("{sample}\t{name}\n");
        }
    }
    [("matrix", matrix), ("labels", labels)]
        .map(|(name, text)| scratch.write(&format!("{name}-{seed}.tsv"), text))
}

fn evaluate([matrix, labels]: &[String; 2], options: &[&str]) -> Command {
    let mut command = residua(&["evaluate", "expression", "--expression", matrix]);
    command.args(["--labels", labels]).args(options);
    command
}

fn against([matrix, labels]: &[String; 2]) -> [&str; 4] {
    ["--test-expression", matrix, "--test-labels", labels]
}

#[test]
fn shuffled_labels_score_at_chance_under_every_protocol_even_with_gene_selection() {
    let scratch = Scratch::new();
    let [train, test] = [1, 2].map(|seed| cohort(&scratch, seed, &[("x", 100), ("y", 100)], 0.0));
    let protocols: [&[&str]; 3] =
        [&["--folds=4", "--repeats=1"], &["--per-class=10", "--repeats=3"], &against(&test)];
    for protocol in protocols {
        for options in [&[][..], &["--select-genes=20"], &["--select-genes=20", "--preset=paper"]] {
            assert_chance(&answer(evaluate(&train, protocol).args(options)), 0.13);
        }
    }
    let curves = ["--per-class=60", "--no-calibration", "--gene-curve=10,40", "--size-curve=5,50"];
    let found = answer(&mut evaluate(&train, &curves));
    for (curve, point) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let accuracy = number(&found["curves"][curve]["points"][point]["accuracy"]["mean"]);
        assert!((accuracy - 0.5).abs() < 0.1, "{accuracy}");
    }
}

#[test]
fn plain_classes_are_all_found_and_the_baseline_names_the_largest() {
    let scratch = Scratch::new();
    let files = cohort(&scratch, 1, &[("x", 10), ("y", 20), ("z", 10)], 9.0);
    let path = scratch.path("held-out.tsv");
    let options = ["--folds=5", "--repeats=2", "--select-genes=40", "--predictions", &path];
    let found = answer(&mut evaluate(&files, &options));
    assert_eq!(found["confusion_matrix"]["counts"], json!([[20, 0, 0], [0, 40, 0], [0, 0, 20]]));
    assert_eq!(found["metrics"]["mcc"], json!({"mean": 1.0, "sd": 0.0}));
    assert_eq!(found["per_class"]["z"]["auroc"]["mean"], 1.0);
    assert_eq!(found["baselines"]["majority_class"]["accuracy"]["mean"], 0.5);
    let text = std::fs::read_to_string(&path).unwrap();
    let last = rows(&text).into_iter().filter(|row| (row["repeat"], row["fold"]) == ("2", "5"));
    assert_eq!(last.count(), 8);
}

#[test]
fn calibration_changes_no_metric_and_a_curve_passes_through_the_main_result() {
    let scratch = Scratch::new();
    let files = cohort(&scratch, 1, &[("x", 15), ("y", 15)], 0.8);
    let calibrated = answer(&mut evaluate(&files, &["--per-class=8"]));
    let options = ["--per-class=8", "--no-calibration", "--size-curve=8", "--offset-curve=0.1"];
    let plain = answer(&mut evaluate(&files, &options));
    assert!((0.55..0.99).contains(&mean(&plain, "accuracy")), "{}", plain["metrics"]);
    assert_eq!(plain["metrics"], calibrated["metrics"]);
    assert!(calibrated["calibration"]["error"].is_f64() && plain["calibration"].is_null());
    for curve in 0..2 {
        assert_eq!(plain["curves"][curve]["points"][0]["accuracy"], plain["metrics"]["accuracy"]);
    }
}

#[test]
fn a_test_set_may_lack_a_class_but_not_bring_a_new_one() {
    let scratch = Scratch::new();
    let train = cohort(&scratch, 1, &[("x", 12), ("y", 12)], 9.0);
    let table = output(&mut evaluate(&train, &against(&cohort(&scratch, 2, &[("x", 2)], 9.0))));
    assert!(table.starts_with("metric\tmean\tsd\naccuracy\t1.0\tNA\n"), "{table}");
    assert!(table.contains("\nauroc\tNA\tNA\n"), "{table}");
    let error = refusal(&mut evaluate(&train, &against(&cohort(&scratch, 2, &[("w", 2)], 9.0))));
    assert!(error.contains(r#"has class "w", but training has only "x", "y""#), "{error}");
}

#[test]
fn protocols_that_the_cohort_cannot_bear_are_refused() {
    let scratch = Scratch::new();
    let files = cohort(&scratch, 1, &[("x", 5), ("y", 4)], 1.0);
    for (option, cause) in [
        (&["--folds=10"][..], "the 9 usable samples"),
        (&["--per-class=4"], r#"none of class "y" to test"#),
        (&["--folds=3", "--size-curve=2:9"], "use at most 3"),
        (&["--folds=3", "--gene-curve=301"], "only 300 genes"),
        (&["--folds=3", "--method=src", "--offset-curve=1"], "only --method mrsrc"),
    ] {
        let error = refusal(&mut evaluate(&files, option));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_report_has_every_plot_loads_nothing_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    let files = cohort(&scratch, 1, &[("<img src=x onerror=alert(1)>", 9), ("y", 9)], 2.0);
    let path = scratch.path("report.html");
    output(&mut evaluate(&files, &["--size-curve=3:5", "--gene-curve=20,40", "--report", &path]));
    let page = std::fs::read_to_string(path).unwrap();
    for title in ["ROC curve", "Precision and recall", "Calibration", "Accuracy against gene count"]
    {
        assert!(page.contains(&format!("<h3>{title}</h3>")), "{title}");
    }
    assert_eq!(page.matches("<svg").count(), 7);
    assert!(page.contains("&lt;img src=x onerror=alert(1)&gt;"));
    for markup in ["<img", "<script", "<link", "href=", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
}
