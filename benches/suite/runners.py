"""Ways of running one piece of work. Each is a process of its own, so its peak memory is too."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from subprocess import PIPE

HOST = "127.0.0.1"
LOAD_SECONDS = 3
CONNECTIONS = 8
START_SECONDS = 120

Words = Sequence[object]
Environment = Mapping[str, str]


@dataclass
class Sample:
    """One run."""

    seconds: float
    megabytes: float
    # The JSON that it gave, if any.
    answer: bytes = b"{}"


# Entering it gets everything ready. Each call of what that gives is then one run.
Runner = AbstractContextManager[Callable[[], Sample]]


def capture(words: Words, environment: Environment = os.environ) -> str:
    """Run a program to its end, and return its output."""
    done = subprocess.run([*map(str, words)], env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, words))} failed: {done.stderr}")
    return done.stdout


def peak_megabytes(process: int) -> float:
    """Return the most that a living process has had resident, added to that of its children."""
    status = Path(f"/proc/{process}/status").read_text()
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    own = int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return own + sum(peak_megabytes(int(child)) for child in children)


@contextmanager
def running(
    words: Words, environment: Environment, log: int | None = None
) -> Iterator[subprocess.Popen[str]]:
    """Keep a program running for the length of a block. Without a log, its output is a pipe."""
    with subprocess.Popen(
        [*map(str, words)], env=environment, text=True, stdin=PIPE, stdout=log or PIPE, stderr=log
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def worker(
    program: Words, arguments: Words, environment: Environment
) -> Iterator[Callable[[], Sample]]:
    """Time a call inside `library.rs` or a peer."""
    with (
        tempfile.NamedTemporaryFile() as answer,
        running([*program, answer.name, *arguments], environment) as process,
    ):

        def reply() -> str:
            if process.stdout and (line := process.stdout.readline()):
                return line
            raise RuntimeError(f"{program} failed on {arguments}")

        def run() -> Sample:
            print(file=process.stdin, flush=True)
            seconds = float(reply())
            return Sample(seconds, peak_megabytes(process.pid), Path(answer.name).read_bytes())

        reply()
        yield run


@contextmanager
def command(words: Words, environment: Environment) -> Iterator[Callable[[], Sample]]:
    """Time a command from start to exit. Unless one is named, its embedding cache is empty."""

    def run() -> Sample:
        with tempfile.TemporaryDirectory() as folder:
            usage = Path(folder, "usage")
            # A direct child would inherit this process's peak memory; GNU time's has its own.
            timed = ["time", "-f", "%M", "-o", usage, *words]
            start = time.perf_counter()
            answer = capture(timed, {"RESIDUA_CACHE_DIR": folder, **environment})
            seconds = time.perf_counter() - start
            return Sample(seconds, int(usage.read_text()) * 1024 / 1e6, answer.encode())

    yield run


@dataclass
class Server:
    """How to start a server on the loopback address."""

    words: Callable[[int], Words]
    environment: Environment

    @contextmanager
    def started(self) -> Iterator[tuple[str, int]]:
        """Give its address and its process, once it is ready."""
        with socket.create_server((HOST, 0)) as free:
            port = free.getsockname()[1]
        with (
            tempfile.NamedTemporaryFile("w") as log,
            running(self.words(port), self.environment, log.fileno()) as process,
        ):
            deadline = time.monotonic() + START_SECONDS
            while not is_ready(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start: {Path(log.name).read_text()}")
                time.sleep(0.002)
            yield f"http://{HOST}:{port}", process.pid


def is_ready(port: int) -> bool:
    """Say whether a server answers its readiness probe."""
    with suppress(OSError):
        connection = HTTPConnection(HOST, port, timeout=START_SECONDS)
        connection.request("GET", "/health/ready")
        return connection.getresponse().status == 200
    return False


@contextmanager
def start_up(server: Server) -> Iterator[Callable[[], Sample]]:
    """Time a server from launch until it is ready."""

    def run() -> Sample:
        start = time.perf_counter()
        with server.started() as (_, process):
            return Sample(time.perf_counter() - start, peak_megabytes(process))

    yield run


def as_json(body: Path) -> Words:
    """Return curl's options for sending a file as a JSON body."""
    return ["-H", "Content-Type: application/json", "--data-binary", f"@{body}"]


def as_form(**fields: Path) -> Words:
    """Return curl's options for uploading files."""
    return [word for name, path in fields.items() for word in ("-F", f"{name}=@{path}")]


def post(url: str, body: Words) -> tuple[float, bytes]:
    """Return a request's seconds, from connecting to the last byte, and its answer."""
    with tempfile.NamedTemporaryFile() as answer:
        options = ["-sS", "--noproxy", HOST, "-w", "%{json}", "-o", answer.name]
        transfer = json.loads(capture(["curl", *options, *body, url]))
        if transfer["http_code"] != 200:
            raise RuntimeError(f"{url} refused: {answer.read(1000).decode()}")
        return transfer["time_total"], answer.read()


@contextmanager
def request(server: Server, route: str, body: Words) -> Iterator[Callable[[], Sample]]:
    """Time one request."""
    with server.started() as (address, process):

        def run() -> Sample:
            seconds, answer = post(address + route, body)
            return Sample(seconds, peak_megabytes(process), answer)

        yield run


@contextmanager
def load(server: Server, route: str, bodies: Path) -> Iterator[Callable[[], Sample]]:
    """Keep a server busy with the lines of `bodies`. The time is that between two answers."""
    options = ["-t", 1, "-c", CONNECTIONS, "-d", LOAD_SECONDS, "--timeout", 60]
    script, first_tags = Path(__file__).with_name("requests.lua"), count(10**7, 10**7)
    with server.started() as (address, process):

        def run() -> Sample:
            words = ["wrk", *options, "-s", script, address + route, "--", bodies, next(first_tags)]
            requests, seconds, failed = map(float, capture(words).splitlines()[-1].split())
            if failed or not requests:
                raise RuntimeError(f"{failed:.0f} of {requests:.0f} requests to {route} failed")
            return Sample(seconds / requests, peak_megabytes(process))

        yield run
