"""Identify plants from images of their leaves and flowers."""

import lazy_loader

# Names load on first use (see __init__.pyi), so that the command line and the home page start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
