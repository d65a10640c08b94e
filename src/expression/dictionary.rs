//! The atoms of every class, and how a batch of profiles is explained by them.
//!
//! Nothing is imputed for a profile that lacks genes. Those genes' part is subtracted from the
//! atoms' inner products, in `O(atoms^2 * missing)`, which profiles that lack the same genes share.

use std::sync::{Arc, Mutex, OnceLock};

use ndarray::Array2;

use super::coding::{View, Workspace};
use super::scaling::{Scaling, count_measured};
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
    /// The samples of one file or one laboratory mostly lack the same genes.
    recent: Mutex<Option<Arc<Partial>>>,
}

/// What profiles that lack the same genes share.
#[derive(Debug)]
struct Partial {
    view: View,
    scaling: Scaling,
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
        let (complete_view, complete_scaling, recent) = Default::default();
        Self {
            options,
            atoms,
            atom_counts,
            baseline_weights,
            places,
            complete_view,
            complete_scaling,
            recent,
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
        let Some(first) = profiles.first() else { return Ok(Vec::new()) };
        let new_scaling = || Scaling::new(self.options.preset, self.atoms.width());
        let complete = (self.complete_view(job)?, self.complete_scaling.get_or_init(new_scaling));
        let recent = self.recent.try_lock().ok().and_then(|recent| recent.clone());
        let usual = self.partial(first, recent.as_ref(), job)?;
        if let (Some(usual), Ok(mut recent)) = (&usual, self.recent.try_lock()) {
            *recent = Some(Arc::clone(usual));
        }
        let explain_one = |workspace: &mut Workspace, values: &[f64]| {
            let partial = self.partial(values, usual.as_ref(), job)?;
            let prepared = partial.as_ref().map_or(complete, |own| (&own.view, &own.scaling));
            Ok(workspace.explain_values(self, prepared, values))
        };
        let chunk_len = self.profiles_per_chunk();
        job.map_chunks(
            "classifying",
            profiles,
            chunk_len,
            Workspace::default,
            |workspace, chunk| chunk.iter().map(|values| explain_one(workspace, values)).collect(),
        )
    }

    /// Prepares for a profile if it lacks any gene, unless `known` is for the same genes.
    fn partial(
        &self,
        values: &[f64],
        known: Option<&Arc<Partial>>,
        job: &Job,
    ) -> Result<Option<Arc<Partial>>> {
        let measured = count_measured(values);
        if measured == values.len() {
            return Ok(None);
        }
        let fits = |known: &&Arc<Partial>| {
            let missing = &known.view.missing;
            missing.len() == values.len() - measured
                && missing.iter().all(|&gene| values[gene].is_nan())
        };
        if let Some(known) = known.filter(fits) {
            return Ok(Some(Arc::clone(known)));
        }
        let missing: Vec<usize> = (0..values.len()).filter(|&gene| values[gene].is_nan()).collect();
        let products = &self.complete_view(job)?.products - self.atoms.gram(&missing, job)?;
        let scaling = Scaling::new(self.options.preset, measured);
        Ok(Some(Arc::new(Partial { view: View::new(missing, products), scaling })))
    }

    /// As many profiles as take about a millisecond.
    pub(super) fn profiles_per_chunk(&self) -> usize {
        let atoms = self.atoms.count().max(1);
        (2_000_000 / atoms / (self.atoms.width() + atoms * atoms)).clamp(1, 16)
    }
}
