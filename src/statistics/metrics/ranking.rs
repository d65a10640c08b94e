//! How well a score ranks positives above negatives.
//!
//! Each measure sweeps a threshold down the distinct scores, so tied items cross it together and
//! their order cannot matter. Scores may be infinite. Time is `O(n log n)`.

/// How many negatives and positives score at least some threshold.
#[derive(Clone, Copy, Default)]
struct Accepted {
    negatives: f64,
    positives: f64,
}

fn sweep(scores: &[f64], positives: &[bool]) -> Vec<Accepted> {
    let mut ranked: Vec<(f64, bool)> =
        scores.iter().copied().zip(positives.iter().copied()).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut accepted = Accepted::default();
    let steps = ranked.chunk_by(|a, b| a.0 == b.0).map(|tied| {
        let found = tied.iter().filter(|item| item.1).count();
        accepted.positives += found as f64;
        accepted.negatives += (tied.len() - found) as f64;
        accepted
    });
    steps.collect()
}

/// `(false positive rate, true positive rate)` from (0, 0) to (1, 1), given both kinds of item.
pub fn roc_curve(scores: &[f64], positives: &[bool]) -> Option<Vec<(f64, f64)>> {
    let steps = sweep(scores, positives);
    let all = steps.last().filter(|all| all.positives > 0.0 && all.negatives > 0.0)?;
    let rates = steps.iter().map(|at| (at.negatives / all.negatives, at.positives / all.positives));
    Some([(0.0, 0.0)].into_iter().chain(rates).collect())
}

/// `(recall, precision)` from (0, 1) to full recall, given any positive.
pub fn precision_recall_curve(scores: &[f64], positives: &[bool]) -> Option<Vec<(f64, f64)>> {
    let steps = sweep(scores, positives);
    let all = steps.last().filter(|all| all.positives > 0.0)?;
    let rates = steps
        .iter()
        .map(|at| (at.positives / all.positives, at.positives / (at.positives + at.negatives)));
    Some([(0.0, 1.0)].into_iter().chain(rates).collect())
}

/// The chance that a positive outscores a negative, with ties counting half.
pub fn auroc(scores: &[f64], positives: &[bool]) -> Option<f64> {
    let curve = roc_curve(scores, positives)?;
    Some(curve.windows(2).map(|step| (step[1].0 - step[0].0) * (step[0].1 + step[1].1) / 2.0).sum())
}

/// Average precision: the area under the precision-recall curve, taken in steps, since straight
/// lines between its points would flatter the score.
pub fn auprc(scores: &[f64], positives: &[bool]) -> Option<f64> {
    let curve = precision_recall_curve(scores, positives)?;
    Some(curve.windows(2).map(|step| (step[1].0 - step[0].0) * step[1].1).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infinite_scores_tie_and_so_do_zeros_of_either_sign() {
        let lowest = f64::NEG_INFINITY;
        assert_eq!(auroc(&[lowest, lowest], &[true, false]), Some(0.5));
        assert_eq!(auroc(&[0.0, -0.0], &[true, false]), Some(0.5));
    }
}
