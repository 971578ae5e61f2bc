import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def missing(reason):
    """Skip on a user's machine; fail in CI, where nothing may be left untested."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep tests out of the user's own collections and cache. Parallel workers share one cache."""
    base = tmp_path_factory.getbasetemp()
    run = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANTLAB_CACHE", str(run / "cache"))
        patch.setenv("PLANTLAB_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("the research images are not in ../shared/data")
    return SHARED_DATA


@contextmanager
def running_lab(*arguments, data=None, command=(sys.executable, "-m", "plantlab"), cwd=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | ({"PLANTLAB_DATA": str(data)} if data else {})
    server = subprocess.Popen(
        [*command, "lab", "--no-browser", "--port", str(port), *arguments], env=environment, cwd=cwd or ROOT
    )
    url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            assert server.poll() is None, "the lab stopped while starting"
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                break
            time.sleep(0.1)
        yield url
    finally:
        server.kill()
        server.wait()


@pytest.fixture(scope="session")
def lab(shared_data, browser):
    """The address of one lab on the research images, shared by the browser tests."""
    with running_lab(data=shared_data) as url:
        yield url


@pytest.fixture
def start_lab():
    """`with start_lab(*arguments, data=folder) as url:` for tests that need a lab of their own."""
    return running_lab


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    executable = os.environ.get("PLANTLAB_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    if not executable:
        missing("no Chromium or Chrome on PATH or in PLANTLAB_BROWSER")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1400, "height": 1100})
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def few_leaves(private_folders):
    """Three kinds of generated leaves: four plants of each, with two leaves a plant."""
    from plantlab import open_collection
    from plantlab.data.practice.leaves import practice_leaves

    kinds = ["Practice maple", "Practice oak", "Practice willow"]
    return open_collection(practice_leaves(kinds=kinds, plants_a_side=2))
