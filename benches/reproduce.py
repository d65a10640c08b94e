"""Rerun both publications' experiments, and print Residua's figures beside theirs."""

import argparse
from pathlib import Path

from experiments import pairs, profiles
from experiments.workbench import Workbench

TARGET = Path(__file__).resolve().parents[1] / "target"
PARTS = {
    "pairs": pairs.publication,
    "profiles": profiles.publication,
    "curves": profiles.curves,
    "default-profiles": profiles.default_preset,
    "unseen": pairs.unseen,
    "built-in": pairs.built_in,
    "esm2": pairs.language_model,
}


def main() -> None:
    """Run the parts that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with interaction/ and expression/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--out", type=Path, default=TARGET / "reproduce", help="for plots and runs")
    parser.add_argument("--program", type=Path, default=TARGET / "release" / "residua")
    parser.add_argument("--resume", action="store_true", help="keep the runs already in --out")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist: run `cargo build --release`")
    bench = Workbench(options.program.resolve(), options.data, options.out, options.resume)
    for part in options.only:
        PARTS[part](bench)
    print(f"Plots and reports are in {options.out}")


if __name__ == "__main__":
    main()
