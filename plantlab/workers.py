"""Share a long batch with other processes, which unlike threads do not wait for one another."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

Work = Callable[[Any], Any]
Outcomes = Generator[tuple[int, Any], None, None]
"""Each item's index and result, in any order."""

WORTH_SECONDS = 2.0  # of work left, below which threads are quicker
_SECONDS_A_WORKER = 0.75
_CACHED_SECONDS = 0.002
_PROBES = 3
_CHUNK = 4
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")

# One batch at a time has workers, which bounds the memory of a shared lab.
_helped = threading.Lock()
_limited = threading.Lock()
_function: Work


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so only one of several callers may set and restore it."""
    with ExitStack() as stack:
        if _limited.acquire(blocking=False):
            stack.callback(_limited.release)
            stack.enter_context(threadpool_limits(1))
        yield


def with_workers(
    function: Work, items: list[Any], otherwise: Callable[[Work, list[Any], int], Outcomes]
) -> Outcomes:
    """Time a few items, then share the rest with workers, or leave a short rest to `otherwise`.

    This process works all along, so it loses nothing while the others start. A batch that the cache
    answers starts none.
    """
    done, slow = 0, list[float]()
    while len(slow) < _PROBES and len(items) - done > 3 * _CHUNK:
        started = time.thread_time()
        outcome = function(items[done])
        seconds = time.thread_time() - started
        slow = [*slow, seconds] if seconds > _CACHED_SECONDS else []
        yield done, outcome
        done += 1
    left = min(slow) * (len(items) - done) if len(slow) == _PROBES else 0
    count = min(math.ceil(left / _SECONDS_A_WORKER), cpu_count() - 1)
    if left > WORTH_SECONDS and count and _helped.acquire(blocking=False):
        try:
            yield from _shared(function, items, done, count)
        finally:
            _helped.release()
    else:
        yield from otherwise(function, items, done)


def _shared(function: Work, items: list[Any], index: int, count: int) -> Outcomes:
    # The time-out ends workers whose parent was killed.
    pool = ProcessPoolExecutor(count, timeout=20, initializer=_receive, initargs=(function,), env=_ONE_THREAD)
    away: dict[Future[list[Any]], int] = {}
    try:
        with one_blas_thread():
            while index < len(items) or away:
                while len(away) < 3 * count and len(items) - index > 3 * _CHUNK:
                    away[pool.submit(_work, items[index : index + _CHUNK])] = index
                    index += _CHUNK
                if index < len(items):
                    yield index, function(items[index])
                    index += 1
                for future in [future for future in away if future.done() or index == len(items)]:
                    yield from enumerate(future.result(), away.pop(future))
    finally:
        pool.shutdown(wait=False, kill_workers=True)


def _receive(function: Work) -> None:
    global _function
    _function = function


def _work(items: list[Any]) -> list[Any]:
    return [_function(item) for item in items]
