"""Pictures inside drawings. Their coordinates are the specimen's own: x is a column and y a row."""

import io
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from plantlab.explore.specimen import Specimen
from plantlab.images import jpeg_bytes, shrink
from plantlab.plots.drawing import data_url, svg, tag
from plantlab.plots.style import YELLOW, rgb

_encoded: WeakKeyDictionary[Specimen, dict[tuple[int, bool], bytes]] = WeakKeyDictionary()


def picture(
    specimen: Specimen, *marks: str, height: int = 400, grey: bool = False, clickable: bool = False
) -> str:
    """The whole specimen, at most `height` pixels high, under any `marks`."""
    rows, columns = specimen.mask.shape
    side = min(800, round(1.5 * height * max(1, columns / rows)))
    encoded = _encoded.setdefault(specimen, {})
    if (side, grey) not in encoded:
        encoded[side, grey] = jpeg_bytes(shrink(specimen.grey if grey else specimen.pixels, side), 80)
    return svg(
        (-0.5, -0.5, columns, rows),
        specimen.name,
        _image(encoded[side, grey], "jpeg", 0, 0, (rows, columns)),
        *marks,
        class_="photo",
        style=f"width: {height * columns / rows:.0f}px",
        data_pixels=f"{rows} {columns}" if clickable else None,
    )


def magnified(
    grey: np.ndarray,
    row: int,
    column: int,
    reach: int,
    *marks: str,
    width: int = 320,
    stretch: bool = True,
    clickable: bool = False,
) -> str:
    """The pixels within `reach` of one pixel, as squares. `stretch` raises their contrast."""
    steps, side = np.arange(-reach, reach + 1), 2 * reach + 1
    # As for the descriptor, the picture repeats its edge.
    patch = grey.take(row + steps, 0, mode="clip").take(column + steps, 1, mode="clip").astype(np.float32)
    if stretch:
        patch = 128 + (patch - (patch.max() + patch.min()) / 2) * 215 / max(float(np.ptp(patch)), 20)
    content = _png(Image.fromarray(patch.astype(np.uint8)))
    return svg(
        (column - reach - 0.5, row - reach - 0.5, side, side),
        f"The pixels around row {row}, column {column}",
        _image(content, "png", row - reach, column - reach, (side, side), "crisp"),
        *marks,
        class_="photo",
        style=f"width: {width}px",
        data_pixels="{} {}".format(*grey.shape) if clickable else None,
    )


def layer(chosen: np.ndarray, colour: str, opacity: float = 1, others: float = 0) -> str:
    """A mark that paints the `chosen` pixels, and darkens the rest by `others`."""
    image = Image.fromarray(chosen.view(np.uint8))
    image.putpalette([0, 0, 0, round(255 * others), *rgb(colour), round(255 * opacity)], "RGBA")
    return _image(_png(image), "png", 0, 0, chosen.shape, "layer")


def outlined(shape: str, colour: str = YELLOW, **place: object) -> str:
    """A thin shape with a dark edge, which shows on any picture."""
    return "".join(
        tag(shape, class_="thin", stroke=stroke, stroke_width=width, **place)
        for stroke, width in (("#000", 3.5), (colour, 1.8))
    )


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _image(
    content: bytes, kind: str, top: int, left: int, shape: tuple[int, ...], style: str | None = None
) -> str:
    return tag(
        "image",
        href=data_url(content, kind),
        x=left - 0.5,
        y=top - 0.5,
        width=shape[1],
        height=shape[0],
        preserveAspectRatio="none",
        class_=style,
    )
