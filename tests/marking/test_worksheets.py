import csv
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from perceptron_tui.marking.worksheets.exercises import check_setup, set_exercises
from perceptron_tui.marking.worksheets.sheets import key_sheet, question_sheet
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.support import InputError, finish
from tests.helpers import tool
from tests.systems import split

CLASS = [f"Student {number}" for number in range(1, 31)]
AWKWARD = [
    "=1+1",
    "@SUM(A1)",
    "../../up",
    "a/b",
    "a:b",
    "A B",
    "*bold* <b>x</b> [l](u) `c` | &amp;",
    r"\input{x} 100% $a_b^c$ #1 ~ {",
    "O'Neil-Ñandú, Zoë",
    "王伟",
    "Иванова",
    "محمد",
    "...",
    "𠀀" * 200,
]


def roster(names, path="roster.csv"):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([name] for name in names)
    return path


def files(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def text(path):
    return Path(path).read_text(encoding="utf-8")


def tables(sheet):
    """The cells of each Markdown table, without its heading."""
    found = [part.splitlines()[2:] for part in sheet.split("\n\n") if part.startswith("|")]
    return [[[c.strip() for c in line.split("|")[1:-1]] for line in lines] for lines in found]


def solve(sheet, number):
    """Works a question sheet as a student would, from its words alone, in this kind of number.

    Gives a line for each step: its row, its score, whether it updates, and the weights after it.
    """
    points, blank = tables(sheet)
    constant = [1] if "its score is w·(x, 1)" in sheet else []
    x = [[*map(number, cells[1:-1]), *constant] for cells in points]
    y = [int(cells[-1]) for cells in points]
    w = [number(part) for part in re.search(r"Start from w = \((.*?)\)", sheet)[1].split(",")]
    rate = number(re.search(r"η = ([\d.]*\d)", sheet)[1])
    margin = re.search(r"y·score ≤ ([\d.]*\d)", sheet)
    tie = re.search(r"A score of 0 (.*?)\.", sheet)[1]

    def score(row):
        return sum(a * b for a, b in zip(w[::-1], x[row][::-1]))  # not in the package's order

    def is_due(row):
        if margin:
            return y[row] * score(row) <= number(margin[1])
        if score(row) == 0:
            return tie in ("is a mistake", f"predicts {-y[row]:+}")
        return y[row] * score(row) < 0

    def added(rows):
        return [wj + rate * sum(y[row] * x[row][j] for row in rows) for j, wj in enumerate(w)]

    lines = []
    if "take the first that causes an update" in sheet:
        while due := [row for row in range(len(x)) if is_due(row)][:1]:
            before, w = score(due[0]), added(due)
            lines.append((due[0] + 1, before, True, w))
            assert len(lines) < len(blank)
        return lines
    size, is_batch = int(re.search(r"An epoch is (\d+)", sheet)[1]), "end of each epoch" in sheet
    for first in range(0, len(blank) - size, size):  # the last epoch must be spare
        waiting = []
        for step in range(first, first + size):
            row = int(blank[step][1]) - 1
            before = score(row)
            waiting += [row] if is_due(row) else []
            updates = bool(waiting) and (not is_batch or step == first + size - 1)
            if updates:
                w, waiting = added(waiting), []
            lines.append((row + 1, before, updates, w))
        if not any(line[2] for line in lines[first:]):
            return lines
    raise AssertionError("the blank table is too short")


@st.composite
def setups(draw):
    texts = {
        "seed": draw(st.integers(0, 2**63)),
        "n": draw(st.integers(4, 9)),
        "rate": draw(st.sampled_from(["1", "2", "0.5", "0.1", "0.3"])),
        "tie": draw(st.sampled_from(["mistake", "positive", "negative", "skip"])),
        "update_margin": draw(st.sampled_from(["0", "0", "0", "1", "0.3"])),
        "no_bias": draw(st.booleans()),
        "features": draw(st.sampled_from(["none", "none", "product"])),
    }
    orders = [{"order": order} for order in ("cyclic", "shuffle", "shuffle-once", "first")]
    texts |= draw(st.sampled_from([*orders, {"start_row": 3}, {"batch": True}]))
    if texts["tie"] == "skip" or draw(st.booleans()):
        size = 3 - texts["no_bias"] + (texts["features"] == "product")
        texts["init"] = ",".join(draw(st.permutations(["1", "-0.2", "0", "-1"]))[:size])
    return Setup("paper").with_texts(texts)


@pytest.mark.sweep
@settings(max_examples=settings().max_examples // 4)
@given(setups(), st.sampled_from([range(4, 7), range(3, 4), range(2, 9)]))
def test_the_question_sheet_alone_leads_to_the_key(setup, updates):
    check_setup(setup)
    try:
        exercises = finish(set_exercises(CLASS[:5], setup, updates))
    except InputError:
        reject()
    lengths = set()
    for exercise in exercises:
        sheet, key = question_sheet(exercise, updates, ".md"), key_sheet(exercise, ".md")
        lines = solve(sheet, Fraction)
        size, shown = len(lines[0][3]), tables(key)[0]
        assert lines == [
            (
                int(cells[1]),
                Fraction(cells[-size - 2 - setup.batch]),
                cells[-size - 1] == "yes",
                list(map(Fraction, cells[-size:])),
            )
            for cells in shown
        ]
        steps = [step for step, line in enumerate(lines, 1) if line[2]]
        answer = re.search(r"Answer: (\d+) updates, the last at step (\d+).*\((.*)\)", key)
        assert (int(answer[1]), int(answer[2])) == (len(steps), steps[-1])
        assert list(map(Fraction, answer[3].split(","))) == lines[-1][3]
        assert len(steps) in updates
        assert [line[2] for line in solve(sheet, float)] == [line[2] for line in lines]
        assert "≈" not in key
        lengths.add(len(lines))
    assert len(lengths) == 1 or setup.order == "first"


def test_a_class_gets_different_points_and_equal_work(cli):
    sheets = cli(f"worksheet {roster(CLASS)} -o out --json").report["sheets"]
    assert [sheet["name"] for sheet in sheets] == CLASS
    assert {sheet["updates"] for sheet in sheets} == {4, 5, 6}
    questions = [text(sheet["question"]) for sheet in sheets]
    assert {len(solve(question, int)) for question in questions} == {18}
    points = [frozenset((x1, x2) for _, x1, x2, _ in tables(q)[0]) for q in questions]
    assert len(set(points)) == 30 and set(map(len, points)) == {6}


@pytest.mark.parametrize("options", ["", "--order first", "--format tex"])
def test_only_the_name_and_points_differ_between_question_sheets(cli, options):
    rests = set()
    for sheet in cli(f"worksheet {roster(CLASS[:12])} -o out {options} --json").report["sheets"]:
        question = text(sheet["question"])
        assert split(sheet["command"])[3] not in question  # the seed would replay it
        rests.add(question[question.index("Convention") :])
    assert len(rests) == 1


def test_the_command_and_the_csv_agree_with_the_app(cli):
    options = "--rate 0.1 --init=-1,0.5,0 --order shuffle --tie negative --n 5"
    sheets = cli(f"worksheet {roster(CLASS[:4])} -o out {options} --json").report["sheets"]
    rows = list(csv.DictReader(text("out/answers.csv").splitlines()))
    assert len(rows) == 4
    for sheet, row in zip(sheets, rows):
        assert row["command"] == sheet["command"] and row["command"] in text(sheet["key"])
        assert row["sheet"] == Path(sheet["question"]).stem
        run = cli(row["command"].replace("perceptron-tui", "run") + " --json").report
        assert run["status"] == "converged" and run["rounding_step"] is None
        for field in ("updates", "steps"):
            assert run[field] == sheet[field] == int(row[field])
        exact = solve(text(sheet["question"]), Fraction)[-1][3]
        assert [Fraction(row[name]) for name in ("w1", "w2", "bias")] == exact
        assert [*sheet["weights"], sheet["bias"]] == list(map(float, exact))
        assert [*run["weights"], run["bias"]] == pytest.approx(exact)


def test_a_name_and_seed_give_the_same_exercise_in_every_release(cli):
    [sheet] = cli("worksheet - -o out --json", "Lee, Ann\n").report["sheets"]
    assert Path(sheet["question"]).name == "lee-ann-6ea79a99.md"
    assert sheet["command"] == "perceptron-tui paper --seed 162753477514"
    assert (sheet["weights"], sheet["bias"]) == ([-4, 3], 1)
    [other] = cli("worksheet - -o other --seed 1 --json", "Lee, Ann\n").report["sheets"]
    assert other["command"] != sheet["command"]


def test_adding_names_anywhere_changes_no_other_file(cli):
    cli(f"worksheet {roster(['a b', *CLASS[:5]])} -o few")
    cli(f"worksheet {roster(['a-b', *CLASS[7::-1], 'a b'])} -o more")
    few, more = files("few"), files("more")
    assert set(few.pop("answers.csv").splitlines()) < set(more.pop("answers.csv").splitlines())
    assert len(few) == 12 and few.items() < more.items()


def test_two_names_are_never_given_the_same_points(cli):
    done = cli(f"worksheet {roster(f'S{k}' for k in range(300))} -o out --n 2 --updates 1-2")
    assert done.status == 2 and "same points. Use a larger --n" in done.err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--updates 0", "--updates takes"),
        ("--updates 6-4", "rising range"),
        ("--n 1", "2 to 20 points"),
        ("--n 21", "2 to 20 points"),
        ("--tie skip", "Add a start"),
        ("--tie first", "many classes"),
        ("--init random", "long decimals"),
        ("--init 1,2", "needs 3"),
        ("--init 1,2,0.123456", "--init 0.123456 is too long"),
        ("--rate 0.33333", "--rate 0.33333 is too long"),
        ("--order random", "by chance"),
        ("--start-row 7", "past the last row"),
        ("--features poly:3", "room for 6 weights"),
        ("--add-feature 'exp(x1)'", "short, exact numbers"),
        ("--max-epochs=3", "--updates sets its length"),
        ("--kernel rbf", "plain perceptron"),
        ("--flip 0.1", "generates a few points"),
        ("--format pdf", "md or tex"),
        ("-o -", "name of a folder"),
        ("-o roster.csv", "Choose another folder"),
    ],
)
def test_what_cannot_work_is_refused_and_writes_nothing(cli, options, message):
    done = cli(f"worksheet {roster(CLASS[:2])} -o out {options}")
    assert done.status == 2 and message in done.err
    assert [path.name for path in Path().iterdir()] == ["roster.csv"]


