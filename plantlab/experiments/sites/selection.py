"""Which leaves are on which side, and which species have enough plants on both."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.experiments.sites import geography
from plantlab.experiments.sites.geography import NEITHER, NORTH, OUTLIER, SOUTH, Divide

LEAST_PLANTS = 2
UNNAMED_PLANT = "its plant is not named, unlike the others of its species"


@dataclass(frozen=True, eq=False)
class Sides:
    """For each row of the collection, its `side`, or NEITHER and the `reason`."""

    collection: Collection
    divide: Divide
    side: np.ndarray
    reason: np.ndarray

    def rows_of(self, species: str) -> np.ndarray:
        return np.flatnonzero((self.collection.table["species"] == species) & (self.side != NEITHER))

    @cached_property
    def species(self) -> pd.DataFrame:
        """Plants and leaves a side. `why_not` is empty for the species that can be studied."""
        table, rows = self.collection.table, []
        has_plant = table["plant"].notna().to_numpy()
        for species, of_species in table.groupby("species").indices.items():
            by_side = [of_species[self.side[of_species] == side] for side in (SOUTH, NORTH)]
            plants = [len(set(self.collection.groups[each])) for each in by_side]
            named = has_plant[np.concatenate(by_side)].all()
            lacks = [
                f"{('no', 'only one')[count]} {'plant' if named else 'leaf'} from {name}"
                for count, name in zip(plants, self.divide.places, strict=True)
                if count < LEAST_PLANTS
            ]
            rows.append(
                {
                    "species": species,
                    "north_plants": plants[NORTH] if named else None,
                    "south_plants": plants[SOUTH] if named else None,
                    "north_leaves": len(by_side[NORTH]),
                    "south_leaves": len(by_side[SOUTH]),
                    "left_out": int(np.sum(self.side[of_species] == NEITHER)),
                    "why_not": " and ".join(lacks),
                }
            )
        return pd.DataFrame(rows).astype({"north_plants": "Int64", "south_plants": "Int64"})

    @property
    def usable_species(self) -> list[str]:
        return list(self.species.loc[self.species["why_not"] == "", "species"])

    @cached_property
    def left_out(self) -> pd.DataFrame:
        table = self.collection.table[["file", "species", "site", "latitude", "longitude"]]
        return table.assign(reason=self.reason.astype(str))[self.side == NEITHER]

    @cached_property
    def notes(self) -> list[str]:
        """One sentence for each reason that leaves were left out."""
        notes = []
        for reason, leaves in self.left_out.groupby("reason"):
            sites = leaves["site"].dropna().unique()
            where = f" ({', '.join(sites)})" if 0 < len(sites) <= 3 else ""
            notes.append(
                f"{len(leaves)} {'leaf' if len(leaves) == 1 else 'leaves'}{where} left out: {reason}."
            )
        return notes

    def without(self, rows: np.ndarray, reason: str) -> Sides:
        side, reasons = self.side.copy(), self.reason.copy()
        side[rows], reasons[rows] = NEITHER, reason
        return replace(self, side=side, reason=reasons)


def assign_sides(collection: Collection, divide: Divide | None = None) -> Sides:
    """Put each leaf on a side. Without a latitude or sites, the divide falls in the widest gap."""
    divide, table = divide or Divide(), collection.table
    if not divide.by_site:
        reason = geography.coordinate_problems(table, collection.groups)
        if divide.latitude is None:
            divide = _default_divide(collection, reason, divide)
    if divide.by_site:
        if unknown := sorted({*divide.north, *divide.south} - set(table["site"])):
            raise PlantlabError(
                f"{collection.name} has no site {unknown[0]!r}. Use: {', '.join(site_names(collection))}."
            )
        north = table["site"].isin(divide.north).to_numpy()
        reason = np.where(north | table["site"].isin(divide.south), "", geography.OTHER_SITE).astype(object)
    else:
        offset = table["latitude"].to_numpy() - divide.latitude
        north = offset >= 0
        if divide.keep_outliers:
            reason[reason == OUTLIER] = ""
        reason[(reason == "") & (np.abs(offset) < divide.gap / 2)] = geography.IN_GAP
    return _with_sound_plants(Sides(collection, divide, np.where(reason == "", north, NEITHER), reason))


def site_names(collection: Collection) -> list[str]:
    """The sites, from the one with most leaves down."""
    return list(collection.table["site"].value_counts().index)


def default_sites(collection: Collection) -> Divide | None:
    """The two sites with most leaves, with one called north on the north side."""
    sites = sorted(site_names(collection)[:2], key=lambda site: "north" not in site.lower())
    return Divide(north=(sites[0],), south=(sites[1],)) if len(sites) == 2 else None


def _default_divide(collection: Collection, problems: np.ndarray, asked: Divide) -> Divide:
    # Outliers never place the divide, or the question would become "Berlin or France?".
    trusted = problems == ""
    latitude = geography.widest_gap(
        collection.table["latitude"].to_numpy()[trusted], collection.groups[trusted]
    )
    if latitude is not None:
        return replace(asked, latitude=latitude)
    if by_site := default_sites(collection):
        return by_site
    raise PlantlabError(
        f"{collection.name} does not have two plants on each side of any latitude ({trusted.sum()} of its "
        f"{len(collection)} leaves have usable coordinates), nor two sites. Add the columns latitude and "
        "longitude, or site, to its specimen sheet, and plant to say which leaves share a tree."
    )


def _with_sound_plants(sides: Sides) -> Sides:
    """Leave out leaves that would let one plant train and test."""
    collection = sides.collection
    placed = pd.Series(sides.side).where(sides.side != NEITHER)
    straddling = placed.groupby(collection.groups).transform("nunique") > 1
    sides = sides.without(np.flatnonzero(straddling & placed.notna()), geography.BOTH_SIDES)

    unnamed = collection.table["plant"].isna().to_numpy() & (sides.side != NEITHER)
    if not unnamed.any():
        return sides
    enough_without = sides.without(np.flatnonzero(unnamed), UNNAMED_PLANT).usable_species
    return sides.without(
        np.flatnonzero(unnamed & collection.table["species"].isin(enough_without)), UNNAMED_PLANT
    )
