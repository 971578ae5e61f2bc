"""Outlines and veins of generated leaves.

Points are complex numbers. A blade's base is at 0 and its tip at 1.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Curve = NDArray[Any]


@dataclass(frozen=True)
class Form:
    """The traits that give a leaf its outline and main veins. Lengths are shares of the blade."""

    habit: Literal["pinnate", "parallel", "palmate", "compound"] = "pinnate"
    half_width: float = 0.3
    base_taper: float = 0.65
    tip_taper: float = 0.95
    notch: float = 0.0
    teeth: float = 0.0
    tooth_size: float = 0.0
    lobe_depth: float = 0.0
    side_veins: float = 8.0
    stalk: float = 0.16


@dataclass(frozen=True)
class Drawing:
    """Filled outlines, and veins and stalks as curves with their width at the base."""

    blades: list[Curve]
    veins: list[tuple[Curve, float]]
    stalks: list[tuple[Curve, float]]

    def moved(self, factor: complex, shift: complex = 0, bend: float = 0.0) -> Drawing:
        """Bend sideways, turn and scale by `factor`, then shift."""

        def move(curve: Curve) -> Curve:
            return (curve + 1j * bend * (curve.real - 0.4) ** 2) * factor + shift

        return Drawing(
            [move(blade) for blade in self.blades],
            [(move(curve), width * abs(factor)) for curve, width in self.veins],
            [(move(curve), width * abs(factor)) for curve, width in self.stalks],
        )


def draw_form(form: Form, random: np.random.Generator) -> Drawing:
    """One leaf of this form, with its stalk."""
    if form.habit == "palmate":
        leaf = _palmate(form, random)
    elif form.habit == "compound":
        leaf = _compound(form, random)
    else:
        leaf = _blade(form, random)
    along = np.linspace(0, 1, 12)
    stalk = 0.04 - along * (form.stalk + 0.04) * (1 + 1j * random.normal(0, 0.2) * along)
    return replace(leaf, stalks=[*leaf.stalks, (stalk, 0.016)])


def _blade(form: Form, random: np.random.Generator) -> Drawing:
    along = (1 - np.cos(np.linspace(0, np.pi, 260))) / 2
    profile = along**form.base_taper * (1 - along) ** form.tip_taper
    pairs = round(form.side_veins)
    margins, veins = [], [(np.linspace(0, 0.98, 24) + 0j, 0.013)]
    for side in (1, -1):
        width = form.half_width * random.normal(1, 0.04) * profile / profile.max()
        width *= 1 + 0.025 * np.sin(random.uniform(6, 12) * along + random.uniform(0, 7))
        ends = (np.arange(pairs) + 0.75 + random.uniform(-0.2, 0.2)) / (pairs + 0.45)
        lobes = np.abs(np.cos(np.pi * (pairs + 0.45) * (along - ends[0]))) ** 0.6
        width *= 1 - form.lobe_depth * (1 - lobes)
        lean = 0.65 * width * (form.lobe_depth > 0)
        heart = form.notch * width * (1 - along) ** 3
        margin = along + lean * (1 - along) ** 0.25 - heart + 1j * side * width
        margins.append(_toothed(margin, form, side, random))
        if form.habit == "parallel":
            veins += [((along + 1j * side * width * k)[::8], 0.009) for k in (0.28, 0.55, 0.8)]
        else:
            for end in margin[np.searchsorted(along, ends)]:
                veins += _side_vein(end, random)
    return Drawing([np.concatenate([margins[0], margins[1][::-1]])], veins, [])


def _toothed(margin: Curve, form: Form, side: int, random: np.random.Generator) -> Curve:
    """Push the margin outwards in a saw-tooth that leans towards the tip."""
    step = np.gradient(margin)
    travelled = np.cumsum(np.abs(step)) / np.abs(step).sum()
    phase = form.teeth * travelled + random.random()
    height = random.uniform(0.6, 1.3, int(form.teeth) + 2)[phase.astype(int)]
    tooth = form.tooth_size * height * (phase % 1) * np.sin(np.pi * travelled).clip(0) ** 0.5
    return np.asarray(margin + tooth * (0.5 + 1j * side) * step / np.abs(step))


def _side_vein(end: complex, random: np.random.Generator) -> list[tuple[Curve, float]]:
    """A vein that arches from the midrib to `end` on the margin, and its two branches."""
    along = np.linspace(0, 0.96, 10)
    start = max(0.01, end.real - abs(end.imag) * random.normal(0.8, 0.04))
    vein = start + (end.real - start) * along**1.25 + 1j * end.imag * along
    turn = np.exp(0.7j * np.sign(end.imag))
    branches = [(vein[k] + (vein[k + 2] - vein[k]) * turn * along[::3], 0.003) for k in (4, 6)]
    return [(vein, 0.007), *branches]


def _palmate(form: Form, random: np.random.Generator) -> Drawing:
    lobes = [(1.75, 0.56), (-1.75, 0.56), (0.85, 0.86), (-0.85, 0.86), (0.0, 1.0)]
    return _joined(
        [
            _blade(form, random).moved(
                length * random.normal(1, 0.04) * np.exp(1j * random.normal(angle, 0.05))
            )
            for angle, length in lobes
        ]
    )


def _compound(form: Form, random: np.random.Generator) -> Drawing:
    leaflets = [_blade(form, random).moved(0.34, 0.7)]
    for place in np.linspace(0.06, 0.64, random.integers(4, 6)):
        for side in (1, -1):
            length = random.normal(0.37 - 0.4 * (place - 0.35) ** 2, 0.012)
            turn = np.exp(1j * side * random.normal(1.3 - 0.5 * place, 0.05))
            leaflets.append(_blade(form, random).moved(length * turn, place - 0.012 * turn))
    return replace(_joined(leaflets), stalks=[(np.linspace(0, 0.73, 16) + 0j, 0.013)])


def _joined(parts: list[Drawing]) -> Drawing:
    return Drawing(
        [blade for part in parts for blade in part.blades],
        [vein for part in parts for vein in part.veins],
        [],
    )
