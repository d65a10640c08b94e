//! Users' files into typed values, with errors that carry positions.
//!
//! Every reader takes an [`Input`] and the [`Limits`](crate::limits::Limits) to hold it to.
//! `docs/input-files.md` says what each one accepts.

mod cohort;
mod fasta;
mod genes;
mod headings;
mod input;
mod labels;
mod lines;
mod matrix;
mod pairs;
mod profiles;
mod protein_list;
mod protein_names;
mod table;
mod tsv;
mod words;

pub use cohort::{Cohort, CohortFiles, read_cohort};
pub use fasta::{ProteinRecord, ProteinSet, read_fasta};
pub use genes::{GeneLookup, GeneMatcher, GeneValues};
pub use input::{ByteCount, Input};
pub use matrix::{Decimal, GenesIn, MatrixOptions};
pub use pairs::{PairLabels, PairRow, PairTable, read_pairs};
pub use profiles::{Profiles, read_profiles};
pub use protein_list::{ProteinList, read_protein_list};
pub use protein_names::ProteinNames;
pub use tsv::TsvWriter;
