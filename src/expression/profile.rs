//! One sample's expression values, checked once.

use crate::error::{Error, Result};

/// A named sample with a value for each gene of some list, not all the same. NaN is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    id: String,
    values: Vec<f64>,
}

impl Profile {
    /// Refuses values that are all missing or all equal.
    pub fn new(id: String, values: Vec<f64>) -> Result<Self> {
        let mut measured = values.iter().filter(|value| !value.is_nan());
        let Some(first) = measured.next() else {
            return Err(Error::unusable("empty_profile", "every value is missing"));
        };
        if measured.all(|value| value == first) {
            let detail = format!("every value is {first}, and a constant profile has no pattern");
            return Err(Error::unusable("constant_profile", detail));
        }
        Ok(Self { id, values })
    }

    /// The sample's name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// A value for each gene.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Puts the values in the order of `genes`, which lists each measured gene once.
    pub(super) fn reorder(&mut self, genes: &[usize]) {
        self.values = self.values_of(genes);
    }

    pub(super) fn values_of(&self, genes: &[usize]) -> Vec<f64> {
        genes.iter().map(|&gene| self.values[gene]).collect()
    }
}

/// Whether each gene's mean or median over these samples has been subtracted.
///
/// Such values compare a sample with the rest of its batch, and not one gene with another.
pub fn are_centred_per_gene(profiles: &[Profile]) -> bool {
    const GENES_EXAMINED: usize = 200;
    // Lets through the rounding of values that were written with few digits.
    const LARGEST_MEAN_PER_SIZE: f64 = 0.02;
    // Fewer samples than this often split evenly about zero by chance.
    const FEWEST_FOR_MEDIAN: usize = 8;
    let genes = profiles.first().map_or(0, |profile| profile.values.len());
    let (mut examined, mut centred) = (0, 0);
    for gene in (0..genes).step_by((genes / GENES_EXAMINED).max(1)) {
        let values = profiles.iter().map(|profile| profile.values[gene]);
        let (mut count, mut above, mut below, mut sum, mut size) = (0, 0, 0, 0.0, 0.0);
        for value in values.filter(|value| value.is_finite()) {
            count += 1;
            above += usize::from(value > 0.0);
            below += usize::from(value < 0.0);
            sum += value;
            size += value.abs();
        }
        if size > 0.0 {
            let has_zero_median = count >= FEWEST_FOR_MEDIAN && 2 * above.max(below) <= count;
            let has_zero_mean = sum.abs() <= LARGEST_MEAN_PER_SIZE * size;
            examined += 1;
            centred += usize::from(has_zero_mean || (has_zero_median && below > 0));
        }
    }
    10 * centred > 9 * examined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(value: impl Fn(f64, f64) -> f64) -> Vec<Profile> {
        let values = |sample| (1..30).map(|gene| value(f64::from(gene), sample)).collect();
        (-4..=4).map(|n| Profile::new(n.to_string(), values(f64::from(n))).unwrap()).collect()
    }

    #[test]
    fn profiles_without_a_pattern_are_refused() {
        let code = |values: &[f64]| Profile::new("s".into(), values.into()).unwrap_err().code;
        assert_eq!(code(&[f64::NAN; 3]), "empty_profile");
        assert_eq!(code(&[2.0, f64::NAN, 2.0]), "constant_profile");
    }

    #[test]
    fn centring_on_the_mean_or_the_median_is_noticed() {
        let turn = |gene: f64, sample: f64| (gene + sample + 4.0) % 9.0 - 4.0;
        assert!(are_centred_per_gene(&batch(turn)));
        assert!(are_centred_per_gene(&batch(|gene, sample| turn(gene, sample).exp() - 1.0)));
        assert!(!are_centred_per_gene(&batch(|gene, sample| turn(gene, sample) + gene - 15.0)));
        assert!(!are_centred_per_gene(&batch(|gene, sample| turn(gene, sample).max(0.0))));
    }
}
