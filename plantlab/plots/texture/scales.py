"""The scale space, and how its overlapping descriptors absorb a zoom."""

from collections.abc import Sequence

import numpy as np

from plantlab.explore.measures import drift_by_zoom
from plantlab.explore.pixels import telling_pixel
from plantlab.explore.specimen import Specimen
from plantlab.leaf.ffirst import Ffirst
from plantlab.plots.drawing import Drawing, panel, shaded, svg, table, tag
from plantlab.plots.style import BLUE, GREY, ORANGE, PALETTE
from plantlab.plots.texture.pictures import magnified, outlined, picture
from plantlab.texture import Circle


def draw_scales(specimen: Specimen, ffirst: Ffirst, row: int, column: int) -> Drawing:
    """The sampling discs of the paper's figure 1, and the smoothed picture around a pixel at each radius."""
    circles = ffirst.circles
    widest = circles[-1].radius + circles[-1].disc_radius
    # The ratio of radii at which the discs of one scale just touch those of the next.
    touching = (1 + circles[0].disc_radius) / (1 - circles[0].disc_radius)
    count = int(np.log(circles[-1].radius * 1.01) / np.log(touching)) + 1
    coarse = [Circle(ffirst.points, touching**index) for index in range(count)]
    reach = int(1.5 * widest)
    frame = outlined("rect", x=column - reach, y=row - reach, width=2 * reach, height=2 * reach)
    tiles = [
        tag(
            "div",
            magnified(
                specimen.smoothed(circle),
                row,
                column,
                reach,
                outlined("circle", cx=column, cy=row, r=circle.radius),
            ),
            tag(
                "p",
                f"R = {circle.radius:.1f}<br>",
                f"σ = {circle.sigma:.2f}" if circle.sigma else "not smoothed",
            ),
        )
        for circle in circles
    ]
    return Drawing(
        [
            panel("picture", "Where to look", picture(specimen, frame, height=260, clickable=True)),
            panel(
                "coarse",
                "Earlier work: scales that touch",
                _discs(coarse, widest),
                note=f"Mäenpää and Pietikäinen: each radius is {touching:.2f} times the last.",
            ),
            panel(
                "discs",
                "Ffirst: scales that overlap",
                _discs(circles, widest),
                note=f"Each radius is {ffirst.radius_step:.2f} times the last. A sample averages a disc.",
            ),
            panel("smoothed", "What each scale sees", tag("div", *tiles, class_="row tiles"), width=1000),
        ]
    )


def _discs(circles: Sequence[Circle], widest: float) -> str:
    shapes = []
    for index, circle in reversed(list(enumerate(circles))):
        colour = PALETTE[index % len(PALETTE)]
        discs = (tag("circle", cx=x, cy=y, r=circle.disc_radius) for y, x in circle.offsets)
        shapes.append(
            tag("g", *discs, fill=colour, fill_opacity=0.3, stroke=colour, stroke_width=widest / 150)
        )
    half = 1.03 * widest
    return svg(
        (-half, -half, 2 * half, 2 * half),
        f"Discs of {len(circles)} scales",
        *shapes,
        style="max-width: 260px",
    )


def draw_zoom(specimen: Specimen, ffirst: Ffirst, zoom: float) -> Drawing:
    """Which scales each descriptor covers before and after one of `explore.ZOOMS`, and their drifts."""
    drifts = drift_by_zoom(specimen, ffirst)[zoom]
    best = np.unravel_index(drifts.argmin(), drifts.shape)
    rows = [
        (
            f"original {i + 1}",
            [
                shaded(f"{value:.1%}", value / max(drifts.max(), 1e-6), ORANGE, marked=(i, j) == best)
                for j, value in enumerate(values)
            ],
        )
        for i, values in enumerate(drifts)
    ]
    row, column = telling_pixel(specimen)
    rings = (outlined("circle", cx=column, cy=row, r=circle.radius / zoom) for circle in ffirst.circles[1::2])
    close_up = magnified(specimen.grey, row, column, round(24 / zoom), *rings, width=240)
    return Drawing(
        [
            panel(
                "zoomed", f"Zoomed {zoom:g} times", close_up, note="The circles keep their size.", width=200
            ),
            panel(
                "ladder",
                "The sizes on the specimen that each descriptor covers",
                _ladder(ffirst, zoom, (int(best[0]), int(best[1]))),
                note="Numbers are radii in each picture's own pixels. Those in line see the same detail.",
                width=460,
            ),
            panel(
                "matches",
                "Drift between descriptors",
                table("", [f"zoomed {j + 1}" for j in range(len(drifts))], rows, "6em"),
                note=f"The closest pair is original {best[0] + 1} and zoomed {best[1] + 1}, at "
                f"{drifts.min():.1%}. With the first descriptor alone, it would be {drifts[0, 0]:.1%}.",
                width=300,
            ),
        ]
    )


def _ladder(ffirst: Ffirst, zoom: float, best: tuple[int, int]) -> str:
    step, line = 40, 22
    shift = -np.log(zoom) / np.log(ffirst.radius_step)
    block = line * (ffirst.descriptors + 1) + 12
    shapes = []
    for at, (name, offset) in enumerate((("original", 0), ("zoomed", shift))):
        left, top = step * (2.2 + offset), at * block
        for index, circle in enumerate(ffirst.circles):
            x = left + step * (index + 0.5)
            shapes.append(tag("text", f"{circle.radius:.1f}", x=x, y=top + line / 2, font_size=13))
        for index in range(ffirst.descriptors):
            x, y, width = left + step * index, top + line * (index + 1), step * ffirst.scales
            chosen = index == best[at]
            colours = {"fill": BLUE if chosen else GREY, "fill_opacity": 1 if chosen else 0.25}
            shapes += [
                tag("rect", x=x, y=y, width=width, height=line - 3, rx=4, **colours),
                tag(
                    "text",
                    f"{name} {index + 1}",
                    x=x + width / 2,
                    y=y + line / 2 - 2,
                    font_size=13,
                    fill="#fff" if chosen else None,
                ),
            ]
    box = (0, 0, step * (len(ffirst.circles) + 4.4), 2 * block)
    return svg(box, f"Descriptors before and after a zoom of {zoom:g}", *shapes, style="max-width: 640px")
