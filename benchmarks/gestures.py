"""Sliders, clicks and box releases against a bare Streamlit page: `python -m benchmarks.gestures [PAGE...]`.

The target is a ratio of at most 2.5.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Page
from scipy.stats import trim_mean

from benchmarks.browser import Waits, box_release, chromium, new_page, round_trip, server, slider

Gestures = Iterator[tuple[str, Callable[[float], Waits]]]

# Each differs from the last by more than a step of any slider.
PLACES = (0.85, 0.35, 0.65, 0.15, 0.75, 0.2) * 3
# The step, and a slider's label or a selector to click on.
TEXTURE = {
    "pixel click": ("1+Pixel", "[data-panel=picture] svg"),
    "radius": ("1+Pixel", "Radius"),
    "bin click": ("2+Histogram", "[data-panel=histogram] tbody tr:nth-child(4)"),
    "turn": ("3+Rotation", "Turn"),
    "zoom": ("4+Scale", "Zoom"),
    "noise": ("5+Light+and+noise", "Noise"),
    "two leaves": ("6+Two+leaves", "Radius"),
    "fusion weight": ("7+Decision", "Weight"),
}


def leaf(lab: Page, url: str) -> Gestures:
    lab.goto(f"{url}/leaf?leaves=leafsnap")
    lab.locator(".candidate").first.wait_for()
    for label in ("Radius", "Threshold"):
        yield (
            label.lower(),
            partial(round_trip, slider(lab, label), watched=lab.locator(".plantlab-drawing")),
        )


def flower(lab: Page, url: str) -> Gestures:
    lab.goto(f"{url}/flower")
    lab.locator(".candidate").first.wait_for()
    yield "box release", partial(box_release, watched=lab.locator(".plantlab-drawing"))
    lab.get_by_role("radio", name="The paper's tracer").click()
    lab.get_by_text("What if the tracer").click()
    search = lab.locator(".plantlab-drawing").last
    for label in ("Stamen window", "Step of the search"):
        yield label.lower(), partial(round_trip, slider(lab, label), watched=search)


def texture(lab: Page, url: str) -> Gestures:
    for name, (step, control) in TEXTURE.items():
        lab.goto(f"{url}/texture?step={step}")
        lab.get_by_text("More on this step").wait_for()
        lab.locator(".plantlab-drawing figure").first.wait_for()
        lab.wait_for_timeout(2000)
        target = lab.locator(control) if control.startswith("[") else slider(lab, control)
        yield name, partial(round_trip, target, watched=lab.locator(".plantlab-drawing").last)


def compare(lab: Page, url: str) -> Gestures:
    lab.goto(f"{url}/compare")
    lab.get_by_text("Take it with you").wait_for()
    yield (
        "fusion weight",
        partial(round_trip, slider(lab, "Weight"), watched=lab.get_by_test_id("stHtml").first),
    )


def sites(lab: Page, url: str) -> Gestures:
    lab.goto(f"{url}/sites?leaves=plantleaves")
    lab.get_by_text("Take it with you").wait_for()
    note = lab.get_by_test_id("stElementContainer").filter(has_text="Sides:")
    yield "gap", lambda place: round_trip(slider(lab, "Gap"), place / 4, note)


def main(*names: str) -> None:
    with server(bare=True) as bare_url, server(bare=False) as lab_url, chromium() as browser:
        bare, lab = new_page(browser), new_page(browser)
        bare.goto(bare_url)
        picture = bare.get_by_test_id("stElementContainer").filter(has=bare.locator("img"))
        print(f"{'':28}{'lab ms':>8}{'bare ms':>9}{'ratio':>7}{'whole page ms':>15}")
        for page in (leaf, flower, texture, compare, sites):
            for name, gesture in page(lab, lab_url) if page.__name__ in names or not names else ():
                # In turns, so that both meet the same load.
                times = [
                    (gesture(place), round_trip(slider(bare, "Level"), place, picture)) for place in PLACES
                ]
                # Waits end on a frame, so their median would jump by 17 ms.
                (ours, whole), (peer, _) = trim_mean(times, 0.25)
                figures = f"{ours:8.0f}{peer:9.0f}{ours / peer:7.2f}{whole:15.0f}"
                print(f"{page.__name__:8}{name:20}{figures}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
