"""The cases about proteins. Each takes a scale, 1 or 10."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from peers.fasta import read_fasta
from peers.files import Floats

from .measure import (
    COMMAND,
    DIRECT_PEER,
    JSON,
    LIBRARY,
    PEER,
    TWO_THREADS,
    UPLOAD,
    V2,
    Case,
    within,
)
from .programs import CORES, ROOT, Programs, pair_options, spams_kernel
from .runners import Runner, as_form, as_json

# The tolerances of the reference values in tests/fixtures.
TEXTURE_TOLERANCE, RESIDUAL_TOLERANCE = 2e-3, 0.02


def residues(proteins: Mapping[str, str]) -> str:
    """Say how much there is to describe."""
    return f"{sum(map(len, proteins.values())):,} residues"


def same_directions(ours: Floats, theirs: Floats) -> bool:
    """Ask for a cosine of 0.999 between each protein's two embeddings."""
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return bool(np.all((ours * theirs).sum(axis=1) >= 0.999 * lengths))


def mostly_same_labels(residuals: Floats, interacts: Floats) -> bool:
    """Ask a different method, also right about 88% of the time, for three labels in four."""
    return bool(np.mean((residuals[:, 0] < residuals[:, 1]) == interacts) >= 0.75)


def describing(run: Programs, proteins: Mapping[str, str], encoder: str = "wavelet") -> Case:
    """Describe proteins."""
    fasta, route = run.inputs.fasta(proteins), f"/v1/features?encoder={encoder}"
    is_wavelet = encoder == "wavelet"
    serving = [] if is_wavelet else ["--encoder", encoder]
    runners = {
        LIBRARY: run.library("features", fasta, encoder),
        TWO_THREADS: run.library("features", fasta, encoder, threads=2),
        COMMAND: run.command("features", fasta, "--encoder", encoder),
        JSON: run.request(route, as_json(run.inputs.json({"proteins": proteins})), *serving),
        UPLOAD: run.request(route, as_form(sequences=fasta), *serving),
        PEER: run.peer("features", fasta)
        if is_wavelet
        else run.torch_peer("features", fasta, encoder),
    }
    agreement = within(TEXTURE_TOLERANCE) if is_wavelet else same_directions
    return Case(residues(proteins), runners, {PEER: agreement})


def features(run: Programs, scale: int) -> Case:
    """Describe yeast proteins."""
    proteins = run.inputs.draw_proteins(150 * scale)
    case = describing(run, proteins)
    case.runners[DIRECT_PEER] = run.peer("direct_features", run.inputs.fasta(proteins))
    case.agreement[DIRECT_PEER] = case.agreement[PEER]
    return case


def long_protein(run: Programs, scale: int) -> Case:
    """Describe one protein, of up to the greatest length that the server takes."""
    joined = "".join(run.inputs.draw_proteins(400).values())
    return describing(run, {"long": joined[: 10_000 * scale]})


def embeddings(encoder: str, number: int, run: Programs, scale: int) -> Case:
    """Embed proteins with ESM-2. The same lengths at each scale keep the work per residue equal."""
    lengths = [150, 400, 1100][:number] * scale
    joined = "".join(run.inputs.draw_proteins(200).values())
    ends = np.cumsum(lengths)
    proteins = {f"p{end}": joined[end - n : end] for n, end in zip(lengths, ends, strict=True)}
    return describing(run, proteins, encoder)


def predicting(
    run: Programs, model: Path, pairs: pd.DataFrame, new: Mapping[str, str]
) -> dict[str, Runner]:
    """Return each interface's way of classifying pairs of the model's proteins and `new` ones."""
    inputs, route = run.inputs, f"/v1/models/{model.stem}/predict"
    files = {"pairs": inputs.table(pairs)} | ({"sequences": inputs.fasta(new)} if new else {})
    named = [{"a": {"id": a}, "b": {"id": b}} for a, b in pairs.to_numpy()]
    sequences = inputs.proteins | dict(new)
    tensors = [
        {
            "name": side,
            "datatype": "BYTES",
            "shape": [len(ids)],
            "data": [sequences[n] for n in ids],
        }
        for side, ids in zip("ab", pairs.to_numpy().T, strict=True)
    ]
    options = [word for name, path in files.items() for word in (f"--{name}", path)]
    return {
        LIBRARY: run.library("pairs", model, *files.values()),
        TWO_THREADS: run.library("pairs", model, *files.values(), threads=2),
        COMMAND: run.command("predict", "--model", model, *options),
        JSON: run.request(route, as_json(inputs.json({"pairs": named, "proteins": new}))),
        UPLOAD: run.request(route, as_form(**files)),
        V2: run.request(
            f"/v2/models/{model.stem}/infer", as_json(inputs.json({"inputs": tensors}))
        ),
    }


