//! Sample labels, from a table, a CLS file or a matrix's own annotations.

mod cls;
mod header;
mod samples;
mod table;

use std::cmp::Reverse;

use foldhash::HashSet;
use indexmap::IndexMap;

pub(super) use table::LabelTable;

use super::headings::Heading;
use super::input::Input;
use super::matrix::{Annotation, Matrix};
use super::table::{Row, Table};
use super::words::{is_among, is_missing, plain, without_zero_fraction};
use crate::error::{Error, Result, listed, quoted};
use crate::limits::Limits;

pub(super) enum LabelFile {
    /// Labels that join by identifier.
    Table(LabelTable),
    /// Labels that join by position.
    Cls(Vec<String>),
}

impl LabelFile {
    /// Reads either kind, and returns warnings too.
    pub fn read(input: Input<'_>, limits: &Limits) -> Result<(Self, Vec<String>)> {
        input.read_with(limits, |content, file| {
            let mut table = Table::open(content)?;
            let (mut rows, mut row) = (Vec::new(), Row::default());
            while table.read(&mut row)? {
                rows.push(row.clone());
            }
            let labels = match cls::parse(&rows, &mut table.warnings)? {
                Some(labels) => Self::Cls(labels),
                None => Self::Table(LabelTable::new(rows, table.separator)?),
            };
            Ok((labels, table.into_warnings(file)))
        })
    }

    /// The label of each of the matrix's samples, empty where it has none.
    pub fn join(
        self,
        matrix: &Matrix,
        column: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        match self {
            Self::Table(table) => table.join(matrix, column, warnings),
            Self::Cls(labels) if labels.len() == matrix.samples.len() => Ok(labels),
            Self::Cls(labels) => Err(Error::unusable(
                "label_count",
                format!(
                    "it has {} labels, but the matrix has {} samples: a CLS file labels them in \
                     order, so it needs one for each",
                    labels.len(),
                    matrix.samples.len()
                ),
            )),
        }
    }
}

/// Whether a label says that the class is not known.
pub(super) fn is_no_class(label: &str) -> bool {
    is_missing(label)
        || matches!(label, "-" | "--" | "?" | ".")
        || label.starts_with('[') && is_among(&plain(label), "notavailable notapplicable unknown")
}

/// Gives one class's labels, typed as `Tumour`, `tumour` and `tumour.`, their commonest spelling.
pub(super) fn merge_spellings(labels: Vec<&mut String>, warnings: &mut Vec<String>) {
    let class_of = |label: &str| {
        let words: Vec<_> =
            without_zero_fraction(label).trim_end_matches('.').split_whitespace().collect();
        // Case tells short labels apart, as in the genotypes AA and Aa.
        if label.len() > 2 { words.join(" ").to_lowercase() } else { words.join(" ") }
    };
    let mut classes: IndexMap<String, IndexMap<String, usize>> = IndexMap::new();
    for label in &labels {
        *classes.entry(class_of(label)).or_default().entry(label.to_string()).or_default() += 1;
    }
    for spellings in classes.values_mut().filter(|spellings| spellings.len() > 1) {
        spellings.sort_by_cached_key(|spelling, &count| {
            (Reverse(count), spelling.len(), spelling.clone())
        });
        warnings.push(format!("took {} as one class", listed(spellings.keys())));
    }
    for label in labels {
        *label = classes[&class_of(label)].keys()[0].clone();
    }
}

/// The labels that a matrix holds itself.
pub(super) fn from_annotations(
    annotations: &[Annotation],
    wanted: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    if annotations.is_empty() {
        let named = wanted.map_or("labels".into(), |name| format!("column {}", quoted(name)));
        let detail = format!(
            "it has no {named}: give a label file with --labels, or name the matrix's column of \
             labels with --label-column"
        );
        return Err(Error::unusable("no_labels", detail));
    }
    Ok(annotations[choose(annotations, wanted, warnings)?].values.clone())
}

/// The column that holds the labels: the one named, the one headed `label` or `class`, or the
/// only one that sorts the samples into groups.
fn choose(
    columns: &[Annotation],
    wanted: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<usize> {
    let all = || 0..columns.len();
    let names = |chosen: &[usize]| listed(chosen.iter().map(|&at| &columns[at].name));
    let groups: Vec<_> = all().filter(|&at| is_grouping(&columns[at].values)).collect();
    let offered = if groups.is_empty() { all().collect() } else { groups.clone() };
    if let Some(wanted) = wanted {
        return named(columns, wanted).ok_or_else(|| {
            let (wanted, offered) = (quoted(wanted), names(&offered));
            let detail = format!("it has no label column {wanted}; it has {offered}");
            Error::unusable("unknown_column", detail)
        });
    }
    let is_headed = |&at: &usize| Heading::of(&columns[at].name) == Heading::Label;
    match (&all().filter(is_headed).collect::<Vec<_>>()[..], &groups[..]) {
        (&[only], _) => Ok(only),
        _ if columns.len() == 1 => Ok(0),
        (_, &[only]) => {
            warnings.push(format!("took {} as the labels", names(&[only])));
            Ok(only)
        }
        _ => Err(Error::unusable(
            "ambiguous_table",
            format!("the labels could be any of {}: name one with --label-column", names(&offered)),
        )),
    }
}

/// Finds a column by its name as written, as GEO or GEOquery spell it, or by its number.
fn named(columns: &[Annotation], wanted: &str) -> Option<usize> {
    let bare = wanted.trim_start_matches('!').trim_start_matches("Sample_");
    let spellings = [wanted, bare.trim_end_matches(":ch1"), &format!("column {wanted}")].map(plain);
    let close = |name: &String| columns.iter().position(|column| plain(&column.name) == *name);
    let exact = columns.iter().position(|column| column.name == wanted);
    exact.or_else(|| spellings.iter().find_map(close))
}

/// Whether values could be classes: at least two, most of which are shared.
fn is_grouping(values: &[String]) -> bool {
    let known = || values.iter().filter(|value| !is_no_class(value));
    let distinct = known().collect::<HashSet<_>>().len();
    distinct >= 2 && 2 * distinct <= known().count()
}
