//! The part that each column of a matrix plays.

mod guide;

use std::cmp::Reverse;

pub use guide::Guide;
use guide::Preview;

use super::columns::{self, Column};
use super::header::{Format, Header};
use super::numbers::{Kind, Numbers};
use super::units::{self, Units};
use super::{Annotation, GenesIn, MatrixOptions, ambiguous, invalid};
use crate::error::{Result, quoted};
use crate::formats::headings::Heading;
use crate::formats::table::{Row, Table, is_row_numbers};
use crate::formats::words::{Tally, listed};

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
        let preview = Preview { columns: &columns, rows: &rows, is_whole };
        let units = match options.genes_in {
            Some(GenesIn::Columns) => None,
            _ => units::declared(&columns, options.units.as_deref(), &mut warnings)?,
        };
        let genes_in = match options.genes_in {
            Some(genes_in) => genes_in,
            None if format.is_some() || units.is_some() || !has_header => GenesIn::Rows,
            None => guide.orientation(&preview)?,
        };
        let ids = match (&options.id_column, genes_in) {
            (Some(wanted), _) => vec![columns::named(&columns, wanted)?.index],
            (None, GenesIn::Rows) => gene_columns(&preview, guide, format, &mut warnings)?,
            (None, GenesIn::Columns) => Vec::from_iter(sample_column(&preview, guide)),
        };
        let mut layout = Self {
            genes_in,
            columns: Vec::new(),
            ids,
            values: Vec::new(),
            samples: Vec::new(),
            annotations: header.annotations,
            facts: Vec::new(),
            numbers: Numbers { decimal: options.decimal },
            units,
            format,
        };
        match genes_in {
            GenesIn::Rows => {
                layout.find_samples(&preview, guide, has_header, file, &mut warnings)?
            }
            GenesIn::Columns => layout.find_genes(&preview, guide, &mut warnings)?,
        }
        if layout.values.is_empty() {
            return Err(invalid("it has no column of values beside its identifiers"));
        }
        if options.decimal.is_none() {
            let values = &layout.values;
            let cells = rows.iter().flat_map(|row| values.iter().map(|&at| row.bytes(at)));
            layout.numbers = Numbers::detect(cells.take(MOST_DECIMAL_CELLS), is_workbook)?;
        }
        layout.take_annotation_rows(guide, &mut warnings);
        table.warnings.extend(warnings);
        Ok(Self { columns, ..layout })
    }

    /// With genes in rows, picks out the columns that are samples.
    fn find_samples(
        &mut self,
        preview: &Preview<'_>,
        guide: &Guide<'_>,
        has_header: bool,
        file: &str,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if let Some(column) = self.units.as_ref().and_then(|units| units.only_column) {
            (self.values, self.samples) = (vec![column], vec![stem(file)]);
            return Ok(());
        }
        let leading = self.format.map_or(0, |format| format.leading_columns);
        let is_counted = self.format.is_some_and(|format| format.samples.is_some());
        let (mut texts, mut summaries) = (Tally::default(), Tally::default());
        for column in preview.columns.iter().skip(leading) {
            let is_promised = is_counted && column.heading != Heading::Blank;
            match (column.heading, column.kind) {
                _ if self.ids.contains(&column.index) => {}
                _ if is_promised
                    && (column.kind != Kind::Text || column.heading == Heading::Other) =>
                {
                    self.values.push(column.index)
                }
                (Heading::Gene | Heading::Identifier | Heading::Annotation, _) => {}
                (Heading::Blank, Kind::Missing) => {}
                (_, Kind::Text) if column.is_calls(preview.rows) => {}
                (Heading::Other, Kind::Text) if guide.is_sample(&column.name) => {
                    self.values.push(column.index);
                }
                (_, Kind::Text) => texts.add(&column.title()),
                (Heading::Summary, _) if !guide.is_sample(&column.name) => {
                    summaries.add(&column.name)
                }
                (Heading::Blank, _) if column.index == 0 && has_header => {}
                _ if column.index == 0 && is_row_numbers(preview.rows.iter().copied(), 0) => {
                    summaries.add(&column.title())
                }
                (Heading::Blank, _) if has_header => return Err(unnamed(column, "sample")),
                _ => self.values.push(column.index),
            }
        }
        texts.report("left out columns of text", warnings);
        summaries.report("left out columns that are no samples", warnings);
        let name = |&at: &usize| match (has_header, self.values.len()) {
            (true, _) => preview.columns[at].name.clone(),
            (false, 1) => stem(file),
            (false, _) => format!("column_{}", at + 1),
        };
        self.samples = self.values.iter().map(name).collect();
        match self.format.and_then(|format| format.samples) {
            Some(stated) if stated != self.samples.len() => Err(invalid(format!(
                "its second line promises {stated} samples, but its header names {}: correct \
                 whichever is wrong",
                self.samples.len()
            ))),
            _ => Ok(()),
        }
    }

    /// With genes in columns, picks out the columns that are genes.
    fn find_genes(
        &mut self,
        preview: &Preview<'_>,
        guide: &Guide<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut left_out = Tally::default();
        for column in preview.columns.iter().filter(|column| !self.ids.contains(&column.index)) {
            match (column.heading, column.kind) {
                _ if guide.is_label(&column.name) => self.facts.push(column.index),
                _ if guide.is_gene(&column.name) => self.values.push(column.index),
                (Heading::Blank, Kind::Number) if column.index > 0 => {
                    return Err(unnamed(column, "gene"));
                }
                (Heading::Blank, Kind::Number | Kind::Missing) => {}
                (Heading::Other, Kind::Number | Kind::Missing) => self.values.push(column.index),
                // GC is a gene as well as a heading.
                (Heading::Annotation, Kind::Number) if column.name.len() <= 2 => {
                    self.values.push(column.index);
                }
                _ => {
                    left_out.add(&column.title());
                    self.facts.extend(guide.wants_annotations().then_some(column.index));
                }
            }
        }
        left_out.report("columns that are not taken as genes", warnings);
        Ok(())
    }

    /// Lines up the rows of text near the header with the samples, or drops them.
    fn take_annotation_rows(&mut self, guide: &Guide<'_>, warnings: &mut Vec<String>) {
        let mut rows = Tally::default();
        for row in self.annotations.iter().filter(|row| !guide.is_label(&row.name)) {
            rows.add(&row.name);
        }
        if self.format.is_none() {
            rows.report("rows of text that are not taken as values", warnings);
        }
        if self.genes_in == GenesIn::Columns || !guide.wants_annotations() {
            self.annotations.clear();
        }
        for Annotation { values, .. } in &mut self.annotations {
            let cell = |&at: &usize| values.get(at).cloned().unwrap_or_default();
            *values = self.values.iter().map(cell).collect();
        }
    }
}

