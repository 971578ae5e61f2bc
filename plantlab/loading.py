"""Open a saved model."""

import io
import os
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from plantlab.classifier import ImageClassifier
from plantlab.errors import PlantlabError
from plantlab.flower import FlowerClassifier
from plantlab.leaf import LeafClassifier
from plantlab.learn.model_file import read_model

CLASSIFIERS: dict[str, type[ImageClassifier]] = {"leaves": LeafClassifier, "flowers": FlowerClassifier}


def load_model(source: str | os.PathLike[str] | bytes | BinaryIO) -> ImageClassifier:
    """Open a leaf or flower model written by `save`."""
    is_path = isinstance(source, str | os.PathLike)
    name = str(source if is_path else getattr(source, "name", "The file"))
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                return _classifier(read_model(file, name))
        return _classifier(read_model(io.BytesIO(source) if isinstance(source, bytes) else source, name))
    except PlantlabError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise PlantlabError(f"{name} cannot be read ({error.strerror}). Name a saved model.") from error
    except Exception as error:  # the ZIP, JSON and array readers and the constructors each have their own
        raise PlantlabError(
            f"{name} is not a plantlab model, or is damaged. Copy it again or retrain."
        ) from error


def _classifier(content: dict[str, Any]) -> ImageClassifier:
    classifier = CLASSIFIERS[content["kind"]](**content["settings"])
    classifier.classes_, classifier.problems_ = np.array(content["species"]), list(content["problems"])
    classifier.model_, classifier.training_ = content["model"], content["training"]
    return classifier
