"""The service is ready in under a second, and holds under 100 MB when idle."""

import statistics

from harness import require, serving


def main() -> None:
    seconds, megabytes = [], []
    for _ in range(5):
        with serving() as server:
            seconds.append(server.seconds_to_ready)
            megabytes.append(server.megabytes("VmRSS"))
    require(statistics.median(seconds) < 1, f"ready in {statistics.median(seconds):.3f} s")
    require(max(megabytes) < 100, f"{max(megabytes):.0f} MB resident when idle")


if __name__ == "__main__":
    main()
