//! The formats that describe themselves above their values: GCT, RES and GEO's series matrix.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::header::{Format, Header, annotation};
use super::{Annotation, invalid};
use crate::error::Result;
use crate::formats::table::{Row, Table};
use crate::formats::words::plain;

/// How far down a format's first line may be, under comments and then titles.
const SEARCHED_ROWS: usize = 8;

/// Reads the preamble, if there is one, and moves `table` to its first row of values.
pub fn read(table: &mut Table<'_>, wants_annotations: bool) -> Result<Option<Header>> {
    let rows = table.preview()?;
    let searched = rows.iter().take_while(|row| row.is_comment()).count() + SEARCHED_ROWS;
    let find =
        |test: &dyn Fn(&[Row]) -> bool| (0..rows.len().min(searched)).find(|&at| test(&rows[at..]));
    if let Some(start) = find(&starts_gct) {
        table.skip_titles(start);
        read_gct(table, wants_annotations).map(Some)
    } else if let Some(start) = find(&|rows| res_count(rows).is_some()) {
        table.skip_titles(start);
        read_res(table).map(Some)
    } else if let Some(start) = find(&|rows| is_geo_line(&rows[0])) {
        table.skip_titles(start);
        read_geo(table, wants_annotations).map(Some)
    } else {
        Ok(None)
    }
}

fn next_row(table: &mut Table<'_>) -> Result<Row> {
    table.next_if(|_| true)?.ok_or_else(|| invalid("it ends before its values: it is cut short"))
}

fn names(row: &Row) -> Vec<String> {
    row.texts().map(String::from).collect()
}

/// The whole numbers that make up a row, or none if it holds anything else.
fn counts(row: &Row) -> Vec<usize> {
    let text = row.summary();
    let counts = text.split_whitespace().map(|word| word.parse().ok());
    counts.collect::<Option<_>>().unwrap_or_default()
}

fn starts_gct(rows: &[Row]) -> bool {
    matches!(&*rows[0].text(0), "#1.2" | "#1.3")
        && rows.get(1).is_some_and(|sizes| matches!(counts(sizes).len(), 2 | 4))
}

fn read_gct(table: &mut Table<'_>, wants_annotations: bool) -> Result<Header> {
    next_row(table)?;
    let sizes = counts(&next_row(table)?);
    let (gene_facts, sample_facts) =
        if let [_, _, genes, samples] = sizes[..] { (genes, samples) } else { (1, 0) };
    let names = names(&next_row(table)?);
    let mut annotations = Vec::new();
    for _ in 0..sample_facts {
        let row = next_row(table)?;
        annotations.extend(wants_annotations.then(|| annotation(&row)));
    }
    let format = Format {
        id_column: 0,
        leading_columns: gene_facts.saturating_add(1),
        genes: Some(sizes[0]),
        samples: Some(sizes[1]),
        has_end_mark: false,
    };
    Ok(Header { names, annotations, format: Some(format) })
}

/// Where a RES file's count of genes is, below its header and an optional line of descriptions.
fn res_count(rows: &[Row]) -> Option<usize> {
    let is_res = plain(&rows[0].text(0)) == "description" && plain(&rows[0].text(1)) == "accession";
    rows.iter().take(3).position(|row| is_res && counts(row).len() == 1 && row.width() == 1)
}

fn read_res(table: &mut Table<'_>) -> Result<Header> {
    let below = res_count(table.preview()?).unwrap_or_default();
    let names = names(&next_row(table)?);
    let mut genes = None;
    for _ in 0..below {
        genes = counts(&next_row(table)?).first().copied();
    }
    let format =
        Format { id_column: 1, leading_columns: 2, genes, samples: None, has_end_mark: false };
    Ok(Header { names, annotations: Vec::new(), format: Some(format) })
}

fn is_geo_line(row: &Row) -> bool {
    let key = row.text(0).to_ascii_lowercase();
    ["!series_", "!sample_", "!dataset_", "^database"].iter().any(|start| key.starts_with(start))
}

/// Whether a row is the line that closes a GEO table.
pub fn is_end_mark(row: &Row) -> bool {
    row.bytes(0).trim_ascii_start().starts_with(b"!")
        && row.text(0).to_ascii_lowercase().ends_with("_table_end")
}

fn read_geo(table: &mut Table<'_>, wants_annotations: bool) -> Result<Header> {
    let mut facts: IndexMap<String, Vec<String>> = IndexMap::new();
    let mut fields: HashMap<String, usize> = HashMap::default();
    let mut has_end_mark = false;
    // Summaries can run over several lines, so only the header ends the preamble for certain.
    let is_header = |row: &Row| plain(&row.text(0)) == "idref";
    let header = loop {
        let row = next_row(table)?;
        let key = row.text(0);
        if is_header(&row) || has_end_mark && !row.is_comment() {
            break row;
        }
        has_end_mark |= key.to_ascii_lowercase().ends_with("_table_begin");
        if let Some(field) = key.strip_prefix("!Sample_").filter(|_| wants_annotations) {
            let repeats = fields.entry(field.to_owned()).and_modify(|seen| *seen += 1).or_insert(0);
            add_geo_facts(&row, field, *repeats, &mut facts);
        }
    };
    if table.preview()?.first().is_none_or(is_end_mark) {
        return Err(invalid(
            "this series matrix has no values, as is usual for RNA-seq: send the table from the \
             series' supplementary files",
        ));
    }
    let annotations = facts.into_iter().map(|(name, values)| Annotation { name, values }).collect();
    let format =
        Format { id_column: 0, leading_columns: 1, genes: None, samples: None, has_end_mark };
    Ok(Header { names: names(&header), annotations, format: Some(format) })
}

/// Adds a `!Sample_` line, under the names that GEOquery gives. Samples list their
/// characteristics in any order, so each `name: value` cell goes by its own name.
fn add_geo_facts(
    row: &Row,
    field: &str,
    repeats: usize,
    facts: &mut IndexMap<String, Vec<String>>,
) {
    for (column, cell) in row.texts().enumerate().skip(1).filter(|(_, cell)| !cell.is_empty()) {
        let (name, value) =
            match cell.split_once(':').filter(|_| field.starts_with("characteristics")) {
                Some((name, value)) if field.ends_with("ch2") => (format!("{name}:ch2"), value),
                Some((name, value)) => (name.trim().to_owned(), value),
                None if repeats > 0 => (format!("{field}.{repeats}"), &*cell),
                None => (field.to_owned(), &*cell),
            };
        let values = facts.entry(name).or_default();
        values.resize(values.len().max(column + 1), String::new());
        if values[column].is_empty() {
            value.trim().clone_into(&mut values[column]);
        }
    }
}
