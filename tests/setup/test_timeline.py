import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.analysis.predictors import Pocket, Predictors
from perceptron_tui.support import finish
from tests.helpers import at_end, labelled_points, on_points, opened, rule_options, textbook

MOVES = {
    "next": lambda c: finish(c.forward(updates=1)),
    "step": lambda c: finish(c.forward(steps=1)),
    "epoch": lambda c: finish(c.forward(steps=len(c.run.problem))),
    "end": lambda c: finish(c.to_end()),
    "jump": lambda c: finish(c.to_update(7)),
    "back": lambda c: c.back_update(),
    "unstep": lambda c: c.back_steps(3),
    "rewind": lambda c: c.rewind(),
}


@given(labelled_points(), rule_options, st.lists(st.sampled_from(list(MOVES)), max_size=15))
def test_a_step_has_the_same_weights_however_it_is_reached(data, options, moves):
    cursor = on_points(*data, max_epochs=5, **options)
    for move in moves:
        MOVES[move](cursor)
        direct = on_points(*data, max_epochs=5, **options)
        finish(direct.to_step(cursor.frame.step))
        assert direct.frame.step == cursor.frame.step
        assert direct.frame.state.tolist() == cursor.frame.state.tolist()
        assert direct.frame.status == cursor.frame.status


def test_a_limit_stops_one_move_and_the_next_goes_on():
    cursor = opened("overlapping-blobs --max-steps 150")
    seen = []
    for move in ("epoch", "epoch", "end"):
        MOVES[move](cursor)
        seen.append((cursor.frame.step, cursor.frame.status))
    assert seen == [(100, "paused"), (150, "limit"), (300, "limit")]


@given(labelled_points(dims=(1, 2), rows=(2, 6), scales=(1,)))
def test_the_run_stops_where_it_first_repeats_itself(data):
    x, y = data
    history, updates = textbook(x, y, list(range(len(y))) * 200)
    seen, expected = {(0, (0.0,) * (x.shape[1] + 1)): 0}, None
    for count, step in enumerate(updates, 1):
        state = step % len(y), tuple(history[step - 1])
        if state in seen:
            expected = count, count - seen[state]
            break
        seen[state] = count
    cursor = on_points(x, y, max_epochs=200)
    finish(cursor.to_end())
    frame = cursor.frame
    assert (frame.cycle and (frame.updates, frame.cycle.length)) == expected


def test_no_cycle_is_claimed_in_a_random_order_or_before_it_closes():
    assert at_end(opened("xor --order shuffle")).cycle is None
    assert at_end(opened("xor --max-updates 3")).cycle is None


@given(
    labelled_points(scales=(1,)),
    st.lists(st.integers(1, 60), min_size=1, max_size=4),
    st.sampled_from(["cyclic", "random"]),
)
def test_predictors_match_their_definitions_forwards_and_back(data, steps, order):
    x, y = data
    run = at_end(on_points(x, y, order=order, max_steps=60, keep_going=True)).run
    predictors = Predictors(run, run.problem.features)
    phi = np.column_stack([x, np.ones(len(y))])
    for step in steps:
        history = np.array(textbook(x, y, run.rows(0, step))[0])
        ours = {name: finish(predictors.at(name, step)) for name in ("pocket", "averaged", "voted")}
        assert np.allclose(ours["averaged"].state, history.mean(axis=0))
        assert ours["voted"].scores.tolist() == np.sign(history @ phi.T).sum(axis=0).tolist()
        tried = np.vstack([0 * history[0], history])
        errors = (y * (tried @ phi.T) <= 0).sum(axis=1)
        assert ours["pocket"].state.tolist() == tried[errors.argmin()].tolist()


@pytest.mark.parametrize("tie", ["mistake", "positive"])
def test_the_pocket_of_a_long_run_misses_no_record(tie):
    run = at_end(opened(f"paper --n 40 --flip 0.3 --tie {tie} --max-epochs 1500")).run
    problem, pocket = run.problem, Pocket(run)
    y, states = problem.train.labels, run.log.replay(0, len(run.log))
    scores = states @ np.column_stack([problem.features, np.ones(40)]).T
    errors = ((y * scores < 0) | ((scores == 0) & ((y < 0) | (tie == "mistake")))).sum(axis=1)
    for updates in (1, 2, 5, 20, 100, 1000, len(run.log)):
        finish(pocket.catch_up(updates))
        assert pocket.best(updates) == (errors[: updates + 1].argmin(), errors[: updates + 1].min())


def test_a_strict_test_from_zero_is_stuck():
    frame = at_end(opened("two-blobs --tie skip"))
    assert (frame.status, frame.updates, frame.errors) == ("stuck", 0, 100)


def test_test_points_use_the_training_files_columns_labels_and_scaling(tmp_path):
    (tmp_path / "train.csv").write_text("a,b,y\n0,10,no\n2,30,yes\n")
    (tmp_path / "test.csv").write_text("y,b,a\nYES,40,1\n")
    problem = opened("train.csv --test test.csv --standardize").run.problem
    assert (problem.test_features.tolist(), problem.test.labels.tolist()) == ([[0, 2]], [1])


def test_a_test_fraction_splits_the_rows():
    problem = opened("line --test-fraction 0.25").run.problem
    both = np.vstack([problem.train.points, problem.test.points])
    assert (len(problem.train), len(np.unique(both, axis=0))) == (75, 100)
