//! What each column of a matrix holds, judged from its heading and a few of its cells.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashSet;

use super::header::Format;
use super::numbers::Kind;
use crate::error::{Error, Result, listed, quoted};
use crate::formats::headings::Heading;
use crate::formats::table::Row;
use crate::formats::words::plain;

pub struct Column {
    pub index: usize,
    pub name: String,
    pub heading: Heading,
    pub kind: Kind,
}

/// The first rows of a matrix.
pub struct Preview<'a> {
    pub columns: &'a [Column],
    pub rows: &'a [&'a Row],
    /// Whether there are no more rows.
    pub is_whole: bool,
    pub has_header: bool,
    pub format: Option<Format>,
}

impl<'a> Preview<'a> {
    /// The columns that could name the rows.
    pub fn id_candidates(&self) -> impl Iterator<Item = &'a Column> {
        const MOST: usize = 32;
        let rows = self.rows;
        let is_candidate = move |column: &&Column| match column.kind {
            Kind::Text if column.index == 0 || column.heading.is_identifier() => true,
            Kind::Text => !column.is_calls(rows) && !column.has_numbers(rows),
            Kind::Number if column.heading.is_identifier() => true,
            Kind::Number if column.index == 0 => {
                column.heading == Heading::Blank && self.has_header
                    || column.cells(rows).all(|cell| !cell.contains(['.', ',']))
            }
            _ => false,
        };
        self.columns.iter().filter(is_candidate).take(MOST)
    }
}

/// A few rows from all over `rows`: enough to type a column, and cheap when rows are long.
pub fn spread<'a>(rows: &[&'a Row]) -> Vec<&'a Row> {
    const WANTED: usize = 12;
    rows.iter().copied().step_by(rows.len().div_ceil(WANTED).max(1)).collect()
}

/// What most filled cells are in each column, up to the last that has any.
pub fn kinds(rows: &[&Row]) -> Vec<Kind> {
    let mut widths: Vec<_> = rows.iter().map(|row| row.width()).collect();
    widths.sort_unstable();
    let kind = |column: usize| {
        let (mut numbers, mut texts) = (0, 0);
        for row in rows {
            match Kind::of(row.bytes(column)) {
                Kind::Number => numbers += 1,
                Kind::Text => texts += 1,
                Kind::Missing => {}
            }
            if 2 * numbers > rows.len() {
                break;
            }
        }
        match (numbers, texts) {
            (0, 0) => Kind::Missing,
            _ if texts > numbers => Kind::Text,
            _ => Kind::Number,
        }
    };
    // One row with a cell too many is that row's fault, and no column.
    let width = widths.iter().rev().nth(usize::from(widths.len() > 3)).copied().unwrap_or(0);
    (0..width).map(kind).collect()
}

/// Every column that has a heading or holds something.
pub fn describe(names: Vec<String>, rows: &[&Row]) -> Vec<Column> {
    let kinds = kinds(&spread(rows));
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let names = names.into_iter().chain(std::iter::repeat(String::new()));
    let mut longest_first = rows.to_vec();
    longest_first.sort_by_key(|row| Reverse(row.len()));
    let describe = |(index, name): (usize, String)| {
        let kind = kinds.get(index).copied().filter(|&kind| kind != Kind::Missing);
        // A column of occasional notes is empty in the few rows that typed the others.
        let first_filled = || {
            let reaching = longest_first.iter().take_while(|row| index < row.len());
            let mut kinds = reaching.map(|row| Kind::of(row.bytes(index)));
            kinds.find(|&kind| kind != Kind::Missing).unwrap_or(Kind::Missing)
        };
        Column { index, heading: Heading::of(&name), name, kind: kind.unwrap_or_else(first_filled) }
    };
    names.take(named.max(kinds.len())).enumerate().map(describe).collect()
}

impl Column {
    pub fn title(&self) -> String {
        match self.name.as_str() {
            "" => format!("column {}", self.index + 1),
            name => name.to_owned(),
        }
    }

    /// Whether it holds Affymetrix's present, absent and marginal calls.
    pub fn is_calls(&self, rows: &[&Row]) -> bool {
        let is_call = |row: &&Row| matches!(&*row.text(self.index), "P" | "A" | "M" | "");
        self.kind == Kind::Text && spread(rows).iter().all(is_call)
    }

    pub fn cells<'a>(&self, rows: &[&'a Row]) -> impl Iterator<Item = Cow<'a, str>> {
        rows.iter().map(|row| row.text(self.index))
    }

    /// Whether it has too many numbers to be a column of words.
    pub fn has_numbers(&self, rows: &[&Row]) -> bool {
        let rows = spread(rows);
        let is_number = |row: &&&Row| Kind::of(row.bytes(self.index)) == Kind::Number;
        5 * rows.iter().filter(is_number).count() > rows.len()
    }

    /// Whether most cells differ, as identifiers do.
    pub fn is_varied(&self, rows: &[&Row]) -> bool {
        2 * self.distinct(rows) > rows.len()
    }

    pub fn distinct(&self, rows: &[&Row]) -> usize {
        let cells = rows.iter().map(|row| row.bytes(self.index));
        cells.filter(|cell| !cell.is_empty()).collect::<HashSet<_>>().len()
    }

    /// Whether most cells are several words, as descriptions are.
    pub fn is_prose(&self, rows: &[&Row]) -> bool {
        2 * self.cells(rows).filter(|cell| cell.contains(' ')).count() > rows.len()
    }
}

/// The column that `--id-column` names, by heading or by number.
pub fn named<'a>(columns: &'a [Column], wanted: &str) -> Result<&'a Column> {
    let by_name = columns.iter().find(|column| column.name == wanted && column.kind == Kind::Text);
    let by_number = || columns.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    let by_plain_name = || columns.iter().find(|column| plain(&column.name) == plain(wanted));
    by_name.or_else(by_number).or_else(by_plain_name).ok_or_else(|| {
        let names = listed(columns.iter().map(Column::title));
        let detail = format!("--id-column {} is none of its columns: {names}", quoted(wanted));
        Error::unusable("unknown_column", detail)
    })
}
