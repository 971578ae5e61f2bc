import pytest

from tests.data.serving import ZIPS, serving


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """An empty data folder and cache for each test."""
    base = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PLANTLAB_DATA", str(base / "data"))
    monkeypatch.setenv("PLANTLAB_CACHE", str(base / "cache"))
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *_: str(base / "user"))
    (base / "data").mkdir()
    return base / "data"


@pytest.fixture
def server(monkeypatch):
    """Every download goes to this local server, never to the real ones."""
    with serving(dict(ZIPS)) as server:
        monkeypatch.setenv("PLANTLAB_MIRROR", server.url)
        yield server
