"""Every notebook runs, with its sliders and the answers to its exercises."""

import os
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))

# As after a plain install with no network: extras cannot be imported, and nothing can be looked up.
PLAIN_INSTALL = """
import socket, sys
class NoExtras:
    def find_spec(self, name, path=None, target=None):
        if name in ("torch", "transformers", "dask", "distributed", "matplotlib"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, NoExtras())
socket.getaddrinfo = None
"""
# `interact` shows an error instead of raising it, so each function is called directly, at both ends.
MOVE_SLIDERS = """
from inspect import isfunction
moved = 0
for function in [f for f in list(globals().values()) if isfunction(f) and hasattr(f, "widget")]:
    sliders = [each for each in function.widget.kwargs_widgets if hasattr(each, "min")]
    assert function()._repr_html_()
    for end in () if function.widget.manual else ("min", "max"):
        assert function(**{slider.description: getattr(slider, end) for slider in sliders})._repr_html_()
    moved += 1
assert moved
"""


def run(path, folder, data):
    notebook = nbformat.read(path, 4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    answers = re.findall(r"```python\n(.*?)```", prose, re.DOTALL)
    assert len(answers) == prose.count("<summary>Answer</summary>") >= 2
    code = nbformat.v4.new_code_cell
    notebook.cells = [code(PLAIN_INSTALL), *notebook.cells, code(MOVE_SLIDERS), *map(code, answers)]
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}})
    # nbclient's stand-in for output widgets writes to the socket that it waits on, and can miss the reply.
    client.widget_registry = {}
    return client.execute(env=os.environ | {"PLANTLAB_DATA": str(data)})


def shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") + output.get("data", {}).get("text/html", "") for output in outputs)


def test_there_are_five_notebooks_and_none_holds_outputs():
    assert len(NOTEBOOKS) >= 5
    for path in NOTEBOOKS:
        notebook = nbformat.read(path, 4)
        assert "widgets" not in notebook.metadata
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_offline_on_generated_specimens_and_leaves_no_files(path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    assert "generated images" in shown(run(path, folder, tmp_path_factory.mktemp("no-data")))
    assert not list(folder.iterdir())


def test_a_notebook_takes_real_leaves_when_they_are_there(shared_data, tmp_path):
    text = shown(run(NOTEBOOKS[0], tmp_path, shared_data))
    assert "1,125 images of 15 species" in text
    assert "generated" not in text
