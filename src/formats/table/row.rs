//! One row, split into cells.
//!
//! Quoting follows RFC 4180 where a cell does. Any other quote is plain text, because gene
//! descriptions hold stray ones, and a strict parser would swallow the rows that follow.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::formats::lines::{is_comment, line_length, trim};
use crate::formats::tsv::unguarded;

/// More than any array or annotation has features. It bounds what a line of separators costs.
const MAX_COLUMNS: usize = 1 << 20;

/// Room for a sign and two machine words of digits.
pub const WINDOW: usize = 17;

/// The cells of a row. Those past its end read as empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The cells, without their quotes, and with one byte between each and the next.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Row {
    /// The number of cells, empty ones included.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of cells up to the last that holds something.
    pub fn width(&self) -> usize {
        let is_filled = |&column: &usize| match self.bytes(column) {
            [] => false,
            [first, ..] => first.is_ascii_graphic() || !self.text(column).is_empty(),
        };
        (0..self.len()).rfind(is_filled).map_or(0, |last| last + 1)
    }

    /// The memory that it holds.
    pub fn byte_count(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// A cell as it was written.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.span(column).map_or(&[], |span| &self.bytes[span])
    }

    /// A fixed number of bytes from the start of a cell, and the cell's length.
    #[inline]
    pub fn window(&self, column: usize) -> Option<(&[u8; WINDOW], usize)> {
        let span = self.span(column)?;
        Some((self.bytes.get(span.start..)?.first_chunk()?, span.len()))
    }

    #[inline]
    fn span(&self, column: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(column)?;
        Some(column.checked_sub(1).map_or(0, |before| self.ends[before] + 1)..end)
    }

    /// A cell without the space around it.
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        let bytes = self.bytes(column);
        match str::from_utf8(bytes) {
            Ok(text) => unguarded(trim(text)).into(),
            Err(_) => trim(&String::from_utf8_lossy(bytes)).to_owned().into(),
        }
    }

    /// Every cell, as [`Row::text`] gives it.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.len()).map(|column| self.text(column))
    }

    /// The cells that hold something.
    pub fn filled(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.texts().filter(|text| !text.is_empty())
    }

    /// Enough of the row to recognise it in a message.
    pub fn summary(&self) -> String {
        self.filled().take(6).collect::<Vec<_>>().join(" ")
    }

    /// Whether it starts like a comment, as some headers and identifiers do too.
    pub fn is_comment(&self) -> bool {
        !self.bytes(0).first().is_some_and(u8::is_ascii_alphanumeric) && is_comment(&self.text(0))
    }

    /// Splits the row that starts `text`, whose first line is `line_end` bytes long.
    ///
    /// Returns the row's length, and the number of line breaks inside its quotes.
    pub(super) fn split(
        &mut self,
        text: &[u8],
        mut line_end: usize,
        separator: u8,
    ) -> Result<(usize, usize)> {
        self.bytes.clear();
        self.ends.clear();
        let (mut start, mut line_breaks) = (0, 0);
        let partner = partner(separator);
        let last_quote = |end: usize| memchr::memrchr(b'"', &text[..end]).map_or(0, |at| at + 1);
        let mut plain_from = if separator == b' ' { usize::MAX } else { last_quote(line_end) };
        while start < plain_from && start <= line_end && self.len() <= MAX_COLUMNS {
            start += text[start..line_end]
                .iter()
                .take_while(|&&byte| byte == b' ' || byte == partner && separator == b' ')
                .count();
            if start == line_end && separator == b' ' {
                return Ok((line_end, line_breaks));
            }
            let end = if let Some((inside, length)) = quoted_cell(&text[start..], separator) {
                self.push_unquoted(inside);
                if start + length > line_end {
                    line_breaks += memchr::memchr_iter(b'\n', inside).count();
                    line_end = start + length + line_length(&text[start + length..]);
                    plain_from = if separator == b' ' { usize::MAX } else { line_end };
                }
                start + length
            } else {
                let rest = &text[start..line_end];
                let cell = &rest[..memchr::memchr2(separator, partner, rest).unwrap_or(rest.len())];
                self.bytes.extend_from_slice(cell);
                start + cell.len()
            };
            self.ends.push(self.bytes.len());
            self.bytes.push(separator);
            start = end + 1;
        }
        if start <= line_end {
            self.push_plain(&text[start..line_end], separator);
        }
        if self.len() > MAX_COLUMNS {
            let detail = format!("it has a line of over {MAX_COLUMNS} columns");
            return Err(Error::malformed("invalid_table", detail));
        }
        self.bytes.extend([0; WINDOW]);
        Ok((line_end, line_breaks))
    }

    fn push_unquoted(&mut self, mut inside: &[u8]) {
        while let Some(quote) = memchr::memchr(b'"', inside) {
            self.bytes.extend_from_slice(&inside[..=quote]);
            inside = &inside[quote + 2..];
        }
        self.bytes.extend_from_slice(inside);
    }

    /// Appends cells that have no quotes. Cells are too short for a search for each to pay, so
    /// separators are marked a block at a time.
    fn push_plain(&mut self, text: &[u8], separator: u8) {
        let offset = self.bytes.len();
        self.bytes.reserve(text.len() + WINDOW);
        self.bytes.extend_from_slice(text);
        let (blocks, rest) = text.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (index, block) in blocks.iter().chain([&last]).enumerate() {
            let mut marks = positions_of(separator, block);
            self.ends.extend((0..marks.count_ones()).map(|_| {
                let at = marks.trailing_zeros() as usize;
                marks &= marks - 1;
                offset + 64 * index + at
            }));
            if self.len() > MAX_COLUMNS {
                break;
            }
        }
        self.ends.push(self.bytes.len());
    }
}

