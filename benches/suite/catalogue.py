"""Every case by name, and the targets that their results are held to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from . import profiles, proteins, serving
from .inputs import LAYOUTS
from .measure import COMMAND, DIRECT_PEER, JSON, LIBRARY, PEER, STEP, TWO_THREADS, UPLOAD, Case
from .programs import Programs

Maker = Callable[[Programs, int], Case]

PRESETS = ["default", "paper"]
FORMATS = {
    f"format-{end}": partial(profiles.file_format, end) for end in [*LAYOUTS, "tsv.gz", "xlsx"]
}

# Run at 1x and at 10x size.
SCALED: dict[str, Maker] = {
    "features": proteins.features,
    "long-protein": proteins.long_protein,
    "esm2-8m": partial(proteins.embeddings, "esm2-8m", 3),
    "esm2-35m": partial(proteins.embeddings, "esm2-35m", 2),
    **{f"pairs-{preset}": partial(proteins.pairs, preset) for preset in PRESETS},
    "pairs-new": proteins.new_pairs,
    "screen": proteins.screen,
    **{f"profiles-{preset}": partial(profiles.profiles, preset) for preset in PRESETS},
    **FORMATS,
    **{f"train-pairs-{preset}": partial(proteins.training, preset) for preset in PRESETS},
    "train-profiles": profiles.training,
    "evaluate-pairs": proteins.evaluation,
    **{
        f"evaluate-profiles-{study}": partial(profiles.evaluation, study)
        for study in profiles.PUBLISHED_STUDIES
    },
}
# Too slow to run unless named.
OPTIONAL: dict[str, Maker] = {"bernett": proteins.bernett}
CASES: dict[str, Maker] = {
    **SCALED,
    "requests-pair": serving.pair_requests,
    "requests-profile": serving.profile_requests,
    "start-up": serving.starting,
    **OPTIONAL,
}


@dataclass
class Ratio:
    """How many times as fast `ours` must be as `theirs`, over the cases that `cases` matches."""

    work: str
    against: str
    cases: str
    at_least: float
    ours: str = LIBRARY
    theirs: str = PEER


LARS, FASTAPI, TORCH = "NumPy and scikit-learn LARS", "FastAPI and uvicorn", "PyTorch, float32"
BATCHES = ["features", "esm2-8m", "pairs-default", "pairs-paper", "screen", "profiles-default"]
OVER_HTTP = {"features": JSON, "pairs-default": JSON, "pairs-new": JSON, "profiles-default": UPLOAD}

RATIOS = [
    Ratio("descriptors", "SciPy and Numba, tuned", "features", 60),
    Ratio("descriptors", "SciPy and Numba, direct", "features", 60, theirs=DIRECT_PEER),
    Ratio("`paper` pairs", "SPAMS `lassoWeighted`", "pairs-paper", 20),
    Ratio("`default` pairs", "scikit-learn RBF `SVC`", "pairs-default", 8),
    *(Ratio(f"`{name}` profiles", LARS, f"profiles-{name}", 20, STEP) for name in PRESETS),
    Ratio("10 x 10 folds, eight studies", LARS, "evaluate-profiles-*", 10, STEP),
    Ratio("the same, calibrating too", LARS, "evaluate-profiles-*", 10, COMMAND),
    Ratio("training on pairs", "SciPy, Numba and `SVC`", "train-pairs-default", 2),
    Ratio("training on profiles", "pandas and NumPy", "train-profiles", 2),
    Ratio("single-pair requests", FASTAPI, "requests-pair", 20, JSON),
    Ratio("single-profile requests", FASTAPI, "requests-profile", 10, JSON),
    *(Ratio(f"`{name}` embeddings", TORCH, name, 1.5) for name in ["esm2-8m", "esm2-35m"]),
    *(
        Ratio(f"reading, {name.removeprefix('format-')}", "pandas", name, 2, STEP)
        for name in FORMATS
    ),
    Ratio("screening a proteome", "`residua features` on it", "screen", 0.2, COMMAND),
    Ratio("training on Bernett's pairs", "embedding their proteins", "bernett", 1, COMMAND),
    *(Ratio(f"2 threads, {name}", "1 thread", name, 1.8, TWO_THREADS, LIBRARY) for name in BATCHES),
    *(
        Ratio(f"HTTP ({way}), {name}", "the library call", name, 0.85, way, LIBRARY)
        for name, way in OVER_HTTP.items()
    ),
]


@dataclass
class Bound:
    """The most that a runner may use, in `s` or `MB`."""

    work: str
    case: str
    runner: str
    at_most: float
    unit: str = "MB"


BOUNDS = [
    Bound("starting the server", "start-up", JSON, 1, "s"),
    Bound("the idle server", "start-up", JSON, 100),
    Bound("screening a proteome", "screen", COMMAND, 1000),
    Bound("training on 20,000 genes by 2,000 samples", "train-profiles", COMMAND, 1500),
    Bound("training on Bernett's pairs", "bernett", COMMAND, 2000),
]
