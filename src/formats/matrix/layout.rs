//! The part that each column of a matrix plays.

mod identifiers;
mod orientation;

use super::columns::{self, Column, Preview};
use super::header::{Format, Header};
use super::numbers::{Kind, Numbers};
use super::units::{self, Units};
use super::{Annotation, GenesIn, Guide, MatrixOptions, invalid};
use crate::error::{Error, Result};
use crate::formats::headings::Heading;
use crate::formats::table::{Row, Table, is_row_numbers};
use crate::formats::words::Tally;

/// Bounds the search for a decimal mark in a table of whole numbers.
const MOST_DECIMAL_CELLS: usize = 10_000;

pub struct Layout {
    pub genes_in: GenesIn,
    pub columns: Vec<Column>,
    /// The columns that could name the rows, best first. Several when it takes a model's gene to
    /// choose, and none when the rows are samples with no names.
    pub ids: Vec<usize>,
    pub values: Vec<usize>,
    /// With genes in rows: the name of each column of values, and facts about each.
    pub samples: Vec<String>,
    pub annotations: Vec<Annotation>,
    /// With genes in columns: those that hold facts about the samples.
    pub facts: Vec<usize>,
    pub numbers: Numbers,
    pub units: Option<Units>,
    pub format: Option<Format>,
}

/// What becomes of a column that does not name the rows.
enum Part {
    Values,
    /// The labels that were asked for.
    Labels,
    /// Left out with no warning, as a known annotation.
    Annotation,
    /// Left out with a warning.
    Other,
    /// Numbers with no heading, which cannot be placed.
    Unnamed,
}

impl Layout {
    pub fn find(
        table: &mut Table<'_>,
        header: Header,
        guide: &Guide<'_>,
        options: &MatrixOptions,
        file: &str,
    ) -> Result<Self> {
        let (is_whole, is_workbook) = (table.is_all_previewed()?, table.is_workbook);
        let is_data = |row: &&Row| !row.is_comment() && row.width() > 1;
        let rows: Vec<_> = table.preview()?.iter().filter(is_data).collect();
        if rows.is_empty() {
            return Err(invalid("it has a header but no rows of values"));
        }
        let mut warnings = Vec::new();
        let (has_header, format) = (!header.names.is_empty(), header.format);
        let columns = columns::describe(header.names, &rows);
        refuse_long_form(&columns)?;
        let preview = Preview { columns: &columns, rows: &rows, is_whole, has_header, format };
        let units = match options.genes_in {
            Some(GenesIn::Columns) => None,
            _ => units::declared(&columns, options.units.as_deref(), &mut warnings)?,
        };
        let genes_in = match options.genes_in {
            Some(genes_in) => genes_in,
            None if format.is_some() || units.is_some() || !has_header => GenesIn::Rows,
            None if header.annotations.iter().any(|row| guide.is_label(&row.name)) => GenesIn::Rows,
            None => orientation::find(&preview, guide)?,
        };
        let ids = match (&options.id_column, genes_in) {
            (Some(wanted), _) => vec![columns::named(&columns, wanted)?.index],
            (None, GenesIn::Rows) => identifiers::of_genes(&preview, guide, &mut warnings)?,
            (None, GenesIn::Columns) => Vec::from_iter(identifiers::of_samples(&preview, guide)),
        };
        let only_column = units.as_ref().and_then(|units| units.only_column);
        let (values, facts) = match only_column {
            Some(column) => (vec![column], Vec::new()),
            None => share_out(&preview, guide, genes_in, &ids, &mut warnings)?,
        };
        let samples = match genes_in {
            GenesIn::Columns => Vec::new(),
            GenesIn::Rows if only_column.is_some() => vec![stem(file)],
            GenesIn::Rows => name_samples(&preview, &values, file)?,
        };
        let cells = rows.iter().flat_map(|row| values.iter().map(|&at| row.bytes(at)));
        let numbers = match options.decimal {
            None => Numbers::detect(cells.take(MOST_DECIMAL_CELLS), is_workbook)?,
            decimal => Numbers { decimal },
        };

        let mut text_rows = Tally::default();
        let is_unasked = |row: &&Annotation| format.is_none() && !guide.is_label(&row.name);
        header.annotations.iter().filter(is_unasked).for_each(|row| text_rows.add(&row.name));
        text_rows.report("rows of text that are not taken as values", &mut warnings);
        let is_wanted = genes_in == GenesIn::Rows && guide.wants_annotations();
        let annotations = header.annotations.into_iter().filter(|_| is_wanted);
        let annotations = annotations.map(|row| row.select(&values)).collect();
        table.warnings.extend(warnings);
        Ok(Self {
            genes_in,
            columns,
            ids,
            values,
            samples,
            annotations,
            facts,
            numbers,
            units,
            format,
        })
    }
}

