//! An evaluation as one HTML page, which loads nothing and runs no script.

mod figures;
mod tables;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::Plot;
use super::summary::{Evaluation, Task};
use crate::error::Result;

impl Evaluation {
    /// The whole page.
    pub fn report(&self) -> Result<String> {
        let title = match self.kind {
            Task::Interaction => "Evaluation of a protein interaction model",
            Task::Expression => "Evaluation of an expression model",
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (title) }
                    style { (PreEscaped(include_str!("report/style.css"))) }
                }
                body { main { h1 { (title) } (introduction(self)) (results(self)?) } }
            }
        };
        Ok(page.into_string())
    }
}

fn introduction(evaluation: &Evaluation) -> Markup {
    html! {
        p { (evaluation.protocol) }
        dl {
            @for (name, value) in &evaluation.settings {
                div { dt { (name.replace('_', " ")) } dd { (value) } }
            }
            div { dt { "Residua" } dd { (env!("CARGO_PKG_VERSION")) } }
        }
        @if !evaluation.warnings.is_empty() {
            ul.warnings { @for warning in &evaluation.warnings { li { (warning) } } }
        }
    }
}

fn results(evaluation: &Evaluation) -> Result<Markup> {
    let known = &evaluation.by_known_proteins;
    let mut plots = figures::ranking_plots(evaluation);
    let calibration = evaluation.calibration.as_ref();
    plots.extend(calibration.map(|each| figures::calibration_plot(evaluation.kind, each)));
    plots.extend((!known.is_empty()).then(|| figures::known_proteins_plot(known)));
    plots.extend(evaluation.curves.iter().map(figures::curve_plot));
    Ok(html! {
        h2 { "Metrics" }
        (tables::metrics(evaluation))
        p.note { (metrics_note(evaluation)) }
        @if !known.is_empty() {
            h2 { "By proteins seen in training" }
            (tables::known_proteins(known))
            p.note {
                "A model does best on proteins that it was trained on. A random split leaves few "
                "pairs with new proteins, often of one class, so measure those with "
                code { "--split one-unseen" } " and " code { "--split both-unseen" } "."
            }
        }
        h2 { "Curves" }
        (grid(&plots)?)
        h2 { "Confusion matrix" }
        (tables::confusion(&evaluation.confusion_matrix))
        p.note { "Counts over all folds and repeats, shaded by their share of the row." }
        h2 { "Sparse coefficients by class" }
        p.note {
            "The strongest atoms in rebuilding the first held-out item of each class. A class "
            "whose atoms do most of the work leaves a small residual."
        }
        (grid(&figures::coefficient_plots(evaluation))?)
    })
}

fn metrics_note(evaluation: &Evaluation) -> String {
    let (groups, explanation) = match evaluation.kind {
        Task::Interaction => (
            "folds",
            "The degree baseline reads no sequence: it only counts how often each protein \
             interacts in training.",
        ),
        Task::Expression => (
            "repeats",
            "Each sample counts as its closest class. In the first two rows, accuracy is over all \
             samples and the rest are means over classes. For research, not for diagnosis.",
        ),
    };
    let mut sentences = Vec::new();
    if let count @ 2.. = evaluation.group_count() {
        sentences.push(format!("Mean ± standard deviation over {count} {groups}."));
    }
    if let Some(share) = evaluation.unclassified {
        sentences.push(format!("{:.1}% of samples were left unclassified.", 100.0 * share));
    }
    sentences.push(explanation.into());
    sentences.join(" ")
}

fn grid(plots: &[Plot]) -> Result<Markup> {
    Ok(html! { div.plots { @for plot in plots { (plot.figure()?) } } })
}
