from . import appearance as appearance
from .classifier import FlowerClassifier as FlowerClassifier
from .outline import Outline as Outline
from .outline import Stroke as Stroke
from .outline import find_box as find_box
from .outline import segment as segment
from .paper_features import PaperFeatures as PaperFeatures
from .tracing import Tracer as Tracer
