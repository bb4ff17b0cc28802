"""`printouts` holds what R, Octave, Java and C printed: correct loops on checkup, at rate 0.5."""

from pathlib import Path

import pytest

from perceptron_tui.marking.diagnose.sentences import PRINT_STATEMENTS
from tests.marking.diagnose.programs import Program
from tests.marking.diagnose.sweep import LABELS, POINTS

PRINTOUTS = sorted((Path(__file__).parent / "printouts").iterdir())
UPDATES = Program(rate=0.5).run(POINTS, LABELS)[1]


@pytest.fixture
def diagnose(cli):
    return lambda text, options="--json": cli(f"diagnose checkup - --rate 0.5 {options}", text)


@pytest.mark.parametrize("path", PRINTOUTS, ids=lambda path: path.stem)
def test_other_languages_are_read_as_they_print(diagnose, path):
    report = diagnose(path.read_text()).report
    assert (report["verdict"], report["updates"]) == ("match", len(UPDATES))
    assert report["checked"] == ("epochs" if "epochs" in path.stem else "updates")


def test_the_lines_that_were_read_are_named(diagnose):
    rows = list(map(str, UPDATES))
    text = "\n".join(["My perceptron", "", *rows[:5], "Half way", *rows[5:], "Accuracy: 1.0"])
    assert diagnose(text).report["lines"] == [[3, 7], [9, len(rows) + 3]]
    assert f"lines 3 to 7 and 9 to {len(rows) + 3}." in diagnose(text, "").out


def test_two_readings_are_reported_and_the_offered_statement_settles_it(diagnose, capsys):
    lines = [f"first {w} second {w[::-1]}" for w in UPDATES]
    done = diagnose("\n".join(lines))
    assert (done.status, done.report["verdict"]) == (2, "unreadable")
    assert "could be" in done.err
    assert all(statement in done.err for statement in PRINT_STATEMENTS.values())
    for line, (*w, b) in zip(lines, UPDATES):
        print(line)
        exec(PRINT_STATEMENTS["Python"], {"w": w, "b": b})
    assert diagnose(capsys.readouterr().out).report["verdict"] == "match"


@pytest.mark.parametrize("spoilt", ["nan 1 2", "1.0 2.0", "1 2 3..4"])
def test_a_spoilt_row_is_named_and_not_skipped(diagnose, spoilt):
    rows = [" ".join(map(str, w)) for w in UPDATES]
    done = diagnose("\n".join([*rows[:4], spoilt, *rows[5:]]))
    assert done.report["verdict"] == "unreadable"
    assert "Line 5" in done.err


@pytest.mark.parametrize(
    "form",
    [
        "W {i} [{0} {1} {2}]",
        "W after {i} updates [{0} {1} {2}]",
        "W({i}) is:[{0} {1} {2}]",
        "w({i}) = [{0}, {1}], b({i}) = {2}",
        "W({i}) = {0} {1}\nbias({i}) = {2}",
        "w(1) = {0}\nw(2) = {1}\nb(1) = {2}",
        "theta({i}) = [{0}, {1}], theta_0({i}) = {2}",
        "coef({i}) = {0} {1}\nintercept({i}) = {2}",
        "w1({i}) = {0}, w2({i}) = {1}, b({i}) = {2}",
        "theta(1) = {0}\ntheta(2) = {1}\ntheta(3) = {2}",
        "weight for x1 {0}\nweight for x2 {1}\nweight for bias {2}",
        "after {i} inputs\nx1 weight {0}\nx2 weight {1}\nbias weight {2}",
    ],
)
def test_counters_and_inputs_in_a_name_are_not_weights(diagnose, form):
    text = "\n".join(form.format(*w, i=i) for i, w in enumerate(UPDATES, 1))
    assert diagnose(text).report["verdict"] == "match"


def test_the_steps_of_a_lone_weight_are_not_taken_for_several_weights(cli, tmp_path):
    data = tmp_path / "line.csv"
    data.write_text("1,-1\n2,1\n")
    by_hand = [(0, 0), (-1, -1), (1, 0), (0, -1), (2, 0), (1, -1), (0, -2), (2, -1), (1, -2)]
    by_hand += [(3, -1), (2, -2), (1, -3), (3, -2), (2, -3)]
    text = "\n".join(f"w({k}) = {w}, b({k}) = {b}" for k, (w, b) in enumerate(by_hand))
    report = cli(f"diagnose {data} - --json", text).report
    assert (report["verdict"], report["updates"]) == ("match", 13)
