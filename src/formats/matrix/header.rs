//! The header of a plain table, among titles, comments and rows of annotation.

use std::borrow::Cow;

use foldhash::HashSet;

use super::columns::{kinds, spread};
use super::numbers::Kind;
use super::{Annotation, Guide, invalid};
use crate::error::{Result, quoted};
use crate::formats::headings::Heading;
use crate::formats::table::{Row, Table, is_row_numbers};

/// Everything above the values.
#[derive(Default)]
pub struct Header {
    /// The heading of each column. Empty when the table has no header.
    pub names: Vec<String>,
    /// Rows of text, by column: a name, and a cell for each.
    pub annotations: Vec<Annotation>,
    /// Set by the formats that fix where things are. All have genes in rows.
    pub format: Option<Format>,
}

/// What a format with a preamble promises.
#[derive(Clone, Copy)]
pub struct Format {
    pub id_column: usize,
    /// The columns before the first sample.
    pub leading_columns: usize,
    pub genes: Option<usize>,
    pub samples: Option<usize>,
    /// Whether a line marks the table's end.
    pub has_end_mark: bool,
}

/// Finds the header of a table with no preamble, and moves `table` to its first row of values.
pub fn find(table: &mut Table<'_>, guide: &Guide<'_>) -> Result<Header> {
    let rows = table.preview()?;
    let has_number = |row: &&Row| (0..row.len()).any(|at| Kind::of(row.bytes(at)) == Kind::Number);
    let numbered: Vec<_> = rows.iter().filter(|row| !row.is_comment()).filter(has_number).collect();
    // Titles and the header are in the first half.
    let kinds = kinds(&spread(&numbered[numbered.len() / 2..]));
    let numeric: Vec<_> = (0..kinds.len()).filter(|&at| kinds[at] == Kind::Number).collect();
    if numeric.is_empty() {
        let last = &rows[rows.len() - 1];
        return Err(invalid(format!(
            "it has no column of numbers (line {} is {}): an expression table has a header, then \
             identifiers and values, separated by tabs, commas or semicolons",
            last.line,
            quoted(&last.summary())
        )));
    }
    let shape = Shape { numeric: &numeric, kinds: &kinds, guide };
    let (position, first_values) = shape.locate(rows);
    let Some(position) = position else {
        table.skip_titles(first_values);
        return Ok(Header::default());
    };
    let mut names: Vec<_> = rows[position].texts().map(String::from).collect();
    names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
    let shift = shape.is_one_short(&rows[position], &rows[first_values.max(position + 1)..]);
    if shift {
        names.insert(0, String::new());
    }

    let is_unsure = position == first_values && !shift && Heading::of(&names[0]) == Heading::Other;
    let doubt = (is_unsure && !shape.has_id_heading(&rows[position]))
        .then(|| format!("took the numbers on line {} as the header", rows[position].line));

    let mut text_rows = Vec::new();
    let is_full = |row: &Row| shape.is_covered_by(row) && !row.is_comment() && numeric.len() > 2;
    let titles = rows[..position].iter().rposition(|row| !is_full(row)).map_or(0, |last| last + 1);
    table.skip_titles(titles);
    table.warnings.extend(doubt);
    for _ in titles..position {
        text_rows.extend(table.next_if(|_| true)?);
    }
    table.next_if(|_| true)?;
    while let Some(row) = table.next_if(|row| shape.is_text(row) && !shape.is_known(row))? {
        text_rows.push(row);
    }
    Ok(Header { names, annotations: text_rows.iter().map(annotation).collect(), format: None })
}

/// A row of facts about the samples, named by its first cell.
pub fn annotation(row: &Row) -> Annotation {
    let name = Some(row.text(0)).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("line {}", row.line), String::from);
    Annotation { name, values: row.texts().map(String::from).collect() }
}

/// What the rows of values look like.
struct Shape<'a> {
    kinds: &'a [Kind],
    numeric: &'a [usize],
    guide: &'a Guide<'a>,
}

