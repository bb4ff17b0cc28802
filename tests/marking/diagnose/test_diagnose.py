from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.marking.diagnose.hypothesis import DEFAULT_ALLOWED
from tests.helpers import opened


def student(
    data,
    *,
    epochs=300,
    tie=None,
    rate=1,
    start=None,
    order=None,
    first=False,
    threshold=False,
    zero_one=False,
    bias=True,
    sign=1,
    half=False,
    seed=0,
):
    """Someone's own perceptron, with whichever habits and faults are asked for."""
    train = opened(data).run.problem.train
    constant = np.full((len(train), 1), (-1.0 if threshold else 1.0) * bias)
    x = np.hstack([constant, train.points] if first else [train.points, constant])
    y, random = train.labels, np.random.default_rng(seed)
    w = random.uniform(-1, 1, x.shape[1]) if start else np.zeros(x.shape[1])
    printed = [w] * (start == "printed")

    def wrong(rows):
        score = x[rows] @ w
        tied = {None: True, "strict": False, "+": y[rows] < 0, "-": y[rows] > 0}[tie]
        return np.where(score == 0, tied, y[rows] * score < 0)

    for step in range(epochs * len(y)):
        mistakes = np.flatnonzero(wrong(slice(None)))
        if not len(mistakes):
            break
        row = step % len(y)
        if order:
            row = random.choice(mistakes if order == "misclassified" else len(y))
        if row in mistakes:
            size = rate / 2 if half and x[row] @ w == 0 else rate
            w = w + np.multiply(sign, size) * (max(y[row], 0) if zero_one else y[row]) * x[row]
            printed.append(w)
    return printed


FORMATS = {
    "table": lambda i, w: ",".join(map(repr, w.tolist())),
    "rounded": lambda i, w: " ".join(f"{v:.3f}" for v in w),
    "general": lambda i, w: "\t".join(f"{v:g}" for v in w),
    "numbered": lambda i, w: f"{i}," + ",".join(map(repr, w.tolist())),
    "list": lambda i, w: f"update {i}: w = {w.round(4).tolist()}",
    "numpy": lambda i, w: str(w),
    "repr": lambda i, w: repr(w.astype(np.float32)),
    "scalars": lambda i, w: str(list(w)),
    "bias apart": lambda i, w: f"step {i} w={w[:-1]} b={w[-1]}",
    "bias on its own line": lambda i, w: f"w: {w[:-1]}\nb: {w[-1]}",
    "bias by name first": lambda i, w: f"b={w[-1:]} w={w[:-1]}",
    "mixed precision": lambda i, w: f"w={w[:-1].round(3)} b={w[-1] + 1e-15}",
    "with the point": lambda i, w: f"Update #{i}: x={w[:-1] + 1} y=-1 w={w}",
    "indexed": lambda i, w: " ".join(f"w[{j}]={v}" for j, v in enumerate(w)),
    "dict": lambda i, w: str({"w": w[:-1].tolist(), "b": float(w[-1])}),
    "R": lambda i, w: "[1] " + " ".join(map(str, w)) + "\nNot converged after 4 epochs",
    "with named inputs": lambda i, w: (
        f"input: {w[1:] + 1} target: 1 weights: {w[:-1]} bias: {w[-1]}"
    ),
    "with a bare point": lambda i, w: f"Misclassified {w[1:] + 1} (label 1) -> new weights {w}",
    "hash": lambda i, w: f"Update # {i}: {w}",
    "semicolon": lambda i, w: f"w = {', '.join(map(str, w[:-1]))}; b = {w[-1]}",
    "with a total": lambda i, w: f"{' '.join(map(str, w))} total mistakes {i}",
    "below the rate": lambda i, w: "Learning rate: 1.0\n" * (i == 1) + " ".join(map(str, w)),
    "pandas": lambda i, w: pd.DataFrame([w], [i - 1]).to_csv(header=i == 1).strip(),
    "pandas without an index": lambda i, w: pd.DataFrame([w]).to_csv(header=i == 1, index=False),
    "named columns": lambda i, w: pd.DataFrame(
        [[0, i % 3, *np.roll(w, 1)]],
        columns=["epoch", "i", "b", *(f"w{j}" for j in range(1, len(w)))],
    ).to_csv(header=i == 1, index=False),
    "column": lambda i, w: str(w[:, None]),
}


@pytest.fixture
def diagnose(cli):
    def run(data, printed, options="--json", form="table"):
        lines = (FORMATS[form](i, w) for i, w in enumerate(printed, 1))
        Path("w.txt").write_text("\n".join(lines))
        return cli(f"diagnose {data} w.txt {options}")

    return run


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("data", ["telltale", "seven-blobs"])
def test_correct_code_matches_however_it_prints(diagnose, data, form):
    done = diagnose(data, student(data), "--strict --json", form)
    assert (done.status, done.report["verdict"], done.report["first_difference"]) == (
        0,
        "match",
        None,
    )


