import re
import shlex
import textwrap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perceptron_tui import Perceptron
from perceptron_tui.cli.commands import COMMANDS
from perceptron_tui.setup.arguments import option_words
from perceptron_tui.setup.options import OPTIONS, Setup
from tests.helpers import labelled_points, rule_options

FIXTURES = Path(__file__).parent.parent / "fixtures"
RUN_FIELDS = """status steps updates updates_per_epoch last_update_row weights bias alpha errors
    accuracy test_accuracy separable radius margin bound hinge_bound cycle_length command"""


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("run xor", RUN_FIELDS),
        ("xor --headless", RUN_FIELDS),
        (
            "analyze xor",
            "separable radius margin bound separator support_rows witness min_slack fewest_errors",
        ),
        ("trials and --trials 2", "trials converged updates error_in error_out"),
        ("compare and", "learners"),
    ],
)
def test_released_json_fields_are_there(cli, line, fields):
    report = cli(f"{line} --json").report
    assert set(fields.split()) <= set(report)
    assert {"rows", "columns", "positives", "dropped_rows", "notes", "fingerprint"} <= set(
        report["data"]
    )


def test_the_version(cli):
    done = cli("--version")
    assert (done.status, done.out) == (0, "perceptron-tui 2.0.0\n")


def test_xor_by_hand(cli):
    run, analysis = cli("run xor --json").report, cli("analyze xor --json").report
    assert (run["status"], run["cycle_length"], run["bound"]) == ("limit", 4, None)
    assert analysis["witness"] == {
        "rows": [1, 2, 3, 4],
        "coefficients": pytest.approx([0.25] * 4),
        "rivals": None,
        "class": None,
    }
    assert (analysis["min_slack"], analysis["fewest_errors"]) == (pytest.approx(4), 1)


@settings(max_examples=30)
@given(
    labelled_points(dims=(2, 3), rows=(3, 10)),
    rule_options,
    st.sampled_from(["last", "pocket", "averaged", "voted"]),
    st.sampled_from(["none", "product"]),
)
def test_the_app_the_command_and_the_api_agree(cli, data, options, predictor, features):
    x, y = data
    assume(len(set(y)) == 2)
    options |= {"predictor": predictor, "features": features, "max_epochs": 6}
    np.savetxt("d.csv", np.column_stack([x, y]), delimiter=",")
    setup = shlex.join(["d.csv", *option_words(Setup(**options).texts())])
    run = cli(f"run {setup} --json").report
    app = cli(f"{setup} --headless --keys 'n n b r' --json").report
    if app["status"] == "paused":  # r stopped at a cycle
        app = cli(f"{setup} --headless --keys 'n n b r r' --json").report
    assert {field: app[field] for field in run} == run
    model = Perceptron(**options).fit(x, y)
    assert (model.status, model.steps) == (run["status"], run["steps"])
    # `predict` gives a tie to the negative class, where the app may count it as wrong.
    is_a_right_tie = (model.decision_function(x) == 0) & (y < 0)
    lucky = is_a_right_tie.mean() * (options["tie"] in ("mistake", "skip"))
    assert model.score(x, y) == pytest.approx(run["accuracy"] + lucky)
    if predictor != "voted":
        assert model.w.tolist() == run["weights"] + [run["bias"]] * (not options["no_bias"])


def test_the_reported_command_repeats_the_run(cli):
    Path("-my data's.csv").write_text("a b,c,y\n1,2,-1\n3,1,1\n0,5,-1\n")
    setup = """"./-my data's.csv" --columns "a b,c" --positive -1"""
    setup += " --init -1,0,0.5,2 --add-feature -x1^2"
    first = cli(f"run {setup} --json").report
    assert cli(first["command"].removeprefix("perceptron-tui ") + " --json").report == first
    assert cli("run - --json", "1,1\n2,0\n").report["command"] is None


