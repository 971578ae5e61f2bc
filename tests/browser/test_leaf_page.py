import base64
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from plantlab import load_model, read_image
from plantlab.images import jpeg_bytes
from tests.browser.driving import settle, visit
from tests.conftest import running_lab


@pytest.fixture(scope="module")
def leaves(shared_data):
    return lambda folder, number: shared_data / f"swedish/leaf{folder}/l{folder}nr{number:03}.jpg"


@pytest.fixture(scope="module")
def url(leaves, browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for folder, species in {2: "maple", 4: "oak", 10: "<i>rowan", 13: "lime"}.items():
        (place := data / "trees" / species).mkdir(parents=True)
        for number in range(1, 13):
            shutil.copy(leaves(folder, number), place)
    with running_lab(data=data) as address:
        yield f"{address}/leaf?leaves=trees"


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)
    expect(page.get_by_label("In use")).to_be_visible()
    settle(page)


def click(page, role, name):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def border_share(page):
    source = page.get_by_alt_text("Interior in blue").evaluate("image => image.src")
    red, _, blue = read_image(base64.b64decode(source.partition(",")[2])).reshape(-1, 3).T.astype(int)
    return np.sum(red > blue + 90) / np.sum(np.abs(red - blue) > 90)


def test_an_uploaded_leaf_is_named_by_both_methods(page, url, leaves):
    visit(page, url)
    expect(page.get_by_role("heading", name="<i>rowan")).to_be_visible()
    expect(page.get_by_text("The model did not train on this photo")).to_be_visible()
    upload(page, leaves(4, 60))
    expect(page.get_by_role("heading", name="oak", exact=True)).to_be_visible()
    expect(page.locator(".candidate img")).to_have_count(4)

    thin = border_share(page)
    page.get_by_role("slider", name="Radius R").press("End")
    settle(page)
    assert border_share(page) > 2 * thin > 0
    click(page, "radio", "Evidence")
    expect(page.get_by_text("Orange parts spoke for")).to_be_visible()

    page.get_by_text("As in the paper").click()
    settle(page)
    for variant in ("Whole", "Interior", "Border", "Sum", "Product"):
        expect(page.get_by_role("row").filter(has_text=variant)).to_contain_text("oak")
    page.get_by_role("slider", name="Threshold").press("End")
    expect(page.get_by_text("no leaf was found")).to_be_visible()


def test_many_photos_give_a_table_and_a_bad_one_a_message(page, url, leaves, tmp_path):
    (tmp_path / "notes.jpg").write_text("not an image")
    visit(page, url)
    upload(page, tmp_path / "notes.jpg", leaves(2, 70), leaves(13, 70))
    expect(page.get_by_text("notes.jpg is not a readable")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button").first.click()
    assert pd.read_csv(download.value.path())["species"].fillna("").tolist() == ["", "maple", "lime"]

    def maple_area():
        with page.expect_download() as download:
            page.get_by_test_id("stDownloadButton").get_by_role("button").first.click()
        return pd.read_csv(download.value.path())["area"][1]

    before = maple_area()
    page.get_by_role("slider", name="Threshold").press("End")
    settle(page)
    assert maple_area() > before, "a correction below must reach the table"


def test_a_model_is_saved_and_loaded(page, url, leaves):
    visit(page, url)
    page.get_by_text("Save or load a model").click()
    if page.get_by_text("Train a model to save").count():  # unless an upload has had it trained
        click(page, "button", "Train a model to save")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the model").click()
    assert len(load_model(download.value.path()).training_.files) == 48
    page.locator("input[type=file]").last.set_input_files(download.value.path())
    expect(page.get_by_text("so it is no fair test")).to_be_visible()
    upload(page, leaves(13, 50))
    expect(page.get_by_role("heading", name="lime", exact=True)).to_be_visible()


def test_a_sheet_of_leaves_is_measured_along_a_drawn_line(page, url, leaves, tmp_path):
    sheet = np.full((800, 1280, 3), 252, np.uint8)
    for left, path in ((30, leaves(4, 61)), (640, leaves(13, 61))):
        picture = read_image(path)[:760, :620]
        sheet[20 : 20 + len(picture), left : left + picture.shape[1]] = picture
    (tmp_path / "sheet.jpg").write_bytes(jpeg_bytes(sheet))
    visit(page, url)
    upload(page, tmp_path / "sheet.jpg")
    expect(page.get_by_text("This photo has 2 leaves")).to_be_visible()
    assert sorted(page.locator("ol li").all_inner_texts()) == ["lime", "oak"]

    def lengths():
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as CSV").click()
        return pd.read_csv(download.value.path())["length"]

    in_pixels = lengths()
    click(page, "radio", "Outline")
    page.get_by_text("Known length", exact=True).click()
    settle(page)
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    size = canvas.bounding_box()
    ends = [{"x": size["width"] * share, "y": 30} for share in (0.25, 0.75)]
    canvas.drag_to(canvas, source_position=ends[0], target_position=ends[1], steps=5)
    page.get_by_label("Length of the line you drew (mm)").fill("64")
    page.keyboard.press("Enter")
    expect(page.get_by_text("mm², perimeter").first).to_be_visible()
    settle(page)
    np.testing.assert_allclose(lengths(), in_pixels / 10, rtol=0.02)
