"""Practice specimens whose true site and scanner effects are known."""

from plantlab.batch import Progress
from plantlab.data.collection import Collection
from plantlab.data.opening import open_collection
from plantlab.data.practice.leaves import practice_leaves

# Three kinds show the pattern, and keep a turn of a dial to a few seconds.
KINDS = ("Practice beech", "Practice maple", "Practice oak")


def dialled_collection(
    site_effect: float, scanner_effect: float, progress: Progress | None = None
) -> Collection:
    return open_collection(practice_leaves(0, site_effect, scanner_effect, kinds=KINDS), progress)
