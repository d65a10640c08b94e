//! FASTA files and maps of sequences.

use residua::error::{ErrorKind, Result};
use residua::formats::{Input, ProteinSet, read_fasta};
use residua::limits::Limits;

use super::saving::gzip;
use super::{Cases, input};

fn read(content: impl AsRef<[u8]>) -> Result<ProteinSet> {
    read_fasta(input("p.fasta", &content), &Limits::SERVER)
}

fn shown(content: impl AsRef<[u8]>) -> String {
    let show = |proteins: ProteinSet| {
        let records = proteins.records().iter().map(|record| match &record.sequence {
            Ok(sequence) => format!("{}={}", record.id, sequence.residues().escape_ascii()),
            Err(error) => format!("{}!{error}", record.id),
        });
        records.collect::<Vec<_>>().join(" ")
    };
    read(content).map_or_else(|error| error.detail, show)
}

#[test]
fn saved_forms_equal_the_clean_one() {
    let mut cases = Cases::default();
    for text in [
        ">a\nMKTAYIAKQRQ\n>b\nMSEQNNTEMTF",
        "\u{feff}\r\n>a first\r\nmktay\r\n\r\niakqrq*\r\n> b\tsecond\r\nMSEQN NTEMTF\r\n",
        ";old comment\r>a\rMKTAY--IAKQRQ\r>b\rMSEQNNTEMTF\r",
        ">a\nORIGIN\n  1 mktayiakqr\n 11 q\n//\n>b\n1 MSEQNNTEMT 10\n11 F 11\n",
        ">a\nMKTAYIAKQRQ\n\u{feff}>b\nMSEQNNTEMTF\n>a again\nmktayiakqrq\n",
        "```\n>a\nMKTAYIAKQRQ\n>b\nMSEQNNTEMTF\n```\n",
    ] {
        cases.equal(text, &shown(text), "a=MKTAYIAKQRQ b=MSEQNNTEMTF");
        cases.equal(text, &shown(gzip(text.as_bytes())), "a=MKTAYIAKQRQ b=MSEQNNTEMTF");
    }
    cases.finish();
}

#[test]
fn faults_name_the_file_the_record_and_the_cause() {
    let mut cases = Cases::default();
    for (text, cause) in [
        ("", "p.fasta: it is empty"),
        ("MKTAYIAKQRQ\n", "starts with a header line"),
        (">a proteinMKTAYIAKQRQ>bMSEQNNTEMTF", "--data-binary"),
        (
            ">a\nMKTAYIAKQRQ\n>b\nMSEQN?TEMTF",
            "a=MKTAYIAKQRQ b!p.fasta, line 3, record \"b\": '?' at",
        ),
        (">a\nMKTAYIAKQRQ\n>a\nMSEQNNTEMTF", "a!\"a\" is the identifier of two different"),
        (">a\n>b\nMSEQNNTEMTF", "0 residues"),
        (">\nMSEQNNTEMTF", "no identifier"),
        (">\0a\0\n\0M\0", "not text"),
    ] {
        cases.mentions(text, &shown(text), cause);
    }
    let whole = gzip(">a\nMKTAYIAKQRQ\n".repeat(9).as_bytes());
    cases.mentions("cut gzip", &shown(&whole[..whole.len() - 9]), "cut short");
    cases.finish();
}

#[test]
fn uniprot_records_answer_to_their_aliases() {
    let headers = [
        "sp|P1|ONE_YEAST x GN=ABC1 PE=1",
        "tr|P2|TWO_YEAST GN=DUP",
        "sp|P3|P3_YEAST GN=DUP",
        "ABC1",
    ];
    let proteins =
        read(headers.map(|header| format!(">{header}\nMKTAYIAKQRQ\n")).concat()).unwrap();
    for (name, position) in [("sp|P1|ONE_YEAST", 0), ("P1", 0), ("TWO_YEAST", 1), ("ABC1", 3)] {
        assert_eq!(proteins.find(name), Ok(Some(position)), "{name}");
    }
    assert_eq!(proteins.find("sp"), Ok(None));
    assert_eq!(proteins.find("DUP").unwrap_err().code, "ambiguous_identifier");
}

#[test]
fn keys_of_a_map_keep_their_spaces() {
    let mut proteins = ProteinSet::default();
    for key in ["my bait", "my prey", "sp|P1|ONE_YEAST Protein one"] {
        proteins.insert(key, "MKTAYIAKQRQ", &Limits::SERVER).unwrap();
    }
    assert_eq!(proteins.find("my prey"), Ok(Some(1)));
    assert_eq!(proteins.records()[2].id, "sp|P1|ONE_YEAST");
}

#[test]
fn a_missing_file_is_named() {
    let error = Input::open("no/such.fasta".as_ref()).err().unwrap();
    assert_eq!((error.kind, &*error.detail), (ErrorKind::NotFound, "no/such.fasta: no such file"));
}
