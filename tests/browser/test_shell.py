"""The pickers and shared work, on a page that holds nothing else."""

import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.browser.driving import choose, settle, visit
from tests.conftest import running_lab
from tests.data.making import folder_of

LAUNCH = f"""
import sys
from streamlit.web.cli import main
app = {str(Path(__file__).with_name("shell_app.py"))!r}
main(["run", app, "--server.headless=1", "--server.port", sys.argv[-1]])
"""


@pytest.fixture(scope="module")
def shell(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell")
    folder_of(
        folder, [f"{name}-leaves/{kind}/1.jpg" for name in ("first", "second") for kind in ("ash", "oak")]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHELL_APP_FOLDER", str(folder))
        with running_lab(command=(sys.executable, "-c", LAUNCH), data=folder) as url:
            yield url, folder


def texts(page):
    return page.get_by_test_id("stText")


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_choices_survive_a_page_switch(shell, page):
    url, folder = shell

    def leave_and_return():
        for name in ("Other", "Photos"):
            page.get_by_role("link", name=name).click()
            expect(page.locator("h1")).to_have_text(name)

    visit(page, f"{url}/?size=5")
    choose(page, "Collection", "second-leaves")
    choose(page, "Or pick", "oak/1.jpg")
    leave_and_return()
    expect(texts(page)).to_have_text(["chosen oak/1.jpg row 1", "size 5"])
    assert "leaves=second-leaves" in page.url

    page.locator("input[type=file]").set_input_files(
        [folder / "second-leaves/ash/1.jpg", folder / "first-leaves/ash/1.jpg"]
    )
    uploaded = ["chosen 1.jpg row 0", "chosen 1.jpg row None", "size 5"]
    expect(texts(page)).to_have_text(uploaded)
    leave_and_return()
    expect(texts(page)).to_have_text(uploaded)

    press(page, "Pick from the collection")
    settle(page)
    page.get_by_text("Expert settings").click()
    settle(page)
    press(page, "Reset to defaults")
    expect(texts(page)).to_have_text(["chosen oak/1.jpg row 1", "size 3"])


@pytest.mark.parametrize(("name", "place"), [("plain", ""), ("inner", "&fragment=1")])
def test_work_is_shared_and_can_be_cancelled(shell, page, name, place):
    url, folder = shell
    page.goto(f"{url}/?work={name}{place}")
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled: Waiting")).to_be_visible()
    while not (folder / f"{name}.ended").exists():
        time.sleep(0.05)

    press(page, "Start again")
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        expect(tab.get_by_text("1 of 2")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled: Waiting")).to_be_visible()
    (folder / f"{name}.go").touch()
    expect(texts(other).last).to_have_text(f"finished {name}")
    assert (folder / f"{name}.runs").read_text() == "xx"


def test_a_click_while_an_upload_is_taken_in_does_not_lose_it(shell, page):
    url, folder = shell
    visit(page, f"{url}/other")
    page.locator("input[type=file]").set_input_files(folder / "first-leaves/ash/1.jpg")
    while not (folder / "upload.begun").exists():
        page.wait_for_timeout(50)
    press(page, "Something else")
    page.wait_for_timeout(500)
    (folder / "upload.go").touch()
    expect(texts(page)).to_have_text("received 1.jpg", timeout=20_000)


def test_an_upload_that_arrives_with_a_fragments_update_redraws_the_page(shell, page):
    url, folder = shell
    fragments = []

    def as_fragment_updates(socket):
        server = socket.connect_to_server()

        def forward(content):
            message = BackMsg.FromString(content)
            if message.rerun_script.fragment_id:
                fragments.append(message.rerun_script.fragment_id)
            elif fragments and message.HasField("rerun_script"):
                message.rerun_script.fragment_id = fragments[0]
            server.send(message.SerializeToString())

        socket.on_message(forward)

    (folder / "upload.go").touch()
    page.route_web_socket("**/_stcore/stream", as_fragment_updates)
    visit(page, f"{url}/other")
    press(page, "In a fragment")
    settle(page)
    page.locator("input[type=file]").set_input_files(folder / "first-leaves/ash/1.jpg")
    expect(texts(page)).to_have_text("received 1.jpg", timeout=20_000)
    assert fragments
