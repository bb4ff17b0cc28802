import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import example, given, settings
from hypothesis import strategies as st

from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.tables.choice import Choice, ChoiceNeeded
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.matching import extract_like
from perceptron_tui.data.tables.selection import select
from perceptron_tui.support import InputError, limits

CLEAN = "a,b,kind\n1.5,2,yes\n-0.25,1000,no\n3,-4.5,yes\n"
POINTS, LABELS = [[1.5, 2], [-0.25, 1000], [3, -4.5]], [1, -1, 1]


def read(content, options=None, **choice):
    table = read_table(
        content if isinstance(content, bytes) else content.encode(),
        "file",
        options or ReadOptions(),
    )
    return extract(table, select(table, Choice(**choice)))


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


ROWS = [["a", "b", "kind"], [1.5, 2, "yes"], [-0.25, 1000, "no"], [3, -4.5, "yes"]]
ARFF = "% about\n@RELATION r\n@attribute 'a' real\n@attribute b NUMERIC\n@attribute k { no, yes }\n"
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "mixed whitespace": "  1.5 2\t1\n-0.25  1000\t-1\n 3 -4.5 \t 1",
    "spaces after commas": CLEAN.replace(",", ", "),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.replace("a,", "größe,").encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "quoted": '"a, cm","b\nmm","kind"\n"1.5","2","yes"\n"-0.25","1,000","no"\n"3","-4.5","yes"',
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'a,b,kind\n"1,5",2,yes\n"-0,25",1000,no\n3,"-4,5",yes\n',
    "Unicode minus": CLEAN.replace("-", "−"),
    "scientific": "1.5e0,2E+00,1\n-2.5e-1,1e3,-1\n3.,-.45e1,+1\n",
    "comments": "# made today\n% twice\n" + CLEAN.replace("no\n", "no # odd\n// gap\n"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},,\n" for line in CLEAN.split()),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("s\n", "s,\n").replace("o\n", "o,\n"),
    "title": "Lab 3 results\n\n" + CLEAN,
    "padded title": "Lab 3,,\n" + CLEAN,
    "title as wide as the table": "Results of lab\n" + CLEAN.replace(",", " "),
    "title one word short of the table": "Homework data\n1.5 2 1\n-0.25 1000 0\n3 -4.5 1\n",
    "title with a comma": "Homework 1, Fall 2024\n" + CLEAN.partition("\n")[2],
    "units row": CLEAN.replace("kind\n", "kind\ncm,mm,\n"),
    "full row of units": CLEAN.replace("kind\n", "kind\ncm,(kg),y/n\n"),
    "Markdown": "|a|b|kind|\n|---|--:|---|\n|1.5|2|yes|\n|-0.25|1000|no|\n|3|-4.5|yes|\n",
    "pandas' numbered inputs": CLEAN.replace("a,b,kind", "0,1,label"),
    "the same, with its index": ",0,1,label\n0,1.5,2,yes\n1,-0.25,1000,no\n2,3,-4.5,yes\n",
    "a column headed #": "#\ta\tb\tk\n1\t1.5\t2\t1\n2\t-0.25\t1000\t0\n3\t3\t-4.5\t1\n",
    "no header": CLEAN.partition("\n")[2],
    "pandas' numbered header": "0,1,2\n1.5,2,1\n-0.25,1000,0\n3,-4.5,1\n",
    "labels in other cases": CLEAN.replace("2,yes", "2, YES "),
    "plus and minus": CLEAN.replace("yes", "+").replace("no", "-"),
    "label first": "kind,a,b\nyes,1.5,2\nno,-0.25,1000\nyes,3,-4.5\n",
    "R's row names": '"","a","b","k"\n"1",1.5,2,1\n"2",-0.25,1000,0\n"3",3,-4.5,1\n',
    "R's write.table": '"a" "b" "k"\n"1" 1.5 2 1\n"2" -0.25 1000 0\n"3" 3 -4.5 1\n',
    "id and text columns": "id,who,a,b,k\n7,Al B,1.5,2,1\n8,Bo,-0.25,1000,0\n9,Cy,3,-4.5,1\n",
    "LIBSVM": "+1 1:1.5 2:2 \n-1 1:-0.25 2:1000 # note\n+1 2:-4.5 1:3\n",
    "ARFF": ARFF + "@data\n1.5,2,yes\n-0.25, 1000,'no'\n3,-4.5,yes\n",
    "sparse ARFF": ARFF + "@DATA\n{0 1.5,1 2,2 yes}\n{0 -0.25, 1 1000}\n{0 3,1 -4.5,2 yes}\n",
    "ARFF with weights and remarks": ARFF + "@data\n1.5,2,yes,{2}\n-0.25 1000 no % odd\n3,-4.5,yes",
    "tuples": "((1.5, 2), +1)\n((-0.25, 1000), -1)\n((3, -4.5), +1)\n",
    "single quotes": "'1.5','2','1'\n'-0.25','1000','0'\n'3','-4.5','1'\n",
    "a row of dashes": CLEAN.replace("kind\n", "kind\n-,-,-\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "npy": saved(np.save, np.column_stack([POINTS, LABELS])),
    "npz": saved(np.savez, y=["yes", "no", "yes"], x=POINTS),
    "compressed npz": saved(np.savez_compressed, POINTS, np.array([LABELS]) > 0),
    "whole lines in quotes": "".join(f'"{line}"\n' for line in CLEAN.split()),
    "numpy's header": "# " + CLEAN,
    "a title with a time": "Exported 14:05\n" + CLEAN,
    "percentages": "a,b,kind\n150%,2,yes\n-25%,1000,no\n300 %,-4.5,yes\n",
    "two spellings of é": CLEAN.replace("2,yes", "2,é").replace("yes", "e\u0301"),
    "xlsx": workbook(ROWS),
    "xlsx with a title, a margin and a cover": workbook(
        [["Cover"]], [["Lab 3"], [], *([None, *row] for row in ROWS)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_points(form):
    dataset = read(FORMS[form])
    assert (dataset.points.tolist(), dataset.labels.tolist()) == (POINTS, LABELS)


@pytest.mark.parametrize("missing", ["", "NA", "NaN", "?", " n/a "])
def test_a_missing_value_drops_its_row_only_if_the_column_is_used(missing):
    text = CLEAN + f"7,{missing},no\n"
    assert (len(read(text)), read(text).dropped_rows) == (3, 1)
    assert "on line 5" in read(text).notes[-1]
    assert (len(read(text, columns="a")), read(text, columns="a").dropped_rows) == (4, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,y\n", "one line, with no number"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"PK\x03\x04junk", "not a readable workbook"),
        ("1,2,yes\n3,4,yes\n", "one class"),
        ("1\n2\n", "one column"),
        (CLEAN + "1,inf,no\n", r"line 5, column 2 \(b\).*infinite"),
        (CLEAN + "1,1e999,no\n", "infinite"),
        (CLEAN + "1,2\n", "line 5: 2 fields where 3"),
        (CLEAN + "1,2,no,4\n", "line 5: 4 fields where 3"),
        ("1,2\n1,2,1\n3,4,0\n5,6,0\n", "line 1: 2 fields"),
        (CLEAN + "\n1,1.O,no\n", r'line 6, column 2 \(b\): "1.O"'),
        (CLEAN + "1,1_0,no\n", '"1_0"'),
        ("1.O,2,1\n3,4,0\n5,6,0\n", 'line 1, column 1: "1.O"'),
        ("a,b,y\nten,2,1\n3,4,0\n5,6,0\n", 'line 2, column 1.*"ten"'),
        ("a,b,y\n1,0,1\n2,1,O\n3,0,0\n4,1,0\n", 'line 3, column 3.*"O"'),
        (CLEAN + '1,2,"no\n3,4,yes\n5,6,no\n', "line 5.*quote"),
        ("a\tb\ty\n1,234\t2\t1\n5\t6\t0\n", "line 2: 1,234 could be"),
        ("a,b,y\n1,5,2,5,1\n-3,2,0,7,-1\n", "3 names stand above rows of 5"),
        ("h (m),w (kg),y\n1,75,70,5,1\n1,6,55,2,0\n", "3 names stand above rows of 5"),
        ("h,y\n1,75,1\n1,6,0\n", "2 names stand above rows of 3"),
        ("who,a,y\nAl,absent,no\nBo,6,yes\nCy,3,no\nDi,8,yes\n", 'line 2, column 2.*"absent"'),
        ("who,a,b,y\nAl,-,-,no\nBo,6,1,yes\nCy,3,2,no\n", 'line 2, column 2.*"-"'),
        ("h,y\n" + "".join(f"{h},{int(h > 9)}\n" for h in range(1, 21)), "looks like an id"),
        ("1 1:2 1000000000:1\n-1 1:3\n", "limit of 2,000,000 columns"),
        ("1 1:2\n-1 1:3.O\n", 'line 2: "1:3.O"'),
        ("@relation r\n@attribute a real\n", "@data"),
    ],
)
def test_a_fault_is_named_and_located(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr("perceptron_tui.support.files.reading.MAX_BYTES", 2**20)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(InputError, match="once unpacked, is over the limit"):
        read(file.getvalue())


@pytest.mark.parametrize("row", ["1,2,1\n3,4,0\n", "1,2,yes\n3,4,no\n"])
def test_rows_past_the_limit_are_refused(monkeypatch, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(read(row * 5)) == 10
    with pytest.raises(InputError, match="limit of 10 rows"):
        read(row * 6)


def test_text_far_down_a_long_file_keeps_its_place():
    with pytest.raises(InputError, match='line 150001, column 2: "x"'):
        read("1,2,a\n3,4,b\n" * 75_000 + "5,x,a\n")


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["1", "2.5", "300", "NA", "1.O", "", "5%", "-1"]), max_size=14),
    st.sampled_from(",;\t"),
)
def test_a_block_with_text_among_clean_ones_is_read_as_it_is_in_a_short_file(cells, separator):
    rows = [["1.5", "2", "0"]] * 4 + [[cell, "7", "1"] for cell in cells]
    content = "\n".join(map(separator.join, rows)).encode()
    whole = read_table(content, "file")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("perceptron_tui.data.formats.delimited.CELLS_AT_ONCE", 6)
        in_blocks = read_table(content, "file")
    np.testing.assert_equal(in_blocks.lines, whole.lines)
    for ours, theirs in zip(in_blocks.columns, whole.columns, strict=True):
        np.testing.assert_equal((ours.values, ours.words), (theirs.values, theirs.words))


ODD_CELLS = ["1", "NA", "1.O", "", " é ", "3+", '"p"', '"1,5"', "1,5", '"p', 'q"', '"p\nq"']


@given(
    st.lists(st.lists(st.sampled_from(["2.5", "300", "yes"]), min_size=3, max_size=3), max_size=9),
    st.lists(
        st.tuples(st.integers(0, 9), st.lists(st.sampled_from(ODD_CELLS), max_size=4)), max_size=2
    ),
    st.sampled_from(",;\t "),
)
def test_blocks_give_the_same_table_or_error_as_one_pass(rows, odd_rows, separator):
    rows = [["1.5", "2", "yes"]] * 3 + rows
    for place, cells in odd_rows:
        rows.insert(place, cells)

    def outcome():
        try:
            table = read_table("\n".join(map(separator.join, rows)).encode(), "file")
        except InputError as error:
            return str(error)
        return table.lines, table.notes, [(c.header, c.values, c.words) for c in table.columns]

    whole = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("perceptron_tui.data.formats.delimited.CELLS_AT_ONCE", 6)
        np.testing.assert_equal(outcome(), whole)


THREE = "kind,a,b,sex\nx,1,2,m\ny,3,4,f\nz,5,7,m\nx,2,9,f\n".replace(",sex", ",sex,year")
THREE = THREE.replace("m\n", "m,2007\n").replace("f\n", "f,2008\n") + "y,0,1,m,2009\n"


def test_doubt_about_the_label_lists_the_candidates():
    with pytest.raises(ChoiceNeeded, match=r"--label.*kind.*sex.*year"):
        read(THREE)


@pytest.mark.parametrize("minus_one", ["(1)", "1-"])
def test_a_label_of_minus_one_is_negative_however_it_is_written(minus_one):
    text = f"0.5,2,1\n1.5,3,{minus_one}\n2.5,4,1\n3.5,7,{minus_one}\n"
    assert read(text).labels.tolist() == [1, -1, 1, -1]


def test_classes_can_be_one_against_the_rest_or_two_of_many():
    assert read(THREE, label="kind", positive="X,z").labels.tolist() == [1, -1, 1, 1, -1]
    assert read(THREE, label="1", positive="x", negative="y").labels.tolist() == [1, -1, 1, -1]
    assert read(THREE, label="kind", negative="x").labels.tolist() == [-1, 1, 1, -1, 1]


def test_columns_are_chosen_by_name_number_or_range():
    assert read(THREE, label="sex", columns="5,2-3").columns == ("year", "a", "b")
    with pytest.raises(InputError, match="Did you mean year"):
        read(THREE, label="sex", columns="yaer")
    with pytest.raises(InputError, match="includes the label"):
        read(THREE, label="sex", columns="2-4")


@pytest.mark.parametrize(("rows", "kept"), [(19, True), (20, False)])
def test_a_counting_column_is_an_id_from_twenty_rows(rows, kept):
    dataset = read("".join(f"{i},{i * 7 % 5}.5,{i % 2}\n" for i in range(rows)))
    assert dataset.dim == 1 + kept
    assert ("Left out column 1" in dataset.notes[-1]) != kept


PIECES = [*",;|\t \"\n\r#:-.e{}'", "1", "0", "2.5", "a", "NA", "1:", "inf", "\0", "é", "\n1,2,1\n"]
PIECES += [" # ", "%", "{1}", "TRUE", "\x1f\x8b", "\x93NUMPY", "?", "b\n", "\t\t"]
PIECES += ["@relation r\n", "@attribute a real\n", "@attribute b {x,y}\n", "@data\n"]


@given(
    st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.builds(ReadOptions, skip_rows=st.none() | st.integers(0, 3), transpose=st.booleans()),
    st.sampled_from([None, "all", "1"]),
)
def test_any_input_gives_a_dataset_or_a_clear_error(content, options, one_hot):
    assert_sound_or_refused(content, options=options, one_hot=one_hot)


MAT = saved(scipy.io.savemat, {"X": POINTS, "y": LABELS})


def test_matlab_gives_the_same_points():
    assert (read(MAT).points.tolist(), read(MAT).labels.tolist()) == (POINTS, LABELS)


@settings(max_examples=8)
@given(st.integers(128, len(MAT) - 1), st.binary(min_size=1, max_size=1))
@example(176, b"\xf0")  # an unknown type of number, which crashes scipy
def test_any_damage_to_a_mat_file_gives_a_dataset_or_a_clear_error(at, byte):
    assert_sound_or_refused(MAT[:at] + byte + MAT[at + 1 :])


@given(st.sampled_from(list(FORMS.values())), st.data())
def test_any_damage_to_a_good_file_gives_a_dataset_or_a_clear_error(content, data):
    content = content if isinstance(content, bytes) else content.encode()
    at, cut = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 9))
    patch = data.draw(st.sampled_from(PIECES)).encode()
    assert_sound_or_refused(content[:at] + patch + content[at + cut :])


