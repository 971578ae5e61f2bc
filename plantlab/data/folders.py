"""Species, plant and split from the names of folders."""

import re
from collections.abc import Iterable

from plantlab.data.records import Records
from plantlab.data.values import SPLITS, letters, tidy

_PACKAGING = {"images", "image", "img", "imgs", "photos", "pictures", "jpg", "jpeg", "data", "dataset", "rgb"}
_SOURCES = {"field", "lab", "scans", "scan"}
_PLANT = re.compile(r"(tree|plant|specimen|individual)[ _-]*(\d+|[a-z])", re.IGNORECASE)
_BINOMIAL = re.compile(r"[A-Za-z]{3,}[ _](x[ _])?[a-z-]{3,}")


def folder_records(files: Iterable[str]) -> Records:
    """What the folders say of each file. A file outside any species' folder gets no species."""
    homes = {file: file.rpartition("/")[0] for file in files}
    names = {home: [tidy(part) for part in home.split("/") if part] for home in set(homes.values())}
    chains = {
        home: tuple(part for part in parts if letters(part) not in {*SPLITS, *_PACKAGING, *_SOURCES})
        for home, parts in names.items()
    }
    level = _species_level(set(chains.values()))
    by_home: Records = {}
    for home, chain in chains.items():
        record = by_home[home] = {}
        if splits := [SPLITS[letters(part)] for part in names[home] if letters(part) in SPLITS]:
            record["split"] = splits[-1]
        if len(chain) > level:
            record["species"] = chain[level]
            if plants := list(filter(_PLANT.fullmatch, chain[level + 1 :])):
                record["plant"] = plants[0]
    return {file: dict(by_home[home]) for file, home in homes.items()}


def _species_level(chains: set[tuple[str, ...]]) -> int:
    """How many folders, such as an archive's outer folder or families, lie above the species."""
    level = 0
    while True:
        here = {chain[level] for chain in chains if len(chain) > level}
        below = {chain[level + 1] for chain in chains if len(chain) > level + 1}
        if not below or all(map(_PLANT.fullmatch, below)):
            return level
        all_nested = all(len(chain) != level + 1 for chain in chains)
        names_are_below = all_nested and _share_binomial(below) > 0.5 >= _share_binomial(here)
        if len(here) > 1 and not names_are_below:
            return level
        level += 1


def _share_binomial(names: set[str]) -> float:
    return sum(bool(_BINOMIAL.match(name)) for name in names) / len(names)
