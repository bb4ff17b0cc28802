"""Text and other sparse points on screen."""

import csv
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.core.points import SparsePoints
from perceptron_tui.render.cells import Theme
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import at_end, opened

PAIR = [("Good film", "yes"), ("Not good, not fun", "no")]
TOPICS = [("red apple", "fruit"), ("red car", "road"), ("blue sea", "water")]
WORKING = {"main", "trace", "weights", "predictors", "held-out", "proof", "words"}


def texts(rows):
    with open("texts.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return "texts.csv --text text"


def wide():
    Path("wide.svm").write_text("+1 3:1 900000:2\n-1 3:1 70:0.5\n+1 5:1\n-1 8:3\n")
    return "wide.svm"


@pytest.fixture
def never_dense(monkeypatch):
    dense = SparsePoints.dense

    def only_for_the_verdict(points, subject):
        assert subject == "The verdict"
        return dense(points, subject)

    monkeypatch.setattr(SparsePoints, "dense", only_for_the_verdict)


def test_pairs_of_words_help_on_held_out_reviews():
    def accuracy(ngrams, seed):
        frame = at_end(opened(f"reviews --ngrams {ngrams} --test-fraction 0.25 --seed {seed}"))
        problem = frame.problem
        scores = problem.space.scorer(problem.test_features)(frame.state)
        return np.mean(scores * problem.test.labels > 0)

    single, pairs = (np.array([accuracy(n, seed) for seed in range(10)]) for n in (1, 2))
    assert 0.6 < single.mean() < 0.8 and pairs.mean() > 0.85 and (pairs > single).all()


@pytest.mark.parametrize("view", ["main", "words"])
def test_the_two_beats_show_which_words_misled_and_how_they_change(app, view):
    user = app(texts(PAIR), view=view).press("n m")
    assert user.sees("Row 2 is no, but the weights predict yes.")
    assert user.sees('Misled by "good" (+1).') and user.sees("Words +1, bias +1: score = 2")
    assert user.press("m").sees("0→-1 +1→0 0→-1") and user.sees("-1↓")


def test_the_arithmetic_names_the_terms(app):
    user = app(texts(PAIR), size=(120, 40)).press("n n")
    assert user.sees("score 1 [good] + 0 [fun] + 0 [not] + 1 [bias] = 2, a mistake")
    assert user.sees("Update: [fun] 0 → -1, [good] 1 → 0, [not] 0 → -1 and [bias] 1 → 0.")
    user = app(f"{wide()} --notation threshold", size=(120, 40)).press("n n")
    assert user.sees("1 [x3] + 0·0.5 [x70] + (-1)·(-1) [threshold] = 2")
    assert user.sees("x900000 +2")


def test_a_sentence_is_scored_as_it_is_typed_and_can_be_removed(app):
    user = app(f"{texts(PAIR)} --ngrams 2", size=(120, 40), view="words")
    user.press("r T n o t space g o o d")
    assert user.sees("[not good]") and user.sees("Terms -2, bias 0: score = -2, so no.")
    assert not user.press("escape").sees("Your sentence")
    assert user.press("T").enter("zebra").sees("Terms 0, bias 0: score = 0, so a tie.")
    assert not user.press("T backspace enter").sees("Your sentence")


def test_of_many_classes_a_word_counts_for_its_own_against_the_rival(app):
    user = app(f"{texts(TOPICS)} --multiclass", view="words").press("n m")
    assert user.sees("+ road - fruit") and user.sees('Misled by "red" (-2).')
    assert user.press("r T").enter("sea").sees("so water.")


@pytest.mark.parametrize("theme", [Theme(), Theme(colours=0), Theme(ascii=True)])
def test_odd_and_long_texts_stay_text(app, theme):
    rows = [("a\x1b[31m [b]x[/b] 😀\x85İ 好", "yes"), ("", "no"), ("long a text " * 5000, "no")]
    user = app(texts(rows), theme=theme, view="words").press(".")
    assert user.sees("[b]x[/b]") and user.sees("\\x1b") and "\x1b" not in user.screen
    assert user.screen.isascii() == theme.ascii
    assert user.press(".").sees("The text is empty.")
    assert user.press(".").sees('Strongest: "a" (+1)')
    assert user.sees("long(-)") == (not theme.colours)


@pytest.mark.parametrize(
    "line",
    [
        lambda: "reviews --ngrams 2 --test-fraction 0.2",
        lambda: f"{texts(TOPICS)} --multiclass --notation bias-first",
        lambda: f"{texts(PAIR)} --rule delta --batch --no-bias",
        pytest.param(wide, marks=pytest.mark.sweep),
    ],
)
def test_every_view_works_on_sparse_points_or_says_what_it_needs(app, never_dense, line):
    user = app(line(), size=(120, 40)).press("n")
    for name in sorted(VIEWS.keys() - {"lessons", "hoeffding"}):
        assert user.press(f"v {VIEWS[name].key}").state["view"] == name
        is_refused = user.sees("This view needs")
        assert is_refused == (name not in WORKING) or name == "proof"
        entries = user.app.controller.views.mode.keys()
        opens_data = {"predict": "p", "weight-space": "tab"}.get(name)
        for key in [entry.keys[0] for entry in entries if opens_data not in entry.keys] + ["m"] * 2:
            user.press(key)
            while user.app.has_dialog:
                user.press("escape")
        user.press("escape")
    assert user.press("v h").state["view"] == "hoeffding"


@pytest.mark.sweep
@pytest.mark.parametrize("line", [lambda: "reviews --max-epochs 3", wide])
def test_no_key_makes_sparse_points_dense(app, never_dense, line):
    user = app(line()).press("n")
    for key in "fzpx*IH":
        assert user.press(key).sees("points are sparse"), key
    for key in {entry.keys[0] for entry in user.app.controller.common_keys()} - {"q"}:
        user.press(f"v m {key}")
        while user.app.has_dialog:
            user.press("escape")
    assert user.press("v m 0 .").state["visit"]["x"] is None


def test_the_list_of_data_previews_the_reviews(app, never_dense):
    user = app().press("d")
    for _ in range(30):
        if user.press("down").sees("A good film"):
            break
    assert user.sees("A good film with a great cast.")
