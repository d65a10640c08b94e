"""Where experiments find the program and the data, and leave their results."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Evaluation:
    """What one run of `residua evaluate` found."""

    figures: dict[str, Any]
    predictions: pd.DataFrame

    def mean(self, metric: str = "accuracy") -> float:
        """Return one of the model's metrics."""
        return float(self.figures["metrics"][metric]["mean"])

    def baseline(self, metric: str = "accuracy") -> float:
        """Return one of the baseline's metrics."""
        (metrics,) = self.figures["baselines"].values()
        return float(metrics[metric]["mean"])

    def folds(self) -> Iterator[pd.DataFrame]:
        """Yield the held-out items of each trained model."""
        return (fold for _, fold in self.predictions.groupby(["repeat", "fold"]))


@dataclass(frozen=True)
class Workbench:
    """The program, the data folder and the output folder."""

    program: Path
    data: Path
    out: Path
    resume: bool

    def run(self, result: str, *arguments: str | Path) -> Path:
        """Run the program, and return the file, named `result`, that holds what it printed."""
        path = self.out / "runs" / result
        if not (self.resume and path.exists()):
            print(f"running {path.stem}", file=sys.stderr)
            path.parent.mkdir(parents=True, exist_ok=True)
            finished = subprocess.run([self.program, *arguments], capture_output=True, text=True)
            if finished.returncode != 0:
                sys.exit(finished.stderr)
            path.write_text(finished.stdout)
        return path

    def evaluate(self, name: str, *arguments: str | Path) -> Evaluation:
        """Run `evaluate`, keeping its figures, predictions and report under `name`."""
        predictions, report = self.out / "runs" / f"{name}.tsv", self.out / f"reports/{name}.html"
        report.parent.mkdir(parents=True, exist_ok=True)
        outputs = ["--format=json", f"--predictions={predictions}", f"--report={report}"]
        figures = self.run(f"{name}.json", "evaluate", *arguments, *outputs)
        return Evaluation(json.loads(figures.read_text()), read_table(predictions))

    def show(self, title: str, table: pd.DataFrame, digits: int = 3) -> None:
        """Print a table, as Markdown."""
        body = table.astype(object).where(table.notna(), None)
        print(f"## {title}\n\n{body.to_markdown(floatfmt=f'.{digits}f')}\n", flush=True)


def read_table(path: Path) -> pd.DataFrame:
    """Read one of the program's tables."""
    return pd.read_csv(path, sep="\t", dtype={"sample": str})