def test_repeated_rows_and_the_start_are_not_updates(diagnose):
    printed = np.repeat([np.zeros(3), *student("telltale")], 2, axis=0)
    assert diagnose("telltale", printed).report["verdict"] == "match"


@pytest.mark.parametrize(
    ("habits", "verdict", "causes"),
    [
        ({"tie": "+"}, "convention", {"tie"}),
        ({"tie": "-"}, "convention", {"tie"}),
        ({"rate": 0.25}, "convention", {"rate"}),
        ({"start": "printed"}, "convention", {"start"}),
        ({"start": "hidden"}, "convention", {"start"}),
        ({"order": "random"}, "convention", {"order"}),
        ({"first": True}, "convention", {"bias-first"}),
        ({"threshold": True}, "convention", {"negated-bias"}),
        (
            {"start": "printed", "order": "random", "tie": "strict"},
            "convention",
            {"start", "order"},
        ),
        (
            {"first": True, "rate": 2, "order": "misclassified", "tie": "-"},
            "convention",
            {"bias-first", "rate", "order"},
        ),
        ({"rate": 2, "half": True}, "convention", {"rate", "tie"}),
        ({"rate": 0.2, "half": True}, "convention", {"rate", "tie"}),
        ({"rate": 0.5, "half": True, "first": True}, "convention", {"rate", "tie", "bias-first"}),
        ({"sign": [1, 1, -1], "epochs": 5}, "bug", {"sign"}),
        ({"sign": [-1, -1, 1], "epochs": 5}, "bug", {"sign"}),
        ({"zero_one": True}, "bug", {"zero-one-labels"}),
        ({"bias": False, "epochs": 5}, "bug", {"no-bias"}),
        ({"sign": -1, "epochs": 3}, "bug", {"sign"}),
        ({"bias": False, "rate": 0.5, "epochs": 5}, "bug", {"no-bias", "rate"}),
        ({"sign": -1, "first": True, "epochs": 3}, "bug", {"sign", "bias-first"}),
        ({"epochs": 1}, "incomplete", set()),
    ],
)
def test_each_habit_and_fault_gets_its_cause(diagnose, habits, verdict, causes):
    printed = student("telltale", **habits)
    done = diagnose("telltale", printed)
    assert (done.report["verdict"], set(done.report["causes"])) == (verdict, causes)
    assert done.status == (verdict != "convention" or not causes <= set(DEFAULT_ALLOWED))
    if verdict == "convention":
        assert diagnose("telltale", printed, f"--allow {','.join(causes)}").status == 0
    assert diagnose("telltale", printed, "--strict").status == 1


@pytest.mark.sweep
@given(
    st.sampled_from(
        ["telltale", "and", "blobs", "two-blobs", "iris", "paper --seed 4", "line --dim 3 --n 30"]
    ),
    st.fixed_dictionaries(
        {
            "tie": st.sampled_from([None, "+", "-"]),
            "rate": st.sampled_from([1, 2, 0.1, 0.35]),
            "start": st.sampled_from([None, "printed", "hidden"]),
            "order": st.sampled_from([None, "random", "misclassified"]),
            "first": st.booleans(),
            "threshold": st.booleans(),
            "seed": st.integers(0, 50),
        }
    ),
    st.sampled_from(["table", "rounded", "numpy"]),
)
def test_correct_code_is_never_failed(diagnose, data, habits, form):
    printed = student(data, **habits) or student(data)
    verdict = diagnose(data, printed, form=form).report["verdict"]
    is_free = habits["start"] or habits["order"]  # a bug may then fit just as well
    assert verdict in ("match", "convention") or (is_free and verdict == "unchecked")


def test_a_slip_is_located_shown_and_admitted_to_be_unexplained(diagnose):
    printed = student("telltale")
    printed[3] = printed[3] + [0, 7, 0]
    report = diagnose("telltale", printed).report
    assert (report["verdict"], report["first_difference"]) == ("unexplained", 4)
    text = diagnose("telltale", printed, "").out
    assert "Expected" in text
    assert "Yours, line 4" in text


def test_stopping_at_the_given_limit_is_complete(diagnose):
    printed = student("overlapping-blobs", epochs=2)
    assert diagnose("overlapping-blobs", printed, "--max-epochs 2 --json").status == 0
    assert diagnose("overlapping-blobs", printed, "--max-epochs 3 --json").status == 1


