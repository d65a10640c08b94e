//! Inner products of a few queries with many fixed vectors, the same for any batch.
//!
//! A general matrix product sums in an order that depends on the shapes, so its last bit depends
//! on what else was in the batch. Here each product is summed in coordinate order in one lane.

use pulp::Simd;
use pulp_macro::with_simd;

use super::{Aligned, arch};

/// Vectors stored side by side: two of the widest registers.
const PANEL: usize = 32;

/// Many vectors of one width, stored coordinate by coordinate in panels.
#[derive(Debug)]
pub struct Panels {
    width: usize,
    values: Aligned<f32>,
}

impl Panels {
    /// Packs `vectors`, which holds one vector of `width` numbers after another.
    pub fn new(vectors: &[f32], width: usize) -> Self {
        let mut values = Aligned::zeroed((vectors.len() / width).next_multiple_of(PANEL) * width);
        for (index, vector) in vectors.chunks_exact(width).enumerate() {
            let panel = &mut values[index / PANEL * PANEL * width..];
            for (coordinate, &value) in vector.iter().enumerate() {
                panel[coordinate * PANEL + index % PANEL] = value;
            }
        }
        Self { width, values }
    }

    /// The length of a row of products: the number of vectors, then zeros to fill a panel.
    pub fn stride(&self) -> usize {
        self.values.len() / self.width
    }

    /// Writes a row of `products` for each query: its inner product with every vector.
    pub fn multiply(&self, queries: &[&[f32]], products: &mut [f32]) {
        multiply(self, queries, products);
    }
}

#[with_simd(multiply = arch())]
#[inline(always)]
fn multiply_with<'a, S: Simd>(
    simd: S,
    panels: &'a Panels,
    queries: &'a [&'a [f32]],
    products: &'a mut [f32],
) {
    let stride = panels.stride();
    for (index, panel) in panels.values.chunks_exact(PANEL * panels.width).enumerate() {
        let mut done = 0;
        while done < queries.len() {
            let (rest, output) = (&queries[done..], &mut products[done * stride + index * PANEL..]);
            done += match rest.len() {
                6.. => multiply_panel::<S, 6>(simd, panel, rest, output, stride),
                2.. => multiply_panel::<S, 2>(simd, panel, rest, output, stride),
                _ => multiply_panel::<S, 1>(simd, panel, rest, output, stride),
            };
        }
    }
}

/// Multiplies one panel by the first `QUERIES` queries, and returns that count.
#[inline(always)]
fn multiply_panel<S: Simd, const QUERIES: usize>(
    simd: S,
    panel: &[f32],
    queries: &[&[f32]],
    output: &mut [f32],
    stride: usize,
) -> usize {
    let coordinates = panel.as_chunks::<PANEL>().0;
    let queries: [&[f32]; QUERIES] =
        std::array::from_fn(|query| &queries[query][..coordinates.len()]);
    for offset in (0..PANEL).step_by(2 * S::F32_LANES) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; QUERIES];
        for (coordinate, values) in coordinates.iter().enumerate() {
            let values = S::as_simd_f32s(&values[offset..]).0;
            for (sums, query) in sums.iter_mut().zip(queries) {
                let factor = simd.splat_f32s(query[coordinate]);
                sums[0] = simd.mul_add_e_f32s(values[0], factor, sums[0]);
                sums[1] = simd.mul_add_e_f32s(values[1], factor, sums[1]);
            }
        }
        for (query, sums) in sums.iter().enumerate() {
            output[query * stride + offset..][..2 * S::F32_LANES]
                .copy_from_slice(bytemuck::cast_slice(sums));
        }
    }
    QUERIES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_right_and_independent_of_the_batch() {
        let vectors: Vec<f32> = (0..70 * 5).map(|n| (n as f32).sin()).collect();
        let panels = Panels::new(&vectors, 5);
        let queries: Vec<&[f32]> = vectors.chunks(5).take(9).collect();
        let mut together = vec![0.0; 9 * panels.stride()];
        panels.multiply(&queries, &mut together);
        for (query, row) in queries.iter().zip(together.chunks(panels.stride())) {
            let mut alone = vec![0.0; panels.stride()];
            panels.multiply(&[query], &mut alone);
            assert_eq!(alone, row);
            for (vector, product) in vectors.chunks(5).zip(row) {
                assert!((super::super::dot(vector, query) - product).abs() < 1e-5);
            }
        }
    }
}
