"""A pass must be earned, and correct code is never failed."""

from pathlib import Path

import pytest

from perceptron_tui.marking.diagnose.hypothesis import CONVENTIONS
from tests.marking.diagnose.programs import BUGS, FORMS, Program, could_stop_at
from tests.marking.diagnose.sweep import LABELS, POINTS, drawn

TIES = ["mistake", "positive", "negative"]
EACH_FORM = [(cause, form) for cause, forms in BUGS.items() for form in forms]


@pytest.fixture
def diagnose(cli):
    def run(rows, options="--json", data="checkup"):
        return cli(f"diagnose {data} - {options}", "\n".join(map(str, rows)))

    return run


def updates(**habits):
    return Program(**habits).run(POINTS, LABELS)[1]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rate", [1, 0.5, 0.1])
def test_on_checkup_no_bug_ends_where_a_correct_program_could(form, rate):
    rate = 0.25 if (form, rate) == ("truncates", 1) else rate
    for tie in TIES:
        *_, epochs = Program(rate=rate, tie=tie, bug=form, epochs=50).run(POINTS, LABELS)
        assert not any(could_stop_at(w, POINTS, LABELS) for w in epochs)


def test_checkup_tells_the_ties_apart(cli):
    ends = [updates(tie=tie)[-1] for tie in TIES]
    assert len(set(map(tuple, ends))) == 3
    for tie, end in zip(TIES, ends):
        run = cli(f"run checkup --tie {tie} --json").report
        assert [*run["weights"], run["bias"]] == end


@pytest.mark.sweep
def test_a_sweep_passes_no_wrong_program_and_fails_no_right_one(cli):
    statuses, line = {}, f"diagnose checkup - --allow {','.join(CONVENTIONS.values())}"
    for is_right in (True, False):
        printouts = [drawn(seed, is_right)[2] for seed in range(120)]
        statuses[is_right] = [cli(line, text).status for text in printouts]
    assert 0 not in statuses[False]
    assert 1 not in statuses[True]
    assert statuses[True].count(0) >= 0.9 * 120
    assert statuses[False].count(1) >= 0.9 * 120


@pytest.mark.parametrize(("cause", "form"), EACH_FORM)
def test_each_bug_is_named_alone(diagnose, cause, form):
    rate = 0.5 if form == "truncates" else 1
    done = diagnose(updates(bug=form, rate=rate, epochs=20), f"--rate {rate} --json")
    assert (done.status, done.report["verdict"], done.report["causes"]) == (1, "bug", [cause])


@pytest.mark.parametrize(
    ("habits", "causes"),
    [
        ({"batch": True}, {"batch"}),
        ({"threshold": 0.5, "rate": 0.1}, {"threshold", "rate"}),
        ({"threshold": 4, "rate": 0.5}, {"threshold", "rate"}),
        ({"bias_rate": 1, "rate": 0.5}, {"bias-rate", "rate"}),
        ({"decays": "epoch"}, {"decaying-rate"}),
    ],
)
def test_each_other_rule_that_courses_teach_is_a_convention(diagnose, habits, causes):
    report = diagnose(updates(**habits)).report
    assert (report["verdict"], set(report["causes"])) == ("convention", causes)


def test_the_final_weights_alone_say_how_little_they_show(diagnose):
    last = updates()[-1:]
    assert diagnose(last).report["checked"] == "final"
    done = diagnose(last, "")
    assert done.status == 0
    assert "final weights can be copied" in " ".join(done.out.split())


def test_a_lone_row_that_only_a_free_start_explains_is_unchecked(diagnose):
    w = [3.7 * value + 0.01 * j for j, value in enumerate(updates()[-1])]
    assert could_stop_at(w, POINTS, LABELS)
    done = diagnose([w])
    assert (done.status, done.report["verdict"]) == (2, "unchecked")


def test_a_slip_is_told_what_changed_and_what_should_have(diagnose):
    rows = updates()
    rows[4:] = [[w1, w2, b + 3] for w1, w2, b in rows[4:]]
    said = " ".join(diagnose(rows, "").out.split())
    assert "The first 4 updates are right." in said
    assert "Only the change to the bias is wrong." in said
    assert "after every update" not in said


def test_the_figure_counts_the_points_that_their_line_gets_wrong(diagnose):
    rows = updates(bug="no-bias", epochs=10)
    w1, w2, b = rows[-1]
    wrong = sum(y * (w1 * x1 + w2 * x2 + b) <= 0 for (x1, x2), y in zip(POINTS, LABELS))
    assert diagnose(rows, "--figure f.svg").status == 1
    figure = Path("f.svg").read_text(encoding="utf-8")
    assert f"Yours, at the end: {wrong} of 10 misclassified" in figure
    assert "0 of 10 misclassified" in figure


def test_labels_of_0_and_1_are_the_same_data(cli, diagnose):
    cli("generate checkup --zero-one -o c.csv")
    labels = [line.split(",")[-1] for line in Path("c.csv").read_text().split()[1:]]
    assert labels == [str(int(y > 0)) for y in LABELS]
    assert diagnose(updates(), data="c.csv").report["verdict"] == "match"


@pytest.mark.parametrize("row", range(1, 9))
def test_leaving_out_a_middle_row_is_not_passed_as_another_order(diagnose, row):
    rows = updates(skipped=row)
    assert (diagnose(rows).status == 0) == (rows == updates())


def test_a_lone_row_that_could_be_a_random_start_is_not_failed(diagnose):
    for start in [0.84, 0.39, 0.78], [-1.04, -2.26, 0.2]:
        assert diagnose([start]).report["verdict"] == "unchecked"


def test_an_unknown_rule_that_ends_well_is_not_told_to_print_more(diagnose):
    rows = updates(bias_rate=2)
    assert could_stop_at(rows[-1], POINTS, LABELS)
    done = diagnose([f"@weights {w}" for w in [[0, 0, 0], *rows]], "")
    assert (done.status, "@weights" in done.out) == (2, False)
    assert "no rule that diagnose knows" in done.out
    assert "Expected" in done.out


def test_a_wrong_test_for_mistakes_is_not_called_a_label_mismatch(diagnose):
    w, rows = [0, 0, 0], []
    for (x1, x2), y in list(zip(POINTS, LABELS)) * 40:
        if y * (w[0] * x1 + w[1] * x2 + 2 * w[2]) <= 0:
            w = [w[0] + y * x1, w[1] + y * x2, w[2] + y]
            rows.append(w)
    assert "label-mismatch" not in diagnose(rows).report["causes"]


def test_a_bug_that_only_might_be_there_is_not_stated_as_fact(diagnose):
    said = " ".join(diagnose(updates(skipped=1), "").out.split())
    assert "Either it is correct, and: order:" in said
    assert "Or, instead: skips-row: row 2 is never visited" in said


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_rounding_is_named_when_it_could_change_the_count(diagnose, rate):
    rows = updates(rate=rate, tie="positive")
    differs = len(rows) != len(updates(tie="positive"))
    assert ("rounding can" in " ".join(diagnose(rows, "").out.split())) == differs == (rate == 0.1)
