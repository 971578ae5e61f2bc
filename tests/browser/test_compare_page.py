import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, settle, visit

QUICK = "leaves=practice-leaves&protocol=Training+leaves+a+species&train=2&repeats=2&pinned="


def row(page, name):
    """The cells of the first table row that starts with `name`."""
    rows = page.locator("tr").filter(has=page.get_by_text(name, exact=True))
    return [text.strip() for text in rows.first.locator("td").all_inner_texts()]


def open_tab(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def saved(page, button, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


def click_point(page, trace):
    point = page.locator(".scatterlayer .trace:visible").nth(trace).locator(".point").last
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_have_count(1)
    hover = page.locator(".hovertext tspan.line").all_text_contents()
    page.mouse.down()
    page.mouse.up()
    settle(page)
    return hover


def test_the_swedish_table_its_weight_and_its_mistakes(lab, page, tmp_path):
    visit(page, f"{lab}/compare?leaves=swedish&pinned=")
    _, measured, quoted, _ = row(page, "product")
    assert float(measured.split()[0]) >= 99.5 and quoted == "99.8 ± 0.3"
    table = pd.read_csv(saved(page, "Accuracy as CSV", tmp_path / "table.csv")).set_index("variant")
    assert 100 * table.accuracy["product"] == pytest.approx(float(measured.split()[0]), abs=0.051)

    page.get_by_role("slider", name="Weight of the interior").press("Home")
    expect(page).to_have_url(re.compile("interior_weight=0"))
    settle(page)
    assert row(page, "product")[1] == row(page, "border")[1] != measured

    open_tab(page, "Confusions")
    truth, taken_for, _ = click_point(page, trace=1)
    expect(page.get_by_role("combobox", name="Cell")).to_have_value(f"{truth} {taken_for}")
    expect(page.get_by_test_id("stImage").first).to_contain_text(re.compile(r"leaf\d+/.* of its \d+ tests"))


def test_pins_sweeps_and_a_link_that_restores_them(lab, page, tmp_path):
    visit(page, f"{lab}/compare?{QUICK}&seed=3")
    pinned = row(page, "product")[1]
    page.get_by_role("button", name="Pin this run").click()
    settle(page)
    page.get_by_text("What if: the paper's settings").click()
    settle(page)
    choose(page, "Codes", "magnitude")
    changed = row(page, "product")[1]
    assert changed != pinned

    visit(page, page.url)
    assert row(page, "product")[1] == changed
    assert page.get_by_role("row", name=re.compile(f"^paper {pinned} .*\\(.* to .*\\)")).count() == 1

    open_tab(page, "Sweep")
    choose(page, "Setting to sweep", "Feature map")
    page.get_by_role("button", name="Sweep 4 values").click()
    expect(page.locator(".scatterlayer .point:visible")).to_have_count(20)

    report = saved(page, "Report", tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto(report.as_uri())
    expect(page.locator("pre")).to_contain_text(
        "--codes magnitude --protocol count --train 2 --repeats 2 --seed 3"
    )
    expect(page.locator(".js-plotly-plot .scatterlayer")).to_have_count(5)


def test_the_views_that_show_why(lab, page):
    visit(page, f"{lab}/compare?{QUICK}&view=Interior+and+border")
    file, *_ = click_point(page, trace=0)
    expect(page.get_by_test_id("stImage")).to_contain_text(file)
    for tab, points in (("Shortlist", 5 * 9), ("Map", 180)):
        open_tab(page, tab)
        expect(page.locator(".scatterlayer .point:visible")).to_have_count(points)
    open_tab(page, "Calibration")
    expect(page.get_by_text("Here the mean gap is")).to_be_visible()


def test_an_unmet_protocol_offers_another_and_a_long_run_can_be_cancelled(lab, page):
    visit(page, f"{lab}/compare?{QUICK.replace('train=2', 'train=30')}")
    expect(page.get_by_test_id("stAlert")).to_contain_text("too few leaves")
    page.get_by_role("button", name="Use 9 training leaves").click()
    settle(page)
    assert row(page, "product")[1]

    page.goto(f"{lab}/compare?leaves=swedish&repeats=100&pinned=")
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
