"""No view, sentence or JSON field claims of a run what its rule does not give."""

import pytest

from perceptron_tui.setup.options import PREDICTORS
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import opened

BOUND = ["of ≤", "of at most", "sure to get", "updates ≤", "bound R²/δ² =", "bound R²/δ² ≈"]
PROOF = ["kηδ", "At k =", "R²/δ² = ", "R²/δ² ≈ "]
DUAL, HINGE = ["α counts", "Σ α", "α > 0", "make up the score"], ["hinge"]
SIGNS = ["y = +1", "y = -1", "is +1"]
# What each rule must never say, and the fields that must be null.
RULES = {
    "--rule delta": (BOUND + PROOF + DUAL + HINGE + ["Mistakes"], "bound hinge_bound proof alpha"),
    "--rule delta --batch --rate 0.001": (
        BOUND + PROOF + DUAL + HINGE + ["Mistakes"],
        "bound hinge_bound proof alpha last_update_row",
    ),
    "--batch": (
        [phrase for phrase in PROOF if "R²" not in phrase] + DUAL + HINGE + ["bound R²/δ² ≈"],
        "hinge_bound proof alpha last_update_row loss safe_rate class_weights",
    ),
    "--multiclass": (DUAL + HINGE + SIGNS, "hinge_bound alpha weights bias loss test_confusion"),
    "--order first": (["Loss"], "loss safe_rate class_weights class_biases class_confusion"),
}
DATA = ["blobs --n 12", "blobs --n 12 --gap -1"]


def setup_for(data, rule):
    # The two blobs are themselves named -1 and +1, so many classes need other data.
    if rule == "--multiclass":
        data = "iris" if "--gap" in data else "seven-blobs"
    return f"{data} {rule} --test-fraction 0.25 --max-epochs 4"


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("rule", RULES)
def test_no_view_claims_too_much(app, rule, data):
    user = app(setup_for(data, rule))
    for keys in ("", "n n ."):
        for view in (view for name, view in VIEWS.items() if name != "lessons"):
            user.press(f"{keys} v {view.key}" if view.key == "m" else f"v {view.key}")
            assert [phrase for phrase in RULES[rule][0] if user.sees(phrase)] == [], user.screen
        user.press("v m")


@pytest.mark.parametrize("predictor", PREDICTORS)
@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("rule", RULES)
def test_no_command_claims_too_much(cli, rule, data, predictor):
    setup = f"{setup_for(data, rule)} --predictor {predictor}"
    never, nulls = RULES[rule]
    report = cli(f"run {setup} --json").report
    assert [field for field in nulls.split() if report[field] is not None] == []
    assert report["bound"] is None or report["updates"] <= report["bound"]
    for command in ("run --plot --trace t.tex", "analyze", "compare", "trials --trials 2"):
        done = cli(f"{command} {setup}")
        assert done.status == 0, done.err
        assert [phrase for phrase in never if phrase in done.out] == [], done.out


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("xor --batch --kernel rbf", "no dual form"),
        ("xor --rule delta --kernel linear", "no dual form"),
        ("digits --rule delta", "Use --one-vs-rest"),
        ("digits --multiclass --one-vs-rest", "Keep one"),
        ("blobs --classes a,b", "does not apply"),
        ("digits --tie skip", "mistake or first"),
        ("xor --tie first", "Add --multiclass"),
        ("xor --batch --order shuffle", "no order applies"),
        ("xor --rule delta --order first", "every row"),
        ("xor --rule delta --update-margin 1", "has no update margin"),
        ("iris --multiclass --positive setosa", "keeps every class"),
        ("iris --multiclass --init 1,2,3", "one for each class"),
        ("xor --image 3x3", "needs 9 inputs"),
    ],
)
def test_an_option_that_does_not_apply_says_so(cli, line, phrase):
    assert phrase in cli(f"run {line}").err


def test_past_the_limit_of_the_analysis_training_still_works(cli, monkeypatch):
    monkeypatch.setattr("perceptron_tui.theory.kesler.MAX_KESLER_CELLS", 100)
    points = opened("seven-blobs").run.problem.train.points
    radius = (2 * ((points**2).sum(axis=1).max() + 1)) ** 0.5
    report = cli("run seven-blobs --multiclass --max-updates 3 --json").report
    assert (report["separable"], report["bound"]) == (None, None)
    assert report["radius"] == pytest.approx(radius)
    # The weights of a run that converges are a separator themselves.
    report = cli("run seven-blobs --multiclass --json").report
    assert (report["status"], report["separable"]) == ("converged", True)
    monkeypatch.undo()
    best = cli("run seven-blobs --multiclass --json").report
    assert 0 < report["margin"] <= best["margin"] and report["bound"] >= best["bound"]


def test_compare_shows_the_delta_rule_settling_and_missing_a_separator(cli):
    for data in ("line", "overlapping-blobs"):
        learners = cli(f"compare {data} --json").report["learners"]
        assert learners["delta"]["weights"] == pytest.approx(
            learners["regression"]["weights"], 0.05
        )
    learners = cli("compare line --json").report["learners"]
    assert learners["last"]["error_in"] == learners["batch"]["error_in"] == 0
    assert learners["delta"]["error_in"] > 0


def test_the_arithmetic_of_each_rule_by_hand(app, tmp_path):
    (tmp_path / "abc.csv").write_text("2,0,a\n0,2,b\n-1,-1,c\n")
    user = app("abc.csv --multiclass").press("n n")
    assert user.sees("Row 2, y = b. Scores (a: 1, c: 0, b: -1). So a wins: a mistake.")
    assert user.sees("w[b] ← (-2, 0, -1) + (0, 2, 1) = (-2, 2, 0).")
    assert user.sees("w[a] ← (2, 0, 1) - (0, 2, 1) = (2, -2, 0).")
    user = app("xor --rule delta --rate 0.1").press("n n")
    assert user.sees("= 0.1, so y - score = -1.1.")
    assert user.sees("w ← (0.1, 0.1, 0.1) - 0.1·1.1·(1, -1, 1) = (-0.01, 0.21, -0.01).")
    user = app("and --batch").press(". .")
    assert user.sees("So far the sum holds rows 1 and 2: Σ y·x = (0, -1, -2).")
    assert user.press("n").sees("w ← (0, 0, 0) + (0, 0, -2) = (0, 0, -2).")


def test_a_trace_of_many_classes_and_of_a_batch(cli):
    lines = cli("run - --multiclass --max-steps 1 --trace -", "2,a\n0,=b\n").out.splitlines()
    assert lines[0] == "step,row,x1,y,score =b,score a,update,w1 =b,bias =b,w1 a,bias a"
    assert lines[1] == "1,1,2,a,0,0,yes,-2,-1,2,1"
    lines = cli("run and --batch --max-steps 8 --trace -").out.splitlines()
    assert [line.split(",")[6:8] for line in lines[4:7]] == [
        ["yes", "yes"],
        ["no", "no"],
        ["no", "no"],
    ]
