"""A run that is compared or pinned is the same run as alone."""

import csv
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from perceptron_tui import Perceptron
from perceptron_tui.analysis.findings import Findings
from perceptron_tui.core.race import Race
from perceptron_tui.export.figures.choice import Look
from perceptron_tui.export.figures.views import figure_of
from perceptron_tui.support import finish
from tests.helpers import at_end, labelled_points, on_points, opened, rule_options

WAYS = {
    "rate": ["0.1", "2"],
    "order": ["shuffle", "misclassified", "default"],
    "features": ["none", "quadratic"],
    "standardize": ["no", "yes"],
    "predictor": ["pocket", "averaged"],
    "seed": ["1", "2"],
    "n": ["12", "20"],
    "test-fraction": ["0.25", "default"],
    "patience": ["1", "default"],
}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(list(WAYS)), min_size=1, max_size=2, unique=True))
def test_each_compared_run_is_that_run_alone(cli, names):
    data = "moons --max-epochs 6"
    varied = " ".join(f"--vary {name}={','.join(WAYS[name])}" for name in names)
    runs = cli(f"compare {data} {varied} --json").report["runs"]
    assert len(runs) == np.prod([len(WAYS[name]) for name in names])
    for run in runs:
        given = ((k, v) for k, v in run.pop("settings").items() if v not in ("no", "default"))
        options = " ".join(f"--{k} {v}".removesuffix(" yes") for k, v in given)
        assert run == cli(f"run {data} {options} --json").report


def test_compared_trials_are_those_trials_alone(cli):
    runs = cli("compare line --vary n=5,9 --trials 7 --json --csv t.csv").report["runs"]
    assert runs[1] == {"settings": {"n": "9"}, **cli("trials line --n 9 --trials 7 --json").report}
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert float(rows[1]["updates_mean"]) == runs[1]["updates"]["mean"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--vary kernel=none,rbf --init random", "With kernel=rbf: A kernel"),
        ("--vary rat=1", "Did you mean rate"),
        ("--vary rate", "needs values"),
        ("--vary rate=1,2 --rate 3", "given twice"),
        ("--vary batch=1,0", "no and yes"),
        (f"--vary seed={','.join(map(str, range(201)))}", "limit is 200"),
        ("--trials 5", "goes with --vary"),
        ("--folds 5", "here. See"),
    ],
)
def test_a_sweep_that_cannot_run_is_refused_first(cli, options, said):
    done = cli(f"compare blobs {options} --csv t.csv")
    assert (done.status, said in done.err, Path("t.csv").exists()) == (2, True, False)


def test_piped_data_are_read_once(cli):
    runs = cli("compare - --vary columns=1,2 --json", "1,5,0\n2,3,1\n3,4,1\n").report["runs"]
    assert [run["separable"] for run in runs] == [True, True]


MOVES = {
    ".": lambda race: race.forward(steps=1),
    "e": lambda race: race.forward(steps=5),
    "n": lambda race: race.forward(updates=1),
    "m": lambda race: race.next_beat(),
    "r": lambda race: race.to_end(),
    "b": lambda race: race.back_update(),
    ",": lambda race: race.back_steps(2),
}


@given(labelled_points(), rule_options, rule_options, st.text(list(MOVES), max_size=12))
def test_raced_runs_share_a_clock_and_are_as_alone(data, first, second, keys):
    both = [on_points(*data, max_epochs=9, **way) for way in (first, second)]
    race = Race(*both)
    for key in keys:
        if (work := MOVES[key](race)) is not None:
            finish(work)
        if race.is_at_an_end:
            break
    for cursor, way in zip(both, (first, second)):
        alone = at_end(on_points(*data, max_steps=min(race.clock, 9 * len(data[1])), **way))
        assert (cursor.frame.step, cursor.frame.state.tolist()) == (
            alone.step,
            alone.state.tolist(),
        )


def test_does_shuffling_help(app):
    user = app("iris --test-fraction 0.3").press("P u 3 r")
    alone = at_end(opened("iris --test-fraction 0.3"))
    assert user.state["pinned"]["weights"] == alone.state[:2].tolist()
    assert user.sees(f"pinned (P): in order {alone.updates} 100% 100% converged")
    assert user.sees("this run: shuffled")
    command = user.press("c").app.clipboard
    assert shlex.split(command)[1:] == [
        "compare",
        "iris",
        "--test-fraction",
        "0.3",
        "--vary",
        "order=cyclic,shuffle",
    ]
    user.press("escape w 5").enter("")
    assert Path("figure.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    "data",
    [
        "digits --max-epochs 1",
        "reviews",
        "seven-blobs",
        "three-blobs",
        "line --dim 1",
        "moons --rule delta --max-epochs 3",
    ],
)
def test_any_data_can_be_raced(app, data):
    user = app(data).press("P u 3 e")
    assert user.sees("pinned (P): in order") and user.state["pinned"]["steps"] > 0


