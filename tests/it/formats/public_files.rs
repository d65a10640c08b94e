//! Files as other tools and people wrote them. These run when `RESIDUA_DATA` is set.

use std::collections::HashSet;

use residua::formats::{
    CohortFiles, GeneLookup, GeneMatcher, Input, MatrixOptions, PairLabels, read_cohort,
    read_fasta, read_pairs, read_profiles,
};
use residua::limits::Limits;

use super::Cases;
use crate::support::data;

fn open(name: &str) -> Input<'static> {
    Input::open(data(name).unwrap().as_ref()).unwrap()
}

/// Reads a file for training, then for a model of its own genes, which must see the same values.
fn summary(matrix: &str, labels: Option<Input<'_>>, column: Option<&str>) -> String {
    let options = MatrixOptions::default();
    let files = CohortFiles { expression: open(matrix), labels, aliases: None };
    let cohort = match read_cohort(files, column, &options, &Limits::NONE) {
        Ok(cohort) => cohort,
        Err(error) => return error.detail,
    };
    let matcher = GeneMatcher::new(&cohort.genes);
    let profiles =
        read_profiles(open(matrix), &GeneLookup::new(&matcher), &options, &Limits::SERVER);
    let profiles = profiles.unwrap();
    assert_eq!(profiles.samples.len(), cohort.samples_read, "{matrix}");
    for (name, trained) in cohort.samples.iter().zip(cohort.values.rows()) {
        let values =
            profiles.values(profiles.samples.iter().position(|other| other == name).unwrap());
        assert!(values.iter().zip(trained).all(|(a, b)| a.to_bits() == b.to_bits()), "{matrix}");
    }
    let classes = cohort.labels.iter().collect::<HashSet<_>>().len();
    let (genes, samples) = (cohort.genes_read, cohort.samples_read);
    format!("{genes} x {samples}, {classes} classes, from {}", cohort.genes[0])
}

#[test]
fn awkward_matrices_have_their_known_shapes() {
    let Some(_) = data("formats") else { return };
    let mut cases = Cases::default();
    for (matrix, labels, column, expected) in [
        ("all_aml_train.gct", "all_aml_train.cls", "", "5857 x 38, 2 classes, from AFFX-BioB-3_at"),
        ("all_aml_test.gct", "all_aml_test.cls", "", "7129 x 35, 2 classes, from AFFX-BioB-5_at"),
        ("all_aml_train.res", "all_aml_train.cls", "", "7129 x 38, 2 classes, from AFFX-BioB-5_at"),
        (
            "data_set_ALL_AML_train.csv",
            "actual.csv",
            "",
            "7129 x 38, 2 classes, from AFFX-BioB-5_at",
        ),
        ("SRBCT.csv", "", "CLASS", "2308 x 83, 4 classes, from gene1"),
        ("SRBCT.xlsx", "", "", "2308 x 83, 4 classes, from gene1"),
        ("GSE51280_series_matrix.txt.gz", "", "pam50_call", "123 x 24, 3 classes, from 20"),
        (
            "data_expression_median.txt",
            "data_clinical_samples.txt",
            "",
            "6 x 526, 5 classes, from CREB3L1",
        ),
        ("exprsData.txt", "pData.txt", "type", "500 x 26, 2 classes, from AFFX-MurIL2_at"),
        (
            "test_p100.gct",
            "",
            "pert_type",
            "96 x 96, 2 classes, from 10011_DYRK_Y321_IYQY[+80]IQSR",
        ),
    ] {
        let labels = (!labels.is_empty()).then(|| open(&format!("formats/{labels}")));
        let column = Some(column).filter(|column| !column.is_empty());
        cases.equal(matrix, &summary(&format!("formats/{matrix}"), labels, column), expected);
    }
    let labels = Input::new("labels", &b"HBR_1,brain\nUHR_1,tumour"[..]);
    let found = summary("formats/featureCounts.txt", Some(labels), None);
    cases.equal("featureCounts", &found, "1378 x 6, 2 classes, from U2");
    let found = summary("formats/exprsData.txt", Some(open("formats/pData.txt")), None);
    cases.mentions("pData", &found, "\"gender\", \"type\": name one with --label-column");
    for (study, expected) in
        [("leukemia", "7129 x 72, 2 classes"), ("colon", "2000 x 62, 2 classes")]
    {
        let labels = open(&format!("expression/{study}/labels.tsv"));
        let found = summary(&format!("expression/{study}/expression.tsv"), Some(labels), None);
        cases.mentions(study, &found, expected);
    }
    cases.finish();
}

#[test]
fn yeast_pairs_are_found_in_the_uniprot_proteome() {
    let Some(_) = data("interaction") else { return };
    let proteins = read_fasta(open("interaction/yeast-proteome.fasta"), &Limits::SERVER).unwrap();
    assert_eq!(proteins.records().len(), 6721);
    assert_eq!(proteins.find("PRM2"), Ok(Some(0)));
    let is_protein = |id: &str| proteins.find(id) != Ok(None);
    let pairs = open("interaction/yeast/pairs.tsv");
    let table = read_pairs(pairs, &Limits::SERVER, &is_protein, PairLabels::Read).unwrap();
    let positives = table.rows.iter().filter(|row| row.label == Some(true)).count();
    assert_eq!((table.rows.len(), positives), (11_188, 5594));
    assert_eq!((table.faults, table.warnings), (vec![], vec![]));
}
