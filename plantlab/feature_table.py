"""A collection's features as a CSV file, one row an image."""

import os

import numpy as np
import pandas as pd

from plantlab.batch import Progress
from plantlab.classifier import ImageClassifier
from plantlab.data.collection import Collection
from plantlab.describing import describe_with
from plantlab.files import atomic_write
from plantlab.text import csv_text


def write_features(
    classifier: ImageClassifier,
    collection: Collection,
    path: str | os.PathLike[str],
    progress: Progress | None = None,
) -> list[str]:
    """Write file, species, plant and every feature. Returns why any image was left out."""
    described = describe_with(classifier, collection, progress)
    rows = np.flatnonzero(described.usable)
    labels = collection.table[["file", "species", "plant"]].iloc[rows]
    labels = labels.map(lambda text: " ".join(text.splitlines()) if isinstance(text, str) else text)
    header, *starts = csv_text(pd.DataFrame(labels)).splitlines()
    names = classifier.feature_names({name: values[0] for name, values in described.parts.items()})
    # One format call a row is several times faster than pandas on a table this wide.
    numbers = ",%.6g" * len(names)
    with atomic_write(path) as file:
        file.write(f"{header},{','.join(names)}\n".encode())
        for row, start in zip(rows, starts, strict=True):
            values = np.concatenate([part[row] for part in described.parts.values()], axis=None)
            file.write(f"{start}{numbers % tuple(values.tolist())}\n".encode())
    return described.problems
