"""The classifiers that Li et al. 2017 compare MRSRC with, on scikit-learn and NumPy.

The publication does not give their settings. Those here were fixed before any was run.
"""

import warnings
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, FastICA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from .files import Floats

Labels = NDArray[np.str_]
Mask = NDArray[np.bool_]

COMPONENTS = 20
NOISE_TOLERANCE = 0.5


class Cohort:
    """Labelled profiles. Each classifier trains outside `is_test`, and labels the samples in it."""

    def __init__(self, unit_profiles: Floats, labels: Labels) -> None:
        """Scale profiles to a mean square of 1, at which an SVM's usual C = 1 does not underfit."""
        self.profiles = unit_profiles * np.sqrt(unit_profiles.shape[1])
        self.labels = labels

    @cached_property
    def gram(self) -> Floats:
        """The profiles' inner products."""
        return np.asarray(self.profiles @ self.profiles.T)

    @cached_property
    def coordinates(self) -> Floats:
        """The profiles in a basis of their span: a rotation, which changes no result but speed."""
        return np.asarray(np.linalg.qr(self.profiles.T, mode="r")).T

    @cached_property
    def spectra(self) -> NDArray[np.complex128]:
        """Each profile's Fourier transform along the genes, in their file's order."""
        return np.fft.rfft(self.profiles)

    def linear_svm(self, is_test: Mask) -> Labels:
        """C = 1, one class against another."""
        columns = self.gram[:, ~is_test]
        machine = SVC(kernel="precomputed").fit(columns[~is_test], self.labels[~is_test])
        return np.asarray(machine.predict(columns[is_test]))

    def lda_svm(self, is_test: Mask) -> Labels:
        """Fisher's discriminants of the leading principal components, then a linear SVM."""
        return self._reduced_svm(is_test, PCA(self._rank(is_test)), LinearDiscriminantAnalysis())

    def ica_svm(self, is_test: Mask) -> Labels:
        """FastICA, then a linear SVM."""
        with warnings.catch_warnings():
            # Iterating only rotates whitened components, to which a linear SVM is blind.
            warnings.simplefilter("ignore", ConvergenceWarning)
            analysis = FastICA(self._rank(is_test), max_iter=10, random_state=0)
            return self._reduced_svm(is_test, analysis)

    def mace(self, is_test: Mask) -> Labels:
        """The minimum average correlation energy filter."""
        return self._correlate(is_test, noise_tolerance=0)

    def otsdf(self, is_test: Mask) -> Labels:
        """The optimal trade-off filter, halfway between MACE and tolerance of white noise."""
        return self._correlate(is_test, NOISE_TOLERANCE)

    def _rank(self, is_test: Mask) -> int:
        """Few enough components to leave the scatter within classes invertible."""
        return min(COMPONENTS, (int(np.sum(~is_test)) - len(set(self.labels))) // 2)

    def _reduced_svm(self, is_test: Mask, *steps: BaseEstimator) -> Labels:
        pipeline = make_pipeline(*steps, SVC(kernel="linear"))
        pipeline.fit(self.coordinates[~is_test], self.labels[~is_test])
        return np.asarray(pipeline.predict(self.coordinates[is_test]))

    def _correlate(self, is_test: Mask, noise_tolerance: float) -> Labels:
        """Pick the class whose filter gives the highest correlation at zero shift.

        A class's filter gives 1 for its training profiles and 0 for the others, at the least
        energy under a blend of their mean power spectrum and a flat one.
        """
        power = np.mean(np.abs(self.spectra[~is_test]) ** 2, axis=0)
        blend = (1 - noise_tolerance) * power + noise_tolerance * power.mean()
        # Normal scores sum to zero, and so have no power at frequency zero.
        whitened = (self.spectra / np.sqrt(np.maximum(blend, 1e-9 * power.mean()))).view(np.float64)
        products = whitened @ whitened[~is_test].T
        classes = np.unique(self.labels)
        peaks = (self.labels[~is_test, None] == classes).astype(float)
        filters = np.linalg.lstsq(products[~is_test], peaks)[0]
        return np.asarray(classes[np.argmax(products[is_test] @ filters, axis=1)])


COMPARATORS: dict[str, Callable[[Cohort, Mask], Labels]] = {
    "linear SVM": Cohort.linear_svm,
    "LDA+SVM": Cohort.lda_svm,
    "ICA+SVM": Cohort.ica_svm,
    "MACE": Cohort.mace,
    "OTSDF": Cohort.otsdf,
}
