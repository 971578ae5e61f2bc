"""What the leaf and flower classifiers have in common: fitting, answering and saving."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, BinaryIO, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from plantlab.answer import Answer, Candidate, Example
from plantlab.batch import Progress, Result, all_or_error
from plantlab.cache import reaches_disk
from plantlab.describing import Describer, GivenBox, Job, run_jobs
from plantlab.errors import PlantlabError
from plantlab.files import atomic_write
from plantlab.grouping import group_numbers
from plantlab.images import ImageSource, Photo
from plantlab.learn import Learner, Model, Parts, stack_parts
from plantlab.learn.model_file import write_model
from plantlab.training_set import TrainingSet, with_thumbnail

METHODS = ("enhanced", "paper", "deep")
LEAST_PROBABILITY = 0.35
_OUTWEIGHS = 0.8  # a joint probability that settles a disagreement between photos
_HELD_AT_ONCE = 2000  # descriptions, while predicting


class NotTrainedError(PlantlabError, NotFittedError):
    """Caught both by plantlab's callers and by scikit-learn's."""


class ImageClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier whose samples are images: paths, bytes, files or arrays.

    Attributes
    ----------
    classes_ : the species, sorted
    model_ : the fitted `learn.Model`
    training_ : names, labels and thumbnails of the training images
    problems_ : messages about images that were skipped or species with too few
    """

    kind: ClassVar[str]

    @property
    def describer(self) -> Describer:
        """What describes a photo. It holds the settings alone, so it is light to send to another process."""
        raise NotImplementedError

    def describe_photo(self, photo: Photo, box: GivenBox = None) -> Parts:
        """The named parts of one photo's description, (views, d) each."""
        return self.describer(photo, box)

    def feature_names(self, parts: Parts) -> list[str]:
        """A name for each value of one photo's description."""
        return [f"{name}_{index}" for name, values in parts.items() for index in range(values.size)]

    def new_learner(self) -> Learner:
        raise NotImplementedError

    def fit(
        self,
        images: Iterable[ImageSource],
        species: Iterable[Any],
        groups: Iterable[Any] | None = None,
        boxes: Iterable[GivenBox] | None = None,
        *,
        skip_bad: bool = False,
        progress: Progress | None = None,
    ) -> Self:
        """Learn the species. `groups` names each image's plant, so that confidence is judged on other plants.

        A bad image raises `PlantlabError`, or with `skip_bad` is left out and listed in `problems_`.
        """
        learner, jobs = self.new_learner(), _jobs(images, boxes)
        names = _species_array(species, [photo for photo, _ in jobs])
        plants = _one_each(groups, len(jobs), "groups")
        _require_two_species(names)
        outcomes = self._run(partial(with_thumbnail, self.describer), jobs, progress)
        if not skip_bad:
            all_or_error(outcomes)
        problems = [str(outcome) for outcome in outcomes if isinstance(outcome, PlantlabError)]
        studied = {row: found for row, found in enumerate(outcomes) if not isinstance(found, PlantlabError)}
        rows = list(studied)
        _require_two_species(names[rows], problems)
        photos = [jobs[row][0] for row in rows]
        classes, labels, counts = np.unique(names[rows], return_inverse=True, return_counts=True)
        for label in np.flatnonzero(counts == 1):
            problems.append(
                f"{photos[np.argmax(labels == label)].name} is the only image of {classes[label]}, "
                "too few to learn the species reliably. Add more."
            )
            if not skip_bad:
                warnings.warn(problems[-1], stacklevel=2)
        if counts.max() == 1:
            raise PlantlabError(f"Every species has just one image. {problems[-1]}")
        descriptions, thumbnails = zip(*studied.values(), strict=True)
        parts = stack_parts(descriptions)
        del outcomes, studied, descriptions  # a large collection is held once while the learner works
        together = group_numbers([photo.digest for photo in photos], labels, [plants[row] for row in rows])
        self.model_: Model = learner.fit(parts, labels, together)
        self.training_ = TrainingSet.of(photos, np.array(rows), labels, thumbnails)
        self.classes_, self.problems_ = classes, problems
        return self

    def suits_processes(self, photos: Iterable[Photo]) -> bool:
        """PyTorch has its own threads, and what a worker keeps only in memory is lost."""
        return self.get_params()["method"] != "deep" and all(map(reaches_disk, photos))

    def _run(
        self, work: Callable[[Photo, GivenBox], Result], jobs: list[Job], progress: Progress | None = None
    ) -> list[Result | PlantlabError]:
        return run_jobs(work, jobs, progress, self.suits_processes(photo for photo, _ in jobs))

    def predict_proba(
        self, images: Iterable[ImageSource], boxes: Iterable[GivenBox] | None = None
    ) -> np.ndarray:
        """(images, species) probabilities, in the order of `classes_`."""
        self._require_fitted()
        jobs, rows = _jobs(images, boxes), [np.empty((0, len(self.classes_)))]
        for start in range(0, len(jobs), _HELD_AT_ONCE):
            described = all_or_error(self._run(self.describer, jobs[start : start + _HELD_AT_ONCE]))
            rows.append(self.model_.probabilities(stack_parts(described)))
        return np.concatenate(rows)

    def predict(self, images: Iterable[ImageSource], boxes: Iterable[GivenBox] | None = None) -> np.ndarray:
        """The likeliest species of each image, however unsure."""
        best = self.predict_proba(images, boxes).argmax(1)
        return self.classes_[best]

    def identify(self, image: ImageSource, box: GivenBox = None, *, top: int = 5) -> Answer:
        """The `top` likeliest species for one image, with the reasons to trust or doubt them."""
        if isinstance(image, list | tuple):
            return self.identify_plant(image, top=top)
        return self.answer([self.describe_photo(Photo.of(image), box)], top)

    def identify_plant(
        self, images: Iterable[ImageSource], boxes: Iterable[GivenBox] | None = None, *, top: int = 5
    ) -> Answer:
        """One answer from several photos of the same plant."""
        return self.answer(all_or_error(self._run(self.describer, _jobs(images, boxes))), top)

    def answer(self, descriptions: Sequence[Parts], top: int = 5) -> Answer:
        """The answer for descriptions that all show one plant."""
        self._require_fitted()
        if not descriptions or top < 1:
            raise PlantlabError(
                "There is nothing to rank. Give at least one image, and a `top` of 1 or more."
            )
        parts = stack_parts(descriptions)
        each = self.model_.probabilities(parts)
        probabilities, apart = _pooled(each), self.model_.distances(parts)
        order = np.argsort(-probabilities, kind="stable")[:top]
        nearest = apart.min(0)
        by_distance = np.argsort(nearest, kind="stable")
        labels, species = self.training_.labels, self.classes_.tolist()
        doubt = None
        if np.median(self.model_.strangeness(parts)) > 1:
            doubt = "it is unlike the training images, so it may be something the model has never seen"
        elif np.mean(each.argmax(1) == order[0]) <= 0.5 and probabilities[order[0]] < _OUTWEIGHS:
            doubt = "the photos disagree, so they may not all show one species"
        elif probabilities[order[0]] < LEAST_PROBABILITY:
            doubt = "no species stands out"

        def example(index: int) -> Example:
            return self.training_.example(index, species[labels[index]], float(nearest[index]))

        said = {name: _pooled(values) for name, values in self.model_.part_probabilities(parts).items()}
        return Answer(
            ranking=[Candidate(species[label], float(probabilities[label])) for label in order],
            doubt=doubt,
            similar=[example(index) for index in by_distance[:top]],
            examples=[example(by_distance[np.argmax(labels[by_distance] == label)]) for label in order],
            parts={
                name: Candidate(species[values.argmax()], float(values.max()))
                for name, values in said.items()
            },
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, all or nothing. `plantlab.load_model` opens it."""
        with atomic_write(path) as file:
            self.write(file)

    def write(self, file: BinaryIO) -> None:
        self._require_fitted()
        content = {
            "kind": self.kind,
            "settings": self.get_params(deep=False),
            "species": self.classes_.tolist(),
            "problems": self.problems_,
            "training": self.training_,
            "model": self.model_,
        }
        write_model(content, file)

    def _require_fitted(self) -> None:
        if not hasattr(self, "model_"):
            raise NotTrainedError(
                "This model has not been trained. Call fit first, or use plantlab.load_model."
            )


def _pooled(probabilities: np.ndarray) -> np.ndarray:
    """The geometric mean: photos of one plant share its quirks, so they are not independent evidence."""
    pooled = np.exp(np.log(np.maximum(probabilities, 1e-300, dtype=np.float64)).mean(0))
    return pooled / pooled.sum()


def _jobs(images: Iterable[ImageSource], boxes: Iterable[GivenBox] | None) -> list[Job]:
    one_array = isinstance(images, np.ndarray) and images.ndim == 3 and images.shape[2] <= 4
    if one_array or isinstance(images, str | bytes | os.PathLike | Photo):
        raise PlantlabError(
            "This takes a list of images, and was given one. Put it in a list, or use identify."
        )
    photos = [
        Photo.of(image, f"Image {number}" if isinstance(image, np.ndarray | bytes) else None)
        for number, image in enumerate(images, 1)
    ]
    return list(zip(photos, _one_each(boxes, len(photos), "boxes"), strict=True))


def _species_array(species: Iterable[Any], photos: Sequence[Photo]) -> np.ndarray:
    names = list(species)
    if len(names) != len(photos):
        raise PlantlabError(
            f"There are {len(photos)} images but {len(names)} species. Give one for each image."
        )
    for name, photo in zip(names, photos, strict=True):
        if pd.isna(name) or name == "":
            raise PlantlabError(f"{photo.name} has no species. Label it or leave it out.")
    return np.array(names)


def _one_each(values: Iterable[Any] | None, count: int, name: str) -> list[Any]:
    listed = [None] * count if values is None else list(values)
    if len(listed) != count:
        raise PlantlabError(f"There are {count} images but {len(listed)} {name}. Give one for each image.")
    return listed


def _require_two_species(names: np.ndarray, problems: Sequence[str] = ()) -> None:
    if len(found := np.unique(names)) < 2:
        state = (
            f"All usable images are of one species, {found[0]}"
            if len(found)
            else "There are no usable images"
        )
        raise PlantlabError(
            " ".join([f"{state}. A model needs at least two species to tell apart.", *problems[:3]])
        )
