//! Decimals of up to eight characters, parsed within one machine word.
//!
//! Most cells of a matrix are this short, and vary in length and sign. A parser that loops over
//! digits mispredicts a branch on nearly each of them, which costs more than the arithmetic here.
//! The result is exact: the digits and the power of ten are both whole `f64`s.

use crate::formats::table::WINDOW;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// Reads `-ddd.ddd` from the first `length` bytes of `window`. `None` for any other form.
#[inline]
pub fn parse(window: &[u8; WINDOW], length: usize, mark: u8) -> Option<f64> {
    let sign = usize::from(window[0] == b'-');
    let length = length.wrapping_sub(sign);
    if !(1..=8).contains(&length) {
        return None;
    }
    let word = u64::from_le_bytes(*window[sign..].first_chunk()?);
    // Digits become 0 to 9, and the shift puts leading zeros before them.
    let mut digits = (word ^ (u64::from(b'0') * EACH_BYTE)) << (64 - 8 * length);
    let others = (digits.wrapping_add(0x76 * EACH_BYTE) | digits) & (0x80 * EACH_BYTE);
    let mut decimals = 0;
    if others != 0 {
        let at = others.trailing_zeros() - 7;
        if others & (others - 1) != 0 || (digits >> at) as u8 != mark ^ b'0' || length == 1 {
            return None;
        }
        let before = digits & ((1 << at) - 1);
        digits = (digits & (!0xff << at)) | before << 8;
        decimals = 7 - at as usize / 8;
    }
    let magnitude = f64::from(eight_digits(digits)) / POWERS_OF_TEN[decimals];
    Some(f64::from_bits(magnitude.to_bits() | (sign as u64) << 63))
}

/// Joins neighbouring digits into pairs, then fours, then all eight.
#[inline]
fn eight_digits(digits: u64) -> u32 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every text of up to six of these characters, and of up to nine with the rest sevens.
    #[test]
    fn agrees_with_the_standard_parser_or_declines() {
        const CHARACTERS: &[u8] = b"019.-/:\xff";
        for code in 0..CHARACTERS.len().pow(6) {
            let mut window = [b'7'; WINDOW];
            for (place, byte) in window[..6].iter_mut().enumerate() {
                *byte = CHARACTERS[code >> (3 * place) & 7];
            }
            for length in 0..=WINDOW {
                let text = &window[..length];
                let is_short = text.strip_prefix(b"-").unwrap_or(text).len() <= 8;
                let expected = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
                let expected = expected.filter(|_| is_short).map(f64::to_bits);
                assert_eq!(parse(&window, length, b'.').map(f64::to_bits), expected, "{text:?}");
            }
        }
    }
}
