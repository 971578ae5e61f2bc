"""Generated scenes whose true masks are known."""

import cv2
import numpy as np

SHAPE = (600, 800)
GREEN = (60, 110, 45)


def blade(centre=(400, 300), length=330, width=170, angle=25, teeth=0.03):
    """A pointed, toothed blade."""
    along = np.linspace(-1, 1, 300)
    half = width / 2 * (1 - along**2) ** 0.8 * (1 + teeth * np.sin(70 * along))
    points = np.r_[along * length / 2 + 1j * half, (along * length / 2 - 1j * half)[::-1]]
    points = points * np.exp(1j * np.radians(angle)) + complex(*centre)
    return (
        cv2.fillPoly(np.zeros(SHAPE, np.uint8), [np.c_[points.real, points.imag].round().astype(int)], 1) > 0
    )


def line(start, end, width):
    return cv2.line(np.zeros(SHAPE, np.uint8), start, end, 1, width) > 0


def rectangle(centre, size, angle=0):
    corners = cv2.boxPoints((centre, size, angle)).astype(int)
    return cv2.fillPoly(np.zeros(SHAPE, np.uint8), [corners], 1) > 0


def shrunk(mask, pixels):
    return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3) > pixels


def scene(layers, paper=(240, 238, 232), shadow_of=None, uneven=0.0):
    """Paint (mask, colour) layers on paper, then add light, lens blur and noise."""
    picture = np.full((*SHAPE, 3), paper, np.float32)
    if shadow_of is not None:
        shade = cv2.GaussianBlur(np.roll(shadow_of, (22, 16), (0, 1)).astype(np.float32), None, 7)
        picture *= 1 - 0.45 * shade[..., None]
    for mask, colour in layers:
        picture[mask] = colour
    rows, columns = np.indices(SHAPE)
    picture *= 1 - uneven * (((rows - 100) ** 2 + (columns - 150) ** 2) / 680_000)[..., None]
    picture = cv2.GaussianBlur(picture, None, 0.8) + np.random.default_rng(0).normal(0, 2.5, picture.shape)
    return picture.clip(0, 255).astype(np.uint8)


def ruler(colour):
    ticks = np.logical_or.reduce([line((x, 535), (x, 550), 1) for x in range(70, 740, 10)])
    return [(rectangle((400, 560), (700, 52)), colour), (ticks, (20, 20, 20))]


def colour_card(frame):
    colours = [(170, 50, 50), (70, 150, 70), (50, 60, 150), (230, 200, 30), (115, 80, 65), (90, 110, 65)]
    patches = [
        (rectangle((665 + 80 * (i % 2), 60 + 80 * (i // 2)), (68, 68)), c) for i, c in enumerate(colours)
    ]
    return [(rectangle((705, 140), (175, 255)), (25, 25, 25))] * frame + patches


def label():
    ink = np.zeros(SHAPE, np.uint8)
    cv2.rectangle(ink, (20, 20), (250, 130), 1, 2)
    cv2.putText(ink, "No. 1204", (35, 85), cv2.FONT_HERSHEY_SIMPLEX, 1.3, 1, 3)
    return [(ink > 0, (30, 30, 60))]


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()
