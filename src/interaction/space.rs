//! Where the `default` preset compares proteins: a fitted projection, and the kernel on it.

use std::sync::Arc;

use super::kernel::ProteinKernel;
use super::{Geometry, Projection, Protein, TrainingSet};
use crate::error::Result;

/// A query protein, and its index in the training set if it is there.
pub type Subject<'a> = (&'a Protein, Option<usize>);

/// The training proteins as the `default` preset sees them.
#[derive(Debug)]
pub struct Space {
    pub projection: Arc<Projection>,
    pub kernel: ProteinKernel,
    /// One for each training pair.
    pub normalisers: Vec<f32>,
}

impl Space {
    pub fn new(set: &TrainingSet, projection: Arc<Projection>, geometry: Geometry) -> Self {
        let vectors = match geometry {
            Geometry::Wavelet => projection.unit_vectors(&set.proteins),
            Geometry::Embedding => {
                set.proteins.iter().flat_map(|protein| &*protein.descriptor).copied().collect()
            }
        };
        let kernel = ProteinKernel::new(vectors, projection.width(), geometry.kernel());
        Self { normalisers: kernel.normalisers(&set.pairs), projection, kernel }
    }

    /// Fits a space to `set`. Embeddings are wide, so there its proteins keep only unit vectors.
    pub fn fit(set: &mut TrainingSet, geometry: Geometry) -> Result<Self> {
        let projection = Projection::fit(&set.proteins, geometry)?;
        if geometry == Geometry::Embedding {
            let vectors = projection.unit_vectors(&set.proteins);
            for (protein, vector) in set.proteins.iter_mut().zip(vectors.chunks(projection.width()))
            {
                protein.descriptor = vector.into();
            }
        }
        Ok(Self::new(set, Arc::new(projection), geometry))
    }

    /// The proteins' unit vectors, one after another. A training protein's is the one at hand.
    pub fn unit_vectors(&self, subjects: &[Subject]) -> Vec<f32> {
        let new = subjects.iter().filter(|(_, index)| index.is_none());
        let projected = self.projection.unit_vectors(new.map(|&(protein, _)| protein));
        let mut projected = projected.chunks(self.projection.width());
        let vector = |&(_, index): &Subject| {
            index.map(|index| self.kernel.vector(index)).or_else(|| projected.next())
        };
        subjects.iter().filter_map(vector).collect::<Vec<_>>().concat()
    }
}
