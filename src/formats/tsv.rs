//! Tab-separated output that a spreadsheet cannot mistake for formulas.

use std::io::{self, Write};

/// Rows are passed on in writes of about this size.
const FLUSH_BYTES: usize = 1 << 16;

/// Writes rows a cell at a time. It buffers, so end with [`TsvWriter::finish`].
///
/// ```
/// # use residua::formats::TsvWriter;
/// let mut tsv = TsvWriter::new(Vec::new());
/// tsv.text("=1+1").number(0.25).number(f64::INFINITY).end_row()?;
/// assert_eq!(tsv.finish()?, b"'=1+1\t0.25\tinf\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct TsvWriter<W> {
    output: W,
    buffer: Vec<u8>,
    in_row: bool,
}

impl<W: Write> TsvWriter<W> {
    /// Starts a table.
    pub fn new(output: W) -> Self {
        Self { output, buffer: Vec::new(), in_row: false }
    }

    /// Adds a cell that stays one cell of text, whatever it holds.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let buffer = self.start_cell();
        if is_formula(text) {
            push_cell(buffer, &format!("'{text}"));
        } else {
            push_cell(buffer, text);
        }
        self
    }

    /// Adds a cell of text for each item.
    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, |writer, text| writer.text(text.as_ref()))
    }

    /// Adds an `f32` or `f64`, in the digits that JSON gives it. NaN is `NA`.
    pub fn number(&mut self, number: impl Into<f64> + serde::Serialize + Copy) -> &mut Self {
        let buffer = self.start_cell();
        match number.into() {
            f64::INFINITY => buffer.extend(b"inf"),
            f64::NEG_INFINITY => buffer.extend(b"-inf"),
            value if value.is_nan() => buffer.extend(b"NA"),
            _ => push_number(buffer, number),
        }
        self
    }

    /// Adds a whole number.
    pub fn count(&mut self, count: usize) -> &mut Self {
        push_number(self.start_cell(), count);
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.buffer.push(b'\n');
        self.in_row = false;
        if self.buffer.len() >= FLUSH_BYTES {
            self.output.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Writes what is left, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        self.output.write_all(&self.buffer)?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn start_cell(&mut self) -> &mut Vec<u8> {
        if std::mem::replace(&mut self.in_row, true) {
            self.buffer.push(b'\t');
        }
        &mut self.buffer
    }
}

pub(super) fn push_number(buffer: &mut Vec<u8>, number: impl serde::Serialize) {
    serde_json::to_writer(buffer, &number).expect("a number can be written to memory");
}

/// Appends text, in quotes if it would otherwise break out of its cell.
pub(super) fn push_cell(buffer: &mut Vec<u8>, text: &str) {
    if text.bytes().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r' | b'"')) {
        buffer.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        buffer.extend_from_slice(text.as_bytes());
    }
}

/// Apostrophes are looked past, so that [`unguarded`] can tell ours from the text's own.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// Text without the apostrophe that kept it from being a formula.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
