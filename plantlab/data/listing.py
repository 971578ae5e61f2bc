"""List a collection's files, leaving out what operating systems and other tools put there."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from plantlab.data.about import ABOUT
from plantlab.data.places import EDITS
from plantlab.data.records import Problems
from plantlab.errors import PlantlabError
from plantlab.images import SUFFIXES

MAX_FILES = 250_000
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")

_CLUTTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir", "$recycle.bin", EDITS}
_NOTES = (".txt", ".md", ".json", ".mat", ".html", ".pdf", ".xmp", ".aae", ".txt~")
_MASKS = re.compile(r"(.*[ _-])?(masks?|trimaps?|segmented|segmentations?)")


@dataclass
class Listing:
    """Paths relative to the root, with forward slashes, in sorted order."""

    images: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # images too, if their content says so
    sheets: list[str] = field(default_factory=list)
    xml: list[str] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    chosen_sheet: str | None = None  # the one that the user named, if any


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in _CLUTTER


def is_mask_folder(name: str) -> bool:
    return bool(_MASKS.fullmatch(name.casefold()))


def list_files(root: Path, problems: Problems) -> Listing:
    listing = Listing()

    def unreadable(error: OSError) -> None:
        problems.append((os.path.relpath(error.filename, root), f"Cannot be read ({error.strerror})."))

    count, visited = 0, set()
    for top, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
        folder = Path(top)
        count += len(names) + 1
        if count > MAX_FILES:
            raise PlantlabError(f"{root} holds more than {MAX_FILES:,} files. Open a smaller folder.")
        if folder.resolve() in visited:  # a link back to where we have been
            folders.clear()
            continue
        visited.add(folder.resolve())
        listing.folders.append(folder)
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        for name in filter(is_mask_folder, folders):
            problems.append((prefix + name, "Skipped: a folder of masks, not of photos."))
        folders[:] = sorted(name for name in folders if not is_clutter(name) and not is_mask_folder(name))
        for name in sorted(names):
            lower = name.lower()
            if is_clutter(name) or (lower.endswith(_NOTES) and name != ABOUT):
                continue
            file = prefix + name
            if (printable := file.encode(errors="replace").decode()) != file:
                problems.append((printable, "Skipped: its name is not valid Unicode. Rename it."))
            elif lower.endswith(SUFFIXES):
                listing.images.append(file)
            elif lower.endswith(SHEET_SUFFIXES):
                listing.sheets.append(file)
            elif lower.endswith(".xml"):
                listing.xml.append(file)
            else:
                (listing.about if name == ABOUT else listing.others).append(file)
    return listing
