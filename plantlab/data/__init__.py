"""Collections of labelled photos: folders, archives, specimen sheets, downloads and practice specimens."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
