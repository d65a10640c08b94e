//! Matrices joined to their labels.

use residua::error::Result;
use residua::formats::{Cohort, CohortFiles, MatrixOptions, read_cohort};
use residua::limits::Limits;

use super::matrices::FORMATS;
use super::saving::resaved;
use super::{Cases, cohort, input};

const MATRIX: &str = "gene\ta\tb\tc\td\nG1\t1\t2\t3\t4\nG2\t5\t6\t7\t8.5\n";
const JOINED: &str = "G1,G2 a:x=1,5 b:x=2,6 c:y=3,7 d:y=4,8.5";

/// The genes, then each sample with its label and values, or the error.
fn shown(cohort: Result<Cohort>) -> String {
    let show = |cohort: Cohort| {
        let samples = cohort.values.rows().into_iter().enumerate().map(|(sample, values)| {
            let values: Vec<_> = values.iter().map(f64::to_string).collect();
            format!(" {}:{}={}", cohort.samples[sample], cohort.labels[sample], values.join(","))
        });
        cohort.genes.join(",") + &samples.collect::<String>()
    };
    cohort.map_or_else(|error| error.detail, show)
}

fn read(matrix: impl AsRef<[u8]>, labels: impl AsRef<[u8]>, column: Option<&str>) -> String {
    shown(cohort(matrix, labels, column, &MatrixOptions::default()))
}

#[test]
fn every_format_saved_every_way_trains_alike() {
    let (a, b) = (" a:x=1.5,3,5", " b:y=2,NaN,-6");
    let mut cases = Cases::default();
    for table in FORMATS {
        for (way, content) in resaved(table) {
            let found = read(content, "b,y\na,x", None).replace(&[b, a].concat(), &[a, b].concat());
            cases.equal(&format!("{way}: {table}"), &found, &format!("TP53,MYC,EGFR{a}{b}"));
        }
    }
    cases.finish();
}

#[test]
fn label_tables_saved_every_way_join_alike() {
    let mut cases = Cases::default();
    for table in [
        "sample\tlabel\nd\ty\na\tx\nb\tx\nc\ty\n",
        "e\tx\na\tx\nb\tx\nc\ty\nd\ty\n",
        "who\twhat\na\tx\nb\tx\nc\ty\nd\ty\n",
        "class\tsex\tid\nx\tF\ta\nx\tM\tb\ny\tF\tc\ny\tM\td\n",
        "label\tsex\na\tx\tF\nb\tx\tM\nc\ty\tF\nd\ty\tM\n",
        "#Patient\tSample\tType\nPATIENT_ID\tSAMPLE_ID\tSUBTYPE\np\ta\tx\nq\tb\tx\nr\tc\ty\ns\td\ty\n",
        "name\tscore\tkind\nA\t0.5\tx\nB\t0.25\tx\nC\t1.5\ty\nD\t2\ty\nD\t2\ty\n",
    ] {
        for (way, content) in resaved(table) {
            cases.equal(&format!("{way}: {table}"), &read(MATRIX, content, None), JOINED);
        }
    }
    cases.finish();
}

#[test]
fn cls_files_join_by_position() {
    let transposed = "x,G1,G2\na,1,5\nb,2,6\nc,3,7\nd,4,8.5";
    let mut cases = Cases::default();
    for cls in [
        "4 2 1\n# x y\n0 0 1 1 \n\n",
        "4\t2\t1\r\n#\tx\ty\r\n1\t1\t2\t2",
        "4 2 1\n#y x\nx x\ny y",
        "4 2 1\n# y x\n1 1 0 0",
        "4 2 1\n# x y\nT T N N",
    ] {
        cases.equal(cls, &read(MATRIX, cls, None), JOINED);
        cases.equal(cls, &read(transposed, cls, None), JOINED);
    }
    cases.finish();
}

#[test]
fn a_matrix_can_hold_its_own_labels() {
    let values = MATRIX.split_once('\n').unwrap().1;
    let geo = format!(
        "!Sample_title\tt1\tt2\tt3\tt4\n\
         !Sample_characteristics_ch1\tkind: x\tsex: F\tkind: y\tkind: y\n\
         !Sample_characteristics_ch1\tsex: F\tkind: x\tsex: M\tsex: M\n\
         !series_matrix_table_begin\nID_REF\ta\tb\tc\td\n{values}!series_matrix_table_end\n"
    );
    let mut cases = Cases::default();
    for (matrix, column) in [
        ("id,G1,kind,G2\na,1,x,5\nb,2,x,6\nc,3,y,7\nd,4,y,8.5".into(), Some("Kind")),
        ("id,G1,G2,class\na,1,5,x\nb,2,6,x\nc,3,7,y\nd,4,8.5,y".into(), None),
        (format!("gene\ta\tb\tc\td\nkind\tx\tx\ty\ty\n{values}"), Some("kind")),
        (format!("{MATRIX}class\tx\tx\ty\ty\n"), None),
        (format!("#1.3\n2\t4\t0\t1\nid\ta\tb\tc\td\nkind\tx\tx\ty\ty\n{values}"), Some("kind")),
        (geo.clone(), Some("kind")),
    ] {
        cases.equal(&matrix, &read(&matrix, "", column), JOINED);
    }
    cases.equal("titles", &read(&geo, "t1,x\nt2,x\nt3,y\nt4,y", None), JOINED);
    cases.mentions("two", &read(&geo, "", None), "\"kind\", \"sex\": name one with --label-column");
    let numeric = read("G1,G2,y\n1,5,0\n2,6,1", "", Some("y"));
    cases.equal(
        "numbered genes",
        &read("0,1,2,label\n1.5,5,3,0\n2,6,3,1", "", None),
        "0,1,2 row_1:0=1.5,5,3 row_2:1=2,6,3",
    );
    cases.equal("numeric classes", &numeric, "G1,G2 row_1:0=1,5 row_2:1=2,6");
    cases.finish();
}

