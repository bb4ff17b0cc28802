"""A rule of the user's own, and a shipped rule that has been changed."""

import csv
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

import perceptron_tui
from perceptron_tui import Perceptron
from perceptron_tui.core import Rule
from perceptron_tui.core.rules import catalogue
from perceptron_tui.core.rules.perceptron import PerceptronRule
from perceptron_tui.setup.opening import begin
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Frame
from perceptron_tui.setup.rule_file import load_rule_file
from tests.helpers import at_end, opened

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules"
PLAIN = "def update(w, x, y):\n    return w + y * x if y * (w @ x) <= 0 else w\n"
CLAIMS = ("bound", "hinge_bound", "proof", "alpha")


def plain(w, x, y):
    return w + y * x if y * (w @ x) <= 0 else w


def weights(report):
    return [*report["weights"], report["bias"]]


@pytest.mark.parametrize("order", ["cyclic", "shuffle", "random", "misclassified", "first"])
def test_the_perceptron_as_a_file_makes_the_same_run_and_claims_nothing(cli, order):
    Path("r.py").write_text(PLAIN + "print('loaded')\n")
    ours = cli(f"run checkup --order {order} --predictor averaged --json").report
    own = cli(f"run checkup --order {order} --predictor averaged --rule r.py --json").report
    assert (own["status"], own["steps"]) == ("converged", ours["steps"])
    assert weights(own) == pytest.approx(weights(ours))
    assert [own[claim] for claim in CLAIMS] == [None] * 4
    assert cli("run xor --rule r.py --json").report["cycle_length"] == 4


def test_a_rule_that_takes_the_step_never_settles_and_has_no_cycle(cli):
    Path("r.py").write_text(
        "def update(epoch, *, step, w):\n    return w + [step, epoch, 0] if step % 3 == 0 else w\n"
    )
    report = cli("run xor --rule r.py --max-steps 10 --json").report
    assert (report["status"], report["cycle_length"]) == ("limit", None)
    assert weights(report) == [3 + 6 + 9, 1 + 2 + 3, 0]


def test_a_rule_gets_the_same_step_and_epoch_going_forward_and_back():
    Path("r.py").write_text("def update(w, step, epoch):\n    return w + [step, epoch, 0]\n")
    setup = Setup("xor", rule=load_rule_file("r.py"), max_steps=700)
    run = at_end(begin(setup, opened("xor").run.problem.source)).run
    epochs = [epoch for epoch in range(1, 176) for _ in range(4)]
    for step in (700, 600, 300, 257, 5, 4, 1):  # some lie past a checkpoint
        assert Frame(run, step).state.tolist() == [step * (step + 1) / 2, sum(epochs[:step]), 0]


def test_a_rule_that_waits_for_an_epoch_is_not_taken_to_have_settled(cli):
    Path("r.py").write_text("def update(w, epoch):\n    return w + 1 if epoch == 30 else w\n")
    report = cli("run xor --rule r.py --max-epochs 31 --json").report
    assert (report["status"], weights(report)) == ("limit", [4, 4, 4])


@pytest.mark.parametrize("arguments", ["w, x, y, rate", "rate, y, x, w", "w, x, y, *, rate"])
def test_a_rule_gets_the_rate_however_it_asks(cli, arguments):
    Path("r.py").write_text(f"def update({arguments}):\n    return w + rate * y * x\n")
    report = cli("run - --rule r.py --rate 0.25 --max-steps 2 --json", "6,1\n2,0\n").report
    assert weights(report) == [0.25 * (6 - 2), 0]


@pytest.mark.skipif("pa1" not in SGDClassifier.__doc__, reason="needs scikit-learn 1.8")
def test_passive_aggressive_gives_scikit_learns_weights(cli):
    line = f"run moons --no-bias --max-epochs 3 --rule {EXAMPLES}/passive_aggressive.py --json"
    data = opened("moons").run.problem.train
    theirs = SGDClassifier(
        penalty=None, learning_rate="pa1", eta0=1e9, fit_intercept=False, shuffle=False,
        tol=None, max_iter=3,
    ).fit(data.points, data.labels)  # fmt: skip
    assert cli(line).report["weights"] == pytest.approx(theirs.coef_[0])


