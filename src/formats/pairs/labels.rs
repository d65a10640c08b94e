//! Which column of a pair table holds the labels, if any does.

use super::cells;
use super::columns::Column;
use crate::error::{Error, Result, listed, quoted};
use crate::formats::words::{is_among, plain};

/// Headings that always mean labels, and those that do when their cells are numbers or labels.
const HEADINGS: &str = "label labels truelabel";
const LIKELY_HEADINGS: &str = "class y target truth interaction interacts interact interacting \
    isinteraction isinteracting positive ispositive";

/// A column with one of these in its heading is no label, even while it holds only 0 and 1.
const SCORE_WORDS: [&str; 7] = ["score", "prob", "confidence", "weight", "count", "fold", "rank"];

/// MITAB 2.6 and later mark pairs that were shown not to interact in this column.
const MITAB_NEGATIVE: usize = 35;

#[derive(Clone, Copy)]
pub struct LabelColumn {
    pub column: usize,
    /// Whether `true` means that the proteins do not interact.
    negated: bool,
}

impl LabelColumn {
    pub fn read(self, cell: &str) -> Result<bool> {
        if self.negated && matches!(cell, "" | "-") {
            return Ok(true);
        }
        cells::label(cell).map(|label| label != self.negated).ok_or_else(|| {
            let detail = format!(
                "{} in column {} is no label: write 1 or 0, true or false, yes or no, or \
                 interacting or non_interacting",
                quoted(cell),
                self.column + 1
            );
            Error::unusable("invalid_label", detail)
        })
    }
}

pub fn is_label_heading(cell: &str) -> bool {
    is_among(&plain(cell), HEADINGS)
}

pub fn of_mitab(columns: &[Column]) -> Option<LabelColumn> {
    columns.get(MITAB_NEGATIVE).map(|_| LabelColumn { column: MITAB_NEGATIVE, negated: true })
}

pub fn find(
    columns: &[Column],
    proteins: [usize; 2],
    warnings: &mut Vec<String>,
) -> Result<Option<LabelColumn>> {
    let is_other = |column: &&Column| !proteins.contains(&column.index) && !column.is_index;
    let others: Vec<_> = columns.iter().filter(is_other).collect();
    let is_score = |column: &Column| SCORE_WORDS.iter().any(|word| column.name.contains(word));
    let only = |test: &dyn Fn(&Column) -> bool| match others
        .iter()
        .copied()
        .filter(|column| test(column))
        .collect::<Vec<_>>()[..]
    {
        [] => None,
        [column] => Some(Ok(column)),
        ref several => Some(Err(undecided(several))),
    };
    let headed = only(&|column| is_among(&column.name, HEADINGS))
        .or_else(|| only(&|column| is_among(&column.name, LIKELY_HEADINGS) && column.values > 0));
    let is_guess = headed.is_none();
    let found = headed.or_else(|| only(&|column| column.holds_labels() && !is_score(column)));
    let Some(column) = found.transpose()? else {
        let unused: Vec<_> = others.iter().filter(|column| column.filled > 0).collect();
        if !unused.is_empty() {
            warnings.push(format!(
                "found no labels in {}, so every pair counts as interacting; labels are 1 or 0, \
                 under the heading \"label\"",
                listed(unused.iter().map(|column| column.title()))
            ));
        }
        return Ok(None);
    };
    if is_guess && column.heading.is_some() {
        warnings.push(format!("took {} as the labels", quoted(&column.title())));
    }
    let negated = is_among(&column.name, "negative isnegative");
    Ok(Some(LabelColumn { column: column.index, negated }))
}

fn undecided(columns: &[&Column]) -> Error {
    let detail = format!(
        "any of {} could hold the labels: head the right one, and only it, \"label\"",
        listed(columns.iter().map(|column| column.title()))
    );
    Error::unusable("ambiguous_table", detail)
}
