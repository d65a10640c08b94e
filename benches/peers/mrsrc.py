"""MRSRC with NumPy and scikit-learn's LARS, in Gram form."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.linear_model import lars_path_gram
from sklearn.model_selection import RepeatedStratifiedKFold

from .files import Floats

METAGENES = 10
PENALTY = 0.001
SOLVES = 4
SMOOTHING = 0.1


def scaled(profiles: Floats, preset: str) -> Floats:
    """Return rows of unit length: of normal scores, unless the preset is `paper`."""
    if preset != "paper":
        profiles = ndtri((rankdata(profiles, axis=1) - 0.5) / profiles.shape[1])
    return np.asarray(profiles / np.linalg.norm(profiles, axis=1, keepdims=True))


def metagenes(profiles: Floats) -> Floats:
    """Return one class's leading singular vectors, as rows."""
    vectors, values, _ = np.linalg.svd(profiles.T, full_matrices=False)
    rank = np.count_nonzero(values > 1e-10 * values[0])
    return vectors.T[: min(METAGENES, rank)]


class Mrsrc:
    """A dictionary of metagenes. It takes profiles that `scaled` gave."""

    def __init__(self, profiles: Floats, labels: NDArray[np.str_]) -> None:
        """Find each class's metagenes."""
        self.classes = np.unique(labels)
        blocks = [metagenes(profiles[labels == name]) for name in self.classes]
        self.atoms = np.vstack(blocks)
        self.gram = self.atoms @ self.atoms.T
        self.members = np.repeat(np.eye(len(blocks)), [len(block) for block in blocks], axis=1)

    def code(self, products: Floats) -> Floats:
        """Solve the reweighted lasso, given a profile's products with the atoms."""
        penalty, scale = PENALTY * np.abs(products).max(), np.ones(len(products))
        for _ in range(SOLVES):
            # Dividing an atom by its weight turns the weighted lasso into a plain one.
            _, _, solution = lars_path_gram(
                products * scale,
                self.gram * np.outer(scale, scale),
                n_samples=1,
                alpha_min=penalty,
                method="lasso",
                return_path=False,
            )
            theta: Floats = solution * scale
            scale = np.abs(theta) + SMOOTHING
        return theta

    def residuals(self, profiles: Floats) -> Floats:
        """Return a row of class residuals for each profile."""
        products = profiles @ self.atoms.T
        parts = np.array([self.code(row) for row in products])[:, None] * self.members
        squares = 1 + (parts * (parts @ self.gram - 2 * products[:, None])).sum(axis=2)
        with np.errstate(divide="ignore"):
            return np.asarray(np.sqrt(np.maximum(squares, 0)) / np.abs(parts).max(axis=2))

    def predict(self, profiles: Floats) -> NDArray[np.str_]:
        """Return each profile's closest class."""
        return np.asarray(self.classes[self.residuals(profiles).argmin(axis=1)])


def cross_validate(profiles: Floats, labels: NDArray[np.str_], repeats: int, seed: int) -> float:
    """Return the accuracy in repeated, stratified 10-fold cross-validation."""
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=repeats, random_state=seed)
    right = sum(
        np.sum(Mrsrc(profiles[train], labels[train]).predict(profiles[test]) == labels[test])
        for train, test in folds.split(profiles, labels)
    )
    return float(right / (repeats * len(labels)))
