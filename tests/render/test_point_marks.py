"""Shared cells, row numbers and the target line."""

from collections import Counter

import numpy as np
import pytest

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells import Canvas, Ink, Theme
from perceptron_tui.render.cells.theme import INK_NUMBERS, UNDERLINED, cell_style
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.support import finish
from tests.helpers import opened


def drawn(line, updates=0, size=(48, 16), **controls):
    cursor = opened(line)
    finish(cursor.to_update(updates))
    canvas = Canvas.blank(*size, Theme())
    picture = draw_run(canvas, Scene(cursor, Controls(**controls), Findings(cursor.run.problem)))
    return picture, canvas


@pytest.mark.parametrize("line", ["blobs", "line --n 250", "iris --multiclass", "xor"])
def test_exactly_the_shared_cells_are_underlined_and_the_key_with_them(line):
    picture, canvas = drawn(line, 4, size=(90, 16))
    counts = Counter(map(tuple, picture.plane.cells.tolist()))
    shared = {cell for cell, points in counts.items() if points > 1}
    assert {(x, y) for y, x in np.argwhere(picture.area.ink >= UNDERLINED).tolist()} == shared
    assert (canvas.find(0, "2+ points") > 0) == bool(shared)
    segments = [segment for y in range(canvas.height) for segment in canvas.segments(y)]
    underlined = "".join(segment.text for segment in segments if segment.style.underline)
    assert len(underlined) == len(shared) + bool(shared) and " " not in underlined


def test_underlining_keeps_the_colours():
    for ink in range(INK_NUMBERS - UNDERLINED):
        plain, lined = (cell_style(Theme(), ink + extra) for extra in (0, UNDERLINED))
        assert (plain.color, plain.bold) == (lined.color, lined.bold)


@pytest.mark.parametrize("updates", range(4))
def test_few_points_have_their_rows_beside_them(updates):
    picture, _ = drawn("xor", updates)
    for row, (x, y) in enumerate(picture.plane.cells.tolist(), 1):
        assert chr(picture.area.chars[y, x + 2]) == str(row)


@pytest.mark.parametrize("seed", range(10))
def test_numbers_cover_no_point(seed):
    picture, _ = drawn(f"blobs --n 12 --seed {seed}", 2)
    plain, _ = drawn(f"blobs --n 12 --seed {seed}", 2, interactive=False)
    columns, rows = picture.plane.cells.T
    assert (picture.area.chars != plain.area.chars).any()
    assert (picture.area.chars[rows, columns] == plain.area.chars[rows, columns]).all()


def test_thirteen_points_are_not_numbered():
    picture, _ = drawn("blobs --n 13", 1)
    assert not any(chr(code).isdigit() for code in picture.area.chars.ravel())


@pytest.mark.parametrize("options", ["", "--standardize", "--features quadratic", "--seed 3"])
def test_the_target_is_drawn_where_it_lies(options):
    picture, canvas = drawn(f"line {options}")
    problem, view = picture.plane.problem, picture.plane.viewport
    places = np.array(
        [view.centre_of(x, y) for y, x in np.argwhere(picture.area.chars == ord("·"))]
    )
    cell = view.cell
    if problem.scaling:
        places = places * problem.scaling.unit + problem.scaling.origin
        cell = cell * problem.scaling.unit
    target = problem.train.target
    assert len(places) > 5 and canvas.find(0, "·· target") > 0
    assert (np.abs(places @ target[:2] + target[2]) <= cell @ np.abs(target[:2])).all()


def test_the_target_is_hidden_with_the_verdict():
    _, canvas = drawn("line", hide_verdict=True)
    assert canvas.find(0, "target") < 0 and not (canvas.chars == ord("·")).any()


@pytest.mark.parametrize("updates", [0, 3, 30])
def test_dense_points_are_dots_where_points_lie_and_errors_keep_their_shapes(updates):
    picture, canvas = drawn("line --n 2000", updates)
    plane, area = picture.plane, picture.area
    places = (plane.viewport.locate(plane.xy) * [2, 4]).astype(int)
    for label, ink in (1, Ink.PLUS), (-1, Ink.MINUS):
        own = {tuple(place) for place in places[plane.labels == label].tolist()}
        dots = {
            (2 * x + across, 4 * y + down)
            for y, x in np.argwhere(area.ink == ink).tolist()
            for (down, across), bit in np.ndenumerate([[1, 8], [2, 16], [4, 32], [64, 128]])
            if 0x2800 < area.chars[y, x] <= 0x28FF and area.chars[y, x] & bit
        }
        assert bool(dots) == bool(updates) and dots <= own
    if not updates:  # w = 0 misclassifies every point
        hollow = np.isin(area.chars, [ord("△"), ord("○")])
        assert hollow.sum() == len(np.unique(plane.cells, axis=0))
    else:
        cursor = opened("line --n 2000")
        finish(cursor.to_update(updates))
        hollow = np.isin(area.chars, [ord("△"), ord("○")])
        errors = {(y, x) for x, y in plane.cells[cursor.frame.wrong].tolist()}
        x, y = plane.cells[cursor.frame.visit.row].tolist()
        ring = {(y, x - 1), (y, x), (y, x + 1)}
        assert set(map(tuple, np.argwhere(hollow).tolist())) - ring == errors - ring
    assert canvas.find(canvas.height - 1, "⡪ +1") > 0


@pytest.mark.parametrize("theme", [Theme(colours=0), Theme(ascii=True)])
def test_dense_points_keep_their_shapes_where_dots_could_not_be_told_apart(theme):
    assert not drawn("line --n 2000")[0].plane.uses_dots(theme)