/// Bounds the search for a decimal mark in a table of whole numbers.
const MOST_DECIMAL_CELLS: usize = 20_000;

/// The columns that could hold the genes' identifiers, best first.
fn gene_columns(
    preview: &Preview<'_>,
    guide: &Guide<'_>,
    format: Option<Format>,
    warnings: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let rows = preview.rows;
    let is_unlikely = |column: &Column| {
        let is_counter = column.kind == Kind::Number && !column.heading.is_identifier();
        (is_counter, column.heading == Heading::Annotation || column.is_prose(rows))
    };
    let mut candidates: Vec<_> = preview.id_candidates().collect();
    candidates.sort_by_cached_key(|column| {
        let is_fixed = format.is_some_and(|format| format.id_column == column.index);
        (!is_fixed, 2 * column.distinct(rows) <= rows.len(), is_unlikely(column))
    });
    let Some(best) = candidates.first() else {
        return Err(ambiguous(
            "no column holds gene identifiers: name it with --id-column, or pass --genes-in \
             columns if the header names the genes",
        ));
    };
    if let Guide::Genes(_) = guide {
        let is_rival = |column: &&&Column| {
            let is_varied = column.kind == Kind::Text && 2 * column.distinct(rows) > rows.len();
            column.index == best.index || column.heading.is_identifier() || is_varied
        };
        return Ok(candidates.iter().filter(is_rival).map(|column| column.index).collect());
    }
    let others = candidates[1..].iter().filter(|column| is_unlikely(column) == (false, false));
    let others: Vec<_> = others.filter(|column| 2 * column.distinct(rows) > rows.len()).collect();
    if format.is_none() && !others.is_empty() {
        warnings.push(format!(
            "named the genes by {}; --id-column can choose {}",
            quoted(&best.title()),
            listed(others.iter().map(|column| column.title()))
        ));
    }
    Ok(vec![best.index])
}

/// The column that names the samples, if any does.
fn sample_column(preview: &Preview<'_>, guide: &Guide<'_>) -> Option<usize> {
    let rows = preview.rows;
    let hits = |column: &Column| match guide {
        Guide::Samples(_) => guide.hits(rows.iter().map(|row| row.text(column.index))),
        _ => 0,
    };
    let could_name = |column: &&Column| match (column.heading, column.kind) {
        _ if guide.is_label(&column.name) || guide.is_gene(&column.name) => false,
        (Heading::Label | Heading::Clinical, _) => false,
        (Heading::Other, Kind::Number) => 2 * hits(column) > rows.len(),
        (Heading::Other, _) => 2 * column.distinct(rows) > rows.len(),
        _ => true,
    };
    let best = preview.id_candidates().filter(could_name).min_by_key(|column| {
        let is_counter = column.heading == Heading::Blank && column.kind == Kind::Number;
        let hits = hits(column);
        (
            hits == 0,
            is_counter,
            Reverse(hits),
            column.distinct(rows) < rows.len() && !column.name.to_lowercase().contains("sample"),
        )
    });
    best.map(|column| column.index)
}

fn unnamed(column: &Column, what: &str) -> crate::error::Error {
    invalid(format!(
        "column {} has values but no {what}'s name above them: name it, or remove it. If numbers \
         have decimal commas, separate the cells with tabs or semicolons",
        column.index + 1
    ))
}

/// A file's name without its folder and extensions, which names a lone sample.
fn stem(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let name = name.rsplit_once('.').map_or(name, |(stem, _extension)| stem);
    let name = name.trim_end_matches(".genes").trim_end_matches(".isoforms");
    if name.is_empty() { "sample" } else { name }.to_owned()
}
