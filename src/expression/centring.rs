//! Notices a batch in which each gene's mean or median has been subtracted.
//!
//! Such values compare a sample with the rest of its batch, and not one gene with another.

use super::Profile;

const GENES_EXAMINED: usize = 200;
/// Lets through the rounding of values that were written with few digits.
const LARGEST_MEAN_PER_SIZE: f64 = 0.02;
/// A part of a centred cohort, such as its labelled samples, has means about this far from zero.
const ROUGH_MEAN_PER_SIZE: f64 = 0.3;
/// Fewer samples than this often split evenly about zero by chance.
const FEWEST_FOR_MEDIAN: usize = 8;

/// Running totals for a few evenly spaced genes, over profiles with one list of genes.
#[derive(Debug, Default)]
pub struct CentringCheck(Vec<Totals>);

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    count: usize,
    above: usize,
    below: usize,
    sum: f64,
    size: f64,
}

impl CentringCheck {
    /// Counts some more of the batch's samples.
    pub fn add(&mut self, profiles: &[Profile]) {
        for values in profiles.iter().map(Profile::values) {
            let examined = values.iter().step_by((values.len() / GENES_EXAMINED).max(1));
            self.0.resize(examined.len(), Totals::default());
            for (totals, &value) in self.0.iter_mut().zip(examined).filter(|(_, v)| v.is_finite()) {
                totals.count += 1;
                totals.above += usize::from(value > 0.0);
                totals.below += usize::from(value < 0.0);
                totals.sum += value;
                totals.size += value.abs();
            }
        }
    }

    /// Whether over nine in ten of the genes are centred, of those that are not always zero.
    pub fn is_centred(&self) -> bool {
        self.holds_for_over(0.9, Totals::are_centred)
    }

    /// Whether the samples are centred, or look like a part of a batch that was.
    pub fn is_roughly_centred(&self) -> bool {
        let is_near_zero = |totals: &Totals| totals.sum.abs() <= ROUGH_MEAN_PER_SIZE * totals.size;
        self.is_centred() || self.holds_for_over(0.5, is_near_zero)
    }

    fn holds_for_over(&self, share: f64, test: impl Fn(&Totals) -> bool) -> bool {
        let varied = || self.0.iter().filter(|totals| totals.size > 0.0 && totals.size.is_finite());
        varied().filter(|totals| test(totals)).count() as f64 > share * varied().count() as f64
    }
}

impl Totals {
    fn are_centred(&self) -> bool {
        let splits_evenly = self.below > 0 && 2 * self.above.max(self.below) <= self.count;
        self.sum.abs() <= LARGEST_MEAN_PER_SIZE * self.size
            || (self.count >= FEWEST_FOR_MEDIAN && splits_evenly)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each gene's nine values are a change of the numbers from -4 to 4.
    fn is_centred(change: impl Fn(f64, f64) -> f64) -> bool {
        let mut check = CentringCheck::default();
        for sample in 0..9 {
            let value = |gene| change(f64::from(gene), f64::from((gene + sample) % 9 - 4));
            check.add(&[Profile::new(String::new(), (0..30).map(value).collect()).unwrap()]);
        }
        check.is_centred()
    }

    #[test]
    fn centring_on_the_mean_or_the_median_is_noticed() {
        assert!(is_centred(|_, value| value));
        assert!(is_centred(|_, value| value.exp_m1()));
    }

    #[test]
    fn negative_values_and_sparse_counts_are_not_centring() {
        assert!(!is_centred(|gene, value| value + gene - 15.0));
        assert!(!is_centred(|_, value| value.max(0.0)));
    }
}
