//! What each of the report's plots shows.

use crate::evaluation::measures::{Answers, Measures, Metric};
use crate::evaluation::outcome::Outcome;
use crate::evaluation::plot::{Axis, COLOUR_COUNT, Mark, Plot, Series, colour};
use crate::evaluation::summary::{
    Calibration, Curve, Evaluation, INTERACTING, KnownProteins, Setting, Task, pooled,
};
use crate::statistics::metrics::{precision_recall_curve, roc_curve};

/// A name, with the scores and the true memberships behind one ROC or precision-recall curve.
type Ranking = (String, (Vec<f64>, Vec<bool>));
type Trace = fn(&[f64], &[bool]) -> Option<Vec<(f64, f64)>>;

fn rankings(evaluation: &Evaluation) -> Vec<Ranking> {
    let classes = &evaluation.confusion_matrix.classes;
    let outcomes = pooled(&evaluation.held_out);
    let model = Answers::of_model(&outcomes, classes.len());
    let by_class = (0..classes.len()).map(|class| model.ranking(class));
    match evaluation.kind {
        Task::Interaction => {
            let baseline = Answers::of_baseline(&outcomes, classes.len());
            vec![
                ("Model".into(), model.ranking(INTERACTING)),
                ("Degree baseline".into(), baseline.ranking(INTERACTING)),
            ]
        }
        Task::Expression if classes.len() <= COLOUR_COUNT => {
            classes.iter().map(|class| format!("{class} against the rest")).zip(by_class).collect()
        }
        Task::Expression => {
            let items = by_class.flat_map(|(scores, members)| scores.into_iter().zip(members));
            vec![("Each class against the rest, pooled".into(), items.unzip())]
        }
    }
}

fn traced(rankings: &[Ranking], trace: Trace) -> Vec<Series> {
    let series = rankings.iter().enumerate().filter_map(|(index, (name, (scores, members)))| {
        let points = trace(scores, members)?;
        Some(Series { name: name.clone(), colour: colour(index), mark: Mark::Line, points })
    });
    series.collect()
}

/// The curve in the steps whose area is the average precision.
fn stepped_precision_recall(scores: &[f64], members: &[bool]) -> Option<Vec<(f64, f64)>> {
    let curve = precision_recall_curve(scores, members)?;
    Some(curve.windows(2).flat_map(|step| [(step[0].0, step[1].1), step[1]]).collect())
}

/// The ROC and precision-recall curves.
pub fn ranking_plots(evaluation: &Evaluation) -> Vec<Plot> {
    let rankings = rankings(evaluation);
    let mut roc = traced(&rankings, roc_curve);
    roc.push(Series::diagonal("Chance"));
    vec![
        Plot {
            title: "ROC curve".into(),
            note: "All folds pooled. Nearer the top left corner is better.".into(),
            x: Axis::unit("False positive rate"),
            y: Axis::unit("True positive rate"),
            series: roc,
        },
        Plot {
            title: "Precision and recall".into(),
            note: "Precision holds for this mix of classes. It is lower where a class is rarer."
                .into(),
            x: Axis::unit("Recall"),
            y: Axis::unit("Precision"),
            series: traced(&rankings, stepped_precision_recall),
        },
    ]
}

pub fn calibration_plot(kind: Task, calibration: &Calibration) -> Plot {
    let points = calibration.bins.iter().map(|bin| (bin.stated, bin.observed)).collect();
    let errors = calibration.bins.iter().map(|bin| {
        // Agresti and Coull's two extra items of each kind keep a tiny bin from looking certain.
        let count = bin.count as f64 + 4.0;
        let share = (bin.observed * bin.count as f64 + 2.0) / count;
        (share * (1.0 - share) / count).sqrt()
    });
    let mark = Mark::Dots(errors.collect());
    let (stated, observed) = match kind {
        Task::Interaction => ("Stated probability of interacting", "Share that interact"),
        Task::Expression => ("Stated probability of the closest class", "Share correct"),
    };
    Plot {
        title: "Calibration".into(),
        note: format!(
            "The expected calibration error is {:.3}. Points below the diagonal state too high a \
             probability. Bars are one standard error.",
            calibration.error
        ),
        x: Axis::unit(stated),
        y: Axis::unit(observed),
        series: vec![
            Series { name: "Model".into(), colour: colour(0), mark, points },
            Series::diagonal("Perfect calibration"),
        ],
    }
}

