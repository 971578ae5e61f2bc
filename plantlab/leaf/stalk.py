"""Tell the stalk from the blade."""

import cv2
import numpy as np

_WORKING_AREA = 16_000


def split_stalk(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """The blade, and the (column, row) where the stalk joins it, or None if there is no stalk.

    The stalk is the longest thin part that hangs from the blade by one end and does not taper like a tip.
    """
    scale = min(1.0, (_WORKING_AREA / np.count_nonzero(mask)) ** 0.5)
    size = [max(1, round(side * scale)) for side in mask.shape[::-1]]
    cover = np.pad(cv2.resize(mask.view(np.uint8) * 255, size, interpolation=cv2.INTER_AREA), 1)
    small = (cover > 60).view(np.uint8)
    depth = cv2.distanceTransform(small, cv2.DIST_L2, 5)
    radius = min(0.3 * depth.max(), 0.05 * np.count_nonzero(small) ** 0.5)
    _, cores, sizes, _ = cv2.connectedComponentsWithStats((depth > radius + 0.5).view(np.uint8))
    # A stalk's swollen foot is no part of the blade.
    is_core = sizes[:, cv2.CC_STAT_AREA] >= 0.03 * sizes[1:, cv2.CC_STAT_AREA].max(initial=0)
    is_core[0] = False
    if not is_core.any():
        return mask, None
    from_core = cv2.distanceTransform((~is_core).view(np.uint8).take(cores), cv2.DIST_L2, 5)
    body = from_core <= radius + 1.5
    count, parts, boxes, _ = cv2.connectedComponentsWithStats(small & ~body)
    best, best_merit, base = 0, 1.2 * radius, None
    for number in 1 + np.argsort(-boxes[1:count, cv2.CC_STAT_AREA])[:12]:
        left, top, width, height, area = boxes[number]
        window = np.s_[top : top + height, left : left + width]
        part = parts[window] == number
        away = from_core[window][part] - radius
        joint = np.argwhere(part)[away < max(3, away.min() + 1)]
        length = away.max()
        if np.ptp(joint, axis=0).max() > max(4 * radius + 2, 0.6 * length) or area > 0.25 * small.sum():
            continue
        # A tip narrows, so its far part holds less than its near part.
        near, far = np.histogram(
            away, length * np.array([0.15, 0.52, 0.89]), weights=cover[window][part] / 255
        )[0]
        taper = min(far / max(near, 1), 1.1)
        if (merit := length * taper**3) > best_merit and taper > 0.74:
            best, best_merit, base = number, merit, np.add(joint.mean(0)[::-1], (left, top))
    if base is None:
        return mask, None
    stalk = (cv2.dilate((parts == best).view(np.uint8), None) & ~body)[1:-1, 1:-1]
    stalk = cv2.resize(stalk * 255, mask.shape[::-1]) > 100
    return mask & ~stalk, (base - 0.5) / scale - 0.5
