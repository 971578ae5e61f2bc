import re
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from plantlab import open_collection
from plantlab.cutout.masks import overlap, resized_mask
from plantlab.experiments.flower_outlines import Truth
from plantlab.plots.flowers import OUTLINE_COLOURS
from plantlab.plots.style import VERMILION, rgb
from tests.browser.driving import choose, settle, visit
from tests.conftest import running_lab

# Which of the shown picture's pixels are near a colour.
NEAR = """async (image, colour) => {
  await image.decode()
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight)
  canvas.getContext("2d").drawImage(image, 0, 0)
  const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), found = []
  for (let i = 0; i < data.length; i += 4)
    if (colour.every((value, c) => Math.abs(data[i + c] - value) < 30))
      found.push([(i / 4 % canvas.width) / canvas.width, Math.floor(i / 4 / canvas.width) / canvas.height])
  return found
}"""


@pytest.fixture(scope="module")
def garden(shared_data, tmp_path_factory):
    """A writable copy of a few real photos, and a lab on it."""
    folder = tmp_path_factory.mktemp("flower-data") / "garden-flowers"
    (folder / "jpg").mkdir(parents=True)
    sheet = pd.read_csv(shared_data / "oxford17" / "specimens.csv")
    sheet = sheet[sheet["species"].isin(["daisy", "fritillary", "iris", "sunflower", "tiger lily", "pansy"])]
    sheet = sheet.groupby("species").head(6)
    sheet.to_csv(folder / "specimens.csv", index=False)
    for file in sheet["file"]:
        shutil.copyfile(shared_data / "oxford17" / file, folder / file)
    with running_lab(data=folder.parent) as url:
        yield folder, f"{url}/flower"


def drag(page, *places):
    """Press, move and release at shares of the canvas's width and height."""
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    area = canvas.bounding_box()
    start, *rest = [(area["x"] + x * area["width"], area["y"] + y * area["height"]) for x, y in places]
    page.mouse.move(*start)
    page.mouse.down()
    for place in rest:
        page.mouse.move(*place, steps=3)
    page.mouse.up()
    page.wait_for_timeout(400)  # for the run to start
    settle(page)


def press(page, text):
    page.get_by_text(text, exact=True).first.click()
    settle(page)


def drawn_in(page, colour):
    return np.array(page.get_by_alt_text("The flower and its outline").evaluate(NEAR, rgb(colour))).reshape(
        -1, 2
    )


def box_on_sliders(page):
    if not page.get_by_role("slider").count():
        press(page, "Set the box by keyboard or touch")
    thumbs = page.get_by_test_id("stExpander").filter(has_text="Set the box").locator("input[type=range]")
    left, right, top, bottom = (float(thumb.input_value()) for thumb in thumbs.all())
    return left, top, right, bottom


