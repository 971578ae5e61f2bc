import numpy as np
import pytest
from scipy import ndimage
from skimage.graph import MCP

from plantlab import PlantlabError
from plantlab.flower.edge_points import local_cost, scan_profiles
from plantlab.flower.tracing import Tracer, search, trace


def disc_image(radius=40):
    rows, columns = np.ogrid[:121, :161]
    disc = np.hypot(rows - 60, columns - 80) <= radius
    return np.where(disc[..., None], (240, 200, 20), (20, 70, 20)).astype(np.uint8), disc


def papers_pseudocode(cost, start, end):
    active, expanded, parent = {start: 0.0}, [], {}
    while end not in expanded:
        q = min(active, key=active.get)
        so_far = active.pop(q)
        expanded.append(q)
        for r in np.ndindex(cost.shape):
            if max(abs(r[0] - q[0]), abs(r[1] - q[1])) == 1 and r not in expanded:
                offer = (so_far + cost[r]) / 2
                if offer < active.get(r, np.inf):
                    active[r], parent[r] = offer, q
    path = [end]
    while path[-1] != start:
        path.append(parent[path[-1]])
    return expanded, path[::-1]


def test_local_cost_takes_the_strongest_channel():
    image = np.random.default_rng(0).integers(0, 256, (9, 11, 3), np.uint8)
    channels = np.moveaxis(image.astype(float), 2, 0)
    gradient = np.max([np.hypot(ndimage.sobel(c, 0), ndimage.sobel(c, 1)) for c in channels], axis=0)
    np.testing.assert_allclose(local_cost(image), 1 + gradient.max() - gradient, atol=1e-9)


def test_the_edge_point_is_the_outermost_cost_within_the_mean_of_the_lowest():
    cost = np.full((181, 181), 100.0)
    # Of 60 costs the lowest four count. Their mean is 20, and the 1 lies in the stamen window.
    cost[90, [5, 12, 30, 40, 70]] = 38, 20, 10, 12, 1
    left, right, top, bottom = scan_profiles(cost, (0, 0, 181, 181))
    assert (len(left.costs), left.threshold) == (60, 20)
    assert left.pixels[left.edge_index].tolist() == [90, 12]
    # On a level profile everything ties, and the side of the box is taken.
    assert [p.pixels[p.edge_index].tolist() for p in (right, top, bottom)] == [[90, 180], [0, 90], [180, 90]]


@pytest.mark.parametrize("seed", range(6))
def test_the_search_follows_the_papers_pseudocode(seed):
    cost = np.random.default_rng(seed).uniform(1, 100, (9, 12))
    expanded, path = papers_pseudocode(cost, (0, 2), (8, 10))
    found = search(cost, np.array([0, 2]), np.array([8, 10]))
    assert list(map(tuple, found.visited.tolist())) == expanded
    assert list(map(tuple, found.path().tolist())) == path


def test_the_summed_cost_gives_the_shortest_path():
    cost = np.random.default_rng(0).uniform(1, 100, (20, 25))
    path = search(cost, np.array([0, 0]), np.array([19, 24]), average=False).path()
    assert cost[*path.T].sum() == pytest.approx(MCP(cost).find_costs([(0, 0)])[0][19, 24])


def test_a_disc_is_traced_quarter_by_quarter():
    image, disc = disc_image()
    steps = trace(image, (25, 5, 136, 116), Tracer())
    np.testing.assert_allclose(steps.edge_points, [(60, 40), (60, 120), (20, 80), (100, 80)], atol=1)
    assert (steps.mask & disc).sum() / (steps.mask | disc).sum() > 0.95
    lower_left = steps.searches[0].visited
    assert lower_left[:, 0].min() >= 60
    assert lower_left[:, 1].max() <= 80


@pytest.mark.parametrize("point", [(30, 95), (58, 78)])
def test_the_boundary_passes_through_a_moved_point_even_in_the_stamen_window(point):
    boundary = trace(disc_image()[0], (25, 5, 136, 116), Tracer(), {"top": point}).boundary
    assert list(point) in boundary.tolist()
    assert np.abs(np.diff(boundary, axis=0)).max() == 1


@pytest.mark.parametrize("setting", [{"percentile": 101}, {"stamen_window": 1}, {"path_cost": "median"}])
def test_impossible_settings_are_refused(setting):
    with pytest.raises(PlantlabError):
        Tracer(**setting)
