"""Drawings as HTML and SVG. A browser redraws these in a few milliseconds, so they can follow a click."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from plantlab.images import Pixels, jpeg_bytes

STYLE = Path(__file__).with_name("drawing.css").read_text(encoding="utf-8")


@dataclass(frozen=True, repr=False)
class Drawing:
    """Panels that flow into as many columns as there is room for."""

    panels: list[str]

    def __repr__(self) -> str:
        return f"<Drawing of {len(self.panels)} panels>"

    def _repr_html_(self) -> str:
        return tag("style", STYLE) + tag("div", *self.panels, class_="plantlab-drawing")


def tag(name: str, *children: str, **attributes: object) -> str:
    """An element. Children are markup; attributes are escaped, and left out when None."""
    written = "".join(_attribute(key, value) for key, value in attributes.items() if value is not None)
    return f"<{name}{written}>" + ("" if name == "img" else f"{''.join(children)}</{name}>")


def _attribute(key: str, value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else escape(str(value))
    return f' {key.rstrip("_").replace("_", "-")}="{text}"'


def panel(name: str, title: str, *content: str, note: str = "", width: int = 260) -> str:
    """A titled part of a drawing, about `width` pixels wide. The title and the note are plain text."""
    return tag(
        "figure",
        tag("figcaption", escape(title)),
        *content,
        tag("p", escape(note)) if note else "",
        data_panel=name,
        style=f"flex: {width} 1 {width}px",
    )


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(tag("p", escape(text)) for text in texts)


def data_url(content: bytes, kind: str) -> str:
    """A "jpeg" or "png" file as an address that holds it."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def image(pixels: Pixels, label: str, **attributes: object) -> str:
    """A picture as wide as the space for it, with a `label` for screen readers."""
    return tag("img", src=data_url(jpeg_bytes(pixels), "jpeg"), alt=label, class_="whole", **attributes)


def svg(box: Sequence[float], label: str | None, *shapes: str, **attributes: object) -> str:
    """A picture of the area `box` (left, top, width, height), with a `label` for screen readers."""
    view = " ".join(f"{value:g}" for value in box)
    return tag("svg", *shapes, viewBox=view, role="img" if label else None, aria_label=label, **attributes)


def table(
    corner: str, columns: Iterable[object], rows: Iterable[tuple[object, Iterable[str]]], first: str = "3em"
) -> str:
    """A table with plain-text headings, from each row's heading and its `td` elements.

    The column of headings is `first` wide, and the others share the rest equally.
    """
    head = (
        tag("th", escape(corner), style=f"width: {first}"),
        *(tag("th", escape(str(name))) for name in columns),
    )
    body = (tag("tr", tag("th", escape(str(heading))), *cells) for heading, cells in rows)
    # Too many columns for the panel make it scroll, and not squeeze them.
    least = f"min-width: {2.3 * len(head):.0f}em"
    return tag("table", tag("thead", tag("tr", *head)), tag("tbody", *body), style=least)


def shaded(
    content: str,
    strength: float,
    colour: str,
    *,
    marked: bool = False,
    pick: object = None,
    **attributes: object,
) -> str:
    """A table cell coloured by a `strength` from 0 to 1. In the lab, a click on it reports `pick`."""
    # Short of full strength, dark and light text both stay readable.
    alpha = round(14 + 160 * min(max(strength, 0), 1))
    return tag(
        "td",
        content,
        style=f"background: {colour}{alpha:02x}",
        class_="marked" if marked else None,
        data_pick=pick,
        tabindex=None if pick is None else 0,
        **attributes,
    )


def bar(share: float, colour: str, *, marked: bool = False) -> str:
    """A table cell that shows a share as a number and as a bar."""
    fill = f"background: linear-gradient(90deg, {colour}99 {share:.1%}, {colour}14 {share:.1%})"
    return tag("td", f"{share:.1%}", style=fill, class_="bar marked" if marked else "bar")