/// A row for each sample and gene would pass for one sample with every gene repeated.
fn refuse_long_form(columns: &[Column]) -> Result<()> {
    const WIDEST: usize = 8;
    let has = |heading| {
        columns.iter().any(|column| column.heading == heading && column.kind == Kind::Text)
    };
    if columns.len() <= WIDEST && has(Heading::Sample) && has(Heading::Gene) {
        return Err(invalid(
            "it has a column of samples and a column of genes: pivot it into a matrix, with a row \
             for each gene and a column for each sample",
        ));
    }
    Ok(())
}

/// The columns of values, and those of facts about the samples.
fn share_out(
    preview: &Preview<'_>,
    guide: &Guide<'_>,
    genes_in: GenesIn,
    ids: &[usize],
    warnings: &mut Vec<String>,
) -> Result<(Vec<usize>, Vec<usize>)> {
    let (mut values, mut facts, mut others) = (Vec::new(), Vec::new(), Tally::default());
    let what = if genes_in == GenesIn::Rows { "sample" } else { "gene" };
    for column in preview.columns.iter().filter(|column| !ids.contains(&column.index)) {
        let part = match genes_in {
            GenesIn::Rows => part_among_samples(column, preview, guide),
            GenesIn::Columns => part_among_genes(column, guide),
        };
        match part {
            Part::Values => values.push(column.index),
            Part::Labels => facts.push(column.index),
            Part::Annotation => {}
            Part::Other => {
                others.add(&column.title());
                facts.extend(guide.wants_annotations().then_some(column.index));
            }
            Part::Unnamed => return Err(unnamed(column, what)),
        }
    }
    if values.is_empty() {
        return Err(invalid("it has no column of values beside its identifiers"));
    }
    others.report(&format!("columns that are not taken as {what}s"), warnings);
    Ok((values, facts))
}

fn part_among_samples(column: &Column, preview: &Preview<'_>, guide: &Guide<'_>) -> Part {
    let leading = preview.format.map_or(0, |format| format.leading_columns);
    let is_promised = preview.format.is_some_and(|format| format.samples.is_some());
    let is_first = column.index == 0;
    match (column.heading, column.kind) {
        _ if column.index < leading => Part::Annotation,
        (Heading::Blank, Kind::Missing) => Part::Annotation,
        (Heading::Blank, Kind::Number) if preview.has_header && is_first => Part::Annotation,
        (Heading::Blank, Kind::Number) if preview.has_header => Part::Unnamed,
        (_, Kind::Number) if is_promised => Part::Values,
        (Heading::Gene | Heading::Identifier | Heading::Annotation, _) => Part::Annotation,
        (_, Kind::Text) if column.is_calls(preview.rows) => Part::Annotation,
        // A sample's text is then reported cell by cell.
        (Heading::Other | Heading::Summary, _) if guide.is_sample(&column.name) => Part::Values,
        (Heading::Other, Kind::Text) if is_promised || column.has_numbers(preview.rows) => {
            Part::Values
        }
        (_, Kind::Text) | (Heading::Summary, _) => Part::Other,
        _ if is_first && is_row_numbers(preview.rows.iter().copied(), 0) => Part::Other,
        _ => Part::Values,
    }
}

fn part_among_genes(column: &Column, guide: &Guide<'_>) -> Part {
    match (column.heading, column.kind) {
        _ if guide.is_label(&column.name) => Part::Labels,
        (Heading::Other, Kind::Number | Kind::Missing) => Part::Values,
        _ if guide.is_gene(&column.name) => Part::Values,
        (Heading::Blank, Kind::Number) if column.index > 0 => Part::Unnamed,
        (Heading::Blank, Kind::Number | Kind::Missing) => Part::Annotation,
        _ => Part::Other,
    }
}

fn unnamed(column: &Column, what: &str) -> Error {
    invalid(format!(
        "column {} has values but no {what}'s name above them: name it, or remove it. If numbers \
         have decimal commas, separate the cells with tabs or semicolons",
        column.index + 1
    ))
}

fn name_samples(preview: &Preview<'_>, values: &[usize], file: &str) -> Result<Vec<String>> {
    let promised = preview.format.and_then(|format| format.samples);
    if let Some(promised) = promised.filter(|&promised| promised != values.len()) {
        return Err(invalid(format!(
            "its second line promises {promised} samples, but it has {}: correct whichever is wrong",
            values.len()
        )));
    }
    let name = |&at: &usize| match (preview.has_header, values.len()) {
        (true, _) => preview.columns[at].name.clone(),
        (false, 1) => stem(file),
        (false, _) => format!("column_{}", at + 1),
    };
    Ok(values.iter().map(name).collect())
}

/// A file's name without its folder and extensions, which names a lone sample.
fn stem(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let name = name.rsplit_once('.').map_or(name, |(stem, _extension)| stem);
    let name = name.trim_end_matches(".genes").trim_end_matches(".isoforms");
    if name.is_empty() { "sample" } else { name }.to_owned()
}
