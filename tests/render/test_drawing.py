import re

import numpy as np
import pyte
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rich.cells import cell_len

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells import Canvas, Ink, Theme
from perceptron_tui.render.cells.ansi import difference
from perceptron_tui.render.cells.canvas import wrap
from perceptron_tui.render.cells.theme import Paper, cell_style
from perceptron_tui.render.numbers import amount, number, percent
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.prose.arithmetic import score_as_sum, update_lines
from perceptron_tui.support import finish
from tests.helpers import at_end, labelled_points, on_points, opened


def text_of(canvas):
    return ["".join(s.text for s in canvas.segments(y)) for y in range(canvas.height)]


def picture(cursor):
    canvas = Canvas.blank(60, 22, Theme())
    return draw_run(canvas, Scene(cursor, Controls(), Findings(cursor.run.problem)))


@given(st.floats(0, 10), st.floats(0, 1), st.integers(12, 70), st.integers(3, 20))
@example(0.0, 0.5, 12, 3)
def test_plotext_puts_a_point_in_the_cell_that_the_axes_say(x, y, width, height):
    chart = Chart(Canvas.blank(width, height, Theme()), Axis(0, 10), Axis(0, 1))
    chart.curve([x], [y], Ink.PLUS)
    assert np.argwhere(chart.area.chars != ord(" ")).tolist() == [[chart.row(y), chart.column(x)]]


def test_a_chart_survives_values_that_would_abort_plotext():
    chart = Chart(Canvas.blank(30, 8, Theme()), Axis(0, 10), Axis(0, 1))
    chart.curve([0, 1, 2, 3, 1e12], [0, np.nan, np.inf, 0.5, -1e300], Ink.PLUS)
    assert (chart.area.chars != ord(" ")).any()


def test_bars_have_the_heights_of_their_counts():
    chart = Chart(Canvas.blank(8, 5, Theme()), Axis(0, 3), Axis(0, 8))
    chart.bars(np.arange(4), np.array([8, 0, 3]), Ink.PLUS)
    assert text_of(chart.area) == ["██    ", "██    ", "██  ▄▄", "██  ██"]


def test_xor_with_the_product_shades_four_quadrants():
    cursor = opened("xor --features product")
    at_end(cursor)
    corners = picture(cursor).area.paper[[0, 0, -1, -1], [0, -1, 0, -1]]
    assert corners.tolist() == [Paper.MINUS, Paper.PLUS, Paper.PLUS, Paper.MINUS]


def test_a_vertical_boundary_is_drawn_where_it_is():
    drawn = picture(opened("xor --init=2,0,-1"))
    columns = np.nonzero(drawn.area.ink == Ink.STRONG)[1]
    assert len(columns) == drawn.area.height
    assert set(columns) == {drawn.plane.viewport.cells(np.array([0.5, 0]))[0]}


@pytest.mark.parametrize(
    ("start", "remark"),
    [("0,0,0", "no line: w = 0, so all are misclassified"), ("1,1,99", "w's line is out of view")],
)
def test_a_missing_line_is_explained(start, remark):
    assert remark in text_of(picture(opened(f"xor --init={start}")).area)[0]


def test_no_correct_point_is_drawn_on_the_wrong_shade():
    cursor = opened("line --n 400")
    at_end(cursor)
    area = picture(cursor).area
    assert set(area.paper[area.chars == ord("▲")]) == {Paper.PLUS}
    assert set(area.paper[area.chars == ord("●")]) == {Paper.MINUS}


@given(labelled_points(dims=(1, 3)), st.integers(1, 9), st.sampled_from([1.0, 0.1, 1 / 3]))
def test_the_arithmetic_on_screen_adds_up(data, update, rate):
    cursor = on_points(*data, rate=rate)
    finish(cursor.to_update(update))
    problem, step = cursor.run.problem, cursor.frame.visit

    def numbers(text):
        return np.array(re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.rstrip(".")), float)

    terms, sign, total = re.split(" ([=≈]) ", score_as_sum(problem, step.terms, step.score))
    by_hand = sum(numbers(term).prod() for term in terms.split(" + "))
    assert by_hand == pytest.approx(float(total), abs=1e-9 if sign == "=" else 0.05)

    before, plus, change, sign, after = re.split(" ([-+=≈]) ", update_lines(problem, step)[0].text)
    scale, _, x = change.rpartition("·")
    by_hand = numbers(before) + float(plus + (scale or "1")) * numbers(x)
    assert by_hand == pytest.approx(numbers(after), abs=1e-9 if sign == "=" else 0.02)


def test_rounding_never_claims_all_or_nothing():
    assert (percent(0.99999), percent(1e-5), number(3e-17)) == ("99.999%", "0.001%", "3e-17")


