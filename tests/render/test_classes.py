"""The picture of many classes says what the rule says."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.core import NO_CLASS, numbered_columns
from perceptron_tui.core.models.many_classes import Multiclass
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.render.cells import Canvas, Ink, Theme
from perceptron_tui.render.cells.theme import CLASS_PAPERS, Paper
from perceptron_tui.render.plots.classes import ManyClasses
from perceptron_tui.render.plots.pictures import draw_run, open_picture
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.setup.opening import begin
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Source
from perceptron_tui.support import finish
from tests.helpers import opened

THEMES = [Theme(), Theme(256), Theme(256, light=True), Theme(16), Theme(0), Theme(16, ascii=True)]
TIES = st.sampled_from(["mistake", "first"])


def scene_of(cursor):
    return Scene(cursor, Controls(), Findings(cursor.run.problem))


def on_classes(x, y, classes, **options):
    x, names = np.array(x, float), tuple(f"c{k}" for k in range(classes))
    dataset = Dataset(
        "points", x, np.array(y), numbered_columns(x.shape[1]), names, multiclass=True
    )
    return begin(Setup("points", multiclass=True, **options), Source(dataset))


@st.composite
def runs(draw):
    classes, dim, n = draw(st.integers(2, 10)), draw(st.integers(1, 3)), draw(st.integers(2, 14))
    point = st.lists(st.integers(-4, 4), min_size=dim, max_size=dim)
    x = draw(st.lists(point, min_size=n, max_size=n))
    y = draw(st.lists(st.integers(0, classes - 1), min_size=n, max_size=n))
    cursor = on_classes(x, y, classes, tie=draw(TIES), no_bias=draw(st.booleans()))
    finish(cursor.to_update(draw(st.integers(1, 20))))
    return cursor


@given(runs())
def test_each_cell_is_shaded_as_the_rule_predicts_at_its_centre(cursor):
    problem, state = cursor.run.problem, cursor.frame.state
    picture = open_picture(Canvas.blank(50, 18, Theme()), scene_of(cursor), "Points")
    plane, area = picture.plane, picture.area
    plane.shade(area, plane.field(state))
    centres = np.array([plane.viewport.centre_of(x, y) for y, x in np.ndindex(area.paper.shape)])
    scores = problem.space.scorer(plane.features_at(centres))(state)
    expected = np.array([*CLASS_PAPERS, Paper.PLAIN])[problem.model.predict(scores)]
    # A centre on a boundary is rounding's to decide. Classes that are still at 0 tie everywhere.
    weights, is_close = problem.space.vectors(state), scores > scores.max(axis=1)[:, None] - 1e-9
    is_decided = (is_close.sum(axis=1) == 1) | ~(is_close & weights.any(axis=1)).any(axis=1)
    assert (area.paper.ravel() == expected)[is_decided].all()


@given(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=1), TIES)
def test_the_quick_winners_are_the_rule_s(scores, tie):
    scores, classes = np.array(scores, float), ManyClasses(tuple("abcd"), tie == "first")
    assert (
        classes.winners(scores).tolist() == Multiclass(tuple("abcd"), tie).predict(scores).tolist()
    )
    assert (classes.winners(scores * np.nan) == NO_CLASS).all()


@given(runs())
def test_no_right_point_lies_on_another_class_s_shade(cursor):
    scene = scene_of(cursor)
    area = draw_run(Canvas.blank(50, 18, Theme()), scene).area
    for shape, paper in zip(scene.classes.shapes(area.theme)[0], CLASS_PAPERS):
        if cursor.frame.has_boundary:
            assert set(area.paper[area.chars == ord(shape)]) <= {paper}


@pytest.mark.parametrize("theme", THEMES)
def test_ten_classes_and_their_errors_all_differ_in_shape_and_in_colour(theme):
    classes = ManyClasses(tuple("0123456789"))
    shapes = "".join(classes.shapes(theme))
    assert len(set(shapes)) == 20
    assert theme.text(shapes) == shapes
    inks = [Ink.WRONG, *map(classes.ink, range(10))]
    assert len(set(map(theme.colour, inks))) == 11
    assert len(set(map(theme.colour, [Paper.PLAIN, *CLASS_PAPERS]))) == (11 if theme.shades else 1)


def test_no_two_of_a_hundred_classes_share_both_shape_and_colour():
    marks = ManyClasses(tuple(map(str, range(100)))).marks(Theme())
    assert len({(mark.glyph, mark.ink) for mark in marks}) == 100


def test_with_one_input_each_class_has_a_lane_and_each_region_a_name():
    cursor = on_classes([[-2], [0], [2]], [0, 1, 2], 3, init="-2,-2;0,0;2,-2")
    picture = draw_run(Canvas.blank(70, 18, Theme(0)), scene_of(cursor))
    assert len(set(picture.plane.cells[:, 1])) == 3
    lines = ["".join(map(chr, line)) for line in picture.area.chars]
    places = [max(line.find(f"says c{k}") for line in lines) for k in range(3)]
    assert 0 < places[0] < places[1] < places[2]


@pytest.mark.parametrize("steps", [0, 5, 40, 62])
def test_a_batch_marks_exactly_the_rows_in_its_sum(steps):
    cursor = opened("blobs --batch")
    finish(cursor.to_step(steps))
    picture = draw_run(Canvas.blank(70, 22, Theme(0)), scene_of(cursor))
    marked = {(x, y) for y, x in np.argwhere(picture.area.paper == Paper.SELECTED).tolist()}
    assert marked == set(map(tuple, picture.plane.cells[cursor.frame.summed_rows].tolist()))
    assert bool(marked) == bool(steps)
