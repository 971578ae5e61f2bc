"""Whether something other than the leaves tells the two sides apart."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

SEPARATES = 0.9


@dataclass(frozen=True)
class Check:
    """The balanced accuracy of the best simple rule on one fact about the scans; None if not recorded."""

    name: str
    separation: float | None

    @property
    def separates(self) -> bool:
        return self.separation is not None and self.separation >= SEPARATES - 1e-9


def check_records(
    table: pd.DataFrame, shapes: np.ndarray, sides: np.ndarray, plants: np.ndarray
) -> tuple[Check, ...]:
    """Try the photographer, the date and the image size (`shapes` is rows and columns), each alone."""
    # Every plant has the same say within its side, and the sides sum to +1 and -1.
    plant_sizes = pd.Series(plants).groupby(plants).transform("size").to_numpy()
    side_sizes = pd.Series(plants).groupby(sides).transform("nunique").to_numpy()
    votes = np.where(sides, 1, -1) / plant_sizes / side_sizes
    dates = pd.to_datetime(table["date"], errors="coerce", format="mixed", utc=True)
    days = (dates - dates.min()).dt.days.to_numpy(float, na_value=np.nan)
    season = dates.dt.day_of_year.to_numpy(float, na_value=np.nan)
    area, long_side = shapes.prod(axis=1), shapes.max(axis=1)

    photographer = _by_value(table["photographer"].to_numpy(), votes, plants)
    date = max(_by_value(days, votes, plants), _by_threshold(days, votes), _by_threshold(season, votes))
    size = max(_by_value(area, votes, plants), _by_threshold(area, votes), _by_threshold(long_side, votes))
    return (
        Check("photographer", photographer if table["photographer"].notna().any() else None),
        Check("date", date if dates.notna().any() else None),
        Check("image size", size),
    )


def _by_value(values: np.ndarray, votes: np.ndarray, plants: np.ndarray) -> float:
    """Give each value to one side. Values of a single plant are pooled, or any rule would be perfect."""
    codes = pd.factorize(values)[0]
    shared = pd.Series(plants).groupby(codes).transform("nunique").to_numpy() > 1
    totals = pd.Series(votes).groupby(np.where(shared, codes, -2)).sum()
    return float(0.5 + totals.abs().sum() / 4)


def _by_threshold(values: np.ndarray, votes: np.ndarray) -> float:
    """Give everything up to some value to one side."""
    running = pd.Series(votes).groupby(values, dropna=False).sum().cumsum()
    return float(0.5 + running.abs().max() / 2)
