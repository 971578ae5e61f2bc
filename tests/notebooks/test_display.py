"""What Jupyter shows for a collection or a result."""

import base64
import re

import pytest

import plantlab
from plantlab import experiments, flower
from plantlab.data.practice.leaves import practice_leaves


@pytest.fixture(scope="module")
def leaves():
    return plantlab.open_collection(practice_leaves(kinds=["Practice oak", "Practice elm"], plants_a_side=2))


def pictures(shown):
    found = re.findall(r'src="data:image/jpeg;base64,([^"]+)"', shown._repr_html_())
    return [plantlab.read_image(base64.b64decode(content)) for content in found]


def test_a_collection_shows_each_species_and_keeps_names_as_text(leaves, tmp_path):
    assert len(pictures(leaves)) == 2
    (tmp_path / "a.jpg").write_bytes(leaves.photos[0].file_bytes())
    (tmp_path / "specimens.csv").write_text("file,species\na.jpg,<i>Oak\n")
    html = plantlab.open_collection(tmp_path)._repr_html_()
    assert "&lt;i&gt;Oak" in html
    assert "<i>" not in html


def test_results_on_generated_leaves_say_so(leaves):
    protocol = experiments.Protocol(folds=2, repeats=1)
    assert (
        "are generated" in experiments.compare(leaves, experiments.Settings("paper"), protocol)._repr_html_()
    )
    study = experiments.study_sites(leaves)._repr_html_()
    assert "are generated" in study
    assert "Practice oak. Too few trees" in study


def test_an_outline_shows_itself_on_its_photo():
    flowers = plantlab.open_collection("practice-flowers")
    outline = flower.segment(flowers.photos[0], flowers.boxes[0], "paper")
    assert [picture.shape for picture in pictures(outline)] == [outline.working_image.shape]
