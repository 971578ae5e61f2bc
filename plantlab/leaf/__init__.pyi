from .classifier import LeafClassifier as LeafClassifier
from .ffirst import Ffirst as Ffirst
from .ffirst import LeafTexture as LeafTexture
from .ffirst import regions as regions
from .paper import otsu_threshold as otsu_threshold
from .paper import paper_texture as paper_texture
from .segmentation import segment as segment
