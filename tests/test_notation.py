"""Whatever shows or takes weights does so in the run's notation, and JSON does not change."""

import csv
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text

from perceptron_tui import Perceptron
from perceptron_tui.analysis.findings import Findings
from perceptron_tui.export.figures.choice import FIGURES
from perceptron_tui.export.figures.views import figure_of
from perceptron_tui.render.plotdata.weight_space import WeightSpace
from perceptron_tui.setup.arguments import command_for
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import at_end, opened

NOTATIONS = ("bias-last", "bias-first", "threshold")
each_notation = pytest.mark.parametrize("notation", NOTATIONS)

# Row 1 of telltale is (-2, -1), with y = +1. No two of these numbers have the same size.
START, POINT, AFTER = (7.25, -4.5, -3.125), (-2, -1, 1), (5.25, -5.5, -2.125)
CLASS_START = (7.25, -4.5, -3.125), (1.5, 8.75, 6.375), (-9.5, 2.25, 0.625)
WORDS = {
    "bias-last": ("bias last", "bias is the last", "(x, 1)", "x2, 1)", "ends in the constant 1"),
    "bias-first": ("bias first", "bias is the first", "(1, x", "w0", "starts with the constant"),
    "threshold": ("threshold", "Threshold", "θ", "(x, -1)", "x2, -1)", "constant -1"),
}
COLUMNS = {
    "bias-last": ["w1", "w2", "bias"],
    "bias-first": ["w0", "w1", "w2"],
    "threshold": ["w1", "w2", "threshold"],
}


def written(notation, w):
    *rest, bias = w
    return {"bias-last": [*w], "bias-first": [bias, *rest], "threshold": [*rest, -bias]}[notation]


def typed(notation, *rows):
    return ";".join(",".join(f"{v:g}" for v in written(notation, w)) for w in rows)


def bracketed(notation, w):
    return f"({typed(notation, w).replace(',', ', ')})"


def telltale(notation):
    return f"telltale --notation {notation} --init={typed(notation, START)}"


def three_blobs(notation):
    return f"three-blobs --notation {notation} '--init={typed(notation, *CLASS_START)}'"


def numbers(text):
    return [float(found) for found in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)]


def has_in_order(text, wanted):
    found = iter(numbers(text))
    return all(value in found for value in wanted)


def assert_speaks_only(notation, text, vectors=(START, POINT, AFTER)):
    text = " ".join(text.replace("│", " ").replace("--no-bias", "").split())
    others = [other for other in NOTATIONS if other != notation]
    foreign = [word for other in others for word in WORDS[other]]
    foreign += [bracketed(other, w) for other in others for w in vectors]
    foreign += ["bias", "Bias"] if notation == "threshold" else []
    assert [word for word in foreign if word in text] == [], text


def table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


# The app


@each_notation
def test_the_first_screen_and_the_help(app, notation):
    user = app(telltale(notation), size=(120, 40))
    assert user.sees(f"w = {bracketed(notation, START)}")
    assert_speaks_only(notation, user.screen)
    assert_speaks_only(notation, user.press("?").screen)


@each_notation
@pytest.mark.parametrize("view", [name for name in VIEWS if name != "lessons"])
def test_every_view_shows_the_weights_in_the_notation(app, notation, view):
    user = app(telltale(notation), size=(120, 40)).press("n")
    assert (*user.state["weights"], user.state["bias"]) == AFTER
    assert user.press(f"v {VIEWS[view].key}").state["view"] == view
    assert_speaks_only(notation, user.screen)
    if view in {"main", "dual", "predict"}:
        assert user.sees(bracketed(notation, AFTER))
    if view in {"trace", "weights", "steer", "neuron"}:  # in their panels, not just the caption
        panels = "\n".join(line for line in user.screen.splitlines() if line.startswith("│"))
        assert has_in_order(panels, written(notation, AFTER)), panels
    if view == "predictors":  # the pocket still holds the start
        assert user.sees(bracketed(notation, START))
    if notation == "threshold":
        assert AFTER[-1] not in numbers(user.screen), user.screen


