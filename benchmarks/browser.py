"""Start servers and time what a visitor waits for, inside a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page, sync_playwright

IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
_BARE_OPTIONS = (
    "--server.headless=true",
    "--server.address=127.0.0.1",
    "--server.fileWatcherType=none",
    # As in the lab, so that the peer is not slowed by a setting that the lab turns off.
    "--runner.postScriptGC=false",
)

# From the mouse button's release to the frames in which `root` shows its change, and the whole page is done.
_WATCH = """root => {
  const app = document.querySelector("[data-test-script-state]")
  const after = (node, changes, ready = () => true) => new Promise(done => {
    new MutationObserver(async (_, observer) => {
      if (!ready()) return
      observer.disconnect()
      const images = [...root.querySelectorAll("img")]
      await Promise.all(images.map(image => image.decode().catch(() => {})))
      requestAnimationFrame(() => setTimeout(() => done(performance.now())))
    }).observe(node, changes)
  })
  window.roundTrip = new Promise((done, fail) => addEventListener("pointerup", async () => {
    const start = performance.now()
    setTimeout(() => fail(new Error("The gesture changed nothing")), 60000)
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ["src", "href"] }
    const shown = await after(root, changes), idle = () => app.dataset.testScriptState === "notRunning"
    done([shown - start, (idle() ? shown : await after(app, { attributes: true }, idle)) - start])
  }, { once: true, capture: true }))
}"""


class Waits(NamedTuple):
    """Milliseconds until the result shows, and until the whole page has followed."""

    result: float
    page: float


@contextmanager
def server(bare: bool) -> Iterator[str]:
    """The address of a new lab, or of the bare page, once it accepts connections."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = str(Path(__file__).with_name("bare_app.py"))
    arguments = (
        ["streamlit", "run", script, *_BARE_OPTIONS, f"--server.port={port}"]
        if bare
        else ["plantlab", "lab", "--no-browser", f"--port={port}"]
    )
    process = subprocess.Popen(
        [sys.executable, "-m", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        executable = os.environ.get("PLANTLAB_BROWSER") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=executable)


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1400, "height": 1100})
    page.set_default_timeout(300_000)
    return page


def round_trip(target: Locator, across: float, watched: Locator) -> Waits:
    """Click `across` of the way over `target`. `watched` is where the result shows."""
    page = target.page
    page.wait_for_selector(IDLE)
    target.scroll_into_view_if_needed()
    page.wait_for_timeout(300)
    watched.evaluate(_WATCH)
    box = target.bounding_box()
    assert box is not None
    page.mouse.click(box["x"] + across * box["width"], box["y"] + box["height"] / 2)
    return Waits(*page.evaluate("window.roundTrip"))


def slider(page: Page, label: str) -> Locator:
    """A slider's track."""
    return page.get_by_test_id("stSlider").filter(has_text=label).locator("[data-orientation]").last


def box_release(place: float, watched: Locator) -> Waits:
    page = watched.page
    page.wait_for_selector(IDLE)
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    area = canvas.bounding_box()
    assert area is not None
    watched.evaluate(_WATCH)
    page.mouse.move(area["x"] + 10 + 40 * place, area["y"] + 10)
    page.mouse.down()
    page.mouse.move(area["x"] + 0.8 * area["width"], area["y"] + 0.9 * area["height"], steps=2)
    page.wait_for_timeout(100)  # a hand comes to rest before it lets go
    page.mouse.up()
    return Waits(*page.evaluate("window.roundTrip"))
