"""While 100,000-pair requests run, single pairs take at most 20 times their idle median."""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import PREDICT, Client, many_pairs, new_pairs, require, serving


def milliseconds(client: Client, goes_on: Callable[[int], bool]) -> list[float]:
    """Times single pairs of new proteins, one after another with a pause between."""
    times: list[float] = []
    while goes_on(len(times)):
        body = new_pairs(1)
        time.sleep(0.005)
        started = time.perf_counter()
        client.send(PREDICT, body)
        times.append(1e3 * (time.perf_counter() - started))
    return times


def beside_batches(port: int, batch: bytes, count: int) -> list[float]:
    with ThreadPoolExecutor(count) as pool:
        batches = [pool.submit(Client(port).send, PREDICT, batch) for _ in range(count)]
        times = milliseconds(Client(port), lambda _: not all(each.done() for each in batches))
    require(len({each.result() for each in batches}) == 1, f"{count} batches are answered")
    return times


def main() -> None:
    batch = many_pairs(100_000, 2_000)
    with serving() as server:
        Client(server.port).send(PREDICT, many_pairs(2_000, 2_000))
        idle = statistics.median(milliseconds(Client(server.port), lambda done: done < 400))
        print(f"idle median {idle:.2f} ms")
        for count in [1, 3]:
            times = beside_batches(server.port, batch, count)
            median, tail = statistics.median(times), statistics.quantiles(times, n=100)[-1]
            require(
                tail <= 20 * idle,
                f"{len(times)} single pairs beside them: median {median / idle:.1f}x, "
                f"99th percentile {tail / idle:.1f}x, slowest {max(times) / idle:.1f}x",
            )


if __name__ == "__main__":
    main()
