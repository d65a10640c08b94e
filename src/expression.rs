//! Tumour types from expression profiles, by sparse representation (Li et al. 2017,
//! doi:10.1038/srep46030).
//!
//! A profile is rebuilt from the atoms of every class at once, and the class whose atoms leave the
//! smallest residual is the closest. A [`Trainer`] turns a [`Cohort`] into a [`Classifier`]: a
//! [`Dictionary`] of atoms, and the [`Reliability`] that cross-validation found it to have.
//!
//! ```
//! # use residua::expression::{Cohort, Options, Profile, Trainer};
//! # use residua::job::Job;
//! let profile = |sample: usize| {
//!     let level = |gene: usize| gene + 9 * usize::from(gene % 2 == sample % 2) + gene * sample % 3;
//!     Profile::new(format!("s{sample}"), (0..40).map(|gene| level(gene) as f64).collect())
//! };
//! let genes = (0..40).map(|gene| format!("g{gene:02}")).collect();
//! let samples = (0..12).map(|n| (profile(n).unwrap(), ["even", "odd"][n % 2].to_owned()));
//! let cohort = Cohort::new(genes, samples.collect())?;
//!
//! let job = Job::default();
//! let (classifier, _) = Trainer::new(&cohort, Options::default(), &job)?.fit(0, &job)?;
//! let predictions = classifier.classify(&[profile(13)?], &job)?;
//! assert_eq!(classifier.classes()[predictions[0].closest], "odd");
//! # Ok::<(), residua::error::Error>(())
//! ```

mod calibration;
mod centring;
mod classifier;
mod coding;
mod cohort;
mod dictionary;
mod metagenes;
mod options;
mod profile;
mod ranking;
mod reliability;
mod relieff;
mod rows;
mod scaling;
mod scored;
mod trainer;

pub use centring::CentringCheck;
pub use classifier::Classifier;
pub use coding::{Coefficient, Explanation};
pub use cohort::Cohort;
pub use dictionary::Dictionary;
pub use options::{FEWEST_RANKED_GENES, Method, Options};
pub use profile::Profile;
pub use reliability::{Prediction, Reliability};
pub use rows::Rows;
pub use trainer::{Trainer, Validation};

/// The label of a sample that is unlike the training data.
pub const UNCLASSIFIED: &str = "unclassified";
