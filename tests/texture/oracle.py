"""The leaf paper's equations, transcribed plainly in double precision. Shares no code with the package."""

import math

import numpy as np
from scipy import ndimage


def offsets(points, radius):
    angles = [2 * math.pi * p / points for p in range(points)]
    return [(round(-radius * math.sin(angle), 9), round(radius * math.cos(angle), 9)) for angle in angles]


def smoothed(grey, points, radius):
    sigma = radius * math.sin(math.pi / points) / 1.96
    return (
        ndimage.gaussian_filter(grey.astype(float), sigma, mode="nearest")
        if sigma > 0.6
        else grey.astype(float)
    )


def bits(grey, mask, points, radius):
    """Sign and magnitude bits (equations 1, 5 and 6) of each leaf pixel, and whether it is interior."""
    image, (rows, columns) = smoothed(grey, points, radius), np.nonzero(mask)
    differences, interior = [], np.ones(len(rows), bool)
    for down, right in offsets(points, radius):
        neighbour = ndimage.map_coordinates(image, [rows + down, columns + right], order=1, mode="nearest")
        differences.append(neighbour - image[rows, columns])
        nearest = [rows + round(down), columns + round(right)]
        interior &= ndimage.map_coordinates(mask.astype(int), nearest, order=0, mode="grid-constant") == 1
    differences = np.array(differences).T
    return differences >= -0.001, abs(differences) > abs(differences).mean(axis=0), interior


def fourier_features(patterns, points):
    """Equations 3 and 4 on rows of bits."""

    def share(pattern):
        return (patterns == pattern).all(axis=1).sum() / max(len(patterns), 1)

    features, uniform = [], 0
    for ones in range(1, points):
        row = [share([(p - turn) % points < ones for p in range(points)]) for turn in range(points)]
        uniform += sum(row)
        for u in range(points // 2 + 1):
            features.append(abs(sum(h * np.exp(-2j * math.pi * u * r / points) for r, h in enumerate(row))))
    constant = [share([False] * points), share([True] * points)]
    return [*features, *constant, (len(patterns) > 0) - uniform - sum(constant)]


def describe(grey, mask, points=8, scales=6, descriptors=3, step=2**0.5):
    """Algorithm 1, for each region of section 4."""
    found = {region: [[] for _ in range(descriptors)] for region in ("whole", "interior", "border")}
    for scale in range(descriptors + scales - 1):
        sign, magnitude, interior = bits(grey, mask, points, step**scale)
        for region, chosen in (("whole", slice(None)), ("interior", interior), ("border", ~interior)):
            features = fourier_features(sign[chosen], points) + fourier_features(magnitude[chosen], points)
            for index in range(descriptors):
                if index <= scale < index + scales:
                    found[region][index] += features
    return {region: np.array(rows) for region, rows in found.items()}
