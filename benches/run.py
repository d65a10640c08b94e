"""Time each feature through each interface, beside its peer, and print the results as Markdown.

It needs Linux, cargo, curl, wrk and GNU time. The status is 1 if any answers disagree or any case
fails to run. docs/performance.md explains the method.
"""

import argparse
import os
import secrets
import signal
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from suite.catalogue import CASES, OPTIONAL, SCALED
from suite.inputs import Inputs
from suite.measure import Result, measure
from suite.programs import Programs, build
from suite.report import markdown


def arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"cases: {', '.join(CASES)}")
    parser.add_argument("cases", nargs="*", help="run only the cases whose names start with these")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("RESIDUA_DATA"),
        required="RESIDUA_DATA" not in os.environ,
        help="the folder of public data (default: $RESIDUA_DATA)",
    )
    parser.add_argument(
        "--seed", type=int, default=secrets.randbits(31), help="for the inputs (default: a new one)"
    )
    parser.add_argument(
        "--torch-python",
        type=Path,
        default=sys.executable,
        help="a Python that has requirements-esm.txt (default: this one)",
    )
    options = parser.parse_args()
    for start in options.cases:
        if not any(name.startswith(start) for name in CASES):
            parser.error(f"no case's name starts with {start!r}")
    starts = tuple(options.cases)
    options.cases = [n for n in CASES if (n.startswith(starts) if starts else n not in OPTIONAL)]
    return options


def main() -> int:
    """Run the chosen cases."""
    # So that the servers and the working folder go with this process.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options, executables = arguments(), build()
    data, torch_python = options.data.resolve(), str(options.torch_python.absolute())
    results: dict[str, list[Result]] = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        programs = Programs(Inputs(data, options.seed), executables, torch_python)
        for name in options.cases:
            start, scales = time.monotonic(), [1, 10] if name in SCALED else [1]
            try:
                results[name] = [measure(CASES[name](programs, scale)) for scale in scales]
                print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
            except RuntimeError as error:
                print(f"{name} failed: {error}", file=sys.stderr)
            except KeyboardInterrupt:
                break
    print(markdown(results, options.seed))
    failed = [name for name in options.cases if name not in results]
    if failed:
        print(f"\n**These cases have no result: {', '.join(failed)}.**")
    return bool(failed) or any(size.disagreeing for sizes in results.values() for size in sizes)


if __name__ == "__main__":
    sys.exit(main())
