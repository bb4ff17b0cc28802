"""IDX files, tables of pixels and the limits, on small files."""

import gzip
import io
import struct
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.analysis import findings
from perceptron_tui.analysis.findings import Findings
from perceptron_tui.data.formats import delimited, packing
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import compact
from perceptron_tui.data.tables import extraction
from perceptron_tui.support import InputError, limits
from tests.helpers import opened

CODES = {"u1": 0x08, "i1": 0x09, ">i2": 0x0B, ">i4": 0x0C, ">f4": 0x0D, ">f8": 0x0E}
PICTURES = np.arange(24).reshape(4, 2, 3) * 5
LABELS = [7, 1, 7, 3]


def header(*shape, code=8):
    return struct.pack(f">2xBB{len(shape)}I", code, len(shape), *shape)


def idx(array, dtype="u1"):
    array = np.array(array, dtype)
    return header(*array.shape, code=CODES[dtype]) + array.tobytes()


@pytest.fixture
def files():
    Path("images").write_bytes(idx(PICTURES))
    Path("labels").write_bytes(idx(LABELS))


@pytest.mark.parametrize("dtype", CODES)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx_opens_with_its_image_size(dtype, pack):
    pictures = PICTURES if dtype == "u1" else -PICTURES
    Path("images").write_bytes(pack(idx(pictures, dtype)))
    Path("labels").write_bytes(pack(idx(LABELS)))
    problem = opened("images --label-file labels --multiclass").run.problem
    assert problem.train.points.tolist() == pictures.reshape(4, 6).tolist()
    assert [int(problem.train.classes[k]) for k in problem.train.labels] == LABELS
    assert problem.image == (3, 2)


def test_idx_test_files_are_read_alike(files):
    Path("more").write_bytes(gzip.compress(idx(PICTURES[:2] + 1)))
    Path("answers").write_bytes(idx([3, 7]))
    line = "images --label-file labels --positive 7 --test more --test-label-file answers"
    test = opened(line).run.problem.test
    assert test.points.tolist() == (PICTURES[:2] + 1).reshape(2, 6).tolist()
    assert test.labels.tolist() == [-1, 1]


def test_some_of_the_pixels_are_no_picture(files):
    assert opened("images --label-file labels --positive 7 --columns 1-4").run.problem.image is None


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("images", "(?s)no labels.*--label-file"),
        ("images --label-file labels --positive 7 --test images", "--test-label-file"),
        ("labels --label-file images", "a file of labels needs one"),
        ("images --label-file labels --sheet 1", "--sheet does not apply"),
    ],
)
def test_a_wrong_use_of_idx_files_says_what_to_do(files, line, said):
    with pytest.raises(InputError, match=said):
        opened(line)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("content", "said"),
    [
        (idx(PICTURES)[:-1], "cut short.*4×2×3"),
        (idx(PICTURES) + b"\n", "too long"),
        (idx(PICTURES)[:10], "damaged header"),
        (header(), "damaged header"),
        (header(0, 28, 28), "no values"),
        (header(200_000, 28, 28), "100,000,000 cells"),
        (header(2**32 - 1, 1), "2,000,000 rows"),
        (header(2, 100, 100), "5,000 columns"),
    ],
)
def test_a_bad_idx_file_is_refused_from_its_header(pack, content, said):
    with pytest.raises(InputError, match=said):
        read_table(pack(content), "file")


def npy_header(*shape):
    file = io.BytesIO()
    fields = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, fields)
    return file.getvalue()


@pytest.mark.parametrize(
    ("start", "repeated", "said"),
    [
        (b"", b"1,2,3,4,5,6,7,8,9,0\n", "1,000 cells"),
        (b"", b"1  2  3  4  5  6  7  8\r\n", "1,000 cells"),
        (b"", b"1,5;2,5;3,5;4,5;5,5\n", "1,000 cells"),
        (b"", b"1\n", "500 rows"),
        (b"", b"a", "a line that is over"),
        (b"", b"\0", "binary"),
        (header(2, 2), b"\1", "too long"),
        (npy_header(100, 100), b"\1", "1,000 cells"),
    ],
)
def test_a_gzip_file_is_refused_before_its_end_is_unpacked(monkeypatch, start, repeated, said):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    monkeypatch.setattr(limits, "MAX_ROWS", 500)
    monkeypatch.setattr(packing, "_PIECE", 256)
    monkeypatch.setattr(packing, "_MAX_LINE_BYTES", 1000)
    with_a_damaged_end = gzip.compress(start + repeated * 200_000)[:-8]
    with pytest.raises(InputError, match=said):
        read_table(with_a_damaged_end, "file")


