//! Which column names the rows of a matrix.

use std::cmp::Reverse;

use crate::error::{Result, listed, quoted};
use crate::formats::headings::Heading;
use crate::formats::matrix::columns::{Column, Preview};
use crate::formats::matrix::numbers::Kind;
use crate::formats::matrix::{Guide, ambiguous};

/// The columns that could hold the genes' identifiers, best first.
///
/// For a model there may be several, and its genes choose when they turn up.
pub fn of_genes(
    preview: &Preview<'_>,
    guide: &Guide<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let rows = preview.rows;
    let is_bare_numbers =
        |column: &Column| column.kind == Kind::Number && !column.heading.is_identifier();
    let is_description =
        |column: &Column| column.heading == Heading::Annotation || column.is_prose(rows);
    let mut candidates: Vec<_> = preview.id_candidates().collect();
    candidates.sort_by_cached_key(|column| {
        let is_fixed = preview.format.is_some_and(|format| format.id_column == column.index);
        let has_genes = guide.is_for_model() && guide.hits(column.cells(rows)) > 0;
        let doubts = (!column.is_varied(rows), is_description(column), is_bare_numbers(column));
        (!is_fixed, !has_genes, doubts)
    });
    let Some((best, rest)) = candidates.split_first() else {
        return Err(ambiguous(
            "no column holds gene identifiers: name it with --id-column, or pass --genes-in \
             columns if the header names the genes",
        ));
    };
    let rivals = rest.iter().filter(|column| {
        column.heading.is_identifier() || !is_bare_numbers(column) && column.is_varied(rows)
    });
    if guide.is_for_model() {
        return Ok([best].into_iter().chain(rivals).map(|column| column.index).collect());
    }
    let rivals: Vec<_> = rivals.filter(|column| !is_description(column)).collect();
    if preview.format.is_none() && !rivals.is_empty() {
        warnings.push(format!(
            "named the genes by {}; --id-column can choose {}",
            quoted(&best.title()),
            listed(rivals.iter().map(|column| column.title()))
        ));
    }
    Ok(vec![best.index])
}

/// The column that names the samples, if any does.
pub fn of_samples(preview: &Preview<'_>, guide: &Guide<'_>) -> Option<usize> {
    let rows = preview.rows;
    let labelled =
        |column: &Column| if guide.is_for_model() { 0 } else { guide.hits(column.cells(rows)) };
    let could_name = |column: &&Column| match (column.heading, column.kind) {
        _ if guide.is_label(&column.name) || guide.is_gene(&column.name) => false,
        (Heading::Label | Heading::Clinical, _) => false,
        (Heading::Other, Kind::Number) => 2 * labelled(column) > rows.len(),
        (Heading::Other, _) => column.is_varied(rows),
        _ => true,
    };
    let best = preview.id_candidates().filter(could_name).min_by_key(|column| {
        let is_counter = column.heading == Heading::Blank && column.kind == Kind::Number;
        // A patient may have several samples, but a repeated sample is an error to report.
        let is_sample = column.name.to_lowercase().contains("sample");
        let repeats = !is_sample && column.distinct(rows) < rows.len();
        (labelled(column) == 0, is_counter, Reverse(labelled(column)), repeats)
    });
    best.map(|column| column.index)
}
