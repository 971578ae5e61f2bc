import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driving import settle, visit


def test_a_newcomer_with_no_data_gets_an_answer_in_one_click(start_lab, page, tmp_path):
    with start_lab(data=tmp_path) as url:
        visit(page, url)
        pictures = page.locator('img[alt*="generated"]')
        assert pictures.evaluate_all("images => images.map(image => image.naturalWidth)") == [600] * 6
        expect(page.get_by_text("Generated", exact=True)).to_have_count(6)
        expect(page.get_by_text("Starter leaves")).to_be_visible()
        expect(page.get_by_role("button", name="Download")).to_be_enabled()

        page.get_by_role("button", name="Try it on a leaf").click()
        expect(page.locator(".candidate").first).to_contain_text("Practice")
        settle(page)


def test_home_loads_no_heavy_library():
    script = """
import sys
from streamlit.testing.v1 import AppTest
from plantlab.ui import LAB_FOLDER
home = AppTest.from_file(str(LAB_FOLDER / "app.py"), default_timeout=120).run()
assert home.title[0].value == "plantlab" and not home.exception
print(*sorted({"numba", "sklearn", "cv2", "pandas", "scipy", "torch"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
