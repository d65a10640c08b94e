//! What one cell of a pair table says: a protein, a label or a heading.

use crate::formats::words::{is_among, plain};

/// Whether an identifier is that of a known protein.
pub type IsProtein<'a> = &'a dyn Fn(&str) -> bool;

/// The identifier in a cell.
///
/// Databases list several, as in `biogrid:112315|uniprot/swiss-prot:P45985(gene name)`. The
/// first that is known stands for the cell, and the cell for itself when none is.
pub fn identifier<'a>(cell: &'a str, is_protein: IsProtein<'_>) -> &'a str {
    if !cell.contains([':', '|']) || is_protein(cell) {
        return cell;
    }
    let mut listed = cell.split('|').map(|entry| {
        let id = entry.split_once(':').map_or(entry, |(_database, id)| id);
        id.split_once('(').map_or(id, |(id, _remark)| id).trim_matches('"')
    });
    listed.find(|id| is_protein(id)).unwrap_or(cell)
}

/// Whether a label says that the proteins interact.
pub fn label(cell: &str) -> Option<bool> {
    match fast_float2::parse::<f64, _>(cell.replace(',', ".").replace('\u{2212}', "-")) {
        Ok(1.0) => Some(true),
        Ok(0.0 | -1.0) => Some(false),
        Ok(_) => None,
        Err(_) => match plain(cell).as_str() {
            "true" | "t" | "yes" | "y" | "interacting" | "positive" | "pos" => Some(true),
            "false" | "f" | "no" | "n" | "noninteracting" | "negative" | "neg" => Some(false),
            _ => None,
        },
    }
}

/// Whether a cell is a number or a label, as no heading is.
pub fn is_value(cell: &str) -> bool {
    fast_float2::parse::<f64, _>(cell.replace(',', ".")).is_ok() || label(cell).is_some()
}

/// Whether a cell is made of the words that head a column of proteins.
pub fn is_protein_heading(cell: &str) -> bool {
    const WORDS: &str = "protein proteins prot interactor partner bait baits prey preys gene genes \
        id ids identifier identifiers accession accessions acc ac uniprot uniprotkb uid entry name \
        symbol official node item source target query from to first second left right host virus \
        viral human pathogen ligand receptor orf locus seq sequence chain unique for of pid";
    const LONGEST: usize = 80;
    let name = if cell.len() <= LONGEST { plain(cell) } else { return false };
    let name = name.trim_end_matches(['1', '2']);
    let mut rest = name;
    while let Some(word) =
        WORDS.split(' ').filter(|word| rest.starts_with(word)).max_by_key(|word| word.len())
    {
        rest = &rest[word.len()..];
    }
    !name.is_empty() && (rest.is_empty() || is_among(rest, "a b x y p v sinteractora sinteractorb"))
}

/// Whether two headings name the two sides of a pair, as `symbol_a` and `symbol_b` do.
pub fn are_twins(first: &str, second: &str) -> bool {
    const SIDES: [(&str, &str); 7] = [
        ("a", "b"),
        ("1", "2"),
        ("x", "y"),
        ("bait", "prey"),
        ("source", "target"),
        ("from", "to"),
        ("ligand", "receptor"),
    ];
    SIDES.iter().any(|(one, other)| {
        first.match_indices(one).any(|(at, _)| {
            let (before, after) = (&first[..at], &first[at + one.len()..]);
            second.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) == Some(other)
        })
    })
}
