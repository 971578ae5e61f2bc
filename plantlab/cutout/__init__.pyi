from .cut import cut_out as cut_out
from .cut import propose_box as propose_box
from .marks import Box as Box
from .marks import Stroke as Stroke
from .marks import checked_box as checked_box
from .marks import scaled_box as scaled_box
