"""Practice leaves: generated scans of nine kinds, from several plants on each of two sides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from plantlab.data.practice.folder import Specimen, practice_folder
from plantlab.data.practice.leaf_painting import Surface, scan
from plantlab.data.practice.leaf_shapes import Form, draw_form
from plantlab.errors import PlantlabError

VERSION = 3

# Beech, elm and laurel are look-alikes, so that no variant of the classifier is always right.
KINDS: dict[str, tuple[Form, Surface]] = {
    "Practice beech": (Form(teeth=9, tooth_size=0.006, side_veins=9), Surface()),
    "Practice elm": (Form(teeth=18, tooth_size=0.014, side_veins=12), Surface(quilting=0.9, roughness=0.05)),
    "Practice laurel": (
        Form(half_width=0.28, teeth=9, tooth_size=0.006),
        Surface(green=(42, 88, 46), vein_contrast=0.4, mesh_contrast=0.07, mottling=1.0),
    ),
    "Practice lime": (
        Form(half_width=0.44, base_taper=0.45, notch=0.85, teeth=32, tooth_size=0.016, stalk=0.4),
        Surface(green=(78, 126, 52), mesh_size=1.15),
    ),
    "Practice maple": (
        Form("palmate", 0.23, 0.9, 0.95, teeth=6, tooth_size=0.04, side_veins=5, stalk=0.55),
        Surface(green=(84, 120, 44), quilting=0.3),
    ),
    "Practice oak": (
        Form(base_taper=0.8, tip_taper=0.75, lobe_depth=0.6, side_veins=5, stalk=0.08),
        Surface(green=(66, 98, 40), mesh_size=0.85, quilting=0.3),
    ),
    "Practice plantain": (
        Form("parallel", half_width=0.28, base_taper=0.75, tip_taper=0.8, stalk=0.25),
        Surface(green=(74, 122, 62), vein_contrast=0.45, mesh_size=1.2, quilting=0.7),
    ),
    "Practice rowan": (
        Form("compound", 0.16, 0.55, 0.7, teeth=11, tooth_size=0.03, side_veins=5, stalk=0.2),
        Surface(green=(56, 104, 54), vein_contrast=0.4, mesh_size=0.8),
    ),
    "Practice willow": (
        Form(half_width=0.11, tip_taper=1.1, teeth=36, tooth_size=0.006, side_veins=13, stalk=0.08),
        Surface(green=(88, 122, 74), vein_contrast=0.45, mesh_size=0.8, quilting=0.25),
    ),
}


@dataclass(frozen=True)
class _Leaf:
    kind: str
    north: bool
    plant: int
    number: int


def practice_leaves(
    seed: int = 0,
    site_effect: float = 0.0,
    scanner_effect: float = 0.0,
    *,
    kinds: Sequence[str] = tuple(KINDS),
    plants_a_side: int = 5,
    leaves_a_plant: int = 2,
) -> Path:
    """Return a folder of generated leaf scans with a specimen sheet, drawing it on first use.

    Parameters
    ----------
    site_effect
        From 0 to 1: how much northern plants really differ, by a finer and stronger net of
        veins, a rougher surface and deeper teeth.
    scanner_effect
        From 0 to 1: how much blur, grain and streaking "scanner B" adds. Above 0 it makes every
        northern scan. The leaves themselves do not change.
    """
    if not (0 <= site_effect <= 1 and 0 <= scanner_effect <= 1):
        raise PlantlabError("The site effect and the scanner effect must be between 0 and 1.")
    if not kinds or not set(kinds) <= set(KINDS):
        raise PlantlabError(f"Choose kinds of practice leaves from: {', '.join(KINDS)}.")
    if seed < 0 or min(plants_a_side, leaves_a_plant) < 1:
        raise PlantlabError("Give a seed of 0 or more, and at least one plant and one leaf.")
    grid = product(kinds, (True, False), range(plants_a_side), range(leaves_a_plant))
    leaves = [_Leaf(*place) for place in grid]
    return practice_folder(
        "practice-leaves",
        (VERSION, seed, float(site_effect), float(scanner_effect), leaves),
        leaves,
        lambda leaf: _specimen(leaf, seed, site_effect * leaf.north, scanner_effect * leaf.north),
    )


def _specimen(leaf: _Leaf, seed: int, site_effect: float, wear: float) -> Specimen:
    plant_key = [seed, list(KINDS).index(leaf.kind), leaf.north, leaf.plant]
    of_plant = np.random.default_rng([*plant_key, 0])
    of_leaf = np.random.default_rng([*plant_key, 1 + leaf.number])

    # Leaves of one plant are more alike than leaves of two, as on real trees.
    form, surface = _varied(*KINDS[leaf.kind], 1.0, of_plant)
    form, surface = _varied(form, surface, 0.35, of_leaf)
    form = replace(form, tooth_size=form.tooth_size * (1 + 0.6 * site_effect))
    surface = replace(
        surface,
        mesh_size=surface.mesh_size * (1 - 0.4 * site_effect),
        mesh_contrast=surface.mesh_contrast + 0.2 * site_effect,
        roughness=surface.roughness + 0.06 * site_effect,
    )

    side = "north" if leaf.north else "south"
    plant = f"{leaf.kind.split()[-1]}-{side}-{leaf.plant + 1}"
    row = {
        "file": f"{leaf.kind}/{plant}-{leaf.number + 1}.jpg",
        "species": leaf.kind,
        "plant": plant,
        "site": side,
        "latitude": round((48.6 if leaf.north else 43.6) + of_plant.uniform(0, 1.2), 4),
        "longitude": round(of_plant.uniform(0.5, 5.0), 4),
        "photographer": "scanner B" if wear else "scanner A",
    }
    return Specimen(scan(draw_form(form, of_leaf), surface, wear, of_leaf), row)


def _varied(form: Form, surface: Surface, amount: float, random: np.random.Generator) -> tuple[Form, Surface]:
    def near(value: float, spread: float) -> float:
        return float(value * random.lognormal(0, spread * amount))

    red, green, blue = surface.green
    brightness = near(1, 0.1)
    return replace(
        form,
        half_width=near(form.half_width, 0.09),
        base_taper=near(form.base_taper, 0.1),
        tip_taper=near(form.tip_taper, 0.1),
        teeth=near(form.teeth, 0.15),
        tooth_size=near(form.tooth_size, 0.25),
        side_veins=near(form.side_veins, 0.1),
        stalk=near(form.stalk, 0.2),
    ), replace(
        surface,
        green=(near(red, 0.12) * brightness, green * brightness, near(blue, 0.1) * brightness),
        vein_contrast=near(surface.vein_contrast, 0.18),
        mesh_size=near(surface.mesh_size, 0.1),
        mesh_contrast=near(surface.mesh_contrast, 0.18),
        quilting=near(surface.quilting, 0.25),
        roughness=near(surface.roughness, 0.25),
        mottling=near(surface.mottling, 0.25),
    )
