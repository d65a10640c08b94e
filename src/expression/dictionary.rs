//! The atoms of every class, and how a batch of profiles is explained by them.
//!
//! Nothing is imputed for a profile that lacks genes. Those genes' part is subtracted from the
//! atoms' inner products, in `O(atoms^2 * missing)`, which profiles that lack the same genes share.

use std::sync::OnceLock;

use ndarray::Array2;

use super::coding::{View, Workspace};
use super::scaling::Scaling;
use super::{Explanation, Options, Rows};
use crate::error::{Error, Result};
use crate::job::Job;

/// Unit-length atoms over a list of genes, class after class.
#[derive(Debug)]
pub struct Dictionary {
    options: Options,
    atoms: Rows,
    atom_counts: Vec<usize>,
    baseline_weights: Vec<f32>,
    /// Each atom's class, and its place in that class.
    places: Vec<(usize, usize)>,
    /// These wait for the first profile, so that loading a model is cheap.
    complete_view: OnceLock<View>,
    complete_scaling: OnceLock<Scaling>,
}

impl Dictionary {
    /// Checks parts that came from outside, such as from a file.
    pub fn new(
        options: Options,
        atoms: Rows,
        atom_counts: Vec<usize>,
        baseline_weights: Vec<f32>,
    ) -> Result<Self> {
        options.check(atoms.width())?;
        let counted = atom_counts.iter().try_fold(0_usize, |sum, &count| sum.checked_add(count));
        let is_unit = |atom: &[f32]| (crate::simd::dot(atom, atom) - 1.0).abs() < 0.1;
        let flaw = if counted != Some(atoms.count()) || atoms.count() == 0 {
            "the atoms do not match their classes"
        } else if !atoms.iter().all(is_unit) {
            "an atom is not of unit length"
        } else if baseline_weights.len() != atoms.count()
            || !baseline_weights.iter().all(|weight| weight.is_finite())
        {
            "the baseline does not have a number for each atom"
        } else {
            return Ok(Self::assemble(options, atoms, atom_counts, baseline_weights));
        };
        Err(Error::malformed("invalid_model", flaw))
    }

    pub(super) fn assemble(
        options: Options,
        atoms: Rows,
        atom_counts: Vec<usize>,
        baseline_weights: Vec<f32>,
    ) -> Self {
        let places = (atom_counts.iter().enumerate())
            .flat_map(|(class, &count)| (0..count).map(move |place| (class, place)))
            .collect();
        let (complete_view, complete_scaling) = Default::default();
        Self {
            options,
            atoms,
            atom_counts,
            baseline_weights,
            places,
            complete_view,
            complete_scaling,
        }
    }

    /// The settings that it was trained with.
    pub fn options(&self) -> Options {
        self.options
    }

    /// A row for each atom.
    pub fn atoms(&self) -> &Rows {
        &self.atoms
    }

    /// How many atoms each class has.
    pub fn atom_counts(&self) -> &[usize] {
        &self.atom_counts
    }

    /// Each atom's weight in [`Explanation::baseline`].
    pub fn baseline_weights(&self) -> &[f32] {
        &self.baseline_weights
    }

    pub(super) fn place_of(&self, atom: usize) -> (usize, usize) {
        self.places[atom]
    }

    /// Supplies the atoms' inner products, to save taking them.
    pub(super) fn with_products(self, products: Array2<f64>) -> Self {
        Self { complete_view: View::new(Vec::new(), products).into(), ..self }
    }

    pub(super) fn complete_view(&self, job: &Job) -> Result<&View> {
        if let Some(view) = self.complete_view.get() {
            return Ok(view);
        }
        // Parallel work stays outside the cell: a worker that waited in it could be waiting for
        // itself.
        let view = View::new(Vec::new(), self.atoms.full_gram(job)?);
        Ok(self.complete_view.get_or_init(|| view))
    }

    /// Explains profiles that each have a value, or NaN, for every gene.
    pub(super) fn explain(&self, profiles: &[&[f64]], job: &Job) -> Result<Vec<Explanation>> {
        let complete_view = self.complete_view(job)?;
        let (preset, width) = (self.options.preset, self.atoms.width());
        let complete_scaling = self.complete_scaling.get_or_init(|| Scaling::new(preset, width));
        let prepare = |missing: Vec<usize>| -> Result<Option<(View, Scaling)>> {
            if missing.is_empty() {
                return Ok(None);
            }
            let products = &complete_view.products - self.atoms.gram(&missing, job)?;
            let scaling = Scaling::new(preset, width - missing.len());
            Ok(Some((View::new(missing, products), scaling)))
        };
        // The samples of one file mostly lack the same genes.
        let usual = prepare(profiles.first().map_or(Vec::new(), |values| missing_genes(values)))?;
        let chunk_len = self.profiles_per_chunk();
        job.map_chunks(
            "classifying",
            profiles,
            chunk_len,
            Workspace::default,
            |workspace, chunk| {
                let explanations = chunk.iter().map(|values| {
                    let (missing, own);
                    missing = missing_genes(values);
                    let prepared = match &usual {
                        Some((view, _)) if view.missing == missing => &usual,
                        _ => {
                            own = prepare(missing)?;
                            &own
                        }
                    };
                    let complete = (complete_view, complete_scaling);
                    let prepared =
                        prepared.as_ref().map_or(complete, |(view, scaling)| (view, scaling));
                    Ok(workspace.explain_values(self, prepared, values))
                });
                explanations.collect()
            },
        )
    }

    /// As many profiles as take about a millisecond.
    pub(super) fn profiles_per_chunk(&self) -> usize {
        let atoms = self.atoms.count().max(1);
        (2_000_000 / atoms / (self.atoms.width() + atoms * atoms)).clamp(1, 16)
    }
}

fn missing_genes(values: &[f64]) -> Vec<usize> {
    if super::scaling::count_measured(values) == values.len() {
        return Vec::new();
    }
    (0..values.len()).filter(|&gene| values[gene].is_nan()).collect()
}
