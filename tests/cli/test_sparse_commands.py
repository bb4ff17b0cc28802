"""The commands on text, which is sparse."""

from pathlib import Path

import pytest

from perceptron_tui.core.points import SparsePoints
from perceptron_tui.export.figures.choice import FIGURES

TEXT = "text.csv --text say"


@pytest.fixture(autouse=True)
def text_file(cli):
    Path("text.csv").write_text("say,y\ngood film,1\nbad film,0\ngood good fun,1\nnot good,0\n")


def test_the_top_weights_by_hand(cli):
    # In the order bad, film, fun, good, not and the bias, the updates are rows 1, 2, 4, 1 and 2.
    report = cli(f"run {TEXT} --max-updates 5 --json --top 1").report
    assert report["weights"] == [-2, 0, 0, 1, -1]
    assert report["top_weights"] == {
        "positive": [{"name": "good", "weight": 1}],
        "negative": [{"name": "bad", "weight": -2}],
    }
    said = " ".join(cli(f"run {TEXT} --max-updates 5").out.split())
    assert "Most negative bad (-2), not (-1)" in said


def test_each_class_has_its_top_weights_and_a_vote_has_none(cli):
    report = cli("run digits --max-epochs 1 --json --top 4").report
    assert report["top_weights"] is None
    for w, top in zip(report["class_weights"], report["class_top_weights"], strict=True):
        assert [one["weight"] for one in top["positive"]] == sorted(w, reverse=True)[:4]
        assert [one["weight"] for one in top["negative"]] == sorted(w)[:4]
    assert cli(f"run {TEXT} --predictor voted --json").report["top_weights"] is None


@pytest.mark.parametrize("view", FIGURES)
def test_a_figure_is_drawn_or_refused_in_a_sentence(cli, view):
    result = cli(f"run {TEXT} --figure f.svg --view {view}")
    is_drawn = view in ("main", "weights", "curve", "proof", "confusion", "loss")
    assert (result.status, Path("f.svg").exists()) == ((0, True) if is_drawn else (2, False))


@pytest.mark.parametrize(
    "line",
    ["analyze {}", "generate {}", "compare {}", "trials {} --order shuffle", "run {} --gram g.csv"],
)
def test_the_other_commands_take_text(cli, line):
    assert cli(line.format(TEXT)).status == 0


def test_a_verdict_out_of_reach_is_left_to_the_run(cli, monkeypatch):
    monkeypatch.setattr(SparsePoints, "dense", lambda *_: pytest.fail("It was made dense."))
    Path("wide.txt").write_text("1 1:1 900000:1\n-1 2:1\n")
    assert cli("run wide.txt --max-steps 0 --json").report["separable"] is None
    said = cli("run wide.txt --save r.json").out
    assert "Separable" in said and "δ ≥" in said and "best separator" not in said
