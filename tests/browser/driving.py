"""Work a Streamlit page as a visitor would."""

from playwright.sync_api import expect

IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


def settle(page):
    """Wait until the page has stopped running and showing progress, and check that it did not crash."""
    quiet = 0
    while quiet < 3:
        page.wait_for_selector(IDLE)
        page.wait_for_timeout(120)
        busy = page.locator('[data-testid="stSpinner"], [data-testid="stSkeleton"]').count()
        busy += page.get_by_role("button", name="Cancel", exact=True).count()
        quiet = 0 if busy or not page.locator(IDLE).count() else quiet + 1
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("h1")
    settle(page)


def choose(page, label, option):
    """Pick an option of a select box."""
    box = page.get_by_test_id("stSelectbox").filter(has_text=label).locator("input").first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)
