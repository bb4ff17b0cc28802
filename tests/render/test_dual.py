"""The dual view's terms add up to the score."""

import re

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from perceptron_tui.render.views import dual as module
from perceptron_tui.render.views.dual import ReplayedCounts, score_terms
from perceptron_tui.support import finish
from tests.helpers import opened

SETUPS = [
    "telltale",
    "blobs --gap -1 --no-bias",
    "blobs --gap -1 --init 1,2,3 --rate 0.5",
    "xor --features product",
    "spiral --kernel rbf",
    "iris --multiclass --kernel poly --order shuffle",
    "iris --multiclass --kernel linear --order shuffle --rate 0.1",
]


def column_of_terms(screen):
    """The last number on each line of the right panel."""
    lines = [line[37:] for line in screen.splitlines() if line.startswith("│")]
    found = (re.findall(r"-?\d[\d.]*(?:e-?\d+)?", line) for line in lines[1:])
    return [float(numbers[-1]) for numbers in found if numbers]


@pytest.mark.parametrize("setup", SETUPS)
def test_the_terms_and_the_start_add_up_to_the_run_s_score_forwards_and_back(setup):
    cursor = opened(setup)
    replayed = ReplayedCounts(cursor.run)
    for update in (0, 3, 30, 2):
        finish(cursor.to_update(update))
        frame, terms = cursor.frame, score_terms(cursor.frame, replayed)
        score = frame.scores[terms.row]
        if frame.problem.model.shape:
            score = score[frame.problem.train.labels[terms.row]]
        assert terms.start + terms.terms.sum() == pytest.approx(score)


def test_the_kernel_values_are_scikit_learn_s():
    cursor = opened("spiral --kernel rbf")
    finish(cursor.to_update(9))
    terms, x = score_terms(cursor.frame, ReplayedCounts(cursor.run)), cursor.run.problem.inputs
    assert np.allclose(terms.similarities, rbf_kernel(x[terms.rows], x[[terms.row]], 1)[:, 0] + 1)


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize("keys", ["n n m", "e e"])
def test_the_column_on_the_screen_adds_up_by_hand(app, setup, keys):
    *terms, score = column_of_terms(app(setup).press(f"v d {keys}").screen)
    assert terms and sum(terms) == pytest.approx(score, abs=1e-3 * np.abs(terms).sum())


def test_at_a_mistake_it_scores_the_row_that_is_waiting(app):
    user = app("xor --kernel rbf").press("v d n n m")
    assert user.sees(f"score of row {user.state['pending_row']}") and user.sees("2 of 4 rows")
    assert user.press("m").sees("3 of 4 rows")


def test_a_run_too_long_to_replay_says_so(app, monkeypatch):
    monkeypatch.setattr(module, "MAX_REPLAYED", 1)
    user = app("iris --multiclass --kernel linear").press("v d n")
    assert user.sees("score of row")
    assert user.press("n").sees("another kernel") and not user.sees("score of row")


@pytest.mark.parametrize(
    ("notation", "first_row", "w"),
    [("bias-first", "(1, -2, -1)", "(2, -3, 5)"), ("threshold", "(-2, -1, -1)", "(-3, 5, -2)")],
)
def test_the_sum_and_the_bars_of_the_weights_follow_the_notation(app, notation, first_row, w):
    user = app(f"telltale --notation {notation}").press("v d r")
    assert user.press("i").sees(f"4·{first_row}") and user.sees(f"= {w}.")
    bars = [
        line.split()[-2]
        for line in user.press("escape v w").screen.splitlines()
        if re.search("[█▐▕▏▎▍▌▋▊▉]", line)
    ]
    assert f"({', '.join(bars)})" == w
