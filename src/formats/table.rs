//! Any table, delimited or XLSX, as a stream of rows.
//!
//! The first rows are read ahead, so that a reader can work out which are titles and what each
//! column holds. After those, one row is in memory at a time.

mod row;
mod separator;
mod workbook;

use std::collections::VecDeque;
use std::io::Cursor;

pub(super) use row::{Row, WINDOW};

use super::input::Content;
use super::lines::Lines;
use crate::error::{Error, Result, listed};

/// Reading ahead stops at this many rows, or at this many bytes.
const PREVIEW_ROWS: usize = 400;
const PREVIEW_BYTES: usize = 2 << 20;

/// Long rows may take more bytes, to get this far past the header.
const FEWEST_ROWS: usize = 24;

/// The rows of a table that are not blank.
pub(super) struct Table<'a> {
    lines: Lines<'a>,
    pub separator: u8,
    preview: VecDeque<Row>,
    /// Whether it came from a workbook, whose rows stop at their last filled cell.
    pub is_workbook: bool,
    pub warnings: Vec<String>,
}

impl<'a> Table<'a> {
    /// Opens delimited text or a workbook.
    pub fn open(content: Content<'a>) -> Result<Self> {
        if !content.is_zip {
            return Self::from_text(Lines::new(content.stream)?);
        }
        let (text, warnings) = workbook::main_sheet(content)?;
        let table = Self::new(Lines::new(Box::new(Cursor::new(text)))?, b'\t')?;
        Ok(Self { is_workbook: true, warnings, ..table })
    }

    /// Opens delimited text.
    pub fn from_text(mut lines: Lines<'a>) -> Result<Self> {
        skip_long_comment(&mut lines)?;
        let separator = separator::detect(&mut lines)?;
        Self::new(lines, separator)
    }

    fn new(lines: Lines<'a>, separator: u8) -> Result<Self> {
        let mut table = Self {
            lines,
            separator,
            preview: VecDeque::new(),
            is_workbook: false,
            warnings: Vec::new(),
        };
        if table.preview()?.is_empty() {
            return Err(Error::malformed("empty_file", "it is empty"));
        }
        Ok(table)
    }

    /// The next rows, which [`Table::read`] will still give.
    pub fn preview(&mut self) -> Result<&[Row]> {
        let mut bytes: usize = self.preview.iter().map(Row::byte_count).sum();
        let is_enough = |rows: usize, bytes: usize| {
            rows >= PREVIEW_ROWS
                || bytes >= PREVIEW_BYTES && rows >= FEWEST_ROWS
                || bytes >= 16 * PREVIEW_BYTES
        };
        while !is_enough(self.preview.len(), bytes) {
            let mut row = Row::default();
            if !self.read_from_text(&mut row)? {
                break;
            }
            bytes += row.byte_count();
            self.preview.push_back(row);
        }
        Ok(self.preview.make_contiguous())
    }

    /// Puts the next row in `row`. False at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        match self.preview.pop_front() {
            Some(next) => {
                *row = next;
                Ok(true)
            }
            None => self.read_from_text(row),
        }
    }

    /// The next row, if `wanted` accepts it.
    pub fn next_if(&mut self, wanted: impl FnOnce(&Row) -> bool) -> Result<Option<Row>> {
        if self.preview.is_empty() {
            self.preview()?;
        }
        Ok(self.preview.pop_front_if(|row| wanted(row)))
    }

    /// Whether the preview holds every row that is left.
    pub fn is_all_previewed(&mut self) -> Result<bool> {
        self.preview()?;
        Ok(self.lines.current()?.is_none())
    }

    /// Drops the rows above the table proper, with a warning.
    pub fn skip_titles(&mut self, count: usize) {
        note_titles(&self.preview.make_contiguous()[..count], &mut self.warnings);
        self.preview.drain(..count);
    }

    /// The warnings, each under the file's name.
    pub fn into_warnings(self, file: &str) -> Vec<String> {
        self.warnings.into_iter().map(|warning| format!("{file}: {warning}")).collect()
    }

    fn read_from_text(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            row.line = self.lines.number();
            let Some((text, length)) = self.lines.current()? else { return Ok(false) };
            if length == 0 {
                self.lines.advance(0, 0);
                continue;
            }
            let (length, line_breaks) = row.split(text, length, self.separator)?;
            self.lines.advance(length, line_breaks);
            if row.width() > 0 {
                return Ok(true);
            }
        }
    }
}

/// Array software writes hundreds of comment lines, which would fill the preview. The last of them
/// stay, since a header may be among those.
fn skip_long_comment(lines: &mut Lines<'_>) -> Result<()> {
    const KEPT: usize = 50;
    loop {
        let text = lines.ahead(1 << 16)?.split(|&byte| byte == b'\n');
        let is_comment = |line: &&[u8]| matches!(line, [b'#', next, ..] if !next.is_ascii_digit());
        if text.take_while(is_comment).nth(2 * KEPT).is_none() {
            return Ok(());
        }
        for _ in 0..KEPT {
            let length = lines.current()?.map_or(0, |(_, length)| length);
            lines.advance(length, 0);
        }
    }
}

/// Warns that rows above the table were left out, unless they are comments.
pub(super) fn note_titles(rows: &[Row], warnings: &mut Vec<String>) {
    let titles: Vec<_> = rows.iter().filter(|row| !row.is_comment()).map(Row::summary).collect();
    if !titles.is_empty() {
        warnings.push(format!("left out the lines above the table: {}", listed(titles)));
    }
}

/// The value that occurs most often, and how often. The greatest wins a tie.
pub(super) fn commonest(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let longest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
    longest.map_or((0, 0), |run| (run[0], run.len()))
}

/// Whether a column counts the rows from 0 or 1, as pandas and R do when they write a table.
pub(super) fn is_row_numbers<'a>(rows: impl IntoIterator<Item = &'a Row>, column: usize) -> bool {
    let mut numbers = rows.into_iter().map(|row| row.text(column).parse::<usize>());
    let Some(Ok(first @ (0 | 1))) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == Ok(expected))
}
