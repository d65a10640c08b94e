//! The rows of a matrix, streamed into numbers.

use std::cmp::Reverse;

use foldhash::HashSet;
use ndarray::{Array2, ArrayViewMut1};

use super::bands::Bands;
use super::layout::Layout;
use super::numbers::Kind;
use super::preamble::is_end_mark;
use super::{Annotation, GeneIndex, GenesIn, Guide, Matrix, invalid};
use crate::error::{Error, Result, quoted};
use crate::formats::genes::Merge;
use crate::formats::headings::Heading;
use crate::formats::lines::check_decoded;
use crate::formats::table::{Row, Table};
use crate::formats::words::{Tally, is_among, is_missing};
use crate::limits::Limits;

/// What htseq-count and STAR call the reads that they gave to no gene.
const READ_TALLIES: &str = "__no_feature __ambiguous __too_low_aQual __not_aligned \
    __alignment_not_unique N_unmapped N_multimapping N_noFeature N_ambiguous";

pub fn read(
    table: &mut Table<'_>,
    layout: Layout,
    guide: &Guide<'_>,
    genes: &mut GeneIndex<'_>,
    limits: &Limits,
) -> Result<Matrix> {
    let mut body = Body {
        table,
        layout,
        limits,
        rows: 0,
        cells: 0,
        has_ended: false,
        left_out: Tally::default(),
    };
    let values = match body.layout.genes_in {
        GenesIn::Rows => body.read_genes(guide, genes)?,
        GenesIn::Columns => body.read_samples(genes)?,
    };
    body.check_complete()?;
    body.left_out
        .report("left out rows that are totals, notes, facts or unnamed", &mut body.table.warnings);
    let Layout { samples, annotations, units, .. } = body.layout;
    let units = units.map(|units| units.name);
    Ok(Matrix { samples, values, annotations, units, warnings: Vec::new() })
}

struct Body<'a, 'b> {
    table: &'a mut Table<'b>,
    layout: Layout,
    limits: &'a Limits,
    rows: usize,
    cells: usize,
    has_ended: bool,
    left_out: Tally,
}