def test_too_many_updates_are_refused_with_a_number_that_works(cli):
    done = cli(f"worksheet {roster(CLASS[:2])} -o out --updates 50")
    assert done.status == 2 and not Path("out").exists()
    nearest = re.search(r"--updates (\d+)", done.err)[1]
    sheets = cli(f"worksheet roster.csv -o out --updates {nearest} --json").report["sheets"]
    assert [sheet["updates"] for sheet in sheets] == [int(nearest)] * 2


@pytest.mark.parametrize(("rate", "has_ties"), [("0.5", True), ("0.1", False)])
def test_ties_come_only_where_floats_are_exact(cli, rate, has_ties):
    sheets = cli(f"worksheet {roster(CLASS)} -o out --rate {rate} --json").report["sheets"]
    later_lines = [line for s in sheets for line in solve(text(s["question"]), Fraction)[1:]]
    assert any(score == 0 for _, score, _, _ in later_lines) == has_ties


def test_every_setup_option_is_offered_or_refused_by_name(cli):
    offered = cli("worksheet --help-all").out.partition("options:")[2]
    for option in OPTIONS.values():
        if f"\n  {option.flag} " not in offered:
            assert f"{option.flag} does not apply" in cli(f"worksheet r -o out {option.flag}").err


def test_a_second_run_adds_sheets_and_names_those_left_over(cli):
    first = cli(f"worksheet {roster(CLASS[:2])} -o out --json").report["sheets"][0]
    second = cli(f"worksheet {roster(CLASS[1:3])} -o out --json").report
    assert second["stale"] == [first["key"], first["question"]]
    assert "earlier run" in second["notes"][-1]
    assert len(files("out")) == 7 and CLASS[0] not in text("out/answers.csv")


