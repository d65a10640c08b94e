//! What the caller knows about a matrix, which settles what the file leaves open.

use std::borrow::Cow;

use crate::formats::genes::GeneLookup;
use crate::formats::headings::Heading;
use crate::formats::labels::LabelTable;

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

impl Guide<'_> {
    pub fn is_for_model(&self) -> bool {
        matches!(self, Self::Genes(_))
    }

    pub fn wants_annotations(&self) -> bool {
        matches!(self, Self::Samples(_) | Self::OwnLabels(_))
    }

    pub fn is_gene(&self, id: &str) -> bool {
        matches!(self, Self::Genes(lookup) if lookup.find(id).is_some())
    }

    /// Whether `hits` of the model's genes are too many for chance.
    pub fn is_half_of_model(&self, hits: usize) -> bool {
        matches!(self, Self::Genes(lookup) if hits > 0 && 2 * hits >= lookup.gene_count())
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
}
