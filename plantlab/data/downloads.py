"""Download a published set. It appears in the data folder only once it is whole and checked."""

import os
import shutil
from pathlib import Path

from plantlab.batch import Progress
from plantlab.data.about import write_about
from plantlab.data.archives import archive_name, unpack
from plantlab.data.places import home_folders, own_folder
from plantlab.data.sets import PublishedSet, Remote, published_set
from plantlab.data.staging import DiskError, locked, staged
from plantlab.errors import PlantlabError
from plantlab.images import SUFFIXES


def downloaded(name: str) -> Path | None:
    """The set's folder, if there is one."""
    return next((home / name for home in home_folders() if (home / name).exists()), None)


def download(chosen: str | PublishedSet, progress: Progress | None = None) -> Path:
    """Fetch a set unless it is there, and return its folder. Progress is in per cent.

    `PLANTLAB_MIRROR` names a server to use in place of the authors', with each set under its name.
    """
    wanted = published_set(chosen) if isinstance(chosen, str) else chosen
    if folder := downloaded(wanted.name):
        return folder
    report = progress or (lambda done, total: None)
    folder, parts = own_folder() / wanted.name, own_folder() / ".downloads" / wanted.name
    with locked(parts.with_suffix(".lock")):
        if not folder.exists():
            parts.mkdir(exist_ok=True)
            _fetch_all(wanted, parts, report)
            with staged(folder) as draft:
                for remote in wanted.files:
                    _install(remote, parts / remote.name, draft, lambda *_: report(95, 100))
                write_about(draft, wanted.about)
                _check_whole(wanted, draft, parts, lambda *_: report(98, 100))
        shutil.rmtree(parts, ignore_errors=True)
    return folder


def address_of(wanted: PublishedSet) -> str:
    mirror = os.environ.get("PLANTLAB_MIRROR")
    return f"{mirror.rstrip('/')}/{wanted.name}/" if mirror else wanted.address


def _fetch_all(wanted: PublishedSet, parts: Path, report: Progress) -> None:
    import requests

    from plantlab.data.fetching import fetch

    count, total = len(wanted.files), wanted.megabytes * 10**6
    with requests.Session() as session:
        for done, remote in enumerate(wanted.files):

            def on_bytes(size: int, done: int = done) -> None:
                report(int(90 * (done + min(1, size * count / total)) / count), 100)

            url, target = address_of(wanted) + remote.path, parts / remote.name
            fetch(session, url, target, sha256=remote.sha256, max_bytes=4 * total, report=on_bytes)


def _install(remote: Remote, file: Path, draft: Path, report: Progress) -> None:
    if not remote.images:
        shutil.copyfile(file, draft / remote.name)
        return
    try:
        with file.open("rb") as archive:
            names = unpack(archive, remote.name, draft / archive_name(file), report)
        if (found := sum(name.lower().endswith(SUFFIXES) for name in names)) < remote.images:
            raise PlantlabError(f"{remote.name} holds {found} images, not {remote.images}.")
    except DiskError:
        raise
    except PlantlabError as error:
        file.unlink()
        raise PlantlabError(f"The download is not as published, so run it again. {error}") from error


def _check_whole(wanted: PublishedSet, draft: Path, parts: Path, report: Progress) -> None:
    from plantlab.data.opening import open_collection

    try:
        found = len(open_collection(draft, report))
    except PlantlabError:
        found = 0
    if found != wanted.images:
        shutil.rmtree(parts)
        raise PlantlabError(
            f"{wanted.name} has {found} readable images, not {wanted.images}. Download it again."
        )
