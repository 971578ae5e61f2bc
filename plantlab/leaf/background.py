"""The paper behind a leaf: its colour under uneven light, and how each pixel departs from it."""

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from plantlab.compiled import kernel
from plantlab.leaf.masks import quantile

SKETCH_SIDE = 72
_GLARE = np.float32(16)  # added to every colour, so that the hue of black paper is not mere noise
_DIMMEST_PAPER = np.float32(200)
_COLOUR_WEIGHT = np.float32(3.5)


def sketch_of(image: np.ndarray) -> np.ndarray:
    """A few thousand of the image's pixels: enough to fit the paper."""
    scale = min(1.0, SKETCH_SIDE / max(image.shape[:2]))
    size = [max(2, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(cv2.resize(image, (2 * size[0], 2 * size[1])), size, interpolation=cv2.INTER_AREA)


def fit_paper(sketch: np.ndarray, sheet: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sketch as it would look with nothing on the `sheet`, and the pixels that are bare paper.

    A smooth surface starts from the commonest colour along the sheet's rim and spreads to whatever fits it.
    """
    inner = cv2.erode(sheet.view(np.uint8), np.ones((7, 7), np.uint8), borderValue=0).view(bool)
    rim = sheet & ~inner
    colours = sketch.reshape(-1, 3).astype(np.float32)
    samples = sketch[rim][:: rim.sum() // 80 + 1].astype(np.float32)
    alike = cdist(samples, samples, "cityblock") < 60
    # A leaf that fills the frame can hold more of the rim than its paper does; lightness breaks the tie.
    start = samples[np.argmax(alike.sum(1) * (samples.max(1) + 60) ** 2)]
    bare = rim.ravel() & (np.abs(colours - start) @ np.ones(3, np.float32) < 90)
    terms = _polynomials(*sheet.shape)
    for count in (3, 6, 6, 10, 15, 15):
        known = terms[:count] * bare
        stiffness = np.diag([1e-6] + [2e-4] * (count - 1)) * bare.sum() + 1e-9 * np.eye(count)
        surface = terms[:count].T @ np.linalg.solve(known @ known.T + stiffness, known @ colours).astype(
            np.float32
        )
        paper = np.clip(surface, 0, 255).astype(np.uint8).reshape(sketch.shape)
        departure = departures(sketch, paper)[0].ravel()
        usual = quantile(departure[bare])
        bare = sheet.ravel() & (departure < np.clip(4 * usual, 0.1, 0.25))
    return paper, bare.reshape(sheet.shape)


def _polynomials(rows: int, columns: int) -> np.ndarray:
    """The 15 powers of row and column up to the fourth degree, lowest degrees first, at every pixel."""
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in (rows, columns))
    powers = np.array([(i, degree - i) for degree in range(5) for i in range(degree + 1)], np.float32)
    return ((down ** powers[:, :1])[:, :, None] * (across ** powers[:, 1:])[:, None]).reshape(15, -1)


def departures(image: np.ndarray, paper: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per pixel: overall departure from the paper, darkening, and colour that no shadow explains.

    `paper` may be smaller than the image. All three are shares of its brightness.
    A shadow darkens without colouring, so colour counts for more.
    """
    found = np.empty((3, *image.shape[:2]), np.float32)
    size = image.shape[1::-1]
    planes = [*cv2.split(image), *(cv2.resize(plane, size) for plane in cv2.split(paper))]
    _departures(*(plane.ravel() for plane in planes), *found.reshape(3, -1))
    return found[0], found[1], found[2]


@kernel
def _departures(
    red: np.ndarray,
    green: np.ndarray,
    blue: np.ndarray,
    paper_red: np.ndarray,
    paper_green: np.ndarray,
    paper_blue: np.ndarray,
    overall: np.ndarray,
    shade: np.ndarray,
    tint: np.ndarray,
) -> None:
    for at in range(len(red)):
        r, g, b = np.float32(red[at]), np.float32(green[at]), np.float32(blue[at])
        pr, pg, pb = np.float32(paper_red[at]), np.float32(paper_green[at]), np.float32(paper_blue[at])
        dr, dg, db = pr - r, pg - g, pb - b
        pr, pg, pb = pr + _GLARE, pg + _GLARE, pb + _GLARE
        brightness = np.sqrt(pr * pr + pg * pg + pb * pb)
        unit = np.float32(1) / max(brightness, _DIMMEST_PAPER)
        along = (dr * pr + dg * pg + db * pb) / brightness
        aside = dr * dr + dg * dg + db * db - along * along
        # Coloured paper lights its own shadows, so they lie between dimming it and taking grey away from it.
        grey_along = (pr + pg + pb) / brightness
        grey_aside = np.sqrt(max(np.float32(3) - grey_along * grey_along, np.float32(1e-3)))
        deepening = (dr + dg + db - along * grey_along) / grey_aside
        explained = max(min(deepening, np.float32(1.5) * along * grey_aside / grey_along), np.float32(0))
        across = np.sqrt(max(aside - explained * (deepening + deepening - explained), np.float32(0)))
        shade[at], tint[at] = along * unit, across * unit
        overall[at] = np.sqrt(along * along + _COLOUR_WEIGHT * _COLOUR_WEIGHT * across * across) * unit
