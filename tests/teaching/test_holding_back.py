"""A lesson shows no word before it has explained it."""

import re
from pathlib import Path

import pytest

from perceptron_tui.tui.lesson_check import play_lesson
from perceptron_tui.tui.modes.catalogue import VIEWS

BOUND = r"δ|R²|\bR [=≈]|\bbound\b|hinge|margin|of ≤|of at most|within [\d,]+ updates"
PROMISE = "sure to get every point right within"  # how the main view states the bound


def lesson(*pages):
    tables = "".join(f'[[page]]\ntext = "Look."\n{page}\n' for page in pages)
    Path("l.toml").write_text(f'format = 1\ntitle = "Held"\n{tables}')
    return "l.toml"


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.parametrize("name", ["update", "converge", "dimensions", "xor"])
def test_the_lessons_before_the_bound_never_show_it(app, name, size):
    early = f"{BOUND}|eparable" if name == "update" else BOUND

    def check(screen):
        assert not re.search(early, screen), screen

    assert app(lesson=name, size=size).do(lambda driver: play_lesson(driver, check)) is None


def test_xor_is_still_not_separable_and_its_labels_are_explained(app):
    user = app(lesson="xor")
    assert user.sees("Not separable on (x1, x2, 1): no weights get every point right.")
    assert user.sees("the reverse of the XOR gate")


def test_a_student_can_steer_in_the_xor_lesson_and_go_on(app):
    user = app(lesson="xor").press("enter enter")
    assert user.press("right " * 8).sees("best so far 3 of 4")
    assert user.press("enter").state["view"] == "weight-space"


@pytest.mark.parametrize("name", ["update", "converge"])
@pytest.mark.parametrize("key", ["escape", "h"])
def test_leaving_or_asking_shows_everything(app, name, key):
    assert app(lesson=name).press(key).sees(PROMISE)


def test_another_lesson_does_not_inherit_it(app):
    assert app(lesson="update").press("6 down down down down enter").sees("bound R²/δ²")


def test_it_lasts_as_long_as_the_run_that_it_was_asked_for(app):
    held = 'setup = "and"\nhold_back = "verdict"'
    user = app(lesson=lesson(held, "", 'hold_back = "nothing"', held, 'setup = "and"'))
    shown = [user.sees("Separable"), *(user.press("enter").sees("Separable") for _ in range(4))]
    assert shown == [False, False, True, False, True]
    assert not user.press("backspace").sees("Separable")


def test_a_lesson_that_holds_nothing_back_leaves_a_hidden_verdict_hidden(app):
    user = app(lesson=lesson('setup = "and"', ""))
    assert user.sees(PROMISE)
    assert user.press("h enter").sees("The verdict is hidden")
    assert user.press("escape").sees("The verdict is hidden")


@pytest.mark.parametrize("data", ["blobs", "xor"])
def test_no_view_of_the_run_shows_a_bound_that_is_held_back(app, data):
    user = app(lesson=lesson(f'setup = "{data}"\nhold_back = "bound"')).press("n n")
    for name, view in VIEWS.items():
        if name != "hoeffding":  # its bound is another one
            assert not re.search(
                r"δ|R²|hinge|of ≤|of at most|updates ≤|sure to", user.press(f"v {view.key}").screen
            )


@pytest.mark.parametrize("view", "pv")
def test_a_view_of_the_bound_says_how_to_see_it(app, view):
    user = app(lesson="converge").press(f"v {view}")
    assert user.sees("The lesson has not come")
    assert not re.search(BOUND, user.screen)
    assert user.press("h").sees("δ")


@pytest.mark.parametrize(
    ("data", "view", "phrase"),
    [
        ("blobs", "v", "The margin δ is the least y·score"),
        ("blobs", "v", "each counts in it by its share"),
        ("xor", "v", "A mix is a weighted average of rows"),
        ("blobs", "p", "η is the learning rate, and δ is the margin"),
        ("blobs", "p", "the length of w"),
    ],
)
def test_the_views_define_their_words(app, data, view, phrase):
    user = app(data).press(f"n v {view}")
    assert user.sees(phrase) or user.press("i").sees(phrase)
