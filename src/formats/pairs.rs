//! Tables of protein pairs, from two typed columns to a BioGRID or IntAct export.

mod cells;
mod columns;
mod labels;
mod layout;

pub(super) use cells::{IsProtein, identifier, is_protein_heading};
use layout::Layout;

use super::input::Input;
use super::table::{Row, Table};
use crate::error::{Error, Fault, Result, quoted};
use crate::limits::Limits;

/// Whether a pair table's labels matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairLabels {
    /// Find the label column, if there is one, and require a label in each row.
    Read,
    /// Read only the proteins.
    Ignore,
}

/// One pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairRow {
    /// The line of the file, from 1.
    pub line: usize,
    /// The first protein's identifier.
    pub a: String,
    /// The second protein's identifier.
    pub b: String,
    /// Whether they interact. `None` when the table has no labels, or they are ignored.
    pub label: Option<bool>,
}

/// What a pair table holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PairTable {
    /// The pairs in order, whether or not their proteins are known.
    pub rows: Vec<PairRow>,
    /// The rows that lack a protein or a readable label.
    pub faults: Vec<Fault>,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

/// Reads a table of pairs. `is_protein` says which identifiers are known, which settles where the
/// header ends and which two columns hold the proteins.
pub fn read_pairs(
    input: Input<'_>,
    limits: &Limits,
    is_protein: &dyn Fn(&str) -> bool,
    labels: PairLabels,
) -> Result<PairTable> {
    input.read_with(limits, |content, file| {
        let mut table = Table::open(content)?;
        let layout = Layout::find(&mut table, is_protein, labels)?;
        let mut pairs = PairTable::default();
        let mut row = Row::default();
        while table.read(&mut row)? {
            if layout.is_header(&row) || row.is_comment() && !is_protein(&row.text(0)) {
                continue;
            }
            limits.check_pairs(pairs.rows.len() + pairs.faults.len() + 1)?;
            match read_pair(&row, &layout, is_protein) {
                Ok(pair) => pairs.rows.push(pair),
                Err(error) => pairs.faults.push(error.blame(format!("{file}, line {}", row.line))),
            }
        }
        if pairs.rows.is_empty() && pairs.faults.is_empty() {
            return Err(Error::unusable("no_pairs", "it has no pairs: give one on each line"));
        }
        pairs.warnings = table.into_warnings(file);
        Ok(pairs)
    })
}

fn read_pair(row: &Row, layout: &Layout, is_protein: IsProtein<'_>) -> Result<PairRow> {
    // A line that was typed with spaces or a comma, among lines with tabs, is all in one cell.
    let first = row.text(0);
    let typed: Vec<_> = match row.width() {
        1 => first.split([' ', ',', ';']).filter(|word| !word.is_empty()).collect(),
        _ => Vec::new(),
    };
    let cell = |column: usize| typed.get(column).map_or_else(|| row.text(column), |&w| w.into());
    let [a, b] = layout.proteins.map(|column| identifier(&cell(column), is_protein).to_owned());
    if a.is_empty() || b.is_empty() {
        let [first, second] = layout.proteins.map(|column| column + 1);
        let detail = format!(
            "{} is no pair: it needs a protein in each of columns {first} and {second}",
            quoted(&row.summary())
        );
        return Err(Error::unusable("invalid_pair", detail));
    }
    let label = layout.label.map(|label| label.read(&cell(label.column))).transpose()?;
    Ok(PairRow { line: row.line, a, b, label })
}
