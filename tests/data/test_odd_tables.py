"""Odd tables are not misread."""

from pathlib import Path

import openpyxl
import pytest

from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.marking.roster import read_roster
from perceptron_tui.support import InputError
from tests.helpers import opened


def read(text, options=""):
    Path("d.csv").write_text(text, encoding="utf-8")
    return opened(f"d.csv {options}").run.problem.train


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def note_on(dataset, phrase):
    return next((note for note in dataset.notes if phrase in note), None)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (csv((f"{i:0400b}"[::-1], i % 2) for i in range(4)), "", "strings of bits"),
        ("a,b,y,a,b,y\n3,3,1,1,1,0\n4,3,1,0,1,0\n", "--label 3", "side by side"),
        ("a,b,,A,B\n3,3,,1,1\n4,3,,0,1\n5,5,,,\n", "", "side by side"),
        ("2 3\n3 4\n4 3.5\n\n0 1\n1 0\n-1 0.5\n", "", "2 blocks, and the second begins at line 5"),
        ("1,2,0\n2,3,1\n3,1,1\na,b,y\n", "", "line 4: .* sorted"),
        ("1,2,p\n2,3,q\n3,1,q\na,b,y\n", "--label 3 --columns 1,2", "line 4: .* sorted"),
        ("1,2,p\n2,3,q\n3,1,q\na,b,y\n", "--label 3 --columns 1 --multiclass", "line 4: "),
        ("a,p\nb,q\n" * 6 + "shape,y\n", "--multiclass", "line 13: .* sorted"),
        ("0,5,2,0\n1,2,3,1\n2,3,1,1\n,a,b,y\n", "--label 4 --columns 2,3", "line 4: .* sorted"),
        ("1,2,p\n2,3,q\n3,1,q\n0,1,label\n", "--positive p", "line 4: .* sorted"),
        ("n,a,b,a,b\n1,1,0,3,1\n2,2,1,4,0\n3,1,1,5,1\n", "", "side by side"),
        ("a,y,a.1,y.1\n3,1,1,0\n4,1,0,0\n", "--label y.1", "side by side"),
        ("1.5,(2.5),1\n(1.5),3.5,1\n2.5,(0.5),0\n", "", r'"\(.\.5\)" is not a number'),
        ("#DIV/0!,2.5,1\n2,3,1\n3,1,0\n4,2,0\n", "", 'line 1, column 1: "#DIV/0!" is not'),
        ("about 2,2.5,p\n2,3,p\n3,1,q\n4,2,q\n", "", 'line 1, column 1: "about 2" is not'),
        ("1,2,1\n2,3,1\n(1.5),(0.5),(1)\n4,2,0\n", "", "line 3, .* is not a number"),
    ],
    ids=range(16),
)
def test_a_refusal_names_the_real_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, options)


def test_a_name_may_recur_in_a_table_of_points():
    assert read("a,b,a,b,y\n1,2,3,4,0\n2,3,4,5,1\n").dim == 4
    assert read("a,y,a,y\n1,0,3,4\n2,1,4,5\n", "--columns 1 --label 2").dim == 1


def test_a_line_break_in_a_name_is_a_space():
    dataset = read('"petal \nlength",y\n1,"sea\nbird"\n2,moth\n3,sea bird\n')
    assert (dataset.columns, dataset.classes) == (("petal length",), ("moth", "sea bird"))
    assert read('a "petal\nlength" y\n1 2 0\n2 3 1\n').columns == ("a", "petal length")
    assert len(read('"the\ntext",y\ngood,1\nbad,0\n', "--text 'the text'")) == 2
    book = openpyxl.Workbook()
    for row in [("petal\nlength", "y"), (1.5, 0), (2.5, 1)]:
        book.active.append(row)
    book.save("d.xlsx")
    assert opened("d.xlsx").run.problem.train.columns == ("petal length",)
    Path("r.csv").write_text('Name,ID\n"Ann\nLee",1\nBo Wu,2\n')
    assert read_roster("r.csv", None, ReadOptions()).names == ["Ann Lee", "Bo Wu"]


@pytest.mark.parametrize(
    ("above", "below"), [("```\n", "```\n"), ("sep=,\n", ""), ("# Exported: today\n\n", "")]
)
@pytest.mark.parametrize(
    ("table", "column"),
    [
        *(("text,y\nso good,1\nso bad,0\ngood,1\n", column) for column in ("text", "1")),
        ("so good\t1\nso bad\t0\ngood\t1\n", "1"),
    ],
)
def test_a_title_above_texts_is_skipped_with_a_note(above, below, table, column):
    dataset = read(above + table + below, f"--text {column}")
    assert dataset.texts == ["so good", "so bad", "good"]
    assert note_on(dataset, "Skipped line 1")


def test_a_short_first_text_is_no_title():
    assert read(",ham\nok,spam\nfine,ham\nwin,spam\n", "--text 1").texts[:2] == ["", "ok"]
    texts = ["hi", "ok, go", *(f"yes {i}, no {i // 2}" for i in range(20))]
    lines = (f"{'pq'[i % 2]}\t{text}\n" for i, text in enumerate(texts))
    assert read("".join(lines), "--text 2").texts == texts
    assert len(read("Report,\n,\ntext,kind\nok,p\nno,q\nso,p\n", "--text 1")) == 3


def test_a_text_of_two_lines_between_tabs_may_be_named_by_number():
    text = 'id\ttext\ty\n1\t"so\ngood"\t1\n2\tbad\t0\n3\tfine\t1\n'
    assert read(text, "--text 2").texts == ["so\ngood", "bad", "fine"]


def test_colour_codes_do_not_turn_a_file_into_utf_16():
    Path("r.csv").write_text("Name\n\x1b[32mZoë\x1b[0m\nBo Wu\nAl\n", encoding="utf-8")
    assert read_roster("r.csv", None, ReadOptions()).names[1:] == ["Bo Wu", "Al"]


@pytest.mark.filterwarnings("error")
def test_an_infinite_cell_is_refused_without_a_warning_from_numpy():
    with pytest.raises(InputError, match="line 2, column 1: the value is infinite"):
        read("4,2,1\ninf,3,1\n3,1,0\n4,2,0\n5,1,1\n")
