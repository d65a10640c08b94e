//! Label tables, which join a matrix by whichever column holds its samples' names.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::header;
use super::samples::{Samples, key};
use super::{choose, is_no_class};
use crate::error::{Error, Result, listed, quoted};
use crate::formats::headings::Heading;
use crate::formats::matrix::{Annotation, Matrix};
use crate::formats::table::{Row, is_row_numbers};
use crate::formats::words::Tally;

pub struct LabelTable {
    rows: Vec<Row>,
    separator: u8,
    /// The keys of the cells in each column.
    keys: Vec<HashSet<String>>,
}

impl LabelTable {
    pub fn new(rows: Vec<Row>, separator: u8) -> Result<Self> {
        let mut keys = vec![HashSet::default(); rows.iter().map(Row::width).max().unwrap_or(0)];
        if keys.len() < 2 {
            let detail = "a label table needs two columns, for the sample and its label; only a \
                          CLS file labels samples by their order";
            return Err(Error::unusable("invalid_table", detail));
        }
        for row in &rows {
            for (keys, cell) in
                keys.iter_mut().zip(row.texts()).filter(|(_, cell)| !cell.is_empty())
            {
                keys.insert(key(&cell));
            }
        }
        Ok(Self { rows, separator, keys })
    }

    /// The most of `names` that any one column holds.
    pub fn matches(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
        let names: HashSet<_> = names.into_iter().map(|name| key(name.as_ref())).collect();
        self.keys.iter().map(|keys| keys.intersection(&names).count()).max().unwrap_or(0)
    }

    pub fn join(
        &self,
        matrix: &Matrix,
        wanted: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        // People label a GEO series by its samples' titles as often as by their accessions.
        let titles = matrix.annotations.iter().find(|fact| fact.name == "title");
        let names =
            titles.map(|titles| &titles.values).filter(|_| self.matches(&matrix.samples) == 0);
        let samples = Samples::new(names.unwrap_or(&matrix.samples));
        let hits: Vec<_> =
            (0..self.keys.len()).map(|at| samples.count_in(&self.rows, at)).collect();
        let most = hits.iter().copied().max().unwrap_or(0);
        if most == 0 {
            let detail = format!(
                "no sample joins: the matrix has {}, and no column here has any of them (the \
                 first has {}). If those are genes, pass --genes-in",
                listed(matrix.samples.iter().take(3)),
                listed(self.rows.iter().rev().take(3).rev().map(|row| row.text(0)))
            );
            return Err(Error::unusable("no_sample_joins", detail));
        }
        let possible: Vec<_> = (0..hits.len()).filter(|&at| 2 * hits[at] > most).collect();
        let is_joined =
            |row: &Row| possible.iter().any(|&at| samples.find(&row.text(at)).is_some());
        let (mut names, start) = header::find(&self.rows, &is_joined, wanted, warnings);
        let is_label = |row: &&Row| !row.is_comment() || is_joined(row);
        let rows: Vec<_> = self.rows[start..].iter().filter(is_label).collect();

        let width = self.width(&names, &rows)?.max(possible[possible.len() - 1] + 1).max(2);
        names.resize(width, String::new());

        // Row numbers and ages pass for samples that are numbered, so a heading counts first.
        let is_headed = |at: usize| Heading::of(&names[at]).is_identifier();
        let is_counter = |at: usize| !is_headed(at) && is_row_numbers(rows.iter().copied(), at);
        let doubts = |&&at: &&usize| {
            (is_counter(at), !is_headed(at) && hits[at] < most, Reverse(hits[at]), !is_headed(at))
        };
        let id = *possible.iter().min_by_key(doubts).expect("the best column is possible");
        let title = |at: usize| match names[at].as_str() {
            "" => format!("column {}", at + 1),
            name => name.to_owned(),
        };
        let cell = |row: &Row, at: usize| match self.separator {
            b' ' if at + 1 == width => row.texts().skip(at).collect::<Vec<_>>().join(" "),
            _ => row.text(at).into_owned(),
        };
        let column = |at: usize| Annotation {
            name: title(at),
            values: rows.iter().map(|row| cell(row, at)).collect(),
        };
        let is_index =
            |at: usize| at == 0 && names.len() > 2 && names[0].is_empty() && is_counter(0);
        let others = (0..names.len()).filter(|&at| at != id && !is_index(at));
        let others: Vec<_> = others.map(column).collect();
        let given = &others[choose(&others, wanted, warnings)?].values;
        assign(&rows, id, given, &samples, matrix.samples.len(), warnings)
    }

    /// The number of columns. A label such as `Luminal A` must not be cut at its separator: among
    /// spaces the last column takes the rest of its line, and elsewhere the line is refused.
    fn width(&self, names: &[String], rows: &[&Row]) -> Result<usize> {
        let shortest = rows.iter().map(|row| row.len()).filter(|&cells| cells > 1).min();
        let columns = if names.is_empty() { shortest.unwrap_or(0) } else { names.len() };
        match (self.separator, rows.iter().find(|row| row.width() > columns)) {
            (b' ', _) => Ok(columns),
            (b'\t', _) | (_, None) => Ok(self.keys.len()),
            (_, Some(row)) => {
                let detail = format!(
                    "line {} has more than the table's {columns} cells: put quotes around a label \
                     that holds the separator",
                    row.line
                );
                Err(Error::malformed("invalid_table", detail))
            }
        }
    }
}

fn assign(
    rows: &[&Row],
    id: usize,
    given: &[String],
    samples: &Samples<'_>,
    sample_count: usize,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let mut labels = vec![String::new(); sample_count];
    let (mut unjoined, mut respelt) = (Tally::default(), Tally::default());
    let names: Vec<_> = rows.iter().map(|row| row.text(id)).collect();
    let exact: HashSet<_> = names.iter().filter_map(|name| samples.exact.get(&**name)).collect();
    for ((row, name), label) in rows.iter().zip(&names).zip(given) {
        let is_exact = samples.exact.contains_key(&**name);
        let Some(sample) = samples.find(name).filter(|sample| is_exact || !exact.contains(sample))
        else {
            unjoined.add(name);
            continue;
        };
        if !is_exact {
            respelt.add(name);
        }
        let kept = &mut labels[sample];
        if is_no_class(kept) {
            kept.clone_from(label);
        } else if kept != label && !is_no_class(label) {
            let detail = format!(
                "line {}: sample {} is labelled both {} and {}: keep one",
                row.line,
                quoted(name),
                quoted(kept),
                quoted(label)
            );
            return Err(Error::unusable("repeated_sample", detail));
        }
    }
    unjoined.report("left out labels with no sample", warnings);
    respelt.report("joined samples that the matrix spells a little differently", warnings);
    Ok(labels)
}
