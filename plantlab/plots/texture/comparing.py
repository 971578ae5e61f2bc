"""Two pictures against each other, and the answers that follow."""

import pandas as pd

from plantlab.explore.measures import drift_by_scale
from plantlab.explore.pixels import telling_pixel
from plantlab.explore.specimen import Specimen
from plantlab.leaf.ffirst import Ffirst, regions
from plantlab.plots.drawing import Drawing, bar, panel, shaded, table, tag
from plantlab.plots.style import BORDER, GREEN, INTERIOR, ORANGE
from plantlab.plots.texture.pictures import layer, magnified, picture

REGION_COLOURS = {"interior": INTERIOR, "border": BORDER}
_STRONG_DRIFT = 0.3
_SPECIES_SHOWN = 5


def draw_changes(
    before: Specimen, after: Specimen, ffirst: Ffirst, answers: pd.DataFrame | None = None
) -> Drawing:
    """A specimen and its changed copy, their drift and, if given, the probabilities for each species."""
    place, panels = telling_pixel(before), []
    for name, specimen in (("before", before), ("after", after)):
        views = (
            picture(specimen, height=230, grey=True),
            magnified(specimen.grey, *place, 30, width=230, stretch=False),
        )
        panels.append(
            panel(
                name,
                f"{name.capitalize()}, whole and close up",
                tag("div", *views, class_="stack"),
                width=420,
            )
        )
    drifts = drift_by_scale(before, after, ffirst)
    note = f"Mean drift: {drifts.to_numpy().mean():.1%}."
    panels.append(panel("drift", "Drift at each radius, in %", _drift_table(drifts), note=note, width=420))
    if answers is not None:
        panels.append(panel("answer", "The answer", _probability_table(answers), width=420))
    return Drawing(panels)


def draw_pair(
    first: Specimen, second: Specimen, ffirst: Ffirst, scale: int = 3, relative: Specimen | None = None
) -> Drawing:
    """Two specimens with their regions at one scale, and their drift at every scale.

    `relative` is another leaf of the first one's species, which shows how much drift means nothing.
    """
    circle, panels = ffirst.circles[scale], []
    for name, specimen in (("first", first), ("second", second)):
        interior, border = regions(specimen.mask, circle.radius, circle.points)
        marks = layer(interior, INTERIOR, 0.35), layer(border, BORDER)
        share = border.sum() / max(specimen.mask.sum(), 1)
        note = f"At radius {circle.radius:.1f}, {share:.0%} of it is border."
        panels.append(
            panel(name, specimen.name, picture(specimen, *marks, height=380, grey=True), note=note, width=240)
        )
    drifts = drift_by_scale(first, second, ffirst)
    content = _drift_table(drifts, scale)
    note = f"They differ most in {_largest(drifts)}."
    if relative is not None:
        usual = drift_by_scale(first, relative, ffirst)
        content += tag("p", tag("b", "For comparison, from the first leaf to another of its species"))
        content += _drift_table(usual, scale)
        if (drifts > usual).any(axis=None):
            note = f"Beyond what one species varies, they differ most in {_largest(drifts - usual)}."
    return Drawing(
        [*panels, panel("drift", "Drift between them at each radius, in %", content, note=note, width=440)]
    )


def draw_fusion(probabilities: pd.DataFrame) -> Drawing:
    """`Decision.probabilities` for the likeliest species, with each column's winner outlined."""
    return Drawing([panel("fusion", "Probabilities", _probability_table(probabilities), width=600)])


def _largest(drifts: pd.DataFrame) -> str:
    row, column = divmod(int(drifts.to_numpy().argmax()), drifts.shape[1])
    region, code = drifts.index[row]
    return f"the {region}'s {code} codes at radius {drifts.columns[column]}"


def _drift_table(drifts: pd.DataFrame, scale: int | None = None) -> str:
    rows = [
        (
            f"{region} {code}",
            [
                shaded(
                    f"{100 * value:.1f}",
                    value / _STRONG_DRIFT,
                    ORANGE,
                    marked=at == scale,
                    pick=None if scale is None else at,
                )
                for at, value in enumerate(values)
            ],
        )
        for (region, code), values in zip(drifts.index, drifts.to_numpy(), strict=True)
    ]
    return table("radius", drifts.columns, rows, "22%")


def _probability_table(probabilities: pd.DataFrame) -> str:
    values = probabilities.to_numpy()
    winners = values.argmax(0)
    shown = sorted({*range(min(_SPECIES_SHOWN, len(values))), *winners})
    colours = [REGION_COLOURS.get(column, GREEN) for column in probabilities.columns]
    rows = [
        (
            probabilities.index[row],
            [bar(value, colours[at], marked=row == winners[at]) for at, value in enumerate(values[row])],
        )
        for row in shown
    ]
    return table("", probabilities.columns, rows, "28%")
