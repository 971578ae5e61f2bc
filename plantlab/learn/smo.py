"""One support vector machine by sequential minimal optimisation, with Fan, Chen and Lin's choice of pairs.

This is LIBSVM's algorithm and stopping rule. Unlike LIBSVM, it can resume from an earlier answer.
"""

import numpy as np

from plantlab.compiled import inlined, kernel

TOLERANCE = 1e-3
_MOST_STEPS = 10**7
_INDEX_BITS = 2**24 - 1


def solve(
    gram: np.ndarray, signs: np.ndarray, cost: float, start: np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """Signed dual coefficients and the bias, for rows whose `signs` are 1 or −1."""
    dual = np.zeros(len(signs)) if start is None else start.copy()
    low, high = np.minimum(signs * cost, 0.0), np.maximum(signs * cost, 0.0)
    wanted = signs.astype(np.float64)
    _optimise(gram, gram.diagonal().astype(np.float64), low, high, dual, wanted, np.empty_like(dual))
    can_rise, can_fall = dual < high, dual > low
    if (free := can_rise & can_fall).any():
        return dual, float(wanted[free].mean())
    return dual, float(wanted[can_rise].max() + wanted[can_fall].min()) / 2


@kernel
def _optimise(
    gram: np.ndarray,
    diagonal: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    dual: np.ndarray,
    wanted: np.ndarray,
    merit: np.ndarray,
) -> None:
    """Improve `dual` in place. `wanted` turns from each row's sign to the bias that puts it on the margin."""
    count, merit_bits = len(dual), merit.view(np.int64)
    for row in range(count):
        if dual[row]:
            for other in range(count):
                wanted[other] -= dual[row] * gram[row, other]
    for _ in range(_MOST_STEPS):
        for row in range(count):
            merit[row] = wanted[row] if dual[row] < high[row] else -np.inf
        rising = _largest(merit_bits)
        top, length, violations = wanted[rising], diagonal[rising], 0
        for row in range(count):
            gap = max(top - wanted[row], 0.0) if dual[row] > low[row] else 0.0
            violations += gap > TOLERANCE
            merit[row] = gap * gap / max(length + diagonal[row] - 2 * gram[rising, row], 1e-12)
        if not violations:
            return
        falling = _largest(merit_bits)
        curvature = max(length + diagonal[falling] - 2 * gram[rising, falling], 1e-12)
        room = min(high[rising] - dual[rising], dual[falling] - low[falling])
        step = min((top - wanted[falling]) / curvature, room)
        dual[rising] += step
        dual[falling] -= step
        for row in range(count):
            wanted[row] -= step * (np.float64(gram[rising, row]) - gram[falling, row])


@inlined
def _largest(bits: np.ndarray) -> int:
    """The argmax of floats, to eight digits. As integers that end in their own index, they vectorise."""
    best = -(2**63)
    for index in range(len(bits)):
        ordered = bits[index] ^ ((bits[index] >> 63) & (2**63 - 1))
        best = max(best, (ordered & ~_INDEX_BITS) | index)
    return best & _INDEX_BITS
