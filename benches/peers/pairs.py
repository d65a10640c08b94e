"""Classifiers of protein pairs: the published WSRC on SPAMS, and the publication's comparator."""

import numpy as np
import spams
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import SVC

from .files import Floats, Integers

SIGMA = 1.5
ERROR_BOUND = 5e-5


def joined(descriptors: Floats, pairs: Integers) -> Floats:
    """Return a row for each pair: one protein's descriptor, then the other's."""
    return descriptors[pairs].reshape(len(pairs), -1)


def fit_svc(rows: Floats, labels: Integers) -> Pipeline:
    """Train an RBF support vector machine, with scikit-learn's defaults, on z-scored rows."""
    return make_pipeline(StandardScaler(), SVC(cache_size=1000)).fit(rows, labels)


class Wsrc:
    """The `paper` preset."""

    def __init__(self, rows: Floats, labels: Integers) -> None:
        """Make an atom of each distinct row."""
        atoms, merged = np.unique(normalize(rows), axis=0, return_inverse=True)
        self.atoms = np.asfortranarray(atoms.T)
        self.interacting = np.bincount(merged, labels) / np.bincount(merged)

    def residuals(self, rows: Floats, threads: int = 1) -> Floats:
        """Return each row's interacting and non-interacting residuals."""
        queries = np.asfortranarray(normalize(rows).T)
        distances = np.sqrt(np.maximum(2 - 2 * queries.T @ self.atoms, 0)).T
        codes = spams.lassoWeighted(
            queries,
            self.atoms,
            np.asfortranarray(np.exp(distances / SIGMA)),
            lambda1=ERROR_BOUND,
            mode=spams.L2ERROR,
            numThreads=threads,
        )
        shares = (self.interacting[:, None], 1 - self.interacting[:, None])
        errors = [queries - self.atoms @ codes.multiply(share) for share in shares]
        return np.column_stack([np.linalg.norm(error, axis=0) for error in errors])
