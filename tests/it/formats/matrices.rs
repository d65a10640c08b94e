//! Expression files read for a model.

use residua::formats::{Decimal, GeneLookup, GeneValues, GenesIn, MatrixOptions, read_profiles};
use residua::limits::Limits;

use super::saving::{resaved, sheet, workbook};
use super::{Cases, input, matcher, profiles, shown};

const GENES: [&str; 3] = ["TP53", "MYC", "EGFR"];
const BOTH: &str = "a=1.5,3,5 b=2,NaN,-6";

/// The matrix that [`BOTH`] shows, in each format.
pub const FORMATS: [&str; 12] = [
    "gene\ta\tb\nTP53\t1.5\t2\nMYC\t3\t\nEGFR\t5\t-6\n",
    "a\tb\nTP53\t1.5\t2\nMYC\t3\tNA\nEGFR\t5\t-6\n",
    "\ta\tb\nTP53\t1.5\t2\nMYC\t3\tnull\nEGFR\t5\t-6\n",
    "b\ta\tgene\n2\t1.5\tTP53\nNaN\t3\tMYC\n-6\t5\tEGFR\n",
    "sample\tTP53\tMYC\tEGFR\na\t1.5\t3\t5\nb\t2\tNA\t-6\n",
    "TP53\tMYC\tEGFR\na\t1.5\t3\t5\nb\t2\tNA\t-6\n",
    "\tsymbol\ta\tb\n0\tTP53\t1.5\t2\n1\tMYC\t3\t\n2\tEGFR\t5\t-6\n",
    "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t1.5\t2\nMYC\t4609\t3\tNA\nEGFR\t\t5\t-6\n",
    "#1.2\n3\t2\nName\tDescription\ta\tb\nTP53\tp53, a gene\t1.5\t2\nMYC\t7\t3\t\nEGFR\tna\t5\t-6\n",
    "#1.3\n3\t2\t1\t1\nid\tcluster\ta\tb\ndose\tna\t1\t2\nTP53\t1\t1.5\t2\nMYC\t1\t3\tNaN\n\
     EGFR\t2\t5\t-6\n",
    "Description\tAccession\ta\t\tb\t\n\tscan 1\t\tscan 2\n3\np 53\tTP53\t1.5\tP\t2\tA\n\
     c myc\tMYC\t3\tM\t\tA\nerb b\tEGFR\t5\tP\t-6\tA\n",
    "!Series_title\tA study\n!Sample_title\tone\ttwo\n!series_matrix_table_begin\nID_REF\ta\tb\n\
     TP53\t1.5\t2\nMYC\t3\t\nEGFR\t5\t-6\n!series_matrix_table_end\n",
];

fn read(content: impl AsRef<[u8]>) -> String {
    shown(profiles(content, &GENES, &MatrixOptions::default()))
}

fn warnings(content: impl AsRef<[u8]>) -> String {
    let read = profiles(content, &GENES, &MatrixOptions::default());
    read.map_or_else(|error| error.detail, |profiles| profiles.warnings.join("\n"))
}

#[test]
fn every_format_saved_every_way_gives_the_same_values() {
    let mut cases = Cases::default();
    for table in FORMATS {
        for (way, content) in resaved(table) {
            let found = read(content).replace("b=2,NaN,-6 a=1.5,3,5", BOTH);
            cases.equal(&format!("{way}: {table}"), &found, BOTH);
        }
        cases.equal(table, &warnings(table), "");
    }
    cases.finish();
}

#[test]
fn headers_are_found() {
    let mut cases = Cases::default();
    for (text, expected) in [
        ("#gene,a\nTP53,1\nMYC,2", "a=1,2,NaN"),
        ("TP53\t1\nMYC\t2\nEGFR\t3\n__no_feature\t9", "m=1,2,3"),
        ("ACTB\t7\nMYC\t2\nEGFR\t3", "m=NaN,2,3"),
        ("gene,a\nTP53,1\nMYC,NA\nEGFR,NA", "a=1,NaN,NaN"),
        ("gene,7\nTP53,1\nMYC,2", "7=1,2,NaN"),
        ("Title\nx,101,102\nTP53,1,2\nMYC,3,4", "101=1,3,NaN 102=2,4,NaN"),
        ("Exported by,me\nVersion,2\ngene,a\nTP53,1\nMYC,2", "a=1,2,NaN"),
        (",T,T,N\nx,a,b,c\nunit,au,au,au\nTP53,1,2,3", "a=1,NaN,NaN b=2,NaN,NaN c=3,NaN,NaN"),
        ("TP53,MYC,EGFR,class\n1,2,3,x\n4,5,6,x", "row_1=1,2,3 row_2=4,5,6"),
        ("TP53,MYC,EGFR\n1,2,3", "row_1=1,2,3"),
        ("patient,age,TP53,MYC\n7,61,1,2\n9,45,3,4", "7=1,2,NaN 9=3,4,NaN"),
        ("x,note,a\n7,MYC,1.5\n9,TP53,2", "x=9,7,NaN a=2,1.5,NaN"),
        ("gene,count,b\nTP53,1,2", "count=1,NaN,NaN b=2,NaN,NaN"),
        ("probe,symbol,a\n1_at,TP53,1\n2_at,MYC,2\n3_at,TP53,4\n4_at,,9", "a=4,2,NaN"),
        ("ID_REF,a,Detection Pval,b,Detection Pval\nTP53,1,0,2,0.5", "a=1,NaN,NaN b=2,NaN,NaN"),
        ("gene,a,b\nTP53,1,\nMYC,2,", "a=1,2,NaN b=NaN,NaN,NaN"),
    ] {
        cases.equal(text, &read(text), expected);
    }
    cases.finish();
}

