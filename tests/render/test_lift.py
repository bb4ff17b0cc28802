"""The lift's picture agrees with the engine."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells import Canvas, Ink, Theme
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.views.lift import draw_space, sheet_of
from perceptron_tui.render.views.lift_geometry import Box, Camera, Sheet, camera_on_the_gap
from tests.helpers import at_end, labelled_points, on_points, opened

CAMERAS = st.builds(Camera, st.integers(0, 359), st.integers(-90, 90))
CIRCLES = "circles --add-feature x1^2+x2^2"


def ended(cursor, **controls):
    at_end(cursor)
    return Scene(cursor, Controls(**controls), Findings(cursor.run.problem))


def drawn(scene, size=(40, 16), theme=None, rise=1.0):
    """The inside of the panel."""
    canvas = Canvas.blank(*size, theme or Theme())
    draw_space(canvas, scene, rise)
    return canvas.part(1, 1, size[0] - 2, size[1] - 2)


def cells_with(area, glyphs):
    """As (row, column), from the top."""
    return [tuple(cell) for cell in np.argwhere(np.isin(area.chars, list(map(ord, glyphs))))]


def text_of(area):
    return "\n".join("".join(map(chr, row)) for row in area.chars)


@st.composite
def lifted_runs(draw):
    x, y = draw(labelled_points(dims=(2, 3)))
    features = "product" if x.shape[1] == 2 else "none"
    options = {"max_steps": draw(st.integers(1, 30)), "no_bias": draw(st.booleans())}
    scene = ended(on_points(x, y, features=features, standardize=draw(st.booleans()), **options))
    box = Box.around(scene.problem.features)
    sheet = sheet_of(scene, box)
    assume(sheet is not None)

    def score(places):
        w = scene.frame.state
        return (places * box.half + box.centre) @ w[:3] + w[3:].sum()

    return scene, box, sheet, score


@given(lifted_runs())
def test_a_stem_stands_on_the_sheet_where_the_score_is_0_and_points_the_way_of_its_score(run):
    scene, box, sheet, score = run
    feet, scores = sheet.feet(box.points), scene.frame.scores
    assert score(np.vstack([feet, sheet.corners])) == pytest.approx(0, abs=1e-7)
    assert (np.abs((feet - sheet.middle) @ np.linalg.pinv(sheet.sides)) < 1).all()
    per_unit = score(sheet.middle + sheet.normal)
    assert per_unit > 0
    assert (box.points - feet) @ sheet.normal * per_unit == pytest.approx(scores, abs=1e-7)


@given(lifted_runs(), CAMERAS)
def test_a_point_is_hidden_exactly_if_the_line_of_sight_meets_the_sheet(run, camera):
    scene, box, sheet, score = run
    slope = score(camera.towards_viewer) - score(np.zeros(3))
    assume(abs(slope) > 1e-6)
    distances = -scene.frame.scores / slope
    met = box.points + distances[:, None] * camera.towards_viewer
    reach = np.abs((met - sheet.middle) @ np.linalg.pinv(sheet.sides)).max(axis=1)
    is_clear_cut = (np.abs(distances) > 1e-6) & (np.abs(reach - 1) > 1e-6)
    assert (sheet.hides(camera, box.points) == (distances > 0) & (reach < 1))[is_clear_cut].all()


@pytest.mark.parametrize("size", [(40, 16), (80, 41)])
@pytest.mark.parametrize("theme", [Theme(), Theme(0), Theme(16, ascii=True)])
def test_xor_has_its_plus_points_above_their_feet_and_its_minus_points_below(size, theme):
    scene = ended(opened("xor --features product"))
    area = drawn(scene, size, theme)
    minus, plus = scene.classes.shapes(theme)[0]
    for shape, direction in ((plus, 1), (minus, -1)):
        points = cells_with(area, shape)
        assert len(points) == 2
        for row, column in points:
            onwards = "".join(map(chr, area.chars[row::direction, column]))[1:]
            assert onwards.lstrip(theme.text("│┊")).startswith(theme.text("×"))
    assert cells_with(area, theme.text("┊"))  # the far stem passes behind the sheet
    assert {"x1", "x2", theme.text("x1·x2"), "-1", "1"} <= set(text_of(area).split())


def test_the_class_beyond_the_sheet_is_faint_and_many_points_have_no_stems():
    def inks(area, glyph):
        return {area.ink[cell] for cell in cells_with(area, glyph)}

    above, below = (drawn(ended(opened(CIRCLES), tilt=tilt), (80, 41)) for tilt in (90, -70))
    assert (inks(above, "▲"), inks(above, "●")) == ({Ink.FAINT}, {Ink.MINUS})
    # From below, some of the outer ring is seen past the sheet's edge.
    assert (inks(below, "▲"), inks(below, "●")) == ({Ink.PLUS}, {Ink.FAINT, Ink.MINUS})
    assert not cells_with(above, "×")


@given(CAMERAS)
def test_a_wrong_point_is_never_faint(camera):
    cursor = opened(f"{CIRCLES} --max-updates 1")
    area = drawn(ended(cursor, turn=camera.turn, tilt=camera.tilt))
    assert {area.ink[cell] for cell in cells_with(area, "△○")} == {Ink.WRONG}


@pytest.mark.parametrize(
    "line", [CIRCLES, *(f"blobs --dim 3 --gap 1 --seed {k}" for k in range(4))]
)
def test_the_first_angle_shows_a_gap(line):
    problem = opened(line).run.problem
    box, labels = Box.around(problem.features), problem.train.labels
    on_screen = camera_on_the_gap(box, labels, Camera(25, 20), 5).project(box.points)
    assert at_end(on_points(on_screen, labels)).errors == 0


def test_the_points_start_level_and_part_as_they_rise():
    scene = ended(opened("xor --features product"), tilt=0)
    gaps = []
    for rise in (0, 0.5, 1):
        area = drawn(scene, (80, 41), rise=rise)
        gaps.append(cells_with(area, "●")[0][0] - cells_with(area, "▲")[0][0])
    assert 0 == gaps[0] < gaps[1] < gaps[2]


@pytest.mark.parametrize("w", [[0, 0, 0], [np.inf, 1, 1], [np.nan, 1, 1], [1e-300, 0, 0]])
def test_weights_with_no_plane_nearby_have_no_sheet(w):
    assert Sheet.of(Box.around(np.eye(3)), np.array(w, float), 1.0) is None


def test_a_plane_that_is_far_away_is_said_to_be(app):
    user = app("xor --features product --init 0,0,1,50", view="lift")
    assert user.sees("boundary out of view")
