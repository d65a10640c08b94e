"""Protein pairs: the published experiment, and what it leaves out."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, matthews_corrcoef, roc_auc_score

from peers.pairs import fit_svc

from . import plots, published
from .workbench import Evaluation, Workbench, read_table

SPECIES = list(published.WSRC)
METRICS = ["accuracy", "mcc", "auroc"]
SIDES = ["protein_a", "protein_b"]
RANDOM_PAIRS = 20_000


def files(bench: Workbench, species: str) -> tuple[Path, Path]:
    """Return a set's sequences and pairs."""
    folder = bench.data / "interaction" / species
    return folder / "proteins.fasta", folder / "pairs.tsv"


def evaluate(bench: Workbench, species: str, **options: str) -> Evaluation:
    """Cross-validate a set in five folds."""
    sequences, pairs = files(bench, species)
    arguments = [f"--{option}={value}" for option, value in options.items()]
    name = "-".join([species, *options.values()])
    return bench.evaluate(
        name, "interaction", "--sequences", sequences, "--pairs", pairs, *arguments
    )


def svm_on_the_same_folds(bench: Workbench, species: str, run: Evaluation) -> dict[str, float]:
    """Return the RBF SVM's metrics, averaged over the folds of `run`."""
    features = bench.run(f"{species}-features.tsv", "features", files(bench, species)[0])
    descriptors, held_out = read_table(features).set_index("id"), run.predictions
    rows = np.hstack([descriptors.loc[held_out[side]].to_numpy() for side in SIDES])
    labels = (held_out["truth"] == "interacting").to_numpy().astype(np.int64)
    by_fold = []
    for fold in run.folds():
        is_test = held_out.index.isin(fold.index)
        scores = fit_svc(rows[~is_test], labels[~is_test]).decision_function(rows[is_test])
        truth, called = labels[is_test], scores > 0
        accuracy, mcc = accuracy_score(truth, called), matthews_corrcoef(truth, called)
        by_fold.append([accuracy, mcc, roc_auc_score(truth, scores)])
    return dict(zip(METRICS, np.mean(by_fold, axis=0), strict=True))


def with_proteins_swapped(bench: Workbench, species: str, run: Evaluation) -> dict[str, float]:
    """Return the `paper` preset's metrics on the first fold of `run`, with A and B swapped."""
    table, is_test = run.predictions.rename(columns={"truth": "label"}), run.predictions.fold == 1
    train, test = (bench.out / "runs" / f"{species}-{part}.tsv" for part in ("train", "test"))
    table.loc[~is_test, [*SIDES, "label"]].to_csv(train, sep="\t", index=False)
    swapped = table.loc[is_test, [*SIDES[::-1], "label"]].set_axis([*SIDES, "label"], axis=1)
    swapped.to_csv(test, sep="\t", index=False)
    inputs = [f"--sequences={files(bench, species)[0]}", f"--pairs={train}", f"--test-pairs={test}"]
    found = bench.evaluate(f"{species}-swapped", "interaction", "--preset=paper", *inputs)
    return {metric: found.mean(metric) for metric in METRICS}


def publication(bench: Workbench) -> None:
    """Rerun the 5-fold experiment of Huang et al., with the given negatives."""
    rows = {}
    for species in SPECIES:
        paper = evaluate(bench, species, preset="paper")
        default = evaluate(bench, species, negatives="given", split="random", encoder="wavelet")
        methods = {
            "published WSRC": published.WSRC[species],
            "paper": {metric: paper.mean(metric) for metric in METRICS},
            "paper, A and B swapped": with_proteins_swapped(bench, species, paper),
            "default": {metric: default.mean(metric) for metric in METRICS},
            "degree baseline": {metric: default.baseline(metric) for metric in METRICS},
            "published SVM": published.SVM.get(species, {}),
            "RBF SVM": svm_on_the_same_folds(bench, species, paper),
        }
        rows[species] = pd.DataFrame(methods).T[METRICS]
    table = pd.concat(rows, axis=1)
    accuracies = pd.DataFrame({species: rows[species]["accuracy"] for species in SPECIES})
    plots.bars(100 * accuracies, bench.out / "pairs.svg")
    table.columns = pd.Index([f"{species} {metric}" for species in SPECIES for metric in METRICS])
    bench.show("Pairs, 5-fold, given negatives", table)


