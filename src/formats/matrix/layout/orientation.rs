//! Which way round a matrix is.

use crate::error::Result;
use crate::formats::headings::Heading;
use crate::formats::matrix::columns::{Column, Preview};
use crate::formats::matrix::numbers::Kind;
use crate::formats::matrix::{GenesIn, Guide, ambiguous};

/// How much of what the guide knows is in the header, and how much in the best column.
struct Hits {
    across: usize,
    down: usize,
    /// The columns that could be values.
    width: usize,
}

/// The guide decides, then a heading such as `gene`; when neither can, the user must.
pub fn find(preview: &Preview<'_>, guide: &Guide<'_>) -> Result<GenesIn> {
    let values = || preview.columns.iter().filter(|column| column.kind != Kind::Text);
    let down = preview.id_candidates().map(|column| guide.hits(column.cells(preview.rows))).max();
    let hits = Hits {
        across: guide.hits(values().map(|column| column.name.as_str().into())),
        down: down.unwrap_or(0),
        width: values().filter(|column| column.heading == Heading::Other).count(),
    };
    let headed = preview.id_candidates().find_map(|column| match column.heading {
        Heading::Gene => Some(GenesIn::Rows),
        Heading::Sample => Some(GenesIn::Columns),
        _ => None,
    });
    let settled = match *guide {
        Guide::Genes(_) => by_genes(preview, guide, &hits),
        // Nothing will join, and the join says so with examples.
        Guide::Samples(_) if hits.across + hits.down == 0 => headed.or(Some(GenesIn::Rows)),
        Guide::Samples(_) => by_samples(&hits, preview.rows.len()),
        Guide::SampleCount(count) => by_count(preview, count, hits.width, headed),
        Guide::OwnLabels(_) => Some(by_own_labels(preview, guide, headed)),
    };
    settled.or(headed).ok_or_else(|| {
        ambiguous(
            "its genes could be the rows or the columns: say which with --genes-in rows or \
             --genes-in columns",
        )
    })
}

fn in_columns_if(in_columns: bool) -> GenesIn {
    if in_columns { GenesIn::Columns } else { GenesIn::Rows }
}

fn by_genes(preview: &Preview<'_>, guide: &Guide<'_>, hits: &Hits) -> Option<GenesIn> {
    let &Hits { across, down, width } = hits;
    // Numbered samples can pass for some Entrez genes, but not for half of a model.
    if guide.is_half_of_model(across) {
        return (across != down).then_some(in_columns_if(across > down));
    }
    // Genes in columns would now be too few, but the refusal should list genes and not samples.
    let is_symbol =
        |column: &Column| column.name.parse::<u64>().is_err() && guide.is_gene(&column.name);
    let is_wide = preview.is_whole && down == 0 && width > preview.rows.len();
    Some(in_columns_if(is_wide || across > down && preview.columns.iter().any(is_symbol)))
}

/// Compares the shares of the header and of the column that are labelled samples.
fn by_samples(hits: &Hits, height: usize) -> Option<GenesIn> {
    let (across, down) = (hits.across * height, hits.down * hits.width.max(1));
    (across.max(down) > 2 * across.min(down)).then_some(in_columns_if(down > across))
}

fn by_count(
    preview: &Preview<'_>,
    samples: usize,
    width: usize,
    headed: Option<GenesIn>,
) -> Option<GenesIn> {
    let height = preview.rows.len();
    match (samples == width, preview.is_whole) {
        (true, true) if samples == height => None,
        (false, true) if samples == height => Some(GenesIn::Columns),
        (false, false) if samples > height => headed.or(Some(GenesIn::Columns)),
        (false, _) => headed.or(Some(in_columns_if(preview.is_whole && width > height))),
        (true, _) => Some(GenesIn::Rows),
    }
}

/// Labels in a column mean a row for each sample.
fn by_own_labels(preview: &Preview<'_>, guide: &Guide<'_>, headed: Option<GenesIn>) -> GenesIn {
    if preview.columns.iter().any(|column| guide.is_label(&column.name)) {
        return GenesIn::Columns;
    }
    let is_classes = |column: &Column| {
        matches!(column.heading, Heading::Clinical | Heading::Label)
            || column.kind == Kind::Text && !column.is_varied(preview.rows)
    };
    headed.unwrap_or_else(|| in_columns_if(preview.columns.iter().any(is_classes)))
}
