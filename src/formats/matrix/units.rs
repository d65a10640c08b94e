//! Files that declare their units: salmon, kallisto, RSEM, GDC's STAR counts and featureCounts.
//!
//! Counts and TPM rank genes differently, since a long gene collects more reads. Units that differ
//! only by a factor for each sample, as TPM and FPKM do, serve alike.

use super::columns::Column;
use super::numbers::Kind;
use crate::error::{Error, Result, quoted};
use crate::formats::headings::Heading;
use crate::formats::words::{is_among, plain};

const COUNT_HEADINGS: &str = "numreads estcounts expectedcount unstranded count counts rawcount";
const TPM_HEADINGS: &str = "tpm tpmunstranded";
const FPKM_HEADINGS: &str = "fpkm rpkm";

/// Headings that only the tools which quantify one sample write.
const TRANSCRIPT_HEADINGS: &str = "effectivelength efflength";
const TOOL_HEADINGS: &str = "effectivelength efflength tpmunstranded fpkmstatus coverage";

/// How to get the wanted units from a file that declares its own.
pub struct Units {
    pub name: &'static str,
    /// In a file of one sample, the column to read.
    pub only_column: Option<usize>,
    /// The column of gene lengths to divide by.
    pub lengths: Option<usize>,
    /// Whether the rows are transcripts, which add up to genes.
    pub is_summed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Reads,
    PerLength,
}

fn family(units: &str) -> Option<Family> {
    let name = plain(units);
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if has(&["tpm", "fpkm", "rpkm", "transcriptspermillion"]) {
        Some(Family::PerLength)
    } else {
        has(&["count", "cpm", "reads", "vst", "rlog", "tmm"]).then_some(Family::Reads)
    }
}

/// The columns that say what a file's values are.
struct Offer {
    counts: Option<usize>,
    per_length: Option<(usize, &'static str)>,
    lengths: Option<usize>,
    is_one_sample: bool,
    is_transcripts: bool,
}

fn offer(columns: &[Column]) -> Option<Offer> {
    const SEARCHED: usize = 24;
    let names: Vec<_> = columns.iter().take(SEARCHED).map(|column| plain(&column.name)).collect();
    let find = |headings: &str| names.iter().position(|name| is_among(name, headings));
    let named = |headings, units| find(headings).map(|column| (column, units));
    let (counts, tpm, fpkm) =
        (find(COUNT_HEADINGS), named(TPM_HEADINGS, "tpm"), named(FPKM_HEADINGS, "fpkm"));
    let lengths = find(TRANSCRIPT_HEADINGS).or(find("length"));
    // In a matrix, a column named TPM or count is one sample among others.
    let measures = usize::from(counts.is_some()) + tpm.iter().chain(&fpkm).count();
    let is_values =
        |column: &&Column| column.heading == Heading::Other && column.kind == Kind::Number;
    let is_one_sample = measures > 0
        && (find(TOOL_HEADINGS).is_some() && columns.len() <= SEARCHED
            || columns.iter().filter(is_values).count() == measures);
    let is_feature_counts =
        ["geneid", "chr", "strand", "length"].iter().all(|name| find(name).is_some());
    (is_one_sample || is_feature_counts).then(|| Offer {
        counts: counts.filter(|_| is_one_sample),
        per_length: tpm.or(fpkm).filter(|_| is_one_sample),
        lengths,
        is_one_sample,
        is_transcripts: is_one_sample && find(TRANSCRIPT_HEADINGS).is_some(),
    })
}

/// `None` for a file that does not declare its units.
pub fn declared(
    columns: &[Column],
    wanted: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Option<Units>> {
    let Some(offer) = offer(columns) else { return Ok(None) };
    let family = wanted.and_then(family);
    let has_counts = offer.counts.is_some() || !offer.is_one_sample;
    let is_summed = offer.is_transcripts;
    let counts = Units { name: "counts", only_column: offer.counts, lengths: None, is_summed };
    let units = match (family, offer.per_length) {
        (Some(Family::PerLength) | None, Some((column, name))) => {
            Units { name, only_column: Some(column), ..counts }
        }
        (Some(Family::Reads) | None, _) if has_counts => counts,
        (Some(Family::PerLength), None) if offer.lengths.is_some() => {
            warnings.push("converted its counts to TPM with its gene lengths".into());
            Units { name: "tpm", lengths: offer.lengths, ..counts }
        }
        _ => {
            let detail = format!(
                "it holds {}, so it cannot give {}: counts and TPM rank genes differently, so \
                 send a file in the model's units",
                if has_counts { "counts and no gene lengths" } else { "no counts" },
                quoted(wanted.unwrap_or_default())
            );
            return Err(Error::unusable("wrong_units", detail));
        }
    };
    if family.is_none() {
        let stated = wanted.map_or("not stated (--units)".into(), quoted);
        warnings.push(format!("read its values as {}; the model's units are {stated}", units.name));
    }
    Ok(Some(units))
}
