"""What a collection is: of leaves or flowers, generated or real, and whose work."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from plantlab.data.stored import damaged, read_stored, write_stored

ABOUT = "plantlab-collection.json"
KINDS = ("leaves", "flowers")

_KIND_WORDS = {
    "leaves": re.compile(r"leaf|leaves|foliage|flavia|swedish|\b(mew|aff)(\d|\b)"),
    "flowers": re.compile(r"flower|blossom|oxford"),
}


@dataclass(frozen=True)
class About:
    kind: str | None = None
    known_as: str | None = None
    credit: str | None = None
    generated: bool = False


def read_about(path: Path) -> About:
    try:
        about = About(**read_stored(path))
    except TypeError as error:
        raise damaged(path) from error
    if about.kind not in (*KINDS, None) or not isinstance(about.credit or about.known_as or "", str):
        raise damaged(path)
    return about


def write_about(folder: Path, about: About) -> None:
    write_stored(folder / ABOUT, asdict(about))


def kind_from_name(name: str) -> str | None:
    kinds = [kind for kind, words in _KIND_WORDS.items() if words.search(name.casefold())]
    return kinds[0] if len(kinds) == 1 else None
