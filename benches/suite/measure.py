"""Running a case's interfaces and its peer side by side, and checking that they agree."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np

from peers.files import Floats

from .runners import Runner, Sample

LIBRARY, COMMAND, JSON, UPLOAD, V2 = "library", "command line", "JSON", "upload", "/v2"
# The library on two threads; and the step of it that the peer does, where that is not the whole.
TWO_THREADS, STEP, PEER = "2 threads", "one step", "peer"
# The descriptor peer as the method reads, without its tuning.
DIRECT_PEER = "direct peer"

MOST_RUNS = 5

# Takes Residua's numbers and the peer's.
Agreement = Callable[[Floats, Floats], bool]


def within(absolute: float = 0, relative: float = 0) -> Agreement:
    """Ask for every number to be this close."""
    return lambda ours, theirs: (
        ours.size == theirs.size and np.allclose(ours.ravel(), theirs.ravel(), relative, absolute)
    )


@dataclass
class Case:
    """One input, and each way of running it."""

    size: str
    runners: dict[str, Runner]
    # How each runner's answer must match the first one's (the peer's, the step's if there is one),
    # or None if it is another kind of answer. The rest must match as far as /v2 carries digits.
    agreement: dict[str, Agreement | None] = field(default_factory=dict)
    # A runner is run again until it has taken this long.
    seconds: float = 1.0


@dataclass
class Result:
    """A case's best times and peak memories, and the runners whose answers were wrong."""

    size: str
    samples: dict[str, Sample]
    disagreeing: list[str]


def numbers(answer: bytes) -> Floats:
    """Return the numbers that matter in any interface's answer."""
    values: object
    match json.loads(answer):
        case {"values": given} | {"metrics": {"accuracy": {"mean": given}}}:
            values = given
        case {"features": proteins}:
            values = [protein["values"] for protein in proteins]
        case {"hits": hits}:
            values = [hit["score"] for hit in hits]
        case {"predictions": predictions}:
            values = [list(prediction["residuals"].values()) for prediction in predictions]
        case {"outputs": outputs}:
            values = next(output["data"] for output in outputs if output["name"] == "residuals")
        case {"digest": digest}:
            values = list(digest.encode())
        case other:
            raise ValueError(f"no numbers to compare among {list(other)}")
    # JSON's null is an infinite residual.
    array = np.array(values, float)
    return np.where(np.isnan(array), np.inf, array)


def measure(case: Case) -> Result:
    """Run the runners in turn, so that a spell of other load on the machine falls on all alike."""
    best: dict[str, Sample] = {}
    spent = dict.fromkeys(case.runners, 0.0)
    with ExitStack() as stack:
        runs = {name: stack.enter_context(runner) for name, runner in case.runners.items()}
        for _ in range(MOST_RUNS):
            for name in [name for name in runs if spent[name] < case.seconds]:
                start = time.perf_counter()
                sample = runs[name]()
                spent[name] += time.perf_counter() - start
                first = best.setdefault(name, sample)
                first.seconds = min(first.seconds, sample.seconds)
    reference, *others = best
    checks = {name: case.agreement.get(name, within(relative=1e-6)) for name in others}
    disagreeing = []
    for name, agrees in checks.items():
        ours = best[STEP if name == PEER and STEP in best else reference]
        if agrees and not agrees(numbers(ours.answer), numbers(best[name].answer)):
            disagreeing.append(name)
    samples = {name: Sample(sample.seconds, sample.megabytes) for name, sample in best.items()}
    return Result(case.size, samples, disagreeing)
