import hashlib
import io
import pickle
import struct
import zlib

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from plantlab import PlantlabError, read_image
from plantlab.images import Photo, jpeg_bytes
from tests.data.making import encoded, picture

PLAIN = picture(rows=64, columns=96)
GREY = PLAIN[..., 1]


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize(
    ("image_format", "tolerance"),
    [("PNG", 0), ("TIFF", 0), ("BMP", 0), ("JPEG", 2), ("WEBP", 2), ("HEIF", 2)],
)
def test_formats_are_known_by_content(tmp_path, image_format, tolerance):
    path = tmp_path / "misnamed.gif"
    path.write_bytes(encoded(PLAIN, image_format, **({"quality": 95} if tolerance else {})))
    pixels = read_image(path)
    assert pixels.dtype == np.uint8
    assert difference(pixels, PLAIN) <= tolerance


# How each EXIF orientation stores an upright picture, from the standard's table.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: a[::-1, ::-1],
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_exif_rotation(tmp_path, image_format):
    for orientation, stored in STORED.items():
        exif = Image.Exif()
        exif[0x0112] = orientation
        content = encoded(stored(PLAIN).copy(), image_format, exif=exif.tobytes())
        (tmp_path / "photo").write_bytes(content)
        for photo in (Photo.of(content), Photo.of(tmp_path / "photo")):
            assert photo.shape == (64, 96)
            assert difference(photo.pixels(), PLAIN) < 3
            assert difference(photo.pixels(48), PLAIN.reshape(32, 2, 48, 2, 3).mean((1, 3))) < 3


@pytest.mark.parametrize(
    "content",
    [
        encoded(GREY, "PNG"),
        encoded(GREY.astype(np.uint16) * 257, "PNG"),
        encoded(GREY.astype(np.uint16) * 257, "TIFF"),
        encoded((GREY.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
        encoded(GREY.astype(np.float32) / 255, "TIFF"),
        encoded(Image.fromarray(GREY).convert("P"), "BMP"),
    ],
    ids=["8-bit", "16-bit PNG", "16-bit TIFF", "big-endian", "float", "palette"],
)
def test_grey_of_any_depth(content):
    assert np.array_equal(read_image(content), np.dstack([GREY] * 3))


def test_cmyk_and_sixteen_bit_colour():
    inks = Image.frombytes("CMYK", (96, 64), np.dstack([255 - PLAIN, 0 * GREY]).tobytes())
    assert np.array_equal(read_image(encoded(inks, "TIFF")), PLAIN)
    assert difference(read_image(encoded(inks, "JPEG", quality=95)), PLAIN) < 2
    deep = io.BytesIO()
    tifffile.imwrite(deep, PLAIN.astype(np.uint16) * 257, photometric="rgb")
    assert np.array_equal(read_image(deep), PLAIN)


def test_transparency_is_white_paper():
    cutout = np.array([[[0, 0, 0, 0], [0, 100, 0, 255], [0, 0, 0, 51]]], np.uint8)
    expected = [[[255, 255, 255], [0, 100, 0], [204, 204, 204]]]
    assert read_image(encoded(cutout, "PNG")).tolist() == read_image(cutout).tolist() == expected
    palette = Image.frombytes("P", (2, 1), b"\0\1")
    palette.putpalette([0, 0, 0, 0, 100, 0])
    assert read_image(encoded(palette, "PNG", transparency=0)).tolist() == [expected[0][:2]]
    assert read_image(encoded(cutout[..., [1, 3]], "PNG"))[0, :, 0].tolist() == [255, 100, 204]


@pytest.mark.parametrize(
    "array", [PLAIN / 255, PLAIN.astype(float), PLAIN.astype(int), PLAIN * np.uint16(257)]
)
def test_arrays_in_the_usual_ranges(array):
    assert np.array_equal(read_image(array), PLAIN)


@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 200))
def test_small_copies_fit_and_keep_their_proportions(rows, columns, max_side):
    small = Photo.of(encoded(picture(0, rows, columns))).pixels(max_side)
    scale = min(1, max_side / max(rows, columns))
    assert max(small.shape[:2]) == min(max_side, max(rows, columns))
    assert small.shape[:2] == pytest.approx((rows * scale, columns * scale), abs=1)


def test_small_copies_are_averaged():
    stripes = np.tile(np.array([0, 200], np.uint8), (60, 30))
    assert (Photo.of(encoded(stripes, "PNG")).pixels(10) == 100).all()


@pytest.mark.parametrize(("size", "image_format"), [((8160, 6144), "JPEG"), ((4961, 7016), "TIFF")])
def test_a_phone_photo_and_an_a4_scan(size, image_format):
    image = Image.new("RGB", size, "white")
    image.paste((0, 128, 0), (size[0] // 2, size[1] // 2, *size))
    photo = Photo.of(encoded(image, image_format))
    assert photo.shape == size[::-1]
    for pixels in (photo.pixels(), photo.pixels(800)):
        assert difference(pixels[[0, -1], [0, -1]], np.array([[255, 255, 255], [0, 128, 0]])) < 2


def test_a_handle_follows_its_file_and_carries_no_pixels(tmp_path):
    path = tmp_path / "leaf.bmp"
    path.write_bytes(encoded(PLAIN, "BMP"))
    photo = Photo.of(path)
    photo.pixels()
    assert photo.digest == hashlib.sha256(path.read_bytes()).hexdigest() == Photo.of(path.read_bytes()).digest
    assert len(pickle.dumps(photo)) < 1000
    path.write_bytes(jpeg_bytes(PLAIN))
    assert photo.digest == hashlib.sha256(path.read_bytes()).hexdigest()


def png_claiming(side):
    content = bytearray(encoded(PLAIN, "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "is empty"),
        (b"just words", "not a readable JPEG"),
        (encoded(picture(0, 400, 400))[:2000], "cut short"),
        (png_claiming(9_000), "80 megapixels"),
        (png_claiming(100_000), "80 megapixels"),
        ("no/such/file.jpg", "does not exist"),
        (".", "not a file"),
        (np.zeros((3, 20, 20)), "not a picture"),
        (np.full((4, 4), np.nan), "values from nan"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_file_and_the_cause(source, cause):
    with pytest.raises(PlantlabError, match=f"my-leaf .*{cause}"):
        Photo.of(source, "my-leaf").pixels()