def pairs(preset: str, run: Programs, scale: int) -> Case:
    """Classify held-out yeast pairs, whose proteins are already described."""
    inputs, is_paper = run.inputs, preset == "paper"
    queries = inputs.held_out.sample((20 if is_paper else 180) * scale, random_state=inputs.random)
    files = inputs.yeast, inputs.training, inputs.table(queries)
    peer = run.peer("wsrc", *files, **spams_kernel()) if is_paper else run.peer("svc", *files)
    return Case(
        f"{len(queries):,} pairs",
        predicting(run, run.model("pairs", preset), queries, {}) | {PEER: peer},
        {PEER: within(RESIDUAL_TOLERANCE) if is_paper else mostly_same_labels},
    )


def new_pairs(run: Programs, scale: int) -> Case:
    """Classify pairs of proteins that must be described first."""
    proteins = run.inputs.new_proteins(200 * scale)
    queries = pd.DataFrame(np.reshape([*proteins], (-1, 2)), columns=["protein_a", "protein_b"])
    return Case(f"{len(queries):,} pairs", predicting(run, run.model("pairs"), queries, proteins))


def screen(run: Programs, scale: int) -> Case:
    """Screen the yeast proteome, or a tenth of its pairs. Describing it stands as the peer."""
    proteome = read_fasta(run.inputs.data / "interaction/yeast-proteome.fasta")
    proteins = run.inputs.draw_proteins(round(len(proteome) * (scale / 10) ** 0.5), proteome)
    fasta, model = run.inputs.fasta(proteins), ROOT / "models/yeast.safetensors"
    route = "/v1/models/yeast/screen"
    runners = {
        LIBRARY: run.library("screen", model, fasta),
        TWO_THREADS: run.library("screen", model, fasta, threads=2),
        COMMAND: run.command("screen", "--model", "yeast", "--sequences", fasta),
        JSON: run.request(route, as_json(run.inputs.json({"proteins": proteins}))),
        UPLOAD: run.request(route, as_form(sequences=fasta)),
        PEER: run.command("features", fasta),
    }
    return Case(f"{len(proteins) * (len(proteins) - 1) // 2:,} pairs", runners, {PEER: None})


def labelled_pairs(run: Programs, scale: int) -> tuple[str, Path, Path]:
    """Return a size, and files of that many labelled yeast pairs."""
    rows = run.inputs.pairs[: 1100 * scale]
    proteins = {name: run.inputs.proteins[name] for name in rows.iloc[:, :2].to_numpy().ravel()}
    return f"{len(rows):,} pairs", run.inputs.fasta(proteins), run.inputs.table(rows)


def training(preset: str, run: Programs, scale: int) -> Case:
    """Train on yeast pairs. Only Residua also calibrates, which takes cross-validation."""
    size, fasta, table = labelled_pairs(run, scale)
    out = "trained.safetensors"
    runners = {
        LIBRARY: run.library("train-pairs", preset, fasta, table),
        TWO_THREADS: run.library("train-pairs", preset, fasta, table, threads=2),
        COMMAND: run.command(
            "train", *pair_options(fasta, table), "--preset", preset, "--out", out
        ),
    }
    if preset == "default":
        runners[PEER] = run.peer("train_svc", fasta, table)
    return Case(size, runners, {PEER: None})


def evaluation(run: Programs, scale: int) -> Case:
    """Cross-validate on yeast pairs."""
    size, *files = labelled_pairs(run, scale)
    words = ["evaluate", *pair_options(*files)]
    return Case(size, {COMMAND: run.command(*words), TWO_THREADS: run.command(*words, threads=2)})


def bernett(run: Programs, _: int) -> Case:
    """Train on Bernett's pairs on every core. Filling the embedding cache stands as the peer."""
    folder, encoder = run.inputs.data / "interaction/bernett", ["--encoder", "esm2-8m"]
    fasta, table = folder / "proteins.fasta", folder / "train.tsv"
    rows = pd.read_csv(table, sep="\t")
    used = set(rows.iloc[:, :2].to_numpy().ravel())
    fasta = run.inputs.fasta(
        {name: text for name, text in read_fasta(fasta).items() if name in used}
    )
    commands = {
        PEER: ["features", fasta],
        COMMAND: ["train", *pair_options(fasta, table), "--out", "trained.safetensors"],
    }
    runners = {
        name: run.command(*words, *encoder, threads=CORES, RESIDUA_CACHE_DIR="embeddings")
        for name, words in commands.items()
    }
    return Case(f"{len(rows):,} pairs", runners, {COMMAND: None})
