"""The Home page's pictures. They are files, so that the first page loads none of the image libraries."""

import base64
from functools import cache
from html import escape
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def picture_html(name: str, description: str) -> str:
    content = base64.b64encode((FOLDER / f"{name}.jpg").read_bytes()).decode()
    return (
        '<div style="position:relative">'
        f'<img src="data:image/jpeg;base64,{content}" alt="{escape(description)}" width="600" height="300" '
        'style="width:100%;height:auto;display:block;border-radius:6px">'
        '<span style="position:absolute;right:6px;bottom:6px;padding:0 6px;border-radius:4px;'
        'font-size:0.75rem;color:#fff;background:#000a">Generated</span></div>'
    )
