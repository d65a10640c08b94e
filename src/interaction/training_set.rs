//! Training pairs in a canonical form, so that the order of a user's rows cannot matter.

use foldhash::HashSet;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::pairs::unordered;
use super::{Label, Pair, Protein, Settings};
use crate::error::{Error, Result};
use crate::preset::Preset;
use crate::protein::SequenceDigest;
use crate::statistics::folds::seeded_rng;

/// Drawn negatives for each positive, under `default`. The ridge scorer gains from having many.
const DRAWN_PER_POSITIVE: usize = 5;

/// Where the non-interacting pairs come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Negatives {
    /// The pair table's own.
    Given,
    /// Random pairs of the table's proteins, leaving out known positives.
    Random,
}

/// Distinct proteins sorted by digest, and sorted pairs of them.
#[derive(Clone, Debug)]
pub struct TrainingSet {
    /// The proteins.
    pub proteins: Vec<Protein>,
    /// The pairs. Under `default`, each is there once, with its lower index first.
    pub pairs: Vec<Pair>,
}

/// What was set aside in making a [`TrainingSet`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cleaning {
    /// Rows that repeated an earlier pair and its label.
    pub repeats: usize,
    /// For each pair dropped for having both labels, its first row.
    pub contradictions: Vec<usize>,
    /// Given negatives that random ones replaced.
    pub ignored_negatives: usize,
}

impl TrainingSet {
    /// Prepares the given `rows`, which index `proteins`. Proteins that no row names are left out.
    pub fn new(
        proteins: &[Protein],
        rows: &[Pair],
        settings: &Settings,
    ) -> Result<(Self, Cleaning)> {
        let mut set = Self::of_named_proteins(proteins, rows.to_vec());
        let mut cleaning = Cleaning::default();
        let mut numbered: Vec<(Pair, usize)> = set.pairs.drain(..).zip(0..).collect();
        if settings.negatives == Negatives::Random {
            numbered.retain(|(pair, _)| pair.label.interacts());
            cleaning.ignored_negatives = rows.len() - numbered.len();
        }
        if settings.preset == Preset::Default {
            numbered.iter_mut().for_each(|(pair, _)| pair.proteins = unordered(pair.proteins));
        }
        numbered.sort_unstable();
        for same in numbered.chunk_by(|(first, _), (second, _)| first.proteins == second.proteins) {
            let ((first, row), (last, _)) = (same[0], same[same.len() - 1]);
            if settings.preset == Preset::Paper {
                set.pairs.extend(same.iter().map(|(pair, _)| pair));
            } else if first.label == last.label {
                set.pairs.push(first);
                cleaning.repeats += same.len() - 1;
            } else {
                cleaning.contradictions.push(row);
            }
        }
        match settings.negatives {
            Negatives::Random => set.draw_negatives(settings),
            Negatives::Given => set = Self::of_named_proteins(&set.proteins, set.pairs),
        }
        set.check_both_classes(settings.negatives)?;
        Ok((set, cleaning))
    }

    /// The index of the protein with this digest.
    pub fn find_protein(&self, digest: &SequenceDigest) -> Option<usize> {
        self.proteins.binary_search_by(|protein| protein.digest.cmp(digest)).ok()
    }

    /// The index of the first pair of exactly these proteins.
    pub(super) fn find_pair(&self, proteins: [u32; 2]) -> Option<usize> {
        let index = self.pairs.partition_point(|pair| pair.proteins < proteins);
        self.pairs.get(index).is_some_and(|pair| pair.proteins == proteins).then_some(index)
    }

    /// How many pairs have a label that passes `test`.
    pub fn count(&self, test: impl Fn(Label) -> bool) -> usize {
        self.pairs.iter().filter(|pair| test(pair.label)).count()
    }

    fn of_named_proteins(proteins: &[Protein], mut pairs: Vec<Pair>) -> Self {
        let mut is_named = vec![false; proteins.len()];
        pairs.iter().flat_map(Pair::indexes).for_each(|index| is_named[index] = true);
        let named = proteins.iter().zip(is_named).filter(|&(_, is_named)| is_named);
        let mut set = Self {
            proteins: named.map(|(protein, _)| protein.clone()).collect(),
            pairs: Vec::new(),
        };
        set.proteins.sort_by_key(|protein| protein.digest);
        set.proteins.dedup_by_key(|protein| protein.digest);
        let renumbered: Vec<u32> = proteins
            .iter()
            .map(|protein| set.find_protein(&protein.digest).unwrap_or(0) as u32)
            .collect();
        pairs
            .iter_mut()
            .for_each(|pair| pair.proteins = pair.indexes().map(|index| renumbered[index]));
        Self { pairs, ..set }
    }

