//! What the first rows of a pair table hold in each column.

use super::cells::{IsProtein, identifier, is_value, label};
use crate::formats::table::{Row, is_row_numbers};
use crate::formats::words::{is_among, plain};

/// The widest export in use, MITAB 2.8, has 46 columns.
pub const SEARCHED_COLUMNS: usize = 128;

const LONGEST_NAME: usize = 80;

pub struct Column {
    pub index: usize,
    /// The heading, if the table has a header.
    pub heading: Option<String>,
    /// The heading's letters and digits, in lower case.
    pub name: String,
    /// Whether it holds the row numbers that pandas and R write.
    pub is_index: bool,
    /// How many cells hold something, a known protein, a label, and a number or a label.
    pub filled: usize,
    pub proteins: usize,
    pub labels: usize,
    pub values: usize,
}

impl Column {
    pub fn title(&self) -> String {
        let heading = self.heading.clone().filter(|heading| !heading.is_empty());
        heading.unwrap_or_else(|| format!("column {}", self.index + 1))
    }

    pub fn holds_labels(&self) -> bool {
        self.labels > 0 && 3 * self.labels >= 2 * self.filled
    }
}

/// At least two columns.
pub fn describe(header: Option<&Row>, rows: &[&Row], is_protein: IsProtein<'_>) -> Vec<Column> {
    let width = rows.iter().map(|row| row.width()).max().unwrap_or(0).clamp(2, SEARCHED_COLUMNS);
    let is_numbered = width > 2 && rows.iter().all(|row| row.text(0).parse::<usize>().is_ok());
    // R writes no heading above its row numbers.
    let shift = usize::from(is_numbered && header.is_some_and(|header| header.len() + 1 == width));
    let describe = |index: usize| {
        let cells: Vec<_> = rows.iter().map(|row| row.text(index)).collect();
        let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count();
        let heading = header.map(|header| {
            index.checked_sub(shift).map(|at| header.text(at).into_owned()).unwrap_or_default()
        });
        let name: String =
            plain(heading.as_deref().unwrap_or_default()).chars().take(LONGEST_NAME).collect();
        let is_counter = match header {
            Some(_) => name.is_empty() || is_among(&name, "index unnamed0 row no id"),
            None => rows.len() > 2 && is_row_numbers(rows.iter().copied(), 0),
        };
        Column {
            index,
            is_index: index == 0 && is_numbered && is_counter,
            heading,
            name,
            filled: count(&|cell| !cell.is_empty()),
            proteins: count(&|cell| is_protein(identifier(cell, is_protein))),
            labels: count(&|cell| label(cell).is_some()),
            values: count(&is_value),
        }
    };
    // A column that is headed but empty so far may be the labels.
    let headed = header.map_or(0, |header| header.width().min(SEARCHED_COLUMNS));
    (0..width.max(headed)).map(describe).collect()
}
