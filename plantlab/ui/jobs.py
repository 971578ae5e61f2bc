"""Background work that visitors share: done once, a few jobs at a time, and only while somebody wants it."""

import logging
import pickle
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from plantlab.batch import Progress

RUNNING_AT_ONCE = 4
JOBS_A_VISITOR = 2
RESULT_BYTES = 2**30


class CancelledError(Exception):
    """Raised from a job's progress callback once nobody waits for it."""


@dataclass(eq=False)
class Job:
    key: Hashable
    label: str
    waiting: set[str] = field(default_factory=set)
    started: bool = False
    steps: tuple[int, int] = (0, 0)
    finished: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: BaseException | None = None
    size: int = 0

    def report(self, done: int, total: int) -> None:
        if not self.waiting:
            raise CancelledError
        self.steps = (done, total)


class Jobs:
    def __init__(self, running_at_once: int = RUNNING_AT_ONCE, result_bytes: int = RESULT_BYTES) -> None:
        self._lock = threading.RLock()
        self._slots = threading.Semaphore(running_at_once)
        self._open: dict[Hashable, Job] = {}  # running, queued, or failed and not yet seen by all who wait
        self._kept: LRUCache[Hashable, Job] = LRUCache(result_bytes, getsizeof=lambda job: job.size)

    def join(
        self, key: Hashable, label: str, work: Callable[[Progress], Any], visitor: str, queue: bool = True
    ) -> Job:
        """The job with this key, which is started if there is none."""
        with self._lock:
            if key in self._kept:
                return self._kept[key]
            # A changed setting makes the earlier request pointless, and nobody may fill every slot.
            others = [job for job in self._open.values() if visitor in job.waiting and job.key != key]
            for age, job in enumerate(reversed(others), start=1):
                if job.label == label or age >= JOBS_A_VISITOR:
                    self.withdraw(visitor, job.key)
            if key not in self._open:
                job = self._open[key] = Job(key, label, {visitor})
                threading.Thread(target=self._run, args=(job, work, queue), daemon=True).start()
            self._open[key].waiting.add(visitor)
            return self._open[key]

    def withdraw(self, visitor: str, key: Hashable | None = None) -> None:
        """Stop waiting for one job, or for all. A job that nobody waits for stops at its next step."""
        with self._lock:
            for job in [job for job in self._open.values() if key is None or job.key == key]:
                job.waiting.discard(visitor)
                if not job.waiting:
                    del self._open[job.key]

    def knows(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._kept or key in self._open

    def result(self, key: Hashable) -> Any:
        """The kept result, or None."""
        with self._lock:
            return self._kept[key].result if key in self._kept else None

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._kept.pop(key, None)

    def _run(self, job: Job, work: Callable[[Progress], Any], queue: bool) -> None:
        try:
            with self._slots if queue else threading.Lock():
                job.report(0, 0)
                job.started = True
                logging.getLogger(__name__).info("Started: %s", job.label)
                job.result = work(job.report)
            # The floor bounds the number of results, and the ceiling stops one from evicting all the others.
            budget = int(self._kept.maxsize)
            job.size = min(max(_size(job.result, budget), budget // 256), budget // 4)
            with self._lock:
                self._kept[job.key] = job
                if self._open.get(job.key) is job:
                    del self._open[job.key]
        except BaseException as error:  # raised again in the page of each visitor who waits
            job.error = error
        finally:
            job.finished.set()


def _size(result: object, unknown: int) -> int:
    """Roughly the bytes held. Pickling only measures here: arrays are handed over, not copied."""
    buffers: list[pickle.PickleBuffer] = []
    try:
        rest = pickle.dumps(result, protocol=5, buffer_callback=buffers.append)
    except (pickle.PicklingError, TypeError, AttributeError):
        return unknown // 16
    return len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)


JOBS = Jobs()
