"""Compressed files, archives, workbooks, .mat files and ARFF: read rightly, or refused by name."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.packing import unpacked
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.support import InputError
from perceptron_tui.support.shell import shell_line
from tests.helpers import opened

CSV = b"x,z,kind\n2,3,big\n3,4,big\n0,1,small\n1,0,small\n"
POINTS, LABELS = [[2, 3], [3, 4], [0, 1], [1, 0]], [-1, -1, 1, 1]
KINDS = ["big", "big", "small", "small"]
ROWS = [["x", "z", "kind"], *([*point, kind] for point, kind in zip(POINTS, KINDS))]


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def mac_zip(content):
    return zip_of({"d/": "", "d/a": content, "d/.DS_Store": "x", "__MACOSX/d/._a": "x"})


def tar_of(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        (info := tarfile.TarInfo("a.csv")).size = len(content)
        archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def with_password(archive):
    flags = archive.index(b"PK\1\2") + 8
    return archive[:flags] + b"\1" + archive[flags + 1 :]


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {
            name: archive.read(name).replace(b"<v></v>", b"<v />") for name in archive.namelist()
        }
    assert any(old in part for part in parts.values())
    return zip_of({name: part.replace(old, new) for name, part in parts.items()})


def trained_on(content, options=""):
    Path("a.data").write_bytes(content)
    train = opened(f"a.data {options}").run.problem.train
    return train.points.tolist(), train.labels.tolist()


PACKERS = pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, mac_zip])


@PACKERS
def test_each_kind_of_data_file_may_be_packed(cli, pack):
    files = {"all": CSV, "in": b"2 3\n3 4\n", "out": b"0 1\n1 0\n", "y": b"1\n-1\n"}
    files["texts"] = b"good fun\t1\nbad plot\t0\n"
    lines = ["all --test all", "in --label-file y", "in --negative-file out"]
    lines.append("texts --text 1 --test texts")
    reports = []
    for packing in (bytes, pack):
        for name, content in files.items():
            Path(name).write_bytes(packing(content))
        reports.append([cli(f"run {line} --json").report for line in lines])
    assert all(reports[0]) and reports[0] == reports[1]
    assert trained_on(pack(workbook(ROWS))) == (POINTS, LABELS)


def test_a_zip_may_hold_an_npz_file_and_opens_in_the_app(app):
    np.savez(file := io.BytesIO(), X=POINTS, y=LABELS)
    assert trained_on(zip_of({"a.npz": file.getvalue()}, zipfile.ZIP_STORED)) == (POINTS, LABELS)
    assert app().press("d home enter").enter("a.data").state["data"]["rows"] == 4


@PACKERS
def test_the_size_limit_holds_for_each_packing(monkeypatch, pack):
    monkeypatch.setattr("perceptron_tui.support.files.reading.MAX_BYTES", 2**16)
    with pytest.raises(InputError, match="over the limit"):
        unpacked(pack(b"1,1\n" * 2**15), "a")


@PACKERS
@settings(max_examples=60, derandomize=True, deadline=None)
@given(place=st.integers(0, 10_000), bit=st.integers(0, 7))
def test_damage_never_changes_the_points(pack, place, bit):
    flipped = bytearray(whole := pack(CSV))
    flipped[place % len(whole)] ^= 1 << bit
    for content in (bytes(flipped), whole[: place % len(whole)]):
        with suppress(InputError):
            assert unpacked(content, "a") in (CSV, content)  # unchanged if its signature is lost


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, gzip.compress])
def test_padding_between_streams_loses_nothing(pack):
    assert unpacked(pack(CSV) + bytes(8) + pack(CSV) + bytes(4), "a") == CSV * 2


@pytest.mark.parametrize("name", ["table.xls", "table.ods"])
def test_other_workbooks(name):
    train = opened(shell_line([str(Path(__file__).with_name("tables") / name)])).run.problem.train
    assert (train.columns, len(train)) == (("width", "height"), 4)


def test_a_cell_far_from_the_table_is_refused_before_memory_is_set_aside():
    with pytest.raises(InputError, match="over the limit"):
        read_table(edited(workbook(ROWS), b'r="C5"', b'r="XFD1048576"'), "a")


def test_a_stack_of_pictures_may_have_the_points_last():
    pictures = np.arange(24.0).reshape(2, 3, 4)
    scipy.io.savemat(file := io.BytesIO(), {"X": pictures, "y": LABELS})
    with pytest.raises(InputError, match="--transpose"):
        trained_on(file.getvalue())
    rows = [pictures[:, :, i].ravel().tolist() for i in range(4)]
    assert trained_on(file.getvalue(), "--transpose") == (rows, LABELS)


def test_a_wide_sparse_matrix_stays_sparse():
    x = scipy.sparse.csr_array(([1.0, 2, 3, 4], (range(4), [0, 7, 99_999, 7])))
    scipy.io.savemat("a.mat", {"X": x, "y": LABELS})
    problem = opened("a.mat --test a.mat").run.problem
    assert (problem.train.points.matrix != x).nnz == (problem.test.points.matrix != x).nnz == 0
    assert problem.train.labels.tolist() == LABELS


def test_damage_in_a_later_stream_is_not_taken_for_the_end():
    later = bz2.compress(np.random.default_rng(0).bytes(50_000))
    with pytest.raises(InputError, match="damaged bzip2"):
        unpacked(bz2.compress(CSV) + b"X" + later[1:], "a")


OCTAVE = b"# Created by Octave\n# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 3 1\n 4 -1\n\n"
REFUSED = {
    'of 2 files: "a" and "b"': zip_of({"a": CSV, "b": CSV}),
    "no files in it": zip_of({}),
    "with no files": zip_of({"__MACOSX/._a": CSV}),
    "needs a password": with_password(zip_of({"a": CSV})),
    "is empty": bz2.compress(b""),
    "cut short": zip_of({"a": CSV})[:-30],
    "damaged xz": lzma.compress(CSV)[:-9],
    "is a tar archive": tar_of(CSV),
    "a tar archive. Unpack": gzip.compress(tar_of(CSV)),
    "another compressed file": zip_of({"a.gz": gzip.compress(CSV)}),
    "have a password": b"\xd0\xcf\x11\xe0" + bytes(100),
    "not a readable workbook": zip_of({"mimetype": "application/vnd.oasis.x"}, zipfile.ZIP_STORED),
    "a Python pickle": pickle.dumps([[1, 2, 1]]),
    "pickle, which": pickle.dumps([[1, 2, 1]], 0),
    "Octave's text format": OCTAVE + OCTAVE,
    "save -v7": OCTAVE.replace(b"matrix", b"sparse matrix"),
}


@pytest.mark.parametrize("said", REFUSED)
def test_a_refusal_names_the_cause(said):
    with pytest.raises(InputError, match=said):
        read_table(REFUSED[said], "a")


def test_a_npy_file_must_end_with_its_array():
    np.save(file := io.BytesIO(), POINTS)
    header_too_short = file.getvalue()[:8] + b"\x66" + file.getvalue()[9:]
    np.save(file, LABELS)
    for content in (header_too_short, file.getvalue()):
        with pytest.raises(InputError, match="goes on after its first array"):
            read_table(content, "a")


def test_one_matrix_from_octave_is_a_table():
    assert trained_on(OCTAVE) == ([[3], [4]], [1, -1])


@pytest.mark.parametrize(
    ("rows", "merged", "options"),
    [
        (ROWS, "C2:C3 C4:C5", ""),
        (ROWS, "C2:C3 C4:C900", ""),
        ([["Sizes"], [], *ROWS], "A1:C2 C4:C5", ""),
        ([["Place", None, "kind"], *ROWS], "A1:B1 C1:C2", "--label kind"),
        ([["Sizes"], *zip(*ROWS)], "A1:E1 B4:C4 D4:E4", "--transpose"),
    ],
)
def test_a_merged_cell_holds_for_each_point_that_it_spans(rows, merged, options):
    assert trained_on(workbook(rows, *merged.split()), options) == (POINTS, LABELS)


def test_merged_cells_are_noted_unless_they_are_a_title():
    notes = read_table(workbook([["Sizes"], *ROWS], "A1:C1", "C3:C4", "A6:B6"), "a").notes
    assert notes[:2] == (
        "Merged cells hold for each of their rows: C3:C4.",
        "Merged cells fill only their first column: A6:B6.",
    )


def test_a_formula_needs_a_saved_value():
    book = workbook([*ROWS[:3], ["=1-1", 1, "small"], ROWS[4]])
    placeholder = edited(book, b"<v />", b"<v>0</v>")
    shared = edited(book, b"<f>1-1</f><v />", b'<f t="shared" si="0"/>')
    for unsaved in (book, placeholder, shared):
        with pytest.raises(InputError, match="no value is saved for the formula in A4"):
            trained_on(unsaved)
    assert trained_on(edited(placeholder, b'fullCalcOnLoad="1"', b"")) == (POINTS, LABELS)
    assert trained_on(edited(book, b"<v />", b"<v>7</v>"))[0][2] == [7, 1]
    empty_text = edited(book, b'<c r="A4">', b'<c r="A4" t="str">')
    assert len(trained_on(empty_text)[0]) == 3
    assert len(read_table(workbook([["=NOW()"], *ROWS]), "a", ReadOptions(skip_rows=1))) == 4


@pytest.mark.parametrize(
    "content",
    [
        workbook([["text", "label"], ["good", 1], ["NA", 0], [None, 1], ["null", 0]]),
        b"@attribute text string\n@attribute label {0,1}\n@data\ngood,1\nNA,0\n?,1\nnull,0\n",
    ],
    ids=["xlsx", "arff"],
)
def test_na_is_a_word_in_a_text(cli, content):
    Path("a").write_bytes(content)
    assert cli("run a --text text --json").report["data"]["columns"] == ["good", "na", "null"]


@pytest.mark.parametrize(
    "arrays",
    [
        {"kind": np.array(KINDS, object)[:, None], "names": np.array(["x", "z"], object)},
        {"kind": np.array(LABELS, object)},
        {"kind": np.array(KINDS)},  # a char matrix, padded with spaces
    ],
)
def test_matlab_labels_may_be_text(arrays):
    scipy.io.savemat(file := io.BytesIO(), {"meas": POINTS, **arrays}, do_compression=True)
    assert trained_on(file.getvalue()) == (POINTS, LABELS)


@pytest.mark.parametrize(("no", "yes"), [("FALSE", "TRUE"), ("0", "1")])
def test_an_attribute_of_two_values_does_not_stop_the_categories(no, yes):
    text = f"@attribute sky {{a,b}}\n@attribute wind {{{yes},{no}}}\n@attribute go {{n,y}}\n@data\n"
    text += f"a,{no},y\nb,{yes},n\na,{yes},y\nb,{no},n\n"
    assert trained_on(text.encode())[0] == [[0, 0], [1, 1], [0, 1], [1, 0]]


HEAD, TABLE = ["x", "z", "label"], [[*point, y] for point, y in zip(POINTS, LABELS)]


@pytest.mark.parametrize("turn", ["", "--transpose"])
@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([["w", *HEAD], ["=1+1", *TABLE[0]], *([7, *row] for row in TABLE[1:])], "--columns x,z"),
        ([HEAD, [*TABLE[0], None, "=1+1"], *TABLE[1:]], "--columns x,z"),
        ([HEAD, *TABLE, ["=1+1", "=1+1", "=1+1"]], ""),
        ([["name", *HEAD], *zip("pqrs", *zip(*TABLE)), ["Total", "=1+1", "=1+1"]], ""),
        ([["=NOW()"], HEAD, *TABLE], ""),
    ],
)
def test_a_formula_that_is_not_in_use_needs_no_saved_value(rows, options, turn):
    book = workbook(zip_longest(*rows) if turn else rows)
    assert trained_on(book, f"{options} {turn}") == (POINTS, LABELS)


@pytest.mark.parametrize("turn", ["", "--transpose"])
@pytest.mark.parametrize(
    ("rows", "answer"),
    [
        ([[*HEAD, "sum"], *([*row, "=1+1"] for row in TABLE)], "--columns 1-2 --label 3"),
        ([["sum", *HEAD], *(["=1+1", *row] for row in TABLE)], "--columns 2-3"),
        ([[*row, "=1+1"] for row in TABLE], "--columns 1-2 --label 3"),
    ],
)
def test_a_column_of_unsaved_formulas_might_be_an_input(rows, answer, turn):
    book = workbook(zip_longest(*rows) if turn else rows)
    with pytest.raises(InputError, match=f"(?s)no value is saved.*add {answer} "):
        trained_on(book, turn)
    assert trained_on(book, f"{answer} {turn}") == (POINTS, LABELS)


@pytest.mark.parametrize("turn", ["", "--transpose"])
@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([HEAD, *([x, i % 2, "=1+1"] for i, (x, _) in enumerate(POINTS))], ""),
        ([[x, i % 2, "=1+1"] for i, (x, _) in enumerate(POINTS)], ""),
        ([[*point, "=1+1"] for point in POINTS], ""),
        ([HEAD, *(["=1+1", *row[1:]] for row in TABLE)], "--columns x,z"),
        ([HEAD, *(["=1+1", "=1+1", y] for y in LABELS)], ""),
        ([HEAD, *TABLE[:2], ["=1+1"] * 3, *TABLE[2:]], ""),
        ([HEAD, *TABLE, *[["=1+1"] * 3] * 4], ""),
        ([HEAD, *TABLE, [1, 2, "=1+1"]], "--label label"),
        ([HEAD, *[["=1+1"] * 3] * 4], ""),
    ],
)
def test_a_formula_in_use_or_where_the_label_would_be_is_refused(rows, options, turn):
    with pytest.raises(InputError, match="no value is saved for the formula in"):
        trained_on(workbook(zip_longest(*rows) if turn else rows), f"{options} {turn}")


@pytest.mark.parametrize("option", ["--test", "--negative-file", "--label-file"])
def test_a_formula_in_a_second_file_is_refused(option):
    rows = [[*TABLE[0][:1], "=1+1", 1], *TABLE[1:]]
    if option == "--label-file":
        rows = [["id", "label"], [1, "=1+1"], [2, 0], [3, 1], [4, 0]]
    Path("b").write_bytes(workbook(rows))
    with pytest.raises(InputError, match="b: no value is saved"):
        trained_on(workbook(TABLE), f"{option} b")


def test_na_is_a_word_in_a_transposed_sheet():
    rows = [["Reviews"], ["text", "good", "NA", "null"], ["label", 1, 0, 0]]
    Path("a").write_bytes(workbook(rows))
    assert opened("a --text text --transpose").run.problem.train.texts == ["good", "NA", "null"]


@pytest.mark.parametrize("numbers", [{"X": POINTS, "y": LABELS}, {"X": TABLE}])
def test_two_arrays_that_could_be_the_labels_get_a_question(numbers):
    scipy.io.savemat(file := io.BytesIO(), {**numbers, "site": np.array(list("pqpq"), object)})
    with pytest.raises(InputError, match=f"add --arrays {shell_line(['X,site'])} "):
        trained_on(file.getvalue())
    assert trained_on(file.getvalue(), f"--arrays {','.join(numbers)}") == (POINTS, LABELS)
    assert trained_on(file.getvalue(), "--arrays X,site")[1] == [-1, 1, -1, 1]


def test_a_cell_array_that_is_named_as_labels_comes_before_the_last_column():
    scipy.io.savemat(file := io.BytesIO(), {"X": TABLE, "Y": np.array(list("pqpq"), object)})
    assert trained_on(file.getvalue()) == (TABLE, [-1, 1, -1, 1])
