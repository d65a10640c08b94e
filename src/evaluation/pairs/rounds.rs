//! Which pairs and proteins each round of a pair evaluation may see.

use rand::{Rng, RngExt};

use crate::evaluation::splits::k_fold;
use crate::interaction::{Label, Pair, draw_pairs};
use crate::statistics::folds::{seeded_rng, stratified_folds};

/// What a fold holds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairSplit {
    /// Pairs, whose proteins mostly stay in training through other pairs.
    Random,
    /// Proteins, and tests the pairs that join one of them to a protein that is not held out.
    OneUnseen,
    /// Proteins, and tests the pairs among them.
    BothUnseen,
}

/// How to cross-validate pairs.
#[derive(Clone, Copy, Debug)]
pub struct PairProtocol {
    /// What a fold holds out.
    pub split: PairSplit,
    /// How many parts the pairs, or the proteins, are dealt into.
    pub folds: usize,
    /// How many times they are dealt.
    pub repeats: usize,
}

/// One model's training and test pairs.
pub struct Round {
    pub repeat: usize,
    pub fold: usize,
    pub seed: u64,
    pub train: Vec<Pair>,
    pub test: Vec<Pair>,
    /// For each protein, whether training may pair it at random.
    pub may_train: Vec<bool>,
    /// A random pair may be tested if it has exactly `marked_in_test` of these proteins.
    pub is_marked: Vec<bool>,
    pub marked_in_test: usize,
}

fn count_marked(is_marked: &[bool], proteins: [u32; 2]) -> usize {
    proteins.iter().filter(|&&protein| is_marked[protein as usize]).count()
}

impl PairProtocol {
    pub(super) fn rounds(self, pairs: &[Pair], proteins: usize, seed: u64) -> Vec<Round> {
        match self.split {
            PairSplit::Random => self.holding_out_pairs(pairs, proteins, seed),
            PairSplit::OneUnseen => self.holding_out_proteins(pairs, proteins, 1, seed),
            PairSplit::BothUnseen => self.holding_out_proteins(pairs, proteins, 2, seed),
        }
    }

    fn holding_out_pairs(self, pairs: &[Pair], proteins: usize, seed: u64) -> Vec<Round> {
        let classes: Vec<usize> = pairs.iter().map(|pair| pair.label.interacts().into()).collect();
        let pick = |indexes: &[usize]| indexes.iter().map(|&index| pairs[index]).collect();
        let rounds =
            k_fold(&classes, self.folds, self.repeats, seed).into_iter().map(|split| Round {
                repeat: split.repeat,
                fold: split.fold,
                seed: split.seed,
                train: pick(&split.train),
                test: pick(&split.test),
                may_train: vec![true; proteins],
                is_marked: vec![true; proteins],
                marked_in_test: 2,
            });
        rounds.collect()
    }

    fn holding_out_proteins(
        self,
        pairs: &[Pair],
        proteins: usize,
        unseen: usize,
        seed: u64,
    ) -> Vec<Round> {
        let (mut rng, mut rounds) = (seeded_rng(seed), Vec::new());
        for repeat in 0..self.repeats {
            let fold_of = stratified_folds(&vec![0; proteins], self.folds, &mut rng);
            for fold in 0..self.folds {
                let is_marked: Vec<bool> = fold_of.iter().map(|&own| own == fold).collect();
                let having = |count| -> Vec<Pair> {
                    let has = |pair: &&Pair| count_marked(&is_marked, pair.proteins) == count;
                    pairs.iter().filter(has).copied().collect()
                };
                // A self pair needs one protein held out where others need two. Unless thinned,
                // these easy pairs would be `folds` times as common in testing as in the data.
                let mut test = having(unseen);
                test.retain(|&Pair { proteins: [a, b], .. }| {
                    a != b || rng.random_range(0..self.folds) == 0
                });
                rounds.push(Round {
                    repeat,
                    fold,
                    seed: rng.next_u64(),
                    train: having(0),
                    test,
                    may_train: is_marked.iter().map(|is_held_out| !is_held_out).collect(),
                    is_marked,
                    marked_in_test: unseen,
                });
            }
        }
        rounds
    }

    pub(super) fn describe(self) -> String {
        let Self { split, folds, repeats } = self;
        let repeated =
            if repeats > 1 { format!(", repeated {repeats} times") } else { String::new() };
        let over_proteins = |tested| {
            format!(
                "{folds}-fold cross-validation over proteins{repeated}, on pairs with {tested}."
            )
        };
        match split {
            PairSplit::Random => format!("Stratified {folds}-fold cross-validation{repeated}."),
            PairSplit::OneUnseen => over_proteins("one protein held out"),
            PairSplit::BothUnseen => over_proteins("both proteins held out"),
        }
    }
}

impl Round {
    /// A random pair for each test pair, of the same kind and not `taken`, or as many as there are.
    pub fn fresh_negatives(&self, taken: &[Pair]) -> Vec<Pair> {
        let (wanted, mut drawn_count) = (self.test.len(), self.test.len());
        loop {
            let mut rng = seeded_rng(self.seed);
            // Training draws from the seed's first streams.
            rng.set_stream(u64::MAX);
            let drawn = draw_pairs(self.is_marked.len(), taken, drawn_count, &mut rng);
            let is_exhausted = drawn.len() < drawn_count;
            let negatives: Vec<Pair> = (drawn.into_iter())
                .filter(|&proteins| count_marked(&self.is_marked, proteins) == self.marked_in_test)
                .map(|proteins| Pair { proteins, label: Label::Drawn })
                .take(wanted)
                .collect();
            if negatives.len() == wanted || is_exhausted {
                return negatives;
            }
            drawn_count *= 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn held_out_proteins_reach_neither_training_nor_the_wrong_test_pairs() {
        let drawn = draw_pairs(60, &[], 300, &mut seeded_rng(0)).into_iter();
        let pairs: Vec<Pair> =
            drawn.map(|proteins| Pair { proteins, label: Label::Interacting }).collect();
        for (split, seen) in [(PairSplit::OneUnseen, 1), (PairSplit::BothUnseen, 0)] {
            for round in (PairProtocol { split, folds: 3, repeats: 2 }).rounds(&pairs, 60, 0) {
                let trainable = |pair: &Pair| count_marked(&round.may_train, pair.proteins);
                let negatives = round.fresh_negatives(&pairs);
                assert!(round.train.iter().all(|pair| trainable(pair) == 2));
                assert!(round.test.iter().chain(&negatives).all(|pair| trainable(pair) == seen));
                assert!(!negatives.is_empty() && negatives.len() == round.test.len());
            }
        }
    }

    #[test]
    fn self_pairs_are_tested_as_seldom_as_other_pairs() {
        let pairs: Vec<Pair> =
            (0..2000).map(|n| Pair { proteins: [n, n], label: Label::Interacting }).collect();
        let protocol = PairProtocol { split: PairSplit::BothUnseen, folds: 5, repeats: 1 };
        let tested: usize = protocol.rounds(&pairs, 2000, 0).iter().map(|r| r.test.len()).sum();
        assert!((340..460).contains(&tested), "{tested}");
    }
}
