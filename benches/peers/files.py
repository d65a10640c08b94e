"""Reading tables, with pandas."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def read_pairs(path: Path, proteins: list[str]) -> tuple[Integers, Integers]:
    """Return the pairs as positions in `proteins`, and their labels, which are 1 if absent."""
    table = pd.read_csv(path, sep="\t")
    names = pd.Index(proteins)
    pairs = np.column_stack([names.get_indexer(pd.Index(table.iloc[:, side])) for side in (0, 1)])
    return pairs, table["label"].to_numpy() if "label" in table else np.ones(len(table), np.int64)


def read_matrix(path: Path) -> pd.DataFrame:
    """Return a table of genes by samples. Its layout is known from the end of its name."""
    match path.name.removesuffix(".gz").rpartition(".")[2]:
        case "csv":
            return pd.read_csv(path, index_col=0)
        case "transposed":
            return pd.read_csv(path, index_col=0).T
        case "sf":
            return pd.read_csv(path, sep="\t", index_col=0, usecols=["Name", "TPM"])
        case "xlsx":
            return pd.read_excel(path, index_col=0, engine="calamine")
        case "gct":
            return pd.read_csv(path, sep="\t", index_col=0, skiprows=2).iloc[:, 1:]
        case "res":
            return pd.read_csv(path, sep="\t", index_col=1, skiprows=[1, 2]).iloc[:, 1::2]
        case "series_matrix":
            return pd.read_csv(path, sep="\t", index_col=0, comment="!")
        case "featurecounts":
            return pd.read_csv(path, sep="\t", index_col=0, skiprows=1).iloc[:, 5:]
        case "cbioportal":
            return pd.read_csv(path, sep="\t", index_col=0).iloc[:, 1:]
        case _:
            return pd.read_csv(path, sep="\t", index_col=0)


def read_cohort(matrix: Path, labels: Path) -> tuple[pd.DataFrame, NDArray[np.str_]]:
    """Return samples by genes, a repeated gene taking its highest value, and their labels."""
    table = read_matrix(matrix).groupby(level=0, sort=False).max().T.astype(float)
    classes = pd.read_csv(labels, sep="\t", index_col=0)["label"]
    return table, classes[table.index].to_numpy(str)
