"""One photo of each size through Python, the command line and the page: `python -m benchmarks.interfaces`.

Times are in milliseconds. The peer is Pillow decoding the same file in full.
"""

import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.browser import IDLE, box_release, chromium, new_page, round_trip, server, slider
from benchmarks.measuring import photo_of
from plantlab import open_collection
from plantlab.cache import forget_recent
from plantlab.classifier import ImageClassifier
from plantlab.loading import CLASSIFIERS
from plantlab.training import train

SIZES = {"thumbnail": (240, 180), "scan": (1600, 1200), "48 megapixels": (8000, 6000)}
# The page, the collection to train on, and the one that gives the photo.
KINDS = {"leaves": ("leaf", "swedish", "flavia"), "flowers": ("flower", "oxford17", "oxford17")}
METHODS = {"enhanced": "Enhanced", "paper": "As+in+the+paper"}


def on_page(page: Page, url: str, photo: Path) -> tuple[float, float]:
    """From choosing the file to its answer, and one correction."""
    page.goto(url)
    page.locator(".candidate").first.wait_for()
    page.wait_for_selector(IDLE)
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(photo)
    # The label of the photo that was picked before goes with its answer.
    page.wait_for_function("!document.body.innerText.includes('Labelled')", polling=10)
    seconds, picture = time.perf_counter() - start, page.locator(".plantlab-drawing")
    correct = box_release if "/flower" in url else partial(round_trip, slider(page, "Threshold"))
    return 1000 * seconds, median(correct(place, picture).result for place in (0.4, 0.6, 0.5, 0.4, 0.6))


def main() -> None:
    print(f"{'':32}{'decode':>8}{'Python':>8}{'command':>8}{'upload':>8}{'correct':>8}")
    with tempfile.TemporaryDirectory() as root, server(bare=False) as lab, chromium() as browser:
        page, photo, saved = new_page(browser), Path(root, "photo.jpg"), Path(root, "model")
        for (kind, (name, training, source)), method in product(KINDS.items(), METHODS):
            model = train(CLASSIFIERS[kind](method), open_collection(training))
            model.save(saved)
            original = Image.fromarray(open_collection(source).photos[1].pixels())
            for size, sides in SIZES.items():
                photo.write_bytes(photo_of(*sides, original))
                times = [
                    1000 * min(timeit.repeat(work, number=1, repeat=3))
                    for work in (
                        lambda: np.asarray(Image.open(photo)),
                        partial(_identify_afresh, model, photo),
                        partial(_command, "identify", saved, photo),
                    )
                ]
                times += on_page(
                    page, f"{lab}/{name}?{kind}={training}&{name}_method={METHODS[method]}", photo
                )
                print(f"{kind:8}{method:10}{size:14}" + "".join(f"{each:8.0f}" for each in times), flush=True)


def _identify_afresh(model: ImageClassifier, photo: Path) -> None:
    forget_recent()
    model.identify(photo.read_bytes())


def _command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "plantlab", *map(str, arguments)], check=True, capture_output=True)


if __name__ == "__main__":
    main()