#[test]
fn samples_join_as_tools_rename_them() {
    let mut cases = Cases::default();
    for (header, labels) in [
        ("TCGA.01,TCGA.02", "TCGA-02,y\nTCGA-01,x"),
        ("001,002", "2.0,y\n1.0,x"),
        ("X1,X2", "2,y\n1,x"),
        ("/runs/s1.sorted.bam,s2_Aligned.out.bam", "s2,y\ns1,x"),
        ("1,2", ",patient,kind\n0,3,z\n1,2,y\n2,1,x"),
    ] {
        let read =
            cohort(format!("gene,{header}\nG,1.5,2"), labels, None, &MatrixOptions::default());
        let found = read.map_or_else(|error| error.detail, |cohort| cohort.labels.concat());
        cases.equal(header, &found, "xy");
    }
    cases.finish();
}

#[test]
fn what_is_left_out_or_merged_is_reported() {
    let matrix = format!("{MATRIX}G1\t9\tNA\t0\t0\n\t1\t1\t1\t1\n");
    let read = cohort(matrix, "a,x\nb,y\nc,NA\nz,y", None, &MatrixOptions::default()).unwrap();
    assert_eq!((read.genes_read, read.samples_read), (3, 4));
    let warnings = read.warnings.join("\n");
    for part in ["no label (2): \"c\", \"d\"", "no sample (1): \"z\"", "(1): \"G1\"", "line 5"] {
        assert!(warnings.contains(part), "{warnings}");
    }
    assert_eq!(shown(Ok(read)), "G1,G2 a:x=9,5 b:y=2,6");
}

#[test]
fn spellings_of_one_class_are_merged() {
    let labels = |table| cohort(MATRIX, table, None, &MatrixOptions::default()).unwrap().labels;
    assert_eq!(
        labels("a,Her2 +\nb,her2  +.\nc,Her2 +\nd,Her2 -"),
        ["Her2 +", "Her2 +", "Her2 +", "Her2 -"]
    );
    assert_eq!(labels("a,1.0\nb,1\nc,AA\nd,Aa"), ["1", "1", "AA", "Aa"]);
}

#[test]
fn labels_keep_their_spaces() {
    for header in ["", "sample label\n"] {
        let table = format!("{header}a Luminal A\nb Luminal B\nc Luminal A\nd Basal");
        let labels = cohort(MATRIX, table, None, &MatrixOptions::default()).unwrap().labels;
        assert_eq!(labels, ["Luminal A", "Luminal B", "Luminal A", "Basal"]);
    }
}

#[test]
fn a_row_of_classes_is_no_gene() {
    assert_eq!(read(format!("{MATRIX}Class\t0\t0\t1\t1\n"), "a,x\nb,x\nc,y\nd,y", None), JOINED);
}

#[test]
fn refusals_name_the_cause() {
    let two_columns = "id,sex,kind\na,F,x\nb,M,x\nc,F,y\nd,M,y";
    let mut cases = Cases::default();
    for (labels, column, expected) in [
        ("", None, "--labels"),
        ("p,x\nq,y", None, "l.txt: no sample joins"),
        ("x\nx\ny\ny", None, "two columns"),
        ("a,x\nb,y\na,y", None, "line 3: sample \"a\" is labelled both"),
        ("id,label\na,x\nb,x, NOS\nc,y", None, "line 3 has more than"),
        ("a,NA\nb,", None, "empty or NA"),
        (two_columns, None, "\"sex\", \"kind\": name one with --label-column"),
        (two_columns, Some("type"), "no label column \"type\""),
        ("3 2 1\n# x y\n0 0 1", None, "3 labels, but the matrix has 4"),
        ("4 2 1\n# x y\n0 0 1", None, "promises 4 labels"),
        ("4 2 1\n# x y\n0 1 2 3", None, "do not fit"),
    ] {
        cases.mentions(labels, &read(MATRIX, labels, column), expected);
    }
    cases.mentions("square", &read("x,a,b\nc,1,2\nd,3,4", "2 2 1\n# x y\n0 1", None), "--genes-in");
    cases.equal("named", &read(MATRIX, two_columns, Some("KIND")), JOINED);
    cases.finish();
}

#[test]
fn aliases_rename_the_genes() {
    let files = CohortFiles {
        expression: input("m", "probe,a\np1,1\np2,2\np3,3"),
        labels: Some(input("l", "a,x")),
        aliases: Some(input("a", "p1,TP53\np2,TP53")),
    };
    let read = read_cohort(files, None, &MatrixOptions::default(), &Limits::NONE);
    assert_eq!(shown(read), "TP53,p3 a:x=2,3");
}
