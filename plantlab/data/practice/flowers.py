"""Generated flowers with exact masks, for trying the lab without data and for testing outlines."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.data.practice.folder import Specimen, practice_folder

Colour = tuple[int, int, int]
PHOTOS_A_KIND = 10
_OVERSAMPLING = 2


@dataclass(frozen=True)
class Kind:
    """An invented species. Lengths are in petal lengths."""

    petals: int
    petal_width: float
    widest_at: float
    tip: Colour
    base: Colour
    centre: Colour
    centre_radius: float
    spots: int = 0


KINDS = {
    "Practice daisy": Kind(17, 0.10, 0.70, (246, 246, 240), (222, 224, 214), (240, 190, 30), 0.26),
    "Practice anemone": Kind(6, 0.30, 0.62, (243, 240, 244), (226, 220, 226), (190, 200, 70), 0.15),
    "Practice buttercup": Kind(5, 0.42, 0.70, (250, 214, 24), (238, 184, 14), (170, 184, 44), 0.14),
    "Practice sunflower": Kind(21, 0.11, 0.60, (250, 200, 26), (236, 160, 16), (84, 50, 24), 0.42),
    "Practice poppy": Kind(4, 0.56, 0.68, (226, 48, 34), (176, 24, 26), (46, 30, 44), 0.17),
    "Practice lily": Kind(6, 0.19, 0.45, (244, 122, 36), (246, 166, 66), (196, 92, 30), 0.09, spots=14),
    "Practice aster": Kind(24, 0.07, 0.70, (160, 120, 220), (190, 166, 232), (240, 186, 40), 0.22),
    "Practice cosmos": Kind(8, 0.28, 0.76, (238, 130, 190), (196, 56, 136), (244, 196, 44), 0.16),
}


def practice_flowers(seed: int = 0) -> Path:
    """The folder of a generated collection of eight kinds, with a box for each photo."""

    def draw(job: tuple[int, str, int]) -> Specimen:
        place, species, number = job
        pixels, mask = draw_flower(KINDS[species], np.random.default_rng([seed, place, number]))
        left, top, width, height = cv2.boundingRect(cv2.dilate(mask.view(np.uint8), np.ones((25, 25))))
        box = {"left": left, "top": top, "right": left + width, "bottom": top + height}
        return Specimen(pixels, {"file": f"{species}/{number + 1:02}.jpg", "species": species, **box})

    jobs = [
        (place, species, number) for place, species in enumerate(KINDS) for number in range(PHOTOS_A_KIND)
    ]
    return practice_folder("practice-flowers", ("flowers/1", seed), jobs, draw)


def draw_flower(
    kind: Kind, random: np.random.Generator, shape: tuple[int, int] = (360, 480)
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """A photo of one flower among foliage, and the pixels that the flower covers by more than half."""
    canvas = np.zeros((shape[0] * _OVERSAMPLING, shape[1] * _OVERSAMPLING, 4), np.uint8)
    length = min(canvas.shape[:2]) * random.uniform(0.28, 0.40)
    centre = complex(*(np.array(canvas.shape[1::-1]) * random.uniform(0.43, 0.57, 2)))
    tilt, heading = random.uniform(0.78, 1), np.exp(2j * np.pi * random.random())

    def paint(outline: np.ndarray, colour: NDArray[np.float64]) -> None:
        points = centre + length * heading * (outline.real + 1j * tilt * outline.imag)
        corners = np.rint(np.column_stack([points.real, points.imag])).astype(np.int32)
        cv2.fillPoly(canvas, [corners], (*np.clip(colour, 0, 255).tolist(), 255))

    circle = np.exp(2j * np.pi * np.arange(32) / 32)
    for place in random.permutation(kind.petals):
        direction = np.exp(2j * np.pi * (place + random.normal(0, 0.07)) / kind.petals) * random.uniform(
            0.9, 1
        )
        light = random.uniform(0.88, 1.02)
        paint(direction * _petal(kind, 1.0), light * 0.86 * np.array(kind.tip))
        for reach in np.linspace(0.985, 0.2, 12):
            paint(
                direction * _petal(kind, reach),
                light * (reach * np.subtract(kind.tip, kind.base) + kind.base),
            )
        for _ in range(kind.spots):
            spot = complex(random.uniform(0.25, 0.65), random.uniform(-0.5, 0.5) * kind.petal_width)
            paint(direction * (spot + 0.014 * circle), np.array([96.0, 36, 24]))
    paint(kind.centre_radius * circle, np.array(kind.centre, float))
    for floret in range(70):
        spot = 0.92 * np.sqrt(floret / 70) * np.exp(2.39996j * floret)  # the golden angle
        paint(kind.centre_radius * (spot + 0.06 * circle), random.uniform(0.65, 1.2) * np.array(kind.centre))

    flower = cv2.resize(canvas, shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32)
    coverage = flower[..., 3:] / 255
    photo = cv2.GaussianBlur(flower[..., :3] + (1 - coverage) * _foliage(random, shape), (0, 0), 0.6)
    photo = photo * random.uniform(0.85, 1.05) + 3 * random.standard_normal(photo.shape, np.float32)
    return np.clip(photo, 0, 255).astype(np.uint8), coverage[..., 0] > 0.5


def _petal(kind: Kind, reach: float) -> NDArray[np.complex128]:
    along = (1 - np.cos(np.linspace(0, np.pi, 28))) / 2
    half_width = kind.petal_width * np.abs(np.sin(np.pi * along ** (-1 / np.log2(kind.widest_at)))) ** 0.6
    side = reach * (along + 1j * half_width * reach**0.5)
    return np.concatenate([side, side.conj()[::-1]])


def _foliage(random: np.random.Generator, shape: tuple[int, int]) -> NDArray[np.uint8]:
    """Leaves, dry grass and stones, more or less out of focus."""
    colours = np.array([(58, 110, 44), (96, 140, 60), (30, 62, 34), (112, 92, 58), (134, 136, 122)])
    ground = np.full((*shape, 3), (44, 56, 34), np.uint8)
    for colour in random.choice(colours, 130, p=(0.34, 0.24, 0.24, 0.12, 0.06)):
        centre, axes = random.random(2) * shape[::-1], random.uniform((0.1, 0.015), (0.4, 0.09)) * min(shape)
        leaf = (centre.tolist(), axes.tolist(), random.uniform(0, 180))
        cv2.ellipse(ground, leaf, (colour * random.uniform(0.7, 1.25)).tolist(), cv2.FILLED)
    return cv2.GaussianBlur(ground, (0, 0), random.uniform(0.8, 4))
