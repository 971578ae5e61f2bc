"""The Home page of a new lab against a bare Streamlit page: `python -m benchmarks.first_page`.

The target is a ratio of at most 2.
"""

import time
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import IDLE, chromium, new_page, server

ROUNDS = 5


def first_visit(browser: Browser, bare: bool) -> tuple[float, float]:
    """Seconds until the page is complete: from the command, and from the browser's request."""
    page, started = new_page(browser), time.perf_counter()
    with server(bare) as url:
        asked = time.perf_counter()
        page.goto(url)
        page.locator("img").first.wait_for()
        if not bare:
            page.get_by_text("Starter leaves").wait_for()
        page.wait_for_selector(IDLE)
        done = time.perf_counter()
    page.close()
    return done - started, done - asked


def main() -> None:
    with chromium() as browser:
        rounds = [[first_visit(browser, bare) for bare in (False, True)] for _ in range(ROUNDS)]
    print(f"{'':18}{'lab s':>7}{'bare s':>8}{'ratio':>7}")
    for at, name in enumerate(("from the command", "from the request")):
        ours, peer = (median(pair[side][at] for pair in rounds) for side in (0, 1))
        print(f"{name:18}{ours:7.2f}{peer:8.2f}{ours / peer:7.2f}")


if __name__ == "__main__":
    main()
