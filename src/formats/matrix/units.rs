//! Files that declare their units: salmon, kallisto, RSEM, GDC's STAR counts and featureCounts.
//!
//! Counts and TPM rank genes differently, since a long gene collects more reads. Units that differ
//! only by a factor for each sample, as TPM and FPKM do, serve alike.

use super::columns::Column;
use crate::error::{Error, Result, quoted};
use crate::formats::words::{is_among, plain};

const COUNT_HEADINGS: &str = "numreads estcounts expectedcount unstranded";
const TPM_HEADINGS: &str = "tpm tpmunstranded";
const FPKM_HEADINGS: &str = "fpkm rpkm";

/// How to get the wanted units from a file that declares its own.
pub struct Units {
    pub name: &'static str,
    /// In a file of one sample, the column to read.
    pub only_column: Option<usize>,
    /// The column of gene lengths to divide by.
    pub lengths: Option<usize>,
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

/// `None` for a file that does not declare its units.
pub fn declared(
    columns: &[Column],
    wanted: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Option<Units>> {
    const WIDEST: usize = 10;
    let names: Vec<_> = columns.iter().take(WIDEST).map(|column| plain(&column.name)).collect();
    let find = |headings: &str| names.iter().position(|name| is_among(name, headings));
    let counts = find(COUNT_HEADINGS).or(find("count counts"));
    let per_length = find(TPM_HEADINGS).or(find(FPKM_HEADINGS));
    let lengths = find("effectivelength efflength").or(find("length"));
    let is_one_sample = columns.len() <= WIDEST && (counts.is_some() || per_length.is_some());
    let is_feature_counts =
        find("geneid").is_some() && lengths.is_some() && find("chr strand").is_some();
    if !is_one_sample && !is_feature_counts {
        return Ok(None);
    }
    let family = wanted.and_then(family);
    let counted =
        Units { name: "counts", only_column: counts.filter(|_| is_one_sample), lengths: None };
    let has_counts = counts.is_some() || !is_one_sample;
    let per_length = per_length.filter(|_| is_one_sample);
    let units = match (family, per_length) {
        (Some(Family::PerLength) | None, Some(column)) => {
            let name = if find(TPM_HEADINGS).is_some() { "tpm" } else { "fpkm" };
            Units { name, only_column: Some(column), lengths: None }
        }
        (Some(Family::Reads) | None, _) if has_counts => counted,
        (Some(Family::PerLength), None) if lengths.is_some() => {
            warnings.push("converted its counts to TPM with its gene lengths".into());
            Units { name: "tpm", lengths, ..counted }
        }
        _ => {
            let detail = format!(
                "it holds {}, which cannot be turned into {}: the two rank genes differently, so \
                 send a file in those units",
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
