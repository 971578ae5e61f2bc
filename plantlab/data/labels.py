"""Gather what is known of each image. A sheet outranks XML, which outranks folders and EXIF."""

from dataclasses import replace
from pathlib import Path

from plantlab.data.about import About
from plantlab.data.clef import clef_records
from plantlab.data.folders import folder_records
from plantlab.data.index import Facts
from plantlab.data.listing import Listing
from plantlab.data.published import IMAGECLEF, published_species
from plantlab.data.records import Problems, Record, Records
from plantlab.data.sheets import find_sheets, read_sheet, sheet_records


def gather_records(
    root: Path, name: str, listing: Listing, images: dict[str, Facts], problems: Problems
) -> tuple[Records, About]:
    """A record for each of `images`, with a species or else a "missing" reason, and the set they form."""
    files, about = list(images), About()
    records = folder_records(files)
    for record in records.values():
        record["missing"] = "No species: move it into a species' folder, or list it in specimens.csv."

    def take_species_from(source: Records, missing: str) -> None:
        for file, record in records.items():
            record.pop("species", None)
            record.update(source.get(file, {}), missing=missing)

    chosen = listing.chosen_sheet
    sheets = [read_sheet(root / chosen, chosen)] if chosen else find_sheets(root, listing.sheets, problems)
    described = clef_records(root, files, listing.xml, problems) if listing.xml else {}
    if 2 * len(described) > len(files) or any("species" in record for record in described.values()):
        folder_species = {record.get("species") for record in records.values()}
        if len(folder_species) > 1 and 2 * len(described) <= len(files):
            _overlay(records, described)
        else:
            take_species_from(described, "No species: it has no XML file that names one.")
            about = replace(IMAGECLEF, kind=_clef_kind(described))
    elif published := published_species(name, images, records):
        about, species = published
        take_species_from({file: {"species": species[file]} for file in species}, "Not part of the set.")

    listed: Records = {}
    for sheet in sheets:
        listed = sheet_records(root, sheet, listing.images + listing.others, problems) | listed
    if any(sheet.names_species for sheet in sheets):
        take_species_from(listed, f"No species: {sheets[0].name} does not give one for it.")
    else:
        _overlay(records, listed)
    return {file: with_exif(record, images[file]) for file, record in records.items()}, about


def with_exif(record: Record, facts: Facts) -> Record:
    exif = dict(facts.exif)
    if "latitude" in record or "longitude" in record:  # half of one place and half of another is nowhere
        exif.pop("latitude", None)
        exif.pop("longitude", None)
    return exif | record


def _overlay(records: Records, source: Records) -> None:
    for file in records.keys() & source.keys():
        records[file].update(source[file])


def _clef_kind(described: Records) -> str | None:
    contents = {record.get("content", "leaf").lower() for record in described.values()}
    if all("leaf" in content for content in contents):
        return "leaves"
    return "flowers" if contents == {"flower"} else None
