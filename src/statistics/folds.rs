//! Seeded ways to divide items between training and testing.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A generator whose stream is the same on every platform.
pub fn seeded_rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The indexes of each class's items, in random order.
pub fn shuffled_classes(classes: &[usize], rng: &mut impl Rng) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); classes.iter().max().map_or(0, |last| last + 1)];
    for (item, &class) in classes.iter().enumerate() {
        members[class].push(item);
    }
    members.iter_mut().for_each(|items| items.shuffle(rng));
    members
}

/// Each item's fold, in `0..folds`, which must not be empty.
///
/// Items are dealt like cards, class after class, so that folds differ by at most one item both
/// in size and in their count of any class.
pub fn stratified_folds(classes: &[usize], folds: usize, rng: &mut impl Rng) -> Vec<usize> {
    let mut fold_of = vec![0; classes.len()];
    for (turn, item) in shuffled_classes(classes, rng).into_iter().flatten().enumerate() {
        fold_of[item] = turn % folds;
    }
    fold_of
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_are_even_in_size_and_in_each_class() {
        let classes = [vec![0; 23], vec![3; 7], vec![1; 2]].concat();
        let fold_of = stratified_folds(&classes, 5, &mut seeded_rng(1));
        for kept in [&[0][..], &[1], &[3], &[0, 1, 3]] {
            let mut sizes = [0; 5];
            for (class, &fold) in classes.iter().zip(&fold_of) {
                sizes[fold] += usize::from(kept.contains(class));
            }
            assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "{sizes:?}");
        }
    }

    #[test]
    fn the_seed_decides_the_folds() {
        let folds = |seed| stratified_folds(&[0; 50], 5, &mut seeded_rng(seed));
        assert_eq!(folds(1), folds(1));
        assert_ne!(folds(1), folds(2));
    }
}
