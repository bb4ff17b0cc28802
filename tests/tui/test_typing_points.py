"""Entering homework in the editor: by the crosshair, or as a table."""

from pathlib import Path

import pytest
from textual import events

from perceptron_tui.data.editor import as_text, read_points
from perceptron_tui.support import InputError
from tests.helpers import opened

CUBE = "1 2 3 +1\n0 0 1 -1\n2 0 5 -1\n"


def dataset(line):
    return opened(line).run.problem.source.dataset


def paste(user, text):
    user.press("ctrl+a").do(lambda driver: driver.send(events.Paste(text)))
    return user


@pytest.mark.parametrize("size", [3, 20])
@pytest.mark.parametrize(("back", "on", "axis"), [("left", "right", 0), ("down", "up", 1)])
def test_the_crosshair_stops_at_every_whole_number(app, size, back, on, axis):
    Path("two.csv").write_text(f"0,0,1\n{size},{size},-1\n")
    user = app("two.csv").press("v e")
    mode, stops = user.app.controller.views.mode, set()
    for key in [back] * 20 + [on] * 40:
        user.app.controller.action_for(key)()
        stops.add(mode.state.crosshair[axis])
    assert stops >= set(range(size + 1))
    place = mode.state.crosshair.tolist()
    assert user.press("p").app.session.editor.dataset.points[-1].tolist() == place


@pytest.mark.parametrize("line", ["xor", "blobs", "penguins", "blobs --dim 1", "line --n 1"])
def test_the_table_reads_back_as_the_same_points(line):
    before = dataset(line)
    after = read_points(as_text(before), before)
    assert (after.fingerprint, after.columns) == (before.fingerprint, before.columns)


@pytest.mark.parametrize(
    "text",
    [
        "2 3 +1\n-4 0.5 -1",
        "2,3,1\r\n-4,0.5,0\r\n",
        "(2, 3), +1\n\n-4 0.5 -1",
        "a\tb\ty\n2\t3\tyes\n−4\t.5\tno",
        "2 3 1\n(-4,0.5) -1",
        "2 3 +\n-4 0.5 -",
    ],
)
def test_homework_is_read_as_it_is_written(text):
    typed = read_points(text, dataset("xor"))
    assert (typed.points.tolist(), typed.labels.tolist()) == ([[2, 3], [-4, 0.5]], [1, -1])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        ("1\n2", "then its label"),
        ("1 x 1\n2 2 -1\n3 3 1", "line 1"),
        ("1 1\n2 2 -1\n3 3 1\n4 4 1", "line 1"),
        ("1 1 1\n2 2 -1\n3 3", "line 3"),
        ("1 1 1\n2 2 -1\n3 NA 1", "line 3"),
        ("1 1 1\n2 inf -1", "line 2"),
        ("1 1 1\n2 2 -1\n3 3 0", "more than two"),
    ],
)
def test_no_faulty_line_is_passed_over(text, said):
    with pytest.raises(InputError, match=said):
        read_points(text, dataset("xor"))


def test_an_error_keeps_the_text_and_the_table_is_one_protected_edit(app):
    user = app("xor").press("v e t").enter("7 8").press("tab enter")
    assert user.sees("line 5") and user.sees("7 8")
    user.press("backspace space 1 tab enter")
    assert user.state["data"]["rows"] == 5
    assert user.press("q").sees("Your edits are not saved")
    assert user.press("3 u").state["data"]["rows"] == 4


@pytest.mark.parametrize("leave", ["escape", "ctrl+c", "ctrl+q", "tab q"])
def test_typing_is_not_discarded_without_a_warning(app, leave):
    user = app("xor").press(f"v e t 7 q {leave}")
    assert user.sees("7q") and user.sees("esc to discard it")
    assert not user.press("escape").app.has_dialog


@pytest.mark.parametrize(
    ("options", "text", "dropped"),
    [
        ("--init 1,2,3", CUBE, "--init"),
        ("--image 2x1", CUBE, "--image"),
        ("--test test.csv", CUBE, "the test points"),
        ("--start-row 4", CUBE, "--start-row"),
        ("--features product", "1 1\n2 -1", "--features"),
        ("--add-feature x2*x2", "1 1\n2 -1", "--add-feature"),
        ("--test-fraction 0.25", "1 2 1", "--test-fraction"),
    ],
)
def test_options_that_no_longer_fit_are_named_and_undo_restores_them(app, options, text, dropped):
    Path("test.csv").write_text("2,2,1\n2,-2,-1\n")
    user = app(f"xor --rate 2 {options}").press("v e tab t")
    setup = user.app.session.problem.setup
    assert paste(user, text).press("ctrl+s").sees(f"does not fit these points: {dropped}.")
    assert user.press("n").app.session.problem.setup.rate == 2
    assert user.press("tab u").app.session.problem.setup == setup


def test_a_script_can_fill_in_the_table(cli):
    keys = "t ctrl+a 1 , 2 , 1 enter 3 , 4 , - 1 ctrl+s"
    result = cli(f'xor --view editor --headless --keys "{keys}" --json')
    assert result.status == 0 and result.report["data"]["rows"] == 2
