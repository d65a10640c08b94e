//! Finding a matrix's samples by the names that a label table gives them.

use foldhash::{HashMap, HashSet};

use crate::formats::table::Row;
use crate::formats::words::{loose, without_r_prefix};

/// What is left of a sample's name without what tools add to it: case, R's changes, and the
/// folder and extensions of a BAM or CEL file.
pub fn key(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let file = [".bam", ".sam", ".cel", ".cel.gz"].iter().find_map(|end| lower.strip_suffix(end));
    let stem = file.map(|path| {
        let stem = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let stem = stem.split("aligned.").next().unwrap_or(stem).trim_end_matches("sorted");
        stem.trim_end_matches(['.', '_'])
    });
    let key = loose(stem.unwrap_or(&lower)).replace('_', ".");
    let key = without_r_prefix(&key).unwrap_or(&key);
    // Spreadsheets drop the zeros that lead a number.
    key.parse::<u64>().map_or_else(|_| key.to_owned(), |number| number.to_string())
}

/// Finds samples by name: exactly, then by a key that only one has.
pub struct Samples<'a> {
    pub exact: HashMap<&'a str, usize>,
    keyed: HashMap<String, Option<usize>>,
}

impl<'a> Samples<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let mut keyed = HashMap::default();
        for (sample, name) in names.iter().enumerate() {
            keyed.entry(key(name)).and_modify(|shared| *shared = None).or_insert(Some(sample));
        }
        Self { exact: names.iter().map(String::as_str).zip(0..).collect(), keyed }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let found = self.exact.get(name).copied().or_else(|| *self.keyed.get(&key(name))?);
        found.filter(|_| !name.is_empty())
    }

    pub fn count_in(&self, rows: &[Row], column: usize) -> usize {
        rows.iter().filter_map(|row| self.find(&row.text(column))).collect::<HashSet<_>>().len()
    }
}
