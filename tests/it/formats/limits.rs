//! Each reader stops at each limit.

use std::io::{self, Read};

use residua::error::{ErrorKind, Result};
use residua::formats::{
    ByteCount, GeneLookup, Input, MatrixOptions, PairLabels, read_fasta, read_pairs, read_profiles,
    read_protein_list,
};
use residua::limits::Limits;

use super::saving::{gzip, sheet, workbook};
use super::{input, matcher};

const SMALL: Limits = Limits {
    body_bytes: 100_000,
    sequence_residues: 12,
    proteins: 2,
    pairs: 2,
    samples: 2,
    ..Limits::NONE
};

#[track_caller]
fn assert_past<T>(result: Result<T>, option: &str) {
    let error = result.err().expect("the input is past a limit");
    assert!(error.kind == ErrorKind::TooLarge && error.detail.contains(option), "{error}");
}

fn read_matrix(content: impl AsRef<[u8]>) -> Result<usize> {
    let (matcher, options) = (matcher(&["G", "H"]), MatrixOptions::default());
    let read = read_profiles(input("m", &content), &GeneLookup::new(&matcher), &options, &SMALL);
    read.map(|profiles| profiles.samples.len())
}

#[test]
fn records_are_counted() {
    let fasta = |text: &str| read_fasta(input("p", text), &SMALL);
    assert_eq!(fasta(">a\nMKTAYI AKQRQQ*\n>b\n").unwrap().records().len(), 2);
    assert_past(fasta(">a\nMKTAYIAKQRQQQ"), "max-sequence-residues");
    assert_past(fasta(">a\n>b\n>c\n"), "max-proteins");
    let pairs = read_pairs(input("p", &"A,B\n".repeat(3)), &SMALL, &|_| true, PairLabels::Ignore);
    assert_past(pairs, "max-pairs");
    let list = read_protein_list(input("p", "A\nB\nC"), &SMALL, &|_| true, &mut Vec::new());
    assert_past(list, "max-proteins");
    assert_eq!(read_matrix("gene,a,b\nG,1,2"), Ok(2));
    assert_past(read_matrix("gene,a,b,c\nG,1,2,3"), "max-samples");
    assert_past(read_matrix("id,G,H\na,1,2\nb,1,2\nc,1,2"), "max-samples");
}

#[test]
fn bytes_are_counted_as_they_are_decompressed() {
    let endless = Input::new("p", b">a\n".chain(io::repeat(b'M')));
    assert_past(read_fasta(endless, &SMALL), "max-body-bytes");
    assert_past(read_matrix(gzip(&[b'\n'; 200_000])), "max-body-bytes");
    assert_past(read_matrix(workbook(&[("s", sheet(&"G\t1\n".repeat(5000)))])), "max-body-bytes");
    let far_away = r#"<row><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_past(read_matrix(workbook(&[("s", far_away.into())])), "max-body-bytes");
}

#[test]
fn aliases_count_for_the_memory_that_they_take() {
    let matcher = matcher(&["G"]);
    let table: String = (0..1000).map(|alias| format!("t{alias},G\n")).collect();
    assert_past(GeneLookup::new(&matcher).read_aliases(input("a", &table), &SMALL), "aliases");
}

#[test]
fn files_of_one_request_share_the_bytes() {
    let text = format!(">a\nMKTAYIAKQRQ{}", "\n".repeat(60_000));
    let count = ByteCount::default();
    let read = || read_fasta(input("p", &text).counted_with(&count), &SMALL);
    assert!(read().is_ok());
    assert_past(read(), "max-body-bytes");
}