@pytest.mark.parametrize("line", ["1,2,3,4,\n", "1,5;2,5;3,5;4,5\n", "  1   2   3   4 \r\n"])
def test_a_gzip_file_at_the_limit_is_read(monkeypatch, line):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    assert len(read_table(gzip.compress(line.encode() * 250), "file")) == 250


def pixels_csv(rows=40, heading=False):
    """Its last pixel is always 0, and the one before that takes two values."""
    pixels = np.random.default_rng(0).integers(256, size=(rows, 784))
    pixels[:, -2:] = 0
    pixels[3, -2] = 254
    names = ",".join(["label", *(f"pixel{j}" for j in range(784))]) if heading else ""
    table = np.column_stack([np.arange(rows) % 10, pixels])
    np.savetxt("pixels.csv", table, fmt="%d", delimiter=",", header=names, comments="")
    return pixels


@pytest.mark.parametrize("heading", [False, True])
@pytest.mark.parametrize("option", ["--multiclass", "--positive 0"])
def test_the_usual_csv_of_mnist_opens_as_pictures(heading, option):
    pixels = pixels_csv(heading=heading)
    problem = opened(f"pixels.csv {option}").run.problem
    assert problem.train.layout.label.number == 1
    assert problem.train.points.tolist() == pixels.tolist()
    assert problem.image == (28, 28)


def test_without_an_option_it_asks_about_the_ten_classes():
    pixels_csv()
    with pytest.raises(InputError, match="column 1, has 10 classes"):
        opened("pixels.csv")


@pytest.mark.parametrize(
    ("rows", "heading", "option", "label"),
    [(19, "", "", 3), (20, "", "", 1), (20, "a,b,label\n", "", 3), (20, "", "--label 3", 3)],
)
def test_a_constant_column_is_the_label_only_if_it_is_said_to_be(rows, heading, option, label):
    Path("t.csv").write_text(heading + "".join(f"{i % 2},{i}.5,0\n" for i in range(rows)))
    assert opened(f"t.csv {option}").run.problem.train.layout.label.number == label


def test_many_rows_of_one_class_are_told_how_to_open():
    Path("t.csv").write_text("".join(f"{i}.5,1\n" for i in range(20)))
    with pytest.raises(InputError, match="add --label 2"):
        opened("t.csv")


@pytest.mark.parametrize("odd_one", [256, -1, 0.5, -0.0, np.nan, np.inf])
def test_only_what_fits_is_kept_as_bytes(odd_one):
    assert compact(np.array([0.0, 255.0])).dtype == np.uint8
    assert compact(np.array([0.0, 255.0, odd_one])).dtype == float


def test_blocks_of_bytes_and_of_floats_make_one_table(monkeypatch):
    monkeypatch.setattr(delimited, "CELLS_AT_ONCE", 6)
    monkeypatch.setattr(extraction, "_CELLS_AT_ONCE", 4)
    Path("t.csv").write_text("1,2,0\n3,4,1\n5,nan,0\n7,-8.5,1\n9,300,0\n")
    points = opened("t.csv").run.problem.train.points
    assert points.tolist() == [[1, 2], [3, 4], [7, -8.5], [9, 300]]


@pytest.mark.parametrize("line", ["blobs", "three-blobs --one-vs-rest", "xor --kernel rbf"])
def test_a_verdict_out_of_reach_needs_no_solver(monkeypatch, line):
    problem = opened(line).run.problem
    solved = Findings(problem).solve_verdict().verdict
    monkeypatch.setattr(findings, "_MAX_DENSE_CELLS", 5)
    found = Findings(problem)
    assert list(found.jobs()) == []
    assert found.complete
    assert found.verdict.separable is None
    assert found.verdict.radius == pytest.approx(solved.radius)
