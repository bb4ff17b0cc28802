import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.core.rounding import parting_step, row_right_by_rounding
from perceptron_tui.core.vectors import dot
from tests.helpers import at_end, labelled_points, on_points, opened, rule_options, textbook

FLOAT = {"arithmetic": "float"}  # tests/core/test_exact.py has the runs on paper


def test_the_sum_is_plain_and_in_index_order():
    assert dot([1e16, 1, -1e16], [1, 1, 1]) == 0  # a compensated sum gives 1


@given(labelled_points(), rule_options)
def test_any_run_is_the_textbook_loop_bit_for_bit(data, options):
    x, y = data
    frame = at_end(on_points(x, y, max_epochs=30, **FLOAT, **options))
    run, start = frame.run, frame.problem.learner.start
    rule = options["tie"], options["rate"], options["update_margin"]
    rows = run.rows(0, frame.step)
    history, updates = textbook(x, y, rows, *rule, start, not options["no_bias"])
    assert run.log.steps.tolist() == updates
    assert frame.state.tolist() == (history[-1] if history else start.tolist())
    _, more = textbook(x, y, range(len(y)), *rule, frame.state, not options["no_bias"])
    assert frame.is_settled == (not more)
    if frame.is_settled:
        assert frame.step == max(updates, default=0)


@given(
    labelled_points(dims=(8, 20), rows=(20, 30), scales=(10,)),
    st.sampled_from(["mistake", "negative"]),
)
def test_long_rows_are_the_textbook_loop_too(data, tie):
    x, y = np.sign(data[0]) / 10, data[1]
    frame = at_end(on_points(x, y, tie=tie, rate=0.1, max_epochs=20, keep_going=True, **FLOAT))
    history, updates = textbook(x, y, list(range(len(y))) * 20, tie, 0.1)
    assert (frame.run.log.steps.tolist(), frame.state.tolist()) == (updates, history[-1])


def test_a_long_run_crosses_checkpoints_unchanged():
    frame = at_end(opened("circles --max-epochs 400 --arithmetic float"))
    data = frame.problem.train
    history, updates = textbook(data.points, data.labels, list(range(100)) * 400)
    assert frame.updates == len(updates) > 2 * 8192
    for update in (17000, 8193, 8192, 8191, 1):
        assert frame.run.log.state(update).tolist() == history[updates[update - 1] - 1]


def test_published_answers():
    mit = [[-1, -1], [1, 0], [-1, 1.5]], [1, -1, 1]
    assert at_end(on_points(*mit, no_bias=True)).state.tolist() == [-2, 0.5]
    assert at_end(on_points(*mit, no_bias=True, start_row=2)).state.tolist() == [-1, 0]
    li_hang = at_end(on_points([[3, 3], [4, 3], [1, 1]], [1, 1, -1], kernel="linear"))
    assert (li_hang.alpha.tolist(), li_hang.state.tolist()) == ([2, 0, 5], [1, 1, -3])
    assert np.bincount((at_end(opened("iris")).run.log.steps - 1) // 100).tolist() == [
        2,
        2,
        3,
        2,
        1,
    ]


def test_rounding_breaks_a_tie_as_in_a_students_own_code_and_is_reported():
    whole, tenth = at_end(opened("and")), at_end(opened("and --rate 0.1 --arithmetic float"))
    assert (whole.updates, tenth.updates) == (18, 8)
    assert parting_step(whole.run, whole.step) is None
    assert row_right_by_rounding(whole.problem, whole.state) is None
    assert row_right_by_rounding(tenth.problem, tenth.state) == 2  # 0.2·1 + 0.1·0 - 0.2


def test_the_step_that_rounding_decided_is_found():
    # By hand, row 2 scores 0.1·3 - 0.3 = 0 and is a mistake. In floats it scores 5.6e-17.
    options = {"init": "0.1,0.3", "no_bias": True, **FLOAT}
    frame = at_end(on_points([[1, 0], [3, -1], [-1, 0]], [1, 1, 1], **options))
    assert parting_step(frame.run, frame.step) == 2


@pytest.mark.parametrize(
    ("limit", "steps", "updates"),
    [
        ("--max-steps 7", 7, 7),
        ("--max-updates 0", 0, 0),
        ("--max-epochs 3 --max-steps 99", 12, 12),
        ("", 4000, 4000),
    ],
)
def test_the_first_limit_reached_ends_the_run(limit, steps, updates):
    frame = at_end(opened(f"xor {limit}"))
    assert (frame.status, frame.step, frame.updates) == ("limit", steps, updates)


def test_converging_on_the_limit_is_converging():
    assert at_end(opened("xor --features product --max-updates 4")).status == "converged"


def test_keep_going_runs_to_the_limit():
    frame = at_end(opened("and --keep-going --max-epochs 50"))
    assert (frame.status, frame.step, frame.updates) == ("converged", 200, 18)


@pytest.mark.parametrize("order", ["shuffle", "shuffle-once"])
def test_shuffles_visit_every_row_once_an_epoch(order):
    run = opened(f"blobs --order {order}").run
    epochs = run.rows(0, 200).reshape(5, 40)
    assert (np.sort(epochs) == np.arange(40)).all()
    assert (epochs[0] == epochs[1]).all() == (order == "shuffle-once")
    assert opened(f"blobs --order {order}").run.rows(93, 97).tolist() == epochs[2, 13:17].tolist()


def test_the_misclassified_order_is_uniform():
    firsts = [
        at_end(opened(f"xor --order misclassified --max-updates 1 --seed {seed}")).visit.row
        for seed in range(400)
    ]
    assert np.bincount(firsts).min() > 70  # 100 expected, with a spread of 9


@pytest.mark.parametrize("listed", ["2,0,1", "3\n1\n2\n"])
def test_an_order_file_counts_from_zero_if_it_holds_one(tmp_path, listed):
    (tmp_path / "order").write_text(listed)
    assert opened("xor --order-file order").run.rows(0, 4).tolist() == [2, 0, 1, 2]
