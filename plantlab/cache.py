"""Results of costly stages, kept by the image's content and the stage's settings."""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from plantlab.errors import PlantlabError
from plantlab.files import atomic_write, cache_folder, visitors_folder

if TYPE_CHECKING:
    from plantlab.images import Photo

Arrays = dict[str, np.ndarray]

DISK_BYTES = 4 * 2**30
MEMORY_BYTES = 256 * 2**20
# Entries spread evenly over the shelves, so each shelf can be kept in bounds without looking at the others.
_SHELVES = 256


def _size(arrays: Arrays) -> int:
    return 1024 + sum(array.nbytes for array in arrays.values())


_recent: LRUCache[str, Arrays] = LRUCache(MEMORY_BYTES, getsizeof=_size)
_recent_lock = threading.Lock()


def remember(photo: Photo, stage: str, settings: object, compute: Callable[[], Arrays]) -> Arrays:
    """The read-only result of `compute`, which runs only if this photo has not been through this stage.

    `stage` carries a version, as in "leaf-mask/1", and `settings` counts by its repr. Nothing derived from
    an upload, an array or a visitor's file reaches the disk.
    """
    key = hashlib.sha256(f"{photo.digest} {stage} {settings!r}".encode()).hexdigest()[:40]
    with _recent_lock:
        arrays = _recent.get(key)
    if arrays is None:
        if not reaches_disk(photo):
            arrays = compute()
        else:
            shelf = cache_folder() / "stages" / f"{int(key[:4], 16) % _SHELVES:02x}"
            arrays = _stored(shelf / f"{key}.npz", compute)
        arrays = {name: np.asarray(array) for name, array in arrays.items()}
        for array in arrays.values():
            array.flags.writeable = False
        if _size(arrays) <= MEMORY_BYTES:
            with _recent_lock:
                _recent[key] = arrays
    return dict(arrays)


def reaches_disk(photo: Photo) -> bool:
    """Whether this photo's results are stored, and so shared between processes."""
    return photo.path is not None and not photo.path.is_relative_to(visitors_folder())


def forget_recent() -> None:
    """Empty the in-memory layer, for measurements that need a cold start."""
    with _recent_lock:
        _recent.clear()


def _stored(entry: Path, compute: Callable[[], Arrays]) -> Arrays:
    # Whatever is wrong with an entry (absent, cut short, failing its checksum), the cure is to rebuild it.
    with suppress(Exception), entry.open("rb") as file, np.load(file) as stored:
        arrays = dict(stored)
        if arrays.pop("__count__") == len(arrays):
            with suppress(OSError):
                os.utime(entry)
            return arrays
    arrays = compute()
    # A full or read-only disk costs speed, not the answer.
    with suppress(PlantlabError, OSError):
        with atomic_write(entry, durable=False) as draft:
            np.savez(draft, allow_pickle=False, __count__=len(arrays), **arrays)
        _trim(entry.parent)
    return arrays


def _trim(shelf: Path) -> None:
    """Drop a shelf's least recently used entries until it fits its share."""
    entries = sorted(os.scandir(shelf), key=lambda entry: entry.stat().st_mtime, reverse=True)
    used = 0
    for entry in entries:
        used += entry.stat().st_size
        if used > DISK_BYTES // _SHELVES:
            Path(entry.path).unlink(missing_ok=True)
