//! Fits classifiers to a cohort, or to parts of it.
//!
//! A sample's scores depend on no other sample, so they and their inner products are taken once
//! and shared by every fold. Whatever does depend on other samples is found from the fold's
//! training samples alone: the usable and selected genes, the atoms and the reliability.

use ndarray::Array2;

use super::coding::Coder;
use super::metagenes::Profiles;
use super::relieff::select_genes;
use super::scaling::check_scorable;
use super::scored::{Scored, usable_genes};
use super::{Classifier, Cohort, Dictionary, Explanation, Options, Prediction, Reliability};
use crate::error::{Error, Result, quoted};
use crate::job::Job;
use crate::statistics::folds::{seeded_rng, stratified_folds};

const FOLDS: usize = 10;
/// A solve is cubic in the number of atoms. Past this many, as under SRC on a large cohort,
/// cross-validation stops once it has held out [`ENOUGH_HELD_OUT`] samples.
const MANY_ATOMS: usize = 500;
const ENOUGH_HELD_OUT: usize = 200;

/// What training measured and decided on the way.
#[derive(Clone, Debug)]
pub struct Validation {
    /// The number of parts that the samples were dealt into.
    pub folds: usize,
    /// Each held-out sample's true class and closest class.
    pub outcomes: Vec<(usize, usize)>,
    /// How many of them were past a limit.
    pub unlike_training: usize,
    /// Genes that were left out for their missing values.
    pub incomplete_genes: usize,
    /// Missing values in the other genes, which took their gene's mean score.
    pub filled_values: usize,
}

/// A cohort, ready to be fitted any number of times, from any number of threads.
#[derive(Debug)]
pub struct Trainer<'a> {
    cohort: &'a Cohort,
    options: Options,
    /// Every sample's scores, unless missing values make the genes depend on the fold.
    scored: Option<Scored>,
    /// Their inner products, unless each fold selects its own genes.
    gram: Option<Array2<f64>>,
}

/// A dictionary over some of the cohort's genes, and its atoms' inner products.
struct Fit {
    genes: Vec<usize>,
    dictionary: Dictionary,
    products: Array2<f64>,
}

impl<'a> Trainer<'a> {
    /// Does the work that folds can share.
    pub fn new(cohort: &'a Cohort, options: Options, job: &Job) -> Result<Self> {
        let faults = cohort.profiles().iter().filter_map(|profile| {
            let error = check_scorable(options.preset, profile.values(), cohort.genes()).err()?;
            Some(error.blame(format!("sample {}", quoted(profile.id()))))
        });
        Error::refuse_faults(faults.collect())?;
        let everyone: Vec<usize> = (0..cohort.len()).collect();
        let (genes, gaps) = usable_genes(cohort, &everyone);
        options.check(genes.len())?;
        let scored = (gaps == 0 && genes.len() == cohort.genes().len())
            .then(|| Scored::new(cohort, &everyone, genes, options.preset, job))
            .transpose()?;
        let gram = (scored.as_ref().filter(|_| options.select_genes.is_none()))
            .map(|scored| scored.rows.full_gram(job))
            .transpose()?;
        Ok(Self { cohort, options, scored, gram })
    }

    /// Fits the whole cohort. The seed deals the folds of its cross-validation.
    pub fn fit(&self, seed: u64, job: &Job) -> Result<(Classifier, Validation)> {
        let everyone: Vec<usize> = (0..self.cohort.len()).collect();
        let held_out = self.cross_validate(&everyone, seed, job)?;
        let reliability = Reliability::fit(self.cohort.classes().len(), &held_out);
        let (usable, filled_values) = usable_genes(self.cohort, &everyone);
        let unlike = held_out.iter().filter(|(held, _)| reliability.is_unlike_training(held));
        let validation = Validation {
            folds: FOLDS.min(everyone.len()),
            outcomes: held_out.iter().map(|(held, class)| (*class, held.closest())).collect(),
            unlike_training: unlike.count(),
            incomplete_genes: self.cohort.genes().len() - usable.len(),
            filled_values,
        };
        let Fit { genes, dictionary, .. } = self.fit_dictionary(&everyone, job)?;
        if let Some(class) = dictionary.atom_counts().iter().position(|&count| count == 0) {
            let class = quoted(&self.cohort.classes()[class]);
            let detail = format!("every sample of class {class} is constant over the genes in use");
            return Err(Error::unusable("constant_profile", detail));
        }
        let genes = genes.iter().map(|&gene| self.cohort.genes()[gene].clone()).collect();
        let classes = self.cohort.classes().to_vec();
        Ok((Classifier::new(genes, classes, dictionary, reliability)?, validation))
    }

