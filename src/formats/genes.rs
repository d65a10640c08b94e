//! Users' gene identifiers onto a model's genes.
//!
//! An identifier matches exactly, then loosely (without case, an Ensembl version or the changes
//! that R makes to names), then through an alias. When several reach one gene, the closest match
//! wins, and equally close ones give their highest value.

mod aliases;
mod positions;
mod values;

use foldhash::HashMap;

pub(super) use aliases::Renames;
pub use values::GeneValues;
pub(super) use values::{Merge, Precedence, note_unmatched};

use positions::Positions;

use super::words::{loose, without_r_prefix};

/// A model's genes, indexed for matching. Build it once for each model.
#[derive(Clone, Debug)]
pub struct GeneMatcher {
    count: usize,
    exact: Positions,
    /// `None` where two genes differ only in what a loose match ignores.
    loose: HashMap<Box<str>, Option<usize>>,
}

/// A model's genes together with one request's aliases.
#[derive(Clone, Debug)]
pub struct GeneLookup<'a> {
    matcher: &'a GeneMatcher,
    /// One symbol may stand for several of the model's probes.
    aliases: HashMap<Box<str>, Vec<usize>>,
    /// The aliases given so far that lead to a gene.
    links: usize,
}

/// How an identifier reached a gene, from the weakest way to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Alias,
    Loose,
    Exact,
}

impl GeneMatcher {
    /// Indexes genes by their positions.
    pub fn new(genes: &[String]) -> Self {
        let mut matcher =
            Self { count: genes.len(), exact: Positions::new(genes), loose: HashMap::default() };
        matcher.loose.reserve(genes.len());
        for (position, gene) in genes.iter().enumerate() {
            let entry = matcher.loose.entry(loose_key(gene).into());
            entry.and_modify(|shared| *shared = None).or_insert(Some(position));
        }
        matcher
    }

    fn find_loosely(&self, key: &str) -> Option<&usize> {
        let found = variants(key).find_map(|key| self.loose.get(key));
        found.and_then(Option::as_ref)
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.exact.get(id).or_else(|| self.find_loosely(&loose_key(id))).copied()
    }
}

impl<'a> GeneLookup<'a> {
    /// A lookup with no aliases yet.
    pub fn new(matcher: &'a GeneMatcher) -> Self {
        Self { matcher, aliases: HashMap::default(), links: 0 }
    }

    pub(super) fn gene_count(&self) -> usize {
        self.matcher.count
    }

    /// The model's genes that an identifier stands for.
    #[inline]
    pub(super) fn find(&self, id: &str) -> Option<(&[usize], Closeness)> {
        let exact = self.matcher.exact.get(id);
        exact
            .map(|gene| (std::slice::from_ref(gene), Closeness::Exact))
            .or_else(|| self.find_inexactly(id))
    }

    fn find_inexactly(&self, id: &str) -> Option<(&[usize], Closeness)> {
        let key = loose_key(id);
        if let Some(gene) = self.matcher.find_loosely(&key) {
            return Some((std::slice::from_ref(gene), Closeness::Loose));
        }
        let genes = variants(&key).find_map(|key| self.aliases.get(key))?;
        Some((genes, Closeness::Alias))
    }
}

fn loose_key(id: &str) -> String {
    let mut key = loose(id.trim());
    key.truncate(without_version(&key).len());
    key
}

/// Only Ensembl's and RefSeq's endings are versions: `AC004471.9` and `AC004471.10` are two genes.
fn without_version(key: &str) -> &str {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_versioned = |stem: &str| {
        let number = stem.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let prefixes = ["ens", "nm_", "nr_", "xm_", "xr_"];
        prefixes.iter().any(|prefix| stem.starts_with(prefix))
            && number.len() >= 6
            && is_digits(number)
    };
    match key.rsplit_once('.') {
        Some((stem, version)) if is_digits(version) && is_versioned(stem) => stem,
        _ => key,
    }
}

/// A key, then without R's `X`, then the first field of a name such as `TP53|7157`.
fn variants(key: &str) -> impl Iterator<Item = &str> {
    let first_field = key.split_once('|').map(|(field, _)| without_version(field));
    std::iter::once(key).chain(without_r_prefix(key)).chain(first_field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_matches_ignore_only_what_does_not_name_the_gene() {
        let genes = ["TP53", "ENSG00000141510.4", "AC004471.9", "1007_s_at", "HLA-A", "Ab", "AB"];
        let matcher = GeneMatcher::new(&genes.map(String::from));
        for (id, gene) in [
            ("tp53", Some(0)),
            ("TP53|7157", Some(0)),
            ("ENSG00000141510", Some(1)),
            ("ensg00000141510.17", Some(1)),
            ("AC004471.10", None),
            ("AC004471", None),
            ("X1007_s_at", Some(3)),
            ("HLA.A", Some(4)),
            ("AB", Some(6)),
            ("ab", None),
        ] {
            assert_eq!(matcher.find(id), gene, "{id}");
        }
    }
}
