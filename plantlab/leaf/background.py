"""The paper behind a leaf: its colour under uneven light, and how each pixel departs from it."""

import cv2
import numpy as np

from plantlab.compiled import kernel

SKETCH_SIDE = 96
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
    samples = sketch[rim][:: rim.sum() // 120 + 1].astype(np.float32)
    alike = np.abs(samples[:, None] - samples).sum(2) < 60
    # A leaf that fills the frame can hold more of the rim than its paper does; lightness breaks the tie.
    start = samples[np.argmax(alike.sum(1) * (samples.max(1) + 60) ** 2)]
    bare = rim.ravel() & (np.abs(colours - start).sum(1) < 90)
    rows, columns = np.indices(sheet.shape, np.float32).reshape(2, -1)
    y, x = 2 * rows / sheet.shape[0] - 1, 2 * columns / sheet.shape[1] - 1
    powers = [(i, degree - i) for degree in range(5) for i in range(degree + 1)]
    ys, xs = np.vander(y, 5, True).T.astype(np.float32), np.vander(x, 5, True).T.astype(np.float32)
    terms = np.stack([ys[i] * xs[j] for i, j in powers])
    for count in (3, 6, 6, 10, 15, 15):
        known = terms[:count] * bare
        stiffness = np.diag([1e-6] + [2e-4] * (count - 1)) * bare.sum() + 1e-9 * np.eye(count)
        surface = terms[:count].T @ np.linalg.solve(known @ known.T + stiffness, known @ colours).astype(
            np.float32
        )
        paper = np.clip(surface, 0, 255).astype(np.uint8).reshape(sketch.shape)
        departure = departures(sketch, paper)[0].ravel()
        usual = np.median(departure[bare]) if bare.any() else 0
        bare = sheet.ravel() & (departure < np.clip(4 * usual, 0.1, 0.25))
    return paper, bare.reshape(sheet.shape)


@kernel
def departures(image: np.ndarray, paper: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per pixel: overall departure from the paper, darkening, and the change of colour that no shadow explains.

    All are shares of the paper's brightness. A shadow darkens without colouring, so colour counts for more.
    """
    seen, bare = image.ravel(), paper.ravel()
    count = seen.size // 3
    overall, shade, tint = (
        np.empty(count, np.float32),
        np.empty(count, np.float32),
        np.empty(count, np.float32),
    )
    for at in range(count):
        r, g, b = np.float32(seen[3 * at]), np.float32(seen[3 * at + 1]), np.float32(seen[3 * at + 2])
        pr, pg, pb = np.float32(bare[3 * at]), np.float32(bare[3 * at + 1]), np.float32(bare[3 * at + 2])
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
    shape = image.shape[:2]
    return overall.reshape(shape), shade.reshape(shape), tint.reshape(shape)
