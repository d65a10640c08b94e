//! Labelled samples, in an order that does not depend on how their file was laid out.

use std::cmp::Ordering;

use super::{Profile, UNCLASSIFIED};
use crate::error::{Error, Result, quoted};

/// Samples of two or more classes, over one list of genes.
///
/// Genes and classes are sorted by name, and samples by class and then by content.
#[derive(Debug)]
pub struct Cohort {
    genes: Vec<String>,
    classes: Vec<String>,
    profiles: Vec<Profile>,
    labels: Vec<usize>,
}

impl Cohort {
    /// Takes distinct `genes`, and each sample's profile over them with its class.
    ///
    /// Genes that no sample has a value for are left out.
    pub fn new(genes: Vec<String>, mut samples: Vec<(Profile, String)>) -> Result<Self> {
        if samples.iter().any(|(profile, _)| profile.values().len() != genes.len()) {
            return Err(Error::internal("a profile does not have one value for each gene"));
        }
        let mut ids: Vec<&str> = samples.iter().map(|(profile, _)| profile.id()).collect();
        ids.sort_unstable();
        if let Some(pair) = ids.windows(2).find(|pair| pair[0] == pair[1]) {
            let detail = format!("sample {} is repeated: rename or remove one", quoted(pair[0]));
            return Err(Error::unusable("repeated_sample", detail));
        }
        let mut classes: Vec<String> = samples.iter().map(|(_, class)| class.clone()).collect();
        classes.sort_unstable();
        classes.dedup();
        check_classes(&classes)?;

        let is_measured =
            |&gene: &usize| samples.iter().any(|(profile, _)| !profile.values()[gene].is_nan());
        let mut order: Vec<usize> = (0..genes.len()).filter(is_measured).collect();
        order.sort_by_key(|&gene| &genes[gene]);
        samples.iter_mut().for_each(|(profile, _)| profile.reorder(&order));
        samples.sort_by(|(left, left_class), (right, right_class)| {
            left_class.cmp(right_class).then_with(|| compare_content(left, right))
        });
        let (profiles, labels) = samples
            .into_iter()
            .map(|(profile, class)| (profile, classes.partition_point(|other| *other < class)))
            .unzip();
        let genes = order.into_iter().map(|gene| genes[gene].clone()).collect();
        Ok(Self { genes, classes, profiles, labels })
    }

    /// The number of samples.
    #[expect(clippy::len_without_is_empty, reason = "a cohort is never empty")]
    pub fn len(&self) -> usize {
        self.profiles.len()
    }

    /// The genes' identifiers.
    pub fn genes(&self) -> &[String] {
        &self.genes
    }

    /// The classes' names.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The samples.
    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// Each sample's index into [`Self::classes`].
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }
}

pub(super) fn check_classes(classes: &[String]) -> Result<()> {
    if classes.iter().any(|class| class == UNCLASSIFIED) {
        let detail = format!(
            "\"{UNCLASSIFIED}\" is the answer for samples that fit no class, so it cannot be one: \
             rename that class, or label its samples NA to leave them out"
        );
        return Err(Error::unusable("reserved_class", detail));
    }
    let detail = match classes {
        [] => "no sample is left to train on".into(),
        [class] => format!("there is a single class, {}: training needs two", quoted(class)),
        _ => return Ok(()),
    };
    Err(Error::unusable("single_class", detail))
}

/// Orders samples by where they rise and fall from gene to gene, which neither their names nor
/// their units change. Names only break ties.
fn compare_content(left: &Profile, right: &Profile) -> Ordering {
    let slope = |pair: &[f64]| pair[0].partial_cmp(&pair[1]);
    let slopes = left.values().windows(2).map(slope).cmp(right.values().windows(2).map(slope));
    slopes.then_with(|| left.id().cmp(right.id()))
}