    /// Fits everything to the `train` samples, and classifies the `test` samples.
    pub fn fit_and_classify(
        &self,
        train: &[usize],
        test: &[usize],
        seed: u64,
        job: &Job,
    ) -> Result<Vec<Prediction>> {
        let held_out = self.cross_validate(train, seed, job)?;
        let reliability = Reliability::fit(self.cohort.classes().len(), &held_out);
        let explanations = self.fit_and_explain(train, test, job)?.into_iter();
        Ok(explanations.map(|test| reliability.judge(test, self.options.preset)).collect())
    }

    /// Fits only a dictionary to the `train` samples, which is enough for the `test` samples'
    /// residuals and costs a tenth as much.
    pub fn fit_and_explain(
        &self,
        train: &[usize],
        test: &[usize],
        job: &Job,
    ) -> Result<Vec<Explanation>> {
        let Fit { genes, dictionary, products } = self.fit_dictionary(train, job)?;
        let dictionary = dictionary.with_products(products);
        if let (Some(scored), None) = (&self.scored, self.options.select_genes) {
            let (view, chunk_len) =
                (dictionary.complete_view(job)?, dictionary.profiles_per_chunk());
            return job.map_chunks(
                "classifying",
                test,
                chunk_len,
                Coder::default,
                |coder, chunk| {
                    let rows = chunk.iter().map(|&sample| scored.rows.row(sample));
                    Ok(rows.map(|scores| coder.explain(&dictionary, view, scores)).collect())
                },
            );
        }
        let profiles = self.cohort.profiles();
        let values: Vec<_> =
            test.iter().map(|&sample| profiles[sample].values_of(&genes)).collect();
        dictionary.explain(&values.iter().map(Vec::as_slice).collect::<Vec<_>>(), job)
    }

    /// Explains samples by dictionaries that have not seen them, and adds their true classes.
    fn cross_validate(
        &self,
        samples: &[usize],
        seed: u64,
        job: &Job,
    ) -> Result<Vec<(Explanation, usize)>> {
        let mut samples = samples.to_vec();
        samples.sort_unstable();
        let label = |&sample: &usize| self.cohort.labels()[sample];
        let folds = FOLDS.min(samples.len());
        let labels: Vec<usize> = samples.iter().map(label).collect();
        let fold_of = stratified_folds(&labels, folds, &mut seeded_rng(seed));
        let is_costly = self.options.method == super::Method::Src && samples.len() > MANY_ATOMS;
        let wanted = if is_costly { ENOUGH_HELD_OUT } else { samples.len() };
        let folds = (wanted * folds).div_ceil(samples.len().max(1));
        job.begin("cross-validating", folds);
        let mut held_out = Vec::with_capacity(wanted);
        for fold in 0..folds {
            let (mut train, mut test) = (Vec::new(), Vec::new());
            for (&sample, &own_fold) in samples.iter().zip(&fold_of) {
                if own_fold == fold { &mut test } else { &mut train }.push(sample);
            }
            let explanations = self.fit_and_explain(&train, &test, &job.quiet())?;
            held_out.extend(explanations.into_iter().zip(test.iter().map(label)));
            job.advance(1);
        }
        Ok(held_out)
    }

    fn fit_dictionary(&self, train: &[usize], job: &Job) -> Result<Fit> {
        let mut train = train.to_vec();
        train.sort_unstable();
        let score = |genes| Scored::new(self.cohort, &train, genes, self.options.preset, job);
        // Each training sample's row and class, where rows are the cohort's or the fold's own.
        let members = |are_own: bool| -> Vec<(usize, usize)> {
            let row = |position, sample| if are_own { position } else { sample };
            (train.iter().enumerate())
                .map(|(position, &sample)| (row(position, sample), self.cohort.labels()[sample]))
                .collect()
        };
        let own;
        let mut scored = match &self.scored {
            Some(shared) => shared,
            None => {
                own = score(usable_genes(self.cohort, &train).0)?;
                &own
            }
        };
        let selected;
        if let Some(count) = self.options.select_genes {
            selected = score(select_genes(scored, &members(self.scored.is_none()), count, job)?)?;
            scored = &selected;
        }
        let gram = match &self.gram {
            Some(shared) => shared,
            None => &scored.rows.full_gram(job)?,
        };
        let mut classes = vec![Vec::new(); self.cohort.classes().len()];
        for (row, class) in members(self.gram.is_none()) {
            classes[class].push(row);
        }
        let (dictionary, products) =
            Profiles { rows: &scored.rows, gram }.dictionary(&classes, self.options, job)?;
        Ok(Fit { genes: scored.genes.clone(), dictionary, products })
    }
}
