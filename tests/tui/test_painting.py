"""Painting changes no state, and keys do not depend on what has been painted."""

from collections import deque

import numpy as np
import pytest
from textual import events

from perceptron_tui.render.cells import Canvas
from perceptron_tui.tui.modes.catalogue import VIEWS

# Runs and their analyses fill caches as they are read, so only their identity is compared.
STATEFUL = (
    "perceptron_tui.tui",
    "perceptron_tui.teaching",
    "perceptron_tui.data.editor",
    "perceptron_tui.render.views",
    "perceptron_tui.render.plots.scene",
    "perceptron_tui.core.cursor",
)
MEMOS = ("_cache", "_charts")


def state_of(app):
    """Each value that the session and the controller hold, by its path."""
    found, seen = {}, {id(app)}

    def visit(path, value):
        if isinstance(value, np.ndarray):
            found[path] = value.tobytes()
        elif isinstance(value, list | tuple | deque | dict):
            found[path] = len(value)
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                visit(f"{path}[{key}]", item)
        else:
            found[path] = value
            if type(value).__module__.startswith(STATEFUL) and id(value) not in seen:
                seen.add(id(value))
                for name, item in vars(value).items():
                    if name not in MEMOS:
                        visit(f"{path}.{name}", item)

    visit("session", app.session)
    visit("controller", app.controller)
    return found


def assert_painting_changes_nothing(app):
    before = state_of(app)
    for size in [(100, 30), (61, 19)]:
        app.paint(Canvas.blank(*size, app.cell_theme))
        assert state_of(app) == before


@pytest.mark.parametrize("view", VIEWS)
def test_painting_a_view_changes_no_state(app, view):
    user = app("xor")
    running, session = user.app, user.app.session
    # After each change the state is at its stalest, which is when drawing is tempted to mend it.
    for change in [
        lambda: running.controller.views.switch(view),
        session.toggle_product,
        session.start_solvers,
        session.play_or_pause,
    ]:
        change()
        assert_painting_changes_nothing(running)
    user.press("space n")
    assert_painting_changes_nothing(running)


def test_painting_leaves_a_stale_question_alone(app):
    user = app("xor").press("n v g enter escape")
    user.app.session.cursor.rewind()
    assert_painting_changes_nothing(user.app)


def test_painting_a_lesson_changes_no_state(app):
    assert_painting_changes_nothing(app(lesson="update").press(".").app)


@pytest.mark.parametrize(
    "keys",
    ["v e left left p tab l", "g 2 enter v t pagedown", "d down enter o down escape g 3 enter v w"],
)
def test_a_burst_of_keys_does_what_single_keys_do(app, keys):
    async def burst(driver):
        for key in keys.split():
            driver.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await driver.settle()

    slow = app("xor").press(keys).state
    user = app("xor")
    user.do(burst)
    assert user.state == slow