impl Shape<'_> {
    fn count(&self, row: &Row, kind: Kind) -> usize {
        const ENOUGH: usize = 64;
        let columns = self.numeric.iter().rev().take(ENOUGH);
        columns.filter(|&&column| Kind::of(row.bytes(column)) == kind).count()
    }

    fn is_text(&self, row: &Row) -> bool {
        self.count(row, Kind::Text) > 0 && self.count(row, Kind::Number) == 0
    }

    fn is_values(&self, row: &Row) -> bool {
        let numbers = self.count(row, Kind::Number);
        let is_long = 2 * row.len() > self.numeric.len() || numbers > 1;
        !row.is_comment() && is_long && numbers > self.count(row, Kind::Text)
    }

    /// The cells that could name a row.
    fn identifiers<'a>(&self, row: &'a Row) -> impl Iterator<Item = Cow<'a, str>> {
        let is_text = |column: &usize| self.kinds[*column] == Kind::Text;
        let texts = (0..self.kinds.len()).filter(is_text).take(8);
        texts.chain((!self.kinds.contains(&Kind::Text)).then_some(0)).map(|at| row.text(at))
    }

    /// Whether a row is that of a model's gene, and not a header made of them.
    fn is_known(&self, row: &Row) -> bool {
        let is_gene = |id: &str| self.guide.is_gene(id) && Heading::of(id) == Heading::Other;
        let is_gene_header = || {
            self.is_text(row)
                && (self.numeric.len() > 2 || row.filled().filter(|cell| is_gene(cell)).count() > 1)
        };
        self.identifiers(row).any(|id| is_gene(&id)) && !is_gene_header()
    }

    fn has_id_heading(&self, row: &Row) -> bool {
        self.identifiers(row).any(|cell| Heading::of(&cell).is_identifier())
    }

    /// Whether a row has a cell for nearly every column of numbers. R leaves out the first.
    fn is_covered_by(&self, row: &Row) -> bool {
        let needed = self.numeric.len() - usize::from(self.numeric[0] == 0);
        10 * row.filled().count() >= 9 * needed
    }

    /// The header's position, if there is one, and that of the first row that looks like values.
    fn locate(&self, rows: &[Row]) -> (Option<usize>, usize) {
        let starts_values = |&at: &usize| {
            self.is_values(&rows[at]) && rows.get(at + 1).is_none_or(|next| !self.is_text(next))
                || !rows[at].is_comment() && self.is_known(&rows[at])
        };
        let first = (0..rows.len()).find(starts_values).unwrap_or(rows.len() - 1);
        if self.has_id_heading(&rows[first]) {
            return (Some(first), first);
        }
        // A row of groups or units repeats itself, where the header does not.
        let covering = (0..first).filter(|&at| self.is_covered_by(&rows[at]));
        let is_candidate = |&at: &usize| {
            let row = &rows[at];
            !row.is_comment() || at + 1 == first && row.width() == self.kinds.len()
        };
        let best = covering.filter(is_candidate).max_by_key(|&at| {
            let distinct = rows[at].filled().collect::<HashSet<_>>().len();
            let has_heading = self.has_id_heading(&rows[at]);
            (!rows[at].is_comment(), distinct.min(self.numeric.len()), has_heading)
        });
        let nearest = (0..first).rfind(|&at| !rows[at].is_comment());
        // A header with gaps is still the header: the columns that it misses are reported.
        let gapped = nearest.filter(|&at| rows[at].width() == self.kinds.len());
        (best.or(self.is_numbered_header(&rows[first]).then_some(first)).or(gapped), first)
    }

    /// Whether a row of numbers names its columns, as patient numbers and Entrez identifiers do.
    fn is_numbered_header(&self, row: &Row) -> bool {
        let cells = || self.numeric.iter().map(|&at| row.text(at)).filter(|cell| !cell.is_empty());
        let count = cells().count();
        let distinct = cells().collect::<HashSet<_>>().len();
        let is_name =
            |cell: &str| cell.parse::<u64>().is_ok() || Kind::of(cell.as_bytes()) == Kind::Text;
        let is_whole = cells().all(|cell| is_name(&cell));
        let is_unnamed = row.text(0).is_empty() || row.width() + 1 == self.kinds.len();
        let are_genes = || self.guide.is_half_of_model(self.guide.hits(cells()));
        let are_names = count > 1 && 10 * distinct > 9 * count;
        is_whole && (is_unnamed || are_names && (!self.is_known(row) || count > 2 && are_genes()))
    }

    /// Whether the header lacks a cell above the row names, as R writes it.
    fn is_one_short(&self, header: &Row, values: &[Row]) -> bool {
        let first = Heading::of(&header.text(0));
        let heads_ids = first.is_identifier() || matches!(first, Heading::Annotation);
        let could_head_second = self.kinds.get(1) == Some(&Kind::Text)
            && self.kinds.last() == Some(&Kind::Number)
            || is_row_numbers(values, 0);
        header.width() + 1 == self.kinds.len()
            && !header.text(0).is_empty()
            && (!heads_ids || could_head_second)
    }
}
