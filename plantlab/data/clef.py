"""The XML that ImageCLEF and LifeCLEF put beside each image (2011 to 2015)."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from defusedxml import ElementTree

from plantlab.data.records import Problems, Record, Records
from plantlab.data.values import SPLITS, angle, binomial, iso_date, letters, tidy
from plantlab.errors import PlantlabError

MAX_XML_BYTES = 1_000_000
_UNKNOWN_SITE = (46.2276, 2.2138)  # the middle of France, given for photos from anywhere in it
_TEXT_TAGS = {
    "site": ("locality", "location"),
    "plant": ("individualplantid", "observationid"),
    "photographer": ("author",),
    "type": ("type",),
    "content": ("content",),
}


def clef_records(root: Path, images: list[str], xml_files: list[str], problems: Problems) -> Records:
    """The record of each image that has an XML file of its own name."""
    by_name, by_path = defaultdict(list), {_without_suffix(file): file for file in xml_files}
    for stem, file in by_path.items():
        by_name[stem.rpartition("/")[2]].append(file)
    with_image = set(map(_without_suffix, images))
    records = {}
    for image in images:
        stem = _without_suffix(image)
        beside = [by_path[stem]] if stem in by_path else []
        # The answers for a test set are published in a folder of their own.
        apart = [file for file in by_name[stem.rpartition("/")[2]] if _without_suffix(file) not in with_image]
        for file in beside + (apart if len(apart) == 1 else []):
            try:
                record = read_clef(root / file, file)
            except PlantlabError as error:
                problems.append((file, str(error)))
                continue
            if record is not None:
                records[image] = record
                if "species" in record:
                    break
    return records


def read_clef(path: Path, name: str) -> Record | None:
    """One file's record, or None if it is XML of another kind."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_XML_BYTES:
            raise ValueError(f"not a file of at most {MAX_XML_BYTES // 10**6} MB")
        top = ElementTree.fromstring(path.read_bytes())
    except (ElementTree.ParseError, OSError, ValueError, LookupError) as error:
        raise PlantlabError(f"{name} is not readable XML ({error}). Copy it again.") from error
    if top.tag.lower() != "image":
        return None
    tags = {node.tag.lower(): text for node in top.iter() if node.text and (text := tidy(node.text))}
    record: Record = {
        column: tags[tag] for column, choices in _TEXT_TAGS.items() for tag in choices[::-1] if tag in tags
    }
    record["species"] = _species(tags)
    record["date"] = iso_date(tags["date"], day_first=True) if "date" in tags else None
    record["split"] = SPLITS.get(letters(tags.get("learntag", "")))
    with suppress(KeyError, ValueError):
        place = angle(tags["latitude"], "NS"), angle(tags["longitude"], "EW")
        if (round(place[0], 4), round(place[1], 4)) not in (_UNKNOWN_SITE, (0, 0)):
            record["latitude"], record["longitude"] = place
    return {column: value for column, value in record.items() if value not in (None, "")}


def _species(tags: dict[str, str]) -> str:
    class_id, species = tags.get("classid", ""), tags.get("species", "")
    if class_id and not class_id.isdigit():
        return class_id
    if species[:1].islower() and "genus" in tags:  # 2011 gives the epithet alone
        return f"{tags['genus'].split()[0]} {species}"
    return binomial(species) or class_id


def _without_suffix(file: str) -> str:
    return file.rsplit(".", 1)[0].casefold()
