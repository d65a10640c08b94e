"""The cases about expression profiles. Each takes a scale, 1 or 10."""

import json
from pathlib import Path

import pandas as pd

from .measure import COMMAND, JSON, LIBRARY, PEER, STEP, TWO_THREADS, UPLOAD, V2, Case, within
from .programs import Programs, cohort_options
from .runners import Runner, as_form, as_json

PUBLISHED_STUDIES = ["leukemia", "colon", "gliomas", "dlbcl", "srbct", "all", "mll", "leukemia3"]
# That of the reference values in tests/fixtures.
RESIDUAL_TOLERANCE = 2e-3
# The two programs draw different folds. On 50 samples, that moves accuracy by a few samples.
ACCURACY_TOLERANCE = 0.1


def samples(matrix: pd.DataFrame) -> list[object]:
    """Return profiles as a request has them."""
    return [{"id": name, "values": values} for name, values in matrix.to_dict().items()]


def from_file(run: Programs, model: Path, file: Path) -> dict[str, Runner]:
    """Return each interface's way of classifying a file's samples."""
    return {
        LIBRARY: run.library("profiles", model, file),
        COMMAND: run.command("predict", "--model", model, "--expression", file),
        UPLOAD: run.request(f"/v1/models/{model.stem}/predict", as_form(expression=file)),
    }


def profiles(preset: str, run: Programs, scale: int) -> Case:
    """Classify leukemia profiles. The step that the peer does starts from numbers in memory."""
    inputs, model = run.inputs, run.model("profiles", preset)
    matrix, _ = inputs.profiles(40 * scale)
    file, body = inputs.matrix(matrix), inputs.json({"samples": samples(matrix)})
    with run.request(f"/v1/models/{model.stem}/genes", []) as fetch:
        rows = matrix.loc[json.loads(fetch().answer)["genes"]].T.to_numpy()
    tensor = {
        "name": "values",
        "datatype": "FP64",
        "shape": rows.shape,
        "data": rows.ravel().tolist(),
    }
    runners = from_file(run, model, file) | {
        TWO_THREADS: run.library("profiles", model, file, threads=2),
        JSON: run.request(f"/v1/models/{model.stem}/predict", as_json(body)),
        V2: run.request(
            f"/v2/models/{model.stem}/infer", as_json(inputs.json({"inputs": [tensor]}))
        ),
        STEP: run.library("classify", model, file),
        PEER: run.peer("classify", *inputs.cohort("leukemia"), preset, file),
    }
    return Case(f"{len(rows):,} samples", runners, {PEER: within(relative=RESIDUAL_TOLERANCE)})


def file_format(ending: str, run: Programs, scale: int) -> Case:
    """Classify from a file. The step that the peer does is reading it."""
    # A salmon file is one sample, so it grows by its transcripts.
    shape = {"sf": (1, 20_000 * scale), "xlsx": (3 * scale, None)}.get(ending, (12 * scale, None))
    matrix, _ = run.inputs.profiles(*shape)
    file, model = run.inputs.matrix(matrix, ending), run.model("profiles")
    runners = from_file(run, model, file) | {
        STEP: run.library("read", file, matrix_genes(run, matrix)),
        PEER: run.peer("read", file),
    }
    size = f"{file.stat().st_size / 1e6:.1f} MB"
    return Case(size, runners, {STEP: None, PEER: within(relative=1e-9)}, seconds=0.5)


def matrix_genes(run: Programs, matrix: pd.DataFrame) -> Path:
    """List every gene, so that Residua's reader keeps all the values, as pandas does."""
    return run.inputs.text("txt", (f"{gene}\n" for gene in matrix.index))


def training(run: Programs, scale: int) -> Case:
    """Train on 20,000 genes. Only Residua also calibrates, which takes cross-validation."""
    matrix, labels = run.inputs.profiles(200 * scale, 20_000)
    files = run.inputs.matrix(matrix.astype(int)), run.inputs.table(labels.reset_index())
    runners = {
        LIBRARY: run.library("train-profiles", *files),
        TWO_THREADS: run.library("train-profiles", *files, threads=2),
        COMMAND: run.command("train", *cohort_options(*files), "--out", "trained.safetensors"),
        PEER: run.peer("train_mrsrc", *files),
    }
    return Case(f"{len(labels):,} samples", runners, {PEER: None})


def evaluation(study: str, run: Programs, scale: int) -> Case:
    """Repeat 10-fold cross-validation on a published study. The peer does not calibrate."""
    files, seed = run.inputs.cohort(study), run.inputs.seed
    words = ["evaluate", *cohort_options(*files), "--repeats", scale, "--seed", seed]
    runners = {
        COMMAND: run.command(*words),
        TWO_THREADS: run.command(*words, threads=2),
        STEP: run.command(*words, "--no-calibration"),
        PEER: run.peer("evaluate", *files, scale, seed),
    }
    return Case(f"{scale} x 10 folds", runners, {PEER: within(ACCURACY_TOLERANCE)}, seconds=0.5)
