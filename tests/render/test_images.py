"""Weights drawn as pictures."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from perceptron_tui.render.cells import Canvas, Theme
from perceptron_tui.render.cells.pixels import cells_for, draw_pixels, zoomed
from perceptron_tui.render.cells.theme import GREYS, TONE_STEPS, ZERO_TONE
from perceptron_tui.render.plots.images import draw_images
from perceptron_tui.render.plots.tiling import pages_with_means, tiling, tiling_with_means
from perceptron_tui.render.views import weights
from perceptron_tui.support import finish
from tests.helpers import opened
from tests.render.test_classes import scene_of


def tones_at(canvas, x, y, width, height):
    area = canvas.part(x, y, width, height // 2)
    return np.stack([area.paper, area.ink], axis=1).reshape(height, width).astype(int)


def test_the_first_digit_is_added_to_its_class_and_taken_from_the_rival():
    cursor = opened("digits")
    finish(cursor.to_update(1))
    canvas = Canvas.blank(48, 16, Theme())
    draw_images(canvas, scene_of(cursor))
    tiles, inside = tiling((46, 14), (8, 8), 10, True), canvas.part(1, 1)
    own, rival, *others = (tones_at(inside, *place, 8, 8) - ZERO_TONE for place in tiles.places)
    digit = cursor.run.problem.inputs[0].reshape(8, 8)
    assert np.abs(own - TONE_STEPS * digit / digit.max()).max() <= 0.5
    assert (rival == -own).all()
    assert len(others) == 8 and not np.any(others)
    visited = tones_at(inside, *tiles.visited_place, 8, 8)
    assert (np.where(own > 0, GREYS + own, ZERO_TONE) == visited).all()


@pytest.mark.parametrize(
    ("theme", "drawn"), [(Theme(0), "█▀▄:'. "), (Theme(ascii=True), "#\"o:'. ")]
)
def test_without_tones_glyphs_give_the_signs(theme, drawn):
    canvas = Canvas.blank(7, 1, theme)
    draw_pixels(canvas, np.array([[4, 1, 0, -1, -4, 0, 0.9], [1, 0, 4, -4, 0, -1, -0.9]]), 4)
    assert canvas.text_of(np.arange(7)) == drawn


def test_a_reduced_picture_holds_means_even_at_a_ragged_edge():
    assert zoomed(np.arange(9.0).reshape(3, 3), Fraction(1, 2)).tolist() == [[2, 3.5], [6.5, 8]]


@pytest.mark.parametrize(
    ("room", "image", "count", "zoom"),
    [
        ((46, 14), (8, 8), 10, 1),
        ((118, 22), (8, 8), 10, 2),
        ((158, 29), (8, 8), 10, 3),
        ((78, 14), (28, 28), 1, 1),
    ],
)
def test_everything_fits_and_grows_with_the_terminal(room, image, count, zoom):
    tiles = tiling(room, image, count, True)
    assert (len(tiles.places), tiles.zoom) == (count, zoom)


@given(
    st.tuples(st.integers(0, 160), st.integers(0, 40)),
    st.tuples(st.integers(1, 30), st.integers(1, 30)),
    st.integers(1, 12),
)
def test_pictures_never_overlap_or_leave_the_room(room, image, count):
    if (tiles := tiling(room, image, count, True)) is None:
        return
    height = cells_for(image, tiles.zoom)[1] + tiles.has_headings + tiles.has_scores
    boxes = [(x, y - tiles.has_headings, tiles.tile_width, height) for x, y in tiles.places]
    boxes.append((*tiles.visited_place, *cells_for(image, tiles.visited_zoom)))
    cells = [(x + i, y + j) for x, y, *size in boxes for i, j in np.ndindex(*size)]
    assert len(set(cells)) == len(cells)
    assert all(0 <= x < room[0] and 0 <= y < room[1] for x, y in cells)


def test_the_proof_draws_the_separator_as_a_picture_unless_the_verdict_is_hidden(app):
    user = app("line --dim 16 --n 20 --image 4x4", size=(120, 40)).press("n v p")
    assert user.sees("The separator u") and not user.sees("slice")
    assert user.press("h").sees("The weights w") and not user.sees("The separator u")


@pytest.mark.parametrize("options", ["", "--standardize"])
def test_each_digit_s_mean_is_beside_its_own_weights_at_80_by_24(options):
    cursor, digits = opened(f"digits {options}"), load_digits()
    finish(cursor.to_update(100))
    means = np.array([digits.images[digits.target == k].mean(axis=0) for k in range(10)])
    rows = cursor.frame.state.reshape(10, 65)[:, :64].reshape(10, 8, 8)
    tiles = tiling_with_means((78, 12), (8, 8), 5)
    for k in range(10):
        canvas = Canvas.blank(80, 14, Theme())
        weights.draw(canvas, scene_of(cursor), k // 5)
        inside, (x, y) = canvas.part(1, 1), tiles.places[k % 5]
        assert chr(inside.chars[y - 1, x]) == str(k)
        greys = (tones_at(inside, x, y, 8, 8) - GREYS).clip(min=0)
        assert np.abs(greys - TONE_STEPS * means[k] / means.max()).max() <= 0.5
        tones = tones_at(inside, x + tiles.weights_offset, y, 8, 8) - ZERO_TONE
        assert (np.diff(tones.ravel()[np.argsort(rows[k].ravel())]) >= 0).all() and tones.any()


def test_tab_goes_through_the_classes_and_then_to_the_weights_alone(app):
    user = app("digits").press("n v w")
    assert user.sees("0 gains") and user.sees("left: mean") and user.sees("weights are blue")
    assert not user.press("tab").sees("0 gains") and user.sees("left: mean")
    assert user.press("tab").sees("0 gains") and not user.sees("left: mean")
    assert user.press("tab").sees("left: mean")


def test_the_main_view_shows_the_means_only_if_every_class_fits(app):
    assert app("digits", size=(120, 40)).sees("left: mean")
    assert not app("digits").sees("left: mean")


@given(
    st.tuples(st.integers(0, 160), st.integers(0, 40)),
    st.tuples(st.integers(1, 30), st.integers(1, 30)),
    st.integers(2, 12),
)
def test_pages_hold_every_class_once_and_their_pictures_never_overlap(room, image, count):
    if not (pages := pages_with_means(room, image, count)):
        return
    assert [k for page in pages for k in page] == list(range(count))
    tiles = tiling_with_means(room, image, len(pages[0]))
    size = cells_for(image, tiles.zoom)
    boxes = [(x + dx, y, *size) for x, y in tiles.places for dx in (0, tiles.weights_offset)]
    boxes.append((*tiles.visited_place, *cells_for(image, tiles.visited_zoom)))
    cells = [(x + i, y + j) for x, y, *size in boxes for i, j in np.ndindex(*size)]
    assert len(set(cells)) == len(cells)
    assert all(0 <= x < room[0] and 0 <= y < room[1] for x, y in cells)
