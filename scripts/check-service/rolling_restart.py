"""Two replicas behind deploy/nginx.conf, restarted in turn under load, lose no request."""

import http.client
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event

from harness import (
    PREDICT,
    ROOT,
    Client,
    free_port,
    many_pairs,
    new_pairs,
    require,
    running,
    serving,
)

RESTARTS = 6


def nginx(folder: str, ports: list[int]) -> list[str]:
    site = (ROOT / "deploy/nginx.conf").read_text()
    for documented, port in zip([8080, 8081, 8082], ports, strict=True):
        site = site.replace(f"127.0.0.1:{documented}", f"127.0.0.1:{port}")
    uses = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    scratch = "".join(f"{use}_temp_path {use};" for use in uses)
    process = "daemon off; master_process off; pid pid; events {}"
    Path(folder, "nginx.conf").write_text(f"{process} http {{ access_log off; {scratch}\n{site} }}")
    return ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def keep_sending(port: int, body: bytes, expected: bytes, stop: Event) -> Counter[str]:
    client, outcomes = Client(port), Counter[str]()
    while not stop.is_set():
        try:
            outcomes["right" if client.send(PREDICT, body) == expected else "wrong"] += 1
        except (OSError, http.client.HTTPException) as error:
            outcomes[repr(error)] += 1
            client = Client(port)
    return outcomes


def main() -> None:
    front, *behind = ports = [free_port() for _ in range(3)]
    with ExitStack() as everything:
        replicas = {port: everything.enter_context(ExitStack()) for port in behind}
        for port, replica in replicas.items():
            replica.enter_context(serving(port=port))
        folder = everything.enter_context(tempfile.TemporaryDirectory())
        everything.enter_context(running(nginx(folder, ports), front))

        pool, stop = everything.enter_context(ThreadPoolExecutor(8)), Event()
        everything.callback(stop.set)
        bodies = [*(new_pairs(1) for _ in range(6)), many_pairs(100, 20), many_pairs(2_000, 100)]
        answers = {body: Client(front).send(PREDICT, body) for body in bodies}
        clients = [pool.submit(keep_sending, front, *answer, stop) for answer in answers.items()]
        for port in behind * (RESTARTS // 2):
            time.sleep(0.5)
            replicas[port].close()
            replicas[port].enter_context(serving(port=port))
    outcomes = sum((client.result() for client in clients), Counter[str]())
    require(set(outcomes) == {"right"}, f"over {RESTARTS} restarts: {dict(outcomes)}")


if __name__ == "__main__":
    main()
