"""First stage of the cut-out: which parts of a small copy of the photo are the object."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from plantlab.cutout import colours
from plantlab.cutout.barrier import barrier_distance
from plantlab.cutout.labelling import Labelling
from plantlab.cutout.masks import Field, Mask, large_pieces
from plantlab.cutout.view import View

ROUNDS = 4
STEPS = 60
SMOOTHNESS = 10.0  # the evidence that pays for one pixel of boundary through flat colour
CERTAIN = 100.0
CAUTION = 0.7
CLEARLY_SHARPER = 0.85
SMALLEST_PIECE = 0.1  # of the largest piece
SEE_THROUGH = -1.5  # a hole with less mean evidence than this shows background, and stays open


@dataclass(frozen=True)
class Rough:
    mask: Mask
    colour_evidence: Field  # by colour bin
    blur: float
    """The boundary's mean cost: low if it runs along edges."""


def rough_cut(view: View, flower: bool, boxed: bool = True) -> Rough:
    """The object in a view. If not `boxed`, nobody drew the box, so it may be small and off centre."""
    lab = colours.to_lab(view.pixels)
    prior = _position_prior(view, lab, boxed) + _stroke_prior(view, lab)
    petals = petal_prior(lab) if flower else np.zeros_like(prior)
    prior += petals
    bins, sample = colours.colour_bins(lab), _surroundings(view, boxed)
    if boxed and view.rim.any():
        sample[view.rim] *= _rim_trust(view, bins, sample, petals)
    surroundings = colours.density(bins, sample)
    cut = partial(_cut, view, bins, surroundings, colours.boundary_costs(lab))
    generous = cut(prior)
    if not boxed:
        return generous
    # In a very loose box the prior lets background in, and the boundary then crosses flat colour.
    cautious = cut(prior - CAUTION)
    return cautious if cautious.blur < CLEARLY_SHARPER * generous.blur else generous


def _cut(
    view: View, bins: np.ndarray, surroundings: Field, costs: tuple[Field, Field], prior: Field
) -> Rough:
    """Alternate between learning the colours of both sides and cutting between them."""
    allowed = view.inside & ~view.dropped
    field = (allowed * (0.5 + 0.5 * np.tanh(1.5 * prior))).astype(np.float32)
    labelling = Labelling(field, *costs, allowed | view.kept)
    outside = surroundings
    for done in range(ROUNDS):
        if done:
            outside = (surroundings + colours.density(bins, (1 - field) * view.inside)) / 2
        table = colours.colour_evidence(colours.density(bins, field + 3 * view.kept), outside)
        evidence = table.take(bins) + prior
        evidence[~allowed] = -CERTAIN
        evidence[view.kept] = CERTAIN
        labelling.relax(evidence / SMOOTHNESS, STEPS)
    mask = _tidied(field > 0.5, evidence, view)
    crossed = np.append(costs[0][np.diff(mask, axis=1)], costs[1][np.diff(mask, axis=0)])
    return Rough(mask, table, float(crossed.mean()) if crossed.size else np.inf)


def _surroundings(view: View, boxed: bool) -> Field:
    """Weights for the sample of background: near the box, or along the frame where the box reaches it."""
    beyond = np.exp(-2 * (np.maximum(abs(view.x), abs(view.y)) - 1)) * ~view.inside
    # A flower may touch the middle of a side, but seldom a corner.
    corners = 2 * np.clip(3 * (view.radius - 1), 0.05, 1) * view.rim
    outskirts = 0 if boxed else 0.3 * np.clip(view.radius - 0.85, 0, 1)
    return (beyond + corners + outskirts + 3 * view.dropped).astype(np.float32)


def _rim_trust(view: View, bins: np.ndarray, sample: Field, petals: Field) -> Field:
    """An object cut by the frame lies on the rim too: doubt petal colours, and those common further in."""
    further_in = ((view.radius > 0.3) & (view.radius < 0.7)).astype(np.float32)
    around, within = (colours.density(bins, weights)[bins[view.rim]] for weights in (sample, further_in))
    return np.exp(-5 * np.clip(petals[view.rim] + 0.2, 0, 1)) * (around / (around + 3 * within) + 1e-3) ** 2


def _position_prior(view: View, lab: np.ndarray, boxed: bool) -> Field:
    """The object is central, and an edge separates it from the surroundings."""
    barrier = _colour_barrier(lab, ~view.inside | (view.rim & (view.radius > 1.15)))
    enclosed = np.minimum(barrier / (np.percentile(barrier[view.inside], 90 if boxed else 98) + 1e-3), 1)
    central = 1.3 - 2 * view.radius if boxed else -0.25 - view.radius
    return (central + enclosed - view.rim).astype(np.float32)


def petal_prior(lab: np.ndarray) -> Field:
    """Petals tend to be vivid or bright, and not the green of foliage."""
    lightness, red, yellow = cv2.split(lab.astype(np.float32) - np.array([0, 128, 128], np.float32))
    chroma, hue = cv2.cartToPolar(red, yellow, angleInDegrees=True)
    foliage = np.exp(-0.5 * np.minimum(((hue - 130) / 18) ** 2, 40)) * np.minimum(chroma / 15, 1)
    return np.minimum(np.maximum(chroma / 60, lightness / 230), 1) - 0.6 - foliage


def _stroke_prior(view: View, lab: np.ndarray) -> Field:
    """A stroke also claims the patch around it, up to the nearest edges."""
    prior = np.zeros(view.inside.shape, np.float32)
    for painted, sign in ((view.kept, 1), (view.dropped, -1)):
        if painted.any():
            distance = cv2.distanceTransform((~painted).view(np.uint8), cv2.DIST_L2, 3)
            reach = _colour_barrier(lab, painted) / 20 + distance / 25
            prior += sign * 12 * np.exp(-(np.minimum(reach, 5) ** 2))
    return prior


def _colour_barrier(lab: np.ndarray, seeds: Mask) -> Field:
    lightness, red, yellow = (
        barrier_distance(channel.astype(np.float32), seeds) for channel in cv2.split(lab)
    )
    return 0.2 * lightness + red + yellow


def _tidied(mask: Mask, evidence: Field, view: View) -> Mask:
    """Drop specks, and fill the holes that do not look like background: a dark centre, a spot, a bee."""
    gaps = np.pad(~large_pieces(mask, SMALLEST_PIECE, view.kept), 1, constant_values=True)
    count, holes = cv2.connectedComponents(gaps.view(np.uint8), connectivity=4)
    around, holes = holes[0, 0], holes[1:-1, 1:-1]
    sizes = np.bincount(holes.ravel(), minlength=count)
    fill = np.bincount(holes.ravel(), evidence.ravel(), count) > SEE_THROUGH * sizes
    # The middle of a sunflower is as dark as the shade behind it, but nobody sees through it.
    fill |= 2 * np.bincount(holes[view.radius < 0.3], minlength=count) > np.count_nonzero(view.radius < 0.3)
    fill[holes[view.dropped]] = False
    fill[around], fill[0] = False, True
    return fill[holes]
