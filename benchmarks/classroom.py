"""Twenty guests upload, draw and compare at once. Needs oxford17 and swedish in the data folder."""

import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks.browser import IDLE, chromium, new_page
from plantlab import open_collection
from plantlab.images import jpeg_bytes

GUESTS = 20
_LOGGED_LAB = (
    "import logging, sys; from plantlab.cli import main; "
    "logging.basicConfig(filename=sys.argv.pop(1), level=logging.INFO); main()"
)


@contextmanager
def shared_lab(log: Path) -> Iterator[tuple[str, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(log), "lab", "--no-browser", "--host=0.0.0.0", f"--port={port}"]
    process = psutil.Popen([sys.executable, "-c", _LOGGED_LAB, *arguments], stdout=subprocess.DEVNULL)
    try:
        while process.poll() is None and not process.net_connections():
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def finish(page: Page, selector: str) -> None:
    page.wait_for_selector(selector)
    quiet = 0
    while quiet < 5:
        page.wait_for_timeout(200)
        busy = page.get_by_role("button", name="Cancel", exact=True).count() or not page.locator(IDLE).count()
        quiet = 0 if busy else quiet + 1
    if page.get_by_test_id("stException").count():
        raise RuntimeError(f"{page.url} crashed")


def identify(pages: list[Page], url: str, photos: list[bytes]) -> list[list[str]]:
    """Every guest takes each step before any waits for its result. Returns their shortlists."""
    for page in pages:
        page.goto(f"{url}/flower?flowers=oxford17")
    for page, photo in zip(pages, photos, strict=True):
        upload = page.get_by_test_id("stFileUploader").filter(has_text="flower photo").locator("input")
        upload.set_input_files({"name": "mine.jpg", "mimeType": "image/jpeg", "buffer": photo})
    for page in pages:
        page.get_by_label("In use").wait_for()
        finish(page, ".candidate")
    for page in pages:
        canvas = page.locator("canvas.upper-canvas").first
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        assert box is not None
        for share, act in ((0.05, page.mouse.down), (0.95, page.mouse.up)):
            page.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"], steps=2)
            act()
    for page in pages:
        finish(page, ".candidate")
    return [page.locator(".candidate").all_inner_texts() for page in pages]


def compare(pages: list[Page], url: str) -> set[str]:
    for page in pages:
        page.goto(f"{url}/compare?leaves=swedish")
    for page in pages:
        finish(page, "table")
    return {page.locator("table").first.inner_text() for page in pages}


def main() -> None:
    flowers = open_collection("oxford17")
    # Mirrored, so that the lab does not know them as its own and every guest needs the same model.
    photos = [jpeg_bytes(photo.pixels()[:, ::-1]) for photo in flowers.photos[:: len(flowers) // GUESTS]]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        log = Path(folder) / "log"
        with shared_lab(log) as (url, lab):
            pages = [new_page(browser) for _ in range(GUESTS)]
            together = identify(pages, url, photos[:GUESTS])
            tables = compare(pages, url)
            print(f"{GUESTS} guests: the lab holds {lab.memory_info().rss / 1e9:.2f} GB")
            started = Counter(line.partition("Started: ")[2] for line in log.read_text().splitlines())
            print(f"Different shortlists: {len(set(map(tuple, together)))}; tables: {len(tables)}")
            for label, runs in started.items():
                if label:
                    print(f"  {runs} × {label}")
            for page in pages[1:]:
                page.close()
            alone = [identify(pages[:1], url, [photo])[0] for photo in photos[:GUESTS]]
    same = sum(first == second for first, second in zip(together, alone, strict=True))
    print(f"Shortlists equal to those of a lone visitor: {same} of {GUESTS}")


if __name__ == "__main__":
    main()
