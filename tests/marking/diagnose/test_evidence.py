"""A cause is named only if the printout singles it out, and a pass states its condition."""

import pytest

from tests.marking.diagnose.programs import Program
from tests.marking.diagnose.sweep import LABELS, POINTS

ROWS = list(zip(POINTS, LABELS))
POINTER = "perceptron-tui check mine.py"


@pytest.fixture
def diagnose(cli):
    def run(rows, data="checkup"):
        printed = "\n".join(map(str, rows))
        report = cli(f"diagnose {data} - --json", printed).report
        said = " ".join(cli(f"diagnose {data} -", printed).out.split())
        return report["verdict"], report["causes"], said

    return run


def train(slip="", rate=1):
    """The weights after each update of a loop with one slip that diagnose does not know."""
    w1 = w2 = b = 0
    printed = []
    for _ in range(50):
        i = 0
        while i < len(ROWS):
            (x1, x2), y = ROWS[0 if slip == "always row 1" else i]
            score = w1 * x1 + w2 * x2
            if (y * score + b if slip == "brackets" else y * (score + b)) <= 0:
                (x1, x2), y = ROWS[0 if slip == "updates with row 1" else i]
                step = rate * y * (rate if slip == "rate twice" else 1)
                w1, w2 = w1 + step * x1, w2 + step * x2
                b += step * (2 if slip == "bias for each input" else 1)
                printed.append([w1, w2, b])
                i += slip == "skips a row"
            i += 1
    return printed


def batch(rate=1):
    """Scores with the epoch's first weights, and prints the new ones at each point."""
    w, printed = [0, 0, 0], []
    for _ in range(30):
        old = w
        for (x1, x2), y in ROWS:
            if y * (old[0] * x1 + old[1] * x2 + old[2]) <= 0:
                w = [w[0] + rate * y * x1, w[1] + rate * y * x2, w[2] + rate * y]
            printed.append(w)
    return printed


def updates(**habits):
    return Program(**habits).run(POINTS, LABELS)[1]


def test_a_convention_leads_with_its_condition(diagnose):
    assert "Convention: correct only if you meant a rate of 0.2 (" in diagnose(train(rate=0.2))[2]
    assert POINTER not in diagnose(train())[2]


@pytest.mark.parametrize(
    ("slip", "condition", "warning"),
    [
        ("rate twice", "a rate of 0.25", "applied twice"),
        ("bias for each input", "a rate of 0.5 and the bias to move by 1", "once for each input"),
        ("skips a row", "a rate of 0.5 and another order", "skips rows"),
    ],
)
def test_a_slip_that_prints_what_a_convention_would_is_warned_of(
    diagnose, slip, condition, warning
):
    said = diagnose(train(slip, rate=0.5))[2]
    assert f"only if you meant {condition}" in said
    assert warning in said and POINTER in said


def test_the_end_of_a_shuffled_run_is_not_called_batch(diagnose):
    assert [-7, 3, 11] in [updates(shuffles=True, seed=seed)[-1] for seed in range(10)]
    verdict, causes, said = diagnose(["-7 3 11"])
    assert (verdict, causes, POINTER in said) == ("unchecked", [], True)


@pytest.mark.parametrize(
    ("slip", "verdict"),
    [("brackets", "incomplete"), ("updates with row 1", "unexplained")],
)
def test_an_unknown_bug_fails_with_no_cause(diagnose, slip, verdict):
    found, causes, said = diagnose(train(slip))
    assert (found, causes, POINTER in said) == (verdict, [], True)


@pytest.mark.parametrize("slip", ["always row 1", "updates with row 1"])
def test_one_row_shows_no_cause_of_a_failure(diagnose, slip):
    assert diagnose(train(slip, rate=0.5)[-1:])[:2] == ("incomplete", [])


@pytest.mark.parametrize(
    ("runs", "verdict", "causes"),
    [
        ([{}, {}], "match", []),
        ([{}, {"rate": 0.5}, {}], "convention", ["rate"]),
        ([{"shuffles": True}, {"shuffles": True, "seed": 1}], "convention", ["order"]),
        ([{"rate": 2}, {"rate": 0.5}], "unchecked", []),
        ([{}, {"bug": "no-bias", "epochs": 5}], "unexplained", []),
    ],
)
def test_a_program_that_trains_again_passes_if_each_run_does(diagnose, runs, verdict, causes):
    printed = [w for habits in runs for w in [[0, 0, 0], *updates(**habits)]]
    assert diagnose(printed)[:2] == (verdict, causes)


def test_two_runs_need_not_print_their_start(diagnose):
    verdict, _, said = diagnose(2 * train())
    assert (verdict, "It prints 2 runs" in said) == ("match", True)


def test_a_batch_may_be_printed_at_each_point(diagnose):
    assert diagnose(batch())[:2] == ("convention", ["batch"])
    assert diagnose(batch(0.1))[:2] == ("convention", ["rate", "batch"])
    assert diagnose(batch()[:40])[0] == "incomplete"
    spoilt = batch()
    spoilt[3] = [9, 9, 9]
    assert diagnose(spoilt)[0] not in ("match", "convention")