def test_new_points_restart_both(app):
    user = app("blobs").press("P f r s")
    state = user.state
    assert (state["steps"], state["pinned"]["steps"]) == (0, 0)
    assert state["data"]["fingerprint"] == state["pinned"]["data"]["fingerprint"]
    assert user.press("5 p").state["pinned"]["data"]["rows"] == 41


@given(labelled_points(scales=(1, 10)), st.sampled_from(["0.1", "1"]), st.booleans())
def test_a_fixed_bias_by_hand(data, rate, batch):
    x, y = [[Fraction(str(v)) for v in row] for row in data[0]], data[1].astype(int).tolist()
    w, bias = [Fraction(0)] * len(x[0]), Fraction(-1, 5)
    for _ in range(4):
        start = w
        for point, label in zip(x, y):
            if label * (np.dot(start if batch else w, point) + bias) <= 0:
                w = [wj + Fraction(rate) * label * xj for wj, xj in zip(w, point)]
    options = {"init": "0," * len(w) + "-0.2", "rate": float(rate), "batch": batch}
    ours = at_end(on_points(*data, fixed_bias=True, max_epochs=4, **options))
    assert ours.state.tolist() == [*map(float, w), -0.2]


def test_a_fixed_bias_claims_no_bound_and_its_arithmetic_adds_up(cli, app):
    assert "no bound holds" in cli("run or --fixed-bias").out
    assert cli("diagnose or - --fixed-bias", "1 1 1").status == 2
    change = app("blobs --fixed-bias").press("m m").app.session.scene.frame.visit.changes[0]
    assert (change.before + change.size * change.x).tolist() == change.after.tolist()


@pytest.mark.parametrize(("patience", "tol"), [(1, None), (3, None), (None, 0.02), (4, 0.01)])
def test_patience_by_hand(patience, tol):
    data = opened("overlapping-blobs").run.problem.train
    ends = Perceptron(max_epochs=60).fit(data.points, data.labels).history[99::100]
    right, best, idle, epoch = (100 * ends).round(), -100, 0, 0
    while idle < (patience or 1):
        idle = 0 if right[epoch] > best + 100 * (tol or 0) else idle + 1
        best, epoch = max(best, right[epoch]), epoch + 1
    ours = Perceptron(patience=patience, tol=tol).fit(data.points, data.labels)
    assert (ours.status, ours.steps) == ("stalled", 100 * epoch)


def test_a_stalled_run_is_saved_as_stalled_and_a_converged_one_never_stalls(cli):
    first = cli("run overlapping-blobs --rule delta --tol 0.001 --save r.json --json").report
    again = cli("run r.json --json").report
    assert (again["status"], again["steps"]) == ("stalled", first["steps"])
    assert cli("run two-blobs --patience 1 --json").report["status"] == "converged"


def drawn(line, view, **look):
    frame = at_end(opened(line))
    return frame, figure_of(view, frame, Findings(frame.problem), Look(**look)).axes[0]


def test_the_figure_of_confusion():
    frame, axes = drawn("digits --max-epochs 1", "confusion")
    theirs = confusion_matrix(frame.problem.labels, frame.scores.argmax(axis=1))
    assert axes.images[0].get_array().tolist() == theirs.tolist()


@pytest.mark.parametrize(("options", "shares"), [("", [1, 1]), ("--batch", [1, 1])])
def test_the_figure_of_loss(options, shares):
    _, axes = drawn(f"xor --max-epochs 1 {options}", "loss", every=2)
    assert list(axes.lines[0].get_ydata()) == shares


def test_every_governs_a_curve():
    _, axes = drawn("blobs", "curve", every=25)
    assert list(axes.lines[0].get_xdata()) == [0, 25, 50, 67]


@pytest.mark.parametrize("seed", range(6))
def test_a_few_updates_are_all_in_view(seed):
    frame, axes = drawn(f"paper --seed {seed} --max-updates 6", "overlay")
    corners = [[x, y, 1] for x in axes.get_xlim() for y in axes.get_ylim()]
    for w in frame.run.log.replay(1, frame.updates):
        assert not w[:2].any() or np.dot(corners, w).min() < 0 < np.dot(corners, w).max()


def test_axes_and_words_in_a_history(cli):
    assert cli("run blobs --figure a.svg --axes -70,70,-70,70").status == 0
    assert "60" in Path("a.svg").read_text()
    assert "each pair rising" in cli("run blobs --figure a.svg --axes 1,0,0,1").err
    assert "figure of points" in cli("run blobs --figure a.svg --view loss --axes 0,1,0,1").err
    cli("run reviews --max-epochs 1 --history h.csv")
    assert ",w[good]," in Path("h.csv").read_text()