@given(st.floats(1, 1e8))
@example(85.996)
@example(1486.7)
def test_a_bound_is_never_rounded_up_to_a_count_that_it_forbids(bound):
    assert int(float(amount(bound).replace(",", ""))) <= bound * (1 + 1e-11)
    assert float(amount(bound).replace(",", "")) == pytest.approx(bound, rel=2e-3)


def test_a_cut_line_never_shows_half_a_number():
    canvas = Canvas.blank(10, 1, Theme())
    canvas.write(0, 0, "bound 952.25")
    assert text_of(canvas) == ["bound …   "]


@given(st.text(max_size=30), st.booleans())
def test_any_text_fills_exactly_its_cells_with_nothing_that_drives_the_terminal(text, ascii):
    canvas = Canvas.blank(12, 1, Theme(ascii=ascii))
    canvas.write(1, 0, text)
    [line] = text_of(canvas)
    assert line.isprintable()
    assert sum(map(cell_len, line)) == 12
    assert line.isascii() or not ascii


@pytest.mark.parametrize("theme", [Theme(), Theme(256), Theme(16), Theme(0)])
def test_the_changes_alone_bring_a_terminal_to_the_same_picture(theme):
    def cells(*canvases):
        screen = pyte.Screen(60, 22)
        unknown = Canvas.blank(60, 22, theme)
        unknown.chars[:] = ord("?")
        for old, new in zip([unknown, *canvases], canvases):
            pyte.Stream(screen).feed(difference(old, new))
        cells = [screen.buffer[y][x] for y in range(22) for x in range(60)]
        return screen.display, [
            (c.bg, c.reverse, c.underscore, c.data != " " and (c.fg, c.bold)) for c in cells
        ]

    cursor, canvases = opened("moons"), []
    for update in range(12):
        finish(cursor.to_update(update))
        canvases.append(Canvas.blank(60, 22, theme))
        draw_run(canvases[-1], Scene(cursor, Controls(), Findings(cursor.run.problem)))
        canvases[-1].write(update % 3, 1, "身長")
        canvases[-1].select(update)
    assert cells(*canvases) == cells(canvases[-1])
    assert cells(*canvases)[0] == text_of(canvases[-1])


@st.composite
def scribbled_canvases(draw):
    canvas = Canvas.blank(10, 3, Theme())
    inks = st.sampled_from([Ink.TEXT, Ink.PLUS, Ink.WRONG])
    for y in range(canvas.height):
        spans = st.tuples(st.sampled_from(["a", " ", "●", "b c", "身"]), inks)
        canvas.write_spans(0, y, draw(st.lists(spans, max_size=8)))
    for y, x in draw(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), max_size=6)):
        canvas.paper[y, x] = draw(st.sampled_from([Paper.PLUS, Paper.MINUS, Paper.SELECTED]))
    canvas.underline((canvas.chars == ord("●")) & draw(st.booleans()))
    return canvas


@given(scribbled_canvases(), scribbled_canvases())
def test_changes_sent_colour_by_colour_give_what_rich_would_print(old, new):
    def shown(canvas, then=""):
        screen = pyte.Screen(10, 3)
        for y in range(3):
            line = "".join(s.style.render(s.text) for s in canvas.segments(y))
            pyte.Stream(screen).feed(f"\x1b[{y + 1};1H{line}")
        pyte.Stream(screen).feed(then)
        cells = [screen.buffer[y][x] for y in range(3) for x in range(10)]
        return [(c.data, c.bg, c.reverse, c.data != " " and c) for c in cells]

    cell_style.cache_clear()  # a Style keeps its codes from the first console that printed it
    assert shown(old, then=difference(old, new)) == shown(new)


def test_a_colour_is_named_once_however_often_it_alternates():
    old, new = Canvas.blank(40, 1, Theme(256)), Canvas.blank(40, 1, Theme(256))
    new.write_spans(0, 0, [("▲", Ink.PLUS), ("●", Ink.MINUS)] * 20)
    assert difference(old, new).count("38;5;") == 2


def test_wrapping_keeps_a_name_with_its_value():
    assert wrap("weights 2, with b = 1.", 18) == ["weights 2, with", "b = 1."]
    assert wrap("the bound ≈ 260.9", 8) == ["the", "bound ≈", "260.9"]


@given(st.text("ab=≈界 ", max_size=40), st.integers(2, 12))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrap(text, width)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(cell_len, lines)) <= width


def test_the_note_about_no_boundary_is_shortened_and_never_cut(app):
    assert "no boundary: w = 0 │" in app("xor").press("r f").screen
