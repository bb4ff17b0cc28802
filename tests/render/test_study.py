"""The study's histograms agree with its numbers, and need no theory to be read."""

import numpy as np
import pytest

from perceptron_tui.analysis.hoeffding import Design, Study
from perceptron_tui.render.views.study import difference_histograms
from perceptron_tui.support import finish


@pytest.mark.parametrize("bins", [5, 71])
@pytest.mark.parametrize(("n", "epsilon"), [(1, 0.05), (20, 0.05), (100, 0.03), (1322, 0.005)])
def test_the_bars_hold_every_test_set_and_none_straddles_epsilon(n, epsilon, bins):
    study = Study(Design(epsilon, given_n=n, test_sets=200))
    finish(study.carry_out())
    edges, heights = difference_histograms(study, bins)
    assert edges[0] < epsilon < edges[-1] and len(edges) - 1 <= bins
    for name, tested in study.learners.items():
        differences = np.abs(tested.test_errors / n - tested.errors_in / n)
        assert heights[name].tolist() == np.histogram(differences, edges)[0].tolist()
        is_over = np.ceil(edges[:-1] * n) / n > epsilon  # by the least difference in each bin
        assert heights[name][is_over].sum() / 200 == tested.report(epsilon)["exceed_rate"]


def test_the_view_keeps_the_theory_for_key_i(app):
    user = app().press("v h")
    assert user.sees("How far is the test error from the training error?")
    assert user.sees("┊ ε = 0.05")
    assert [word for word in ("E_in", "E_out", "VC", "gap", "Gap") if user.sees(word)] == []
    assert user.press("i").sees("E_out") and user.sees("VC bound")


def test_the_points_are_drawn_if_there_is_room_or_on_their_own(app):
    assert app(size=(120, 40)).press("v h").sees("T target")
    user = app().press("v h")
    assert not user.sees("T target") and user.press("F N").sees("T target")


def test_the_command_says_difference(cli):
    out = cli("hoeffding --n 20 --test-sets 50 --sweep").out
    assert "mean difference" in out and "gap" not in out.lower()
