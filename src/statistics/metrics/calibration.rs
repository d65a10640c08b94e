//! How closely stated probabilities match how often things happen.

use serde::Serialize;

const BIN_COUNT: usize = 10;

/// The items whose stated probability lies in one tenth of the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct CalibrationBin {
    /// Their mean stated probability.
    pub stated: f64,
    /// The share of them that happened.
    pub observed: f64,
    /// How many they are.
    pub count: usize,
}

/// The bins that hold any item, in rising order. A bin includes its upper edge.
pub fn calibration_curve(probabilities: &[f64], happened: &[bool]) -> Vec<CalibrationBin> {
    let mut sums = [CalibrationBin::default(); BIN_COUNT];
    for (&probability, &happened) in probabilities.iter().zip(happened) {
        let upper_edge = (probability * BIN_COUNT as f64).ceil() as usize;
        let sum = &mut sums[upper_edge.clamp(1, BIN_COUNT) - 1];
        sum.stated += probability;
        sum.observed += f64::from(happened);
        sum.count += 1;
    }
    let means = sums.into_iter().filter(|sum| sum.count > 0).map(|sum| CalibrationBin {
        stated: sum.stated / sum.count as f64,
        observed: sum.observed / sum.count as f64,
        ..sum
    });
    means.collect()
}

/// The gap between stated and observed in an item's bin, averaged over the items.
pub fn expected_calibration_error(probabilities: &[f64], happened: &[bool]) -> Option<f64> {
    let bins = calibration_curve(probabilities, happened);
    let gaps = bins.iter().map(|bin| bin.count as f64 * (bin.stated - bin.observed).abs());
    (!bins.is_empty()).then(|| gaps.sum::<f64>() / probabilities.len() as f64)
}
