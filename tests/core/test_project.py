"""The project as a whole: its pinned versions, and the wheel that users install."""

import os
import stat
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from tests.browser.driving import visit
from tests.conftest import ROOT, running_lab

PAGES = ("leaf", "flower", "texture", "compare", "sites", "collections")


def test_requirements_pin_exactly_the_declared_dependencies():
    declared = map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    pinned = dict(line.split("==") for line in (ROOT / "requirements.txt").read_text().splitlines()[1:])
    assert {each.name: each.specifier.contains(pinned[each.name]) for each in declared} == dict.fromkeys(
        pinned, True
    )


@pytest.mark.skipif(not os.environ.get("CI"), reason="builds and installs the wheel; set CI=true to run it")
def test_the_wheel_works_outside_the_checkout_and_read_only(tmp_path, few_leaves, page, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))  # where Numba turns instead
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    venv.create(tmp_path / "env")
    python, [wheel] = tmp_path / "env/bin/python", tmp_path.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel], check=True
    )
    # The dependencies are borrowed. A path named in a .pth file does not bring the checkout along.
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for path in (packages / "plantlab", *(packages / "plantlab").rglob("*")):
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    installed = set(packages.rglob("*"))
    # Root ignores file modes unless it gives up that right.
    obeying = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def output(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    assert Path(output(*obeying, python, "-c", "import plantlab; print(plantlab.__file__)")).is_relative_to(
        packages
    )
    plantlab = [*obeying, tmp_path / "env/bin/plantlab"]
    output(*plantlab, "train", "leaves", few_leaves.root, "-o", "model")
    assert "Practice oak" in output(*plantlab, "identify", "model", few_leaves.paths[8], "--top", "1")
    with running_lab(command=plantlab, cwd=tmp_path) as url:
        for name in (*PAGES, ""):
            visit(page, f"{url}/{name}")
            expect(page.locator("h1")).to_contain_text(name[1:] or "lant")
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert set(packages.rglob("*")) == installed
