"""Separate whatever lies on a sheet of paper from the paper and its shadows."""

from dataclasses import dataclass

import cv2
import numpy as np

from plantlab.compiled import kernel
from plantlab.leaf.background import departures, fit_paper, sketch_of
from plantlab.leaf.masks import filled, outlines, quantile

_PAPER, _OBJECT = 1, 2
_FAINTEST = 0.24
_COLOURED_PAPER = 60  # levels between its strongest and weakest channel
_CLEAR_HUE = 25  # CIELAB units


@dataclass(frozen=True)
class Foreground:
    mask: np.ndarray
    departure: np.ndarray
    """How far each pixel is from the paper's colour, with 1 for a typical object."""
    sheet: np.ndarray
    """Where the sheet is; beyond it lies the table."""
    clutter: float
    """The share of the background that plain paper does not explain."""


def find_foreground(image: np.ndarray, sensitivity: float = 1.0) -> Foreground:
    """A higher `sensitivity` takes in fainter things."""
    sketch = sketch_of(image)
    sheet, paper, bare = _find_sheet(sketch)
    overall, _, tint = departures(sketch, paper)
    tint_noise = quantile(tint[bare], 0.9)
    size = image.shape[1::-1]
    whole_sheet = cv2.resize(sheet.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
    departure, shade, tint = departures(image, paper)
    sample = whole_sheet[::6, ::6] if whole_sheet[::6, ::6].any() else np.s_[0]
    level, object_tint = _typical_object(departure[::6, ::6][sample], tint[::6, ::6][sample])
    level /= sensitivity
    coloured = max(0.045, 3 * tint_noise, 0.5 * object_tint) / sensitivity
    # The more a leaf differs by colour, the deeper a colourless shadow may be without being taken for it.
    darkest_shadow = level * float(np.interp(object_tint / level, [0.1, 0.2], [0.8, 1.3]))
    steps = cv2.convertScaleAbs(departure, alpha=100 / level)
    ridges = cv2.morphologyEx(steps, cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))
    markers = _markers(departure, shade, tint, ridges, level, coloured, darkest_shadow)
    # Leaves end sharply and shadows fade, so doubtful pixels go to the side they can reach without a step.
    cv2.watershed(image, markers)
    departure /= level
    mask = (markers == _OBJECT) | ((markers < 0) & (departure > 0.6))
    mask = _settled_by_hue(mask, image, paper) & whole_sheet
    around = sheet & ~cv2.dilate(cv2.resize(mask.view(np.uint8), sheet.shape[::-1]), None).view(bool)
    clutter = float(np.mean(overall[around] > 0.2)) if around.any() else 1.0
    return Foreground(mask, departure, whole_sheet, clutter)


def _settled_by_hue(mask: np.ndarray, image: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """On coloured paper, move the edge to where the colour is half way from the paper's to the object's."""
    if np.ptp(cv2.mean(paper)[:3]) < _COLOURED_PAPER:
        return mask
    bare = cv2.resize(cv2.cvtColor(paper, cv2.COLOR_RGB2Lab), image.shape[1::-1])
    _, red_green, yellow_blue = cv2.split(cv2.absdiff(cv2.cvtColor(image, cv2.COLOR_RGB2Lab), bare))
    change = cv2.magnitude(red_green.astype(np.float32), yellow_blue.astype(np.float32))
    usual = quantile(change[::3, ::3][mask[::3, ::3]])
    if usual < _CLEAR_HUE:
        return mask
    core, near = (
        move(mask.view(np.uint8), None, iterations=4).view(bool) for move in (cv2.erode, cv2.dilate)
    )
    return core | (near & (change > usual / 2))


def _typical_object(departure: np.ndarray, tint: np.ndarray) -> tuple[float, float]:
    """The median departure and tint of what stands out, by Otsu's split."""
    steps = np.minimum(departure * 100, 255).astype(np.uint8)
    above = steps >= min(cv2.threshold(steps, 0, 1, cv2.THRESH_OTSU)[0] + 1, steps.max())
    return min(max(quantile(departure[above]), _FAINTEST), 1.2), quantile(tint[above])


@kernel
def _markers(
    departure: np.ndarray,
    shade: np.ndarray,
    tint: np.ndarray,
    ridges: np.ndarray,
    level: float,
    coloured: float,
    darkest_shadow: float,
) -> np.ndarray:
    """What is surely object, surely paper, or 0 for doubtful. Ridges are thin lines: stalks and needles."""
    markers = np.empty(departure.shape, np.int32)
    dark, faint = np.float32(darkest_shadow), np.float32(0.3 * level)
    vivid, pale = np.float32(coloured), np.float32(coloured / 2)
    for row in range(departure.shape[0]):
        for column in range(departure.shape[1]):
            # Shadows pick up a little colour, the more the deeper they are.
            colour = tint[row, column] - np.float32(0.1) * abs(shade[row, column])
            is_object = (departure[row, column] > dark) | (colour > vivid) | (ridges[row, column] > 30)
            is_paper = (departure[row, column] < faint) & (colour < pale)
            markers[row, column] = max(_OBJECT * is_object, _PAPER * is_paper)
    return markers


def _find_sheet(sketch: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sheet, its fitted colour and its bare pixels. It may lie on a table."""
    frame = np.ones(sketch.shape[:2], bool)
    surface, bare = fit_paper(sketch, frame)
    for level in (0.15, 0.35, 0.7):
        solid = cv2.morphologyEx(
            (departures(sketch, surface)[0] > level).view(np.uint8), cv2.MORPH_OPEN, None
        )
        pieces = outlines(solid)
        if not pieces or cv2.contourArea(pieces[0]) < 0.15 * frame.size or not _is_straight_sided(pieces[0]):
            continue
        sheet = cv2.erode(
            filled([cv2.convexHull(pieces[0])], frame.shape).view(np.uint8), None, iterations=2
        ).view(bool)
        if not sheet.any():
            continue
        paper, bare_sheet = fit_paper(sketch, sheet)
        lying = sheet & (departures(sketch, paper)[0] > 0.3)
        if lying.sum() > 0.003 * sheet.sum() and bare_sheet.sum() > 0.25 * sheet.sum():
            return sheet, paper, bare_sheet
    return frame, surface, bare


def _is_straight_sided(contour: np.ndarray) -> bool:
    """Whether the piece is a quadrilateral, perhaps with corners cut off by the frame."""
    hull = cv2.convexHull(contour)
    if len(hull) <= 4:
        return cv2.contourArea(contour) > 0.9 * cv2.contourArea(hull)
    corners = cv2.approxPolyN(hull, 4)
    return bool(cv2.contourArea(contour) > 0.92 * cv2.contourArea(corners))
