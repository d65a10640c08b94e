//! The report's tables.

use maud::{Markup, html};

use crate::evaluation::measures::{Measures, Metric};
use crate::evaluation::summary::{ConfusionMatrix, Evaluation, KnownProteins, Task};
use crate::statistics::metrics::MeanSd;

fn heading(metric: Metric) -> String {
    let name: &str = metric.into();
    match metric {
        Metric::Mcc | Metric::Auroc | Metric::Auprc => name.to_uppercase(),
        _ => name[..1].to_uppercase() + &name[1..],
    }
}

fn fraction(value: Option<f64>) -> String {
    value.map_or("n/a".into(), |value| format!("{value:.3}"))
}

/// Wide tables scroll by themselves on a narrow screen, and by keyboard too.
fn table(rows: &Markup) -> Markup {
    html! { div.scroll tabindex="0" { table { (rows) } } }
}

pub fn metrics(evaluation: &Evaluation) -> Markup {
    let has_spread = evaluation.group_count() > 1;
    let row = |name: &str, measures: &Measures<MeanSd>| {
        html! {
            tr {
                th scope="row" { (name) }
                @for value in measures.values() {
                    td {
                        (fraction(value.map(|value| value.mean)))
                        @if let Some(value) = value.filter(|_| has_spread) {
                            small { " ± " (fraction(Some(value.sd))) }
                        }
                    }
                }
            }
        }
    };
    let baseline = match evaluation.kind {
        Task::Interaction => "Degree baseline",
        Task::Expression => "Majority class",
    };
    table(&html! {
        thead { tr { td {} @for &metric in evaluation.metrics.keys() { th { (heading(metric)) } } } }
        tbody.headline {
            (row("Model", &evaluation.metrics))
            @for measures in evaluation.baselines.values() { (row(baseline, measures)) }
        }
        tbody {
            @for (class, measures) in &evaluation.per_class {
                (row(&format!("{class} against the rest"), measures))
            }
        }
    })
}

pub fn known_proteins(groups: &[KnownProteins]) -> Markup {
    let headings = [
        "Known proteins",
        "Pairs",
        "Interacting",
        "Accuracy",
        "Claimed accuracy",
        "Baseline accuracy",
        "AUROC",
        "Baseline AUROC",
        "Calibration error",
    ];
    table(&html! {
        thead { tr { @for heading in headings { th { (heading) } } } }
        tbody {
            @for group in groups {
                @let calibration = group.calibration.as_ref();
                tr {
                    th scope="row" { (group.known_proteins) }
                    td { (group.pairs) }
                    td { (group.interacting) }
                    td { (fraction(group.metrics[&Metric::Accuracy])) }
                    td { (fraction(calibration.map(|each| each.expected_accuracy))) }
                    td { (fraction(group.baseline[&Metric::Accuracy])) }
                    td { (fraction(group.metrics[&Metric::Auroc])) }
                    td { (fraction(group.baseline[&Metric::Auroc])) }
                    td { (fraction(calibration.map(|each| each.error))) }
                }
            }
        }
    })
}

pub fn confusion(matrix: &ConfusionMatrix) -> Markup {
    table(&html! {
        thead {
            tr { td {} th.span colspan=(matrix.classes.len()) { "Predicted class" } }
            tr { th { "True class" } @for class in &matrix.classes { th { (class) } } }
        }
        tbody {
            @for (class, counts) in matrix.counts.rows().iter().enumerate() {
                @let total = matrix.counts.actual(class).max(1) as f64;
                tr {
                    th scope="row" { (matrix.classes[class]) }
                    @for &count in counts {
                        @let shade = count as f64 / total;
                        td style=(format!("background:rgb(86 180 233/{shade:.2})")) { (count) }
                    }
                }
            }
        }
    })
}
