//! Pair tables and identifier lists.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use residua::error::Result;
use residua::formats::{
    PairLabels, PairTable, ProteinList, TsvWriter, read_pairs, read_protein_list,
};
use residua::limits::Limits;

use super::saving::resaved;
use super::{Cases, input};

fn is_protein(id: &str) -> bool {
    ["P1", "P2", "P3", "ONE", "TWO", "THREE"].contains(&id)
}

fn read(content: impl AsRef<[u8]>, labels: PairLabels) -> Result<PairTable> {
    read_pairs(input("p.tsv", &content), &Limits::SERVER, &is_protein, labels)
}

/// Pairs such as `P1+P2` (interacting), `P1-P2` (not) or `P1?P2` (no label), then any faults.
fn shown(table: Result<PairTable>) -> String {
    let show = |table: PairTable| {
        let mark = |label: Option<bool>| label.map_or('?', |label| if label { '+' } else { '-' });
        let rows = table.rows.iter().map(|row| format!("{}{}{}", row.a, mark(row.label), row.b));
        rows.chain(table.faults.iter().map(ToString::to_string)).collect::<Vec<_>>().join(" ")
    };
    table.map_or_else(|error| error.detail, show)
}

#[test]
fn saving_makes_no_difference() {
    let mut cases = Cases::default();
    for (table, expected) in [
        ("protein_a\tprotein_b\tlabel\nP1\tP2\t1\nP2\tP3\t0\n", "P1+P2 P2-P3"),
        ("P1\tP2\t1.0\nP2\tP3\t0.0\n", "P1+P2 P2-P3"),
        ("P1\tP2\nP2\tP3\n", "P1?P2 P2?P3"),
        ("Bait ID\tPrey ID\tnote\nP1\tP2\tseen twice, in vivo\n", "P1?P2"),
    ] {
        for (way, content) in resaved(table) {
            let found = shown(read(content, PairLabels::Read));
            cases.equal(&format!("{way}: {table}"), &found, expected);
        }
    }
    cases.finish();
}

#[test]
fn columns_and_labels_are_found() {
    let mut cases = Cases::default();
    for text in [
        "P1 P2 yes\nP2 P3 No",
        "P1,P2,+1\nP2,P3,-1",
        "1\tP1\tP2\n0\tP2\tP3",
        "P1\tP2\tTRUE\nP2 P3 false",
        ",a,b,y\n0,P1,P2,1\n1,P2,P3,0",
        "7,P1,P2,1\n8,P2,P3,0\n",
        "P1 P2 1\nP2,P3,0\n",
        "\"a\" \"b\" \"label\"\n\"1\" \"P1\" \"P2\" 1\n\"2\" \"P2\" \"P3\" 0",
        "id,first,second,score,class\nq1,P1,P2,0.9,positive\nq2,P2,P3,1,negative",
        "#a\tb\tlabel\nP1\tP2\t1\n#P1\tP3\t1\nP2\tP3\t0",
        "a,b,label\nP1,P2,1\na,b,label\nP2,P3,0",
        "foo,bar,binds\nP1,P2,1\nP2,P3,0",
        "P1,P2,label\nP1,P2,1\nP2,P3,0",
        "acc_a,name_a,acc_b,name_b,label\nP1,ONE,P2,TWO,1\nP2,TWO,P3,THREE,0",
        "protein_a\tprotein_b\tlabel\tprobability\tknown\nP1\tP2\tinteracting\t1.0\t1\n\
         P2\tP3\tnon_interacting\t0.0\t0",
        "Exported by\tthe lab\nDate\t2024-01-02\n\nprotein 1\tprotein 2\tlabel\nP1\tP2\t1\nP2\tP3\t0",
    ] {
        cases.equal(text, &shown(read(text, PairLabels::Read)), "P1+P2 P2-P3");
    }
    cases.finish();
}

#[test]
fn database_exports_are_read() {
    let mitab = |a: &str, b: &str, negative: &str| {
        format!("{a}\t{b}\tintact:EBI-1\tintact:EBI-2{}\t{negative}\n", "\t-".repeat(31))
    };
    let intact = format!(
        "#ID(s) interactor A\tID(s) interactor B\tAlt. ID(s) interactor A\n{}{}",
        mitab("uniprotkb:P1", "uniprotkb:P2", "false"),
        mitab("uniprotkb:P2", "chebi:\"CHEBI:1\"", "true"),
    );
    assert_eq!(shown(read(intact, PairLabels::Read)), "P1+P2 P2-chebi:\"CHEBI:1\"");
    let biogrid_mitab = format!(
        "entrez gene/locuslink:1\tentrez gene/locuslink:2\tbiogrid:7|uniprot/swiss-prot:P1\t\
         biogrid:8|uniprot/swiss-prot:P2{}\n",
        "\t-".repeat(11)
    );
    assert_eq!(shown(read(biogrid_mitab, PairLabels::Read)), "P1?P2");
    let biogrid = "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t\
        Official Symbol Interactor A\tOfficial Symbol Interactor B\tScore\t\
        SWISS-PROT Accessions Interactor A\tSWISS-PROT Accessions Interactor B\n\
        103\t6416\t2318\tONE\tX2\t-\tP1\tP9|P2\n117\t84665\t88\tTWO\tTHREE\t-\tP2\tP3\n";
    assert_eq!(shown(read(biogrid, PairLabels::Read)), "P1?P2 P2?P3");
}