/// A bit for each byte of `block` that equals `wanted`.
fn positions_of(wanted: u8, block: &[u8; 64]) -> u64 {
    /// Moves the low bit of each byte of a word into the word's top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let equal = block.map(|byte| u8::from(byte == wanted));
    let words = equal.as_chunks::<8>().0.iter().map(|&word| u64::from_le_bytes(word));
    words.rev().fold(0, |marks, word| marks << 8 | word.wrapping_mul(GATHER) >> 56)
}

/// Text typed with spaces between its cells often has tabs there too.
fn partner(separator: u8) -> u8 {
    if separator == b' ' { b'\t' } else { separator }
}

/// If `text` starts with a well-formed quoted cell: what is inside, and the cell's whole length.
fn quoted_cell(text: &[u8], separator: u8) -> Option<(&[u8], usize)> {
    let rest = text.strip_prefix(b"\"")?;
    let mut close = memchr::memchr(b'"', rest)?;
    while rest.get(close + 1) == Some(&b'"') {
        close += 2 + memchr::memchr(b'"', &rest[close + 2..])?;
    }
    let (inside, after) = (&rest[..close], &rest[close + 1..]);
    let padding = after.iter().take_while(|&&byte| byte == b' ' && separator != b' ').count();
    let ends_cell = after
        .get(padding)
        .is_none_or(|next| [separator, partner(separator), b'\n', b'\r'].contains(next));
    // Two stray quotes on different rows enclose tabs on every line, which a note does not.
    let lines = || inside.split(|&byte| byte == b'\n' || byte == b'\r');
    let spans_rows = line_length(inside) < inside.len()
        && lines().all(|line| line.is_empty() || line.contains(&b'\t'))
        && inside.contains(&b'\t');
    (ends_cell && !spans_rows).then_some((inside, close + 2 + padding))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str, separator: u8) -> Vec<String> {
        let mut row = Row::default();
        row.split(text.as_bytes(), line_length(text.as_bytes()), separator).unwrap();
        row.texts().map(String::from).collect()
    }

    #[test]
    fn quotes_protect_separators_and_line_breaks() {
        assert_eq!(cells("\"a,b\", \"c\"\"d\" ,e,\nf", b','), ["a,b", "c\"d", "e", ""]);
        assert_eq!(cells("a,\"b\nc\",\"d\"\ne", b','), ["a", "b\nc", "d"]);
        assert_eq!(cells("  \"a b\"   c \nd", b' '), ["a b", "c"]);
    }

    #[test]
    fn stray_quotes_are_text() {
        assert_eq!(cells("a\t\"b\" c\t5\" end", b'\t'), ["a", "\"b\" c", "5\" end"]);
        assert_eq!(cells("a\t\"cut\t1\nb\t5\"\t2", b'\t'), ["a", "\"cut", "1"]);
    }
}
