"""The Texture page in a browser. Expected values come from the plain transcription of the paper."""

import base64
import contextlib
import io
import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage
from skimage import data

from tests.browser.driving import settle, visit
from tests.texture import oracle

BRICK = data.brick()[:384]
EVERYWHERE = np.ones(BRICK.shape, bool)


def panel(page, name):
    return page.locator(f'[data-panel="{name}"]')


def numbers(table):
    rows = table.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('td')].map(cell => cell.textContent))"
    )
    return np.array([[float(cell.replace("−", "-").rstrip("%")) for cell in row] for row in rows])


def click_pixel(picture, row, column):
    picture.scroll_into_view_if_needed()
    at = picture.evaluate(
        "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()",
        [column, row],
    )
    picture.page.mouse.click(at["x"], at["y"])


def test_a_clicked_pixel_shows_the_papers_values_and_a_link_restores_it(lab, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    visit(page, f"{lab}/texture?picture=Brick&radius=4.0")
    picture = panel(page, "picture").locator("svg")
    box = picture.bounding_box()
    picture.click(position={"x": box["width"] / 4, "y": box["height"] / 4})
    expect(panel(page, "picture")).to_contain_text(re.compile(r"Row 9[4-7], column 12[6-9]:"))
    # The magnified patch is exact, where the whole picture has several pixels to one of the screen's.
    row, column = 98, 130
    click_pixel(panel(page, "neighbourhood").locator("svg"), row, column)
    expect(panel(page, "picture")).to_contain_text(f"Row {row}, column {column}: interior")

    image = oracle.smoothed(BRICK, 8, 4)
    places = (np.array(oracle.offsets(8, 4)) + np.array([row, column])).T
    samples = ndimage.map_coordinates(image, places, order=1)
    signs, magnitudes, _ = oracle.bits(BRICK, EVERYWHERE, 8, 4)
    at = row * BRICK.shape[1] + column
    shown = numbers(panel(page, "samples"))
    assert shown[:, 0] == pytest.approx(samples, abs=0.051)
    assert shown[:, 1] == pytest.approx(samples - image[row, column], abs=0.006)
    for name, bits, place in (("sign", signs, 2), ("magnitude", magnitudes, 4)):
        own = bits[at]
        assert shown[:, place].tolist() == own.tolist()
        changes = (bits != np.roll(bits, 1, axis=1)).sum(axis=1)
        verdict = "uniform" if changes[at] <= 2 else "not uniform"
        code = page.locator(f'[data-code="{name}"]')
        expect(code.locator("b").first).to_have_text(f"{name.capitalize()} code {own @ 2 ** np.arange(8)}")
        expect(code).to_contain_text(f"{changes[at]} changes round the circle: {verdict}")
        alike = (bits == own).all(axis=1) if changes[at] <= 2 else changes > 2
        count = re.search(r"holds ([\d,]+) of 196,608", panel(page, name).inner_text())[1]
        # Single precision tips a few differences that lie on a threshold.
        assert int(count.replace(",", "")) == pytest.approx(alike.sum(), abs=5)
        expect(panel(page, name).locator(".marked")).to_contain_text(f"{100 * alike.mean():.1f}")

    expect(page).to_have_url(re.compile(f"column={column}"))
    visit(page, page.url)
    assert np.array_equal(numbers(panel(page, "samples")), shown)

    page.get_by_text("Gravel", exact=True).click()
    expect(panel(page, "picture").get_by_role("img")).to_have_accessible_name("gravel")
    settle(page)
    shown = numbers(panel(page, "samples"))
    visit(page, page.url)
    assert np.array_equal(numbers(panel(page, "samples")), shown)
    assert hosts - {None} == {"127.0.0.1"}


def test_a_clicked_bin_lights_exactly_its_pixels_and_a_link_restores_it(lab, page):
    visit(page, f"{lab}/texture?picture=Brick&step=2+Histogram")
    panel(page, "histogram").locator("tbody tr").nth(2).locator("td").nth(7).click()
    expect(panel(page, "pattern")).to_contain_text("3 ones, rotation 7")

    pattern = [1, 1, 0, 0, 0, 0, 0, 1]
    expected = (oracle.bits(BRICK, EVERYWHERE, 8, 2)[0] == pattern).all(axis=1).reshape(BRICK.shape)
    expect(panel(page, "pattern").get_by_role("img")).to_have_accessible_name("Bits 11000001")
    expect(panel(page, "picture")).to_contain_text(f"Its {expected.sum():,} pixels")
    layer = panel(page, "picture").locator(".layer").get_attribute("href")
    assert np.array_equal(Image.open(io.BytesIO(base64.b64decode(layer.partition(",")[2]))), expected)

    expect(page).to_have_url(re.compile("bin=23"))
    visit(page, page.url)
    expect(panel(page, "pattern")).to_contain_text("3 ones, rotation 7")
    panel(page, "histogram").locator("td").first.press("Enter")
    expect(panel(page, "pattern")).to_contain_text("1 one, rotation 0")


def printed_by_the_python(page):
    settle(page)
    expect(page.get_by_test_id("stCode")).to_have_count(1, timeout=20_000)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(page.get_by_test_id("stCode").locator("code").text_content(), {})
    return output.getvalue()


def in_order(values, text):
    return re.search(r"\s+".join(re.escape(f"{value:.1f}") + "%?" for value in values), text)


@pytest.mark.parametrize("picture", ["leaves=practice-leaves", "picture=Grass&neighbours=12"])
def test_each_steps_python_gives_what_the_page_shows(lab, page, picture):
    def step(name):
        page.get_by_role("button", name="Next:").click()
        expect(page).to_have_url(re.compile(f"step={name}"))
        printed = printed_by_the_python(page)
        expect(page.get_by_role("heading", level=3)).to_be_in_viewport(timeout=20_000)
        return printed

    visit(page, f"{lab}/texture?{picture}&more=Python&radius=2.8&turn=30&zoom=2.0&noise=4&weight=0.3")
    printed = printed_by_the_python(page)
    for name in ("sign", "magnitude"):
        code, index = re.search(rf"{name} code (\d+) in bin (\d+)", printed).groups()
        expect(page.locator(f'[data-code="{name}"] b').first).to_have_text(f"{name.capitalize()} code {code}")
        expect(panel(page, name)).to_contain_text(f"Bin {index} ")

    expect(panel(page, "picture")).to_contain_text(step(2).splitlines()[-1])

    plain, fourier = re.findall(r"drift (\S+)", step(3))
    expect(panel(page, "picture-after")).to_contain_text("30°")
    expect(panel(page, "histogram-after")).to_contain_text(f"Drift: {plain}")
    expect(panel(page, "fourier-after")).to_contain_text(f"Drift: {fourier}")

    printed = step(4)
    assert in_order(numbers(panel(page, "matches")).ravel(), printed)

    printed = step(5)
    assert numbers(panel(page, "drift")).min() > 0
    assert all(in_order(row, printed) for row in numbers(panel(page, "drift"))), printed
    species, probability = printed.splitlines()[-1].rsplit(" ", 1)
    expect(panel(page, "answer").get_by_role("row", name=species).locator("td").last).to_have_text(
        probability
    )

    printed = step(6)
    assert all(in_order(row, printed) for row in numbers(panel(page, "drift").locator("table").first))

    printed = step(7)
    assert all(in_order(row, printed) for row in numbers(panel(page, "fusion"))[:3])
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(3)

    page.get_by_text("Formulas", exact=True).click()
    expect(page.locator(".katex-display")).to_have_count(4)
    expect(page.locator(".katex-error")).to_have_count(0)


def test_an_upload_with_no_leaf_is_described_whole_and_a_bad_one_is_explained(lab, page):
    def upload(name, content):
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "image/png", "buffer": content}
        )

    visit(page, f"{lab}/texture?leaves=practice-leaves&row=9999&column=5")
    page.get_by_role("button", name="Choose or upload a leaf").click()
    blank = io.BytesIO()
    Image.new("L", (1600, 100), 200).save(blank, "PNG")
    upload("*wall*.png", blank.getvalue())
    expect(page.get_by_text("*wall*.png. A link cannot carry an upload.")).to_contain_text(
        "the whole picture"
    )
    expect(panel(page, "sign")).to_contain_text("(all ones) holds 40,000 of 40,000 pixels")
    upload("notes.png", b"not a picture")
    expect(page.get_by_text("notes.png is not a readable")).to_be_visible()
    settle(page)
