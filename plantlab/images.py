"""From a file, bytes or an array to an upright RGB picture."""

from __future__ import annotations

import hashlib
import io
import math
import os
import stat
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from plantlab.errors import PlantlabError
from plantlab.rgb import Pixels, array_to_rgb, image_to_rgb

ImageSource: TypeAlias = "str | os.PathLike[str] | bytes | BinaryIO | NDArray[Any] | Photo"
Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels; right and bottom lie just outside."""

MAX_PIXELS = 80_000_000
MAX_FILE_BYTES = 250_000_000  # a 600 dpi A4 scan as an uncompressed 16-bit TIFF is 209 MB
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "HEIF")
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp", ".heic", ".heif")

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)
# A class uploading at once, or a batch on many cores, would otherwise hold a full-size picture each.
_LARGE_PIXELS = 10_000_000
_large_decodes = threading.Semaphore(3)

pillow_heif.register_heif_opener()
# MAX_PIXELS is below the size at which Pillow warns, so the warning would only repeat our error.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(source: ImageSource) -> Pixels:
    """Read a path, bytes, binary file or array as upright uint8 RGB, (rows, columns, 3).

    The format is known by content. EXIF rotation is applied, 16 bits become 8, and
    transparency becomes white paper. Anything unreadable raises `PlantlabError`.
    """
    return Photo.of(source).pixels()


def jpeg_bytes(array: NDArray[Any], quality: int = 85) -> bytes:
    """Encode a picture as JPEG, the quickest form to send to a browser."""
    buffer = io.BytesIO()
    Image.fromarray(array_to_rgb(array, "The picture")).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def shrink(pixels: Pixels, max_side: int) -> Pixels:
    """Average a picture down so that neither side exceeds `max_side`; never enlarge it."""
    return _resized(pixels, _fitted((pixels.shape[0], pixels.shape[1]), max_side))


class Photo:
    """A cheap, picklable handle on one image. A file's pixels are decoded on request only."""

    def __init__(self, content: Path | bytes | Pixels, name: str) -> None:
        self.name = name
        self.path = content if isinstance(content, Path) else None
        self._content = content
        self._digest: tuple[tuple[int, int] | None, str] | None = None

    @classmethod
    def of(cls, source: ImageSource, name: str | None = None) -> Photo:
        """Wrap any image source; `name` is what messages call it."""
        if isinstance(source, Photo):
            return source
        if isinstance(source, str | os.PathLike):
            return cls(Path(source).expanduser().absolute(), name or os.fspath(source))
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(bytes(source), name or "The image")
        if isinstance(source, np.ndarray):
            name = name or "The array"
            if math.prod(source.shape[:2]) > MAX_PIXELS:
                raise PlantlabError(f"{name} {_cause_and_remedy(Image.DecompressionBombError())}")
            return cls(array_to_rgb(source, name), name)
        if isinstance(source, Image.Image):
            name = name or "The image"
            return cls(image_to_rgb(ImageOps.exif_transpose(source), name), name)
        if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
            if source.seekable():
                source.seek(0)
            name = name or str(getattr(source, "name", "The image"))
            return cls(source.read(MAX_FILE_BYTES + 1), name)
        raise PlantlabError(
            f"A {type(source).__name__} is not an image. "
            "Give a path, bytes, a file opened in binary mode, or an array."
        )

    @classmethod
    def indexed(cls, path: Path, name: str, stamp: tuple[int, int], digest: str) -> Photo:
        """A file whose digest is known to hold for as long as its `file_stamp` does."""
        photo = cls(path, name)
        photo._digest = (stamp, digest)
        return photo

    def __repr__(self) -> str:
        return f"Photo({self.name!r})"

    @property
    def digest(self) -> str:
        """SHA-256 of the content: equal for an upload and the file it came from."""
        with self._plain_errors():
            stamp = file_stamp(self.path) if self.path else None
            if self._digest is None or self._digest[0] != stamp:
                if isinstance(self._content, np.ndarray):
                    digest = hashlib.sha256(repr(self._content.shape).encode())
                    digest.update(self._content.data)
                else:
                    digest = hashlib.sha256(self.file_bytes())
                self._digest = (stamp, digest.hexdigest())
        return self._digest[1]

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of the upright picture, from the header alone."""
        if isinstance(self._content, np.ndarray):
            return self._content.shape[0], self._content.shape[1]
        with self.opened() as image:
            return image.size if _orientation(image) in _SIDEWAYS else image.size[::-1]

    def pixels(self, max_side: int | None = None) -> Pixels:
        """The upright RGB picture, averaged down if a side would exceed `max_side`."""
        if isinstance(self._content, np.ndarray):
            return self._content if max_side is None else shrink(self._content, max_side)
        with self.opened() as image:
            orientation = _orientation(image)
            rows, columns = _fitted((image.height, image.width), max_side)
            if (columns, rows) != image.size:
                image.draft(None, (columns, rows))  # JPEG decodes straight to 1/2, 1/4 or 1/8
            with _large_decodes if image.width * image.height > _LARGE_PIXELS else nullcontext():
                image.load()
                if orientation in _UPRIGHT:
                    image = image.transpose(_UPRIGHT[orientation])
                shape = (columns, rows) if orientation in _SIDEWAYS else (rows, columns)
                return _resized(image_to_rgb(image, self.name), shape)

    def file_bytes(self) -> bytes:
        """The file as it was given; an array is written as PNG."""
        if isinstance(self._content, np.ndarray):
            buffer = io.BytesIO()
            Image.fromarray(self._content).save(buffer, "PNG", compress_level=1)
            return buffer.getvalue()
        with self._plain_errors():
            self._check_file()
            return self._content.read_bytes() if isinstance(self._content, Path) else self._content

    @contextmanager
    def opened(self) -> Iterator[Image.Image]:
        """The Pillow image, within the limits and not yet decoded."""
        with self._plain_errors():
            self._check_file()
            with Image.open(self.path or io.BytesIO(self.file_bytes()), formats=FORMATS) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                yield image

    def _check_file(self) -> None:
        if self.path and not stat.S_ISREG(self.path.stat().st_mode):
            raise PlantlabError(f"{self.name} is not a file. Name one image.")
        size = self.path.stat().st_size if self.path else len(self._content)  # type: ignore[arg-type]
        if size == 0:
            raise PlantlabError(f"{self.name} is empty. Copy or save it again.")
        if size > MAX_FILE_BYTES:
            raise PlantlabError(
                f"{self.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Save it as JPEG."
            )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except PlantlabError:
            raise
        except Exception as error:  # decoders raise a dozen kinds of error on damaged files
            raise PlantlabError(f"{self.name} {_cause_and_remedy(error)}") from error


def file_stamp(path: Path) -> tuple[int, int]:
    """Size and modification time: while they stand, the content is taken to be the same."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _cause_and_remedy(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "does not exist. Check the name and the folder."
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read ({error.strerror}). Check the file and its permissions."
    if isinstance(error, UnidentifiedImageError):
        return "is not a readable JPEG, PNG, TIFF, WebP, BMP or HEIC image. Save it as one."
    if isinstance(error, Image.DecompressionBombError | Image.DecompressionBombWarning):
        return f"is over the limit of {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
    if isinstance(error, MemoryError):
        return "does not fit in the free memory. Save a smaller copy."
    return f"is damaged or cut short ({str(error).strip()}). Copy or save it again."


def _orientation(image: Image.Image) -> int:
    if image.format == "TIFF":  # Pillow turns these itself
        return 1
    try:
        # The base method reads the header only; PNG's own would decode the whole picture.
        return int(Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF is common and does not spoil the picture
        return 1


def _fitted(shape: tuple[int, int], max_side: int | None) -> tuple[int, int]:
    if max_side is None or max(shape) <= max_side:
        return shape
    scale = max_side / max(shape)
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def _resized(pixels: Pixels, shape: tuple[int, int]) -> Pixels:
    if pixels.shape[:2] == shape:
        return pixels
    import cv2  # slow to import, and most pictures need no resizing

    return np.asarray(cv2.resize(pixels, shape[::-1], interpolation=cv2.INTER_AREA), np.uint8)
