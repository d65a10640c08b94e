//! Property tests: on random problems, both solvers meet the conditions that define the optimum.

use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const SIGMA: f64 = 1.5;

impl Dictionary for Array2<f64> {
    fn atom_count(&self) -> usize {
        self.nrows()
    }

    fn write_atom(&self, atom: usize, coordinates: &mut [f64]) {
        coordinates.copy_from_slice(self.row(atom).as_slice().unwrap());
    }

    fn correlate(&self, vector: &[f32], correlations: &mut [f32]) {
        for (atom, correlation) in self.rows().into_iter().zip(correlations) {
            *correlation = atom.iter().zip(vector).map(|(&x, y)| x as f32 * y).sum();
        }
    }
}

/// Unit atoms and a query. A third of the atoms repeat, negate or combine earlier ones, and
/// `common` makes them all nearly collinear, as descriptors are.
fn problem(seed: u64, count: usize, width: usize, common: f64) -> (Array2<f64>, Array1<f64>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut atoms =
        Array2::from_shape_fn((count + 1, width), |_| common + rng.random_range(-1.0..1.0));
    for index in 1..=count {
        let [first, second] = [0; 2].map(|_| atoms.row(rng.random_range(0..index)).to_owned());
        let derived = match rng.random_range(0..9) {
            0 => first,
            1 => -first,
            2 => first + second * 0.7,
            _ => continue,
        };
        atoms.row_mut(index).assign(&derived);
    }
    for mut atom in atoms.rows_mut() {
        atom /= atom.dot(&atom).sqrt();
    }
    let query = atoms.row(count).to_owned();
    atoms.remove_index(Axis(0), count);
    (atoms, query)
}

fn dense(support: impl Iterator<Item = (usize, f64)>, count: usize) -> Array1<f64> {
    let mut coefficients = Array1::zeros(count);
    support.for_each(|(atom, coefficient)| coefficients[atom] = coefficient);
    coefficients
}

fn assert_stationary(
    gradient: &Array1<f64>,
    coefficients: &Array1<f64>,
    penalties: &[f64],
    tolerance: f64,
) {
    for ((&gradient, &coefficient), &penalty) in gradient.iter().zip(coefficients).zip(penalties) {
        assert!(gradient.abs() <= penalty + tolerance, "{gradient} exceeds {penalty}");
        if coefficient != 0.0 {
            assert!((gradient - penalty * coefficient.signum()).abs() <= tolerance);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_lasso_is_optimal_from_cold_and_warm_starts(
        seed: u64, count in 1..120_usize, width in 2..60_usize, common in 0.0..8.0, exponent in -5.0..0.0,
    ) {
        let (atoms, query) = problem(seed, count, width, common);
        let (gram, correlations) = (atoms.dot(&atoms.t()), atoms.dot(&query).to_vec());
        let mut lasso = Lasso::default();
        let mut penalties = vec![10_f64.powf(exponent); count];
        let mut status = lasso.solve(&gram, &correlations, &penalties);
        for _ in 0..3 {
            prop_assert_eq!(status, Status::Optimal);
            let coefficients = dense(lasso.support(), count);
            let residual = &query - &coefficients.dot(&atoms);
            assert_stationary(&atoms.dot(&residual), &coefficients, &penalties, 1e-9);
            let length = residual.dot(&residual).sqrt();
            prop_assert!((lasso.partial_residual(&correlations, |_| 1.0) - length).abs() < 1e-6);
            penalties = coefficients.iter().map(|value| 10_f64.powf(exponent) / (value.abs() + 0.1)).collect();
            status = lasso.solve_again(&gram, &correlations, &penalties);
        }
    }

    #[test]
    fn bounded_pursuit_is_optimal_or_says_that_the_bound_is_out_of_reach(
        seed: u64, count in 1..300_usize, width in 2..50_usize, common in 0.0..8.0,
    ) {
        let (atoms, query) = problem(seed, count, width, common);
        let mut solver = BoundedPursuit::default();
        let status = solver.solve(&atoms, query.as_slice().unwrap(), 5e-5);
        let coefficients = dense(solver.support(), count);
        let residual = &query - &coefficients.dot(&atoms);
        let (gradient, error) = (atoms.dot(&residual), residual.dot(&residual));
        let weights = atoms.dot(&query).mapv(|s| ((2.0 - 2.0 * s).max(0.0).sqrt() / SIGMA).exp());
        if status == Status::Optimal {
            prop_assert!((error - 5e-5).abs() < 1e-9, "the error is {}", error);
            let penalty = gradient.dot(&coefficients) / solver.objective();
            assert_stationary(&gradient, &coefficients, &(weights * penalty).to_vec(), 1e-8);
        } else {
            prop_assert_eq!(status, Status::BoundNotMet);
            prop_assert!(error > 5e-5);
            assert_stationary(&gradient, &coefficients, &vec![0.0; count], 1e-7);
        }
    }
}
