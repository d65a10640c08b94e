//! Evaluation on protein pairs.
//!
//! Each round trains a whole classifier, with its scaling, drawn negatives and calibration. When
//! negatives are drawn, held-out positives meet as many fresh random pairs, none of which is a
//! known positive or was in the round's training.

mod rounds;

use foldhash::{HashMap, HashSet};

pub use rounds::{PairProtocol, PairSplit};

use super::outcome::{Call, Confidence, Fold, Outcome, run_rounds};
use super::splits::check_folds;
use super::summary::{Evaluation, KnownProteins, Task};
use crate::error::{Error, Result};
use crate::interaction::{
    CLASSES, Classifier, DegreeBaseline, Label, Negatives, Pair, Prediction, Prior, Protein,
    Settings, TrainingSet,
};
use crate::job::Job;
use crate::preset::Preset;
use crate::protein::SequenceDigest;
use rounds::Round;

const AGAINST_RANDOM: &str = " Held-out positives are tested against as many fresh random pairs.";

/// Labelled pairs, and how to train on them.
pub struct PairExperiment<'a> {
    settings: Settings,
    /// Distinct by digest.
    proteins: Vec<Protein>,
    /// The given pairs that training would use.
    pairs: Vec<Pair>,
    names: &'a HashMap<SequenceDigest, String>,
}

/// A round's results, and how many of its test pairs were training pairs too.
struct Tested {
    fold: Fold,
    seen_pairs: usize,
}

/// A random split hides a protein only if it has few pairs, and those tend to share a label.
fn lopsided_groups_warning(groups: &[KnownProteins]) -> Option<String> {
    let is_lopsided = |group: &KnownProteins| {
        let rarer = group.interacting.min(group.pairs - group.interacting);
        group.known_proteins < 2 && 4 * rarer < group.pairs
    };
    groups.iter().any(is_lopsided).then(|| {
        "in this random split, pairs with an unseen protein are mostly of one class, so their \
         figures say little: use --split one-unseen or both-unseen to measure new proteins"
            .to_owned()
    })
}

impl<'a> PairExperiment<'a> {
    /// Takes what `train` would train on, and a name for every protein, of a test set too.
    pub fn new(
        TrainingSet { proteins, mut pairs }: TrainingSet,
        settings: Settings,
        names: &'a HashMap<SequenceDigest, String>,
    ) -> Self {
        pairs.retain(|pair| !pair.label.is_drawn());
        Self { settings, proteins, pairs, names }
    }

    /// Trains and tests once for each fold of each repeat.
    pub fn cross_validate(&self, protocol: PairProtocol, job: &Job) -> Result<Evaluation> {
        let (items, noun) = match protocol.split {
            PairSplit::Random => (self.pairs.len(), "pairs"),
            _ => (self.proteins.len(), "proteins"),
        };
        check_folds(protocol.folds, items, noun)?;
        let mut rounds = protocol.rounds(&self.pairs, self.proteins.len(), self.settings.seed);
        let dealt = rounds.len();
        rounds.retain(|round| !round.test.is_empty());
        let draws = self.settings.negatives == Negatives::Random;
        let mut evaluation = self.run(protocol.describe(), &rounds, draws, job)?;
        if protocol.split == PairSplit::Random {
            evaluation.warnings.extend(lopsided_groups_warning(&evaluation.by_known_proteins));
        }
        if let empty @ 1.. = dealt - rounds.len() {
            let warning = format!("{empty} of {dealt} folds had no pair to test: use fewer folds");
            evaluation.warnings.push(warning);
        }
        Ok(evaluation)
    }

    /// Trains on everything, and tests `rows`, which index `proteins`, less any training pair.
    pub fn test(mut self, proteins: &[Protein], rows: &[Pair], job: &Job) -> Result<Evaluation> {
        let trained_proteins = self.proteins.len();
        let mut test = self.adopt(proteins, rows);
        let mut is_marked = vec![false; self.proteins.len()];
        test.iter().flat_map(Pair::indexes).for_each(|protein| is_marked[protein] = true);
        let either_way = |&Pair { proteins: [a, b], .. }| [[a, b], [b, a]];
        let trained: HashSet<[u32; 2]> = self.pairs.iter().flat_map(either_way).collect();
        test.retain(|pair| !trained.contains(&pair.proteins));
        let left_out = rows.len() - test.len();
        let round = Round {
            repeat: 0,
            fold: 0,
            seed: self.settings.seed,
            train: self.pairs.clone(),
            may_train: (0..is_marked.len()).map(|protein| protein < trained_proteins).collect(),
            is_marked,
            marked_in_test: 2,
            test,
        };
        let rounds = if round.test.is_empty() { &[][..] } else { &[round] };
        self.pairs.extend(rounds.iter().flat_map(|round| &round.test));
        let draws = rows.iter().all(|row| row.label.interacts());
        let mut evaluation = self.run("A separate test set.".into(), rounds, draws, job)?;
        if left_out > 0 {
            let warning = format!("{left_out} test pairs are training pairs, and were left out");
            evaluation.warnings.push(warning);
        }
        Ok(evaluation)
    }

    /// Adds those of `proteins` that are new, and renumbers `rows` to match.
    fn adopt(&mut self, proteins: &[Protein], rows: &[Pair]) -> Vec<Pair> {
        let digests = self.proteins.iter().map(|protein| protein.digest);
        let mut numbers: HashMap<SequenceDigest, u32> = digests.zip(0..).collect();
        let mut renumber = |index: usize| {
            *numbers.entry(proteins[index].digest).or_insert_with(|| {
                self.proteins.push(proteins[index].clone());
                self.proteins.len() as u32 - 1
            })
        };
        rows.iter().map(|row| Pair { proteins: row.indexes().map(&mut renumber), ..*row }).collect()
    }

