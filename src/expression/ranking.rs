//! Normal scores: each value becomes `InvNormalCdf((rank - 0.5) / n)`, and ties share their mean
//! rank.
//!
//! Values are radix-sorted on their single-precision roundings, in `O(n)`. The few runs that
//! rounding alone made equal are then sorted on the values themselves, so the ranks are exact.

use statrs::distribution::{ContinuousCDF, Normal};

const DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << DIGIT_BITS;

/// The score of every whole and half rank among some number of values.
#[derive(Debug)]
pub struct ScoreTable(Vec<f32>);

impl ScoreTable {
    /// Entry `first + last` is for a tie over those positions of the sorted values.
    pub fn new(count: usize) -> Self {
        let normal = Normal::standard();
        let mut scores = vec![0.0; (2 * count).saturating_sub(1)];
        for entry in 1..count {
            let score = normal.inverse_cdf(entry as f64 / (2 * count) as f64) as f32;
            (scores[entry - 1], scores[2 * count - 1 - entry]) = (score, -score);
        }
        Self(scores)
    }
}

/// A sort key in the high half, and a gene in the low half.
type Entry = u64;

fn gene_of(entry: Entry) -> usize {
    entry as u32 as usize
}

fn digit_of(entry: Entry, pass: u32) -> usize {
    (entry >> (32 + pass * DIGIT_BITS)) as usize % BUCKETS
}

/// An integer that sorts as the rounded value does.
fn sort_key(value: f64) -> u32 {
    // Adding zero turns -0 into 0.
    let bits = (value as f32 + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// Buffers for ranking.
#[derive(Debug, Default)]
pub struct Ranker {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
}

impl Ranker {
    /// Writes each value's score, or zero if it is NaN. `table` is for as many values as are not.
    pub fn write_scores(&mut self, values: &[f64], table: &ScoreTable, scores: &mut [f32]) {
        self.sort_by_key(values);
        if self.entries.len() < values.len() {
            scores.fill(0.0);
        }
        self.find_tie_starts(values);
        // Ties come at random, so both passes over them select rather than branch.
        let (mut last, mut next_first) = (0, usize::MAX);
        for (position, (&entry, &first)) in self.entries.iter().zip(&self.spare).enumerate().rev() {
            let first = first as usize;
            last = std::hint::select_unpredictable(first == next_first, last, position);
            next_first = first;
            scores[gene_of(entry)] = table.0[first + last];
        }
    }

    fn sort_by_key(&mut self, values: &[f64]) {
        let entry =
            |(&value, gene): (&f64, u32)| u64::from(sort_key(value)) << 32 | u64::from(gene);
        self.entries.clear();
        self.entries.extend(values.iter().zip(0..values.len() as u32).map(entry));
        if values.iter().fold(false, |any, value| any | value.is_nan()) {
            self.entries.retain(|&entry| !values[gene_of(entry)].is_nan());
        }
        self.spare.resize(self.entries.len(), 0);
        let mut counts = [[0_u32; BUCKETS]; 3];
        for &entry in &self.entries {
            for (counts, pass) in counts.iter_mut().zip(0..) {
                counts[digit_of(entry, pass)] += 1;
            }
        }
        for (places, pass) in counts.iter_mut().zip(0..) {
            let mut total = 0;
            for place in places.iter_mut() {
                (*place, total) = (total, total + *place);
            }
            let sorted = self.spare.as_mut_slice();
            for &entry in &self.entries {
                let place = &mut places[digit_of(entry, pass)];
                sorted[*place as usize] = entry;
                *place += 1;
            }
            std::mem::swap(&mut self.entries, &mut self.spare);
        }
    }

    /// Finishes the sort, and leaves in `spare` the position at which each entry's tie begins.
    fn find_tie_starts(&mut self, values: &[f64]) {
        let (entries, starts) = (self.entries.as_mut_slice(), self.spare.as_mut_slice());
        let value_of = |entry: Entry| values[gene_of(entry)];
        let (mut position, mut first, mut previous) = (0, 0, f64::NEG_INFINITY);
        while position < entries.len() {
            let value = value_of(entries[position]);
            if value < previous {
                let key = entries[position] >> 32;
                let start = entries.partition_point(|entry| entry >> 32 < key);
                let end = entries.partition_point(|entry| entry >> 32 <= key);
                entries[start..end].sort_unstable_by(|&x, &y| value_of(x).total_cmp(&value_of(y)));
                (position, first, previous) = (start, start, f64::NEG_INFINITY);
                continue;
            }
            first = std::hint::select_unpredictable(value == previous, first, position);
            starts[position] = first as u64;
            (position, previous) = (position + 1, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn awkward_value() -> impl Strategy<Value = f64> {
        prop_oneof![
            (-5..5).prop_map(f64::from),
            (-5..5).prop_map(|step| 1.0 + f64::from(step) * 1e-13),
            (-5..5).prop_map(|step| f64::from(step) * 1e-300),
            (-5..5).prop_map(|step| f64::from(step) * 1e300),
            prop::sample::select(&[f64::NAN, -0.0, f64::INFINITY, f64::NEG_INFINITY]),
            -1e3..1e3,
        ]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]
        #[test]
        fn scores_follow_their_definition(values in prop::collection::vec(awkward_value(), 0..90)) {
            let count = |test: &dyn Fn(f64) -> bool| values.iter().filter(|&&v| test(v)).count();
            let measured = count(&|value| !value.is_nan());
            let mut scores = vec![9.0; values.len()];
            Ranker::default().write_scores(&values, &ScoreTable::new(measured), &mut scores);
            for (&value, score) in values.iter().zip(scores) {
                let middle = (count(&|v| v < value) + count(&|v| v <= value)) as f64 / 2.0;
                let share = if value.is_nan() { 0.5 } else { middle / measured as f64 };
                prop_assert!((Normal::standard().cdf(f64::from(score)) - share).abs() < 1e-6);
            }
        }
    }
}
