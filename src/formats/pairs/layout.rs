//! Where a pair table's header, proteins and labels are, judged from its first rows.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::PairLabels;
use super::cells::{IsProtein, are_twins, identifier, is_protein_heading, is_value};
use super::columns::{self, Column, SEARCHED_COLUMNS};
use super::labels::{self, LabelColumn, is_label_heading};
use crate::error::{Error, Result, listed, quoted};
use crate::formats::table::{Row, Table, commonest};

pub struct Layout {
    pub proteins: [usize; 2],
    pub label: Option<LabelColumn>,
    header: Option<Row>,
}

impl Layout {
    /// Works out the layout, and moves `table` past its titles.
    pub fn find(table: &mut Table<'_>, is_protein: IsProtein, labels: PairLabels) -> Result<Self> {
        let rows = table.preview()?;
        let (start, has_header) = find_start(rows, is_protein);
        let header = has_header.then(|| rows[start].clone());
        let data = rows[start + usize::from(has_header)..].iter();
        let data: Vec<_> = data.filter(|row| !row.is_comment()).collect();
        let columns = columns::describe(header.as_ref(), &data, is_protein);
        let is_mitab = data.first().is_some_and(|row| {
            row.len() >= 15 && row.text(0).contains(':') && row.text(1).contains(':')
        });
        let proteins = find_proteins(&columns, is_mitab)?;
        table.skip_titles(start);
        if let Some(header) = header.as_ref().filter(|row| !is_named_header(row)) {
            let text = quoted(&header.summary());
            table.warnings.push(format!("took line {}, {text}, as the header", header.line));
        }
        let label = match labels {
            PairLabels::Ignore => None,
            PairLabels::Read if is_mitab => labels::of_mitab(&columns),
            PairLabels::Read => labels::find(&columns, proteins, &mut table.warnings)?,
        };
        Ok(Self { proteins, label, header })
    }

    /// Whether a row is the header, which recurs in files that were joined together.
    pub fn is_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| header.texts().eq(row.texts()))
    }
}

fn searched(row: &Row) -> impl Iterator<Item = Cow<'_, str>> {
    row.texts().take(SEARCHED_COLUMNS)
}

fn is_named_header(row: &Row) -> bool {
    searched(row).filter(|cell| is_protein_heading(cell)).count() >= 2
        || searched(row).any(|cell| is_label_heading(&cell))
}

/// Whether a row is a pair, or a faulty one, rather than a title, header or comment.
fn has_protein(row: &Row, is_protein: IsProtein<'_>) -> bool {
    let first = row.text(0);
    if row.is_comment() {
        return is_protein(&first);
    }
    let is_typed = row.width() == 1 && first.split([' ', ',', ';']).next().is_some_and(is_protein);
    (is_typed || searched(row).any(|cell| is_protein(identifier(&cell, is_protein))))
        && !searched(row).any(|cell| is_label_heading(&cell))
}

/// The first row that is no title, and whether it is a header.
///
/// A row is a header only on evidence, so that a first pair with misspelt proteins is reported.
fn find_start(rows: &[Row], is_protein: IsProtein<'_>) -> (usize, bool) {
    let known = rows.iter().position(|row| has_protein(row, is_protein));
    let above = &rows[..known.unwrap_or(rows.len())];
    let width = commonest(rows.iter().filter(|row| !row.is_comment()).map(Row::width)).0;
    let is_tabular = |row: &Row| row.filled().nth(1).is_some();
    let is_words =
        |row: &Row| is_tabular(row) && !searched(row).any(|cell| cell.parse::<f64>().is_ok());
    let is_prose = |row: &Row| row.is_comment() && row.width() > width + 1;
    let named =
        above.iter().rposition(|row| is_words(row) && is_named_header(row) && !is_prose(row));
    // Failing that, it has a word where the pairs have a number or a label.
    let pair = &rows[known.unwrap_or(rows.len() - 1)];
    let heads_values = |row: &Row| {
        let heads = |(cell, below): (Cow<str>, Cow<str>)| {
            !cell.is_empty() && !is_value(&cell) && is_value(&below)
        };
        !row.is_comment() && row.width() + 1 >= width && searched(row).zip(pair.texts()).any(heads)
    };
    match named.or_else(|| above.iter().rposition(|row| is_words(row) && heads_values(row))) {
        Some(header) => (header, true),
        None => {
            let first = above.iter().position(|row| is_tabular(row) && !row.is_comment());
            (first.or(known).unwrap_or(0), false)
        }
    }
}

fn find_proteins(columns: &[Column], is_mitab: bool) -> Result<[usize; 2]> {
    // Exports name each protein several ways, so the two best columns may be the same side.
    let pairs = columns.iter().flat_map(|a| columns.iter().map(move |b| (a, b)));
    let twins = pairs.filter(|(a, b)| match is_mitab {
        true => matches!((a.index, b.index), (0, 1) | (2, 3) | (4, 5)),
        false => are_twins(&a.name, &b.name),
    });
    let most = columns.iter().map(|column| column.proteins).max().unwrap_or(0);
    let best =
        twins.min_by_key(|(a, b)| (Reverse(a.proteins + b.proteins), !is_protein_heading(&a.name)));
    if let Some((a, b)) = best.filter(|(a, b)| 2 * (a.proteins + b.proteins) >= most) {
        return Ok([a.index, b.index]);
    }
    let mut ranked: Vec<_> = columns.iter().collect();
    let is_unlikely = |column: &Column| column.is_index || column.holds_labels();
    ranked.sort_by_key(|column| {
        (is_unlikely(column), Reverse(column.proteins), column.values == column.filled)
    });
    if let [a, b, c, ..] = ranked[..]
        && !is_unlikely(c)
        && 2 * c.proteins > b.proteins
    {
        let detail = format!(
            "{} all hold proteins: head the two that make the pair protein_a and protein_b",
            listed([a, b, c].map(Column::title))
        );
        return Err(Error::unusable("ambiguous_table", detail));
    }
    let (a, b) = (ranked[0].index, ranked[1].index);
    Ok([a.min(b), a.max(b)])
}
