"""Small files and collections for the tests."""

import io
import zipfile

import numpy as np
from PIL import Image


def picture(seed=0, rows=24, columns=32):
    """Smooth, so that it survives lossy formats, and unlike itself when turned or mirrored."""
    coarse = np.random.default_rng(seed).integers(40, 216, (2, 3, 3), dtype=np.uint8)
    return np.array(Image.fromarray(coarse).resize((columns, rows), Image.Resampling.BILINEAR))


def encoded(image, image_format="JPEG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(buffer, image_format, **options)
    return buffer.getvalue()


def contents(files):
    """Bytes by name. A list of names stands for that many different photos."""
    files = files if isinstance(files, dict) else dict.fromkeys(files)
    return {
        name: encoded(picture(seed)) if value is None else value.encode() if isinstance(value, str) else value
        for seed, (name, value) in enumerate(files.items())
    }


def folder_of(root, files):
    for name, content in contents(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents(files).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def labels(collection, column="species"):
    return dict(zip(collection.table["file"], collection.table[column], strict=True))


def problems(collection):
    return collection.problems.groupby("file")["problem"].agg(" ".join).to_dict()


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
