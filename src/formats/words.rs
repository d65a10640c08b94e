//! Column names as people vary them, and tallies for warnings.

use crate::error::{LISTED_NAMES, listed};

/// A name's letters and digits in lower case, so that `Gene ID` equals `gene_id`.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is in a list that is written with spaces between its words.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// A name without case, and with punctuation turned into points as R does to column names.
pub(super) fn loose(name: &str) -> String {
    let fold = |letter: char| match letter {
        '-' | '/' | ' ' | '\u{a0}' | ':' => '.',
        _ => letter.to_ascii_lowercase(),
    };
    without_zero_fraction(name).chars().map(fold).collect()
}

/// `7157` for `7157.0`, as pandas writes whole numbers in a column that has a gap.
pub(super) fn without_zero_fraction(name: &str) -> &str {
    let whole = name.strip_suffix(".0");
    whole.filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(name)
}

/// A [`loose`] name without the `X` that R puts before a leading digit.
pub(super) fn without_r_prefix(name: &str) -> Option<&str> {
    name.strip_prefix('x').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// Whether a cell says that it has no value.
pub(super) fn is_missing(cell: &str) -> bool {
    let marks = ["", "NA", "N/A", "NaN", "null", "#N/A", "<NA>"];
    marks.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Counts things that one warning covers, and keeps the first few as examples.
#[derive(Default)]
pub(super) struct Tally {
    count: usize,
    examples: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, example: &str) {
        self.count += 1;
        if self.examples.len() < LISTED_NAMES {
            self.examples.push(example.to_owned());
        }
    }

    /// Adds `what (count): examples` to `warnings`, unless there was nothing to count.
    pub fn report(&self, what: &str, warnings: &mut Vec<String>) {
        if self.count > 0 {
            let more = if self.count > LISTED_NAMES { ", ..." } else { "" };
            warnings.push(format!("{what} ({}): {}{more}", self.count, listed(&self.examples)));
        }
    }
}