#[test]
fn the_models_genes_may_come_late_and_in_any_column() {
    let unknown: String = (0..900).map(|gene| format!("p{gene},G{gene},1\n")).collect();
    assert_eq!(read(format!("probe,symbol,a\n{unknown}x,MYC,2\n")), "a=NaN,2,NaN");
    let numbered = "gene,1,2,3\n2,0.5,1,2\n7,3,4,5\n8,6,7,8\n9,1,1,1\n";
    let found = shown(profiles(numbered, &["2", "7", "8", "9"], &MatrixOptions::default()));
    assert_eq!(found, "1=0.5,3,6,1 2=1,4,7,1 3=2,5,8,1");
    let entrez = |text| shown(profiles(text, &["7157", "4609", "1956"], &MatrixOptions::default()));
    assert_eq!(entrez("7157,4609,1956\n1,2,3"), "row_1=1,2,3");
    assert_eq!(entrez("entrez,a\n7157.0,1\n,5\n4609.0,2"), "a=1,2,NaN");
}

#[test]
fn what_is_left_out_is_reported() {
    let mut cases = Cases::default();
    for (text, expected) in [
        ("Table S1\ngene,a\nTP53,1", "above the table: \"Table S1\""),
        ("gene,a,mean\nTP53,1,1", "not taken as samples (1): \"mean\""),
        ("gene,a,remark\nTP53,1,ok\nMYC,1,ok", "not taken as samples (1): \"remark\""),
        (
            "gene,a\nTP53,1\nTotal,1\nSource: the lab",
            "(2): \"line 3: Total 1\", \"Source: the lab\"",
        ),
        ("gene,a\nTP53,1\n2-Sep,1\n1-Mar,2", "turned into dates"),
    ] {
        cases.mentions(text, &warnings(text), expected);
    }
    let dated =
        sheet("gene\ta\nTP53\t1") + r#"<row><c s="1"><v>45537</v></c><c><v>2</v></c></row>"#;
    let found = warnings(workbook(&[("data", dated), ("notes", sheet("x"))]));
    cases.mentions("a date cell", &found, "\"2024-09-02\"");
    cases.mentions("a second sheet", &found, "left out \"notes\"");
    cases.finish();
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let mut cases = Cases::default();
    for (text, expected) in [
        ("", "m.txt: it is empty"),
        ("gene,a,b\n", "no column of numbers"),
        (
            "gene,a,b\nTP53,1,2\nMYC,x1,2\nEGFR,1,2",
            "line 3, column 2 (\"a\"): \"x1\" is not a number",
        ),
        ("gene,a\nTP53,about 5\nMYC,1\nEGFR,2", "line 2, column 2 (\"a\"): \"about 5\""),
        ("id,TP53,MYC,EGFR\na,1,?,3", "line 2, column 3 (\"MYC\"): \"?\""),
        ("gene,a,b\nTP53,1,2\nMYC,1,2\nEGFR,1", "line 4 has 2 cells"),
        ("gene,a,b\nTP53,<1,2\nMYC,<1,2\nEGFR,1,2", "\"<1\" is not a number"),
        ("sample,gene,value\na,TP53,1\nb,TP53,2", "pivot it"),
        ("gene,a,a\nTP53,1,2", "sample \"a\" is there twice"),
        ("id,TP53,MYC\na,1,2\na,3,4", "line 3: sample \"a\" is there twice"),
        ("gene,a,,b\nTP53,1,2,3", "column 3 has values but no sample's name"),
        ("gene,a\nTP53,1,5\nMYC,2,5", "decimal commas"),
        ("gene;a\nTP53;1,234\nMYC;12", "--decimal"),
        ("x,TP53,MYC\nTP53,1,2\nMYC,3,4", "--genes-in"),
        ("#1.2\n3\t1\nName\tDescription\ta\nTP53\tx\t1", "promises 3 genes"),
        ("#1.2\n1\t2\nName\tDescription\ta\nTP53\tx\t1", "promises 2 samples"),
        ("!Series_x\t1\n!series_matrix_table_begin\nID_REF\ta\nTP53\t1", "cut short"),
        (
            "!Series_x\t1\n!series_matrix_table_begin\nID_REF\ta\n!series_matrix_table_end",
            "RNA-seq",
        ),
    ] {
        cases.mentions(text, &read(text), expected);
    }
    cases.mentions("Latin-1", &read(b"gene,M\xfcller\nTP53,1"), "not UTF-8");
    cases.finish();
}

