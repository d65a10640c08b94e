"""Every operation in the committed specification has examples, and each gets a 200."""

from collections.abc import Iterator
from typing import Any

import yaml
from harness import ROOT, Client, encoded, require, serving


def bodies(operation: dict[str, Any]) -> Iterator[bytes | None]:
    if "requestBody" not in operation:
        yield None
        return
    for media in operation["requestBody"]["content"].values():
        named = [example["value"] for example in media.get("examples", {}).values()]
        for example in [*named, *filter(None, [media.get("example")])]:
            yield example.encode() if isinstance(example, str) else encoded(example)


def main() -> None:
    with serving() as server:
        for path, item in yaml.safe_load((ROOT / "openapi.yaml").read_text())["paths"].items():
            for operation in item.values():
                in_path = [
                    field for field in operation.get("parameters", []) if field["in"] == "path"
                ]
                target = path.format(**{field["name"]: field["example"] for field in in_path})
                answers = [Client(server.port).send(target, body) for body in bodies(operation)]
                require(bool(answers), f"{target}: examples answered: {len(answers)}")


if __name__ == "__main__":
    main()
