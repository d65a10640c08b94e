"""Expression profiles: the experiments of Li et al. 2017, and the `default` preset."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from peers.comparators import COMPARATORS, Cohort
from peers.files import read_cohort
from peers.mrsrc import scaled

from . import plots, published
from .workbench import Evaluation, Workbench, read_table

PUBLISHED_SETS = list(published.PROFILES.columns)
OTHER_SETS = ["prostate-singh", "prostate-welsh", "cns-pomeroy", "brca-tcga-rnaseq"]
METHODS = ["src", "msrc", "mrsrc"]
FEWEST_PER_CLASS = 5
GENE_CURVE_PER_CLASS = 10


def files(bench: Workbench, name: str) -> tuple[Path, Path]:
    """Return a set's matrix and labels."""
    folder = bench.data / "expression" / name
    return folder / "expression.tsv", folder / "labels.tsv"


def evaluate(bench: Workbench, name: str, tag: str, *options: str) -> Evaluation:
    """Evaluate on a set, with ten repeats."""
    matrix, labels = files(bench, name)
    inputs = [f"--expression={matrix}", f"--labels={labels}", "--label-column=label"]
    return bench.evaluate(f"{name}-{tag}", "expression", *inputs, *options)


def each_method(bench: Workbench, name: str, tag: str, *options: str) -> dict[str, Evaluation]:
    """Evaluate the three published methods. One seed gives them the same folds."""
    common = ["--preset=paper", "--no-calibration", *options]
    return {
        method.upper(): evaluate(bench, name, f"{method}-{tag}", f"--method={method}", *common)
        for method in METHODS
    }


class Rivals:
    """The comparators, on one set's values as a preset scales them."""

    def __init__(self, bench: Workbench, name: str, preset: str) -> None:
        """Read the set."""
        table, labels = read_cohort(*files(bench, name))
        self.samples, self.cohort = table.index, Cohort(scaled(table.to_numpy(), preset), labels)

    def accuracies(self, run: Evaluation, names: Iterable[str] = COMPARATORS) -> dict[str, float]:
        """Return each comparator's accuracy, in per cent, on the very folds of `run`."""
        tests = [self.samples.isin(fold["sample"]) for fold in run.folds()]
        truth = np.concatenate([self.cohort.labels[is_test] for is_test in tests])
        called = {name: [COMPARATORS[name](self.cohort, each) for each in tests] for name in names}
        return {name: 100 * np.mean(np.concatenate(each) == truth) for name, each in called.items()}

    def beside(self, runs: dict[str, Evaluation]) -> dict[str, float]:
        """Return the accuracies of `runs`, then the comparators' on the same folds."""
        ours = {method: 100 * run.mean() for method, run in runs.items()}
        return ours | self.accuracies(runs["MRSRC"])


def publication(bench: Workbench) -> None:
    """Rerun the 10 x 10-fold experiment."""
    columns = {
        name: Rivals(bench, name, "paper").beside(each_method(bench, name, "folds"))
        for name in PUBLISHED_SETS
    }
    table = pd.concat([published.PROFILES, pd.DataFrame(columns)])
    table["mean"] = table.mean(axis=1)
    plots.bars(table.loc[["published MRSRC", "MRSRC", *COMPARATORS]], bench.out / "profiles.svg")
    bench.show("Profiles, 10 x 10-fold accuracy, paper preset", table, digits=1)


def default_preset(bench: Workbench) -> None:
    """Compare the `default` preset with a linear SVM on the same normal scores, on every set."""
    rows = {}
    for name in PUBLISHED_SETS + OTHER_SETS:
        run = evaluate(bench, name, "default")
        rows[name] = {
            "default": 100 * run.mean(),
            **Rivals(bench, name, "default").accuracies(run, ["linear SVM"]),
            "majority class": 100 * run.baseline(),
            "claimed": 100 * run.figures["calibration"]["expected_accuracy"],
            "calibration error": 100 * run.figures["calibration"]["error"],
            "unclassified": 100 * run.figures["unclassified"],
        }
    table = pd.DataFrame(rows).T
    means = {"mean of the first eight": table.loc[PUBLISHED_SETS].mean(), "mean": table.mean()}
    table = pd.concat([table, pd.DataFrame(means).T])
    bench.show("Profiles, 10 x 10-fold, default preset, per cent", table, digits=1)


def curve(run: Evaluation) -> dict[float, float]:
    """Return the accuracy, in per cent, at each value of the setting that `run` varied."""
    (found,) = run.figures["curves"]
    return {point["value"]: 100 * point["accuracy"]["mean"] for point in found["points"]}


def curves(bench: Workbench) -> None:
    """Rerun the curves over training size, gene count and the reweighting offset."""
    sizes, genes, offsets = {}, {}, {}
    for name in PUBLISHED_SETS:
        counts = read_table(files(bench, name)[1])["label"].value_counts()
        rivals = Rivals(bench, name, "paper")
        by_size = {
            size: rivals.beside(each_method(bench, name, f"size-{size}", f"--per-class={size}"))
            for size in range(FEWEST_PER_CLASS, counts.min())
        }
        sizes[name] = pd.DataFrame(by_size).T
        if counts.min() > GENE_CURVE_PER_CLASS:
            options = [f"--per-class={GENE_CURVE_PER_CLASS}", "--gene-curve=102:352:5"]
            runs = each_method(bench, name, "genes", *options)
            genes[name] = pd.DataFrame({method: curve(run) for method, run in runs.items()})
        if len(counts) == 2:
            options = ["--preset=paper", "--no-calibration", "--offset-curve=0.001,0.01,0.1,1,10"]
            offsets[name] = pd.DataFrame(
                {"MRSRC": curve(evaluate(bench, name, "offset", *options))}
            )
    plots.panels(sizes, "Training samples of each class", bench.out / "training-size.svg")
    plots.panels(genes, "Genes selected by ReliefF", bench.out / "gene-count.svg")
    plots.panels(offsets, "Reweighting offset", bench.out / "offset.svg", scale="log")
    for title, tables in [("training sizes", sizes), ("gene counts", genes)]:
        means = pd.DataFrame({name: table.mean() for name, table in tables.items()})
        means["mean"] = means.mean(axis=1)
        bench.show(f"Profiles, accuracy averaged over {title}", means, digits=1)
    by_offset = pd.DataFrame({name: table["MRSRC"] for name, table in offsets.items()})
    bench.show(
        "Profiles, accuracy by reweighting offset", by_offset.rename(index="e = {}".format), 1
    )
