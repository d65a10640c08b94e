"""Runs a peer whenever the benchmark asks, as `library.rs` does for Residua.

The arguments are an answer file, an operation, and the operation's own. For each line of standard
input, the operation runs once, its answer goes to the file, and its seconds to standard output.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class Task:
    """Work that is ready to time: its inputs are loaded and its code is compiled."""

    run: Callable[[], ArrayLike]
    # What every run spends on work that Residua does once, at training.
    uncounted_seconds: float = 0.0


def serve(*operations: Callable[..., Task]) -> None:
    """Prepare the operation that the command line names, and time it on demand."""
    answer, name, *arguments = sys.argv[1:]
    task = {operation.__name__: operation for operation in operations}[name](*arguments)
    print("ready", flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        values = task.run()
        seconds = time.perf_counter() - start - task.uncounted_seconds
        Path(answer).write_text(json.dumps({"values": np.asarray(values).tolist()}))
        print(seconds, flush=True)
