"""A 48-megapixel flower against its decoding, and the Flower page against a bare one.

Run as `python -m benchmarks.flower_speed`. The page opens on the first flower collection in PLANTLAB_DATA.
The targets are ratios of at most 1.5 and 2.5.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import cv2
from playwright.sync_api import Page

from benchmarks.browser import IDLE, chromium, new_page, round_trip, server, slider
from benchmarks.reading import cpu_seconds, photo_of
from plantlab import cache, flower, open_collection, read_image

ROUNDS = 10
PLACES = (0.2, 0.85, 0.35, 0.65, 0.15, 0.75)
# From the mouse button's release to the frame after the canvas has drawn a new picture.
_WATCH_CANVAS = """canvas => {
  window.roundTrip = new Promise(done => addEventListener("pointerup", () => {
    const start = performance.now(), context = canvas.getContext("2d")
    context.drawImage = function (...picture) {
      delete context.drawImage
      context.drawImage(...picture)
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))
    }
  }, { once: true, capture: true }))
}"""


def large_photo() -> None:
    cv2.setNumThreads(1)
    content, practice = photo_of(8000, 6000), open_collection("practice-flowers")
    model = flower.FlowerClassifier().fit(practice.photos, practice.table["species"])
    peer = cpu_seconds(lambda: read_image(content), 3)

    def identify(box: tuple[int, ...] | None) -> None:
        cache.forget_recent()
        model.identify(content, box)

    print(f"48 megapixels; decoding takes {peer:.2f} s")
    for name, work in {
        "identify, no box": lambda: identify(None),
        "identify, a box of 400 pixels": lambda: identify((3700, 2900, 4100, 3300)),
        "segment, to a full-size mask": lambda: flower.segment(content).mask,
    }.items():
        ratio = cpu_seconds(work, 3) / peer
        tracemalloc.start()
        work()
        print(f"  {name}: {ratio:.2f} times, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB of arrays")
        tracemalloc.stop()


def box_release(page: Page, place: float) -> float:
    page.wait_for_selector(IDLE)
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    area = canvas.bounding_box()
    assert area is not None
    page.locator("canvas.dc-background-canvas").evaluate(_WATCH_CANVAS)
    page.mouse.move(area["x"] + 10 + 40 * place, area["y"] + 10)
    page.mouse.down()
    page.mouse.move(area["x"] + 0.8 * area["width"], area["y"] + 0.9 * area["height"], steps=2)
    page.mouse.up()
    return float(page.evaluate("window.roundTrip"))


def page_gestures() -> None:
    with server(bare=True) as bare_url, server(bare=False) as lab_url, chromium() as browser:
        bare, lab = new_page(browser), new_page(browser)
        bare.goto(bare_url)
        lab.goto(f"{lab_url}/flower")
        lab.locator(".candidate").first.wait_for()
        picture = bare.get_by_test_id("stElementContainer").filter(has=bare.locator("img"))
        search = lab.get_by_test_id("stElementContainer").filter(has_text="pixels expanded")

        def compare(name: str, gesture: Callable[[float], float]) -> None:
            places = [PLACES[turn % len(PLACES)] for turn in range(ROUNDS)]
            times = [(gesture(place), round_trip(slider(bare, "Level"), place, picture)) for place in places]
            ours, peer = map(median, zip(*times, strict=True))
            print(f"  {name}: {ours:.0f} ms against {peer:.0f} ms, {ours / peer:.2f} times", flush=True)

        print("The Flower page")
        compare("box release", lambda place: box_release(lab, place))
        lab.get_by_role("tab", name="The paper's tracer").click()
        lab.get_by_text("What if the tracer").click()
        for label in ("Stamen window", "Step of the search"):
            compare(label.lower(), partial(round_trip, slider(lab, label), watched=search))


def main() -> None:
    large_photo()
    page_gestures()


if __name__ == "__main__":
    main()
