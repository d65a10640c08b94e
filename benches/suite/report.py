"""Results as Markdown tables."""

import platform
from collections.abc import Iterator, Mapping
from fnmatch import filter as matching
from pathlib import Path

from .catalogue import BOUNDS, RATIOS
from .measure import (
    COMMAND,
    DIRECT_PEER,
    JSON,
    LIBRARY,
    PEER,
    STEP,
    TWO_THREADS,
    UPLOAD,
    V2,
    Result,
)
from .programs import CORES
from .runners import Sample

COLUMNS = [LIBRARY, TWO_THREADS, COMMAND, JSON, UPLOAD, V2, STEP, PEER, DIRECT_PEER]
# Ten times the input may cost this many times as much before it is pointed out.
STEEP_GROWTH = 13

# Each case's results, the largest size last.
Results = Mapping[str, list[Result]]


def rounded(value: float) -> str:
    """Write three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,g}"


def duration(seconds: float) -> str:
    """Write a time in a unit that suits it."""
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(seconds * 1e3)} ms"


def cell(sample: Sample | None) -> str:
    """Write a time and a peak memory."""
    return f"{duration(sample.seconds)}, {sample.megabytes:,.0f} MB" if sample else ""


def table(header: list[str], rows: list[list[str]]) -> str:
    """Write a table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def verdict(is_met: bool) -> str:
    """Say whether a target is met."""
    return "yes" if is_met else "**no**"


def ratios(results: Results) -> Iterator[list[str]]:
    """Yield a row for each target of speed whose cases were run."""
    for target in RATIOS:
        if largest := [results[name][-1].samples for name in matching(results, target.cases)]:
            ours, theirs = (
                sum(samples[runner].seconds for samples in largest)
                for runner in (target.ours, target.theirs)
            )
            figures = [duration(ours), duration(theirs), f"{rounded(theirs / ours)}x"]
            is_met = theirs / ours >= target.at_least
            yield [target.work, target.against, *figures, f"{target.at_least:g}x", verdict(is_met)]


def bounds(results: Results) -> Iterator[list[str]]:
    """Yield a row for each bound whose case was run."""
    for bound in (bound for bound in BOUNDS if bound.case in results):
        sample = results[bound.case][-1].samples[bound.runner]
        used = sample.seconds if bound.unit == "s" else sample.megabytes
        figures = [f"{rounded(value)} {bound.unit}" for value in (used, bound.at_most)]
        yield [bound.work, *figures, verdict(used <= bound.at_most)]


def times(results: Results) -> Iterator[list[str]]:
    """Yield a row for each size of each case."""
    for name, sizes in results.items():
        for result in sizes:
            yield [name, result.size, *(cell(result.samples.get(runner)) for runner in COLUMNS)]


def findings(results: Results) -> Iterator[str]:
    """Yield each disagreement, and each cost that grew much faster than its input."""
    for name, sizes in results.items():
        for result in sizes:
            for runner in result.disagreeing:
                yield f"- **{name}, {result.size}: the answer of {runner} disagrees.**"
        for runner in sizes[0].samples.keys() - {PEER, DIRECT_PEER}:
            small, large = sizes[0].samples[runner], sizes[-1].samples[runner]
            growth = {
                "time": large.seconds / small.seconds,
                "memory": large.megabytes / small.megabytes,
            }
            for cost in (cost for cost in growth if growth[cost] > STEEP_GROWTH):
                yield f"- {name}, {runner}: 10x the input takes {growth[cost]:.0f}x the {cost}."


def markdown(results: Results, seed: int) -> str:
    """Return the whole report."""
    processor = Path("/proc/cpuinfo").read_text().partition("model name")[2].splitlines()[0]
    tables = [
        (ratios, ["Work", "Against", "Residua", "The other", "Speed", "Target", "Met"]),
        (bounds, ["Work", "Uses", "At most", "Met"]),
        (times, ["Case", "Size", *COLUMNS]),
    ]
    sections = [
        f"{processor.partition(':')[2].strip()}, {CORES} cores, {platform.machine()}; seed {seed}.",
        *(table(header, rows) for make, header in tables if (rows := list(make(results)))),
        "\n".join(findings(results)) or "All answers agree, and no cost outgrows its input.",
    ]
    return "\n\n".join(sections)
