"""What the checks share: a server of their own on loopback, a client, and random proteins."""

import http.client
import json
import os
import random
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("RESIDUA_BINARY", str(ROOT / "target/release/residua"))
PREDICT = "/v1/models/yeast/predict"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Client:
    """One kept-alive connection."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=320)

    def send(self, path: str, body: bytes | None = None) -> bytes:
        """The body of a response that must be a 200."""
        self.connection.request("GET" if body is None else "POST", path, body)
        response = self.connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise http.client.HTTPException(f"{response.status} {content[:300]!r}")
        return content

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, None if body is None else encoded(body)))


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    seconds_to_ready: float

    def megabytes(self, field: str) -> float:
        """VmRSS is resident memory now, and VmHWM at its peak."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


@contextmanager
def running(command: Sequence[str], port: int) -> Iterator[Server]:
    """Starts a command that answers the readiness probe on this port, and stops it by SIGTERM."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        while not is_ready(port):
            if process.poll() is not None or time.perf_counter() > started + 60:
                raise SystemExit(f"{command} did not start")
            time.sleep(0.002)
        yield Server(process, port, time.perf_counter() - started)
    finally:
        process.terminate()
        process.wait()


def is_ready(port: int) -> bool:
    try:
        return bool(Client(port).send("/health/ready"))
    except (OSError, http.client.HTTPException):
        return False


@contextmanager
def serving(*options: str, port: int = 0, under: Sequence[str] = ()) -> Iterator[Server]:
    port = port or free_port()
    with running(
        [*under, BINARY, "serve", "--listen", f"127.0.0.1:{port}", *options], port
    ) as server:
        yield server


def encoded(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def protein(length: int) -> str:
    return "".join(random.choices("ACDEFGHIKLMNPQRSTVWY", k=length))


def new_pairs(count: int, length: int = 400) -> bytes:
    """A request whose every protein is new."""
    return encoded({"pairs": [{"a": protein(length), "b": protein(length)} for _ in range(count)]})


def many_pairs(count: int, proteins: int) -> bytes:
    """A request for random pairs of some new proteins."""
    sequences = {f"p{number}": protein(400) for number in range(proteins)}
    named = [{"id": name} for name in sequences]
    pairs = [{"a": random.choice(named), "b": random.choice(named)} for _ in range(count)]
    return encoded({"proteins": sequences, "pairs": pairs})


def require(holds: bool, finding: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {finding}", flush=True)
    if not holds:
        raise SystemExit(1)