def test_sheets_that_may_have_been_handed_out_are_not_replaced(cli):
    cli(f"worksheet {roster(CLASS[1:3])} -o out")
    before = files("out")
    done = cli(f"worksheet {roster(CLASS[:3])} -o out --seed 1")
    assert done.status == 2 and "another folder" in done.err
    assert files("out") == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda _: "question,answer\n1,42\n",
        lambda _: "\0" * 200_000,
        lambda own: own.replace("\n", ",mark\n"),
        lambda own: own.replace(",command", ",mark,command").replace(
            ",perceptron", ",7,perceptron"
        ),
        lambda own: own + "Ask Sam about the resit\n",
    ],
)
def test_an_answers_file_with_someone_elses_work_is_not_replaced(cli, edit):
    cli(f"worksheet {roster(CLASS[:1])} -o out")
    Path("out/answers.csv").write_text(edit(text("out/answers.csv")), encoding="utf-8")
    before = files("out")
    done = cli(f"worksheet {roster(CLASS[:2])} -o out")
    assert done.status == 2 and "not written by worksheet" in done.err
    assert files("out") == before


@pytest.mark.parametrize("options", ["--notation threshold", "--notation bias-first", "--no-bias"])
def test_its_own_answers_are_replaced_whatever_their_columns(cli, options):
    for _ in range(2):
        assert cli(f"worksheet {roster(AWKWARD)} -o out {options}").status == 0


