"""Peers trained from files. The slow ones are kept in the working folder, for later processes."""

from pathlib import Path

import pandas as pd
from joblib import Memory
from sklearn.pipeline import Pipeline

from .descriptor import describe_all
from .fasta import read_fasta
from .files import Floats, Integers, read_cohort, read_pairs
from .mrsrc import Mrsrc, scaled
from .pairs import fit_svc, joined

KEPT = Memory("peer-cache", verbose=0)


def describe_file(fasta: str) -> tuple[list[str], Floats]:
    """Return the proteins' identifiers and descriptors."""
    proteins = read_fasta(Path(fasta))
    return list(proteins), describe_all(proteins.values())


def pair_rows(fasta: str, table: str) -> tuple[Floats, Integers]:
    """Return the pairs' joined descriptors, and their labels."""
    names, descriptors = KEPT.cache(describe_file)(fasta)
    pairs, labels = read_pairs(Path(table), names)
    return joined(descriptors, pairs), labels


def svc(fasta: str, table: str) -> Pipeline:
    """Return the support vector machine for these training pairs."""
    return KEPT.cache(fit_svc)(*pair_rows(fasta, table))


def mrsrc(matrix: str, labels: str, preset: str) -> tuple[pd.Index, Mrsrc]:
    """Return a cohort's genes and its classifier."""
    table, classes = read_cohort(Path(matrix), Path(labels))
    return table.columns, Mrsrc(scaled(table.to_numpy(), preset), classes)
