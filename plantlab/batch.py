"""Run one function over many items on every core, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TypeVar

from joblib import Parallel, delayed

from plantlab.errors import PlantlabError

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]

# Cancelling is a feature here, not the waste that joblib warns of.
warnings.filterwarnings("ignore", r"\d+ tasks .*(cancelled|not used)", UserWarning, "joblib")


def run_batch(
    function: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
) -> list[Result | PlantlabError]:
    """Results in order, with a bad item's error in its place.

    `progress(done, total)` runs in the caller's thread; an exception from it cancels what has not started.
    """
    items = list(items)
    if len(items) == 1:
        # A pool would only add its polling delay to an interactive request.
        outcomes = (_attempt(function, item) for item in items)
    else:
        pool = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
        outcomes = pool(delayed(_attempt)(function, item) for item in items)
    results = []
    with closing(outcomes):
        for outcome in outcomes:
            results.append(outcome)
            if progress:
                progress(len(results), len(items))
    return results


def all_or_error(outcomes: list[Result | PlantlabError]) -> list[Result]:
    """The results of a batch in which every item is needed."""
    for outcome in outcomes:
        if isinstance(outcome, PlantlabError):
            raise outcome
    return [outcome for outcome in outcomes if not isinstance(outcome, PlantlabError)]


def _attempt(function: Callable[[Item], Result], item: Item) -> Result | PlantlabError:
    try:
        return function(item)
    except PlantlabError as error:
        # A fresh error holds no traceback, and so none of the pixels in its frames.
        return PlantlabError(str(error))
