"""A doubt that changes the result is a question, and a plain table never gets one."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer

from perceptron_tui.setup.advice.suggestions import OptionNeeded
from perceptron_tui.support import InputError
from perceptron_tui.support.streams import Stream, uniforms
from tests.helpers import opened

DICE = np.random.default_rng(0)
BITS = DICE.integers(0, 2, (30, 8))
REALS = DICE.normal(size=(30, 2)).round(2)


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def read(text, options=""):
    Path("d.csv").write_text(text, encoding="utf-8")
    return opened(f"d.csv {options}").run.problem.train


def answers(text, options=""):
    """The options that are offered, each of which must open the file. None if it just opens."""
    try:
        read(text, options)
    except OptionNeeded as question:
        found = [answer.typed.replace('"', "") for answer in question.answers]
        for answer in found:
            read(text, f"{options} {answer}")
        return found
    return None


@pytest.mark.parametrize("header", ["", ",".join(f"V{j}" for j in range(8)) + "\n"])
def test_the_label_could_be_first_or_last(header):
    assert answers(header + csv(BITS)) == ["--label 8", "--label 1"]
    assert answers(header + csv(BITS[:19])) is None


def test_names_or_other_values_tell_the_ends_apart():
    assert answers("a,b,c,d,e,f,g,h\n" + csv(BITS)) is None
    assert answers(csv([*row[:-1], "pq"[row[-1]]] for row in BITS)) is None
    assert answers("a,b,c,d,e,f,g,h\n" + csv(["pq"[row[0]], *row[1:]] for row in BITS))


def test_a_flag_among_measurements_is_not_taken_for_the_label():
    assert answers(csv([a, i % 3 // 2, b] for i, (a, b) in enumerate(REALS))) == ["--label 2"]
    rows = ([i // 4 % 2, a, i % 3] for i, (a, _) in enumerate(REALS))
    assert answers(csv(rows)) == ["--label 3 --multiclass", "--label 1"]


@pytest.mark.parametrize("inputs", [1, 2, 3, 5, 6])
@pytest.mark.parametrize("gate", [min, max, lambda x: sum(x) % 2, lambda x: x[0]])
def test_a_truth_table_just_opens(inputs, gate):
    assert read(csv([*x, gate(x)] for x in itertools.product((0, 1), repeat=inputs))).dim == inputs


@settings(max_examples=60)
@given(st.integers(4, 12), st.integers(1, 2), st.data())
def test_a_few_points_typed_by_hand_just_open(rows, more, data):
    cell = st.lists(st.integers(-1, 3), min_size=more, max_size=more)
    points = [[i + 1, *data.draw(cell), i % 2] for i in range(rows)]
    assert read(csv(points)).points.tolist() == [point[:-1] for point in points]


TWO_LABELS = csv((i / 8, i / 4, i % 2, i // 3 % 2) for i in range(8))


@pytest.mark.parametrize("options", ["", "--label 4", "--label 3"])
def test_a_second_label(options):
    assert answers(TWO_LABELS, options)[0] == "--columns 1-2"


@pytest.mark.parametrize(("name", "is_asked"), [("class", True), ("y2", True), ("smoker", False)])
def test_a_heading_shows_a_second_label(name, is_asked):
    assert bool(answers(f"a,b,sick,{name}\n{TWO_LABELS}", "--label sick")) == is_asked


def test_an_input_that_is_the_label_in_other_words():
    text = "a,code7,b,kind\n" + csv(
        (a, 7 * (i % 3), b, "pqr"[i % 3]) for i, (a, b) in enumerate(REALS)
    )
    assert answers(text, "--multiclass") == ["--columns 1,3", "--columns 1-3"]
    Path("n.csv").write_text(csv([8, *row] for row in REALS))
    assert answers(csv([3, *row] for row in -REALS), "--negative-file n.csv")[0] == "--columns 2-3"


@pytest.mark.parametrize(
    ("name", "least", "most", "is_asked"),
    [
        ("area", 40_000, 90_000, False),
        ("price", 150_001, 900_000, False),
        ("patient", 100, 900, True),
        ("Matrikel", 7_100_000, 7_200_000, True),
        ("pupil", 501, 531, True),
        (None, 500, 4000, False),
        (None, 0, 60, True),
    ],
)
@pytest.mark.parametrize("arranged", [list, sorted])
def test_a_measurement_is_no_id(name, least, most, is_asked, arranged):
    values = arranged(np.random.default_rng(0).choice(range(least, most), 30, replace=False))
    text = f"{name},b,y\n" * bool(name) + csv((v, i / 4, i % 2) for i, v in enumerate(values))
    assert answers(text) == (["--columns 2", "--columns 1-2"] if is_asked else None)


@pytest.mark.parametrize(
    ("column", "example"),
    [
        ("00 01 10 11", "00"),
        ("0110 1001 ? 0011", "0110"),
        ("1101001 10010110 1111 11", "1101001"),
        ("1 10 100 1000", None),
        ("10 11 100 101", None),
        ("0 1 1 0", None),
        ("0110 1001 0012 0011", None),
    ],
)
def test_strings_of_bits(cli, column, example):
    found = re.search(r"such as (\d+)", cli("run -", csv(zip(column.split(), [0, 1, 1, 0]))).err)
    assert (found and found[1]) == example


def test_most_columns_are_words():
    text = "age,job,town,y\n" + csv(
        (a, "pq"[i % 2], "rst"[i % 3], i // 7 % 2) for i, (a, _) in enumerate(REALS)
    )
    assert answers(text) == ["--one-hot all", "--columns 1"]


def test_a_first_line_of_counts():
    text = "30,2,1\n" + csv([*row, i % 2] for i, row in enumerate(REALS))
    assert answers(text) == ["--skip-rows 0", "--skip-rows 1"]


def with_gaps(rows):
    cells = ([a, "?" if i < rows else b, i % 2] for i, (a, b) in enumerate(REALS))
    return "a,b,y\n" + csv(cells)


def test_gaps_may_cost_a_fifth_of_the_rows():
    assert read(with_gaps(6)).dropped_rows == 6
    assert answers(with_gaps(7)) == ["--missing fill", "--missing drop", "--columns 1"]
    Path("t.csv").write_text(with_gaps(7))
    assert answers(with_gaps(0), "--test t.csv") == ["--missing fill", "--missing drop"]


@pytest.mark.parametrize("words", ["", "--text t --columns 1-2"])
def test_gaps_are_filled_from_the_training_rows_alone(cli, words):
    x = np.where(DICE.random(REALS.shape) < 0.3, np.nan, REALS)
    Path("d.csv").write_text("a,b,t,y\n" + csv([*row, "hi", i % 2] for i, row in enumerate(x)))
    line = f"d.csv --missing fill {words}"
    is_test = np.isin(range(30), uniforms(0, Stream.SPLIT, 0, 30).argsort()[:9])
    theirs = SimpleImputer().fit(x[~is_test])
    cli(f"run {line} --save r.json")
    json.loads(Path("r.json").read_text(), parse_constant=pytest.fail)
    for data in (line, "r.json"):
        problem = opened(f"{data} --test-fraction 0.3").run.problem
        for part, rows in ((problem.train, ~is_test), (problem.test, is_test)):
            assert np.asarray(part.points)[:, -2:] == pytest.approx(theirs.transform(x[rows]))
    whole = SimpleImputer().fit_transform(x)
    assert np.asarray(opened(f"{line} --test d.csv").run.problem.test.points)[
        :, -2:
    ] == pytest.approx(whole)
    assert len(cli(f"run {line} --classify d.csv --json").report["classified"]) == 30


def test_a_missing_category_has_no_input():
    train = read("c,y\np,0\n?,1\nq,1\nr,0\n", "--missing fill")
    assert train.points.tolist() == [[1, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_the_app_offers_the_readings(app):
    Path("d.csv").write_text(with_gaps(9))
    user = app().press("d home enter").enter("d.csv")
    assert user.sees("9 of the 30 rows of d.csv have a missing value")
    assert user.press("1").state["data"]["rows"] == 30


@pytest.mark.parametrize(
    "text",
    [
        csv((f"P{i}", i % 5, i * 7 % 4) for i in range(24)).replace("P12", "\nP12"),
        csv((i % 5, i // 5) for i in range(25)),
        csv([*row, 255 * (i == 3), *row * 2] for i, row in enumerate(REALS)),
        "".join(f"{'oo XX oX Xo oo'[i % 5 :]} XXo oXX {'Xo' * i}\n" for i in range(12)),
        "X,Y\n" + csv(REALS),
    ],
    ids=["blocks", "coordinates", "a stray pixel", "pictures", "a continuous target"],
)
def test_nothing_senseless_is_offered(text):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert not re.search("--(label |multiclass|text|skip-rows)", str(refusal.value))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("temp °C", "cp1252"),
        ("it’s", "cp1252"),
        ("рост", "cp1251"),
        ("身高体重", "gbk"),
        ("größe", "utf-16"),
        ("größe", "utf-16-be"),
        ("größe", "utf-32"),
    ],
)
def test_encodings(name, encoding):
    Path("d.csv").write_text(f"{name},b,y\n" + with_gaps(0)[6:], encoding=encoding)
    for named in ("", f"--encoding {encoding}"):
        assert opened(f"d.csv {named}").run.problem.train.columns == (name, "b")


def test_words_in_any_script(app):
    train = read("text,y\nदिल दाल,1\n这本书 ok,0\n", "--text text")
    assert train.columns == ("ok", "दाल", "दिल", "书", "本", "这")
    user = app("d.csv --text text").press("r")
    assert user.sees("दिल") and user.sees("दाल")


def test_folders_within_folders(cli):
    for part, kind, number in itertools.product("12", ("junk", "keep"), "ab"):
        (folder := Path("mail", part, kind)).mkdir(parents=True, exist_ok=True)
        (folder / number).write_bytes(
            f"très {kind} ".encode() + b"\x81\0" * (number + part == "a1")
        )
        (folder / "desktop.ini").write_text("[x]")
    assert re.findall(r"--label \d", cli("run mail").err) == ["--label 1", "--label 2"]
    report = cli("run mail --label 2 --test mail/1 --json").report
    assert (report["data"]["rows"], report["data"]["classes"]) == (8, ["junk", "keep"])
    assert "très" in report["data"]["columns"] and report["test_accuracy"] == 1


def test_an_id_and_two_labels_before_a_text_with_commas():
    text = "".join(
        f"k{i} {'TF'[i % 2]} {'PN'[i // 3 % 2]} Room {i} was cold, and so w{i}\n" for i in range(12)
    )
    assert answers(text, "--text 4") == ["--label 3", "--label 2"]
    assert read(text, "--text 4 --label 3").texts[1] == "Room 1 was cold, and so w1"


def test_a_text_on_each_line_needs_a_file_for_each_class(cli):
    Path("a.txt").write_text(
        "".join(f"the plot{', and so' * (i % 3)} was quick w{i}\n" for i in range(12))
    )
    assert "--negative-file" in (said := cli("run a.txt").err) and "--skip-rows" not in said


def test_sorted_rows_that_do_not_converge_should_be_shuffled(cli):
    text = csv([*row, i // 15] for i, row in enumerate(REALS))
    assert "--order shuffle" in cli("run - --max-epochs 3", text).out
    assert "sorted" not in cli("run - --max-epochs 3 --order shuffle", text).out


def test_a_commented_header_may_have_spaces_in_its_names():
    assert read("# leaf length,leaf width,ripe\n1,2,0\n4,5,1\n").columns[0] == "leaf length"
    assert read("# made by me, at home, today\n1,2,0\n4,5,1\n").columns[0] == "x1"