def assert_sound_or_refused(content, **how):
    try:
        dataset = read(content, **how)
    except InputError as error:
        assert str(error).replace("\n", "").isprintable()
    else:
        assert np.isfinite(dataset.points).all()
        assert set(dataset.labels) == {-1, 1} or any(
            "one class only" in note for note in dataset.notes
        )


@pytest.mark.parametrize("header", ["0,1,2", "0,1,0"])
def test_pandas_numbered_header_is_not_a_point(header):
    assert len(read(f"{header}\n1.5,2.5,2\n-1.5,0.2,0\n3.5,1.1,2\n-2.5,0.7,0\n")) == 4
    assert len(read("0,1,0\n0,0,0\n1,0,0\n1,1,1\n2,2,1\n")) == 5


@pytest.mark.parametrize(
    ("header", "rows"),
    [("2019,2020,result", 4), ("0,1,species", 4), ("2,3,yes", 5), ("2,7,maybe", 5)],
)
def test_a_word_that_is_no_class_marks_a_header_only_among_counting_numbers(header, rows):
    text = f"{header}\n1.5,2.5,yes\n0.5,3.0,no\n4.0,1.5,yes\n2.0,0.5,no\n"
    assert len(read(text, positive="yes")) == rows


def test_a_truth_table_keeps_a_first_row_whose_class_is_rare():
    assert len(read("0,1,yes\n0,0,no\n1,0,no\n1,1,no\n")) == 4


