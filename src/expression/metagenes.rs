//! Atoms from training profiles: each class's metagenes, or the profiles themselves.
//!
//! A class's metagenes are the leading left singular vectors of its genes-by-samples matrix `X`.
//! They are `Xv / s` for the eigenpairs `(s^2, v)` of `X'X`. With every sample's inner products
//! known, a fold costs `O(samples^3)` and one pass over the profiles.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::Solve;
use faer::{Accum, Mat, Par, Side};
use ndarray::Array2;
use rayon::prelude::*;

use super::{Dictionary, Method, Options, Rows};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::simd::arch;

/// An eigenvalue below this share of the largest is rounding, and adds nothing to the rank.
const RANK_TOLERANCE: f64 = 1e-10;

/// An atom, as a weighted sum of unit-length profiles: their rows, in order, and their weights.
type Recipe = Vec<(usize, f64)>;

/// Training profiles and their inner products.
#[derive(Clone, Copy)]
pub struct Profiles<'a> {
    pub rows: &'a Rows,
    pub gram: &'a Array2<f64>,
}

impl Profiles<'_> {
    /// The dictionary of `classes`, which each list their rows in order, and its atoms' inner
    /// products to within rounding.
    pub fn dictionary(
        self,
        classes: &[Vec<usize>],
        options: Options,
        job: &Job,
    ) -> Result<(Dictionary, Array2<f64>)> {
        // A profile that is constant over the chosen genes has no direction.
        let scales: Vec<f64> = (self.gram.diag().iter())
            .map(|&squared| if squared > 0.0 { squared.sqrt().recip() } else { 0.0 })
            .collect();
        let recipes = classes.par_iter().map(|members| {
            job.checkpoint()?;
            let members: Vec<usize> =
                members.iter().copied().filter(|&m| scales[m] > 0.0).collect();
            match options.method {
                Method::Src => Ok(members.iter().map(|&member| vec![(member, 1.0)]).collect()),
                _ => self.metagenes(&members, &scales, options.metagenes),
            }
        });
        let by_class: Vec<Vec<Recipe>> = recipes.collect::<Result<_>>()?;
        let recipes: Vec<&Recipe> = by_class.iter().flatten().collect();
        let gram = self.atom_gram(&recipes, &scales);
        let baseline = baseline_weights(&recipes, &gram)?;

        let mut atoms = Rows::zeroed(recipes.len(), self.rows.width());
        let together = if options.method == Method::Src { 1 } else { options.metagenes };
        let mut written = 0;
        for group in by_class.iter().flat_map(|class| class.chunks(together)) {
            job.checkpoint()?;
            self.write_atoms(group, &scales, &mut atoms, written);
            written += group.len();
        }
        let counts = by_class.iter().map(Vec::len).collect();
        Ok((Dictionary::assemble(options, atoms, counts, baseline), gram))
    }

    fn metagenes(self, members: &[usize], scales: &[f64], most: usize) -> Result<Vec<Recipe>> {
        let count = members.len();
        if count == 0 {
            return Ok(Vec::new());
        }
        let cosines = Mat::from_fn(count, count, |left, right| {
            let (left, right) = (members[left], members[right]);
            self.gram[(left, right)] * scales[left] * scales[right]
        });
        let eigen = cosines
            .self_adjoint_eigen(Side::Lower)
            .map_err(|_| Error::internal("the metagenes did not converge"))?;
        let (values, vectors) = (eigen.S(), eigen.U());
        let is_real = |&axis: &usize| values[axis] > RANK_TOLERANCE * values[count - 1];
        let recipes = (0..count).rev().take(most).take_while(is_real).map(|axis| {
            // The sign is free. This one makes the first metagene resemble its class.
            let factor = vectors.col(axis).sum().signum() / values[axis].sqrt();
            members.iter().zip(vectors.col(axis).iter()).map(|(&m, v)| (m, v * factor)).collect()
        });
        Ok(recipes.collect())
    }

    fn atom_gram(self, recipes: &[&Recipe], scales: &[f64]) -> Array2<f64> {
        let mut gram = Array2::zeros((recipes.len(), recipes.len()));
        let mut with_profiles = vec![0.0; scales.len()];
        for (atom, recipe) in recipes.iter().enumerate() {
            with_profiles.fill(0.0);
            arch().dispatch(
                #[inline(always)]
                || {
                    for &(row, weight) in *recipe {
                        let products = self.gram.row(row).to_slice().expect("rows are contiguous");
                        let factor = weight * scales[row];
                        with_profiles
                            .iter_mut()
                            .zip(products)
                            .for_each(|(sum, x)| *sum += factor * x);
                    }
                },
            );
            for (other, recipe) in recipes[..=atom].iter().enumerate() {
                let terms = recipe.iter().map(|&(row, w)| w * scales[row] * with_profiles[row]);
                let product = terms.sum();
                (gram[(atom, other)], gram[(other, atom)]) = (product, product);
            }
        }
        gram
    }

    /// Writes atoms that are made from the same profiles, from row `first` on.
    fn write_atoms(self, recipes: &[Recipe], scales: &[f64], atoms: &mut Rows, first: usize) {
        let span = recipes[0][0].0..recipes[0][recipes[0].len() - 1].0 + 1;
        let mut weights = Mat::zeros(span.len(), recipes.len());
        for (atom, recipe) in recipes.iter().enumerate() {
            for &(row, weight) in recipe {
                weights[(row - span.start, atom)] = (weight * scales[row]) as f32;
            }
        }
        let atoms = atoms.as_columns_mut(first..first + recipes.len());
        matmul(atoms, Accum::Replace, self.rows.as_columns(span), &weights, 1.0, Par::Seq);
    }
}

