"""The Home page's pictures. They are files, so that the first page loads none of the image libraries."""

from functools import cache
from html import escape
from pathlib import Path

from plantlab.plots.drawing import data_url

FOLDER = Path(__file__).parent


@cache
def picture_html(name: str, description: str) -> str:
    source = data_url((FOLDER / f"{name}.jpg").read_bytes(), "jpeg")
    return (
        '<div style="position:relative">'
        f'<img src="{source}" alt="{escape(description)}" width="600" height="300" '
        'style="width:100%;height:auto;display:block;border-radius:6px">'
        '<span style="position:absolute;right:6px;bottom:6px;padding:0 6px;border-radius:4px;'
        'font-size:0.75rem;color:#fff;background:#000a">Generated</span></div>'
    )
