"""Turning a generated leaf's drawing into what looks like a scan."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.data.practice.leaf_shapes import Curve, Drawing

SIDE = 384
Layer = NDArray[Any]

_FINE = 2  # Lines are drawn this many times too large, so that veins can be thinner than a pixel.
_FRACTION_BITS = 4
_VEIN_COLOUR = (178.0, 196.0, 112.0)
_SPOT_COLOUR = (214.0, 204.0, 96.0)
_BLEMISH_COLOUR = (104.0, 74.0, 38.0)


@dataclass(frozen=True)
class Surface:
    """The traits that give a leaf its colour and texture."""

    green: tuple[float, float, float] = (62.0, 108.0, 48.0)
    vein_contrast: float = 0.55
    mesh_size: float = 1.0
    mesh_contrast: float = 0.14
    quilting: float = 0.5
    roughness: float = 0.03
    mottling: float = 0.0


def scan(drawing: Drawing, surface: Surface, wear: float, random: np.random.Generator) -> NDArray[np.uint8]:
    """The leaf on paper. A scanner with `wear` above 0 adds blur, grain and streaks to everything."""
    drawing = _placed(drawing, random)
    blade = _coverage(drawing.blades, [])
    stalk = _coverage([], drawing.stalks)
    veins = _coverage([], drawing.veins, taper=0.75)
    leaf = _painted(veins, stalk, surface, random)

    cover = np.maximum(blade, stalk)
    shadow = np.roll(cv2.blur(cover, (7, 7)), (2, 2), axis=(0, 1))
    paper = random.uniform(238, 248) * (1 - 0.14 * shadow)
    image = cv2.blendLinear(leaf, cv2.merge([paper, paper, paper - 3]), cover, 1 - cover)

    image = cv2.GaussianBlur(image, (7, 7), random.uniform(0.4, 0.6) + wear)
    grain = random.standard_normal((SIDE, SIDE), dtype=np.float32) * (1.2 + 5 * wear)
    grain += 2 * wear * random.standard_normal(SIDE, dtype=np.float32) - 8 * wear
    return np.asarray((image + cv2.merge([grain] * 3)).clip(0, 255), np.uint8)


def _placed(drawing: Drawing, random: np.random.Generator) -> Drawing:
    """Lay the leaf roughly upright in the middle of the sheet, in pixels."""
    turn = np.exp(1j * random.normal(-np.pi / 2, 0.3))
    drawing = drawing.moved(turn, bend=random.normal(0, 0.12))
    points = np.concatenate(drawing.blades + [curve for curve, _ in drawing.stalks])
    low = complex(points.real.min(), points.imag.min())
    span = complex(np.ptp(points.real), np.ptp(points.imag))
    scale = SIDE * random.uniform(0.7, 0.92) / max(span.real, span.imag)
    return drawing.moved(scale, SIDE * (0.5 + 0.5j) - scale * (low + span / 2))


def _coverage(outlines: list[Curve], lines: list[tuple[Curve, float]], taper: float = 0) -> Layer:
    """How much of each pixel the shapes cover, from 0 to 1."""

    def fixed_point(curve: Curve) -> Layer:
        return (curve.view(float).reshape(-1, 2) * (_FINE << _FRACTION_BITS)).astype(np.int32)

    canvas = np.zeros((SIDE * _FINE, SIDE * _FINE), np.uint8)
    for outline in outlines:
        cv2.fillPoly(canvas, [fixed_point(outline)], 255, shift=_FRACTION_BITS)
    for curve, width in lines:
        points = fixed_point(curve)
        for share in (0.0, 0.35, 0.7):
            thickness = max(1, round(width * _FINE * (1 - taper * share) - 0.5))
            piece = points[int(share * len(points)) : int((share + 0.35) * len(points)) + 1]
            cv2.polylines(canvas, [piece], False, 255, thickness, shift=_FRACTION_BITS)
    return cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA) / np.float32(255)


def _painted(veins: Layer, stalk: Layer, surface: Surface, random: np.random.Generator) -> Layer:
    """The leaf's colour at every pixel of the sheet."""
    furrows = cv2.GaussianBlur(veins, (13, 13), 3.0)
    light = 1 + 0.06 * _noise(90, random) + surface.roughness * _noise(2.5, random)
    light += surface.quilting * (2 * (furrows - np.roll(furrows, (3, 2), axis=(0, 1))) - furrows)
    colour = cv2.merge([light * float(channel) for channel in surface.green])

    mesh = surface.mesh_contrast * _mesh(surface.mesh_size, random)
    colour = _tinted(colour, _VEIN_COLOUR, np.maximum(mesh, surface.vein_contrast * veins))
    if surface.mottling:
        spots = _noise(6, random) + 0.6 * _noise(22, random)
        colour = _tinted(colour, _SPOT_COLOUR, 2 * (spots - 2 + surface.mottling))
    colour = _tinted(colour, _BLEMISH_COLOUR, 2 * (_noise(9, random) - random.uniform(2.1, 3.2)))
    return _tinted(colour, (112.0, 124.0, 58.0), stalk)


def _tinted(colour: Layer, tint: tuple[float, float, float], amount: Layer) -> Layer:
    amount = amount.clip(0, 1)
    flat = cv2.merge([np.full((SIDE, SIDE), channel, np.float32) for channel in tint])
    return cv2.blendLinear(flat, colour, amount, 1 - amount)


def _noise(size: float, random: np.random.Generator) -> Layer:
    """Smooth noise with blobs about `size` pixels wide."""
    cells = int(SIDE / size) + 2
    coarse = random.standard_normal((cells, cells), dtype=np.float32)
    return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _mesh(size: float, random: np.random.Generator) -> Layer:
    """The net of finest veins: a random piece of one large net, turned and scaled."""
    net = _net()
    x, y = random.uniform(0, SIDE, 2)
    placement = cv2.getRotationMatrix2D((x, y), random.uniform(0, 360), float(size))
    return cv2.warpAffine(net, placement, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)


@cache
def _net() -> Layer:
    """The walls between the Voronoi cells of random points."""
    away_from_points = np.random.default_rng(0).random((2 * SIDE, 2 * SIDE)) > 1 / 90
    _, cells = cv2.distanceTransformWithLabels(away_from_points.astype(np.uint8), cv2.DIST_L2, 5)
    walls = (cells != np.roll(cells, 1, axis=0)) | (cells != np.roll(cells, 1, axis=1))
    return 1.5 * cv2.GaussianBlur(walls.astype(np.float32), (3, 3), 0.6)
