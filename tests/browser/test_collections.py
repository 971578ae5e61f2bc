import time
import zipfile

import pytest
from playwright.sync_api import expect

from plantlab import open_collection
from tests.browser.driving import settle, visit
from tests.data.making import encoded, folder_of, labels, picture, snapshot, zip_of
from tests.data.serving import serving, starter_mirror

AWKWARD = "<b>x</b> **=1+1** :red[x] ../y"


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """A data folder with one collection of 30 photos, and a cache."""
    monkeypatch.setenv("PLANTLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "1")
    files = {
        f"data/garden-leaves/{kind}/{kind}{n:02}.jpg": None for kind in ("ash", "oak") for n in range(15)
    }
    return folder_of(tmp_path, files | {"data/garden-leaves/oak/notes.jpg": "words"})


def click(page, role, name):
    page.get_by_role(role, name=name).click()
    settle(page)


def name_species(page, label, species):
    box = page.get_by_test_id("stSelectbox").filter(has_text=label).locator("input")
    box.click()
    box.fill(species)
    box.press("Enter")
    settle(page)


def drop(page, files):
    payloads = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.locator("input[type=file]").first.set_input_files(payloads)


def tick(page, place):
    page.get_by_test_id("stCheckbox").filter(has_not_text="Masks").nth(place).locator("label").click()
    settle(page)


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def test_browse_create_edit_and_export(start_lab, page, folders):
    originals = snapshot(folders / "data" / "garden-leaves")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with start_lab() as url:
        # A link to a page is the very first request, and still gets the whole lab.
        visit(page, f"{url}/collections")
        expect(page.get_by_test_id("stTopNavLink")).to_have_count(7)
        expect(page.locator("img")).to_have_count(21)
        click(page, "button", "Page 2")
        expect(page.locator("img")).to_have_count(9)
        tick(page, 8)
        click(page, "button", "Exclude")
        shows(page, "29 images of 2 species")
        click(page, "tab", "Problems")
        shows(page, "oak/notes.jpg is not a readable JPEG")

        page.get_by_text("New collection").click()
        page.get_by_label("Start an empty one").fill("Park")
        click(page, "button", "Create")
        name_species(page, "Species of the photos", AWKWARD)
        drop(page, {"a.jpg": encoded(picture(70)), "b.png": encoded(picture(71), "PNG"), "c.jpg": b"words"})
        shows(page, "Added 2 to")
        shows(page, "c.jpg is not a readable")
        click(page, "tab", "Gallery")
        shown = page.get_by_test_id("stCheckbox").last
        assert shown.inner_text().strip() == AWKWARD
        assert shown.locator("a, b, strong").count() == 0
        tick(page, 1)
        name_species(page, "New species for 1", "Tilia")
        click(page, "button", "Relabel")
        shows(page, "2 images of 2 species")
        click(page, "tab", "Export")
        with page.expect_download() as exported:
            page.get_by_role("button", name="Export as ZIP").click()
        assert zipfile.is_zipfile(exported.value.path())
        assert list(open_collection(exported.value.path()).table["species"]) == [AWKWARD, "Tilia"]

        page.get_by_text("New collection").click()
        page.get_by_label("Open a folder or archive").fill(str(folder_of(folders / "away", ["elm/a.jpg"])))
        click(page, "button", "Open it")
        shows(page, "1 image of 1 species")
    assert [address for address in requested if not address.startswith((url, "data:", "blob:"))] == []
    assert list(open_collection("Park").table["species"]) == [AWKWARD, "Tilia"]
    assert "oak/oak14.jpg" not in labels(open_collection("garden-leaves"))
    assert snapshot(folders / "data" / "garden-leaves") == originals


def test_the_starter_set_in_one_click(start_lab, page, folders, shared_data, monkeypatch):
    with serving(starter_mirror(shared_data)) as server:
        monkeypatch.setenv("PLANTLAB_MIRROR", server.url)
        with start_lab() as url:
            visit(page, f"{url}/collections?way_in=Get+real+photos")
            shows(page, "11 MB")
            assert server.requests == []
            page.get_by_role("button", name="Download").first.click()
            shows(page, "297 images of 12 species")
            settle(page)
            expect(page.locator("img")).to_have_count(21)


def test_guests_are_kept_apart_and_leave_nothing(start_lab, page, folders, monkeypatch):
    monkeypatch.setenv("PLANTLAB_CACHE", str(folders / "cache"))
    before = snapshot(folders / "data")
    with start_lab("--host", "0.0.0.0") as url:
        visit(page, f"{url}/collections?way_in=New+collection")
        shows(page, "30 images of 2 species")
        expect(page.get_by_text("Open a folder")).to_have_count(0)
        expect(page.get_by_role("button", name="Relabel")).to_have_count(0)
        drop(page, {"Private.zip": zip_of({"elm/mine.jpg": encoded(picture(99))})})
        shows(page, "mine.jpg")
        expect(page.get_by_role("button", name="Relabel")).to_be_visible()
        assert list((folders / "cache").rglob("mine.jpg"))

        other = page.context.new_page()
        for name in ("Private", folder_of(folders / "away", ["elm/a.jpg"])):
            visit(other, f"{url}/collections?leaves={name}&way_in=Get+real+photos")
            shows(other, "30 images of 2 species")
        expect(other.get_by_role("button", name="Download")).to_have_count(0)

        page.close()
        for _ in range(600):
            if not list((folders / "cache" / "visitors").glob("*/*")):
                break
            time.sleep(0.1)
        assert not any(b"mine.jpg" in content for content in snapshot(folders / "cache").values())
        assert not list((folders / "cache").rglob("mine.jpg"))
    assert snapshot(folders / "data") == before
