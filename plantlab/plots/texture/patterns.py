"""A pattern as a ring of bits, and a histogram of patterns as a table."""

from functools import cache

import numpy as np

from plantlab import texture
from plantlab.plots.drawing import shaded, svg, table, tag
from plantlab.plots.style import GREEN, PURPLE

CODES = ("sign", "magnitude")
CODE_COLOURS = {"sign": GREEN, "magnitude": PURPLE}
_SPECIAL = ("all zeros", "all ones", "not uniform")


def bin_name(index: int, points: int) -> str:
    row, rotation = divmod(index, points)
    if row == points - 1:
        return _SPECIAL[rotation]
    return f"{row + 1} {'ones' if row else 'one'}, rotation {rotation}"


def ring(bits: np.ndarray, colour: str, middle: str) -> str:
    """Bits round a circle, anticlockwise from the right, with the neighbours' numbers outside."""
    size = min(13.0, 130 / len(bits))
    shapes = [
        tag("circle", r=48, class_="thin", stroke="currentColor", opacity=0.2),
        tag("text", middle, font_size=22 if len(middle) < 4 else 15, font_weight=700),
    ]
    for p, ((y, x), bit) in enumerate(zip(texture.Circle(len(bits), 48).offsets, bits, strict=True)):
        shapes += [
            tag(
                "circle", cx=x, cy=y, r=size, fill=colour if bit else "#fff", stroke=colour, stroke_width=1.5
            ),
            tag(
                "text",
                str(int(bit)),
                x=x,
                y=y,
                font_size=1.15 * size,
                fill="#000",
                font_weight=700 if bit else 400,
            ),
            tag("text", str(p), x=1.46 * x, y=1.46 * y, font_size=9, opacity=0.7),
        ]
    label = "Bits " + "".join(str(int(bit)) for bit in bits)
    return svg((-78, -78, 156, 156), label, *shapes, style="max-width: 190px; margin: auto")


def histogram_table(
    counts: np.ndarray,
    points: int,
    code: str,
    marked: int | None = None,
    *,
    clickable: bool = False,
    peak: float | None = None,
) -> str:
    """Each bin's percentage of the pixels: a row for each number of ones, a column for each rotation.

    `peak` is the share that gets the strongest colour.
    """
    shares = texture.histogram_features(counts, points, "plain")
    peak = peak or max(float(shares[:-3].max()), 1e-6)

    def cell(index: int, label: str = "", span: int | None = None) -> str:
        return shaded(
            f"{_icon(index, points) if clickable else ''}{label}{100 * shares[index]:.1f}",
            shares[index] / peak,
            CODE_COLOURS[code],
            marked=index == marked,
            pick=index if clickable else None,
            colspan=span,
            title=f"Bin {index}: {bin_name(index, points)}; {counts[index]:,} pixels",
        )

    rows = [
        (str(row + 1), [cell(row * points + turn) for turn in range(points)]) for row in range(points - 1)
    ]
    spans = (points // 3, points // 3, points - 2 * (points // 3))
    rest = [cell(len(counts) - 3 + at, f"{name}<br>", spans[at]) for at, name in enumerate(_SPECIAL)]
    return table("ones", [f"r{turn}" for turn in range(points)], [*rows, ("", rest)])


@cache
def _icon(index: int, points: int) -> str:
    bits = texture.bin_pattern(index, points)
    if bits is None:
        return ""
    offsets, dots = texture.Circle(points, 8).offsets, []
    for chosen, opacity in ((~bits, 0.2), (bits, 1)):
        path = "".join(f"M{x:.1f} {y:.1f}h0" for y, x in offsets[chosen])
        dots.append(tag("path", d=path, opacity=opacity))
    width = min(5.0, 40 / points)
    return svg(
        (-11, -11, 22, 22), None, *dots, stroke="currentColor", stroke_width=width, stroke_linecap="round"
    )
