//! The values along a curve, as typed: `5,10,20`, `5:20` or `102:352:5`.

/// Each point reruns a whole protocol, so more than this is a slip of the finger.
const MOST_POINTS: usize = 1000;

/// Distinct positive values, in rising order.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub Vec<f64>);

impl Values {
    /// A list of whole numbers and of ranges, which include both ends.
    pub fn counts(text: &str) -> Result<Self, String> {
        let mut values = Vec::new();
        for item in text.split(',') {
            let numbers: Result<Vec<u32>, _> = item.split(':').map(|n| n.trim().parse()).collect();
            let (first, last, step) = match numbers.as_deref() {
                Ok(&[only]) => (only, only, 1),
                Ok(&[first, last]) if first <= last => (first, last, 1),
                Ok(&[first, last, step @ 1..=u32::MAX]) if first <= last => (first, last, step),
                _ => return Err("give whole numbers such as 5,10,20, or FIRST:LAST[:STEP]".into()),
            };
            values
                .extend((first..=last).step_by(step as usize).take(MOST_POINTS + 1).map(f64::from));
        }
        Self::new(values)
    }

    /// A list of numbers.
    pub fn numbers(text: &str) -> Result<Self, String> {
        let numbers: Result<_, _> = text.split(',').map(|number| number.trim().parse()).collect();
        Self::new(numbers.map_err(|_| "give numbers such as 0.01,0.1,1")?)
    }

    fn new(mut values: Vec<f64>) -> Result<Self, String> {
        values.sort_by(f64::total_cmp);
        values.dedup();
        if !values.iter().all(|value| value.is_finite() && *value > 0.0) {
            return Err("every value must be above zero".into());
        }
        if values.len() > MOST_POINTS {
            return Err(format!("a curve has at most {MOST_POINTS} points"));
        }
        Ok(Self(values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_rising_distinct_values() {
        let expected = [2.0, 3.0, 10.0, 15.0, 20.0];
        assert_eq!(Values::counts("10:22:5, 2:3,10"), Ok(Values(expected.into())));
        assert_eq!(Values::numbers("1,1e-2"), Ok(Values(vec![0.01, 1.0])));
        for text in ["", "0", "5:2", "1:9:0", "1.5", "1:2:3:4", "1:4000000000"] {
            assert!(Values::counts(text).is_err(), "{text}");
        }
        assert!(Values::numbers("NaN").is_err());
    }
}