    fn draw_negatives(&mut self, settings: &Settings) {
        let positives = self.pairs.len();
        let is_symmetric = settings.preset == Preset::Default;
        let wanted = positives * if is_symmetric { DRAWN_PER_POSITIVE } else { 1 };
        let drawn =
            draw_pairs(self.proteins.len(), &self.pairs, wanted, &mut seeded_rng(settings.seed));
        self.pairs.extend(drawn.into_iter().enumerate().map(|(number, proteins)| Pair {
            proteins: if is_symmetric { unordered(proteins) } else { proteins },
            label: if number < positives { Label::Drawn } else { Label::Spare },
        }));
        self.pairs.sort_unstable();
    }

    fn check_both_classes(&self, negatives: Negatives) -> Result<()> {
        let positives = self.count(Label::interacts);
        let cause = match negatives {
            _ if positives == 0 => "no interacting pair is left to train on: label them 1",
            _ if positives < self.pairs.len() => return Ok(()),
            Negatives::Given => {
                "no non-interacting pair is left to train on: add some, or use --negatives random"
            }
            Negatives::Random => {
                "every pair of these proteins interacts, so no negative can be drawn: add proteins"
            }
        };
        Err(Error::unusable("single_class", cause))
    }
}

/// Draws `wanted` distinct pairs of `proteins` proteins, none `taken` in either order, or as many
/// as there are.
pub fn draw_pairs(
    proteins: usize,
    taken: &[Pair],
    wanted: usize,
    rng: &mut impl Rng,
) -> Vec<[u32; 2]> {
    let mut taken: HashSet<[u32; 2]> = taken.iter().map(|pair| unordered(pair.proteins)).collect();
    let free = (proteins * (proteins + 1) / 2).saturating_sub(taken.len());
    let candidates =
        std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0..proteins as u32)));
    candidates.filter(|&pair| taken.insert(unordered(pair))).take(wanted.min(free)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interaction::Geometry;

    fn prepare(
        rows: &[(u32, u32, bool)],
        preset: Preset,
        negatives: Negatives,
    ) -> Result<(TrainingSet, Cleaning)> {
        // Proteins 0 and 9 have one sequence.
        let proteins: Vec<_> =
            (0..10).map(|n| Protein { digest: [n % 9; 32], descriptor: [0.0].into() }).collect();
        let rows: Vec<_> = rows
            .iter()
            .map(|&(a, b, label)| Pair { proteins: [a, b], label: Label::given(label) })
            .collect();
        TrainingSet::new(
            &proteins,
            &rows,
            &Settings { preset, negatives, geometry: Geometry::Wavelet, seed: 1 },
        )
    }

    const ROWS: [(u32, u32, bool); 5] =
        [(0, 1, true), (1, 9, true), (2, 3, true), (3, 2, false), (4, 1, false)];

    #[test]
    fn repeats_merge_and_contradictions_are_dropped() {
        let (set, cleaning) = prepare(&ROWS, Preset::Default, Negatives::Given).unwrap();
        assert_eq!(
            cleaning,
            Cleaning { repeats: 1, contradictions: vec![2], ignored_negatives: 0 }
        );
        assert_eq!(
            set.pairs.iter().map(|pair| pair.proteins).collect::<Vec<_>>(),
            [[0, 1], [1, 2]]
        );
        assert_eq!(prepare(&ROWS, Preset::Paper, Negatives::Given).unwrap().0.pairs.len(), 5);
    }

    #[test]
    fn drawn_negatives_avoid_positives_and_each_other() {
        let (set, cleaning) = prepare(&ROWS, Preset::Default, Negatives::Random).unwrap();
        assert_eq!(cleaning.ignored_negatives, 2);
        assert_eq!(Label::ALL.map(|label| set.count(|other| other == label)), [2, 0, 2, 8]);
        assert!(set.pairs.is_sorted_by(|first, second| first.proteins < second.proteins));
    }

    #[test]
    fn one_class_is_refused() {
        for (rows, negatives) in
            [(&ROWS[..2], Negatives::Given), (&[(5, 5, true)][..], Negatives::Random)]
        {
            assert_eq!(prepare(rows, Preset::Default, negatives).unwrap_err().code, "single_class");
        }
    }
}
