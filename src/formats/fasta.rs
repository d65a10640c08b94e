//! Named protein sequences, from FASTA or from a map.

use std::sync::Arc;

use super::input::Input;
use super::lines::{Lines, check_decoded, is_comment, trim};
use super::protein_names::{ProteinNames, aliases_of, first_word};
use crate::error::{Error, Result, quoted};
use crate::limits::Limits;
use crate::protein::Sequence;

/// One named protein. A faulty one keeps its error, which matters only if the protein is used.
#[derive(Clone, Debug)]
pub struct ProteinRecord {
    /// The first word of the FASTA header.
    pub id: String,
    /// The residues, or why they cannot be used.
    pub sequence: Result<Arc<Sequence>>,
    aliases: Vec<String>,
}

impl ProteinRecord {
    /// The other names in its header: a UniProt accession, entry name and gene name.
    pub fn aliases(&self) -> &[String] {
        &self.aliases
    }

    /// Its identifier, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.aliases).map(String::as_str)
    }
}

/// Proteins in the order given, each identifier once.
#[derive(Clone, Debug, Default)]
pub struct ProteinSet {
    records: Vec<ProteinRecord>,
    names: ProteinNames,
}

impl ProteinSet {
    /// Adds an entry of a map from names to sequences. Fails only past a limit.
    ///
    /// The key is the identifier, spaces and all, unless it is a FASTA or UniProt header.
    pub fn insert(&mut self, key: &str, text: &str, limits: &Limits) -> Result<()> {
        let key = trim(key);
        let header = key.trim_start_matches('>');
        let is_header = header != key || first_word(header).contains('|');
        let id = if is_header { first_word(header) } else { key };
        check_length(text, limits).map_err(|error| error.within(quoted(id)))?;
        self.add(id, header, Sequence::parse(text), limits)
    }

    /// Every protein, in the order given.
    pub fn records(&self) -> &[ProteinRecord] {
        &self.records
    }

    /// The position of the protein with this identifier or alias. Fails for a shared alias.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        self.names.find(name)
    }

    fn add(
        &mut self,
        id: &str,
        header: &str,
        sequence: Result<Sequence>,
        limits: &Limits,
    ) -> Result<()> {
        let Some(position) = self.names.position_of_id(id) else {
            limits.check_proteins(self.records.len() + 1)?;
            let aliases = aliases_of(header);
            self.names.insert(self.records.len(), id, &aliases);
            let sequence = sequence.map(Arc::new);
            self.records.push(ProteinRecord { id: id.to_owned(), sequence, aliases });
            return Ok(());
        };
        let kept = &mut self.records[position].sequence;
        match (&*kept, sequence) {
            (Ok(first), Ok(second)) if **first != second => {
                let detail = format!(
                    "{} is the identifier of two different sequences: give each its own (in \
                     FASTA, the header's first word)",
                    quoted(id)
                );
                *kept = Err(Error::unusable("duplicate_identifier", detail));
            }
            (Ok(_), Err(error)) => *kept = Err(error),
            _ => {}
        }
        Ok(())
    }
}

fn check_length(text: &str, limits: &Limits) -> Result<()> {
    if text.len() <= limits.sequence_residues {
        return Ok(());
    }
    let lines = text.split(['\n', '\r']).filter(|line| !trim(line).starts_with('>'));
    let letters = lines.flat_map(str::bytes).filter(u8::is_ascii_alphabetic);
    limits.check_sequence_residues(letters.take(limits.sequence_residues + 1).count())
}

/// Reads a FASTA file.
pub fn read_fasta(input: Input<'_>, limits: &Limits) -> Result<ProteinSet> {
    input.read_with(limits, |content, name| parse(Lines::new(content.stream)?, name, limits))
}

/// Whether the first line that is no comment is a FASTA header.
pub(super) fn is_fasta(lines: &mut Lines<'_>) -> Result<bool> {
    let text = String::from_utf8_lossy(lines.ahead(1)?);
    let first = text.split(['\n', '\r']).map(trim).find(|line| !is_remark(line));
    Ok(first.is_some_and(|line| line.starts_with('>')))
}

fn is_remark(line: &str) -> bool {
    line.is_empty() || line.starts_with(';') || is_comment(line)
}

pub(super) fn parse(mut lines: Lines<'_>, file: &str, limits: &Limits) -> Result<ProteinSet> {
    let mut proteins = ProteinSet::default();
    let mut body = String::new();
    let mut header = read_body(&mut lines, &mut body)?;
    if !body.is_empty() {
        return Err(invalid(format!(
            "it starts with {}, but FASTA starts with a header line such as >my_protein",
            quoted(&body)
        )));
    }
    if header.is_none() {
        return Err(invalid("it is empty: FASTA has a line such as >my_protein, then residues"));
    }
    let mut has_residues = false;
    while let Some((line, text)) = header {
        header = read_body(&mut lines, &mut body)?;
        has_residues |= !body.is_empty();
        let id = first_word(&text);
        let place = || format!("line {line}, record {}", quoted(id));
        check_length(&body, limits).map_err(|error| error.within(place()))?;
        let sequence = check_id(id).and_then(|()| Sequence::parse(&body));
        let sequence = sequence.map_err(|error| error.within(format!("{file}, {}", place())));
        proteins.add(id, &text, sequence, limits)?;
    }
    if !has_residues {
        return Err(invalid(
            "it is all FASTA header, with no residues on the lines below. If curl sent it, use \
             --data-binary @file, because -d @file strips line breaks",
        ));
    }
    Ok(proteins)
}

/// Reads residues into `body` up to the next header, and returns that with its line number.
fn read_body(lines: &mut Lines<'_>, body: &mut String) -> Result<Option<(usize, String)>> {
    body.clear();
    while let Some((text, length)) = lines.current()? {
        let line = String::from_utf8_lossy(&text[..length]);
        let line = trim(&line);
        let header = line.strip_prefix('>').map(|header| trim(header).to_owned());
        if header.is_none() && !is_remark(line) {
            // Lines of bare residues join without a break, which is the quickest form to parse.
            let is_residue = |edge: char| edge.is_ascii_uppercase();
            if !(body.is_empty() || body.ends_with(is_residue) && line.starts_with(is_residue)) {
                body.push('\n');
            }
            body.push_str(line);
        }
        let number = lines.number();
        lines.advance(length, 0);
        if let Some(header) = header {
            return Ok(Some((number, header)));
        }
    }
    Ok(None)
}

fn check_id(id: &str) -> Result<()> {
    if id.is_empty() {
        return Err(invalid("its header has no identifier: write one after the >"));
    }
    check_decoded(id)
}

fn invalid(detail: impl Into<String>) -> Error {
    Error::malformed("invalid_fasta", detail)
}
