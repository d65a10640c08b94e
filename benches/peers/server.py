"""The service that a laboratory would write: FastAPI over the other peers, for uvicorn to run.

It trains on the files that `PEER_PAIRS` (sequences, pairs) and `PEER_COHORT` (matrix, labels) name.
"""

import os
import shlex

import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel

from . import trained
from .descriptor import RESIDUES, describe, describe_all
from .mrsrc import scaled


class Pair(BaseModel):
    """Two sequences."""

    a: str
    b: str


class Pairs(BaseModel):
    """A request about pairs."""

    pairs: list[Pair]


class Sample(BaseModel):
    """An expression profile."""

    id: str
    values: dict[str, float]


class Samples(BaseModel):
    """A request about profiles."""

    samples: list[Sample]


class Prediction(BaseModel):
    """One answer."""

    label: str
    residuals: dict[str, float] = {}


class Predictions(BaseModel):
    """A request's answers, in order."""

    predictions: list[Prediction]


fasta, table = shlex.split(os.environ["PEER_PAIRS"])
matrix, labels = shlex.split(os.environ["PEER_COHORT"])
svc = trained.svc(fasta, table)
index, mrsrc = trained.mrsrc(matrix, labels, "default")
genes = index.tolist()
describe(RESIDUES)
app = FastAPI()


# The handlers are `async` to stay off FastAPI's thread pool, where they would fight for the GIL.
@app.get("/health/ready")
async def ready() -> bool:
    """Say that the models are loaded."""
    return True


@app.post("/v1/models/pairs-default/predict")
async def predict_pairs(request: Pairs) -> Predictions:
    """Classify pairs."""
    rows = np.array([describe_all([pair.a, pair.b]).ravel() for pair in request.pairs])
    names = ["interacting" if label else "non_interacting" for label in svc.predict(rows)]
    return Predictions(predictions=[Prediction(label=name) for name in names])


@app.post("/v1/models/profiles-default/predict")
async def predict_profiles(request: Samples) -> Predictions:
    """Classify profiles."""
    profiles = np.array([[sample.values[gene] for gene in genes] for sample in request.samples])
    predictions = [
        Prediction(
            label=mrsrc.classes[row.argmin()], residuals=dict(zip(mrsrc.classes, row, strict=True))
        )
        for row in mrsrc.residuals(scaled(profiles, "default"))
    ]
    return Predictions(predictions=predictions)
