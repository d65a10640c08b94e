//! Sample labels, from a table, a CLS file or a matrix's own annotations.

mod cls;
mod header;
mod samples;
mod table;

use foldhash::HashSet;

pub(super) use table::LabelTable;

use super::headings::Heading;
use super::input::Input;
use super::matrix::{Annotation, Matrix};
use super::table::{Row, Table};
use super::words::{is_among, is_missing, listed, plain};
use crate::error::{Error, Result, quoted};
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
                None => Self::Table(LabelTable::new(rows)?),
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
        let exact = all().find(|&at| columns[at].name == wanted);
        let bare =
            wanted.trim_start_matches('!').trim_start_matches("Sample_").trim_end_matches(":ch1");
        let close = |name: &str| all().find(|&at| plain(&columns[at].name) == plain(name));
        let number = || close(&format!("column {wanted}"));
        return exact.or_else(|| close(wanted)).or_else(|| close(bare)).or_else(number).ok_or_else(
            || {
                let detail = format!(
                    "it has no label column {}; it has {}",
                    quoted(wanted),
                    names(&offered)
                );
                Error::unusable("unknown_column", detail)
            },
        );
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

/// Whether values could be classes: at least two, most of which are shared.
fn is_grouping(values: &[String]) -> bool {
    let known = || values.iter().filter(|value| !is_no_class(value));
    let distinct = known().collect::<HashSet<_>>().len();
    distinct >= 2 && 2 * distinct <= known().count()
}
