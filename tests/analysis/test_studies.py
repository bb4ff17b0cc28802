import csv
import shlex
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from perceptron_tui.analysis.hoeffding import Design, Study
from perceptron_tui.support import finish
from tests.helpers import opened
from tests.systems import split


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_the_default_study(cli):
    report = cli("hoeffding --json --csv sets.csv").report
    assert (report["n"], report["test_sets"]) == (1322, 1000)
    assert report["learners"]["perceptron"]["error_in"] == 0
    for name, learner in report["learners"].items():
        p = learner["error_out_exact"]
        spread = (p * (1 - p) / 1322) ** 0.5
        assert learner["error_out_mean"] == pytest.approx(p, abs=4 * spread / 1000**0.5)
        assert learner["test_spread"] == pytest.approx(spread, rel=0.1)
        assert learner["exceed_rate"] == 0
        gaps = [float(row[f"{name}_gap"]) for row in rows_of("sets.csv")]
        assert np.mean(gaps) == pytest.approx(learner["mean_gap"])


def test_the_studys_regression_is_scikit_learns():
    study = Study(Design(given_n=60, dim=4, test_sets=3))
    finish(study.carry_out())
    theirs = LinearRegression().fit(study.sample.points, study.sample.labels)
    assert np.allclose(study.learners["regression"].weights, [*theirs.coef_, theirs.intercept_])
    assert study.learners["regression"].exact is None


def test_gaps_above_epsilon_appear_at_small_n(cli):
    sweep = cli("hoeffding --sweep --test-sets 200 --json").report["sweep"]
    assert sweep[0]["learners"]["perceptron"]["exceed_rate"] > 0.2
    assert sweep[-1]["learners"]["perceptron"]["exceed_rate"] == 0


@pytest.mark.parametrize("command", ["hoeffding --n 30", "trials moons --max-epochs 2 --trials 5"])
def test_a_seed_fixes_an_experiment(cli, command):
    first, same, other = (cli(f"{command} --seed {seed} --json").report for seed in (1, 1, 2))
    assert first == same != other


@pytest.mark.parametrize(
    "options",
    [
        "--epsilon 0",
        "--confidence 1",
        "--n 3000000000",
        "--epsilon 1e-200",
        "--n 100000 --test-sets 1e6",
    ],
)
def test_impossible_studies_are_refused(cli, options):
    done = cli(f"hoeffding {options}")
    assert (done.status, done.out) == (2, "")


def test_caltechs_perceptron_homework(cli):
    report = cli("trials line --n 100 --order misclassified --trials 400 --json").report
    assert 45 <= report["updates"]["median"] <= 75
    assert 0.012 <= report["error_out"]["mean"] <= 0.015
    assert report["share_of_bound"]["max"] <= 1


def test_caltechs_regression_homework(cli):
    report = cli("trials line --init regression --max-updates 0 --trials 600 --json").report
    assert 0.035 <= report["error_in"]["mean"] <= 0.044
    assert 0.043 <= report["error_out"]["mean"] <= 0.053


def test_statistics_cover_limited_trials_and_each_trial_can_be_repeated(cli):
    report = cli(
        "trials blobs --order shuffle --max-updates 9 --trials 30 --csv t.csv --json"
    ).report
    rows = rows_of("t.csv")
    assert 0 < report["limit"] == 30 - report["converged"] < 30
    assert report["updates"]["mean"] == np.mean([int(row["updates"]) for row in rows])
    slowest = shlex.join(split(report["slowest"]["command"])[1:])
    assert cli(f"run {slowest} --json").report["updates"] == report["updates"]["max"]
    again = cli(f"run blobs --order shuffle --max-updates 9 --seed {rows[7]['seed']} --json")
    assert again.report["steps"] == int(rows[7]["steps"])


def test_trials_say_when_nothing_is_random(cli):
    assert "all trials are alike" in cli("trials and --trials 3").out


def test_compare_agrees_with_run_and_with_scikit_learn(cli):
    setup = "overlapping-blobs --test-fraction 0.3 --max-epochs 7"
    learners = cli(f"compare {setup} --json").report["learners"]
    assert "best_separator" not in learners
    for name in ("last", "pocket", "averaged", "voted"):
        run = cli(f"run {setup} --predictor {name} --json").report
        assert learners[name]["weights"] == run["weights"]
        assert learners[name]["error_out"] == pytest.approx(1 - run["test_accuracy"])
    train = opened(setup).run.problem.train
    theirs = LinearRegression().fit(train.points, train.labels)
    assert learners["regression"]["weights"] == pytest.approx(theirs.coef_)


@pytest.mark.parametrize("setup", ["two-blobs", "circles --kernel rbf"])
def test_no_learner_has_a_wider_margin_than_the_best_separator(cli, setup):
    learners = cli(f"compare {setup} --json").report["learners"]
    best = learners.pop("best_separator")["margin"]
    assert best == pytest.approx(cli(f"analyze {setup} --json").report["margin"])
    assert all((learner["margin"] or 0) <= best + 1e-12 for learner in learners.values())


def test_regression_on_xor_is_exactly_zero(cli):
    regression = cli("compare xor --json").report["learners"]["regression"]
    assert (regression["weights"], regression["bias"], regression["margin"]) == ([0, 0], 0, None)


def test_the_study_draws_only_from_streams_that_numpy_keeps_fixed(cli, monkeypatch):
    monkeypatch.delattr("numpy.random.Generator")
    assert cli("hoeffding --n 20 --test-sets 5 --json").report["test_sets"] == 5
