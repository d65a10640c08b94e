"""NVIDIA's client, with its defaults, reads metadata and gets through /v2 what /v1 gives."""

import json
from typing import Any

import numpy as np
import tritonclient.http as triton
from harness import Client, protein, require, serving
from numpy.typing import NDArray


def compare(port: int, model: str, columns: dict[str, NDArray[Any]], body: object) -> None:
    client = triton.InferenceServerClient(f"127.0.0.1:{port}")
    ready = client.is_server_live() and client.is_server_ready() and client.is_model_ready(model)
    extensions = client.get_server_metadata()["extensions"]
    require(ready and "binary_tensor_data" in extensions, f"{model} is ready")
    metadata = client.get_model_metadata(model)
    inputs = []
    for tensor in metadata["inputs"]:
        column = columns[tensor["name"]]
        given = triton.InferInput(tensor["name"], list(column.shape), tensor["datatype"])
        inputs.append(given.set_data_from_numpy(column))
    result = client.infer(model, inputs)

    expected = Client(port).json(f"/v1/models/{model}/predict", body)["predictions"]
    labels = [label.decode() for label in result.as_numpy("label")]
    require(labels == [row["label"] for row in expected], f"{model}: {len(labels)} equal labels")
    classes = json.loads(metadata["parameters"]["classes"])
    for name in ["residuals", "probabilities"]:
        rows = [[row[name][label] for label in classes] for row in expected]
        numbers = [[np.inf if number is None else number for number in row] for row in rows]
        require(np.array_equal(result.as_numpy(name), numbers), f"{model}: equal {name}")


def main() -> None:
    with serving() as server:
        pairs = [{"a": protein(300), "b": protein(200)} for _ in range(200)]
        sides = {side: np.array([pair[side] for pair in pairs], dtype=object) for side in "ab"}
        compare(server.port, "yeast", sides, {"pairs": pairs})

        example = Client(server.port).json("/v1/models/srbct/example")
        genes = Client(server.port).json("/v1/models/srbct/genes")["genes"]
        values = [[sample["values"][gene] for gene in genes] for sample in example["samples"]]
        compare(server.port, "srbct", {"values": np.array(values)}, example)


if __name__ == "__main__":
    main()
