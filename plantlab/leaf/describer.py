"""From a photo of a leaf to its description, by each method."""

from dataclasses import dataclass

from plantlab import cache, deep
from plantlab.cutout.marks import checked_box
from plantlab.describing import GivenBox
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.leaf.features.description import Description
from plantlab.leaf.ffirst import Ffirst
from plantlab.leaf.found import FoundLeaf
from plantlab.leaf.paper import paper_texture
from plantlab.leaf.segmentation import find_leaves
from plantlab.learn import Parts


@dataclass(frozen=True)
class LeafDescriber:
    method: str
    ffirst: Ffirst

    def __call__(self, photo: Photo, box: GivenBox = None) -> Parts:
        if self.method == "paper":
            return vars(paper_texture(photo, self.ffirst))
        box = None if box is None else checked_box(box, photo.shape, photo.name)
        return cache.remember(
            photo,
            f"leaf-{self.method}/1",
            (box, deep.source() if self.method == "deep" else None),
            lambda: self.of_leaf(find_leaves(photo, box)[0]),
        )

    def of_leaf(self, leaf: FoundLeaf) -> Parts:
        if self.method == "paper":
            raise PlantlabError("The paper's method takes one leaf a photo. Use the enhanced method.")
        description = Description(leaf)
        return description.parts() | (description.network_part() if self.method == "deep" else {})
