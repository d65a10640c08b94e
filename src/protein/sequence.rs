//! A protein sequence that is known to be usable.

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// The 20 standard amino acids, in AAindex order.
pub const AMINO_ACIDS: &[u8; 20] = b"ARNDCQEGHILKMFPSTWYV";

/// A shorter sequence leaves too few pixels for a texture.
const MIN_RESIDUES: usize = 10;

/// The SHA-256 of a sequence's residues: its identity in models and caches.
pub type SequenceDigest = [u8; 32];

/// Upper-case amino acid letters: at least ten, and plausibly a protein.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    residues: Box<[u8]>,
    digest: SequenceDigest,
}

impl Sequence {
    /// Reads a sequence as people paste it.
    ///
    /// Case, white space, a leading FASTA header, alignment gaps, GenPept position numbers and
    /// a final `*` make no difference.
    ///
    /// ```
    /// # use residua::protein::Sequence;
    /// let pasted = Sequence::parse(">p1 example\n  1 mwacv-sntq\n 11 nk*")?;
    /// assert_eq!(pasted.residues(), b"MWACVSNTQNK");
    /// # Ok::<(), residua::error::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        let residues = if text.bytes().fold(true, |clean, byte| clean & byte.is_ascii_uppercase()) {
            text.as_bytes().to_vec()
        } else {
            extract_residues(without_header(text)?)?
        };
        let sequence = Self { digest: Sha256::digest(&residues).into(), residues: residues.into() };
        check_is_protein(&sequence)?;
        Ok(sequence)
    }

    /// The letters, `A` to `Z`.
    pub fn residues(&self) -> &[u8] {
        &self.residues
    }

    /// How often each letter occurs, indexed by its byte.
    pub fn letter_counts(&self) -> [usize; 256] {
        let mut counts = [0; 256];
        self.residues.iter().for_each(|&letter| counts[usize::from(letter)] += 1);
        counts
    }

    /// The identity of these residues.
    pub fn digest(&self) -> &SequenceDigest {
        &self.digest
    }
}

fn invalid(detail: impl Into<String>) -> Error {
    Error::unusable("invalid_sequence", detail)
}

/// White space, and the invisible marks that text picks up from editors and web pages.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

fn without_header(text: &str) -> Result<&str> {
    let text = text.trim_matches(is_blank);
    if !text.starts_with('>') {
        return Ok(text);
    }
    let body = text.split_once(['\n', '\r']).map(|(_header, body)| body);
    body.ok_or_else(|| {
        invalid("it is all FASTA header: put a line break between the header and the residues")
    })
}

fn extract_residues(text: &str) -> Result<Vec<u8>> {
    let text =
        text.strip_prefix("ORIGIN").filter(|rest| rest.starts_with(is_blank)).unwrap_or(text);
    let text = text.strip_suffix("//").unwrap_or(text);
    let text = text.trim_end_matches(|end| is_blank(end) || matches!(end, '*' | '-' | '.'));
    let mut residues = Vec::with_capacity(text.len());
    // A number that stands alone is a position; a digit inside a word is a typing error.
    let is_position = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    for character in text.split(is_blank).filter(|word| !is_position(word)).flat_map(str::chars) {
        match character {
            'A'..='Z' | 'a'..='z' => residues.push(character.to_ascii_uppercase() as u8),
            '-' | '.' => {}
            _ => return Err(stray_character(character, residues.len() + 1)),
        }
    }
    Ok(residues)
}

fn stray_character(character: char, position: usize) -> Error {
    let remedy = match character {
        '*' => ": a stop may only end the sequence",
        '>' => ": give one FASTA record for each protein",
        '0'..='9' => ": if this is an identifier, write {\"id\": \"...\"} to look it up",
        _ => "",
    };
    invalid(format!("{character:?} at position {position} is not an amino acid letter{remedy}"))
}

fn check_is_protein(sequence: &Sequence) -> Result<()> {
    let length = sequence.residues.len();
    if length < MIN_RESIDUES {
        return Err(invalid(format!(
            "it has {length} residues, and at least {MIN_RESIDUES} are needed; to look a protein up \
             by identifier, write {{\"id\": \"...\"}} in JSON, or name it in a pair table"
        )));
    }
    let counts = sequence.letter_counts();
    let bases = b"ACGTUN".map(|letter| counts[usize::from(letter)]);
    let distinct_bases = bases.iter().filter(|&&count| count > 0).count();
    if length >= 30 && distinct_bases >= 3 && 100 * bases.iter().sum::<usize>() >= 95 * length {
        return Err(invalid(
            "it looks like a nucleotide sequence: translate it to amino acids first",
        ));
    }
    let unknown = counts[usize::from(b'X')];
    if 2 * unknown > length {
        return Err(invalid(format!(
            "it is mostly X ({unknown} of {length} residues): send the unmasked sequence"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_forms_equal_the_clean_one() {
        let clean = Sequence::parse("MWACVSNTQNKLNELL").unwrap();
        for pasted in [
            "mwacvsntqnklnell",
            "\u{feff}MWACVSNT\r\nQNKLNELL*\r\n\r\n",
            "MWAC--VSNT..QNKLNELL*--",
            ">sp|P1|X_YEAST a protein\rMWACVSNTQN\rKLNELL",
            "ORIGIN      \n        1 mwacvsntqn klnell\n//\n",
            "MWACVSNTQN\u{a0}KLNELL 16",
        ] {
            assert_eq!(Sequence::parse(pasted).unwrap(), clean, "{pasted:?}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (text, cause) in [
            ("MWACV", "by identifier"),
            ("", "0 residues"),
            ("P14922", "write {\"id\""),
            ("MWAC\nV?NTQNKLNELL", "'?' at position 6"),
            ("MWACVSNTQN*KLNELL", "a stop may only end"),
            (">a\nMWACVSNTQNK\n>b\nMWACVSNTQNK", "one FASTA record"),
            (">a MWACVSNTQNKLNELL", "all FASTA header"),
            ("ATGGCGTTAGCCGATAGCTAGCTAGGATCGATCG", "nucleotide"),
            ("MXXXXXXXXXXKL", "mostly X"),
        ] {
            let detail = Sequence::parse(text).unwrap_err().detail;
            assert!(detail.contains(cause), "{text:?} gave {detail}");
        }
    }

    #[test]
    fn low_complexity_proteins_are_not_nucleotides() {
        assert!(Sequence::parse(&"GA".repeat(40)).is_ok());
    }
}
