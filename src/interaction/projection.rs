//! From a descriptor to the unit vector that the kernel compares.

use std::sync::OnceLock;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par, Side};

use super::Protein;
use crate::error::{Error, Result};
use crate::protein::wavelet::TEXTURE_WIDTH;
use crate::simd::{Decay, Panels, dot};

/// Texture features outnumber composition features, and would otherwise drown them.
const TEXTURE_WEIGHT: f64 = 0.35;
/// Added to each eigenvalue, so that whitening does not blow up axes of pure noise.
const EIGENVALUE_FLOOR: f64 = 2.0;
/// Axes beyond these add size and no accuracy.
const MAX_AXES: usize = 320;

/// How an encoder's descriptors are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Z-scores, with texture weighted down.
    Wavelet,
    /// Z-scores, partly whitened along their principal axes.
    Embedding,
}

impl Geometry {
    /// The protein kernel, as a function of the unit vectors' inner product.
    pub(super) fn kernel(self) -> Decay {
        match self {
            Self::Wavelet => Decay { rate: 2.0, scale: 0.75, offset: 0.25 },
            Self::Embedding => Decay { rate: 2.0, scale: 1.0, offset: 0.0 },
        }
    }
}

/// A linear map fitted to the training proteins.
#[derive(Debug)]
pub struct Projection {
    /// Subtracted from each descriptor.
    pub mean: Vec<f32>,
    /// Then multiplied into it.
    pub scale: Vec<f32>,
    /// The axes that it is then projected on, one after another. Empty for none.
    pub axes: Vec<f32>,
    packed_axes: OnceLock<Panels>,
}

impl Projection {
    /// A projection from its stored parts.
    pub fn new(mean: Vec<f32>, scale: Vec<f32>, axes: Vec<f32>) -> Self {
        Self { mean, scale, axes, packed_axes: OnceLock::new() }
    }

    pub(super) fn fit(proteins: &[Protein], geometry: Geometry) -> Result<Self> {
        let (count, width) = (proteins.len(), proteins[0].descriptor.len());
        let mut scores =
            Mat::from_fn(count, width, |row, column| f64::from(proteins[row].descriptor[column]));
        let (mut means, mut scales) = (Vec::new(), Vec::new());
        for feature in 0..width {
            let values = scores.col_as_slice_mut(feature);
            let mean = values.iter().sum::<f64>() / count as f64;
            let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                / count as f64)
                .sqrt();
            let weight = if geometry == Geometry::Wavelet && feature < TEXTURE_WIDTH {
                TEXTURE_WEIGHT
            } else {
                1.0
            };
            // Variation at the level of rounding is none.
            let scale = if deviation > 1e-9 { weight / deviation } else { 0.0 };
            values.iter_mut().for_each(|value| *value = (*value - mean) * scale);
            means.push(mean as f32);
            scales.push(scale as f32);
        }
        let axes =
            if geometry == Geometry::Embedding { whitening_axes(&scores)? } else { Vec::new() };
        Ok(Self::new(means, scales, axes))
    }

    /// The length of a projected vector.
    pub fn width(&self) -> usize {
        if self.axes.is_empty() { self.mean.len() } else { self.axes.len() / self.mean.len() }
    }

    /// The proteins' unit vectors, one after another.
    pub(super) fn unit_vectors<'a>(
        &self,
        proteins: impl IntoIterator<Item = &'a Protein>,
    ) -> Vec<f32> {
        let mut vectors = Vec::new();
        for protein in proteins {
            let terms = protein.descriptor.iter().zip(&self.mean).zip(&self.scale);
            vectors.extend(terms.map(|((value, mean), scale)| (value - mean) * scale));
        }
        if !self.axes.is_empty() {
            let axes = self.packed_axes.get_or_init(|| Panels::new(&self.axes, self.mean.len()));
            let scores: Vec<&[f32]> = vectors.chunks_exact(self.mean.len()).collect();
            let mut products = vec![0.0; scores.len() * axes.stride()];
            axes.multiply(&scores, &mut products);
            vectors = products
                .chunks_exact(axes.stride())
                .flat_map(|row| &row[..self.width()])
                .copied()
                .collect();
        }
        for vector in vectors.chunks_exact_mut(self.width()) {
            let inverse_length = 1.0 / dot(vector, vector).sqrt().max(1e-20);
            vector.iter_mut().for_each(|value| *value *= inverse_length);
        }
        vectors
    }
}

/// The leading principal axes of z-scores, each divided by the fourth root of its variance.
fn whitening_axes(scores: &Mat<f64>) -> Result<Vec<f32>> {
    let width = scores.ncols();
    let mut covariance = Mat::zeros(width, width);
    matmul(
        &mut covariance,
        Accum::Replace,
        scores.transpose(),
        scores,
        1.0 / scores.nrows() as f64,
        Par::Seq,
    );
    let eigen = covariance
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| Error::internal("the embeddings' principal axes could not be computed"))?;
    let mut axes = Vec::new();
    for axis in (0..width).rev().take(MAX_AXES) {
        let factor = (eigen.S()[axis] + EIGENVALUE_FLOOR).powf(-0.25);
        axes.extend(eigen.U().col(axis).iter().map(|value| (value * factor) as f32));
    }
    Ok(axes)
}