@each_notation
def test_every_view_of_many_classes(app, notation):
    user = app(three_blobs(notation), size=(120, 40)).press("n")
    rows = [[*w, b] for w, b in zip(user.state["class_weights"], user.state["class_biases"])]
    for name in VIEWS.keys() - {"lessons", "hoeffding"}:
        assert_speaks_only(notation, user.press(f"v {VIEWS[name].key}").screen)
        user.press("escape")
    screen = user.press("v w").screen
    for w in rows:
        shown = written(notation, [round(v, 4) for v in w])
        assert any(numbers(line)[-3:] == shown for line in screen.splitlines()), screen


@each_notation
@pytest.mark.parametrize("options", ["--batch", "--rule delta --rate 0.5", "--features product"])
def test_the_working_of_other_runs(app, notation, options):
    user = app(f"telltale --notation {notation} {options}", size=(120, 40)).press("n n")
    weights = [*user.state["weights"], user.state["bias"]]
    assert user.sees(bracketed(notation, weights).replace("-0)", "0)"))
    for keys in ("m", "m", "v l", "v u", "v t"):
        assert_speaks_only(notation, user.press(keys).screen)


@each_notation
def test_the_two_beats(app, notation):
    def line(name):
        return numbers(
            next(one for one in user.screen.splitlines() if one.strip().startswith(name))
        )

    user = app(telltale(notation)).press("m")
    w, x = written(notation, START), written(notation, POINT)
    assert (line("weights")[:3], line("× point")[:3]) == (w, x)
    assert line("product")[:4] == [*(a * b for a, b in zip(w, x)), -13.125]
    assert user.sees("x1 x2 threshold") == (notation == "threshold")
    assert user.sees("bias x1 x2") == (notation == "bias-first")
    assert_speaks_only(notation, user.screen)
    user.press("m")
    assert [line(name)[:3] for name in ("weights", "+ point")] == [w, x]
    assert line("= new")[:3] == written(notation, AFTER)
    assert_speaks_only(notation, user.screen)


@pytest.mark.parametrize(
    ("notation", "score"),
    [
        ("bias-last", "7.25·(-2) + (-4.5)·(-1) + (-3.125) = -13.125"),
        ("bias-first", "-3.125 + 7.25·(-2) + (-4.5)·(-1) = -13.125"),
        ("threshold", "7.25·(-2) + (-4.5)·(-1) + 3.125·(-1) = -13.125"),
    ],
)
def test_the_score_adds_up_as_it_is_written(app, notation, score):
    assert app(telltale(notation)).press("n").sees(f"score {score}")


@each_notation
def test_steering_takes_weights_in_the_notation(app, notation):
    user = app(f"telltale --notation {notation}").press("v r t")
    assert_speaks_only(notation, user.screen)
    user.press("ctrl+u").enter(typed(notation, START))
    assert has_in_order(user.screen, written(notation, START))
    assert_speaks_only(notation, user.press("tab").screen)
    user.press("p")
    assert (*user.state["weights"], user.state["bias"]) == START


@each_notation
@pytest.mark.parametrize("answered_in", NOTATIONS)
def test_a_prediction_is_right_only_in_the_notation(app, notation, answered_in):
    user = app(telltale(notation)).press("v g enter")
    assert user.sees(f"w = {bracketed(notation, START)}")
    assert user.sees(f"x = {bracketed(notation, POINT)}")
    assert_speaks_only(notation, user.screen)
    user.enter("yes").enter(typed(answered_in, AFTER))
    assert user.sees(f"Your score: {1 + (answered_in == notation)} of 2")
    assert_speaks_only(notation, user.screen)


@each_notation
@pytest.mark.parametrize("new", [*NOTATIONS, None])
def test_a_change_of_notation_keeps_the_start(notation, new):
    for line, start in ((telltale, [START]), (three_blobs, CLASS_START)):
        setup = opened(line(notation)).run.problem.setup.with_texts({"notation": new})
        assert setup.init == typed(new or "bias-last", *start)


def test_the_form_changes_the_notation(app):
    user = app(telltale("bias-last")).press("/").enter("notation").press("down enter")
    assert user.app.session.problem.setup.init == typed("bias-first", START)
    assert user.press("escape").sees(f"w = {bracketed('bias-first', START)}")


