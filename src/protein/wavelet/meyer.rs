//! The Meyer wavelet as discrete filters, one for each scale.
//!
//! A tap is the wavelet's integral over one residue, and that integral is known through its
//! Fourier transform. The transform is smooth and vanishes at both ends of its band, so the
//! midpoint rule converges fast.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

/// The wavelet is cut off this many scale units from its centre.
pub const SUPPORT: usize = 8;

const NODES: usize = 192;

/// Each node's frequency `w`, and its weight `b(w) dw / (pi w)`.
static QUADRATURE: LazyLock<[(f64, f64); NODES]> = LazyLock::new(|| {
    let taper =
        |x: f64| FRAC_PI_2 * x.powi(4) * (35.0 - 84.0 * x + 70.0 * x * x - 20.0 * x.powi(3));
    let step = 2.0 * PI / NODES as f64;
    std::array::from_fn(|node| {
        let frequency = 2.0 * PI / 3.0 + (node as f64 + 0.5) * step;
        let band = 3.0 * frequency / (2.0 * PI);
        let gain =
            if band <= 2.0 { taper(band - 1.0).sin() } else { taper(band / 2.0 - 1.0).cos() };
        (frequency, gain * step / (PI * frequency))
    })
});

/// Taps `0..=SUPPORT * scale` of the symmetric filter for a scale.
pub fn filter(scale: usize) -> Vec<f64> {
    let (nodes, width) = (&*QUADRATURE, scale as f64);
    // Weighted sines at (k + 1/2) / scale, stepped by sin(x + d) = 2 cos(d) sin(x) - sin(x - d).
    let mut sines = nodes.map(|(frequency, weight)| weight * (0.5 * frequency / width).sin());
    let mut previous = sines.map(|sine| -sine);
    let doubled_cosines = nodes.map(|(frequency, _)| 2.0 * (frequency / width).cos());
    let mut integrals = vec![previous.iter().sum()];
    for _ in 0..SUPPORT * scale {
        integrals.push(ndarray::aview1(&sines).sum());
        for ((sine, previous), cosine) in sines.iter_mut().zip(&mut previous).zip(&doubled_cosines)
        {
            (*sine, *previous) = (cosine * *sine - *previous, *sine);
        }
    }
    integrals.push(
        nodes.iter().map(|(frequency, weight)| weight * (frequency * SUPPORT as f64).sin()).sum(),
    );
    integrals.windows(2).map(|ends| width.sqrt() * (ends[1] - ends[0])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taps_match_the_check_values_to_every_digit() {
        let expected = [0.3327677, -0.1743207, 0.0313815, -0.0351389, 0.3616580];
        let actual = [&filter(1)[..4], &filter(10)[..1]].concat();
        for (actual, expected) in actual.iter().zip(expected) {
            assert!((actual - expected).abs() < 5e-8, "{actual} is not {expected}");
        }
        assert_eq!(filter(10).len(), 81);
    }
}
