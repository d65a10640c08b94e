//! Where a pair table's header, proteins and labels are, judged from its first rows.

use std::cmp::Reverse;

use super::PairLabels;
use super::cells::{self, IsProtein, are_twins, identifier, is_protein_heading, is_value};
use crate::error::{Error, Result, quoted};
use crate::formats::table::{Row, Table, commonest};
use crate::formats::words::{is_among, listed, plain};

/// The widest export in use, MITAB 2.8, has 46 columns.
const SEARCHED_COLUMNS: usize = 128;

/// Headings that always mean labels, and those that do when their cells agree.
const LABEL_HEADINGS: &str = "label labels truelabel";
const LIKELY_LABEL_HEADINGS: &str = "class y target truth interaction interacts interact \
    interacting isinteraction isinteracting positive ispositive";
const SCORE_WORDS: [&str; 7] = ["score", "prob", "confidence", "weight", "count", "fold", "rank"];

/// MITAB 2.6 and later mark pairs that were shown not to interact in this column.
const MITAB_NEGATIVE: usize = 35;

pub struct Layout {
    pub proteins: [usize; 2],
    pub label: Option<LabelColumn>,
    header: Option<Row>,
}

#[derive(Clone, Copy)]
pub struct LabelColumn {
    pub column: usize,
    /// Whether `true` means that the proteins do not interact.
    negated: bool,
}

/// What the first rows hold in one column.
struct Column {
    index: usize,
    /// The heading, if the table has a header.
    heading: Option<String>,
    name: String,
    filled: usize,
    proteins: usize,
    labels: usize,
    values: usize,
}

impl Layout {
    /// Works out the layout, and moves `table` past its titles.
    pub fn find(table: &mut Table<'_>, is_protein: IsProtein, labels: PairLabels) -> Result<Self> {
        let rows = table.preview()?;
        let (start, has_header) = find_start(rows, is_protein);
        let header = has_header.then(|| rows[start].clone());
        let data = rows[start + usize::from(has_header)..].iter();
        let data: Vec<_> = data.filter(|row| !row.is_comment()).collect();
        let columns = describe_columns(header.as_ref(), &data, is_protein);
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
            PairLabels::Read if is_mitab => (columns.len() > MITAB_NEGATIVE)
                .then_some(LabelColumn { column: MITAB_NEGATIVE, negated: true }),
            PairLabels::Read => find_label(&columns, proteins, &mut table.warnings)?,
        };
        Ok(Self { proteins, label, header })
    }

    /// Whether a row is the header, which recurs in files that were joined together.
    pub fn is_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| header.texts().eq(row.texts()))
    }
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

fn searched(row: &Row) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    row.texts().take(SEARCHED_COLUMNS)
}

fn is_named_header(row: &Row) -> bool {
    searched(row).filter(|cell| is_protein_heading(cell)).count() >= 2
        || searched(row).any(|cell| is_among(&plain(&cell), LABEL_HEADINGS))
}

/// The first row that is no title, and whether it is a header.
///
/// A row is a header only on evidence, so that a first pair with misspelt proteins is reported.
fn find_start(rows: &[Row], is_protein: IsProtein<'_>) -> (usize, bool) {
    let has_protein = |row: &Row| {
        searched(row).any(|cell| is_protein(identifier(&cell, is_protein)))
            && (!row.is_comment() || is_protein(&row.text(0)))
            && !searched(row).any(|cell| is_among(&plain(&cell), LABEL_HEADINGS))
    };
    let known = rows.iter().position(has_protein);
    let above = &rows[..known.unwrap_or(rows.len())];
    let width = commonest(rows.iter().filter(|row| !row.is_comment()).map(Row::width)).0;
    let fits = |row: &Row| {
        row.filled().nth(1).is_some() && (!row.is_comment() || row.width() <= width + 1)
    };
    let lacks_values = |row: &Row| !searched(row).any(|cell| cell.parse::<f64>().is_ok());
    if let Some(header) =
        above.iter().rposition(|row| fits(row) && is_named_header(row) && lacks_values(row))
    {
        return (header, true);
    }
    // Words where the first known pair has a number or a label.
    let heads_values = |row: &Row| {
        let below = &rows[known.unwrap_or(rows.len() - 1)];
        let mut cells = searched(row).zip(below.texts());
        cells.any(|(cell, below)| {
            !cell.is_empty()
                && is_value(&below)
                && cells::label(&below) != cells::label(&cell)
                && !is_value(&cell)
        })
    };
    let is_full = |row: &Row| fits(row) && !row.is_comment() && row.width() + 1 >= width;
    if let Some(header) =
        above.iter().rposition(|row| is_full(row) && lacks_values(row) && heads_values(row))
    {
        return (header, true);
    }
    (above.iter().position(|row| fits(row) && !row.is_comment()).or(known).unwrap_or(0), false)
}

