"""The lift's points rise when there is a clock, and then the app is still."""

import pytest

from perceptron_tui.tui.modes import simple as lift
from tests.terminal import APP, Terminal

PLANE = "─ plane"


@pytest.fixture
def clocked(app, monkeypatch):
    """XOR after its run, with a clock that the test moves."""
    user = app("xor --features product").press("r")
    user.now, user.requests = 0.0, []
    monkeypatch.setattr(lift, "monotonic", lambda: user.now)
    user.app.has_clock = True
    user.app.request_frame = lambda: user.requests.append(user.now)
    return user


def after(user, share):
    user.now += share * lift.RISE_SECONDS
    user.do(lambda driver: driver.settle())
    return user.screen


def test_the_rise_ends_on_the_picture_that_a_script_sees_and_asks_for_no_more_frames(app, clocked):
    clocked.press("v l")
    flat, halfway, risen = after(clocked, 0), after(clocked, 0.5), after(clocked, 0.6)
    assert len({flat, halfway, risen}) == 3 and PLANE not in halfway
    assert risen == app("xor --features product").press("r v l").screen
    assert clocked.requests and clocked.now not in clocked.requests


def test_keys_work_during_the_rise_and_do_not_start_it_again(app, clocked):
    after(clocked.press("v l"), 0.6)
    assert clocked.press("b >").state["updates"] == 3
    assert after(clocked, 0.6) == app("xor --features product").press("r v l b >").screen


@pytest.mark.parametrize(("keys", "rises"), [("escape v l", True), ("f f", True), ("z", False)])
def test_it_rises_again_when_reopened_or_given_a_new_height(clocked, keys, rises):
    after(clocked.press("v l"), 2)
    assert (clocked.now in clocked.press(keys).requests) == rises


def test_on_a_terminal_it_rises_by_itself_and_then_sends_nothing():
    with Terminal([*APP, "xor", "--init", "0,0,1,0", "--features", "product"]) as terminal:
        terminal.wait_for("Separable")
        terminal.send("vl")
        terminal.wait_for(PLANE)
        assert b"floor" in terminal.output  # in the key, until the plane takes its place
        terminal.wait_until_quiet()
        assert terminal.read(1) == b""