pub fn known_proteins_plot(groups: &[KnownProteins]) -> Plot {
    const WIDTH: f64 = 0.3;
    let bars = |index: usize, name: &str, measures: fn(&KnownProteins) -> &Measures| {
        let shift = WIDTH * (index as f64 - 0.5);
        let points = groups.iter().filter_map(|group| {
            Some((group.known_proteins as f64 + shift, measures(group)[&Metric::Accuracy]?))
        });
        let (name, points) = (name.into(), points.collect());
        Series { name, colour: colour(index), mark: Mark::Bars(WIDTH), points }
    };
    Plot {
        title: "Accuracy by known proteins".into(),
        note: "Where the baseline keeps up, the score is memory of proteins.".into(),
        x: Axis::new("Proteins of the pair that were in training", -0.5..2.5).whole(),
        y: Axis::new("Accuracy", 0.0..1.0),
        series: vec![
            bars(0, "Model", |group| &group.metrics),
            bars(1, "Degree baseline", |group| &group.baseline),
        ],
    }
}

pub fn curve_plot(curve: &Curve) -> Plot {
    let (subject, axis, position): (_, _, fn(f64) -> f64) = match curve.setting {
        Setting::PerClass => ("training size", "Training samples of each class", |value| value),
        Setting::SelectGenes => ("gene count", "Genes selected by ReliefF", |value| value),
        Setting::ReweightingOffset => ("the reweighting offset", "Offset (log 10)", f64::log10),
    };
    let accuracies = curve.points.iter().map(|point| point.accuracy);
    let positions = curve.points.iter().map(|point| position(point.value));
    let extremes = accuracies.clone().flat_map(|each| [each.mean - each.sd, each.mean + each.sd]);
    Plot {
        title: format!("Accuracy against {subject}"),
        note: "The mean and the standard deviation over repeats. The best point flatters its \
               setting, since it is picked with the test samples in view."
            .into(),
        x: Axis::around(axis, positions.clone()),
        y: Axis::around("Accuracy", extremes.map(|accuracy| accuracy.min(1.0))),
        series: vec![Series {
            name: "Model".into(),
            colour: colour(0),
            mark: Mark::Dots(accuracies.clone().map(|each| each.sd).collect()),
            points: positions.zip(accuracies.map(|each| each.mean)).collect(),
        }],
    }
}

/// The sparse code of the first held-out item of each class.
pub fn coefficient_plots(evaluation: &Evaluation) -> Vec<Plot> {
    let classes = &evaluation.confusion_matrix.classes;
    let outcomes = pooled(&evaluation.held_out);
    let first_of = |class| outcomes.iter().find(|outcome| outcome.truth == class);
    let examples = (0..classes.len()).filter_map(first_of).take(COLOUR_COUNT);
    examples.map(|outcome| coefficient_plot(outcome, classes)).collect()
}

fn coefficient_plot(outcome: &Outcome, classes: &[String]) -> Plot {
    let mut coefficients = outcome.coefficients.clone();
    coefficients.sort_by_key(|&(class, _)| class.min(COLOUR_COUNT));
    let mut place = 0.0;
    let series = coefficients.chunk_by(|a, b| colour(a.0) == colour(b.0)).map(|atoms| {
        let class = atoms[0].0;
        let name = if class < COLOUR_COUNT { &classes[class] } else { "Other classes" };
        let points = atoms.iter().map(|&(_, value)| {
            place += 1.0;
            (place, value)
        });
        let (name, points) = (name.into(), points.collect());
        Series { name, colour: colour(class), mark: Mark::Bars(0.7), points }
    });
    let values = coefficients.iter().map(|&(_, value)| value).chain([0.0]);
    Plot {
        title: outcome.names.join(" with "),
        note: format!(
            "True class: {}. Predicted: {}.",
            classes[outcome.truth], classes[outcome.model.class]
        ),
        x: Axis::new("Atom", 0.3..coefficients.len() as f64 + 0.7).whole(),
        y: Axis::around("Coefficient", values),
        series: series.collect(),
    }
}
