"""While 100,000-pair requests run, single pairs take at most 20 times their idle median."""

import statistics
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from harness import PREDICT, Client, many_pairs, new_pairs, require, serving


def milliseconds(client: Client, pause: float, goes_on: Callable[[int], bool]) -> list[float]:
    """Times single pairs of new proteins, one after another."""
    times: list[float] = []
    while goes_on(len(times)):
        body = new_pairs(1)
        time.sleep(pause)
        started = time.perf_counter()
        client.send(PREDICT, body)
        times.append(1e3 * (time.perf_counter() - started))
    return times


def checksum(port: int, batch: bytes) -> int:
    return zlib.crc32(Client(port).send(PREDICT, batch))


def compare(port: int, batch: bytes, count: int, pause: float) -> None:
    idle = statistics.median(milliseconds(Client(port), pause, lambda done: done < 300))
    # Threads would hold up the timed requests while they read their large answers.
    with ProcessPoolExecutor(count) as pool:
        batches = [pool.submit(checksum, port, batch) for _ in range(count)]
        times = milliseconds(Client(port), pause, lambda _: not all(b.done() for b in batches))
    median, tail = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    require(
        len({each.result() for each in batches}) == 1 and tail <= 20 * idle,
        f"{len(times)} single pairs {1e3 * pause:.0f} ms apart, beside {count} x 100,000: "
        f"median {median / idle:.1f}x the idle {idle:.2f} ms, "
        f"99th percentile {tail / idle:.1f}x, slowest {max(times) / idle:.1f}x",
    )


def main() -> None:
    batch = many_pairs(100_000, 2_000)
    with serving() as server:
        Client(server.port).send(PREDICT, many_pairs(2_000, 2_000))
        for count, pause in [(1, 0.0), (1, 0.005), (3, 0.005)]:
            compare(server.port, batch, count, pause)


if __name__ == "__main__":
    main()
