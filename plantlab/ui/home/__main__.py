"""Redraw the Home page's pictures from the practice specimens: `python -m plantlab.ui.home`."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from plantlab import explore, flower, leaf, open_collection
from plantlab.data.collection import Collection
from plantlab.data.practice.leaves import practice_leaves
from plantlab.plots.overlays import dimmed, with_box, with_outline
from plantlab.plots.style import BORDER, INTERIOR, YELLOW, rgb
from plantlab.texture import Circle
from plantlab.ui.home import FOLDER

WIDTH, HEIGHT = 600, 300


def _sheet(pictures: Sequence[np.ndarray], rows: int = 1) -> Image.Image:
    columns, sheet = len(pictures) // rows, Image.new("RGB", (WIDTH, HEIGHT))
    size = WIDTH // columns, HEIGHT // rows
    for index, pixels in enumerate(pictures):
        tile = ImageOps.fit(Image.fromarray(pixels), size, Image.Resampling.LANCZOS)
        sheet.paste(tile, (index % columns * size[0], index // columns * size[1]))
    return sheet


def _first_of_each(collection: Collection) -> dict[str, np.ndarray]:
    firsts = collection.table.drop_duplicates("species")["species"]
    return {name.split()[-1]: collection.photos[row].pixels() for row, name in firsts.items()}


def _regions(pixels: np.ndarray) -> np.ndarray:
    interior, border = leaf.regions(leaf.segment(pixels, "paper"), radius=5.7)
    painted = pixels.copy()
    painted[interior] = 0.45 * pixels[interior] + 0.55 * np.array(rgb(INTERIOR))
    painted[border] = rgb(BORDER)
    return painted


def _edges(pixels: np.ndarray) -> np.ndarray:
    specimen = explore.Specimen.of(pixels)
    ones = specimen.maps(Circle(radius=4)).sign_bin // 8 + 1
    painted = (pixels * 0.35).astype(np.uint8)
    painted[(ones >= 1) & (ones <= 2)] = rgb(YELLOW)
    return painted


def main() -> None:
    blooms = open_collection("practice-flowers")
    leaves, flowers = _first_of_each(open_collection("practice-leaves")), _first_of_each(blooms)
    bloom, box = blooms.photos[0].pixels(), blooms.boxes[0]
    assert box is not None
    mask = flower.segment(bloom, box).mask
    sides = open_collection(
        practice_leaves(site_effect=1, kinds=["Practice lime"], plants_a_side=1, leaves_a_plant=1)
    )
    sheets = {
        "leaf": _sheet([leaves["oak"], _regions(leaves["oak"])]),
        "flower": _sheet([with_box(bloom, box), with_outline(dimmed(bloom, mask, 0.3), mask, YELLOW, 2)]),
        "texture": _sheet([leaves["maple"], _edges(leaves["maple"])]),
        "compare": _sheet(list(leaves.values())[:8], rows=2),
        "sites": _sheet([photo.pixels() for photo in sides.photos]),
        "collections": _sheet(list(flowers.values())[:8], rows=2),
    }
    for name, sheet in sheets.items():
        sheet.save(FOLDER / f"{name}.jpg", quality=80, optimize=True)


if __name__ == "__main__":
    main()