def test_box_outline_species_edge_point_and_a_change_of_photo(garden, page, shared_data, tmp_path):
    # A daisy that the collection lacks, 12 megapixels, stored on its side.
    daisy = pd.read_csv(shared_data / "oxford17" / "specimens.csv").query("species == 'daisy'").iloc[13]
    with Image.open(shared_data / "oxford17" / daisy["file"]) as small:
        size = np.array(small.size)
        large = small.resize(tuple(6 * size)).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6
    large.save(tmp_path / "phone.jpg", exif=exif)
    truth = Truth.read(shared_data / "oxford17-trimaps" / daisy["file"][4:].replace(".jpg", ".png"))
    rows, columns = np.nonzero(truth.flower)
    extent = np.array([(columns.min(), rows.min()), (columns.max(), rows.max())]) / size
    corners = np.clip(np.add(extent, [[-0.05], [0.05]]), 0.01, 0.99)

    visit(page, garden[1])
    page.locator("input[type=file]").first.set_input_files(tmp_path / "phone.jpg")
    expect(page.get_by_text("White: a proposed box.")).to_be_visible()
    settle(page)
    drag(page, *corners[::-1])
    expect(page.get_by_text("White: your box.")).to_be_visible()
    np.testing.assert_allclose(box_on_sliders(page), (6 * corners * size).ravel(), atol=40)
    outline = drawn_in(page, OUTLINE_COLOURS["enhanced"])
    np.testing.assert_allclose([outline.min(0), outline.max(0)], extent, atol=0.03)
    expect(page.locator(".candidate")).to_have_count(5)
    expect(page.locator(".candidate").first).to_contain_text("daisy")

    drag(page, (0.5, 0.5))
    expect(page.get_by_text("That was too small")).to_be_visible()
    np.testing.assert_allclose(box_on_sliders(page), (6 * corners * size).ravel(), atol=40)

    page.get_by_role("radio", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the cut-out").click()
    with Image.open(download.value.path()) as cut_out:
        alpha = np.array(cut_out.getchannel("A")) > 0
    flower = truth.flower[rows.min() : rows.max(), columns.min() : columns.max()].copy()
    assert alpha.shape[1] == pytest.approx(6 * flower.shape[1], rel=0.08)
    assert overlap(resized_mask(alpha, flower.shape), flower) > 0.75

    press(page, "As in the paper")
    press(page, "Edge point")
    target = (corners[0, 0] + 0.02, corners[:, 1].mean() + 0.1)
    assert np.hypot(*(drawn_in(page, VERMILION) - target).T).min() > 0.03
    drag(page, target)
    assert np.hypot(*(drawn_in(page, VERMILION) - target).T).min() < 0.015

    press(page, "Pick from the collection")
    expect(page.get_by_text("White: the collection's box.")).to_be_visible()
    np.testing.assert_allclose(box_on_sliders(page), open_collection(garden[0]).boxes[0], atol=3)
    expect(page.get_by_role("button").filter(has_text="Undo")).to_be_disabled()


def test_strokes_undo_keyboard_and_saving_on_a_narrow_screen(garden, page):
    folder, url = garden
    page.set_viewport_size({"width": 420, "height": 1200})
    visit(page, url)
    choose(page, "Or pick", "daisy")
    file = page.get_by_test_id("stSelectbox").filter(has_text="Or pick").locator("input").input_value()
    file = file.split(" · ")[1]

    whole = drawn_in(page, OUTLINE_COLOURS["enhanced"])
    x, y = (whole.min(0) + whole.max(0)) / 2
    press(page, "Background")
    drag(page, (x - 0.02, y), (x, y + 0.01), (x + 0.02, y))
    # The daisy's centre is now a hole with an outline of its own.
    assert len(drawn_in(page, OUTLINE_COLOURS["enhanced"])) > 1.1 * len(whole)
    press(page, "Undo")
    assert np.array_equal(drawn_in(page, OUTLINE_COLOURS["enhanced"]), whole)

    before = box_on_sliders(page)
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.get_by_text("White: your box.")).to_be_visible()
    settle(page)
    moved = box_on_sliders(page)
    assert moved[0] > before[0]
    press(page, "Save the box, then next")
    expect(page.get_by_text("White: the collection's box.")).to_be_visible()
    saved = open_collection(folder).table.set_index("file").loc[file, ["left", "top", "right", "bottom"]]
    np.testing.assert_allclose(saved.astype(float), moved, atol=3)

    page.get_by_role("radio", name="Save").click()
    for label, name in (("Species", "Helianthus"), ("Into the collection", "My flowers")):
        field = page.get_by_test_id("stSelectbox").filter(has_text=label).locator("input").first
        field.click()
        field.fill(name)
        field.press("Enter")
    press(page, "Save the photo and its box")
    expect(page.get_by_text("Saved as Helianthus in My flowers.")).to_be_visible()
    mine = open_collection(folder.parent / "My flowers")
    assert mine.table["species"].tolist() == ["Helianthus"]
    np.testing.assert_allclose(mine.boxes[0], box_on_sliders(page), atol=3)


def test_what_if_settings_replay_and_evaluation(garden, page):
    visit(page, f"{garden[1]}?flowers=garden-flowers&flower_method=As+in+the+paper")
    page.get_by_role("radio", name="The paper's tracer").click()
    counter = page.get_by_text("pixels expanded")
    averaged = counter.inner_text()
    press(page, "What if the tracer were set differently?")
    press(page, "Sum")
    expect(counter).not_to_have_text(averaged)
    summed = counter.inner_text()

    page.get_by_role("radio", name="The paper's features").click()
    expect(page.get_by_text("Best match:")).to_be_visible()
    press(page, "What if the features were set differently?")
    page.get_by_role("slider", name="Hue cells").press("Home")
    expect(page.locator(".st-key-wheel .barlayer .point")).to_have_count(2 * 6)
    settle(page)
    expect(page.get_by_text("Best match:")).to_be_visible()

    page.get_by_role("radio", name="The paper's tracer").click()
    expect(counter).to_have_text(summed)
    page.get_by_role("slider", name="Step of the search").press("Home")
    expect(counter).to_have_text(re.compile("^0 of"))

    page.get_by_role("radio", name="Evaluate").click()
    press(page, "Run")
    expect(page.locator(".xtick").filter(has_text="Saitoh et al.")).to_be_visible()
    expect(page.get_by_text("plantlab evaluate flowers garden-flowers --method paper")).to_be_visible()


def test_without_data_the_page_opens_on_a_real_photo_and_generated_flowers(start_lab, page, tmp_path):
    with start_lab(data=tmp_path) as url:
        visit(page, f"{url}/flower")
        expect(page.get_by_label("In use")).to_have_value("scikit-learn's flower photo")
        expect(page.get_by_text("Unsure; the closest is Practice")).to_be_visible()
        Image.new("RGB", (300, 200), "grey").save(tmp_path / "wall.png")
        page.locator("input[type=file]").first.set_input_files(tmp_path / "wall.png")
        expect(page.get_by_text("wall.png is one flat colour")).to_be_visible()
        settle(page)


def test_a_flurry_of_clicks_neither_hangs_nor_breaks_the_page(garden, page):
    errors, random = [], np.random.default_rng(0)
    page.on("console", lambda message: errors.append(message.text) if "Websocket" in message.text else None)
    visit(page, f"{garden[1]}?flowers=garden-flowers")
    for pause in random.choice([0, 10, 30, 60, 100], 200).tolist():
        name = random.choice(["Enhanced", "As in the paper"])
        page.get_by_role("radio", name=name).dispatch_event("click")
        page.wait_for_timeout(pause)
    assert not errors
    settle(page)
    expect(page.locator(".candidate")).to_have_count(5)
