"""Plotly figures and picture overlays, shared by pages, notebooks and reports."""
