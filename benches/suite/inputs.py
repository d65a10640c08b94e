"""Inputs drawn from the public data with a run's own seed, and written to its working folder."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from peers.fasta import read_fasta
from peers.files import read_cohort


def tsv(table: pd.DataFrame, before: str = "", after: str = "") -> str:
    """Return a table as tab-separated text."""
    return before + table.to_csv(sep="\t") + after


def annotated(matrix: pd.DataFrame, key: str, **columns: object) -> pd.DataFrame:
    """Put annotation columns between the identifiers, now headed `key`, and the samples."""
    return pd.DataFrame(columns, matrix.index).join(matrix).rename_axis(key)


def res(matrix: pd.DataFrame) -> str:
    """Return a matrix as a RES file, where a call follows each value."""
    head = "\t".join(["Description\tAccession", *(f"{sample}\t" for sample in matrix.columns)])
    rows = zip(matrix.index, matrix.to_numpy().astype(str), strict=True)
    lines = (f"a gene\t{gene}\t" + "\tP\t".join(values) + "\tP\n" for gene, values in rows)
    scales = "\tscale factor=1\t" * matrix.shape[1]
    return f"{head}\n{scales}\n{len(matrix)}\n" + "".join(lines)


# Each text format, by the ending that tells the pandas peer its layout.
LAYOUTS: dict[str, Callable[[pd.DataFrame], str]] = {
    "tsv": tsv,
    "csv": lambda matrix: matrix.to_csv(),
    "transposed": lambda matrix: matrix.T.to_csv(index_label="sample"),
    "gct": lambda matrix: tsv(
        annotated(matrix, "Name", Description="a gene"), "#1.2\n{}\t{}\n".format(*matrix.shape)
    ),
    "res": res,
    "series_matrix": lambda matrix: tsv(
        matrix.rename_axis("ID_REF"),
        '!Series_title\t"Drawn profiles"\n!series_matrix_table_begin\n',
        "!series_matrix_table_end\n",
    ),
    "featurecounts": lambda matrix: tsv(
        annotated(
            matrix.abs().astype(int), "Geneid", Chr="1", Start=1, End=900, Strand="+", Length=900
        ),
        "# Program:featureCounts v2.0.6\n",
    ),
    "cbioportal": lambda matrix: tsv(
        annotated(matrix, "Hugo_Symbol", Entrez_Gene_Id=range(1, len(matrix) + 1))
    ),
    "sf": lambda matrix: tsv(
        annotated(
            matrix.abs().set_axis(["TPM"], axis=1), "Name", Length=900, EffectiveLength=750.5
        ).assign(NumReads=12.5)
    ),
}


class Inputs:
    """Draws inputs. The yeast pairs are split once, into four fifths to train on and the rest."""

    def __init__(self, data: Path, seed: int) -> None:
        """Draw from the `data` folder."""
        self.data, self.seed = data, seed
        self.random = np.random.default_rng(seed)
        self.numbers = count()
        self.yeast = data / "interaction/yeast/proteins.fasta"
        self.proteins = read_fasta(self.yeast)
        pairs = pd.read_csv(self.yeast.with_name("pairs.tsv"), sep="\t")
        self.pairs = pairs.sample(frac=1, random_state=self.random)
        training, rest = self.pairs[: len(pairs) * 4 // 5], self.pairs[len(pairs) * 4 // 5 :]
        self.training = self.table(training)
        sides = ["protein_a", "protein_b"]
        known = rest[sides].isin(set(training[sides].to_numpy().ravel())).all(axis=1)
        # The peers are given descriptors, so these have only proteins that models have described.
        self.held_out = rest.loc[known, sides].drop_duplicates()

    def cohort(self, name: str) -> tuple[Path, Path]:
        """Return a public expression study's matrix and labels."""
        folder = self.data / "expression" / name
        return folder / "expression.tsv", folder / "labels.tsv"

    @cached_property
    def leukemia(self) -> tuple[pd.DataFrame, pd.Series]:
        """The study that profiles are drawn from, as genes by samples, and its labels."""
        table, labels = read_cohort(*self.cohort("leukemia"))
        return table.T, pd.Series(labels)

    def draw_proteins(self, number: int, source: Mapping[str, str] | None = None) -> dict[str, str]:
        """Draw one protein from each of `number` strata of length, so that work follows number."""
        source = source or self.proteins
        strata = np.array_split(sorted(source, key=lambda name: len(source[name])), number)
        names = self.random.permutation([self.random.choice(stratum) for stratum in strata])
        return {str(name): source[name] for name in names}

    def new_proteins(self, number: int) -> dict[str, str]:
        """Make proteins that no model has, by shuffling real ones."""
        drawn = enumerate(self.draw_proteins(number).values())
        return {f"new{n}": "".join(self.random.permutation(list(real))) for n, real in drawn}

    def profiles(self, samples: int, genes: int | None = None) -> tuple[pd.DataFrame, pd.Series]:
        """Draw leukemia samples with 20% noise, and their labels. Further genes repeat its own."""
        study, labels = self.leukemia
        rows = np.arange(genes or len(study))
        columns = np.resize(self.random.permutation(len(labels)), samples)
        values = study.to_numpy()[np.ix_(rows % len(study), columns)]
        values *= self.random.lognormal(0, 0.2, values.shape)
        names = pd.Index([*study.index, *(f"gene{row}" for row in rows[len(study) :])], name="gene")
        ids = pd.Index([f"s{n}" for n in range(samples)], name="sample")
        matrix = pd.DataFrame(values.round(1), names, ids.rename(None))
        return matrix, labels[columns].set_axis(ids).rename("label")

    def path(self, ending: str) -> Path:
        """Name a new file in the working folder."""
        return Path(f"input{next(self.numbers)}.{ending}")

    def text(self, ending: str, pieces: Iterable[str]) -> Path:
        """Write a text file."""
        path = self.path(ending)
        with path.open("w") as file:
            file.writelines(pieces)
        return path

    def fasta(self, proteins: Mapping[str, str]) -> Path:
        """Write sequences."""
        return self.text("fasta", (f">{name}\n{residues}\n" for name, residues in proteins.items()))

    def table(self, rows: pd.DataFrame) -> Path:
        """Write pairs or labels."""
        return self.text("tsv", [rows.to_csv(sep="\t", index=False)])

    def json(self, *bodies: object) -> Path:
        """Write request bodies, one to a line."""
        return self.text(
            "json", (json.dumps(body, separators=(",", ":")) + "\n" for body in bodies)
        )

    def matrix(self, matrix: pd.DataFrame, ending: str = "tsv") -> Path:
        """Write an expression file."""
        if ending in LAYOUTS:
            return self.text(ending, [LAYOUTS[ending](matrix)])
        path = self.path(ending)
        if ending == "xlsx":
            matrix.to_excel(path)
        else:
            matrix.to_csv(path, sep="\t", compression={"method": "gzip", "compresslevel": 6})
        return path
