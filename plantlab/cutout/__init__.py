"""Cut an object out of a photo, given a box and correcting strokes. Knows nothing of species."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