def test_the_roster_is_not_replaced_by_the_answers(cli):
    done = cli(f"worksheet {roster(CLASS[:2], 'answers.csv')} -o .")
    assert done.status == 2 and "is being read" in done.err
    assert list(files(".")) == ["answers.csv"]


def test_names_stay_text_in_markdown_csv_and_file_names(cli):
    sheets = cli(f"worksheet {roster(AWKWARD)} -o out --json").report["sheets"]
    written = {name.casefold() for name in files(".")} - {"roster.csv", "out/answers.csv"}
    assert len(written) == 2 * len(AWKWARD)
    assert all(re.fullmatch(r"out/(keys|questions)/\w[\w-]*\.md", name) for name in written)
    for name, sheet in zip(AWKWARD, sheets, strict=True):
        for path in (sheet["question"], sheet["key"]):
            [words] = MarkdownIt().parse(text(path))[4].children
            assert (words.type, words.content) == ("text", f"Name: {name}")
    names = [row["name"] for row in csv.DictReader(text("out/answers.csv").splitlines())]
    assert names == ["'=1+1", "'@SUM(A1)", *AWKWARD[2:]]


@pytest.mark.parametrize("options", ["", "--batch --rate 0.5 --add-feature 'x1^2' --n 9"])
def test_latex_compiles_whatever_the_names(cli, options):
    latin = "".join(map(chr, range(0xA1, 0x180)))
    names = [" ".join(AWKWARD[:-1]), latin[:120], latin[120:]]
    line = f"worksheet {roster(names)} --encoding utf-8 -o out --format tex {options} --json"
    report = cli(line).report
    assert "pdflatex lacks letters" in report["notes"][0]
    assert r"\~{N}and\'{u}" in text(report["sheets"][0]["question"])
    for path in (sheet[kind] for sheet in report["sheets"] for kind in ("question", "key")):
        done = subprocess.run(
            [tool("pdflatex"), "-halt-on-error", path],
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-600:]
