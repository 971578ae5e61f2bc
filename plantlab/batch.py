"""Run one function over many items on every core, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.parallel import ThreadingBackend, get_active_backend

from plantlab.errors import PlantlabError
from plantlab.workers import Outcomes, one_blas_thread, with_workers

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]

# Cancelling is a feature here, not the waste that joblib warns of.
warnings.filterwarnings("ignore", r"\d+ tasks .*(cancelled|not used)", UserWarning, "joblib")


def run_batch(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    progress: Progress | None = None,
    *,
    processes: bool = False,
) -> list[Result | PlantlabError]:
    """Results in order, with a bad item's error in its place.

    `progress(done, total)` runs in the caller's thread; an exception from it cancels what has not started.
    Threads share the work. With `processes`, those do if it is long: Python lets only one thread run.
    """
    items, attempt = list(items), partial(_attempt, function)
    backend = get_active_backend(prefer="threads")[0]
    if len(items) == 1:
        # A pool would only add its polling delay to an interactive request.
        outcomes = ((0, attempt(item)) for item in items)
    elif processes and isinstance(backend, ThreadingBackend) and not backend.nesting_level:
        outcomes = with_workers(attempt, items, _on_backend)
    else:
        outcomes = _on_backend(attempt, items)
    results = {}
    with closing(outcomes):
        for index, outcome in outcomes:
            results[index] = outcome
            if progress:
                progress(len(results), len(items))
    return [results[index] for index in range(len(items))]


def _on_backend(function: Callable[[Any], Any], items: list[Any], start: int = 0) -> Outcomes:
    pool = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
    with closing(pool(delayed(function)(item) for item in items[start:])) as outcomes:
        yield from enumerate(outcomes, start)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """For work on shared memory, which never goes to a cluster. Inside a batch it takes no more cores."""
    if get_active_backend(prefer="threads")[0].nesting_level:
        return list(map(function, items))
    with one_blas_thread(), ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(function, items))


def stages(progress: Progress | None, shares: Sequence[float]) -> list[Progress | None]:
    """One callback for each of several stages, together reporting percent of the whole."""
    if progress is None:
        return [None] * len(shares)

    def report(stage: int, done: int, total: int) -> None:
        progress(int(100 * (sum(shares[:stage]) + shares[stage] * done / total) / sum(shares)), 100)

    return [partial(report, stage) for stage in range(len(shares))]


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
