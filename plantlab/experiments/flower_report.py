"""A flower evaluation in words and tables, for the lab, the command line and the HTML report."""

import pandas as pd

from plantlab.data.collection import Collection
from plantlab.experiments.flowers import TOP_COLUMNS, FlowerEvaluation
from plantlab.experiments.report import Section, render
from plantlab.plots.flowers import recognition_figure

RECOGNITION = (
    "The paper's six approaches and its two baselines judge each photo by all the others, and count a hit "
    "when its species is among the K nearest images. The chosen method is trained and tested on separate "
    "photos, and counts K species."
)
NO_MASKS = (
    "There are no true masks to compare with. Put a PNG for each photo, with the flower in white, in a "
    "folder beside the collection that has the same name followed by -masks."
)
TABLES = {
    "recognition": (
        "Recognition",
        "Approach 1 uses the flower's shape, 2 its colour and 3 both; 4 adds the pistil's shape, 5 its "
        "colour and 6 both. The baselines are approximations. The time runs from file to description.",
    ),
    "species": ("By species", "The same rates for each species."),
    "weights": (
        "Weights",
        "How often each feature alone finds the species among five images, and its weight.",
    ),
    "outlines": (
        "Outlines",
        "Overlap with the true masks, and the share of the paper's edge points that lie over 3 pixels from "
        "the true edge, on the photo scaled to 400.",
    ),
}
_SHARES = {
    **{column: column.replace("_", " ").capitalize() for column in TOP_COLUMNS},
    "iou_under_0.9": "IoU under 0.9",
    "wrong_edge_points": "Wrong edge points",
    "photos_with_a_wrong_point": "Photos with a wrong point",
}
_NAMES = {"ms_a_photo": "CPU time a photo, ms", "mean_iou": "Mean IoU"}


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A table with plain headings, and shares as percentages."""
    shown = table.round(3).assign(**{name: (100 * table[name]).round(1) for name in _SHARES if name in table})
    names = _NAMES | {name: f"{heading}, %" for name, heading in _SHARES.items()}
    return shown.rename(columns=lambda name: names.get(name, name.capitalize()))


def report(result: FlowerEvaluation, collection: Collection, reproduce: str) -> str:
    """One HTML file that opens offline."""
    sections = [Section("Top 1 and top 5", figure=recognition_figure(result.recognition))]
    for name, (title, text) in TABLES.items():
        if len(table := getattr(result, name)):
            sections.append(Section(title, [text], readable(table)))
    if result.problems:
        sections.append(Section("Left out", result.problems))
    return render("Flower identification", collection, [RECOGNITION], reproduce, sections)
