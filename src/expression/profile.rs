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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_without_a_pattern_are_refused() {
        let code = |values: &[f64]| Profile::new("s".into(), values.into()).unwrap_err().code;
        assert_eq!(code(&[f64::NAN; 3]), "empty_profile");
        assert_eq!(code(&[2.0, f64::NAN, 2.0]), "constant_profile");
    }
}
