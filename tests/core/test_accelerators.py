"""Each accelerator, compiled or not, makes exactly the updates of the rule's own file."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.core.fast import compiled
from perceptron_tui.core.models.many_classes import Multiclass, OneVsRest
from perceptron_tui.core.models.model import TwoClasses
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.rules.delta import DeltaRule
from perceptron_tui.core.rules.perceptron import PerceptronRule
from perceptron_tui.core.schedules import Batch, Online
from perceptron_tui.core.training import make_learner


@st.composite
def spaces(draw, kinds, dims, rows=600):
    """A space, its labels and a start. Tenths make rounding decide many steps."""
    kind, model = draw(st.sampled_from(kinds))
    random, dim = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from(dims))
    classes = 2 if model is TwoClasses else draw(st.sampled_from([2, 3, 12, 13]))
    model = model(tuple(map(str, range(classes))), draw(st.sampled_from(model.ties)))
    margin = [] if kind is DeltaRule else [draw(st.sampled_from([0.0, 0.0, 0.3]))]
    rule = kind(draw(st.sampled_from([1.0, 0.1, 2**-6])), model.rule_tie, *margin)
    space = Primal(random.integers(-2, 3, (rows, dim)) / 10, draw(st.booleans()), model, rule)
    y = random.integers(classes, size=rows) if model.shape else random.choice([-1.0, 1.0], rows)
    return space, y, random.integers(-2, 3, space.width * len(model.vector_names)) / 10


TWO = [(PerceptronRule, TwoClasses), (DeltaRule, TwoClasses)]
MANY = [(PerceptronRule, Multiclass), (PerceptronRule, OneVsRest), (DeltaRule, OneVsRest)]


@pytest.mark.parametrize("fast", ["1", "0"])
@pytest.mark.parametrize("kinds", [TWO[:1], TWO[1:] + MANY])
@given(st.data(), st.integers(1, 300))
def test_accelerators_agree_with_the_rule_where_rounding_decides(fast, kinds, data, most):
    space, y, start = data.draw(spaces(kinds, [1, 2, 3, 9, 15, 16, 17, 43]))
    random = np.random.default_rng(most)
    rows = random.integers(600, size=300)
    plain, quick = Online(space, y, start), make_learner(space, y, start, batch=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERCEPTRON_TUI_FAST", fast)
        steps, updated, w, _ = expected = plain.train(start, rows, 7, most)
        found = quick.train(start, rows, 7, most)
        assert all(map(np.array_equal, found, expected))
        assert quick.after(start, updated, steps).tolist() == w.tolist()
        if space.model.shape or isinstance(space.rule, DeltaRule):
            return
        due = [row for row in range(600) if plain.coefficient(space.score(w, row), row)]
        for draw in (0, 0.3, 0.5, 0.9, 0.999):
            assert quick.pick_due(w, draw) == (due[int(draw * len(due))] if due else None)
        states = plain.replay(start, updated, steps)
        errors = space.model.wrong(space.scores(states), y).sum(axis=1)
        assert (quick.sure_errors(states) <= errors).all()
        votes = np.arange(len(states))
        for points in (space.features, random.normal(size=(600, space.dim))):
            expected = plain.voter(points)(states, votes)
            assert quick.voter(points)(states, votes).tolist() == expected.tolist()


@given(st.data(), st.integers(1, 60))
def test_the_shortcuts_of_a_batch_are_the_rule_bit_for_bit(data, rows):
    space, y, start = data.draw(spaces(TWO, [1, 2, 3, 20], rows))
    made, state = Batch(space, y, start).train(start, 30)
    quick, quick_state = make_learner(space, y, start, batch=True).train(start, 30)
    assert (quick, quick_state.tolist()) == (made, state.tolist())


def test_a_build_of_other_sources_is_not_used(tmp_path, monkeypatch):
    edited = tmp_path / "loops.pyx"
    edited.write_bytes(compiled.SOURCE.read_bytes() + b"#")
    monkeypatch.setattr(compiled, "SOURCE", edited)
    assert compiled._built.__wrapped__() is None


def test_the_version_says_which_loop_is_in_use():
    def version(fast):
        command = [sys.executable, "-m", "perceptron_tui", "--version"]
        env = os.environ | {"PERCEPTRON_TUI_FAST": fast}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True)

    assert version("0").stdout == "perceptron-tui 2.0.0\n"
    assert "Python loop" in version("0").stderr
    expected = os.environ.get("EXPECT_LOOP", "compiled" if compiled._built() else "Python")
    assert f"{expected} loop" in version("1").stderr
