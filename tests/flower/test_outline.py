import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from plantlab import PlantlabError, flower, open_collection
from plantlab.cutout.masks import bounding_box, overlap
from plantlab.data.practice.flowers import KINDS, draw_flower
from plantlab.experiments.flower_outlines import Truth
from plantlab.flower.outline import nearest_side

METHODS = ["enhanced", "paper"]


@pytest.fixture(scope="module")
def anemone():
    return draw_flower(KINDS["Practice anemone"], np.random.default_rng(3))


@pytest.mark.parametrize("method", METHODS)
def test_results_are_in_the_pixels_of_a_large_upright_photo(anemone, method):
    image, exact = (cv2.resize(each, None, fx=8, fy=8) for each in (anemone[0], anemone[1].view(np.uint8)))
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(image)).save(file, "JPEG", exif=exif, quality=90)
    box = np.add(bounding_box(exact), (-90, -90, 90, 90))
    outline = flower.segment(file.getvalue(), box, method)
    assert outline.box == tuple(box)
    assert overlap(outline.mask, exact.view(bool)) > 0.93
    assert outline.mask[*outline.boundary.T].all()
    (top, left), (bottom, right) = outline.boundary.min(0), outline.boundary.max(0)
    np.testing.assert_allclose((left, top, right, bottom), bounding_box(exact), atol=30)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("box", [(420, 340, 60, 20), (-50, -50, 430, 900), (0, 0, 480, 360), None])
def test_reversed_overhanging_whole_and_missing_boxes(anemone, method, box):
    image, exact = anemone
    # In a box this loose, the paper's stamen window hides part of the flower's edge.
    assert overlap(flower.segment(image, box, method).mask, exact) > {"enhanced": 0.95, "paper": 0.6}[method]


def test_a_grey_photo_and_a_flower_cut_by_the_frame(anemone):
    image, exact = anemone
    assert overlap(flower.segment(image.mean(axis=2).astype(np.uint8), (60, 20, 420, 340)).mask, exact) > 0.9
    assert overlap(flower.segment(image[:, :260], (60, 20, 260, 340)).mask, exact[:, :260]) > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_flat_photos_and_tiny_boxes_get_a_message(anemone, method):
    with pytest.raises(PlantlabError, match="one flat colour"):
        flower.segment(np.full((90, 90, 3), 120, np.uint8), None, method)
    with pytest.raises(PlantlabError, match="at least 8 pixels"):
        flower.segment(anemone[0], (100, 100, 102, 102), method)
    with pytest.raises(PlantlabError, match="only 3 × 3 pixels"):
        flower.segment(anemone[0][:3, :3], None, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("shape", "box"), [((8, 8), None), ((9, 5000), None), ((5000, 9), None), ((2000, 2000), (0, 0, 8, 8))]
)
def test_odd_sizes_give_finite_features(method, shape, box):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    classifier = flower.FlowerClassifier(method)
    outline = classifier.outline(image, box)
    assert outline.mask.shape == shape
    assert all(np.isfinite(part).all() for part in classifier.describe_outline(outline).values())


def test_corrections_are_given_in_the_photos_pixels(anemone):
    image = cv2.resize(anemone[0], None, fx=8, fy=8)
    moved = flower.segment(image, (400, 100, 3400, 2800), "paper", edge_points={"left": (1400, 500)})
    np.testing.assert_allclose(moved.edge_points["left"], (1400, 500), atol=5)
    assert not flower.segment(image).mask[200, 300]
    assert flower.segment(image, strokes=[flower.Stroke([(200, 300)], keep=True, width=60)]).mask[200, 300]


def test_corrections_for_the_other_tracer_are_refused_not_ignored(anemone):
    with pytest.raises(PlantlabError, match="Strokes go with"):
        flower.segment(anemone[0], None, "paper", strokes=[flower.Stroke([(1, 1)], keep=True)])


def test_a_click_belongs_to_the_nearest_side():
    clicks = [(50, 30), (45, 390), (5, 220), (90, 150)]
    assert [nearest_side(click, (0, 0, 400, 100)) for click in clicks] == ["left", "right", "top", "bottom"]


def test_outlines_of_real_photos(shared_data):
    collection, overlaps = open_collection(shared_data / "oxford17").subset(slice(None, None, 9)), []
    for photo, box in zip(collection.photos, collection.boxes, strict=True):
        truth = Truth.read(shared_data / "oxford17-trimaps" / f"{Path(photo.name).stem}.png")
        overlaps.append([truth.overlap(flower.segment(photo, box, method).mask) for method in METHODS])
    enhanced, paper = np.mean(overlaps, axis=0)
    assert enhanced > 0.98
    assert paper > 0.85