impl Body<'_, '_> {
    /// Puts the next row of values in `row`, once its length is checked. False at the end.
    fn next(&mut self, row: &mut Row) -> Result<bool> {
        let needed = self.layout.values.last().map_or(0, |last| last + 1);
        let are_rows_counted = self.layout.format.is_some_and(|format| format.genes.is_some());
        while self.table.read(row)? {
            let (width, is_short) = (row.width(), row.len() < needed);
            let is_note = width == 1 && (is_short || row.text(0).contains(' '));
            if is_end_mark(row) {
                self.has_ended = true;
            } else if row.is_comment() && Kind::of(row.bytes(needed - 1)) != Kind::Number {
                continue;
            } else if is_note && !are_rows_counted {
                self.left_out.add(&row.summary());
            } else if is_short && !self.table.is_workbook {
                return Err(self.ragged(row, row.len()));
            } else if width > self.layout.columns.len() && !self.has_remark(row) {
                return Err(self.ragged(row, width));
            } else {
                self.rows += 1;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ragged(&self, row: &Row, cells: usize) -> Error {
        invalid(format!(
            "line {} has {cells} cells where the table has {}: it is cut short, or has a \
             separator too many or too few",
            row.line,
            self.layout.columns.len()
        ))
    }

    /// Whether the cells past the last column are a remark typed beside the table.
    fn has_remark(&self, row: &Row) -> bool {
        let columns = &self.layout.columns;
        let is_words = |at| row.text(at).is_empty() || Kind::of(row.bytes(at)) == Kind::Text;
        columns.last().is_some_and(|last| last.kind != Kind::Text)
            && (columns.len()..row.len()).all(is_words)
    }

    /// Aliases, and a workbook's empty cells, make values that took no bytes in the file.
    fn charge(&mut self, cells: usize) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        self.limits.check_body_bytes(self.cells)
    }

    fn check_complete(&self) -> Result<()> {
        let Some(format) = self.layout.format else { return Ok(()) };
        if format.has_end_mark && !self.has_ended {
            return Err(invalid("it ends before !series_matrix_table_end: it is cut short"));
        }
        match format.genes {
            Some(stated) if stated != self.rows => Err(invalid(format!(
                "it promises {stated} genes above its values, but has {}: it is cut short, or \
                 that number needs correcting",
                self.rows
            ))),
            _ => Ok(()),
        }
    }

    fn read_numbers(&self, row: &Row, columns: &[usize], numbers: &mut [f64]) -> Result<()> {
        let reader = self.layout.numbers;
        for (number, &column) in numbers.iter_mut().zip(columns) {
            *number = match reader.read_short(row, column) {
                Some(value) => value,
                None => reader
                    .read(row.bytes(column))
                    .map_err(|error| self.place(error, row, column))?,
            };
        }
        Ok(())
    }

    #[cold]
    fn place(&self, error: Error, row: &Row, column: usize) -> Error {
        let name = match self.layout.columns[column].name.as_str() {
            "" => String::new(),
            name => format!(" ({})", quoted(name)),
        };
        error.within(format!("line {}, column {}{name}", row.line, column + 1))
    }

    /// Reads a matrix with a row for each gene.
    fn read_genes(&mut self, guide: &Guide<'_>, genes: &mut GeneIndex<'_>) -> Result<Array2<f64>> {
        let mut seen = HashSet::default();
        for sample in &self.layout.samples {
            check_sample(sample, &mut seen).map_err(|error| error.within("the header"))?;
        }
        let units = self.layout.units.as_ref();
        let lengths = units.and_then(|units| units.lengths);
        let is_transcripts = units.is_some_and(|units| units.is_summed);
        let repeats = if is_transcripts { Merge::Sum } else { Merge::Highest };
        let samples = self.layout.values.len();
        let (mut row, mut slots) = (Row::default(), Vec::new());
        let (mut by_gene, mut numbers) = (Bands::new(samples), vec![0.0; samples]);
        while self.next(&mut row)? {
            self.settle_id_column(&row, guide)?;
            let id = row.text(self.layout.ids[0]);
            if guide.is_label(&id) {
                let cells = self.layout.values.iter().map(|&at| row.text(at).into_owned());
                self.layout
                    .annotations
                    .push(Annotation { name: id.to_string(), values: cells.collect() });
                continue;
            }
            if !self.is_gene(&id, &row, guide) {
                continue;
            }
            genes.assign(&id, repeats, &mut slots).map_err(|error| on_line(error, &row))?;
            if slots.is_empty() {
                continue;
            }
            self.charge(slots.len() * samples)?;
            self.read_numbers(&row, &self.layout.values, &mut numbers)?;
            if let Some(column) = lengths {
                let mut length = [0.0];
                self.read_numbers(&row, &[column], &mut length)?;
                let rate = |count: f64| if length[0] >= 1.0 { count / length[0] } else { f64::NAN };
                numbers.iter_mut().for_each(|number| *number = rate(*number));
            }
            for &(slot, merge) in &slots {
                by_gene.merge(slot, merge, &numbers);
            }
        }
        let mut values = by_gene.into_matrix();
        if lengths.is_some() {
            values.rows_mut().into_iter().for_each(scale_to_a_million);
        }
        Ok(values)
    }

    /// Chooses among the possible columns of identifiers, once a model's gene turns up in one.
    fn settle_id_column(&mut self, row: &Row, guide: &Guide<'_>) -> Result<()> {
        let ids = &self.layout.ids;
        if ids.len() > 1 && ids.iter().any(|&column| guide.is_gene(&row.text(column))) {
            let rows = self.table.preview()?;
            let hits = |column| guide.hits(rows.iter().chain([row]).map(|row| row.text(column)));
            let best = ids.iter().copied().min_by_key(|&column| Reverse(hits(column)));
            self.layout.ids = Vec::from_iter(best);
        }
        Ok(())
    }

    fn is_gene(&mut self, id: &str, row: &Row, guide: &Guide<'_>) -> bool {
        if (id.starts_with("__") || id.starts_with("N_")) && is_among(id, READ_TALLIES) {
            return false;
        }
        let is_other = is_missing(id) && id != "nan" || is_no_gene(id) && !guide.is_gene(id);
        if is_other {
            self.left_out.add(&format!("line {}: {}", row.line, row.summary()));
        }
        !is_other
    }

    /// Reads a matrix with a row for each sample.
    fn read_samples(&mut self, genes: &mut GeneIndex<'_>) -> Result<Array2<f64>> {
        let (mut slots, mut steps, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        for &column in &self.layout.values {
            genes.assign(&self.layout.columns[column].name, Merge::Highest, &mut slots)?;
            steps.extend_from_slice(&slots);
            columns.resize(steps.len(), column);
            self.limits.check_body_bytes(size_of_val(&columns[..]))?;
        }
        let mut numbers = vec![0.0; columns.len()];
        let fact =
            |&at: &usize| Annotation { name: self.layout.columns[at].title(), values: Vec::new() };
        self.layout.annotations = self.layout.facts.iter().map(fact).collect();
        let (mut row, mut values, mut seen) = (Row::default(), Vec::new(), HashSet::default());
        while self.next(&mut row)? {
            let name = match self.layout.ids.first() {
                Some(&column) => row.text(column).into_owned(),
                None => format!("row_{}", self.rows),
            };
            if [&*name, &*row.text(0)].into_iter().any(|id| row_heading(id) == Heading::Summary) {
                self.left_out.add(&format!("line {}: {}", row.line, row.summary()));
                continue;
            }
            self.charge(steps.len())?;
            self.limits.check_samples(self.layout.samples.len() + 1)?;
            check_sample(&name, &mut seen).map_err(|error| on_line(error, &row))?;
            self.layout.samples.push(name);
            for (fact, &column) in self.layout.annotations.iter_mut().zip(&self.layout.facts) {
                fact.values.push(row.text(column).into_owned());
            }
            let start = values.len();
            values.resize(start + genes.len(), f64::NAN);
            self.read_numbers(&row, &columns, &mut numbers)?;
            for (&(slot, merge), &number) in steps.iter().zip(&numbers) {
                merge.apply(&mut values[start + slot], number);
            }
        }
        let shape = (self.layout.samples.len(), genes.len());
        Ok(Array2::from_shape_vec(shape, values).expect("each sample has a value for each gene"))
    }
}

/// What the name of a row means. Most are passed over cheaply, since no heading has a digit.
fn row_heading(id: &str) -> Heading {
    let is_word = matches!(id.len(), 3..=12) && !id.bytes().any(|byte| byte.is_ascii_digit());
    if is_word { Heading::of(id) } else { Heading::Other }
}

/// A row of classes that was taken for a gene would give the labels away.
fn is_no_gene(id: &str) -> bool {
    matches!(row_heading(id), Heading::Summary | Heading::Label | Heading::Clinical)
}

fn on_line(error: Error, row: &Row) -> Error {
    error.within(format!("line {}", row.line))
}

fn check_sample(name: &str, seen: &mut HashSet<String>) -> Result<()> {
    check_decoded(name)?;
    if name.is_empty() {
        return Err(invalid("a sample has no name: name it, or remove it"));
    }
    if seen.insert(name.to_owned()) {
        return Ok(());
    }
    let detail = format!("sample {} is there twice: rename one, or remove it", quoted(name));
    Err(Error::unusable("repeated_sample", detail))
}

/// Reads per base into TPM, over the genes that are kept.
fn scale_to_a_million(mut rates: ArrayViewMut1<'_, f64>) {
    let total: f64 = rates.iter().filter(|rate| !rate.is_nan()).map(|rate| rate.abs()).sum();
    if total > 0.0 {
        rates.mapv_inplace(|rate| rate / total * 1e6);
    }
}
