"""ESM-2 embeddings from PyTorch and transformers, in float32: the peer of `residua features`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.mkldnn import to_mkldnn
from transformers import AutoTokenizer, EsmModel

REPOSITORIES = {
    "esm2-8m": "facebook/esm2_t6_8M_UR50D",
    "esm2-35m": "facebook/esm2_t12_35M_UR50D",
}
MAX_WINDOW = 512


def windows(sequence: str) -> list[str]:
    """Split a sequence evenly into the fewest windows of at most 512 residues."""
    count = -(-len(sequence) // MAX_WINDOW)
    starts = [index * len(sequence) // count for index in range(count + 1)]
    return [sequence[start:end] for start, end in pairwise(starts)]


class Encoder:
    """A loaded model, so that a benchmark can time embedding apart from loading."""

    def __init__(self, name: str, threads: int = 1) -> None:
        """Load `esm2-8m`, `esm2-35m` or a folder."""
        torch.set_num_threads(threads)
        source = REPOSITORIES.get(name, name)
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.model = EsmModel.from_pretrained(source, add_pooling_layer=False, dtype=torch.float32)
        # On AMD processors oneDNN's matrix product is twice as fast as the default, MKL's.
        if torch.backends.mkldnn.is_available():
            self.model = to_mkldnn(self.model)

    def embed(self, sequences: Sequence[str]) -> NDArray[np.float32]:
        """Return each sequence's mean last-layer residue vector, as a row."""
        means = np.zeros((len(sequences), self.model.config.hidden_size), np.float32)
        for mean, sequence in zip(means, sequences, strict=True):
            # One window at a time is faster on a CPU than batches sorted by length.
            for window in windows(sequence):
                # The tokenizer would make one token of a run of letters that have none, as in JJ.
                tokens = self.tokenizer(window.replace("J", "<unk>"), return_tensors="pt")
                with torch.inference_mode():
                    vectors = self.model(**tokens).last_hidden_state[0, 1:-1]
                mean += vectors.sum(0).numpy() / len(sequence)
        return means
