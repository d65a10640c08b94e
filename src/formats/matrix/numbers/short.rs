//! Decimals of up to sixteen characters, parsed a machine word at a time.
//!
//! Most cells of a matrix are this short, and vary in length and sign. A parser that loops over
//! digits mispredicts a branch on nearly each of them, which costs more than the arithmetic here.
//! The result is exact: fifteen digits and a power of ten are both whole `f64`s.

use crate::formats::table::WINDOW;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [f64; 16] =
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Reads `-ddd.ddd` from the first `length` bytes of `window`. `None` for any other form.
#[inline(always)]
pub fn parse(window: &[u8; WINDOW], length: usize, mark: u8) -> Option<f64> {
    let sign = usize::from(window[0] == b'-');
    let word = |at: usize| window[sign + at..].first_chunk().map(|&word| u64::from_le_bytes(word));
    let (digits, decimals) = match length.wrapping_sub(sign) {
        length @ 1..=8 => match parse_word(word(0)?, length, mark)? {
            (digits, None) => return Some(with_sign(digits as f64, sign)),
            (_, Some(_)) if length == 1 => return None,
            (digits, Some(decimals)) => (digits, decimals),
        },
        length @ 9..=16 => {
            let (head, head_decimals) = parse_word(word(0)?, length - 8, mark)?;
            let (tail, tail_decimals) = parse_word(word(length - 8)?, 8, mark)?;
            match (head_decimals, tail_decimals) {
                (None, Some(decimals)) => (head * 10_000_000 + tail, decimals),
                (decimals, None) => {
                    (head * 100_000_000 + tail, decimals.map_or(0, |count| count + 8))
                }
                (Some(_), Some(_)) => return None,
            }
        }
        _ => return None,
    };
    Some(with_sign(digits as f64 / POWERS_OF_TEN[decimals], sign))
}

#[inline(always)]
fn with_sign(magnitude: f64, sign: usize) -> f64 {
    f64::from_bits(magnitude.to_bits() | (sign as u64) << 63)
}

/// The digits in the first `length` bytes of a word, and how many follow its mark, if it has one.
#[inline(always)]
fn parse_word(word: u64, length: usize, mark: u8) -> Option<(i64, Option<usize>)> {
    // Digits become 0 to 9, and the shift puts leading zeros before them.
    let digits = (word ^ (u64::from(b'0') * EACH_BYTE)) << (64 - 8 * length);
    let others = (digits.wrapping_add(0x76 * EACH_BYTE) | digits) & (0x80 * EACH_BYTE);
    if others == 0 {
        return Some((eight_digits(digits), None));
    }
    let at = others.trailing_zeros() - 7;
    let is_mark = others & (others - 1) == 0 && (digits >> at) as u8 == mark ^ b'0';
    let (before, after) = (digits & ((1 << at) - 1), digits & (!0xff << at));
    is_mark.then(|| (eight_digits(after | before << 8), Some(7 - at as usize / 8)))
}

/// Joins neighbouring digits into pairs, then fours, then all eight.
#[inline(always)]
fn eight_digits(digits: u64) -> i64 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    i64::from((fours.wrapping_mul(10_000) + (fours >> 32)) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every run of four of these characters, at every place among digits, at every length.
    #[test]
    fn agrees_with_the_standard_parser_or_declines() {
        const CHARACTERS: &[u8] = b"019.-/:\xff";
        for (code, start) in (0..1 << 12).flat_map(|code| (0..14).map(move |start| (code, start))) {
            let mut window = *b"98765432109876543";
            for (place, byte) in window[start..start + 4].iter_mut().enumerate() {
                *byte = CHARACTERS[code >> (3 * place) & 7];
            }
            for length in 0..=WINDOW {
                let text = &window[..length];
                let is_short = text.strip_prefix(b"-").unwrap_or(text).len() <= 16;
                let expected = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
                let expected = expected.filter(|_| is_short).map(f64::to_bits);
                assert_eq!(parse(&window, length, b'.').map(f64::to_bits), expected, "{text:?}");
            }
        }
    }
}
