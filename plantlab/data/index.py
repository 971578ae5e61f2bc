"""Check each image once and remember its digest, size and EXIF facts, so that reopening is quick."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from plantlab.batch import Progress, run_batch
from plantlab.data.records import Record
from plantlab.data.stored import read_stored, write_stored
from plantlab.data.values import iso_date
from plantlab.errors import PlantlabError
from plantlab.files import cache_folder, visitors_folder
from plantlab.images import Photo, file_stamp

MAX_INDEXES = 100
_CHUNK = 32  # files a task: most take less time than handing a task to a thread
_ENDINGS = (b"\xff\xd9", b"IEND\xaeB`\x82")  # of a whole JPEG and a whole PNG


class Facts(NamedTuple):
    size: int
    modified: int
    digest: str
    rows: int
    columns: int
    exif: Record


def index_images(
    root: Path, paths: dict[str, Path], progress: Progress | None = None
) -> dict[str, Facts | PlantlabError]:
    """The facts of each file, or why it is no image. Only new and changed files are read."""
    store = _store(root)
    known = _load(store)
    found: dict[str, Facts | PlantlabError] = {}
    for file in paths.keys() & known.keys():
        with suppress(OSError):
            if known[file][:2] == file_stamp(paths[file]):
                found[file] = known[file]
    new = [file for file in paths if file not in found]
    chunks = [[Photo(paths[file], file) for file in new[i : i + _CHUNK]] for i in range(0, len(new), _CHUNK)]

    def report(done: int, _chunks: int) -> None:
        if progress:
            progress(min(done * _CHUNK, len(new)), len(new))

    for outcomes in run_batch(_inspect_all, chunks, report) if chunks else []:
        if isinstance(outcomes, PlantlabError):
            raise outcomes
        found.update(outcomes)
    good = {file: facts for file, facts in found.items() if isinstance(facts, Facts)}
    if good != known:
        _save(store, good)
    return found


def inspect(photo: Photo) -> Facts:
    content = photo.file_bytes()
    stamp = file_stamp(photo.path) if photo.path else (len(content), 0)
    loaded = Photo(content, photo.name)
    rows, columns = loaded.shape
    if not content.endswith(_ENDINGS):  # decoding is the only other way to tell that it is whole
        loaded.pixels(max_side=64)
    with loaded.opened() as image:
        return Facts(*stamp, loaded.digest, rows, columns, _exif_record(image))


def _inspect_all(photos: list[Photo]) -> dict[str, Facts | PlantlabError]:
    outcomes: dict[str, Facts | PlantlabError] = {}
    for photo in photos:
        try:
            outcomes[photo.name] = inspect(photo)
        except (PlantlabError, OSError) as error:
            outcomes[photo.name] = PlantlabError(str(error))
    return outcomes


def _exif_record(image: Image.Image) -> Record:
    record: Record = {}
    with suppress(Exception):  # broken EXIF does not spoil the picture
        exif = Image.Image.getexif(image)
        if taken := iso_date(str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal))):
            record["date"] = taken
        gps, tag = exif.get_ifd(ExifTags.IFD.GPSInfo), ExifTags.GPS
        latitude = _degrees(gps[tag.GPSLatitude], gps.get(tag.GPSLatitudeRef))
        longitude = _degrees(gps[tag.GPSLongitude], gps.get(tag.GPSLongitudeRef))
        # A camera with no fix writes zeros.
        if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):
            record.update(latitude=latitude, longitude=longitude)
    return record


def _degrees(parts: tuple[float, ...], hemisphere: object) -> float:
    degrees = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -degrees if str(hemisphere).upper().startswith(("S", "W")) else degrees


def _store(root: Path) -> Path:
    if root.is_relative_to(visitors_folder()):  # it holds coordinates, so it must leave with the visitor
        return root / ".index" / "index.json"
    return cache_folder() / "indexes" / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.json"


def _checksum(files: dict[str, Facts]) -> str:
    return hashlib.sha256(repr(files).encode()).hexdigest()


def _load(store: Path) -> dict[str, Facts]:
    with suppress(PlantlabError, KeyError, TypeError, AttributeError):
        stored = read_stored(store)
        files = {file: Facts(*facts) for file, facts in stored["files"].items()}
        if stored["checksum"] == _checksum(files):
            return files
    return {}


def _save(store: Path, files: dict[str, Facts]) -> None:
    with suppress(PlantlabError, OSError):  # a full or read-only disk costs speed, not the answer
        write_stored(store, {"checksum": _checksum(files), "files": files}, durable=False)
        for old in sorted(store.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[MAX_INDEXES:]:
            old.unlink()
