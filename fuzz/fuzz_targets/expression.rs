//! Reads the input as a matrix, for a model and for training.
//!
//! What follows a line of `===` is a second file, which serves as aliases and as labels.

#![no_main]

use residua::formats::{
    CohortFiles, GeneLookup, GeneMatcher, GenesIn, Input, MatrixOptions, read_cohort, read_profiles,
};
use residua::limits::Limits;

const LIMITS: Limits = Limits { body_bytes: 1 << 20, ..Limits::SERVER };
const DIVIDER: &[u8] = b"===\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let divider = memchr::memmem::find(bytes, DIVIDER);
    let matrix = || Input::new("matrix", &bytes[..divider.unwrap_or(bytes.len())]);
    let second = || divider.map(|at| Input::new("second", &bytes[at + DIVIDER.len()..]));
    // The length picks the options, so that every seed is an ordinary file.
    let choice = |period: usize| bytes.len() % period;
    let options = MatrixOptions {
        genes_in: [GenesIn::Rows, GenesIn::Columns].get(choice(7)).copied(),
        id_column: (choice(11) == 0).then(|| "2".into()),
        units: ["tpm", "counts"].get(choice(3)).map(|&units| units.into()),
        decimal: None,
    };

    let matcher = GeneMatcher::new(&["G", "H", "7"].map(String::from));
    let mut lookup = GeneLookup::new(&matcher);
    if let Some(aliases) = second() {
        let _ = lookup.read_aliases(aliases, &LIMITS);
    }
    if let Ok(profiles) = read_profiles(matrix(), &lookup, &options, &LIMITS) {
        let mut values = (0..profiles.samples.len()).flat_map(|sample| profiles.values(sample));
        assert!(values.all(|value| value != f64::INFINITY));
    }

    let aliases = second().filter(|_| choice(5) == 0);
    let files = CohortFiles { expression: matrix(), labels: second(), aliases };
    if let Ok(cohort) = read_cohort(files, (choice(2) == 0).then_some("kind"), &options, &LIMITS) {
        assert_eq!(cohort.values.dim(), (cohort.labels.len(), cohort.genes.len()));
    }
});