def test_the_other_examples_by_hand(cli):
    def first_step(name, data, more=""):
        line = f"run - --rule {EXAMPLES}/{name}.py --max-updates 1 {more} --json"
        return cli(line, data).report

    assert weights(first_step("winnow", "1,0,1\n0,0,0\n")) == [2, 1, -1.5]
    assert weights(first_step("pegasos", "2,1\n1,0\n", "--init=0.25,0")) == [2.2, 1]
    mira = first_step("mira", "1,a\n2,b\n", "--multiclass")
    assert (mira["class_weights"], mira["class_biases"]) == ([[0.25], [-0.25]], [0.25, -0.25])


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def update(w, x, y):\n    return w + eta\n", "line 2, at step 1: NameError: name 'eta'"),
        (
            "def update(w, step):\n    w[0] += 1\n    return w / (4 - step)\n",
            "step 4: update returned NaN",
        ),
        ("def update(w):\n    return w[:2]\n", "line 1, at step 1: update returned the shape (2,)"),
        ("def update(w):\n    return w[:2], w[2]\n", "must return one array"),
        ("def update(w):\n    w += 1\n", "returned nothing"),
        ("def update(w, lr):\n    return w\n", "asks for lr"),
        ("def train(w):\n    return w\n", "no function called update"),
        ("\ndef update(w)\n", "line 2: SyntaxError"),
        ("import sys\ndef update(w):\n    sys.exit(3)\n", "line 3, at step 1: SystemExit"),
        (
            PLAIN + "def start(shape):\n    return [1]\n",
            "line 3, in start: start returned the shape",
        ),
        ("import random\ndef update(w):\n    return w + random.random()\n", "called again"),
        ("def update(w):\n    while True:\n        pass\n", "never ends"),
    ],
)
def test_a_faulty_file_gets_its_line_and_step(cli, monkeypatch, source, said):
    if "while" in source:
        monkeypatch.setattr("perceptron_tui.core.rules.own.SECONDS_ALLOWED", 0.1)
    Path("r.py").write_text(source)
    done = cli("run xor --rule r.py")
    assert done.status == 2 and "r.py" in done.err and said in done.err


def test_the_app_stays_up_after_a_fault_and_reloads_the_file(cli):
    Path("r.py").write_text("def update(w, step):\n    return w + 1 / (5 - step)\n")
    done = cli('xor --rule r.py --headless --keys "r"')
    assert done.status == 0 and "step 4 " in done.out and "ZeroDivisionError" in done.out


def test_a_key_reloads_the_file(app):
    Path("r.py").write_text(PLAIN)
    user = app("and")
    user.app.session.change({"rule": load_rule_file("r.py")}, "")
    Path("r.py").write_text("def update(:\n")
    assert user.press("n R").sees("SyntaxError") and user.state["updates"] == 1
    Path("r.py").write_text("def update(w):\n    return w + 7\n")
    assert user.press("R n").state["weights"] == [7, 7]


@pytest.mark.parametrize("option", ["--batch", "--kernel rbf", "--rate 2", "--update-margin 1"])
def test_what_cannot_apply_to_a_file_is_refused(cli, option):
    Path("r.py").write_text(PLAIN)
    assert f"Drop {option.split()[0]}." in cli(f"run xor --rule r.py {option}").err


def test_only_the_command_line_runs_a_file(cli, app):
    Path("r.py").write_text("open('ran', 'w').close()\n" + PLAIN)
    assert cli("run and --rule r.py --max-updates 3 --save s.json").status == 0
    Path("ran").unlink()
    assert "add --rule r.py" in cli("run s.json").err
    Path("l.toml").write_text(
        'format = 2\ntitle = "t"\n[[page]]\nsetup = "and --rule r.py"\ntext = "x"\n'
    )
    assert "command line" in cli("lesson l.toml --check").err
    with pytest.raises(ValueError, match="function in Python"):
        app("and").app.session.change({"rule": "r.py"}, "")
    with pytest.raises(ValueError, match="function in Python"):
        Perceptron(rule="r.py").fit([[0], [1]], [0, 1])
    assert not Path("ran").exists()


def test_a_saved_run_starts_again_if_its_file_has_changed(cli):
    Path("r.py").write_text(PLAIN)
    cli('and --rule r.py --headless --keys "n n n w 1 enter"')
    assert json.loads(Path("run.json").read_text())["version"] == 4
    Path("r.py").write_bytes(PLAIN.replace("\n", "\r\n").encode())
    assert cli("run.json --rule r.py --headless --json").report["updates"] == 3
    Path("r.py").write_text(PLAIN.replace("y * x", "2 * y * x"))
    report = cli("run.json --rule r.py --headless --json").report
    assert report["updates"] == 0 and "starts again" in report["data"]["notes"][-1]


def test_python_takes_a_function(monkeypatch):
    x, y = [[1, 1], [2, 2]], ["no", "yes"]
    pickled, voted = (
        pickle.dumps(Perceptron(rule=plain, predictor=name).fit(x, y)) for name in ("last", "voted")
    )
    monkeypatch.setattr(plain, "__code__", (lambda w, x, y: w + 2 * y * x).__code__)
    assert pickle.loads(pickled).w.tolist() == [1, 1, -3]
    with pytest.raises(ValueError, match="has changed"):  # a vote replays the rule
        pickle.loads(voted)


class Rewritten(PerceptronRule):
    def coefficient(self, activation, label):
        if label * activation > self.threshold(label):
            return 0
        return label

    def update(self, weights, point, c):
        weights += self.rate * c * point
        return weights


