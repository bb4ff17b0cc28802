"""The main view for a lecture: why the line turns, what is set, and what the class can try."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from perceptron_tui.data.sketch import Likeness, Sketch
from perceptron_tui.render.plotdata.weight_space import WeightSpace
from perceptron_tui.render.plots.turn import in_one_plane
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import at_end, opened


@given(st.integers(1, 6).flatmap(lambda d: arrays(float, (2, d), elements=st.integers(-5, 5))))
def test_the_arrows_keep_their_lengths_and_their_angle(both):
    if both[1].any():
        drawn = in_one_plane(*both)
        assert drawn @ drawn.T == pytest.approx(both @ both.T, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "The bias rose by 1, so more counts as ▲"),
        ("--notation threshold", "The threshold fell by 1, so more counts as ▲"),
    ],
)
def test_the_second_beat_shows_why(app, options, said):
    user = app(f"blobs {options}").press("n m")
    assert user.sees("Accuracy") and not user.sees("old w")
    right = " ".join(line[49:79].strip() for line in user.press("m").screen.split("\n"))
    assert all(phrase in right for phrase in ("old w", "+ point", "new w", said))
    assert user.press("n").sees("Accuracy")


@pytest.mark.parametrize(
    "data",
    [
        "seven-blobs",
        "three-blobs",
        "line --dim 1",
        "blobs --batch",
        "iris --rule delta",
        "and --no-bias",
    ],
)
def test_a_large_terminal_shows_more(app, data):
    user = app(data, (120, 40)).press("m m m m")
    assert all(map(user.sees, ("Why update", "Neuron, on row", "Accuracy")))


def test_the_first_screen_agrees_with_its_legend(app):
    user = app()
    assert user.sees("5 add points of your own")
    assert not {"△", "○"} & set(user.screen)


@pytest.mark.parametrize("data", ["blobs", "reviews"])
def test_a_finished_run_shows_its_result_and_not_a_mistake(app, data):
    user = app(data).press("r")
    assert user.sees("Accuracy 100%") and not (user.sees("a mistake") or user.sees("Misled"))
    assert user.state["visit"]["updated"] and user.press("b").sees("a mistake")


def test_a_limit_on_inseparable_data(cli):
    assert "it can never converge" in cli("run moons --order shuffle").out


def test_a_test_accuracy_in_three_keys_and_back_in_one(app):
    user = app().press("4")
    assert user.sees("Press % to hold out")
    assert user.press("% r").state["test_accuracy"] is not None
    assert user.press("X").state["command"] == "perceptron-tui run blobs"


def test_every_setting_is_in_sight(app):
    user = app(
        "iris --tie skip --max-epochs 7 --predictor pocket --init random --test-fraction 0.2"
    )
    assert all(
        map(
            user.sees,
            ("tie skip", "max epochs 7", "predictor pocket", "random start", "20%", "X reset"),
        )
    )


def test_other_data_keep_only_the_way_of_learning(app):
    user = app("xor --rate 0.5 --order shuffle --features product --standardize --init random")
    assert (
        user.press("/").enter("moons").state["command"].endswith("moons --order shuffle --rate 0.5")
    )


def test_the_form_filters_and_shows_what_applies(app):
    user = app("blobs").press("o k e r")
    assert user.sees("Kernel") and not user.sees("Constant in the kernel")
    assert user.press("enter 3").sees("Constant in the kernel")


@pytest.mark.parametrize("view", ["main", "hoeffding", "lessons", "editor"])
def test_search_from_any_view(app, view):
    user = app("blobs --rate 2", view=view)
    assert user.press("/").enter("unseen").state["data"]["test_rows"] == 10
    assert user.press("/").enter("compare").state["pinned"] is not None
    assert user.press("/").enter("start over").state["command"] == "perceptron-tui run blobs"
    assert user.press("/").enter("handwriting").sees("Draw here")


@pytest.mark.parametrize("view", [name for name in VIEWS if VIEWS[name].needs or name == "words"])
def test_a_view_offers_data_that_suit_it(app, view):
    user = app(
        "three-blobs --kernel rbf" if view == "words" else "reviews --multiclass --batch", view=view
    )
    if user.sees("Press tab to open"):
        assert user.press("tab").app.controller.views.mode.unmet is None


@pytest.mark.parametrize("view", ["weight-space", "slack", "dual", "proof"])
def test_the_rest_of_the_text_is_under_i(app, view):
    user = app("overlapping-blobs" if view == "slack" else "blobs", view=view).press("n n n")
    assert "└" in user.screen.split("\n")[19]
    later = user.app.controller.views.mode.draw(user.app.view_area())[1].text[:25]
    assert not user.sees(later) and user.press("i").sees(later)


def test_a_slice_of_weight_space_draws_only_weights_that_are_in_it():
    assert len(WeightSpace(at_end(opened("blobs")), (0, 1)).path) == 1
    assert len(WeightSpace(at_end(opened("paper --no-bias --seed 309")), (0, 1)).path) == 6


STROKES = {  # as rows and columns of the pad
    "0": [
        [(1, 5), (3, 3), (8, 3), (10, 5), (10, 6), (8, 8), (3, 8), (1, 6), (1, 5)],
        [(1, 3), (10, 3), (10, 8), (1, 8), (1, 3)],
        [(0, 4), (3, 1), (8, 1), (11, 4), (11, 7), (8, 10), (3, 10), (0, 7), (0, 4)],
    ],
    "1": [[(1, 6), (10, 6)], [(3, 2), (8, 2)], [(1, 7), (10, 5)]],
    "7": [[(1, 3), (1, 9), (10, 5)], [(0, 1), (0, 10), (11, 3)], [(2, 3), (2, 8), (9, 4)]],
}


@pytest.mark.parametrize("digit", STROKES)
def test_a_plain_digit_is_recognised(digit):
    frame = at_end(opened("digits"))
    likeness, read = Likeness(frame.problem.train), []
    for first, *corners in STROKES[digit]:
        sketch = Sketch(pen=first, is_down=True)
        for corner in corners:
            sketch.move_to(*corner)
        read.append(
            str(frame.problem.space.scorer(likeness.point(sketch)[None])(frame.state).argmax())
        )
    assert read == [digit] * 3


def test_drawing_with_the_arrows(app):
    user = app("digits").press("r T enter" + " down" * 9)
    assert user.sees("It reads this as 1")
    assert not user.press("delete").sees("It reads") and user.press("escape").sees("Accuracy")


def test_the_editor_keeps_learning(app):
    user = app(view="editor").press("k right right right right right right right right p")
    assert user.state["steps"] > 0 and user.state["data"]["rows"] == 41


def test_plain_words_have_their_plain_meaning():
    frame = at_end(opened("reviews"))
    score = dict(zip(frame.problem.train.columns, frame.state + frame.state[-1]))
    assert min(score[word] for word in ("good", "great", "delicious", "beautiful", "loved")) > 0
    assert max(score[word] for word in ("bad", "awful", "boring", "rude", "worst")) < 0
