"""Unpack ZIP and tar archives within limits, and only ever into their own folder."""

import hashlib
import os
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from plantlab.batch import Progress
from plantlab.data.listing import MAX_FILES, is_clutter
from plantlab.data.staging import locked, plain_disk_errors, staged
from plantlab.data.stored import read_stored, write_stored
from plantlab.errors import PlantlabError
from plantlab.files import cache_folder
from plantlab.images import MAX_FILE_BYTES, file_stamp

ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar")
MAX_UNPACKED_BYTES = 20 * 10**9
MAX_EXPANSION = 200  # photos hardly shrink, and uncompressed scans by tens of times
KEPT_ARCHIVES = 8
_SMALL_BYTES = 100 * 10**6  # any archive may unpack to this much
_ENTRIES, _INDEX_BYTES = 4, 5  # places in a ZIP's closing record
_MANIFEST = ".unpacked.json"


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def archive_name(path: Path) -> str:
    suffix = next((suffix for suffix in ARCHIVE_SUFFIXES if path.name.lower().endswith(suffix)), "")
    return path.name[: len(path.name) - len(suffix)]


def unpacked(archive: Path, progress: Progress | None = None) -> Path:
    """The archive's files in the cache, unpacked again if they are missing or changed."""
    if not archive.is_file():
        raise PlantlabError(f"{archive} is neither a folder nor an archive. Name one of those.")
    home = cache_folder() / "archives"
    folder = home / hashlib.sha256(repr((archive, file_stamp(archive))).encode()).hexdigest()[:24]
    with locked(home / ".lock"):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            with staged(folder) as draft, archive.open("rb") as file:
                files = unpack(file, archive.name, draft, progress)
                write_stored(draft / _MANIFEST, {"files": {name: file_stamp(draft / name) for name in files}})
            _trim(home)
    return folder


def unpack(
    archive: BinaryIO,
    name: str,
    folder: Path,
    progress: Progress | None = None,
    max_bytes: int = MAX_UNPACKED_BYTES,
) -> list[str]:
    """Write an archive's ordinary files under `folder` and return their paths. Links are left out."""
    packed = archive.seek(0, os.SEEK_END)
    max_bytes = min(max_bytes, max(_SMALL_BYTES, MAX_EXPANSION * packed))
    files = []
    try:
        for member in _members(archive, name, max_bytes):
            parts = _safe_parts(member.name, name)
            if parts and not any(map(is_clutter, parts)):
                _write(member, folder.joinpath(*parts), name)
                files.append("/".join(parts))
            if progress:
                progress(archive.tell() // 1000, packed // 1000 + 1)
    except PlantlabError:
        raise
    except Exception as error:  # each kind of compression has errors of its own
        raise PlantlabError(f"{name} is damaged or cut short ({error}). Copy or make it again.") from error
    return files


def _members(archive: BinaryIO, name: str, max_bytes: int) -> Iterator[_Member]:
    def check(count: int, total: int, largest: int) -> None:
        if count > MAX_FILES:
            raise PlantlabError(f"{name} holds more than {MAX_FILES:,} files. Split it.")
        if total > max_bytes or largest > MAX_FILE_BYTES:
            raise PlantlabError(
                f"{name} unpacks to more than its limit of {max_bytes // 10**6:,} MB in all and "
                f"{MAX_FILE_BYTES // 10**6} MB a file. Split it, or unpack it yourself and open the folder."
            )

    archive.seek(0)
    is_zip = archive.read(2) == b"PK"
    archive.seek(0)
    if is_zip:
        # Opening a ZIP reads its whole index, so the index's stated size is checked first.
        end = zipfile._EndRecData(archive)  # type: ignore[attr-defined]
        check(max(end[_ENTRIES], end[_INDEX_BYTES] // 200) if end else 0, 0, 0)
        with zipfile.ZipFile(archive) as zipped:
            entries = zipped.infolist()
            sizes = [entry.file_size for entry in entries]
            check(len(entries), sum(sizes), max(sizes, default=0))
            for entry in entries:
                if entry.flag_bits & 1:
                    raise PlantlabError(f"{name} needs a password. Unpack it yourself and open the folder.")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # Python unpacks the rarer methods without a bound on memory.
                    raise PlantlabError(f"{name} is compressed in an unusual way. Make an ordinary ZIP.")
                if not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16):
                    yield _Member(_zip_name(entry), entry.file_size, partial(zipped.open, entry))
        return
    if not tarfile.is_tarfile(archive):
        raise PlantlabError(f"{name} is not a ZIP or tar archive. Name an archive or a folder of photos.")
    with tarfile.open(fileobj=archive) as tar:
        total = 0
        for count, item in enumerate(tar, start=1):  # a tar has no index, so limits are checked on the way
            total += item.size
            check(count, total, item.size)
            if item.isfile():
                yield _Member(item.name, item.size, partial(tar.extractfile, item))
        tar.fileobj.read(2**20)  # the compressor checks its checksum only on reaching the end


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & 0x800:  # macOS and Info-ZIP write UTF-8 without saying so
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _safe_parts(path: str, archive: str) -> list[str]:
    parts = re.split(r"[/\\]", path)
    if ".." in parts or not parts[0] or re.fullmatch(r"[A-Za-z]:.*", parts[0]):
        raise PlantlabError(
            f"{archive} has an entry that points outside its folder: {path!r}. Make it again."
        )
    return [part.replace(":", "_") if os.name == "nt" else part for part in parts if part not in ("", ".")]


def _write(member: _Member, target: Path, archive: str) -> None:
    if target.exists():
        raise PlantlabError(f"{archive} holds two files called {member.name}. Rename one and make it again.")
    source = member.open()
    content = source.read(member.size + 1) if source else b""
    with plain_disk_errors(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)


def _is_whole(folder: Path) -> bool:
    with suppress(PlantlabError, OSError, KeyError, TypeError, AttributeError):
        files = read_stored(folder / _MANIFEST)["files"]
        return all(file_stamp(folder / name) == tuple(stamp) for name, stamp in files.items())
    return False


def _trim(home: Path) -> None:
    """Keep the last few archives unpacked, and no more than one archive may unpack to."""
    used = 0
    folders = sorted(filter(Path.is_dir, home.iterdir()), key=lambda folder: -folder.stat().st_mtime)
    for place, folder in enumerate(folders):
        used += sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        left_by_a_kill = folder.name.startswith(".")
        if left_by_a_kill or place >= KEPT_ARCHIVES or (place and used > MAX_UNPACKED_BYTES):
            shutil.rmtree(folder, ignore_errors=True)
