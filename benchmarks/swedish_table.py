"""CPU time of the whole Swedish table, against the same experiment with scikit-image's LBP and LinearSVC.

Run as `python -m benchmarks.swedish_table [FOLDER]`. Ours runs in full, on an empty cache. The peer takes
many minutes, so it is timed on a sample and scaled up. Two things favour it: scikit-image has no
magnitude codes, so it computes only the sign half of each descriptor, and Platt's sigmoids are left out.
"""

import os
import sys
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.ndimage import binary_erosion, binary_fill_holes
from skimage.color import rgb2gray
from skimage.feature import local_binary_pattern
from skimage.filters import gaussian, threshold_otsu
from skimage.io import imread
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import AdditiveChi2Sampler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.measuring import cpu_seconds
from plantlab import cache, open_collection
from plantlab.describing import describe_with
from plantlab.experiments import compare, default_protocol
from plantlab.experiments.protocols import make_splits
from plantlab.experiments.settings import PAPER
from plantlab.learn import REGIONS

EVERY_NTH_IMAGE = 25
TARGET = 25


def peer_histograms(path: Path) -> list[np.ndarray]:
    """Sign-LBP histograms of the interior and the border at each of the eight radii."""
    grey = rgb2gray(imread(path))
    mask = binary_fill_holes(grey < threshold_otsu(grey))
    histograms = []
    for radius in (2**0.5) ** np.arange(8):
        sigma = radius * np.sin(np.pi / 8) / 1.96
        codes = local_binary_pattern(gaussian(grey, sigma) if sigma > 0.6 else grey, 8, radius, "nri_uniform")
        reach = round(radius)
        offsets = np.rint(radius * np.exp(2j * np.pi * np.arange(8) / 8).view(float)).astype(int) + reach
        neighbours = np.zeros((2 * reach + 1,) * 2, bool)
        neighbours[offsets[::2], offsets[1::2]] = True
        interior = mask & binary_erosion(mask, neighbours)
        histograms += [
            np.bincount(codes[part].astype(int), minlength=59) for part in (interior, mask ^ interior)
        ]
    return histograms


def peer_scores(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    """One region's SVM at the paper's λ, stopped at LinearSVC's default limit on iterations."""
    mapped = [AdditiveChi2Sampler().fit_transform(each.reshape(-1, each.shape[2])) for each in (train, test)]
    machine = LinearSVC(C=1 / (PAPER.regularisation * len(mapped[0])), loss="hinge", random_state=0)
    return machine.fit(mapped[0], np.repeat(labels, train.shape[1])).decision_function(mapped[1])


def main(folder: str = "swedish") -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.filterwarnings("ignore", "Applying `local_binary_pattern` to floating-point")
    with (
        tempfile.TemporaryDirectory() as empty,
        patch.dict(os.environ, PLANTLAB_CACHE=empty),
        threadpool_limits(1),
    ):
        PAPER.ffirst.describe(np.zeros((64, 64), np.uint8))  # loads the compiled kernels
        cache.forget_recent()
        tables = []
        ours = cpu_seconds(lambda: tables.append(compare(open_collection(folder), PAPER).table()))

        collection = open_collection(folder)
        sample = collection.paths[::EVERY_NTH_IMAGE]
        describing = cpu_seconds(lambda: list(map(peer_histograms, sample))) * len(collection) / len(sample)
        splits = make_splits(collection.table, collection.groups, default_protocol(collection))
        described = describe_with(PAPER.classifier, collection)
        train, test = described.rows(splits[0].train), described.rows(splits[0].test)
        labels = collection.table["species"].to_numpy()[splits[0].train]
        fitting = len(splits) * cpu_seconds(lambda: [peer_scores(train[r], labels, test[r]) for r in REGIONS])

    print(tables[0].to_string(index=False, float_format="{:.4f}".format))
    print(f"plantlab, {len(collection)} images and {len(splits)} repeats: {ours:.1f} s of CPU")
    print(f"scikit-image, scaled from {len(sample)} images: {describing:.0f} s")
    print(f"LinearSVC, scaled from one repeat: {fitting:.0f} s")
    print(f"The peer takes {(describing + fitting) / ours:.1f} times as long (target: {TARGET}).")


if __name__ == "__main__":
    main(*sys.argv[1:])