@each_notation
def test_weight_space_of_one_input_has_the_bias_as_an_axis(notation):
    Path("line.csv").write_text("1,-1\n2,-1\n5,1\n")
    frame = at_end(opened(f"line.csv --notation {notation}"))
    space, w = WeightSpace(frame, (0, 1)), written(notation, frame.state)
    assert space.path[-1].tolist() == w
    assert space.names == [name for name in COLUMNS[notation] if name != "w2"]
    assert space.solutions(np.array(w[:1]), np.array(w[1:])).all()


@each_notation
def test_weight_space_of_two_inputs_is_the_same_picture(notation):
    space = WeightSpace(at_end(opened(f"telltale --notation {notation}")), (0, 1))
    assert (space.names, space.path[-1].tolist()) == (["w1", "w2"], [-3, 5])
    assert f"{written(notation, ['', '', 2])[0 if notation == 'bias-first' else 2]}" in space.remark
    assert_speaks_only(notation, space.remark)


def test_a_lesson_uses_the_default(app):
    user = app("telltale --notation threshold").press("v n down enter")
    assert user.app.session.problem.setup.notation == "bias-last"


# Commands, tables and figures


@pytest.mark.parametrize("notation", NOTATIONS[1:])
@pytest.mark.parametrize("view", FIGURES)
def test_figures(notation, view):
    needed = {"held-out": "--test-fraction 0.3", "lift": "--features product --init zero"}
    frame = at_end(opened(f"{telltale(notation)} --max-steps 1 {needed.get(view, '')}"))
    findings = Findings(frame.problem)
    findings.solve()
    figure = figure_of(view, frame, findings)
    text = " | ".join(found.get_text() for found in figure.findobj(Text)).replace("−", "-")
    assert_speaks_only(notation, text)
    if view == "steps":
        assert bracketed(notation, AFTER) in text
    if view == "weights":
        bars = [bar.get_width() for bar in figure.axes[0].patches]
        assert bars == written(notation, AFTER)


def test_a_trace_with_a_threshold_equals_one_made_by_hand(cli):
    """AND from w = (1, 1) and θ = 3. It fires if x1 + x2 > θ, and a missed +1 lowers θ."""
    points = "1,1,1\n1,0,-1\n0,0,-1\n"
    cli("run - --notation threshold --init=1,1,3 --max-steps 5 --trace t.csv", points)
    assert Path("t.csv").read_text(encoding="utf-8").splitlines() == [
        "step,row,x1,x2,y,score,update,w1,w2,threshold",
        "1,1,1,1,1,-1,yes,2,2,2",
        "2,2,1,0,-1,0,yes,1,2,3",
        "3,3,0,0,-1,-3,no,1,2,3",
        "4,1,1,1,1,0,yes,2,3,2",
        "5,2,1,0,-1,0,yes,1,3,3",
    ]


@each_notation
@pytest.mark.parametrize("line", [telltale, three_blobs])
def test_json_does_not_change(cli, notation, line):
    plain, report = (cli(f"run {line(name)} --json").report for name in ("bias-last", notation))
    assert report | {"command": None} == plain | {"command": None}


@each_notation
@pytest.mark.parametrize("kind", ["trace", "history", "votes"])
def test_tables(cli, notation, kind):
    run = f"run {telltale(notation)} --max-steps 1 --{kind}"
    cli(f"{run} t.csv")
    last = table("t.csv")[-1]
    assert [name for name in last if name in {"w0", "w1", "w2", "bias", "threshold"}] == COLUMNS[
        notation
    ]
    assert [float(last[name]) for name in COLUMNS[notation]] == written(notation, AFTER)
    for name in ("t.md", "t.tex"):
        cli(f"{run} {name}")
        text = Path(name).read_text(encoding="utf-8")
        assert has_in_order(text, written(notation, AFTER))
        assert_speaks_only(notation, text)

    report = cli(f"run {three_blobs(notation)} --max-updates 2 --{kind} t.csv --json").report
    last = table("t.csv")[-1]
    for k, w, b in zip("abc", report["class_weights"], report["class_biases"]):
        found = [float(last[f"{name} {k}"]) for name in COLUMNS[notation]]
        assert found == pytest.approx(written(notation, [*w, b]))


