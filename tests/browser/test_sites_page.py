from playwright.sync_api import expect

from tests.browser.driving import choose, settle, visit


def test_real_sites_with_no_request_beyond_the_lab(lab, page, shared_data):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, f"{lab}/sites?leaves=plantleaves")
    expect(page.get_by_text("34 leaves (Germany - Berlin) left out")).to_be_visible()
    expect(page.get_by_text("84 leaves (France) left out")).to_be_visible()
    cells = page.get_by_role("row", name="Castanea sativa").first.locator("td").all_inner_texts()
    _, verdict, plants, new_plants, random_leaves = (cell.strip() for cell in cells[:5])
    assert (verdict, plants) == ("too few trees", "2 + 2")
    assert int(new_plants.split()[0]) < 60 < 90 < int(random_leaves.split()[0])

    choose(page, "Species", "Castanea sativa")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Too few trees")
    expect(page.get_by_test_id("stAlert")).to_contain_text("photographer")

    page.get_by_role("radio", name="Try a leaf").click()
    settle(page)
    page.locator("input[type=file]").set_input_files(shared_data / "flavia" / "1177.jpg")
    expect(page.get_by_test_id("stImage")).to_contain_text("1177.jpg")
    expect(page.get_by_test_id("stProgress").filter(has_text="north:")).to_be_visible()
    expect(page.get_by_text("Treat it as a guess")).to_be_visible()
    assert all(url.startswith((lab, "blob:", "data:")) for url in requests)


def test_a_collection_without_sites_leads_to_the_dials(lab, page):
    visit(page, f"{lab}/sites?leaves=swedish&scanner_effect=0.5")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Add the columns latitude and longitude")
    page.get_by_role("button", name="Try the practice leaves").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Confounded")
    expect(page.get_by_test_id("stCode")).to_contain_text("--scanner-effect 0.5")
