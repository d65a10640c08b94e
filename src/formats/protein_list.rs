//! A set of proteins given as FASTA or as a list of identifiers, such as a screen's baits.

use std::cmp::Reverse;

use super::fasta::{self, ProteinSet};
use super::input::Input;
use super::lines::Lines;
use super::pairs::{IsProtein, identifier, is_protein_heading};
use super::table::{Row, Table};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// The proteins that a file names.
#[derive(Clone, Debug)]
pub enum ProteinList {
    /// Proteins with their sequences.
    Fasta(ProteinSet),
    /// Identifiers in the file's order, known or not.
    Identifiers(Vec<String>),
}

/// Reads FASTA, or identifiers: a column of a table, or several to a line.
///
/// `is_protein` says which identifiers are known, which settles the column and the header.
pub fn read_protein_list(
    input: Input<'_>,
    limits: &Limits,
    is_protein: &dyn Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Result<ProteinList> {
    input.read_with(limits, |content, file| {
        let mut table = if content.is_zip {
            Table::open(content)?
        } else {
            let mut lines = Lines::new(content.stream)?;
            if fasta::is_fasta(&mut lines)? {
                return fasta::parse(lines, file, limits).map(ProteinList::Fasta);
            }
            Table::from_text(lines)?
        };
        let identifiers = read_identifiers(&mut table, limits, is_protein)?;
        warnings.extend(table.into_warnings(file));
        Ok(ProteinList::Identifiers(identifiers))
    })
}

fn read_identifiers(
    table: &mut Table<'_>,
    limits: &Limits,
    is_protein: IsProtein<'_>,
) -> Result<Vec<String>> {
    let is_known = |cell: &str| is_protein(identifier(cell, is_protein));
    let is_remark = |row: &Row| row.is_comment() && !is_protein(&row.text(0));
    let rows = table.preview()?;
    let known = rows.iter().position(|row| !is_remark(row) && row.filled().any(|c| is_known(&c)));
    let is_header = |row: &Row| !is_remark(row) && row.filled().any(|c| is_protein_heading(&c));
    let header = rows[..known.unwrap_or(1)].iter().rposition(is_header);
    let data = rows[header.map_or(0, |header| header + 1)..].iter().filter(|row| !is_remark(row));

    let mut hits = vec![0_usize; rows.iter().map(Row::len).max().unwrap_or(0)];
    for row in data.clone() {
        row.texts().zip(&mut hits).for_each(|(cell, hits)| *hits += usize::from(is_known(&cell)));
    }
    let best = (0..hits.len()).min_by_key(|&column| Reverse(hits[column])).unwrap_or(0);
    // With no header, and proteins in most cells, it is a list written across the page.
    let cells: usize = data.clone().map(|row| row.filled().count()).sum();
    let is_dense =
        hits.iter().filter(|&&hits| hits > 0).count() > 1 && 2 * hits.iter().sum::<usize>() > cells;
    let lines = data.count();
    let across = header.is_none() && (is_dense || lines == 1);
    if header.is_none() && !across && cells > lines {
        table.warnings.push(format!("took the identifiers from column {} alone", best + 1));
    }

    let mut row = Row::default();
    if let Some(header) = header {
        table.skip_titles(header);
        table.read(&mut row)?;
    }
    let mut identifiers = Vec::new();
    while table.read(&mut row)? {
        if is_remark(&row) {
            continue;
        }
        for column in if across { 0..row.len() } else { best..best + 1 } {
            let cell = row.text(column);
            if !cell.is_empty() {
                limits.check_proteins(identifiers.len() + 1)?;
                identifiers.push(identifier(&cell, is_protein).to_owned());
            } else if !across {
                let detail = format!("line {} has no identifier in column {}", row.line, best + 1);
                return Err(Error::unusable("invalid_table", detail));
            }
        }
    }
    if identifiers.is_empty() {
        return Err(Error::unusable("no_proteins", "it names no protein: give one on each line"));
    }
    Ok(identifiers)
}