    fn run(
        &self,
        protocol: String,
        rounds: &[Round],
        draws: bool,
        job: &Job,
    ) -> Result<Evaluation> {
        if rounds.is_empty() {
            let detail = "no pair is left to test once training's are set aside: give more pairs";
            return Err(Error::unusable("nothing_to_test", detail));
        }
        let tested = run_rounds("training and testing", rounds, job, |round, job| {
            let within = |error: Error| error.within(format!("fold {}", round.fold + 1));
            self.run_round(round, draws, job).map_err(within)
        })?;
        let seen_pairs: usize = tested.iter().map(|each| each.seen_pairs).sum();
        let folds = tested.into_iter().map(|each| each.fold).collect();
        let protocol = protocol + if draws { AGAINST_RANDOM } else { "" };
        let mut evaluation =
            Evaluation::new(Task::Interaction, protocol, &CLASSES.map(String::from), folds);
        if seen_pairs > 0 {
            evaluation.warnings.push(format!(
                "{seen_pairs} held-out pairs were in training too, since the paper preset keeps \
                 repeated rows"
            ));
        }
        Ok(evaluation)
    }

    fn run_round(&self, round: &Round, draws: bool, job: &Job) -> Result<Tested> {
        let settings = Settings { seed: round.seed, ..self.settings };
        let mut rows = round.train.clone();
        if settings.negatives == Negatives::Random {
            // Training ignores these negatives, but draws its own from the proteins that they name.
            let pool = (0..).zip(&round.may_train).filter(|(_, may_train)| **may_train);
            rows.extend(pool.map(|(n, _)| Pair { proteins: [n, n], label: Label::NonInteracting }));
        }
        let (set, _) = TrainingSet::new(&self.proteins, &rows, &settings)?;
        let trained = self.in_own_numbers(&set);
        let mut test = round.test.clone();
        if draws {
            test.extend(round.fresh_negatives(&[&self.pairs[..], &trained].concat()));
        }
        let (classifier, _) = Classifier::train(set, settings, job)?;
        let prior = if draws { Prior::EVEN } else { classifier.default_prior() };
        let queries: Vec<[usize; 2]> = test.iter().map(Pair::indexes).collect();
        let predictions = classifier.predict(&self.proteins, &queries, prior, job)?;
        let degree_score = self.degree_baseline(&trained);
        let was_given = |found: &&Prediction| found.training_label.is_some_and(|l| !l.is_drawn());
        let outcomes = test
            .iter()
            .zip(&predictions)
            .map(|(pair, prediction)| self.outcome(pair, prediction, degree_score(pair.indexes())));
        let (repeat, fold, trained_on) = (round.repeat, round.fold, trained.len());
        Ok(Tested {
            fold: Fold { repeat, fold, trained_on, outcomes: outcomes.collect() },
            seen_pairs: predictions.iter().filter(was_given).count(),
        })
    }

    /// Scores pairs by their proteins' counts in `trained`, above zero for interacting.
    fn degree_baseline(&self, trained: &[Pair]) -> impl Fn([usize; 2]) -> f64 + use<> {
        let baseline = DegreeBaseline::new(self.proteins.len(), trained);
        let positives = trained.iter().filter(|pair| pair.label.interacts()).count();
        // Drawn negatives outnumber positives in training but not in testing, which would tip
        // each known protein's odds.
        let excess = match self.settings.negatives {
            Negatives::Given => 0.0,
            Negatives::Random => ((trained.len() - positives) as f64 / positives as f64).ln(),
        };
        move |pair| baseline.score(pair) + excess * baseline.known_proteins(pair) as f64
    }

    /// A training set's pairs, as indexes into this experiment's proteins.
    fn in_own_numbers(&self, set: &TrainingSet) -> Vec<Pair> {
        let mut numbers = vec![0; set.proteins.len()];
        for (number, protein) in (0..).zip(&self.proteins) {
            if let Some(index) = set.find_protein(&protein.digest) {
                numbers[index] = number;
            }
        }
        let renumbered =
            |pair: &Pair| Pair { proteins: pair.indexes().map(|n| numbers[n]), ..*pair };
        set.pairs.iter().map(renumbered).collect()
    }

    fn outcome(&self, pair: &Pair, prediction: &Prediction, degree_score: f64) -> Outcome {
        let Prediction { probability, expected_accuracy, .. } = *prediction;
        let class = |interacts: bool| usize::from(!interacts);
        let call =
            |interacts, score: f64| Call { class: class(interacts), scores: vec![score, -score] };
        let score = match self.settings.preset {
            Preset::Default => probability,
            Preset::Paper => prediction.coding.margin(),
        };
        let happened = pair.label.interacts();
        let evidence = prediction.coding.evidence.iter();
        Outcome {
            names: pair.indexes().map(|n| self.names[&self.proteins[n].digest].clone()).into(),
            truth: class(happened),
            model: call(prediction.interacts, score),
            baseline: call(degree_score > 0.0, degree_score),
            confidence: Some(Confidence { probability, happened, expected_accuracy }),
            known_proteins: Some(prediction.known_proteins),
            is_unclassified: None,
            coefficients: evidence.map(|a| (class(a.label.interacts()), a.coefficient)).collect(),
        }
    }
}
