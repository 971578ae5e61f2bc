"""The best collection at hand for a lesson."""

from plantlab.data.catalogue import known_collections
from plantlab.data.collection import Collection
from plantlab.data.opening import open_collection


def open_first(*names: str) -> Collection:
    """The first of these collections that is in the data folder, or else the last. Nothing is downloaded."""
    present = {entry.name: entry.source for entry in known_collections()}
    return open_collection(next((present[name] for name in names if name in present), names[-1]))
