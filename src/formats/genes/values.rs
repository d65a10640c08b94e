//! Which value a gene takes when several identifiers reach it.

use foldhash::HashMap;

use super::{Closeness, GeneLookup};

/// How a new value joins the one that a gene has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    Replace,
    Highest,
    Sum,
}

impl Merge {
    /// A missing value gives way to the other.
    #[inline]
    pub fn apply(self, kept: &mut f64, new: f64) {
        *kept = match self {
            Self::Replace => new,
            Self::Sum if !kept.is_nan() && !new.is_nan() => (*kept + new).min(f64::MAX),
            Self::Highest | Self::Sum => kept.max(new),
        };
    }
}

/// The closest match that each of a model's genes has had.
pub struct Precedence(Vec<Option<Closeness>>);

impl Precedence {
    pub fn new(genes: usize) -> Self {
        Self(vec![None; genes])
    }

    /// What to do with the value of a new match. `None` when a closer one came before.
    pub(in crate::formats) fn admit(
        &mut self,
        gene: usize,
        closeness: Closeness,
        repeats: Merge,
    ) -> Option<Merge> {
        let best = &mut self.0[gene];
        if Some(closeness) > *best {
            *best = Some(closeness);
            return Some(Merge::Replace);
        }
        (Some(closeness) == *best).then_some(repeats)
    }
}

/// Keeps the first few identifiers that matched nothing, as examples for a message.
pub fn note_unmatched(examples: &mut Vec<String>, id: &str) {
    if examples.len() < 5 && !id.is_empty() {
        examples.push(id.to_owned());
    }
}

/// One sample's values, mapped onto a model's genes as they arrive.
///
/// ```
/// # use residua::formats::{GeneLookup, GeneMatcher, GeneValues};
/// let matcher = GeneMatcher::new(&["TP53".into(), "MYC".into()]);
/// let lookup = GeneLookup::new(&matcher);
/// let mut sample = GeneValues::new(&lookup);
/// for (id, value) in [("myc", 2.0), ("Myc", 3.0), ("tp53", 9.0), ("TP53", 1.0), ("EGFR", 4.0)] {
///     sample.offer(id, value);
/// }
/// assert_eq!(sample.finish(), (vec![1.0, 3.0], vec!["EGFR".into()]));
/// ```
pub struct GeneValues<'a> {
    lookup: &'a GeneLookup<'a>,
    precedence: Precedence,
    values: Vec<f64>,
    /// Aliases of several genes, held until the end so that repeating one costs little.
    shared: HashMap<usize, (&'a [usize], f64)>,
    unmatched: Vec<String>,
}

impl<'a> GeneValues<'a> {
    /// A sample with every gene missing.
    pub fn new(lookup: &'a GeneLookup<'a>) -> Self {
        let genes = lookup.gene_count();
        let values = vec![f64::NAN; genes];
        Self {
            lookup,
            precedence: Precedence::new(genes),
            values,
            shared: HashMap::default(),
            unmatched: Vec::new(),
        }
    }

    /// Takes the value of one identifier. NaN is missing.
    pub fn offer(&mut self, id: &str, value: f64) {
        let Some((genes, closeness)) = self.lookup.find(id) else {
            return note_unmatched(&mut self.unmatched, id);
        };
        if let [gene] = *genes {
            return self.merge(gene, closeness, value);
        }
        let (_, highest) = self.shared.entry(genes.as_ptr().addr()).or_insert((genes, value));
        Merge::Highest.apply(highest, value);
    }

    #[inline]
    fn merge(&mut self, gene: usize, closeness: Closeness, value: f64) {
        if let Some(merge) = self.precedence.admit(gene, closeness, Merge::Highest) {
            merge.apply(&mut self.values[gene], value);
        }
    }

    /// The values in the model's order, NaN where missing, and a few unmatched identifiers.
    pub fn finish(mut self) -> (Vec<f64>, Vec<String>) {
        for (genes, value) in std::mem::take(&mut self.shared).into_values() {
            genes.iter().for_each(|&gene| self.merge(gene, Closeness::Alias, value));
        }
        (self.values, self.unmatched)
    }
}