@each_notation
def test_the_old_weights_of_a_trace_and_the_gram_matrix(cli, notation):
    cli(f"run {telltale(notation)} --trace t.csv --trace-with before --gram g.md")
    first = table("t.csv")[0]
    assert [float(first[f"old {name}"]) for name in COLUMNS[notation]] == written(notation, START)
    assert_speaks_only(notation, Path("g.md").read_text(encoding="utf-8"))


@each_notation
def test_summaries(cli, notation):
    out = cli(f"run {telltale(notation)} --max-steps 1 --plot").out
    assert has_in_order(out, written(notation, AFTER))
    assert_speaks_only(notation, out)

    out = cli(f"run {three_blobs(notation)} --max-steps 0").out
    rows = [written(notation, w) for w in CLASS_START]
    if notation != "bias-first":
        rows = [*(w[:2] for w in rows), [w[2] for w in rows]]
    lines = [line for line in out.splitlines() if line.startswith(("Weights", "Bias", "Thres"))]
    assert list(map(numbers, lines)) == rows
    assert_speaks_only(notation, out)

    plain, out = (
        cli(f"analyze telltale --notation {name}").out for name in ("bias-last", notation)
    )
    u, shown = (numbers(re.search("Separator u.*", text)[0]) for text in (plain, out))
    assert shown == written(notation, u)
    assert_speaks_only(notation, out + cli(f"compare telltale --notation {notation}").out)


@each_notation
def test_without_a_bias_the_numbers_are_the_same(cli, notation):
    run = f"run telltale --no-bias --init=3,-7 --notation {notation}"
    assert_speaks_only(notation, cli(f"{run} --trace t.csv").out)
    cli("run telltale --no-bias --init=3,-7 --trace plain.csv")
    assert table("t.csv") == table("plain.csv")
    assert opened(run[4:]).run.problem.setup.with_texts({"notation": None}).init == "3,-7"


@each_notation
def test_a_worksheet_and_its_key(cli, notation):
    Path("names.txt").write_text("Ada\n")
    start = (1, -2, 3)
    options = f"--notation {notation} --init={typed(notation, start)}"
    [sheet] = cli(f"worksheet names.txt -o out {options} --json").report["sheets"]
    question, key = (Path(sheet[part]).read_text(encoding="utf-8") for part in ("question", "key"))
    end = written(notation, [*sheet["weights"], sheet["bias"]])
    assert f"Start from w = {bracketed(notation, start)}" in question
    assert numbers(re.search(r"Final w = \(.*\)", key)[0]) == end
    [answer] = table("out/answers.csv")
    assert [float(answer[name]) for name in COLUMNS[notation]] == end
    assert all(name in question for name in COLUMNS[notation])
    assert_speaks_only(notation, question + key, [start])


@each_notation
@pytest.mark.parametrize("new", NOTATIONS)
def test_a_saved_run_opens_at_its_moment_in_any_notation(cli, notation, new):
    cli(f"run {telltale(notation)} --max-steps 1 --save run.json")
    assert opened("run.json").run.problem.setup.notation == notation
    # The last has the text of the saved --init, which means other weights in another notation.
    for options in ("", f"--init={typed(notation, START)}"):
        cursor = opened(f"run.json --notation {new} {options}")
        problem = cursor.run.problem
        if not options:
            assert tuple(cursor.frame.state) == AFTER
        again = opened(command_for(problem).removeprefix("perceptron-tui ")).run.problem
        assert again.setup == problem.setup


def test_a_start_of_the_wrong_length_is_told_the_order(cli):
    first, last = (cli(f"run telltale --init=1,2 --notation {n}").err for n in NOTATIONS[1:])
    assert "the bias, then one for each feature" in " ".join(first.split())
    assert "one for each feature, then the threshold" in " ".join(last.split())


def test_diagnose_refuses_another_notation(cli):
    Path("w.txt").write_text("-3 5 2\n")
    refused = cli("diagnose telltale w.txt --notation threshold")
    assert refused.status == 2
    assert "--notation" in refused.err


@each_notation
def test_in_python_it_sets_the_order_of_init_but_not_of_w(notation):
    model = Perceptron(notation=notation, init=written(notation, START), max_steps=0)
    model.fit([[1, 2], [3, 4]], [0, 1])
    assert tuple(model.w) == tuple(pickle.loads(pickle.dumps(model)).w) == START
