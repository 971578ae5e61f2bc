"""What-ifs on Ffirst for teaching, worked out by the classifier's own code."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