/// The weights of the atoms in the baseline: the short vector `b` whose product with every
/// training profile is near one, minimising `|X'b - 1|^2 + |b|^2` with `X` as the atoms keep it.
///
/// It measures what all the classes share, and is blind to what tells them apart.
fn baseline_weights(recipes: &[&Recipe], gram: &Array2<f64>) -> Result<Vec<f32>> {
    let count = recipes.len();
    let weights = |atom: usize| recipes[atom].iter().map(|&(_, weight)| weight);
    let mut system = Mat::from_fn(count, count, |row, column| gram[(column, row)]);
    for atom in 0..count {
        system[(atom, atom)] += weights(atom).map(|weight| weight * weight).sum::<f64>();
    }
    let factor =
        system.llt(Side::Lower).map_err(|_| Error::internal("the baseline is singular"))?;
    let solution = factor.solve(Mat::from_fn(count, 1, |atom, _| weights(atom).sum::<f64>()));
    Ok(solution.col(0).iter().map(|&weight| weight as f32).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_has_as_many_metagenes_as_its_rank() {
        let mut rows = Rows::zeroed(6, 50);
        for (row, (x, y)) in [(1.0, 0.0), (0.0, 1.0), (0.3, 0.7), (2.0, 0.0)].iter().enumerate() {
            for (value, gene) in rows.row_mut(row).iter_mut().zip(0..) {
                *value = x * (gene as f32).sin() + y * (gene as f32).sqrt();
            }
        }
        rows.row_mut(4).fill(1.0);
        let job = Job::default();
        let profiles = Profiles { rows: &rows, gram: &rows.full_gram(&job).unwrap() };
        let classes = [vec![0, 1, 2, 3], vec![4, 5], vec![]];
        let (dictionary, gram) = profiles.dictionary(&classes, Options::default(), &job).unwrap();
        assert_eq!(dictionary.atom_counts(), [2, 1, 0]);
        let exact = dictionary.atoms().full_gram(&job).unwrap();
        assert!((&exact - &gram).iter().all(|error| error.abs() < 1e-6));
        assert!((exact[(1, 1)] - 1.0).abs() < 1e-6 && exact[(0, 1)].abs() < 1e-6);
    }
}
