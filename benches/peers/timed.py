"""The timed operations of the NumPy, SciPy, Numba, SPAMS, scikit-learn and pandas peers."""

import timeit
import warnings
from pathlib import Path

from . import direct_descriptor, trained
from .descriptor import RESIDUES, describe, describe_all
from .fasta import read_fasta
from .files import read_cohort, read_matrix, read_pairs
from .mrsrc import cross_validate, scaled
from .pairs import Wsrc, fit_svc, joined
from .worker import Task, serve


def features(fasta: str) -> Task:
    """Describe proteins."""
    describe(RESIDUES)
    return Task(lambda: describe_all(read_fasta(Path(fasta)).values()))


def direct_features(fasta: str) -> Task:
    """Describe proteins by the direct form."""
    describe = direct_descriptor.describe
    describe(RESIDUES)
    return Task(lambda: [describe(sequence) for sequence in read_fasta(Path(fasta)).values()])


def wsrc(fasta: str, training: str, queries: str) -> Task:
    """Classify described pairs by the published method."""
    model = Wsrc(*trained.pair_rows(fasta, training))
    rows, _ = trained.pair_rows(fasta, queries)
    # Each call of SPAMS begins by multiplying all the atoms together.
    gram_seconds = min(timeit.repeat(lambda: model.residuals(rows[:1]), number=1, repeat=2))
    return Task(lambda: model.residuals(rows), gram_seconds)


def svc(fasta: str, training: str, queries: str) -> Task:
    """Classify described pairs with the support vector machine."""
    model = trained.svc(fasta, training)
    rows, _ = trained.pair_rows(fasta, queries)
    return Task(lambda: model.predict(rows))


def train_svc(fasta: str, training: str) -> Task:
    """Describe proteins, and train the support vector machine on their pairs."""
    describe(RESIDUES)

    def train() -> list[float]:
        names, descriptors = trained.describe_file(fasta)
        pairs, labels = read_pairs(Path(training), names)
        fit_svc(joined(descriptors, pairs), labels)
        return []

    return Task(train)


def classify(matrix: str, labels: str, preset: str, queries: str) -> Task:
    """Classify profiles that are in memory."""
    genes, model = trained.mrsrc(matrix, labels, preset)
    profiles = read_matrix(Path(queries)).loc[genes].T.to_numpy(float).copy()
    return Task(lambda: model.residuals(scaled(profiles, preset)))


def train_mrsrc(matrix: str, labels: str) -> Task:
    """Read a cohort and find its metagenes."""

    def train() -> list[float]:
        trained.mrsrc(matrix, labels, "default")
        return []

    return Task(train)


def evaluate(matrix: str, labels: str, repeats: str, seed: str) -> Task:
    """Read a cohort and cross-validate on it."""
    # One published study has a class of nine, for ten folds.
    warnings.filterwarnings("ignore", "The least populated class")

    def accuracy() -> float:
        table, classes = read_cohort(Path(matrix), Path(labels))
        return cross_validate(scaled(table.to_numpy(), "default"), classes, int(repeats), int(seed))

    return Task(accuracy)


def read(matrix: str) -> Task:
    """Read a matrix. Each sample's total stands for its values."""
    return Task(lambda: read_matrix(Path(matrix)).to_numpy(float).sum(axis=0))


if __name__ == "__main__":
    serve(features, direct_features, wsrc, svc, train_svc, classify, train_mrsrc, evaluate, read)
