"""Published sets that give the species by a file's number, and the credit that goes with each."""

import re
from pathlib import PurePosixPath

from plantlab.data.about import About
from plantlab.data.index import Facts
from plantlab.data.records import Records

SWEDISH = About("leaves", "swedish", "O. Söderkvist, Linköping University, 2001")
FLAVIA = About("leaves", "flavia", "Wu et al., ISSPIT 2007")
OXFORD = About("flowers", "oxford17", "Nilsback and Zisserman, CVPR 2006")
IMAGECLEF = About(
    "leaves", "imageclef", "Goëau et al., CLEF 2011; Pl@ntNet; Tela Botanica; each image's photographer"
)

SWEDISH_SPECIES = (
    "Ulmus carpinifolia",
    "Acer",
    "Salix aurita",
    "Quercus",
    "Alnus incana",
    "Betula pubescens",
    "Salix alba 'Sericea'",
    "Populus tremula",
    "Ulmus glabra",
    "Sorbus aucuparia",
    "Salix cinerea",
    "Populus",
    "Tilia",
    "Sorbus intermedia",
    "Fagus silvatica",
)
FLAVIA_RANGES = (
    (1001, 1059, "Phyllostachys edulis"),
    (1060, 1122, "Aesculus chinensis"),
    (1123, 1194, "Cercis chinensis"),
    (1195, 1267, "Indigofera tinctoria"),
    (1268, 1323, "Acer palmatum"),
    (1324, 1385, "Phoebe nanmu"),
    (1386, 1437, "Kalopanax septemlobus"),
    (1438, 1496, "Koelreuteria paniculata"),
    (1497, 1551, "Cinnamomum japonicum"),
    (1552, 1616, "Berberis anhweiensis"),
    (2001, 2050, "Ilex macrocarpa"),
    (2051, 2113, "Pittosporum tobira"),
    (2114, 2165, "Chimonanthus praecox"),
    (2166, 2230, "Cinnamomum camphora"),
    (2231, 2290, "Viburnum awabuki"),
    (2291, 2346, "Osmanthus fragrans"),
    (2347, 2423, "Cedrus deodara"),
    (2424, 2485, "Ginkgo biloba"),
    (2486, 2546, "Lagerstroemia indica"),
    (2547, 2612, "Nerium oleander"),
    (2616, 2675, "Podocarpus macrophyllus"),
    (3001, 3055, "Prunus serrulata"),
    (3056, 3110, "Ligustrum lucidum"),
    (3111, 3175, "Toona sinensis"),
    (3176, 3229, "Prunus persica"),
    (3230, 3281, "Manglietia fordiana"),
    (3282, 3334, "Acer buergerianum"),
    (3335, 3389, "Mahonia bealei"),
    (3390, 3446, "Magnolia grandiflora"),
    (3447, 3510, "Populus x canadensis"),
    (3511, 3563, "Liriodendron chinense"),
    (3566, 3621, "Citrus reticulata"),
)
OXFORD_SPECIES = (
    "daffodil",
    "snowdrop",
    "lily of the valley",
    "bluebell",
    "crocus",
    "iris",
    "tiger lily",
    "tulip",
    "fritillary",
    "sunflower",
    "daisy",
    "coltsfoot",
    "dandelion",
    "cowslip",
    "buttercup",
    "windflower",
    "pansy",
)
OXFORD_PER_SPECIES = 80
_FLAVIA_SHAPE = (1200, 1600)


def published_species(
    name: str, images: dict[str, Facts], folders: Records
) -> tuple[About, dict[str, str]] | None:
    """The set that these files are, and the species of each; None if they are no published set.

    Cameras number their files too, so numbers alone are not taken as proof.
    """
    paths = {file: PurePosixPath(file) for file in images}
    for about, species_of in ((SWEDISH, _swedish), (FLAVIA, _flavia), (OXFORD, _oxford)):
        species = {file: found for file, path in paths.items() if (found := species_of(path))}
        if 2 * len(species) <= len(paths):
            continue
        labels = {folders[file].get("species", "") for file in species}
        place = f"{name}/{next(iter(species))}".casefold()
        if about is SWEDISH:
            proven = len(labels) == 1 or all(re.fullmatch(r"leaf\d+", label.lower()) for label in labels)
        elif about is FLAVIA:
            full_size = all((images[file].rows, images[file].columns) == _FLAVIA_SHAPE for file in species)
            proven = len(labels) == 1 and (full_size or bool(re.search(r"flavia|(^|/)leaves[/.]", place)))
        else:
            proven = len(labels) == 1 and bool(re.search(r"oxford|17flowers|flowers17|(^|/)jpg/", place))
        if proven:
            return about, species
    return None


def _swedish(path: PurePosixPath) -> str | None:
    match = re.fullmatch(r"l(1[0-5]|[1-9])nr\d{3}", path.stem.lower())
    return SWEDISH_SPECIES[int(match[1]) - 1] if match else None


def _flavia(path: PurePosixPath) -> str | None:
    number = int(path.stem) if re.fullmatch(r"[0-9]{4}", path.stem) else 0
    return next((species for first, last, species in FLAVIA_RANGES if first <= number <= last), None)


def _oxford(path: PurePosixPath) -> str | None:
    match = re.fullmatch(r"image_(\d{4})\.jpg", path.name.lower())
    place = (int(match[1]) - 1) // OXFORD_PER_SPECIES if match else -1
    return OXFORD_SPECIES[place] if 0 <= place < len(OXFORD_SPECIES) else None
