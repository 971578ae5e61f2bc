"""Share a long batch with other processes, for work that threads cannot share because it runs in Python."""

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

WORTH_SECONDS = 4.0  # of work left, for each process started
_CHUNK = 4
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")

# One batch at a time has workers, which bounds the memory of a shared lab.
_helped = threading.Lock()
_function: Callable[[Any], Any]


def with_workers(function: Callable[[Any], Any], items: list[Any]) -> Generator[tuple[int, Any], None, None]:
    """Each item's index and result, in any order.

    This process works all along, so it loses nothing while the others start. They start only once items
    prove slow, so a batch that the cache answers starts none.
    """
    slow = 0
    for index, item in enumerate(items):
        started = time.thread_time()
        yield index, function(item)
        wanted = int((time.thread_time() - started) * (len(items) - index) / WORTH_SECONDS)
        slow = slow + 1 if wanted else 0
        if slow >= 3 and cpu_count() > 1 and _helped.acquire(blocking=False):
            try:
                yield from _shared(function, items, index + 1, min(wanted, cpu_count() - 1))
            finally:
                _helped.release()
            return


def _shared(
    function: Callable[[Any], Any], items: list[Any], index: int, count: int
) -> Generator[tuple[int, Any], None, None]:
    # The time-out ends workers whose parent was killed.
    pool = ProcessPoolExecutor(count, timeout=20, initializer=_receive, initargs=(function,), env=_ONE_THREAD)
    away: dict[Future[list[Any]], int] = {}
    try:
        with threadpool_limits(1):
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


def _receive(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function


def _work(items: list[Any]) -> list[Any]:
    return [_function(item) for item in items]
