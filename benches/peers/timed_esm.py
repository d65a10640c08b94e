"""The timed operation of the ESM-2 peer, apart from the others because it needs PyTorch."""

from pathlib import Path

from .esm import Encoder
from .fasta import read_fasta
from .worker import Task, serve


def features(fasta: str, encoder: str) -> Task:
    """Embed proteins."""
    sequences, model = list(read_fasta(Path(fasta)).values()), Encoder(encoder)
    model.embed(sequences[:1])
    return Task(lambda: model.embed(sequences))


if __name__ == "__main__":
    serve(features)
