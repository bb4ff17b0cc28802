"""The m key: a mistake is shown, and then corrected."""

import re
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.support import finish
from perceptron_tui.tui import controller as beats
from tests.helpers import opened, textbook

RUNS = [
    "telltale",
    "xor",
    "telltale --order misclassified",
    "telltale --order shuffle --update-margin 3",
    "telltale --max-steps 4",
    "telltale --rule delta",
    "telltale --batch",
    "xor --kernel rbf",
    "iris --multiclass",
    "iris --multiclass --batch",
    "iris --multiclass --kernel poly",
    "iris --one-vs-rest",
    "iris --one-vs-rest --rule delta",
    "digits",
    "blobs --dim 1 --no-bias",
]


def moment(frame):
    return frame.step, frame.updates, frame.state.tolist(), frame.pending and frame.pending.row


@pytest.mark.parametrize("setup", RUNS)
def test_two_beats_end_where_one_update_does_and_going_back_undoes_each(setup):
    slow, quick, seen = opened(setup), opened(setup), []
    for _ in range(6):
        before = quick.frame
        finish(quick.forward(updates=1))
        if quick.frame.updates == before.updates:
            break
        seen.append(moment(slow.frame))
        finish(slow.next_beat())
        assert slow.frame.state.tolist() == before.state.tolist()
        assert slow.run.problem.learner.due(before.state)[slow.frame.pending.row]
        seen.append(moment(slow.frame))
        finish(slow.next_beat())
        assert moment(slow.frame) == moment(quick.frame)
    assert seen
    for earlier in reversed(seen):
        slow.back_update()
        assert moment(slow.frame) == earlier


def test_it_stops_at_the_rows_on_which_a_plain_loop_updates(app):
    user = app("telltale")
    train = user.app.session.problem.train
    _, steps = textbook(train.points, train.labels, list(range(6)) * 20)
    for step in steps[:8]:
        state = user.press("m").state
        assert (state["pending_row"], state["steps"]) == ((step - 1) % 6 + 1, step - 1)
        assert user.press("enter").state["pending_row"] is None


def test_the_panel_adds_up_by_hand(app):
    user = app("blobs").press("n n m")
    assert user.sees("Row 35 is ● (y = -1), but the line puts it on the ▲ side.")
    assert user.sees("weights 1.68 -1.58 0") and user.sees("× point 1.65 1.44 1")
    assert user.sees("product 2.772 -2.2752 0 0.4968")
    assert user.sees("Press m again to subtract this point")
    assert user.press("m").sees("The update subtracted row 35 from the weights.")
    assert user.sees("- point 1.65 1.44 1") and user.sees("= new 0.03 -3.02 -1 -5.2993")


def test_terms_that_do_not_fit_are_added_up_under_others(app):
    user = app("blobs --dim 30").press("n n m")
    line = next(line for line in user.screen.splitlines() if line.startswith(" product"))
    *terms, score = map(float, re.findall(r"-?[\d.]+", line[:55]))
    assert user.sees("others")
    assert np.isclose(sum(terms), score, atol=0.05)
    assert np.isclose(score, user.state["visit"]["score"], rtol=1e-3)


@pytest.mark.parametrize("setup", RUNS)
def test_no_view_says_that_a_pending_mistake_needs_no_update(app, setup):
    user = app(setup).press("n m")
    assert user.sees("Press m again")
    for keys in ("1", "2", "5 5 5"):
        assert not user.press(keys).sees("No update")


def test_it_works_for_a_rule_of_your_own(cli):
    Path("rule.py").write_text("def update(w, x, y):\n    return w + y * x * (y * (w @ x) <= 0)\n")
    report = cli('telltale --rule rule.py --headless --keys "n m" --json').report
    assert (report["pending_row"], report["updates"]) == (3, 1)


def test_at_the_end_of_a_run_there_is_no_mistake_to_stop_at():
    cursor = opened("and")
    finish(cursor.to_end())
    end = moment(cursor.frame)
    finish(cursor.next_beat())
    assert moment(cursor.frame) == end


def test_the_editor_keeps_m_and_enter(app):
    state = app("and").press("v e m").state
    assert (state["data"]["rows"], state["pending_row"]) == (5, None)


@pytest.fixture
def clocked(app, monkeypatch):
    """Stopped at a mistake, with a clock that the test moves."""
    user = app("blobs").press("n n")
    user.now, user.requests = 10.0, []
    monkeypatch.setattr(beats, "monotonic", lambda: user.now)
    user.app.has_clock = True
    user.app.request_frame = lambda: user.requests.append(user.now)
    return user.press("m")


def after(user, seconds):
    user.now += seconds
    user.do(lambda driver: driver.settle())
    return user.screen


def test_the_line_swings_to_where_a_script_sees_it_and_then_the_app_is_still(app, clocked):
    clocked.now += 1
    start, middle = clocked.press("m").screen, after(clocked, beats.SWING_SECONDS / 2)
    end = after(clocked, beats.SWING_SECONDS)
    assert len({start, middle, end}) == 3
    assert end == app("blobs").press("n n m m").screen
    assert clocked.requests and clocked.now not in clocked.requests


def test_it_does_not_swing_while_the_key_is_held(clocked):
    clocked.now += 0.03
    assert not clocked.press("m").requests


def test_it_does_not_swing_on_a_slow_link(clocked, monkeypatch):
    monkeypatch.setattr(type(clocked.app), "is_link_slow", True)
    clocked.now += 1
    assert not clocked.press("m").requests