def by_split(bench: Workbench, experiments: list[tuple[str, str, str, str]]) -> pd.DataFrame:
    """Return the `default` preset's figures for each set, negatives, split and encoder."""
    rows = {}
    for species, negatives, split, encoder in experiments:
        run = evaluate(bench, species, negatives=negatives, split=split, encoder=encoder)
        rows[f"{species}, {negatives} negatives, {split} split"] = {
            "accuracy": run.mean(),
            "claimed": run.figures["calibration"]["expected_accuracy"],
            "auroc": run.mean("auroc"),
            "baseline auroc": run.baseline("auroc"),
            "calibration error": run.figures["calibration"]["error"],
        }
    return pd.DataFrame(rows).T


def unseen(bench: Workbench) -> None:
    """Hold out proteins, and test against random pairs."""
    protocols = [("given", split) for split in ("random", "one-unseen", "both-unseen")]
    protocols += [("random", "random"), ("random", "both-unseen")]
    experiments = [(species, *each, "wavelet") for each in protocols for species in SPECIES]
    bench.show("Pairs, default preset, wavelet descriptor", by_split(bench, experiments))


def language_model(bench: Workbench) -> None:
    """The same with ESM-2, whose weights are downloaded on first use."""
    protocols = [("given", "both-unseen"), ("random", "random"), ("random", "both-unseen")]
    experiments = [("yeast", *each, "esm2-8m") for each in protocols]
    bench.show("Pairs, default preset, esm2-8m", by_split(bench, experiments))
    transfers = [("human-esm2", "yeast"), ("human-esm2", "hpylori")]
    bench.show("human-esm2 on other species", across_species(bench, transfers))


def predict(bench: Workbench, name: str, model: str, species: str, pairs: Path) -> pd.DataFrame:
    """Return a built-in model's answers for pairs of a set's proteins."""
    inputs = [f"--model={model}", f"--sequences={files(bench, species)[0]}", f"--pairs={pairs}"]
    return read_table(bench.run(f"{name}.tsv", "predict", *inputs))


def across_species(bench: Workbench, transfers: list[tuple[str, str]]) -> pd.DataFrame:
    """Return what each model claims and achieves on another set's given pairs."""
    rows = {}
    for model, species in transfers:
        pairs = files(bench, species)[1]
        answers = predict(bench, f"{model}-on-{species}", model, species, pairs)
        truth = read_table(pairs)["label"] == 1
        rows[f"{model} on {species}"] = {
            "accuracy": accuracy_score(truth, answers["label"] == "interacting"),
            "claimed": answers["expected_accuracy"].mean(),
            "auroc": roc_auc_score(truth, answers["probability"]),
        }
    return pd.DataFrame(rows).T


def built_in(bench: Workbench) -> None:
    """Send the built-in models other species' pairs, and random pairs of their own proteins."""
    transfers = [(model, species) for model in SPECIES for species in SPECIES if model != species]
    bench.show("Built-in models on other species", across_species(bench, transfers))
    rows = {}
    for species in SPECIES:
        proteins = np.unique(read_table(files(bench, species)[1])[SIDES].to_numpy(str))
        drawn = np.random.default_rng(0).choice(proteins, size=(RANDOM_PAIRS, 2))
        pairs = bench.out / "runs" / f"{species}-random-pairs.tsv"
        pd.DataFrame(drawn, columns=SIDES).to_csv(pairs, sep="\t", index=False)
        stated = predict(bench, f"{species}-on-random", species, species, pairs)["probability"]
        rows[species] = {f"above {level}": (stated > level).mean() for level in (0.5, 0.9)}
    bench.show("Built-in models' probabilities for random pairs", pd.DataFrame(rows).T)
