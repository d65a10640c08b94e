"""The cases about the server itself, on every core. They have one size."""

from collections.abc import Sequence

from .measure import COMMAND, JSON, PEER, Case
from .profiles import samples
from .programs import CORES, Programs
from .runners import LOAD_SECONDS, Runner, load, start_up


def requests(run: Programs, task: str, bodies: Sequence[object]) -> Case:
    """Send small requests as fast as they are answered. Other cases compare the answers."""
    route, file = f"/v1/models/{run.model(task).stem}/predict", run.inputs.json(*bodies)
    servers = {JSON: run.server("--models", run.models, threads=CORES), PEER: run.peer_server()}
    runners: dict[str, Runner] = {
        name: load(server, route, file) for name, server in servers.items()
    }
    return Case("1 per request", runners, {PEER: None}, seconds=2.5 * LOAD_SECONDS)


def pair_requests(run: Programs, _: int) -> Case:
    """Send one pair at a time. The load generator makes both sequences new, at the @."""
    proteins = [f"{sequence}@" for sequence in run.inputs.draw_proteins(400).values()]
    pairs = zip(proteins[::2], proteins[1::2], strict=True)
    return requests(run, "pairs", [{"pairs": [{"a": a, "b": b}]} for a, b in pairs])


def profile_requests(run: Programs, _: int) -> Case:
    """Send one profile at a time."""
    matrix = run.inputs.profiles(50)[0].add_suffix("@")
    return requests(run, "profiles", [{"samples": [sample]} for sample in samples(matrix)])


def starting(run: Programs, _: int) -> Case:
    """Start the server, and list the models, each of which loads all the built-in ones."""
    runners = {
        JSON: start_up(run.server(threads=CORES)),
        COMMAND: run.command("models", threads=CORES),
    }
    return Case("built-in models", runners, {COMMAND: None})
