//! Reads the input as a sequence, FASTA, a pair table and a list of identifiers.

#![no_main]

use residua::formats::{Input, PairLabels, read_fasta, read_pairs, read_protein_list};
use residua::limits::Limits;
use residua::protein::Sequence;

const LIMITS: Limits = Limits { body_bytes: 1 << 20, ..Limits::SERVER };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = || Input::new("input", bytes);
    let is_protein = |id: &str| id.starts_with('P') && id.len() <= 3;
    let _ = Sequence::parse(&String::from_utf8_lossy(bytes));
    if let Ok(proteins) = read_fasta(input(), &LIMITS) {
        for (position, record) in proteins.records().iter().enumerate() {
            assert_eq!(proteins.find(&record.id), Ok(Some(position)));
        }
    }
    if let Ok(table) = read_pairs(input(), &LIMITS, &is_protein, PairLabels::Read) {
        assert!(table.rows.iter().all(|row| !row.a.is_empty() && !row.b.is_empty()));
    }
    let _ = read_protein_list(input(), &LIMITS, &is_protein, &mut Vec::new());
});
