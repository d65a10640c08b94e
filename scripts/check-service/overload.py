"""At ten times its capacity and under a 2 GB cap, the service gives only right answers and 429.

Each kind of request is timed alone, then all are offered at once, each at ten times the rate
at which the whole server could answer that kind. Nothing waits for an answer before sending more.
"""

import asyncio
import gzip
import sys
import time
import zlib
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import aiohttp
from harness import PREDICT, Client, encoded, many_pairs, new_pairs, protein, require, serving

MEMORY_CAP = 2_000_000_000
OVERLOAD = 10


@dataclass
class Kind:
    path: str
    body: bytes
    # Loopback cannot carry the largest plain bodies at ten times the rate they are read.
    most_per_second: float = float("inf")
    checksum: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)


def kinds(port: int) -> dict[str, Kind]:
    samples = Client(port).json("/v1/models/leukemia/example")["samples"]
    sequence = protein(2_400)
    fasta = "".join(f">p{number}\n{sequence}\n" for number in range(50_000)).encode()
    return {
        "8 pairs of long proteins": Kind(PREDICT, new_pairs(8, 9_000)),
        "4,000 pairs": Kind(PREDICT, many_pairs(4_000, 100)),
        "100,000 pairs": Kind(PREDICT, many_pairs(100_000, 2_000)),
        "600 profiles": Kind("/v1/models/leukemia/predict", encoded({"samples": samples * 300}), 1),
        "120 MB of FASTA": Kind("/v1/features", fasta, 1),
        "the same, gzipped": Kind("/v1/features", gzip.compress(fasta, 6)),
    }


async def send(session: aiohttp.ClientSession, kind: Kind) -> None:
    async def pieces() -> AsyncIterator[memoryview]:
        for start in range(0, len(kind.body), 1 << 20):
            yield memoryview(kind.body)[start : start + (1 << 20)]

    try:
        headers = {"Content-Length": str(len(kind.body))}
        async with session.post(kind.path, data=pieces(), headers=headers) as response:
            checksum = 0
            async for piece in response.content.iter_any():
                checksum = zlib.crc32(piece, checksum)
        is_wrong = response.status == 200 and checksum != kind.checksum
        kind.outcomes["wrong answer" if is_wrong else str(response.status)] += 1
    except (aiohttp.ClientError, TimeoutError) as error:
        kind.outcomes[type(error).__name__] += 1


async def capacity(session: aiohttp.ClientSession, kind: Kind) -> float:
    """Answers a second, from a second or more of two requests at a time."""
    started = time.perf_counter()
    while time.perf_counter() < started + 1:
        await asyncio.gather(send(session, kind), send(session, kind))
    return kind.outcomes.pop("200") / (time.perf_counter() - started)


async def offer(session: aiohttp.ClientSession, kind: Kind, rate: float, seconds: float) -> None:
    started = time.perf_counter()
    async with asyncio.TaskGroup() as requests:
        for number in range(int(rate * seconds)):
            await asyncio.sleep(started + number / rate - time.perf_counter())
            requests.create_task(send(session, kind))


async def overload(port: int, load: dict[str, Kind], seconds: float) -> list[float]:
    """Offers the load, and gives the seconds that each probe took meanwhile."""
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{port}",
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(total=320),
        skip_auto_headers=["Accept-Encoding"],
    ) as session:
        offers = []
        for name, kind in load.items():
            served = await capacity(session, kind)
            rate = min(OVERLOAD * served, kind.most_per_second)
            print(f"{name}: {served:.1f} a second alone, {rate:.1f} offered", flush=True)
            offers.append(offer(session, kind, rate, seconds))
        offering, probes = asyncio.gather(*offers), []
        while not offering.done():
            probes.append(await asyncio.to_thread(probe, port))
            await asyncio.sleep(0.1)
        await offering
        return probes


def probe(port: int) -> float:
    started = time.perf_counter()
    Client(port).send("/health/live")
    return time.perf_counter() - started


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 60
    # This caps all writable memory, resident or not, so it is stricter than a container's limit.
    with serving("--cache-entries", "0", under=["prlimit", f"--data={MEMORY_CAP}"]) as server:
        load = kinds(server.port)
        for kind in load.values():
            kind.checksum = zlib.crc32(Client(server.port).send(kind.path, kind.body))
        probes = asyncio.run(overload(server.port, load, seconds))
        peak = server.megabytes("VmHWM")
    for name, kind in load.items():
        require(set(kind.outcomes) <= {"200", "429"}, f"{name}: {dict(kind.outcomes)}")
    require(max(probes) < 1, f"{len(probes)} probes answered, the slowest in {max(probes):.3f} s")
    require(peak < MEMORY_CAP / 1e6, f"{peak:.0f} MB resident at the peak")


if __name__ == "__main__":
    main()
