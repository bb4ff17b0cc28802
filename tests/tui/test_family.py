"""The views under every rule: each shows what is true of it, or says why it does not apply."""

import re
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.render.numbers import number

MANY = "iris --multiclass"


@pytest.mark.parametrize(
    ("setup", "keys", "said"),
    [
        (MANY, "v d", "With many classes, press k"),
        ("blobs --rule delta", "v d", "This view needs the perceptron rule"),
        ("blobs --batch", "v d", "This view needs an update from one"),
        (MANY, "v s", "Finding the least slack needs one w between two"),
        (MANY, "v l", "This view needs one w between two"),
        (MANY, "v e l p", "This view needs one w between two"),
        (MANY, "v g enter", "This view needs one w between two"),
        (MANY, "x 1", "The view along w needs one w between two classes"),
        (MANY, "i", "in 3 classes: setosa (50 rows), versicolor (50 rows)"),
        ("blobs --batch", "v g enter", "a batch adds up a whole epoch"),
        ("blobs --rule delta", "v e", "No mistake bound is known for the delta rule"),
        ("blobs --rule delta", "v e", "watch the verdict"),
        ("blobs --rule delta", "v g enter", "η·(y - score)·x"),
    ],
)
def test_a_view_says_what_applies(app, setup, keys, said):
    user = app(setup, size=(100, 30)).press(keys)
    assert user.sees(said)
    assert not user.app.session.editor.unsaved


@pytest.mark.parametrize(
    ("setup", "said"),
    [
        (MANY, "its own class's w gains"),
        ("blobs --batch", "At the end of each epoch"),
        ("blobs --rule delta", "loss is the mean of (y - score)²"),
    ],
)
def test_the_help_describes_this_run(app, setup, said):
    assert app(setup, size=(80, 70)).press("?").sees(said)  # the whole page, and nothing beside it


def test_the_delta_rule_can_be_worked_from_the_numbers_on_the_screen(app):
    user = app("blobs --rule delta --rate 0.03").press("n n n v g enter").enter("yes")
    step = user.app.controller.views.mode.quiz.question
    shown = np.vectorize(lambda value: float(number(value)))
    w, x = shown(step.before), shown([*user.app.session.problem.features[step.row], 1])
    user.enter(" ".join(map(str, w + 0.03 * (step.label - w @ x) * x)))
    assert user.sees("Your score: 2 of 2")


def test_ten_classes_confusion_matrix_fits_80_by_24(app, cli):
    setup = "digits --test-fraction 0.7 --max-epochs 1"
    counts = cli(f"run {setup} --json").report["class_confusion"]
    lines = app(setup).press("r v o tab").screen.split("\n")[6:16]
    drawn = [list(map(int, re.findall(r"\d+", line.split("│")[-2]))) for line in lines]
    assert drawn == [[k, *row] for k, row in enumerate(counts)]


def test_the_pictures_give_way_to_axes_and_come_back(app):
    user = app("iris --multiclass --columns 1,2,3,4 --image 2x2").press("n")
    assert user.sees("Each class's weights")
    assert user.press("x 3 1").sees("slice: 2 other inputs")
    assert user.press("x 1").sees("Each class's weights")


@pytest.fixture
def choosing(app):
    def at_the_classes(options):
        Path("pets.csv").write_text("x,label\n-2,cat\n0,dog\n2,emu\n3,emu\n")
        return app(f"pets.csv {options}").press("d down enter enter")

    return at_the_classes


def test_all_of_them_drops_what_only_two_classes_can_have(choosing):
    user = choosing("--positive cat --negative dog --batch --tie skip --init 1,0")
    assert user.sees("All of them")
    problem = user.press("space up space enter enter").app.session.problem
    assert problem.train.multiclass and problem.train.classes == ("cat", "dog", "emu")


def test_the_highlight_starts_on_the_first_class_and_leaves_many_classes(choosing):
    setup = (
        choosing("--multiclass --tie first").press("enter enter enter").app.session.problem.setup
    )
    assert (setup.positive, setup.multiclass, setup.tie) == ("cat", False, "mistake")
