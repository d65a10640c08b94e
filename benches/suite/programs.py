"""The programs under test, and the models that they share."""

import json
import os
import shlex
import sys
from pathlib import Path

from . import runners
from .inputs import Inputs
from .runners import HOST, Environment, Runner, Server, Words, capture

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))


def build() -> dict[str, str]:
    """Build the program and `library.rs`, and return their paths by name."""
    targets = ["--manifest-path", ROOT / "Cargo.toml", "--bin", "residua", "--bench", "library"]
    output = capture(
        ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *targets]
    )
    messages = map(json.loads, output.splitlines())
    return {m["target"]["name"]: m["executable"] for m in messages if m.get("executable")}


def peer_environment(**settings: str) -> Environment:
    """Return an environment in which each numerical library takes one thread and its best code."""
    inherited = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    return {**inherited, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(ROOT / "benches"), **settings}


def spams_kernel() -> dict[str, str]:
    """Name the best BLAS kernel, which the old OpenBLAS inside SPAMS misses on new processors."""
    flags = Path("/proc/cpuinfo").read_text().split()
    kernels = [
        name for flag, name in (("avx512vl", "SkylakeX"), ("avx2", "Haswell")) if flag in flags
    ]
    return {"OPENBLAS_CORETYPE": kernels[0]} if kernels else {}


class Programs:
    """Makes a runner for each interface. All take one thread unless told otherwise."""

    def __init__(self, inputs: Inputs, executables: dict[str, str], torch_python: str) -> None:
        """Train on `inputs`, and run the ESM-2 peer with `torch_python`."""
        self.inputs, self.executables, self.torch_python = inputs, executables, torch_python
        self.models = Path("models")
        self.models.mkdir()

    def model(self, task: str, preset: str = "default") -> Path:
        """Train, once, a model of yeast `pairs` or of leukemia `profiles`."""
        path = self.models / f"{task}-{preset}.safetensors"
        matrix, labels = self.inputs.cohort("leukemia")
        data = {
            "pairs": pair_options(self.inputs.yeast, self.inputs.training),
            "profiles": cohort_options(matrix, labels),
        }[task]
        if not path.exists():
            capture(
                [self.executables["residua"], "train", *data, "--preset", preset, "--out", path]
            )
        return path

    def library(self, *arguments: object, threads: int = 1) -> Runner:
        """Time an operation of `library.rs`."""
        environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
        return runners.worker([self.executables["library"]], arguments, environment)

    def command(self, *arguments: object, threads: int = 1, **settings: str) -> Runner:
        """Time the command line."""
        words = [self.executables["residua"], *arguments, "--threads", threads, "--format", "json"]
        inherited = {name: value for name, value in os.environ.items() if "RESIDUA" not in name}
        return runners.command(words, {**inherited, **settings})

    def server(self, *options: object, threads: int = 1) -> Server:
        """Return how to start Residua's server."""
        words = [self.executables["residua"], "serve", "--threads", threads, *options]
        return Server(lambda port: [*words, "--listen", f"{HOST}:{port}"], os.environ)

    def request(self, route: str, body: Words, *options: object) -> Runner:
        """Time a request. The server keeps no descriptors, since each run repeats the last."""
        server = self.server("--models", self.models, "--cache-entries", 0, *options)
        return runners.request(server, route, body)

    def peer(self, *arguments: object, **settings: str) -> Runner:
        """Time an operation of `peers/timed.py`."""
        program = [sys.executable, "-m", "peers.timed"]
        return runners.worker(program, arguments, peer_environment(**settings))

    def torch_peer(self, *arguments: object) -> Runner:
        """Time the operation of `peers/timed_esm.py`."""
        program = [self.torch_python, "-m", "peers.timed_esm"]
        quiet = peer_environment(TRANSFORMERS_VERBOSITY="error", HF_HUB_DISABLE_PROGRESS_BARS="1")
        return runners.worker(program, arguments, quiet)

    def peer_server(self) -> Server:
        """Return how to start the FastAPI peer, with a worker for each core."""
        environment = peer_environment(
            PEER_PAIRS=shlex.join(map(str, [self.inputs.yeast, self.inputs.training])),
            PEER_COHORT=shlex.join(map(str, self.inputs.cohort("leukemia"))),
        )
        # Trained here, or one worker could be ready while the others were still training.
        capture([sys.executable, "-m", "peers.server"], environment)
        words = [sys.executable, "-m", "uvicorn", "peers.server:app", "--no-access-log"]
        return Server(
            lambda port: [*words, "--workers", CORES, "--host", HOST, "--port", port], environment
        )


def pair_options(sequences: Path, pairs: Path) -> Words:
    """Return what follows `train` or `evaluate` for these labelled pairs."""
    return ["interaction", "--sequences", sequences, "--pairs", pairs]


def cohort_options(matrix: Path, labels: Path) -> Words:
    """Return what follows `train` or `evaluate` for these labelled profiles."""
    return ["expression", "--expression", matrix, "--labels", labels]