fn describe_columns(header: Option<&Row>, data: &[&Row], is_protein: IsProtein) -> Vec<Column> {
    let width = data.iter().map(|row| row.width()).max().unwrap_or(0).clamp(2, SEARCHED_COLUMNS);
    // R writes no heading above its row numbers.
    let numbered = data.iter().all(|row| row.text(0).parse::<usize>().is_ok());
    let shift = usize::from(numbered && header.is_some_and(|header| header.len() + 1 == width));
    let describe = |index: usize| {
        let cells: Vec<_> = data.iter().map(|row| row.text(index)).collect();
        let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count();
        let heading = header.map(|header| {
            index.checked_sub(shift).map(|at| header.text(at).into_owned()).unwrap_or_default()
        });
        Column {
            index,
            name: heading
                .iter()
                .flat_map(|heading| plain(heading).chars().take(80).collect::<Vec<_>>())
                .collect(),
            heading,
            filled: count(&|cell| !cell.is_empty()),
            proteins: count(&|cell| is_protein(identifier(cell, is_protein))),
            labels: count(&|cell| cells::label(cell).is_some()),
            values: count(&is_value),
        }
    };
    (0..width).map(describe).collect()
}

impl Column {
    fn title(&self) -> String {
        let heading = self.heading.clone().filter(|heading| !heading.is_empty());
        heading.unwrap_or_else(|| format!("column {}", self.index + 1))
    }

    fn holds_labels(&self) -> bool {
        self.labels > 0 && 3 * self.labels >= 2 * self.filled
    }

    /// The row numbers that pandas and R write.
    fn is_index(&self) -> bool {
        self.index == 0
            && self.heading.is_some()
            && is_among(&format!("_{}", self.name), "_ _index _unnamed0 _row _no")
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
    let is_unlikely = |column: &Column| column.is_index() || column.holds_labels();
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

fn find_label(
    columns: &[Column],
    proteins: [usize; 2],
    warnings: &mut Vec<String>,
) -> Result<Option<LabelColumn>> {
    let is_other = |column: &&Column| !proteins.contains(&column.index) && !column.is_index();
    let others: Vec<_> = columns.iter().filter(is_other).collect();
    let is_score = |column: &Column| SCORE_WORDS.iter().any(|word| column.name.contains(word));
    let tests: [&dyn Fn(&Column) -> bool; 3] = [
        &|column| is_among(&column.name, LABEL_HEADINGS),
        &|column| {
            is_among(&column.name, LIKELY_LABEL_HEADINGS) && column.labels + column.values > 0
        },
        &|column| column.holds_labels() && !is_score(column),
    ];
    for (rank, test) in tests.iter().enumerate() {
        match others.iter().filter(|column| test(column)).collect::<Vec<_>>()[..] {
            [] => {}
            [column] => {
                if rank == tests.len() - 1 && column.heading.is_some() {
                    warnings.push(format!("took {} as the labels", quoted(&column.title())));
                }
                let negated = is_among(&column.name, "negative isnegative");
                return Ok(Some(LabelColumn { column: column.index, negated }));
            }
            ref several => {
                let detail = format!(
                    "any of {} could hold the labels: head the right one, and only it, \"label\"",
                    listed(several.iter().map(|column| column.title()))
                );
                return Err(Error::unusable("ambiguous_table", detail));
            }
        }
    }
    let unused: Vec<_> = others.iter().filter(|column| column.filled > 0).collect();
    if !unused.is_empty() {
        warnings.push(format!(
            "found no labels in {}, so every pair counts as interacting; labels are 1 or 0, under \
             the heading \"label\"",
            listed(unused.iter().map(|column| column.title()))
        ));
    }
    Ok(None)
}
