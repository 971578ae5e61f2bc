import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from plantlab import PlantlabError
from plantlab.ui.jobs import CancelledError, Jobs


class Gated:
    """Work that goes on reporting until it is let through."""

    def __init__(self):
        self.runs, self.begun, self.gate = 0, threading.Event(), threading.Event()

    def __call__(self, progress):
        self.runs += 1
        self.begun.set()
        while not self.gate.wait(0.002):
            progress(1, 2)
        return "done"


def finished(job):
    assert job.finished.wait(30)
    return job


def test_twenty_visitors_share_one_run():
    jobs, work = Jobs(), Gated()
    with ThreadPoolExecutor(20) as pool:
        joined = list(pool.map(lambda visitor: jobs.join("model", "Training", work, str(visitor)), range(20)))
    work.gate.set()
    assert [finished(job).result for job in joined] == ["done"] * 20
    assert jobs.join("model", "Training", work, "late").result == "done"
    assert work.runs == 1


@pytest.mark.parametrize(("leaving", "result"), [("a", "done"), ("ab", None)])
def test_work_stops_only_when_nobody_waits(leaving, result):
    jobs, work = Jobs(), Gated()
    job, _ = (jobs.join("model", "Training", work, visitor) for visitor in "ab")
    for visitor in leaving:
        jobs.withdraw(visitor)
    if result:
        work.gate.set()
    assert finished(job).result == result
    assert jobs.knows("model") == bool(result)


def test_a_visitors_newer_requests_replace_older_ones():
    jobs, work = Jobs(), Gated()
    first, second = (jobs.join(("model", setting), "Training", work, "a") for setting in (1, 2))
    assert isinstance(finished(first).error, CancelledError)
    later = [jobs.join(label, label, work, "a") for label in ("Comparing", "Sweeping")]
    assert isinstance(finished(second).error, CancelledError)
    work.gate.set()
    assert [finished(job).result for job in later] == ["done", "done"]


def test_heavy_work_queues_and_light_work_does_not():
    jobs, work = Jobs(running_at_once=1), Gated()
    jobs.join("long", "Comparing", work, "a")
    assert work.begun.wait(30)
    queued = jobs.join("next", "Comparing", lambda _: 1, "b")
    assert finished(jobs.join("light", "Reading", lambda _: 2, "c", queue=False)).result == 2
    assert not queued.started
    jobs.withdraw("a")
    assert finished(queued).result == 1


def test_kept_results_are_bounded_by_size():
    jobs = Jobs(result_bytes=10**6)
    for key in range(10):
        finished(jobs.join(key, "Work", lambda _: {"weights": np.zeros(200_000, np.uint8)}, "a"))
    assert [key for key in range(10) if jobs.knows(key)] == [6, 7, 8, 9]


def test_a_failure_is_not_kept():
    def fail(_):
        raise PlantlabError("offline")

    jobs = Jobs()
    assert str(finished(jobs.join("set", "Downloading", fail, "a")).error) == "offline"
    jobs.withdraw("a", "set")
    assert finished(jobs.join("set", "Downloading", lambda _: "here", "a")).result == "here"
