import socket
import tomllib

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from plantlab import PlantlabError
from plantlab.cli import app
from plantlab.files import visitors_folder
from plantlab.ui import LAB_FOLDER
from plantlab.ui.access import reaches_beyond
from plantlab.ui.visitors import remove_leftovers

LOCAL = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("address", "headers", "shared"),
    [
        ("127.0.0.1", LOCAL, False),
        ("localhost", {}, False),
        ("::1", {"Host": "[::1]:8501"}, False),
        (None, LOCAL, True),
        ("0.0.0.0", LOCAL, True),
        ("::", LOCAL, True),
        ("192.0.2.7", LOCAL, True),
        ("unix:///run/lab.sock", LOCAL, True),
        ("127.0.0.1", LOCAL | {"X-Forwarded-For": "192.0.2.9"}, True),
        ("127.0.0.1", LOCAL | {"Host": "lab.example"}, True),
        ("127.0.0.1", LOCAL | {"Origin": "https://lab.example"}, True),
        ("127.0.0.1", {"Host": "[broken"}, True),
    ],
)
def test_who_counts_as_a_guest(address, headers, shared):
    assert reaches_beyond(address, headers) is shared


def test_the_lab_is_private_by_default():
    config = tomllib.loads((LAB_FOLDER / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_a_killed_labs_visitors_are_removed_and_a_living_ones_are_not(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTLAB_CACHE", str(tmp_path))
    for lab in ("killed", "living"):
        (visitors_folder() / lab / "visitor").mkdir(parents=True)
        (visitors_folder() / f"{lab}.lock").touch()
    with FileLock(visitors_folder() / "living.lock"):
        remove_leftovers()
        assert sorted(path.name for path in visitors_folder().iterdir()) == ["living", "living.lock"]


def test_a_port_in_use_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["lab", "--no-browser", "--port", str(taken.getsockname()[1])])
    assert isinstance(result.exception, PlantlabError)
    assert "another --host or --port" in str(result.exception)
