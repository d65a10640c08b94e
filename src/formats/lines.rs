//! Text, a line at a time, with any line end and some sight of what follows.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::{Stream, unreadable};
use crate::error::{Error, Result, quoted};

/// The least that is read at once, and that can be seen past the current line.
const CHUNK_BYTES: usize = 1 << 16;

/// A stream of lines. Memory is that of the longest line.
pub(super) struct Lines<'a> {
    stream: Stream<'a>,
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    number: usize,
}

impl<'a> Lines<'a> {
    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn new(stream: Stream<'a>) -> Result<Self> {
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
        let mut lines =
            Self { stream: Box::new(text), buffer: Vec::new(), start: 0, ended: false, number: 1 };
        if memchr::memchr(0, lines.ahead(CHUNK_BYTES)?).is_some() {
            return Err(Error::malformed(
                "not_text",
                "it is not text: save it as UTF-8 (or a table as XLSX), compressed with gzip or \
                 not at all",
            ));
        }
        Ok(lines)
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The text from the current line on: at least `wanted` bytes, unless it ends sooner.
    pub fn ahead(&mut self, wanted: usize) -> Result<&[u8]> {
        if !self.ended && self.buffer.len() - self.start < wanted {
            self.buffer.drain(..self.start);
            self.start = 0;
            let more = wanted - self.buffer.len() + 2 * CHUNK_BYTES;
            self.buffer.reserve(more);
            let read = self.stream.by_ref().take(more as u64).read_to_end(&mut self.buffer);
            self.ended = read.map_err(unreadable)? < more;
        }
        Ok(&self.buffer[self.start..])
    }

    /// The text from the current line on, and the length of that line. `None` at the end.
    pub fn current(&mut self) -> Result<Option<(&[u8], usize)>> {
        let mut length = 0;
        loop {
            let text = self.ahead(length + 1)?;
            let end = line_length(&text[length..]);
            length += end;
            if length < text.len() || end == 0 {
                break;
            }
        }
        let text = self.ahead(length + CHUNK_BYTES)?;
        Ok((!text.is_empty()).then_some((text, length)))
    }

    /// Moves past `length` bytes, which hold `line_breaks` of them, and the line end that follows.
    pub fn advance(&mut self, length: usize, line_breaks: usize) {
        self.start += length;
        self.start += match self.buffer[self.start..] {
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        self.number += line_breaks + 1;
    }
}

/// The length of the first line of `text`.
pub(super) fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Text without the white space and invisible marks that editors and web pages leave around it.
pub(super) fn trim(text: &str) -> &str {
    if let [first, .., last] = text.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|edge: char| edge.is_whitespace() || matches!(edge, '\u{feff}' | '\u{200b}'))
}

/// Whether a line is a remark, or the fence around text that was copied from Markdown.
pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("```")
}

/// Refuses a name that lost letters in decoding: it would be shown wrong, or equal another.
pub(super) fn check_decoded(name: &str) -> Result<()> {
    if !name.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    let detail = format!("{} is not UTF-8 text: save the file with that encoding", quoted(name));
    Err(Error::malformed("not_text", detail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_any_length_and_end_are_numbered() {
        let long = "x".repeat(7 * CHUNK_BYTES);
        let text = format!("a\r\n\n{long}\rb");
        let mut lines = Lines::new(Box::new(text.as_bytes())).unwrap();
        let mut seen = Vec::new();
        while let Some((_, length)) = lines.current().unwrap() {
            seen.push((lines.number(), length));
            lines.advance(length, 0);
        }
        assert_eq!(seen, [(1, 1), (2, 0), (3, long.len()), (4, 1)]);
    }
}