@pytest.mark.parametrize("options", ["", "--tie negative", "--update-margin 2", "--batch"])
def test_a_rule_in_other_words_keeps_its_claims(cli, monkeypatch, options):
    expected = cli(f"run telltale {options} --json").report
    monkeypatch.setitem(catalogue.RULES, "perceptron", Rewritten)
    assert cli(f"run telltale {options} --json").report == expected
    assert expected["bound"] is not None


@pytest.mark.parametrize(
    "edit",
    [
        {"coefficient": lambda _, score, y: y * (y * score < 0)},
        {"coefficient": lambda _, score, y: y * (y * score <= 1e-12)},
        {"coefficient": lambda _, score, y: y * (y * score <= 0) * (abs(score) < 1e6)},
        {"coefficient": lambda _, score, y: y * (y * np.round(score, 9) <= 0)},
        {"threshold": lambda _, y: 1.0},
        {"update": lambda _, w, x, c: np.clip(w + c * x, -1e9, 1e9)},
        {"update": lambda _, w, x, c: w + c * np.append(x[:-1], 0)},
        {"update": lambda _, w, x, c: w + c * x * (len(x) < 10)},
    ],
)
def test_a_small_edit_loses_every_claim(cli, monkeypatch, edit):
    monkeypatch.setitem(catalogue.RULES, "perceptron", type("Edited", (PerceptronRule,), edit))
    report = cli("run telltale --max-epochs 3 --json").report
    assert [report[claim] for claim in CLAIMS] == [None] * 4


def test_a_new_rule_needs_only_its_class(cli, monkeypatch):
    class HingeRule(Rule):
        def coefficient(self, score, y):
            return y * (y * score < 1)

        title = "the hinge rule"

    monkeypatch.setitem(catalogue.RULES, "perceptron", HingeRule)
    done = cli("run and --batch")
    assert "hinge rule" in done.out and "changed" not in done.out
    assert "has no update margin" in cli("run and --update-margin 1").err


def test_a_saved_run_survives_renaming_a_variable_in_its_rule(cli):
    rule = "def update(w, x, y):\n    s = w @ x\n    return w + y * x * (y * s <= 0)\n"
    Path("r.py").write_text(rule)
    cli("run and --rule r.py --max-steps 9 --save run.json")
    for edit, steps in (((" s ", " score "), 9), (("<= 0", "<= 5"), 0), (("+ y", "+ 2 * y"), 0)):
        Path("r.py").write_text(rule.replace(*edit))
        assert cli("run.json --rule r.py --headless --json").report["steps"] == steps


def test_a_subclass_inherits_no_claim(cli, monkeypatch):
    class Forgetful(PerceptronRule):
        def update(self, w, x, c):
            return 0.9 * w + c * x

    monkeypatch.setitem(catalogue.RULES, "perceptron", Forgetful)
    data, w = opened("telltale").run.problem.train, np.zeros(3)
    for point, y in zip(np.tile(data.points, (9, 1)), np.tile(data.labels, 9)):
        x = np.append(point, 1)
        w = 0.9 * w + y * x if y * (w @ x) <= 0 else w
    report = cli('telltale --headless --keys "r 0 r b b b n n n" --json').report
    assert weights(report) == w.tolist() and [report[claim] for claim in CLAIMS] == [None] * 4
    assert "has no batch form" in cli("run telltale --batch").err


@pytest.mark.parametrize("options", ["", "--batch", "--multiclass", "--one-vs-rest"])
def test_editing_the_rules_file_changes_every_output(cli, options):
    shutil.copytree(Path(perceptron_tui.__file__).parent, "perceptron_tui")
    rule = Path("perceptron_tui/core/rules/perceptron.py")
    rule.write_text(
        rule.read_text("utf-8").replace("y * is_mistake", "3 * y if is_mistake else 0"), "utf-8"
    )
    cli("generate telltale -o d.csv")
    line = f"run d.csv {options} --predictor averaged --trace t.csv --history h.csv --json"
    command = [sys.executable, "-m", "perceptron_tui", *line.split()]
    edited = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": "."}))
    tables = [list(csv.reader(Path(name).read_text().splitlines())) for name in ("t.csv", "h.csv")]
    expected = cli(f"{line} --rate 3").report  # which is what the edit amounts to
    for name, table in zip(("t.csv", "h.csv"), tables):
        theirs = list(csv.reader(Path(name).read_text().splitlines()))
        assert [row[-1] for row in table[:1]] == [row[-1] for row in theirs[:1]]
        found, wanted = ([float(row[-1]) for row in t[1:]] for t in (table, theirs))
        assert found == pytest.approx(wanted)
    for field in ("updates", "bias", "class_biases"):
        assert edited[field] == pytest.approx(expected[field])
    assert [edited[claim] for claim in CLAIMS] == [None] * 4
    assert "has been changed" in edited["data"]["notes"][-1]
