//! Pseudo amino acid composition: residue shares, and the autocovariance of hydrophobicity.

use crate::protein::{AMINO_ACIDS, Sequence};
use crate::simd::dot;

/// AAindex ARGP820101, in the order of [`AMINO_ACIDS`].
const HYDROPHOBICITY: [f32; 20] = [
    0.61, 0.60, 0.06, 0.46, 1.07, 0.0, 0.47, 0.07, 0.61, 2.22, 1.53, 1.15, 1.18, 2.02, 1.95, 0.05,
    0.05, 2.65, 1.88, 1.32,
];
const LAGS: usize = 20;

pub const WIDTH: usize = AMINO_ACIDS.len() + LAGS;

fn table_mean(term: impl Fn(f64) -> f64) -> f32 {
    (HYDROPHOBICITY.iter().map(|&value| term(value.into())).sum::<f64>() / 20.0) as f32
}

/// Each residue's hydrophobicity. Ambiguous and rare residues take the mean.
pub fn hydrophobicity_signal(sequence: &Sequence) -> Vec<f32> {
    let mut by_letter = [table_mean(|value| value); 256];
    for (&letter, value) in AMINO_ACIDS.iter().zip(HYDROPHOBICITY) {
        by_letter[usize::from(letter)] = value;
    }
    sequence.residues().iter().map(|&letter| by_letter[usize::from(letter)]).collect()
}

pub fn append_features(sequence: &Sequence, signal: &[f32], features: &mut Vec<f32>) {
    let (counts, length) = (sequence.letter_counts(), signal.len());
    features.extend(AMINO_ACIDS.map(|letter| counts[usize::from(letter)] as f32 / length as f32));

    let mean = table_mean(|value| value);
    let deviation = table_mean(|value| (value - f64::from(mean)).powi(2)).sqrt();
    let scores: Vec<f32> = signal.iter().map(|value| (value - mean) / deviation).collect();
    features.extend((1..=LAGS).map(|lag| {
        // Summed in blocks, so that single precision holds for the longest proteins.
        let blocks = scores.get(lag..).unwrap_or_default().chunks(1024).zip(scores.chunks(1024));
        let sum: f64 =
            blocks.map(|(later, earlier)| f64::from(dot(later, &earlier[..later.len()]))).sum();
        if lag < length { (sum / (length - lag) as f64) as f32 } else { 0.0 }
    }));
}

pub fn feature_names() -> impl Iterator<Item = String> {
    let shares = AMINO_ACIDS.iter().map(|&letter| format!("composition_{}", char::from(letter)));
    shares.chain((1..=LAGS).map(|lag| format!("autocovariance_lag{lag}")))
}
