"""The usual spellings of a specimen sheet's headers."""

import re

from plantlab.data.values import letters

# Where a sheet has two spellings of one column, the earlier in this list wins.
_SPELLINGS = {
    "file": "file filename filepath imagefile imagefilename imagepath imagename photofile path image img "
    "photo picture scan imageid photoid mediaid fichier datei dateiname archivo",
    "species": "species speciesname scientificname latinname botanicalname taxon taxonname label class "
    "classname category espece art especie commonname",
    "latitude": "latitude lat decimallatitude gpslatitude gpslat latdd latdeg breitengrad latitud",
    "longitude": "longitude lon long lng decimallongitude gpslongitude gpslon londd londeg langengrad "
    "longitud",
    "site": "site sitename siteid collectionsite locality location place lieu fundort standort",
    "plant": "plant plantid plantno plantnumber individualplantid individual individualid tree treeid treeno "
    "treenumber organismid observationid arbre baum",
    "photographer": "photographer author recordedby collector collectedby observer creator "
    "photographe fotograf",
    "date": "date eventdate collectiondate datecollected datetaken observedon collected datum fecha",
    "split": "split set subset partition learntag traintest",
    "left": "left boxleft xmin x0 x1",
    "top": "top boxtop ymin y0 y1",
    "right": "right boxright xmax x2",
    "bottom": "bottom boxbottom ymax y2",
    "box": "box bbox boundingbox",
    "excluded": "excluded exclude",
}


def plain(header: str) -> str:
    """A header without case, punctuation or a unit in brackets."""
    return letters(re.sub(r"[(\[].*", "", header[:200]))


def column_places(header: list[str]) -> dict[str, int]:
    """Where each known column is in this row of headers."""
    names = [plain(cell) for cell in header]
    if {"x0", "x1"} <= set(names):  # then x1 is the second corner, not the first
        names = [{"x1": "right", "y1": "bottom"}.get(name, name) for name in names]
    places = {}
    for column, spellings in _SPELLINGS.items():
        if found := [names.index(spelling) for spelling in spellings.split() if spelling in names]:
            places[column] = found[0]
    return places


def is_header(row: list[str]) -> bool:
    return len(row) > 1 and "file" in column_places(row)