#[test]
fn nothing_is_dropped_or_assumed_in_silence() {
    let mut cases = Cases::default();
    for (text, expected) in [
        ("Q1\tQ2\nP1\tP2", "Q1?Q2 P1?P2"),
        ("RAD51,RAD52,1\nP1,P2,0", "RAD51+RAD52 P1-P2"),
        ("Q1\tQ2", "Q1?Q2"),
        ("P1\nP1\tP2", "P1?P2 p.tsv, line 1: \"P1\" is no pair"),
        ("P1,P2,1\nP2,P3,\nP1,P3,0", "P1+P2 P1-P3 p.tsv, line 2: \"\" in column 3 is no label"),
        ("a,b,label\nP1,P2,", "line 2: \"\" in column 3 is no label"),
        ("a,b,label\nP1,P2,0.93", "line 2: \"0.93\" in column 3 is no label"),
        ("P1,P2,P3\nP2,P3,P1", "all hold proteins"),
        ("a,b,gold,seen\nP1,P2,1,0", "could hold the labels"),
        ("protein_a\tprotein_b\n", "no pairs"),
    ] {
        cases.mentions(text, &shown(read(text, PairLabels::Read)), expected);
    }
    for (text, expected) in [
        ("a,b,score\nP1,P2,1\nP2,P3,0", "no labels in \"score\""),
        ("P1,P2,0.93\nP2,P3,0.2", "no labels in \"column 3\""),
        ("a,b,gold\nP1,P2,1", "took \"gold\" as the labels"),
        ("My pairs\nP1,P2\nP2,P3", "above the table: \"My pairs\""),
    ] {
        cases.mentions(text, &read(text, PairLabels::Read).unwrap().warnings.concat(), expected);
    }
    cases.finish();
    assert_eq!(shown(read("a,b,label\nP1,P2,maybe", PairLabels::Ignore)), "P1?P2");
}

fn listed(content: impl AsRef<[u8]>) -> String {
    let list = input("b.txt", &content);
    match read_protein_list(list, &Limits::SERVER, &is_protein, &mut Vec::new()) {
        Ok(ProteinList::Identifiers(identifiers)) => identifiers.join(" "),
        Ok(ProteinList::Fasta(proteins)) => format!("FASTA of {}", proteins.records().len()),
        Err(error) => error.detail,
    }
}

#[test]
fn lists_are_read_down_or_across() {
    let mut cases = Cases::default();
    for text in ["P1\nP2\nQ3", "bait\nP1\nP2\nQ3", "P1, P2, Q3", "P1 P2\nQ3", "1,P1\n2,P2\n3,Q3"] {
        cases.equal(text, &listed(text), "P1 P2 Q3");
    }
    for (way, content) in resaved("Entry\tGene Names\nP1\tONE\nP2\tTWO 2\nQ3\tX\n") {
        cases.equal(way, &listed(content), "P1 P2 Q3");
    }
    cases.equal("a misspelt first", &listed("Q1\nP2"), "Q1 P2");
    cases.equal("FASTA", &listed("\n>a\nMKTAYIAKQRQ\n"), "FASTA of 1");
    cases.finish();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn written_identifiers_are_inert_and_read_back(
        ids in prop::array::uniform2("[-=+@'\"#a,;]([-=+@'\"#a,;é \n]{0,5}[a\"'=])?|a\ta"),
    ) {
        let mut tsv = TsvWriter::new(Vec::new());
        tsv.texts(["protein_a", "protein_b", "score"]).end_row().unwrap();
        tsv.texts(&ids).number(-0.5).end_row().unwrap();
        let written = tsv.finish().unwrap();
        let mut spreadsheet = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(&written[..]);
        let cells = spreadsheet.records().next().unwrap().unwrap();
        prop_assert!(cells.iter().take(2).all(|cell| !cell.starts_with(['=', '+', '-', '@'])));

        let is_written = |id: &str| ids.iter().any(|written| written == id);
        let table = read_pairs(input("p", &written), &Limits::NONE, &is_written, PairLabels::Ignore);
        let read: Vec<_> = table.unwrap().rows.into_iter().map(|row| [row.a, row.b]).collect();
        prop_assert_eq!(read, [ids]);
    }
}
