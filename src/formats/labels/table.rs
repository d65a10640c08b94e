//! Label tables, which join a matrix by whichever column holds its samples' names.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{choose, is_no_class};
use crate::error::{Error, Result, quoted};
use crate::formats::headings::Heading;
use crate::formats::matrix::{Annotation, Matrix};
use crate::formats::table::{Row, commonest, is_row_numbers};
use crate::formats::words::{Tally, listed, loose, plain, without_r_prefix};

pub struct LabelTable {
    rows: Vec<Row>,
    /// The keys of the cells in each column.
    keys: Vec<HashSet<String>>,
}

/// What is left of a sample's name without what tools add to it: case, R's changes, and the
/// folder and extensions of a BAM or CEL file.
fn key(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let file = [".bam", ".sam", ".cel", ".cel.gz"].iter().find_map(|end| lower.strip_suffix(end));
    let stem = file.map(|path| {
        let stem = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let stem = stem.split("aligned.").next().unwrap_or(stem).trim_end_matches("sorted");
        stem.trim_end_matches(['.', '_'])
    });
    let key = loose(stem.unwrap_or(&lower)).replace('_', ".");
    without_r_prefix(&key).unwrap_or(&key).to_owned()
}

/// Finds samples by name: exactly, then by a key that only one has.
struct Samples<'a> {
    exact: HashMap<&'a str, usize>,
    keyed: HashMap<String, Option<usize>>,
}

impl<'a> Samples<'a> {
    fn new(names: &'a [String]) -> Self {
        let mut keyed = HashMap::default();
        for (sample, name) in names.iter().enumerate() {
            keyed.entry(key(name)).and_modify(|shared| *shared = None).or_insert(Some(sample));
        }
        Self { exact: names.iter().map(String::as_str).zip(0..).collect(), keyed }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let found = self.exact.get(name).copied().or_else(|| *self.keyed.get(&key(name))?);
        found.filter(|_| !name.is_empty())
    }

    fn count_in(&self, rows: &[Row], column: usize) -> usize {
        rows.iter().filter_map(|row| self.find(&row.text(column))).collect::<HashSet<_>>().len()
    }
}

impl LabelTable {
    pub fn new(rows: Vec<Row>) -> Result<Self> {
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
        Ok(Self { rows, keys })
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
        let (names, rows) = self.split_header(&is_joined, wanted, warnings);

        // Row numbers pass for samples that are numbered, so any named column comes before them.
        let id = possible.iter().copied().min_by_key(|&at| {
            let heading = Heading::of(&names[at]);
            let is_counter = !heading.is_identifier() && is_row_numbers(rows.iter().copied(), at);
            (
                is_counter,
                !heading.is_identifier() && hits[at] < most,
                Reverse(hits[at]),
                !heading.is_identifier(),
            )
        });
        let id = id.expect("the column with the most samples is among them");
        let column = |at: usize| Annotation {
            name: if names[at].is_empty() {
                format!("column {}", at + 1)
            } else {
                names[at].clone()
            },
            values: rows.iter().map(|row| row.text(at).into_owned()).collect(),
        };
        let others: Vec<_> = (0..names.len()).filter(|&at| at != id).map(column).collect();
        let given = &others[choose(&others, wanted, warnings)?].values;
        assign(&rows, id, given, &samples, matrix.samples.len(), warnings)
    }

    /// The heading of each column (empty when there is none), and the rows of labels.
    fn split_header(
        &self,
        is_joined: &dyn Fn(&Row) -> bool,
        wanted: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> (Vec<String>, Vec<&Row>) {
        let rows = &self.rows;
        let first_joined = rows.iter().position(is_joined).unwrap_or(0);
        let width = commonest(rows[first_joined..].iter().map(Row::len)).0.min(self.keys.len());
        // A row above the first sample may be a label without a sample: its class comes again.
        let recurs = |row: &Row| {
            let again =
                |at: usize| rows[first_joined..].iter().any(|below| below.text(at) == row.text(at));
            (0..row.width()).any(|at| !row.text(at).is_empty() && again(at))
        };
        let is_heading = |cell: &str| {
            !matches!(Heading::of(cell), Heading::Other | Heading::Blank)
                || wanted.is_some_and(|wanted| plain(wanted) == plain(cell))
        };
        let has_heading = |row: &Row| row.filled().any(|cell| is_heading(&cell));
        let leading = rows[..first_joined].iter().position(|row| {
            !row.is_comment() && recurs(row) && !Heading::of(&row.text(0)).is_identifier()
        });
        let leading = &rows[..leading.unwrap_or(first_joined)];
        let fits = |row: &Row| {
            row.width() + 1 >= width
                && (!row.is_comment() || row.width() == width && has_heading(row))
        };
        let header = (0..leading.len()).filter(|&at| fits(&leading[at])).max_by_key(|&at| {
            let row = &leading[at];
            (has_heading(row), !row.is_comment(), row.filled().count().min(width))
        });

        let start = header.map_or(leading.len(), |header| header + 1);
        let mut titles = Tally::default();
        let above = leading[..header.unwrap_or(start)].iter();
        above.filter(|row| !row.is_comment()).for_each(|row| titles.add(&row.summary()));
        titles.report("left out the lines above the table", warnings);
        let mut names: Vec<_> =
            header.iter().flat_map(|&at| rows[at].texts().map(String::from)).collect();
        let is_one_short = header.is_some_and(|at| {
            rows[at].width() + 1 == width
                && !rows[at].text(0).is_empty()
                && (!Heading::of(&names[0]).is_identifier()
                    || is_row_numbers(&rows[start..], 0)
                    || rows[at].len() < width && self.keys[1].len() == self.keys[0].len())
        });
        if is_one_short {
            names.insert(0, String::new());
        }
        names.resize(self.keys.len(), String::new());
        (names, rows[start..].iter().filter(|row| !row.is_comment() || is_joined(row)).collect())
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
