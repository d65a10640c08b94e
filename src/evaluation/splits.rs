//! Which items train and which test, in each round of a protocol.

use rand::Rng;

use crate::error::{Error, Result};
use crate::statistics::folds::{seeded_rng, shuffled_classes, stratified_folds};

/// One round: a model is fitted on `train` alone, and judged on `test`.
#[derive(Clone, Debug)]
pub(super) struct Split {
    pub repeat: usize,
    pub fold: usize,
    pub train: Vec<usize>,
    pub test: Vec<usize>,
    /// Seeds whatever is random within the round, so that no round depends on another.
    pub seed: u64,
}

/// Refuses more folds than there are items, which are called `noun`.
pub(super) fn check_folds(folds: usize, items: usize, noun: &str) -> Result<()> {
    if (2..=items).contains(&folds) {
        return Ok(());
    }
    let detail = format!("--folds is {folds}, but must be from 2 to the {items} usable {noun}");
    Err(Error::unusable("invalid_option", detail))
}

/// Stratified cross-validation: each repeat tests every item once.
pub(super) fn k_fold(classes: &[usize], folds: usize, repeats: usize, seed: u64) -> Vec<Split> {
    let mut rng = seeded_rng(seed);
    let mut splits = Vec::new();
    for repeat in 0..repeats {
        let fold_of = stratified_folds(classes, folds, &mut rng);
        for fold in 0..folds {
            let (test, train) = (0..classes.len()).partition(|&item| fold_of[item] == fold);
            splits.push(Split { repeat, fold, train, test, seed: rng.next_u64() });
        }
    }
    splits
}

/// Balanced splits: each repeat trains on `count` items of each class, and tests all the rest.
pub(super) fn per_class(classes: &[usize], count: usize, repeats: usize, seed: u64) -> Vec<Split> {
    let mut rng = seeded_rng(seed);
    let splits = (0..repeats).map(|repeat| {
        let mut trains = vec![false; classes.len()];
        for members in shuffled_classes(classes, &mut rng) {
            members.into_iter().take(count).for_each(|item| trains[item] = true);
        }
        let (train, test) = (0..classes.len()).partition(|&item| trains[item]);
        Split { repeat, fold: 0, train, test, seed: rng.next_u64() }
    });
    splits.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASSES: [usize; 11] = [0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0];

    fn sorted(mut items: Vec<usize>) -> Vec<usize> {
        items.sort_unstable();
        items
    }

    #[test]
    fn each_repeat_tests_every_item_once_and_never_trains_on_it() {
        let splits = k_fold(&CLASSES, 3, 2, 0);
        let everything: Vec<usize> = (0..CLASSES.len()).collect();
        for repeat in splits.chunks(3) {
            assert_eq!(sorted(repeat.iter().flat_map(|s| s.test.clone()).collect()), everything);
        }
        for split in &splits {
            assert_eq!(sorted([&split.train[..], &split.test].concat()), everything);
        }
        assert_ne!(splits[0].test, splits[3].test);
    }

    #[test]
    fn balanced_splits_train_on_equal_classes() {
        for split in per_class(&CLASSES, 3, 4, 0) {
            let trained = sorted(split.train.iter().map(|&item| CLASSES[item]).collect());
            assert_eq!((trained, split.test.len()), (vec![0, 0, 0, 1, 1, 1], 5));
        }
    }
}
