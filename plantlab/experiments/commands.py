"""The command line that reproduces a result."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from plantlab.data.catalogue import locate
from plantlab.data.collection import Collection
from plantlab.data.places import home_folders
from plantlab.experiments.comparison import Comparison
from plantlab.experiments.protocols import Protocol
from plantlab.experiments.sites.study import SiteStudy
from plantlab.files import visitors_folder


def leaves_command(
    comparison: Comparison, others: Sequence[Comparison] = (), more: Mapping[str, object] | None = None
) -> str:
    protocol = comparison.protocol
    options: dict[str, object] = {"method": comparison.settings.method, **comparison.settings.changes}
    options |= {"folds_file": protocol.source} if protocol.kind == "file" else {"protocol": protocol.kind}
    if protocol.kind == "count":
        options |= {"train": protocol.train, "test": protocol.test}
    if protocol.kind == "folds":
        options["folds"] = protocol.folds
    if protocol.is_random:
        options["repeats"] = protocol.rounds
    options |= {"seed": protocol.seed, "limit": protocol.limit, "mix_plants": not protocol.keep_plants}
    options["versus"] = [str(other.settings).replace(" ", "") for other in others]
    return _command("leaves", _source(comparison.collection), options | dict(more or {}))


def sites_command(study: SiteStudy, dials: Mapping[str, float] | None = None) -> str:
    divide = study.sides.divide
    if divide.by_site:
        options: dict[str, object] = {"north": list(divide.north), "south": list(divide.south)}
    else:
        options = {"latitude": divide.latitude, "gap": divide.gap, "keep_outliers": divide.keep_outliers}
    if list(study.findings) != study.sides.usable_species:
        options["species"] = list(study.findings)
    options |= {"seed": study.seed, **(dials or {})}
    if study.settings.changes:
        options["settings"] = str(study.settings).replace(" ", "")
    return _command("sites", "practice-leaves" if dials else _source(study.sides.collection), options)


def flowers_command(
    collection: Collection, method: str, protocol: Protocol, use_boxes: bool, masks: Path | None = None
) -> str:
    size = {"train": protocol.train} if protocol.kind == "count" else {"folds": protocol.folds}
    options = {"repeats": protocol.repeats, "seed": protocol.seed, "no_boxes": not use_boxes, "masks": masks}
    return _command("flowers", _source(collection, "flowers"), {"method": method, **size, **options})


def _source(collection: Collection, kind: str = "leaves") -> str:
    """A name where one will do, so that the command works elsewhere and gives away no server's folders."""
    source = collection.source
    if collection.generated and source == locate(practice := f"practice-{kind}"):
        return practice
    for home in home_folders():
        if home in source.parents:
            return source.relative_to(home).as_posix()
    return source.name if source.is_relative_to(visitors_folder()) else str(source)


def _command(name: str, source: str, options: Mapping[str, object]) -> str:
    words = ["plantlab", "evaluate", name, source]
    for option, given in options.items():
        flag = f"--{option.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, str(value)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
