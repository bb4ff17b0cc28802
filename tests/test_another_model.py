"""A model with no plain weights and no kernel. Every view draws it, or says truly why not."""

import numpy as np
import pytest

from perceptron_tui.core.models.space import Space
from perceptron_tui.export.figures.choice import FIGURES
from perceptron_tui.setup.parts import space_for
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import at_end, opened

UNITS = 4


class TwoLayers(Space):
    """score = v·tanh(W·(x, 1)). The state holds W - W₀ and v, so that it can start at 0."""

    title, width = "a two-layer network", 4 * UNITS
    first = np.cos(np.arange(3 * UNITS) ** 2).reshape(UNITS, 3)

    def layers(self, state):
        return self.first + state[:-UNITS].reshape(UNITS, 3), state[-UNITS:]

    def scorer(self, features):
        def scores(state):
            w, v = self.layers(state)
            return np.tanh(features @ w[:, :2].T + w[:, 2]) @ v

        return lambda states: np.apply_along_axis(scores, -1, states)

    def updated(self, state, row, c):
        (w, v), x = self.layers(state), np.append(self.features[row], 1)
        hidden = np.tanh(w @ x)
        return state + self.rule.rate * c * np.append(np.outer(v * (1 - hidden**2), x), hidden)


@pytest.fixture(autouse=True)
def network(monkeypatch):
    def space(*parts):  # the Hoeffding study has a perceptron of its own, on `line`
        is_own = parts[1].order == "misclassified"
        return space_for(*parts) if is_own else TwoLayers(parts[0], True, *parts[2:4])

    monkeypatch.setattr("perceptron_tui.setup.problem.space_for", space)


UNTRUE = [
    *("kernel's", "none kernel", "Separable", "Not separable", "w = 0", "w ←", "Its α", "new α"),
    *("at most", "hinge", "must converge", "sure to get", "Along w"),
]
REFUSED = {
    *("neuron", "weights", "lift", "dual", "weight-space", "proof", "evidence", "slack"),
    *("steer", "predict", "words"),
}


def test_it_learns_xor_and_goes_back_exactly():
    cursor = opened("xor")
    end = at_end(cursor)
    assert (end.status, end.errors) == ("converged", 0)
    assert end.run.log.replay(0, end.updates)[-1].tolist() == end.state.tolist()


@pytest.mark.parametrize("name", VIEWS)
def test_each_view_draws_it_or_refuses(app, name):
    user = app(
        "xor" if name != "held-out" else "circles --test-fraction 0.3 --max-epochs 9", view=name
    )
    for keys in ("", "m", "m", "n . .", "down", "r", "b") if name != "lessons" else ("",):
        user.press(keys if user.app.controller.views.mode.follows_the_run else "")
        assert [phrase for phrase in UNTRUE if user.sees(phrase)] == [], user.screen
        assert user.sees("This view needs") == (name in REFUSED), user.screen
    assert user.sees("a two-layer network") or name not in REFUSED - {"words"}
    assert name in REFUSED or not user.press("tab").sees("This view needs")


@pytest.mark.parametrize("key", ["?", "i", "*", "h", "a", "x 1", "u 7", "I L", "F N"])
def test_no_key_claims_anything(app, key):
    user = app("xor").press(f"n n {key}")
    assert [phrase for phrase in UNTRUE if user.sees(phrase)] == [], user.screen


@pytest.mark.parametrize("view", [*FIGURES, "gif"])
def test_each_figure_draws_it_or_refuses(cli, view):
    figure = "f.gif" if view == "gif" else f"f.svg --view {view}"
    done = cli(f"run circles --test-fraction 0.3 --max-updates 3 --figure {figure}")
    assert (done.status, "a two-layer network" in done.err) == (
        (2, True) if view in REFUSED else (0, False)
    )


def test_the_commands_claim_nothing(cli):
    report = cli("run xor --json").report
    claims = "separable radius margin bound hinge_bound proof alpha weights line"
    assert [claim for claim in claims.split() if report[claim] is not None] == []
    for line in ("run xor --plot --trace - --history h.csv", "analyze xor", "compare xor"):
        done = cli(line)
        assert done.status == 0
        assert [phrase for phrase in UNTRUE if phrase in done.out + done.err] == [], done.out
