//! What the caller knows about a matrix, and what that says of which way round it is.

use std::borrow::Cow;

use crate::error::Result;
use crate::formats::genes::GeneLookup;
use crate::formats::headings::Heading;
use crate::formats::labels::LabelTable;
use crate::formats::matrix::columns::Column;
use crate::formats::matrix::numbers::Kind;
use crate::formats::matrix::{GenesIn, ambiguous};
use crate::formats::table::Row;
use crate::formats::words::plain;

/// What is known from outside the file.
pub enum Guide<'a> {
    /// It should hold a model's genes.
    Genes(&'a GeneLookup<'a>),
    /// It should hold a label table's samples.
    Samples(&'a LabelTable),
    /// It should hold this many samples.
    SampleCount(usize),
    /// It should hold its own labels, under this name if one was given.
    OwnLabels(Option<&'a str>),
}

/// The first rows of a matrix.
pub struct Preview<'a> {
    pub columns: &'a [Column],
    pub rows: &'a [&'a Row],
    /// Whether there are no more rows.
    pub is_whole: bool,
}

impl Guide<'_> {
    pub fn wants_annotations(&self) -> bool {
        matches!(self, Self::Samples(_) | Self::OwnLabels(_))
    }

    pub fn is_gene(&self, id: &str) -> bool {
        matches!(self, Self::Genes(lookup) if lookup.find(id).is_some())
    }

    pub fn is_sample(&self, id: &str) -> bool {
        matches!(self, Self::Samples(labels) if labels.matches([id]) > 0)
    }

    /// Whether a row or column with this name holds the labels.
    pub fn is_label(&self, name: &str) -> bool {
        match self {
            Self::OwnLabels(Some(wanted)) => name.trim().eq_ignore_ascii_case(wanted.trim()),
            Self::OwnLabels(None) => Heading::of(name) == Heading::Label,
            _ => false,
        }
    }

    /// How many of `names` are known genes or samples.
    pub fn hits<'a>(&self, names: impl Iterator<Item = Cow<'a, str>>) -> usize {
        match self {
            Self::Genes(_) => names.filter(|name| self.is_gene(name)).count(),
            Self::Samples(labels) => labels.matches(names),
            _ => 0,
        }
    }

    pub fn orientation(&self, preview: &Preview<'_>) -> Result<GenesIn> {
        let Preview { columns, rows, is_whole } = *preview;
        let values = || columns.iter().filter(|column| column.kind != Kind::Text);
        let across = self.hits(values().map(|column| column.name.as_str().into()));
        let hits_down = |column: &Column| self.hits(rows.iter().map(|row| row.text(column.index)));
        let down = preview.id_candidates().map(hits_down).max().unwrap_or(0);
        let width = values().filter(|column| column.heading == Heading::Other).count();
        let settled = match *self {
            // Samples numbered from 1 can pass for some Entrez genes, but not for half of a model.
            Self::Genes(lookup) if 2 * across >= lookup.gene_count() && across > 0 => (across
                != down)
                .then_some(if across > down { GenesIn::Columns } else { GenesIn::Rows }),
            Self::Genes(_) => {
                let is_wide = is_whole && down == 0 && width > rows.len();
                let is_named = across > down
                    && values().any(|column| {
                        column.name.parse::<u64>().is_err() && self.is_gene(&column.name)
                    });
                Some(if is_wide || is_named { GenesIn::Columns } else { GenesIn::Rows })
            }
            Self::Samples(_) => {
                let (across, down) = (across * rows.len(), down * width.max(1));
                match (across > 2 * down, down > 2 * across) {
                    (true, _) => Some(GenesIn::Rows),
                    (_, true) => Some(GenesIn::Columns),
                    // Nothing joins, which the join reports.
                    _ if across == 0 => preview.headed_way().or(Some(GenesIn::Rows)),
                    _ => None,
                }
            }
            Self::SampleCount(count) => {
                let is_height = if is_whole { count == rows.len() } else { count > rows.len() };
                match (count == width, is_height) {
                    (true, true) if is_whole => None,
                    (false, true) => {
                        preview.headed_way().filter(|_| !is_whole).or(Some(GenesIn::Columns))
                    }
                    _ => Some(GenesIn::Rows),
                }
            }
            Self::OwnLabels(_) => {
                let is_classes = |column: &Column| {
                    matches!(column.heading, Heading::Clinical | Heading::Label)
                        || plain(&column.name).contains("type")
                            && column.heading == Heading::Other
                            && column.kind == Kind::Text
                };
                if columns.iter().any(|column| self.is_label(&column.name)) {
                    Some(GenesIn::Columns)
                } else if columns.iter().any(is_classes) {
                    preview.headed_way().or(Some(GenesIn::Columns))
                } else {
                    preview.headed_way().or(Some(GenesIn::Rows))
                }
            }
        };
        settled.or_else(|| preview.headed_way()).ok_or_else(|| {
            ambiguous(
                "its genes could be the rows or the columns: say which with --genes-in rows or \
                 --genes-in columns",
            )
        })
    }
}

impl<'a> Preview<'a> {
    /// The columns that could name the rows.
    pub fn id_candidates(&self) -> impl Iterator<Item = &'a Column> + Clone {
        const MOST: usize = 32;
        let rows = self.rows;
        let is_candidate = move |column: &&Column| match column.kind {
            Kind::Text => column.index == 0 || !column.is_calls(rows),
            Kind::Number => {
                let is_whole = |row: &&Row| !row.bytes(0).iter().any(|byte| b".,-".contains(byte));
                column.heading.is_identifier() || column.index == 0 && rows.iter().all(is_whole)
            }
            Kind::Missing => false,
        };
        self.columns.iter().filter(is_candidate).take(MOST)
    }

    /// The way round that a heading such as `gene` or `sample` implies.
    fn headed_way(&self) -> Option<GenesIn> {
        self.id_candidates().find_map(|column| match column.heading {
            Heading::Gene => Some(GenesIn::Rows),
            Heading::Sample => Some(GenesIn::Columns),
            _ => None,
        })
    }
}
