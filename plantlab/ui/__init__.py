"""Shared widgets and state: the only part of the package that imports Streamlit."""

import os
from pathlib import Path

# Read when NumPy loads. OpenBLAS's threads spin after each product, on cores that the browser needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries app.py and pages/ inside the package; a checkout has them beside it.
LAB_FOLDER = _PACKAGE / "lab" if (_PACKAGE / "lab" / "app.py").is_file() else _PACKAGE.parent