@pytest.mark.parametrize(
    "form", ["full row of units", "a row of dashes", "Markdown", "title as wide as the table"]
)
def test_the_names_come_from_the_header_and_not_its_neighbours(form):
    assert read(FORMS[form]).columns == ("a", "b")


def test_a_number_beside_the_lower_of_two_headers_does_not_make_it_data():
    text = "in;in;out;;\na;b;kind;rate;0.1\n1.5;2;yes;;\n-0.25;1000;no;;\n3;-4.5;yes;;\n"
    dataset = read(text)
    assert (dataset.columns, dataset.points.tolist()) == (("a", "b"), POINTS)


def test_a_title_above_whole_numbers_and_spaces_is_only_a_title():
    assert read("Results of lab\n1 5 2 5 1\n3 2 0 7 0\n").dim == 4


@pytest.mark.parametrize(
    ("content", "inputs"),
    [
        ("y,x1,x2\n0,0,0\n0,0,1\n0,1,0\n1,1,1\n", ("x1", "x2")),
        ("x,y,class\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n", ("x", "y")),
        ("x,y,kind\n0,1,a\n3,2,b\n1,5,b\n", ("x", "y")),
    ],
)
def test_y_is_the_label_only_beside_numbered_inputs(content, inputs):
    assert read(content).columns == inputs


def test_an_input_that_is_headed_as_the_label_gets_a_question():
    with pytest.raises(InputError, match=r"add --label 3.*add --label 2"):
        read("a,class,b\n1,0,1\n2,1,0\n3,1,0\n")


@pytest.mark.parametrize(
    ("training", "test", "points"),
    [
        ("+1 0:1 1:-1\n-1 0:-1 1:1\n", "-1 1:2\n+1 1:-3\n", [[0, 2], [0, -3]]),
        ("+1 1:1 2:-1\n-1 1:-1 2:1\n", "-1 0:7 1:2\n+1 2:-3\n", [[2, 0], [0, -3]]),
    ],
)
def test_a_libsvm_test_file_is_matched_by_index(training, test, points):
    training, test = (read_table(text.encode(), "file") for text in (training, test))
    assert (
        extract_like(test, extract(training, select(training, Choice()))).points.tolist() == points
    )


def test_a_header_may_name_a_last_column_that_is_empty():
    dataset = read("a,b,y,notes\n1,2,1,\n3,4,0,\n")
    assert (dataset.columns, dataset.notes[-1]) == (
        ("a", "b"),
        "Left out column 4 (notes): it is empty.",
    )
