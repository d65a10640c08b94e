//! The readers, on files of each kind as people and tools write them.

mod cohorts;
mod fasta;
mod limits;
mod matrices;
mod pairs;
mod public_files;
mod saving;

use residua::error::Result;
use residua::formats::{
    Cohort, CohortFiles, GeneLookup, GeneMatcher, Input, MatrixOptions, Profiles, read_cohort,
    read_profiles,
};
use residua::limits::Limits;

fn input<'a>(name: &str, content: &'a (impl AsRef<[u8]> + ?Sized)) -> Input<'a> {
    Input::new(name, content.as_ref())
}

fn matcher(genes: &[&str]) -> GeneMatcher {
    GeneMatcher::new(&genes.iter().map(|&gene| gene.to_owned()).collect::<Vec<_>>())
}

/// Reads `m.txt` for a model of these genes.
fn profiles(
    content: impl AsRef<[u8]>,
    genes: &[&str],
    options: &MatrixOptions,
) -> Result<Profiles> {
    let matcher = matcher(genes);
    read_profiles(input("m.txt", &content), &GeneLookup::new(&matcher), options, &Limits::SERVER)
}

/// Reads `m.txt` for training, with the labels of `l.txt` unless that is empty.
fn cohort(
    content: impl AsRef<[u8]>,
    labels: impl AsRef<[u8]>,
    column: Option<&str>,
    options: &MatrixOptions,
) -> Result<Cohort> {
    let labels = (!labels.as_ref().is_empty()).then(|| input("l.txt", &labels));
    let files = CohortFiles { expression: input("m.txt", &content), labels, aliases: None };
    read_cohort(files, column, options, &Limits::NONE)
}

/// Samples and values on one line, such as `a=1,2 b=3,NaN`, or the error.
fn shown(profiles: Result<Profiles>) -> String {
    let show = |profiles: Profiles| {
        let samples = profiles.samples.iter().enumerate().map(|(sample, name)| {
            let values: Vec<_> = profiles.values(sample).iter().map(f64::to_string).collect();
            format!("{name}={}", values.join(","))
        });
        samples.collect::<Vec<_>>().join(" ")
    };
    profiles.map_or_else(|error| error.detail, show)
}

/// Checks every case before failing, so that one run shows all that a change broke.
#[derive(Default)]
struct Cases(Vec<String>);

impl Cases {
    fn equal(&mut self, case: &str, found: &str, expected: &str) {
        if found != expected {
            self.0.push(format!("{case:?}\n    gave {found}\n    not  {expected}"));
        }
    }

    fn mentions(&mut self, case: &str, found: &str, expected: &str) {
        if !found.contains(expected) {
            self.0.push(format!("{case:?}\n    gave {found}\n    with no {expected}"));
        }
    }

    #[track_caller]
    fn finish(self) {
        assert!(self.0.is_empty(), "\n{}", self.0.join("\n"));
    }
}