def test_easy_data_hide_faults_and_checkup_hides_none(diagnose):
    assert "single-epoch" in diagnose("two-blobs", student("two-blobs")).report["unrevealed"]
    assert diagnose("telltale", student("telltale")).report["unrevealed"] == ["skips-row"]
    assert diagnose("checkup", student("checkup")).report["unrevealed"] == []


@given(st.text("[]()01-.e, \nwb=naif;:", max_size=40))
def test_any_printout_gives_a_verdict_or_a_clear_error(cli, text):
    done = cli("diagnose telltale - --json", text)
    assert done.err.startswith("perceptron-tui: ") == (done.report["verdict"] == "unreadable")
    assert (done.status == 2) == (done.report["verdict"] in ("unreadable", "unchecked"))


def test_a_bare_number_before_a_list_is_a_bias_printed_first(cli):
    text = "".join(f"{w[-1]} {w[:-1]}\n" for w in student("telltale"))
    assert cli("diagnose telltale - --json", text).report["causes"] == ["bias-first"]


@pytest.mark.sweep
@pytest.mark.parametrize("data", ["telltale", "and", "iris", "overlapping-blobs", "xor"])
@pytest.mark.parametrize("limit", ["", "--max-epochs 20"])
def test_an_exact_replay_of_a_bug_is_never_passed(diagnose, data, limit):
    done = diagnose(data, student(data, zero_one=True, epochs=20), f"{limit} --json")
    assert done.report["verdict"] in ("bug", "incomplete", "unchecked")
    assert done.report["verdict"] == "incomplete" or "zero-one-labels" in done.report["causes"]


@pytest.mark.parametrize("options", ["--max-epochs 100", "--max-epochs 100 --order shuffle"])
def test_one_update_is_not_a_hundred_epochs(diagnose, options):
    assert diagnose("telltale", [np.array([2.0, 2, -1])], options).status == 1


def test_ignoring_the_update_margin_is_not_a_convention(diagnose):
    assert diagnose("and", student("and"), "--update-margin 1").status == 1


@pytest.mark.parametrize("start", [None, "printed", "hidden"])
@pytest.mark.parametrize("order", [None, "random"])
@pytest.mark.parametrize("limit", ["", "--max-epochs 5"])
def test_correct_code_passes_on_data_that_it_cannot_finish(diagnose, start, order, limit):
    printed = student("overlapping-blobs", epochs=5, start=start, order=order)
    assert (
        diagnose("overlapping-blobs", printed, f"{limit} --allow start,order", "rounded").status
        == 0
    )


def test_our_own_trace_is_a_match(cli):
    cli("run telltale --trace t.csv")
    assert cli("diagnose telltale t.csv --strict").status == 0


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("habits", "causes"),
    [({}, []), ({"rate": 0.1, "first": True}, ["rate", "bias-first"]), ({"tie": "-"}, ["tie"])],
)
def test_weights_printed_once_an_epoch_are_checked(diagnose, habits, causes):
    printed = [student("iris", epochs=epochs, **habits)[-1] for epochs in range(1, 9)]
    done = diagnose("iris", printed, "--json --allow rate,bias-first,tie", "rounded")
    assert (done.status, done.report["checked"], done.report["causes"]) == (0, "epochs", causes)
    assert "printed once an epoch" in diagnose("iris", printed, "", "rounded").out
    printed[1] = printed[1] + 0.5
    assert diagnose("iris", printed, form="rounded").status != 0


def test_right_weights_printed_without_the_bias_are_not_called_wrong(diagnose):
    done = diagnose("telltale", [w[:-1] for w in student("telltale")], "")
    assert done.status == 2
    assert "without the bias" in done.out


def test_weights_that_never_leave_zero_are_told_why(diagnose):
    assert "Use ≤ 0" in diagnose("telltale", np.zeros((20, 3)), "").out


def test_a_made_up_answer_is_no_random_start(diagnose):
    done = diagnose("telltale", [np.array([-30.0, 50, 20])], "--init random --json")
    assert (done.status, done.report["verdict"]) == (2, "unchecked")


def test_a_layout_that_alone_makes_the_end_right_is_found(diagnose):
    printed = student("and", rate=0.1, start="printed", order="random", first=True, seed=2)
    report = diagnose("and", printed).report
    assert (report["verdict"], "bias-first" in report["causes"]) == ("convention", True)


@pytest.mark.parametrize("fault", [{"bias": False, "epochs": 5}, {"epochs": 1}])
def test_coarse_rounding_is_no_excuse_for_a_fault(diagnose, fault):
    assert diagnose("checkup", student("checkup", rate=0.1, **fault)).status == 1
    # One epoch of `and` ends where a correct program with a threshold could.
    assert diagnose("and", student("and", rate=0.1, **fault)).status == (
        1 if "bias" in fault else 2
    )
