"""Pictures side by side, for notebooks."""

from collections.abc import Iterable, Mapping
from html import escape

from plantlab.errors import PlantlabError
from plantlab.images import ImageSource, Photo, jpeg_bytes
from plantlab.plots.drawing import Drawing, data_url, tag


def gallery(
    pictures: Mapping[str, ImageSource] | Iterable[tuple[str, ImageSource]], height: int = 260
) -> Drawing:
    """Captioned pictures in a row that wraps. One that cannot be read gives way to the reason."""
    figures = []
    for caption, image in pictures.items() if isinstance(pictures, Mapping) else pictures:
        try:
            source = data_url(jpeg_bytes(Photo.of(image).pixels(2 * height)), "jpeg")
            shown = tag("img", src=source, alt=caption, class_="photo", style=f"max-height: {height}px")
        except PlantlabError as error:
            shown = tag("p", escape(str(error)))
        figures.append(tag("figure", shown, tag("p", escape(str(caption)))))
    return Drawing(figures)