#[test]
fn options_settle_what_is_ambiguous() {
    let with = |text: &str, options| shown(profiles(text, &GENES[..2], &options));
    let none = MatrixOptions::default;
    let grouped = "gene;a\nTP53;1,234\nMYC;12";
    assert_eq!(
        with(grouped, MatrixOptions { decimal: Some(Decimal::Comma), ..none() }),
        "a=1.234,12"
    );
    assert_eq!(
        with(grouped, MatrixOptions { decimal: Some(Decimal::Point), ..none() }),
        "a=1234,12"
    );
    let genes_in = Some(GenesIn::Columns);
    let square = "x,TP53,MYC\nTP53,1,2\nMYC,3,4";
    assert_eq!(with(square, MatrixOptions { genes_in, ..none() }), "TP53=1,2 MYC=3,4");
    for column in ["new", "2"] {
        let options = MatrixOptions { id_column: Some(column.into()), ..none() };
        assert_eq!(with("old,new,a\nTP53,MYC,1\nMYC,TP53,2", options), "a=2,1");
    }
}

fn through_aliases(matrix: &str, aliases: impl AsRef<[u8]>, units: Option<&str>) -> String {
    let matcher = matcher(&GENES[..2]);
    let mut lookup = GeneLookup::new(&matcher);
    lookup.read_aliases(input("a.txt", &aliases), &Limits::SERVER).unwrap();
    let options = MatrixOptions { units: units.map(String::from), ..MatrixOptions::default() };
    shown(read_profiles(input("runs/s1.sf", matrix), &lookup, &options, &Limits::SERVER))
}

#[test]
fn aliases_come_after_the_models_own_names() {
    let mut cases = Cases::default();
    let matrix = "gene,a\nt1,9\nTP53,1\nt2,2\nt3,3";
    for table in ["from\tto\nt1\tTP53\nt2\tMYC\nt3\tmyc\n", "TP53\tt1\nMYC\tt2\nMYC\tt3\n"] {
        for (way, content) in resaved(table) {
            cases.equal(way, &through_aliases(matrix, content, None), "a=1,3");
        }
    }
    cases.equal("one to many", &through_aliases("gene,a\nt,4", "t,g,TP53 /// MYC", None), "a=4,4");
    cases.finish();
}

#[test]
fn an_alias_of_several_genes_yields_to_their_own_names() {
    let matcher = matcher(&GENES);
    let mut lookup = GeneLookup::new(&matcher);
    lookup.read_aliases(input("a", "t,TP53\nt,MYC"), &Limits::SERVER).unwrap();
    let mut sample = GeneValues::new(&lookup);
    for (id, value) in [("t", 5.0), ("T", 7.0), ("t", 6.0), ("MYC", 1.0), ("EGFR", 2.0)] {
        sample.offer(id, value);
    }
    assert_eq!(sample.finish().0, [7.0, 1.0, 2.0]);
}

#[test]
fn transcripts_are_summed_in_the_models_units() {
    let aliases = "ENST00000000001\tTP53\nENST00000000002\tTP53\nENST00000000003\tMYC\n";
    let rows = |row: fn(u32) -> String| (1..=3).map(row).collect::<String>();
    let mut cases = Cases::default();
    for file in [
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\n".to_owned()
            + &rows(|n| format!("ENST0000000000{n}.4|ENSG1.1|x\t900\t700.000\t{n}.5\t{n}0.000\n")),
        "target_id\tlength\teff_length\test_counts\ttpm\n".to_owned()
            + &rows(|n| format!("ENST0000000000{n}.1\t900\t700\t{n}0\t{n}.5\n")),
        "transcript_id\tgene_id\tlength\teffective_length\texpected_count\tTPM\tFPKM\tIsoPct\n"
            .to_owned()
            + &rows(|n| format!("ENST0000000000{n}\tg\t900\t700\t{n}0\t{n}.5\t7\t50\n")),
    ] {
        cases.equal(&file, &through_aliases(&file, aliases, Some("log2 TPM")), "s1=4,3.5");
        cases.equal(&file, &through_aliases(&file, aliases, Some("counts")), "s1=30,30");
    }
    cases.finish();
}

#[test]
fn counts_are_converted_or_refused_for_a_tpm_model() {
    let with = |text: &str, units: &str| {
        let options = MatrixOptions { units: Some(units.into()), ..MatrixOptions::default() };
        shown(profiles(text, &GENES[..2], &options))
    };
    let counts = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx/a.bam\n\
                  TP53\t1;1\t1;5\t2;9\t+;+\t100\t25\nMYC\t8\t1\t2\t-\t400\t300\n";
    assert_eq!(with(counts, "counts"), "x/a.bam=25,300");
    assert_eq!(with(counts, "TPM"), "x/a.bam=250000,750000");
    assert!(with("gene,count\nTP53,1\nMYC,2", "TPM").contains("no gene lengths"));
    assert!(with("gene,FPKM\nTP53,1\nMYC,2", "counts").contains("no counts"));
}
