"""Feed seeded damaged files to the readers, under a cap on memory and time. Any other error ends the run.

Run `python -m tests.data.damaging ROUNDS` for a longer search than the tests make.
"""

import io
import json
import random
import resource
import signal
import sys
import tarfile
import tempfile
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from plantlab import PlantlabError
from plantlab.data.archives import unpack
from plantlab.data.clef import read_clef
from plantlab.data.index import inspect
from plantlab.data.sheets import read_sheet, sheet_records
from plantlab.images import Photo
from tests.data.making import encoded, picture, zip_of
from tests.data.test_sheets import PLAIN, workbook

MEMORY_BYTES = 2 * 2**30
CPU_SECONDS_A_FILE = 10
XML = """<?xml version="1.0" encoding="UTF-8"?><Image><Date>06/07/10</Date><Genus>Acer</Genus>
<Species>campestre</Species><Latitude>43.5</Latitude><Longitude>3.25</Longitude></Image>"""
SPLICES = [
    b"\xff" * 4,
    bytes(4),
    b"\x7f\xff\xff\xff",
    b"9" * 400,
    b'"',
    b"\n",
    b"<",
    b"1e999",
    b"../",
    b"nan",
]


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 6])):
        # Headers lie near the start, and an archive's index near the end.
        near = rng.choice([min(len(content), 200), len(content)])
        place = rng.randrange(near) if rng.random() < 0.8 else len(content) - 1 - rng.randrange(near)
        splice = rng.choice([rng.randbytes(1), rng.randbytes(1), rng.choice(SPLICES)])
        content[place : place + rng.choice([len(splice)] * 4 + [0, 40, 10**9])] = splice
    return bytes(content)


def damaged_inside(content, rng):
    """A sound ZIP with one damaged member, which gets past the checksums."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(sorted(name for name in files if "theme" not in name))
    return zip_of(files | {name: damaged(files[name], rng)})


def read_photo(path):
    photo = Photo.of(path)
    assert photo.pixels(16).dtype == np.uint8
    assert photo.pixels().shape[2] == 3
    inspect(photo)


def read_rows(path):
    sheet_records(path.parent, read_sheet(path, path.name), ["img/a.jpg", "img/b.jpg"], [])


def read_archive(path):
    with path.open("rb") as file, tempfile.TemporaryDirectory(dir=path.parent) as folder:
        unpack(file, path.name, Path(folder))
    assert list(path.parent.iterdir()) == [path]


def tar_of(compression):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("Chêne/a.jpg")
    entry.size = 300
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        archive.addfile(entry, io.BytesIO(bytes(300)))
    return buffer.getvalue()


def samples():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (43.0, 1.0, 2.0), 3: "E", 4: (3.0, 4.0, 5.0)}
    for image_format in ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "HEIF"):
        yield "image", read_photo, encoded(picture(), image_format, exif=exif.tobytes()), damaged
    yield "image", read_photo, encoded(picture(), "TIFF", compression="tiff_lzw"), damaged
    for content in (PLAIN.encode(), PLAIN.encode("utf-16"), workbook()):
        yield "sheet", read_rows, content, damaged
    yield "sheet", read_rows, workbook(), damaged_inside
    yield "xml", lambda path: read_clef(path, path.name), XML.encode(), damaged
    yield "xml", lambda path: read_clef(path, path.name), XML.replace("Acer", "Acer " * 90).encode(), damaged
    for content in (zip_of(["ash/a.jpg", "Chêne/b.jpg"]), tar_of(""), tar_of("gz"), tar_of("bz2")):
        yield "archive", read_archive, content, damaged


def main(rounds):
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "damaged"
        for number, (reader, read, content, damage) in enumerate(samples()):
            for seed in range(rounds):
                path.write_bytes(damage(content, random.Random(seed)))
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_A_FILE)  # its signal ends the process
                try:
                    read(path)
                    outcomes[f"{reader} read"] += 1
                except PlantlabError as error:
                    assert not isinstance(error.__cause__, MemoryError), (number, seed)
                    outcomes[f"{reader} refused"] += 1
                except Exception as error:
                    error.add_note(f"sample {number}, seed {seed}")
                    raise
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(int(sys.argv[1]))
