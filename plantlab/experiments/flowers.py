"""How well flowers are recognised: the flower paper's tables, on any collection."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from plantlab import cache
from plantlab.batch import Progress, all_or_error, run_batch
from plantlab.data.collection import Collection
from plantlab.describing import Job, run_jobs
from plantlab.errors import PlantlabError
from plantlab.experiments.flower_outlines import masks_beside, outline_table
from plantlab.experiments.protocols import Protocol, Split, make_splits
from plantlab.flower import FlowerClassifier, PaperFeatures, segment
from plantlab.flower.baselines import hong_features, saitoh_features
from plantlab.flower.neighbours import TOP, held_out_rates, top_five_rates, weights_of
from plantlab.flower.paper_features import APPROACHES, FEATURE_GROUPS, FEATURE_NAMES, feature_columns
from plantlab.learn import Learner, Parts, stack_parts
from plantlab.plots.drawing import paragraphs

TEN_FOLDS = Protocol("folds", folds=10, repeats=1)
TOP_COLUMNS = [f"top_{count}" for count in range(1, TOP + 1)]
_TIMED_PHOTOS = 5


@dataclass(frozen=True)
class FlowerEvaluation:
    """Rates are shares from 0 to 1.

    Attributes
    ----------
    recognition : top 1 to 5 and the time a photo, for each method (the paper's tables 3 and 5)
    species : top 1 to 5 for each species and method (tables 4 and 6)
    weights : each feature's top-five rate and weight (table 1)
    outlines : overlap and wrong edge points of both tracers; empty without masks
    problems : messages about the photos that were left out
    """

    recognition: pd.DataFrame
    species: pd.DataFrame
    weights: pd.DataFrame
    outlines: pd.DataFrame
    problems: list[str]

    def _repr_html_(self) -> str:
        tables = (table for table in (self.recognition, self.outlines) if len(table))
        shown = (table.to_html(index=False, na_rep="", float_format="{:.3f}".format) for table in tables)
        return "".join(shown) + paragraphs(self.problems)


def evaluate_flowers(
    collection: Collection,
    method: str = "enhanced",
    protocol: Protocol = TEN_FOLDS,
    *,
    use_boxes: bool = True,
    masks: Path | None = None,
    progress: Progress | None = None,
) -> FlowerEvaluation:
    """The six approaches and both baselines by leave-one-out, and `method` under `protocol`.

    Without `use_boxes`, every box is proposed. `masks` is a folder of true masks; see `masks_beside`.
    """
    classifier = FlowerClassifier(method)
    learner = classifier.new_learner()  # refuses an unknown method or a missing extra before the work starts
    collection = collection.subset(collection.table["species"].notna().to_numpy())
    _splits(collection, protocol)  # likewise too few photos
    jobs = _jobs(collection, use_boxes)
    outlines = outline_table(jobs, masks or masks_beside(collection), progress)
    outcomes = run_batch(
        partial(_describe, classifier),
        jobs,
        progress,
        processes=classifier.suits_processes(collection.photos),
    )
    problems = [str(outcome) for outcome in outcomes if isinstance(outcome, PlantlabError)]
    collection = collection.subset([not isinstance(outcome, PlantlabError) for outcome in outcomes])
    jobs = _jobs(collection, use_boxes)
    splits = _splits(collection, protocol)
    parts = described(classifier, collection, use_boxes)
    tested, ranks = split_ranks(learner, parts, collection, splits, progress)

    labels = pd.factorize(collection.table["species"], sort=True)[0]
    features = stack_parts([outcome for outcome in outcomes if not isinstance(outcome, PlantlabError)])
    everyone = np.arange(len(collection))
    paper_time = _milliseconds(_paper_descriptions, jobs)
    runs = {
        name: (everyone, found, "leave-one-out, nearest images", paper_time)
        for name, found in _paper_ranks(features, labels, collection.groups).items()
    }
    own_time = _milliseconds(lambda job: classifier.describe_outline(classifier.outline(*job)), jobs)
    runs[method] = (tested, ranks, f"{_of_photos(protocol)}, distinct species", own_time)

    recognition, by_species = [], []
    for name, (rows, found, how, milliseconds) in runs.items():
        hits = pd.DataFrame(found[:, None] < np.arange(1, TOP + 1), columns=TOP_COLUMNS)
        recognition.append({"method": name, **hits.mean(), "ms_a_photo": milliseconds, "protocol": how})
        rates = hits.groupby(collection.table["species"].to_numpy()[rows]).mean()
        by_species.append(rates.rename_axis("species").reset_index().assign(method=name))
    species = pd.concat(by_species).sort_values("species", kind="stable", ignore_index=True)
    return FlowerEvaluation(
        pd.DataFrame(recognition),
        species[["species", "method", *TOP_COLUMNS]],
        _weight_table(features["paper"], labels),
        outlines,
        problems,
    )


def described(classifier: FlowerClassifier, collection: Collection, use_boxes: bool = True) -> Parts:
    """The descriptions of every photo, (photos, views, d) each."""
    jobs, processes = _jobs(collection, use_boxes), classifier.suits_processes(collection.photos)
    return stack_parts(all_or_error(run_jobs(classifier.describer, jobs, processes=processes)))


def split_ranks(
    learner: Learner,
    parts: Parts,
    collection: Collection,
    splits: Sequence[Split],
    progress: Progress | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that were tested, and where each one's species came in the answer, counted from 0."""
    species, ranks = pd.factorize(collection.table["species"], sort=True)[0], []
    for split in splits:
        known, labels = np.unique(species[split.train], return_inverse=True)
        training, test = (
            {name: part[rows] for name, part in parts.items()} for rows in (split.train, split.test)
        )
        order = np.argsort(
            -learner.fit(training, labels, collection.groups[split.train]).probabilities(test), axis=1
        )
        ranks.append(_first_hit(known[order] == species[split.test, None]))
        if progress:
            progress(len(ranks), len(splits))
    return np.concatenate([split.test for split in splits]), np.concatenate(ranks)


def leave_one_out_ranks(
    features: np.ndarray, weights: np.ndarray | None, labels: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Where the first image of each image's own species comes among its nearest, counted from 0.

    Row i of `weights` judges image i. Copies of an image, and photos of the same plant, are left out with it.
    """
    ranks = []
    for row in range(len(labels)):
        others = np.flatnonzero(groups != groups[row])
        apart = cdist(features[[row]], features, "cityblock", w=None if weights is None else weights[row])[0]
        nearest = others[np.argsort(apart[others], kind="stable")[:TOP]]
        ranks.append(_first_hit(labels[nearest] == labels[row]))
    return np.array(ranks)


def _first_hit(hits: np.ndarray) -> np.ndarray:
    return np.where(hits.any(axis=-1), hits.argmax(axis=-1), np.iinfo(np.int32).max)


def _paper_ranks(features: Parts, labels: np.ndarray, groups: np.ndarray) -> dict[str, np.ndarray]:
    rank = partial(leave_one_out_ranks, labels=labels, groups=groups)
    paper, saitoh = features["paper"], features["saitoh"]
    ranks = {
        "Hong et al.": rank(features["hong"], None),
        "Saitoh et al.": rank(saitoh, weights_of(held_out_rates(saitoh, labels))),
    }
    rates = held_out_rates(paper, labels)
    for number, feature_groups in APPROACHES.items():
        columns = feature_columns(feature_groups)
        ranks[f"approach {number}"] = rank(paper[:, columns], weights_of(rates[:, columns]))
    return ranks


def _weight_table(features: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    rates = top_five_rates(features, labels)
    groups = [group for group, names in FEATURE_GROUPS.items() for _ in names]
    return pd.DataFrame(
        {"feature": FEATURE_NAMES, "group": groups, "top_5": rates, "weight": weights_of(rates)}
    )


def _splits(collection: Collection, protocol: Protocol) -> list[Split]:
    try:
        return make_splits(collection.table, collection.groups, protocol)
    except PlantlabError as error:
        raise PlantlabError(_of_photos(error)) from error


def _of_photos(text: object) -> str:
    """The protocols speak of leaves."""
    return re.sub(r"\bleaves\b", "photos", re.sub(r"\bleaf\b", "photo", str(text)))


def _jobs(collection: Collection, use_boxes: bool) -> list[Job]:
    return [
        (photo, box if use_boxes else None)
        for photo, box in zip(collection.photos, collection.boxes, strict=True)
    ]


def _describe(classifier: FlowerClassifier, job: Job) -> Parts:
    classifier.describe_photo(*job)  # a photo that either method refuses is left out of every row
    return cache.remember(job[0], "flower-baselines/2", job[1], lambda: _paper_descriptions(job))


def _paper_descriptions(job: Job) -> Parts:
    outline = segment(*job, method="paper")
    mask = outline.working_mask
    measured = PaperFeatures().measure(outline.working_image, mask)
    return {
        "paper": measured.features,
        "hong": hong_features(mask, measured),
        "saitoh": saitoh_features(mask, measured),
    }


def _milliseconds(describe: Callable[[Job], object], jobs: Sequence[Job]) -> int:
    """The median processor time from file to description, past the cache, on a few photos."""
    times = []
    for job in jobs[:: max(1, len(jobs) // _TIMED_PHOTOS)][:_TIMED_PHOTOS]:
        start = time.thread_time()
        describe(job)
        times.append(time.thread_time() - start)
    return round(1000 * float(np.median(times)))
