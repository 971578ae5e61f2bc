"""What a bin stands for, and what turning the picture does to the bins."""

from weakref import WeakKeyDictionary

import numpy as np

from plantlab import texture
from plantlab.explore.changes import turned
from plantlab.explore.measures import drift
from plantlab.explore.specimen import Specimen
from plantlab.plots.drawing import Drawing, panel, shaded, table
from plantlab.plots.style import ORANGE, YELLOW
from plantlab.plots.texture.patterns import CODE_COLOURS, CODES, bin_name, histogram_table, ring
from plantlab.plots.texture.pictures import layer, picture
from plantlab.texture import Circle

_upright: WeakKeyDictionary[Specimen, tuple[Specimen, str]] = WeakKeyDictionary()


def draw_bin(specimen: Specimen, circle: Circle, index: int, code: str = "sign") -> Drawing:
    """The histogram of "sign" or "magnitude" codes, one bin's pattern, and its pixels lit up."""
    maps, points = specimen.maps(circle), circle.points
    counts = texture.histograms(maps.counts).sum(0)[CODES.index(code)]
    lit = layer(getattr(maps, f"{code}_bin") == index, YELLOW, others=0.6)
    bits = texture.bin_pattern(index, points)
    if bits is None:
        drawn = ring(np.arange(points) % 2 == 0, CODE_COLOURS[code], "e.g.")
    else:
        drawn = ring(bits, CODE_COLOURS[code], str(bits @ 2 ** np.arange(points)))
    share = counts[index] / max(counts.sum(), 1)
    return Drawing(
        [
            panel(
                "histogram",
                f"The {code} histogram, in % of the pixels",
                histogram_table(counts, points, code, index, clickable=True),
                width=330,
            ),
            panel(
                "pattern",
                f"Bin {index}: {bin_name(index, points)}",
                drawn,
                note=_meaning(bits, code),
                width=140,
            ),
            panel(
                "picture",
                f"Its {counts[index]:,} pixels ({share:.1%})",
                picture(specimen, lit, height=640, grey=True, clickable=True),
                width=340,
            ),
        ]
    )


def _meaning(bits: np.ndarray | None, code: str) -> str:
    if bits is None:
        return "Every pattern with more than two changes shares this bin: thin lines, crossings and noise."
    share = bits.mean()
    if code == "magnitude":
        if share in (0, 1):
            return (
                "A strong change in every direction: a speck."
                if share
                else "No strong change: a smooth patch."
            )
        return "A strong change on the side of the ones, and little on the other."
    if share in (0, 1):
        return (
            "No sample is darker: a dark spot, or a flat area."
            if share
            else "All samples are darker: a bright spot."
        )
    if share < 0.35:
        return "Brighter in one narrow direction: a bright corner, or the end of a bright line."
    if share > 0.65:
        return "Darker in one narrow direction: a dark corner, or the end of a dark line."
    return "An edge or a slope, brighter on the side of the ones."


def draw_turn(specimen: Specimen, circle: Circle, degrees: float) -> Drawing:
    """The sign histogram and its Fourier magnitudes, before and after a turn."""

    if specimen not in _upright:
        _upright[specimen] = _turned_picture(specimen, 0)
    (before, first), (after, second), points = (
        _upright[specimen],
        _turned_picture(specimen, degrees),
        circle.points,
    )
    counts = np.stack([copy.histogram(circle)[0] for copy in (before, after)])
    plain, fourier = (texture.histogram_features(counts, points, kind) for kind in ("plain", "fourier"))
    fullest = int(plain[0, :-3].argmax())
    steps = degrees * points / 360
    moved = fullest - fullest % points + (fullest + round(steps)) % points
    shift = f"Every row has moved {steps:.3g} to the right, wrapping round. Drift: {drift(*plain):.1%}."
    magnitudes = fourier[:, :-3].reshape(2, points - 1, -1)

    def row(at: int, shown: str, title: str, marked: int, notes: tuple[str, str]) -> list[str]:
        name = ("before", "after")[at]
        histogram = histogram_table(counts[at], points, "sign", marked, peak=float(plain[:, :-3].max()))
        spectrum = _spectrum(magnitudes[at], magnitudes[0])
        return [
            panel(f"picture-{name}", title, shown, width=240),
            panel(f"histogram-{name}", f"Sign histogram {name}, in %", histogram, note=notes[0], width=400),
            panel(f"fourier-{name}", f"Fourier magnitudes {name}, in %", spectrum, note=notes[1], width=300),
        ]

    hints = ("Follow the outlined bin.", "u0 is a row's total; the others say how unevenly it is spread.")
    return Drawing(
        row(0, first, "Before", fullest, hints)
        + row(
            1, second, f"Turned {degrees:g}° anticlockwise", moved, (shift, f"Drift: {drift(*fourier):.1%}.")
        )
    )


def _turned_picture(specimen: Specimen, degrees: float) -> tuple[Specimen, str]:
    copy = turned(specimen, degrees)
    return copy, picture(copy, layer(copy.mask, YELLOW, opacity=0, others=0.35), height=260)


def _spectrum(magnitudes: np.ndarray, reference: np.ndarray) -> str:
    # The totals dwarf the rest, which a square root brings back into view.
    strengths = np.sqrt(magnitudes / max(reference.max(), 1e-6))
    rows = [
        (
            ones + 1,
            [shaded(f"{100 * value:.1f}", strengths[ones, u], ORANGE) for u, value in enumerate(values)],
        )
        for ones, values in enumerate(magnitudes)
    ]
    return table("ones", [f"u{u}" for u in range(magnitudes.shape[1])], rows)
