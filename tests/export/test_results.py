"""Histories, votes, Gram matrices and new points, against working done another way."""

import csv
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as Peer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from tests.helpers import opened, textbook, tool


def numbers(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


@pytest.fixture
def noisy():
    data = opened("overlapping-blobs").run.problem.train
    return data.points, data.labels


def test_each_line_of_the_history_is_the_peer_after_that_epoch(cli, noisy):
    x, y = noisy
    cli("run overlapping-blobs --max-epochs 4 --history h.csv")
    lines = numbers("h.csv")
    assert lines[:, 1].tolist() == [1, 2, 3, 4]
    for line in lines:
        peer = Peer(shuffle=False, tol=None, max_iter=int(line[1])).fit(x, y)
        assert line[3:] == pytest.approx([peer.score(x, y), *peer.coef_[0], *peer.intercept_])


def test_an_averaged_history_every_few_steps_ends_at_the_last_step(cli, noisy):
    weights, _ = textbook(*noisy, range(25))
    line = "run overlapping-blobs --max-steps 25 --predictor averaged --history - --every 10 --json"
    history = cli(line).report["history"]
    assert [line["step"] for line in history] == [10, 20, 25]
    for line in history:
        mean = np.mean(weights[: line["step"]], axis=0)
        assert [*line["weights"], line["bias"]] == pytest.approx(mean)


def test_the_listed_votes_give_the_voted_labels(cli, noisy):
    Path("new.csv").write_text("0,0\n-1,-0.5\n-3,1\n")
    line = "run overlapping-blobs --max-epochs 2 --predictor voted --votes v.csv --classify new.csv"
    report, votes = cli(f"{line} --json").report, numbers("v.csv")
    weights, _ = textbook(*noisy, list(range(100)) * 2)
    assert np.repeat(votes[:, 1:4], votes[:, 4].astype(int), axis=0).tolist() == weights
    scores = np.array(weights) @ [[0, -1, -3], [0, -0.5, 1], [1, 1, 1]]
    assert [point["score"] for point in report["classified"]] == np.sign(scores).sum(0).tolist()


def test_the_gram_matrix_and_new_points_under_a_kernel(cli, noisy):
    x, y = noisy
    Path("new.csv").write_text("0.5,-1\n")
    setup = "overlapping-blobs --kernel rbf --gamma 0.3 --standardize --max-epochs 2"
    report = cli(f"run {setup} --gram g.csv --classify new.csv --json").report
    scale = StandardScaler().fit(x).transform
    assert numbers("g.csv")[:, 1:] == pytest.approx(rbf_kernel(scale(x), gamma=0.3))
    score = (rbf_kernel(scale([[0.5, -1]]), scale(x), 0.3)[0] + 1) @ (report["alpha"] * y)
    assert report["classified"][0]["score"] == pytest.approx(score)


def test_rows_with_a_missing_label_are_named_and_can_be_classified(cli):
    Path("pets.csv").write_text("size,coat,pet\n1,fur,cat\n5,fur,dog\n1,bald,cat\n6,fur,?\n")
    done = cli("run pets.csv --one-hot coat --classify pets.csv -o out.csv")
    assert "--classify" in done.out
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [row["label"] for row in rows] == ["cat", "dog", "cat", "dog"]


def test_many_classes_and_a_tie(cli):
    Path("new.csv").write_text("-5\n0\n5\n")
    many = cli("run - --multiclass --classify new.csv --json", "-2,a\n0,b\n2,c\n").report
    assert [point["label"] for point in many["classified"]] == ["a", "b", "c"]
    two = cli("run - --no-bias --classify new.csv --json", "-2,0\n2,1\n").report
    assert [point["label"] for point in two["classified"]] == ["0", None, "1"]


def test_every_fragment_compiles_inside_a_document(cli):
    Path("new.csv").write_text("1,1\n")
    files = "--trace a.tex --history b.tex --votes c.tex --gram d.tex --classify new.csv -o e.tex"
    extras = "--trace-with before,prediction,labels,votes,alpha"
    assert cli(f"run and {files} {extras} --fragment").status == 0
    assert r"w $\gets$ w + y$\cdot$(x, 1)" in Path("a.tex").read_text()
    body = "".join(rf"\input{{{name}}}" for name in "abcde")
    Path("report.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{longtable}}\begin{{document}}{body}\end{{document}}"
    )
    command = [tool("pdflatex"), "-halt-on-error", "report.tex"]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout.decode()[-600:]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--every 3", "goes with --history"),
        ("--trace t.csv --trace-with guess", "before, prediction"),
        ("--trace t.csv --fragment", ".tex"),
        ("--kernel rbf --votes v.csv", "--trace-with alpha,votes"),
        ("--batch --trace t.csv --trace-with alpha", "The dual form's α needs"),
        ("--figure f.jpg", ".png"),
        ("--view lift", "Add --figure"),
        ("--figure f.png --view held-out", "--test"),
    ],
)
def test_what_cannot_be_given_is_refused_and_leaves_no_file(cli, options, phrase):
    done = cli(f"run xor {options}")
    # Hidden folders are matplotlib's own, made here since this is also the home folder.
    files = [path for path in Path().iterdir() if path.name not in (".cache", ".config")]
    assert (done.status, files) == (2, [])
    assert phrase in done.err


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("1\n2\n", "1 column, and the points of and have 2 inputs"),
        ("1,2,3,4\n", "4 columns, and the points of and have 2 inputs"),
        ("x1,x2\n1,foo\n", 'line 2, column 2 (x2): "foo" is not a number'),
    ],
)
def test_bad_new_points_get_no_advice_meant_for_training_files(cli, text, phrase):
    Path("new.csv").write_text(text)
    done = cli("run and --classify new.csv")
    assert (done.status, "--" in done.err) == (2, False)
    assert phrase in done.err
