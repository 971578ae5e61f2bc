"""Pictures of any colour model and depth as 8-bit RGB, with transparency as white paper."""

import io
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from plantlab.errors import PlantlabError

Pixels: TypeAlias = NDArray[np.uint8]


def image_to_rgb(image: Image.Image, name: str) -> Pixels:
    if image.mode in ("I", "F"):
        return array_to_rgb(np.asarray(image), name)
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        inks, screen = io.BytesIO(profile), ImageCms.createProfile("sRGB")
        image = ImageCms.profileToProfile(image, inks, screen, outputMode="RGB") or image
    # Strip by strip, so that a large photo is held twice and not four times.
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    step = max(1, 2**18 // image.width)
    for top in range(0, image.height, step):
        strip = image.crop((0, top, image.width, min(top + step, image.height)))
        if not strip.mode.startswith("I;16"):  # Pillow's conversion would clip these to white
            mode = "RGBA" if strip.has_transparency_data else "RGB"
            strip = strip if strip.mode == mode else strip.convert(mode)
        pixels[top : top + step] = array_to_rgb(np.asarray(strip), name)
    return pixels


def array_to_rgb(array: NDArray[Any], name: str) -> Pixels:
    layers = array[..., None] if array.ndim == 2 else array
    if layers.ndim != 3 or layers.shape[2] > 4 or not array.size or array.dtype.kind not in "buif":
        raise PlantlabError(
            f"{name} has shape {array.shape} and type {array.dtype}, which is not a picture. "
            "Give numbers shaped (rows, columns) or (rows, columns, 3)."
        )
    layers = _eight_bits(layers, name)
    if layers.shape[2] in (2, 4):
        cutout = Image.fromarray(layers)
        paper = Image.new("RGB", cutout.size, "white")
        paper.paste(cutout.convert("RGB"), mask=cutout.getchannel("A"))
        return np.array(paper)
    return np.repeat(layers, 3, axis=2) if layers.shape[2] == 1 else np.ascontiguousarray(layers)


def _eight_bits(array: NDArray[Any], name: str) -> Pixels:
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        return (array >> 8).astype(np.uint8)
    low, high = float(array.min()), float(array.max())
    if not -0.5 < low <= high <= 65535:
        raise PlantlabError(f"{name} has values from {low:g} to {high:g}. Scale them to 0-1 or to 0-255.")
    # Resampling overshoots a little, so the ranges are told apart with some room.
    scale = 255 if array.dtype.kind in "bf" and high < 2 else 1 if high < 512 else 1 / 257
    return np.rint(array.astype(np.float32) * scale).clip(0, 255).astype(np.uint8)
