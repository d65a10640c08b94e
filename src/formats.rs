//! Users' files into typed values, with errors that carry positions.
//!
//! Every reader takes an [`Input`] and the [`Limits`](crate::limits::Limits) to hold it to.
//! `docs/input-files.md` says what each one accepts.

mod fasta;
mod input;
mod lines;
mod pairs;
mod protein_list;
mod protein_names;
mod table;
mod tsv;
mod words;

pub use fasta::{ProteinRecord, ProteinSet, read_fasta};
pub use input::{ByteCount, Input};
pub use pairs::{PairLabels, PairRow, PairTable, read_pairs};
pub use protein_list::{ProteinList, read_protein_list};
pub use protein_names::ProteinNames;
pub use tsv::TsvWriter;
