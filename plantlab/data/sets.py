"""The published sets that can be downloaded: where they are, what they hold and whose work they are."""

import csv
from dataclasses import dataclass
from importlib.resources import files

from plantlab.data import published
from plantlab.data.about import About
from plantlab.errors import PlantlabError


@dataclass(frozen=True)
class Remote:
    path: str  # below the set's address
    sha256: str | None = None
    images: int = 0  # an archive has no published checksum, so it is checked by how many it holds

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class PublishedSet:
    name: str
    title: str
    contents: str
    size: str
    megabytes: int  # roughly, for the progress bar and to stop a download that never ends
    terms: str
    about: About
    address: str
    files: tuple[Remote, ...]
    images: int


def _starter_files() -> tuple[Remote, ...]:
    lines = files("plantlab.data").joinpath("starter_leaves.csv").read_text().splitlines()
    return tuple(Remote(row["path"], row["sha256"]) for row in csv.DictReader(lines))


_STARTER = _starter_files()
_RESEARCH = "Published for research; see the authors' page for terms."
SETS = {
    published_set.name: published_set
    for published_set in (
        PublishedSet(
            "starter-leaves",
            "Starter leaves",
            "Real ImageCLEF 2011 leaves of 12 species, with trees and places, for every leaf page.",
            "11 MB",
            11,
            'A third party\'s copy of a package under "a creative commons license".',
            published.IMAGECLEF,
            "https://raw.githubusercontent.com/Nelson-Lemercier/projet-ml-net/"
            "91d18901369a0d6003e8e25454a9631f4a0adc0f/ImageCLEF2011FinalPackage/data/",
            _STARTER,
            len(_STARTER) // 2,
        ),
        PublishedSet(
            "oxford17",
            "Oxford 17 flowers",
            "1,360 everyday photos of 17 flowers common in Britain.",
            "60 MB",
            60,
            _RESEARCH,
            published.OXFORD,
            "https://www.robots.ox.ac.uk/~vgg/data/flowers/17/",
            (Remote("17flowers.tgz", images=1360),),
            1360,
        ),
        PublishedSet(
            "flavia",
            "Flavia leaves",
            "1,907 leaves of 32 species on white, at 1600 × 1200 pixels.",
            "about 1 GB",
            1000,
            _RESEARCH,
            published.FLAVIA,
            "https://sourceforge.net/projects/flavia/files/Leaf%20Image%20Dataset/1.0/",
            (Remote("Leaves.tar.bz2", images=1907),),
            1907,
        ),
        PublishedSet(
            "swedish",
            "Swedish leaves",
            "1,125 scans of 15 Swedish trees: the set of the leaf paper's main table.",
            "several GB",
            5000,
            _RESEARCH,
            published.SWEDISH,
            "https://www.cvl.isy.liu.se/en/research/datasets/swedish-leaf/",
            tuple(Remote(f"leaf{number}.zip", images=75) for number in range(1, 16)),
            1125,
        ),
    )
}


def published_set(name: str) -> PublishedSet:
    if name not in SETS:
        raise PlantlabError(f"There is no set called {name}. Choose from: {', '.join(SETS)}.")
    return SETS[name]