@pytest.mark.parametrize("name", ["line --dim 3", "penguins", "worst-case"])
def test_generated_files_read_back_as_the_same_data(cli, name):
    assert cli(f"generate {name} -o d.csv").status == 0
    saved, built_in = (cli(f"analyze {data} --json").report["data"] for data in ("d.csv", name))
    assert saved["fingerprint"] == built_in["fingerprint"]


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("run blobs --plot", "Mistakes: 9 of"),
        ("run xor", "With --features product the data are separable"),
        ("run and --rate 0.1 --arithmetic float", "row 3 only by rounding"),
        ("run xor --tie skip", "never updates on 0"),
        ("run and --no-bias", "for ever. It reached its limit"),
        ("run moons --max-epochs 5", "limit of 5 epochs"),
        ("run worst-case", "At k = 8: 8 ≤ 8 ≤ 8 ≤ 8. w is 0°"),
        ("run blobs --predictor voted", "the last weights get every point right"),
        ("analyze and --no-bias", "Row 1 is all zeros"),
        ("run penguins", "--standardize"),
        ("run spiral --kernel rbf --test-fraction 0.2 --plot", "says +1"),
        ("analyze two-blobs", "30, 60 and 72"),
        ("analyze overlapping-blobs", "Every line misclassifies at least 10 points"),
        ("analyze circles --features product", "NP-hard"),
        ("datasets", "worst-case"),
        ("lesson", "XOR and the lift"),
        ("compare moons --max-epochs 3", "least slack"),
        ("trials blobs --trials 20", "Trials by updates"),
        ("hoeffding --n 20 --sweep --test-sets 50", "VC bound"),
        *((f"{name} --help", "examples:") for name in ("", *COMMANDS)),
    ],
)
def test_text_output_says_what_matters_and_can_be_ascii(cli, line, phrase):
    done, plain = cli(line), cli(f"{line} --ascii")
    assert (done.status, done.err) == (0, "")
    assert phrase in done.out
    assert plain.out.isascii()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run nowhere.csv", "no file nowhere.csv"),
        ("run .", "is a folder"),
        ("run", "DATA"),
        ("rnu xor", "Did you mean run"),
        ("run xor --oder shuffle", "Did you mean --order"),
        ("run xor --rate 0", "--rate takes a number above 0"),
        ("run xor --rate nan", "--rate takes"),
        ("run xor --start-row 9", "1 to 4"),
        ("run xor --test-fraction 0.01", "none to test"),
        ("run xor --trace t.pdf", r"\.csv, \.md or \.tex"),
        ("run xor --save no/run.json", "folder that exists"),
        ("trials xor --trials 0", "^perceptron-tui: --trials takes"),
        ("xor", "needs a terminal"),
        ("xor --keys n", "--headless"),
        ("xor --headless --size 80", "--size takes"),
        ("xor --headless --keys nn", "Separate keys"),
        ("xor --headless --view up", "--view takes"),
        ("lesson nine --headless", "no lesson"),
        ("lesson --check", "needs a lesson"),
        ("run xor --updates-only", "Add --trace"),
        ("run xor --save run.csv", r"would hold JSON\. End its name in \.json"),
        ("generate xor -o xor.xlsx", "would hold CSV"),
        ("trials xor --csv trials.json", "would hold CSV"),
        ("hoeffding --n 50 --confidence 0.9", "both set N"),
    ],
)
def test_bad_usage_gets_one_message_and_status_2(cli, line, message):
    done = cli(line)
    assert (done.status, done.out) == (2, "")
    assert re.search(message, done.err)


def test_output_never_replaces_its_own_input(cli):
    Path("d.csv").write_text("1,1\n2,0\n")
    assert cli("run d.csv --trace ./d.csv").status == 2
    assert Path("d.csv").read_text() == "1,1\n2,0\n"


@pytest.mark.parametrize(
    "command", ["run -", "run - --plot", "- --headless", "- --headless --keys i"]
)
def test_names_show_as_text(cli, command):
    done = cli(command, "a,b,[red]y\x1b[2J\n1,2,[/b]\n3,1,no\n")
    assert "[red]y\\x1b[2J" in done.out
    assert "\x1b" not in done.out


def test_a_script_of_format_1_passes(cli):
    assert cli(f"xor --headless --script '{FIXTURES}/script-v1.txt'").status == 0
    assert Path("xor.svg").read_text(encoding="utf-8").startswith("<svg")


def test_a_failed_expectation_gives_its_line_and_both_values(cli):
    Path("s.txt").write_text("press f n\n\nexpect updates >= bound\n")
    done = cli("xor --headless --script s.txt")
    assert done.status == 1
    assert done.err == "s.txt, line 3: expected updates >= bound (which is 4.0), but updates is 1\n"


def test_a_given_n_claims_no_confidence(cli):
    assert cli("hoeffding --n 50 --test-sets 5 --json").report["confidence"] is None


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_short_and_help_all_has_the_rest(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    short, full = (cli(f"{command} {flag}").out for flag in ("--help", "--help-all"))
    assert len(short.splitlines()) <= 45
    assert max(map(len, short.splitlines())) <= 80
    assert "--help-all" in short
    assert cli(f"{command} -h").out == short
    flags = re.findall(r"^  (--?[a-z-]+)", short, re.M)
    assert len(flags) >= 3
    assert all(re.search(rf" {flag}\b", full) for flag in flags)
    if "DATA" in short.splitlines()[0]:
        assert all(f"\n  {option.flag}" in full for option in OPTIONS.values())


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("run digits --predictor averaged --max-epochs 2", "--json has all 640 numbers"),
        ("run line --dim 60", "--json has all 60 numbers"),
        ("run iris --one-vs-rest --max-epochs 5", "Weights of virginica"),
        ("run seven-blobs", "Bias"),
        ("analyze line --dim 60", "--json has all 61 numbers"),
        ("analyze overlapping-blobs", "3 of 33 rows. --json has them all"),
        ("analyze iris --multiclass", "rival"),
        ("trials line --trials 10", "Trials by E_out"),
    ],
)
def test_a_summary_fits_a_screen_and_says_where_the_rest_is(cli, line, rest, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = cli(line).out
    assert sum(len(textwrap.wrap(text, 80)) or 1 for text in printed.splitlines()) <= 24
    assert rest in printed


def test_compare_ends_with_its_summary(cli):
    last_screen = "\n".join(cli("compare seven-blobs --max-epochs 5").out.splitlines()[-20:])
    assert "seven-blobs · 100 points" in last_screen
    assert "test error" in last_screen


def test_a_printed_history_fits_the_width_and_its_file_keeps_every_column(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    *_, header, first, second, note = cli("run digits --max-epochs 2 --history -").out.splitlines()
    assert max(map(len, (header, first, second, note))) <= 80
    left_out = 654 - len(first.split())
    assert note == f"This leaves out {left_out} columns. --history FILE.csv writes them all."
    cli("run digits --max-epochs 2 --history h.csv")
    assert len(Path("h.csv").read_text().splitlines()[0].split(",")) == 654
