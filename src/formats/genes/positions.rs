//! Exact gene names to their positions, which a request looks up once for each of its values.
//!
//! Most names fit in the table itself, so finding one follows no pointer and compares two words.

use foldhash::HashMap;

/// A name of up to 15 bytes, padded with zeros, with its length in the last byte.
type Packed = [u64; 2];

#[derive(Clone, Debug)]
pub struct Positions {
    short: HashMap<Packed, usize>,
    long: HashMap<Box<str>, usize>,
}

impl Positions {
    /// A repeated name keeps its first position.
    pub fn new(names: &[String]) -> Self {
        let mut positions = Self { short: HashMap::default(), long: HashMap::default() };
        positions.short.reserve(names.len());
        for (position, name) in names.iter().enumerate() {
            match pack(name.as_bytes()) {
                Some(packed) => positions.short.entry(packed).or_insert(position),
                None => positions.long.entry(name.as_str().into()).or_insert(position),
            };
        }
        positions
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&usize> {
        pack(name.as_bytes()).map_or_else(|| self.long.get(name), |packed| self.short.get(&packed))
    }
}

/// Reads a name's two ends, which may overlap, since a copy of varying length is a slow call.
#[inline]
fn pack(name: &[u8]) -> Option<Packed> {
    let length = name.len();
    let [low, high] = match length {
        0..4 => [name.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0],
        4..8 => {
            let ends = [*name.first_chunk()?, *name.last_chunk()?];
            let [first, last] = ends.map(|end| u64::from(u32::from_le_bytes(end)));
            [first | last << (8 * (length - 4)), 0]
        }
        8..16 => {
            let [first, last] = [*name.first_chunk()?, *name.last_chunk()?].map(u64::from_le_bytes);
            [first, last >> 8 >> (8 * (15 - length))]
        }
        _ => return None,
    };
    Some([low, high | (length as u64) << 56])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_any_byte_or_in_length_are_told_apart() {
        let marked =
            |length, place| (0..length).map(move |at| if at == place { '~' } else { '\0' });
        let names =
            (0..20).flat_map(|length| (0..=length).map(move |at| marked(length, at).collect()));
        let names: Vec<String> = names.collect();
        let positions = Positions::new(&names);
        for (position, name) in names.iter().enumerate() {
            assert_eq!(positions.get(name), Some(&position), "{name:?}");
        }
        assert_eq!(positions.get("TP53"), None);
    }
}
