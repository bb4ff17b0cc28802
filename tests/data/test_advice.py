"""Every suggestion is followed as it is printed, and must give what it promised."""

import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.setup.advice import sample
from perceptron_tui.support import InputError
from perceptron_tui.support.shell import shell_line
from tests.helpers import opened
from tests.systems import split

FOLDERS = [Path(__file__).with_name(name) for name in ("tables", "texts")]
X = np.array([[1.5, 2.5], [2.25, 3.5], [-1.5, -0.5], [3.5, 1.25], [-2.5, 0.75], [-0.5, -2.25]])
Y = np.array([1, 1, -1, 1, -1, -1])
ROWS = "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y))
WRITTEN = {
    "id.csv": "h,y\n" + "".join(f"{h},{int(h > 9)}\n" for h in range(1, 21)),
    "which.csv": "kind,a,the sex,year\nx,1,m,7\ny,3,f,8\nz,5,m,7\nx,2,f,8\ny,0,m,9\n",
    "title.csv": "h,y\n1,75,1\n1,6,0\n1,8,1\n",
    "mixed.csv": "2,low,no\n3,high,yes\n5more,low,yes\n2,high,no\n5more,high,yes\n",
    "settings-as-wide.csv": "0.1,50,7\n" + ROWS,
    "two-lines.csv": "6\n0.1,5\n" + ROWS,
    "counts-and-classes.txt": "6 2 3 0\n" + "".join(f"{i}.5 {i % 4}.2 {i % 3}\n" for i in range(9)),
    "constant.csv": "a,b\n" + "".join(f"{i}.5,1\n" for i in range(24)),
    "minus.csv": "".join(f"{i}.5,{('-a', 'b', 'c')[i % 3]}\n" for i in range(9)),
    "named-rows.csv": "a,1.5,2.5,3.5,4.5,NA\nb,0.5,2.1,3.3,1.2,1\nc,3,5,7,9,2\nlabel,1,0,NA,0,1\n",
    "columns.txt": "1.5 2.5 3.5 4.5 5.5 6.5\n0.5 2.1 3.3 1.2 9.1 4.4\n",
}
ADVICE = re.compile(r"^  If .*, add (--.*?)(?: \((.*)\))?\.$", re.MULTILINE)


@pytest.fixture(autouse=True)
def files(plain_surroundings):
    for folder in FOLDERS:
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    for name, text in WRITTEN.items():
        Path(name).write_text(text)


def refusal(line):
    try:
        opened(line)
    except InputError as error:
        return str(error)
    return ""


def advised(line):
    return [options for options, _ in ADVICE.findall(refusal(line))]


def assert_kept(line, promise):
    train = opened(line).run.problem.train
    size, inputs, classes = re.fullmatch(
        r"(.*? points, |in a sample: )(.*?), (.*)", promise
    ).groups()
    assert size in ("in a sample: ", f"{len(train):,} points, ")
    assert inputs.removesuffix("s") == (
        "an input for each word" if train.texts else f"{train.dim} input"
    )
    *others, last = train.classes
    listed = f"classes {', '.join(others)} and {last}"
    if len(set(train.labels)) == 1:
        assert classes == "all of one class"
    else:
        assert classes in (listed, f"{len(train.classes)} classes", f"{last} is +1")


def follow(line):
    """Returns how many suggestions there were."""
    found = ADVICE.findall(message := refusal(line))
    assert len(found) == message.count("\n  If ")
    for options, promise in found:
        if promise:
            assert_kept(f"{line} {options}", promise)
            continue
        # Only the user can name this file. The data themselves can be the other class.
        twice = options.replace("--label-file", "--negative-file").replace("FILE", line)
        rows = len(opened(f"{line} {twice}").run.problem.train) // 2
        Path("labels").write_text("".join(f"{i % 2}\n" for i in range(rows)))
        if "--label-file" in options:
            assert len(opened(f"{line} {options.replace('FILE', 'labels')}").run.problem) == rows
    return len(found)


def follow_notes(line):
    """A note's options must open the file, and settle that note."""
    notes = [] if refusal(line) else opened(line).run.problem.train.notes
    found = [(note, way[1]) for note in notes if (way := re.search(r"add (--.*)\.$", note))]
    for note, options in found:
        mended = f"{line} {options}"
        mended += "".join(f" {more}" for more in advised(mended)[:1])  # such as --multiclass
        train = opened(mended).run.problem.train
        assert note not in train.notes
    return len(found)


FIXTURES = [f"./{path.name}" for folder in FOLDERS for path in folder.iterdir()]
FIXTURES += [f"./{name}" for name in WRITTEN]


def test_every_suggestion_for_every_fixture_gives_what_it_promised():
    assert sum(map(follow, FIXTURES)) >= 34


def test_every_note_on_every_fixture_gives_what_it_promised():
    assert sum(map(follow_notes, FIXTURES)) >= 6


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("negatives-first.mat", ["--arrays pos_points,neg_points"]),
        ("points-in-columns.mat", ["--arrays inputs,targets --transpose --multiclass"]),
        ("points-in-columns.mat --arrays inputs,targets", ["--transpose --multiclass"]),
        ("settings-line.txt", ["--skip-rows 1"]),
        ("two-lines.csv", ["--skip-rows 2"]),
        ("settings-as-wide.csv", ["--skip-rows 1", "--multiclass", "--positive=-1"]),
        ("counts-and-classes.txt", ["--skip-rows 1 --multiclass"]),
        ("counts-and-classes.txt --rule delta", ["--skip-rows 1 --one-vs-rest"]),
        ("counts-and-classes.txt --positive 2", ["--skip-rows 1"]),
        ("labels-with-plus.csv --label 3", ["--multiclass", "--positive 0"]),
        ("label-first-pixels-3.csv", ["--label 1 --multiclass"]),
        ("title.csv", ["--skip-rows 1"]),
        ("label-then-words.txt", ["--text 2"]),
        ("classes-side-by-side.csv", []),
        ("named-rows.csv", ["--transpose"]),
        ("id.csv", ["--columns 1"]),
        ("mixed.csv", ["--one-hot all"]),
        ("columns.txt --label-file xy-labels.txt", ["--transpose"]),
        (
            "which.csv",
            [
                "--label kind --multiclass",
                "--label 'the sex'",
                "--label year --multiclass --one-hot all",
            ],
        ),
    ],
)
def test_the_readings_that_are_offered(line, options):
    assert list(map(split, advised(line))) == list(map(split, options))
    follow(line)


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n1,2\n" + ROWS,
        "1.5,2.O,1\n" + ROWS,
        ROWS + "1,2\n",
        "a,target\n" + "".join(f"{i}.5,{i}.7\n" for i in range(250)),
    ],
)
def test_no_option_is_offered_that_would_only_hide_a_fault(text):
    Path("faulty.csv").write_text(text)
    assert refusal("faulty.csv") and not advised("faulty.csv")


@pytest.mark.parametrize("rows", [range(8), [*range(29), 0]], ids=["all differ", "one repeats"])
def test_several_numbers_in_one_cell_are_not_offered_as_words(rows):
    Path("a.csv").write_text("".join(f'"0.{i} 2 3 {i}.5"\t{i % 2}\n' for i in rows))
    assert "each cell of column 1 holds several numbers" in str(refusal("a.csv"))
    assert not advised("a.csv")


@pytest.mark.parametrize("points", [X, np.tile(X, (2, 1)), np.tile(X > 2, (2, 1))])
def test_a_point_in_each_column_with_one_hot_targets(points):
    labels = [0, 1, 2, 1, 0, 2] * (len(points) // 6)
    for off in (0, -1) if len(points) > 6 else (0,):
        np.savez("a.npz", p=points.T, t=np.where(np.eye(3)[labels].T, 1, off))
        [options] = advised("a.npz")
        train = opened(f"a.npz {options}").run.problem.train
        assert (train.points.tolist(), train.labels.tolist()) == (points.tolist(), labels)
        assert "a label for each column" in refusal("a.npz --arrays p,t")


def test_training_points_come_first_and_keep_their_own_labels():
    np.savez("a.npz", X_test=X, y_test=-Y, X_train=X, y_train=Y)
    offered = list(map(split, advised("a.npz")))
    assert offered == [["--arrays", "X_train,y_train"], ["--arrays", "X_test,y_test"]]


def test_a_promise_does_not_list_a_class_that_has_no_points():
    assert "--label b (24 points, 1 input, all of one class)" in refusal("constant.csv")


def test_classes_whose_names_say_nothing_are_offered_both_ways_round():
    np.savez("a.npz", a=X[:2], b=X[2:])
    assert sorted(map(split, advised("a.npz")[:2])) == [["--arrays", "a,b"], ["--arrays", "b,a"]]
    follow("a.npz")


def test_another_sheet_is_offered_if_it_opens():
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, X), (book.create_sheet("with labels"), np.c_[X, Y])):
        for row in rows.tolist():
            sheet.append(row)
    book.save("a.xlsx")
    assert split(advised("a.xlsx")[0]) == ["--sheet", "with labels"]


@pytest.mark.parametrize("first", ["", "7 2\n"])
def test_a_promise_from_a_sample_says_so_and_sees_every_class_of_a_sorted_file(monkeypatch, first):
    for name, size in (("WHOLE_BYTES", 8000), ("_PIECE_BYTES", 200), ("WHOLE_CELLS", 2000)):
        monkeypatch.setattr(sample, name, size)
    Path("long").write_text(first + "".join(f"{i}.5 {i % 7}.1 {i // 1000}\n" for i in range(3000)))
    assert "--multiclass (in a sample: 2 inputs, classes 0, 1 and 2)" in refusal("./long")
    follow("./long")


def test_large_arrays_are_sampled_alike(monkeypatch):
    monkeypatch.setattr(sample, "WHOLE_CELLS", 2000)
    np.savez("a.npz", X=np.tile(X, (1000, 1)).T, y=np.tile(Y, 1000), w=[0.1, 0.2, 0.3])
    options = shell_line(["--arrays", "X,y", "--transpose"])
    assert f"{options} (in a sample: 2 inputs" in refusal("a.npz")
    follow("a.npz")


@settings(max_examples=25)
@given(
    st.lists(st.integers(0, 99), min_size=1, max_size=6).filter(lambda first: len(first) != 3),
    st.sampled_from(" ,;\t"),
    st.permutations(range(6)),
)
def test_a_first_line_of_settings_costs_no_point(first, separator, order):
    rows = [first, *([*X[i], Y[i]] for i in order)]
    Path("a.txt").write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    options = advised("a.txt")[0] if refusal("a.txt") else ""
    assert opened(f"a.txt {options}").run.problem.train.points.tolist() == X[order].tolist()


@pytest.mark.parametrize(
    ("train", "new"),
    [
        ("labelled.csv", "a,b\n1,2\n3,4\n"),
        ("labelled.csv", "1,2\n3,4\n"),
        ("labelled.csv", "a,b,label\n1,2,?\n3,4,?\n"),
        ("labelled.csv", "id,a,b\n1,1,2\n2,3,4\n"),
        ("labelled.csv", "a,b,label\n1,2,0\n3,4,0\n"),
        ("wide.libsvm", "0 1:1\n0 2:1\n"),
        ("blobs", "1,2\n3,4\n"),
        ("sentences.txt --text 1", "a warm film\nso dull, and long\n"),
    ],
)
def test_test_points_without_labels_are_pointed_to_classify(cli, train, new):
    Path("new").write_text(new)
    message = cli(f"run {train} --test new").err
    assert "--classify new in place of --test (2 points)" in message
    if "--test-label-file FILE" in message:
        Path("labels").write_text("\n".join(opened(train).run.problem.train.classes))
        assert len(opened(f"{train} --test new --test-label-file labels").run.problem.test) == 2
    assert cli(f"run {train} --classify new").status == 0


def test_classify_is_not_offered_where_it_would_fail_too(cli):
    Path("new").write_text("a,label\n1,1\n3,-1\n")
    assert "--classify" not in cli("run labelled.csv --test new").err


def test_a_pipe_is_read_once(cli):
    text = Path("settings-line.txt").read_text()
    assert "--skip-rows 1 (8 points" in cli("run -", text).err
    assert cli("- --headless --keys 1 --json", text).report["data"]["rows"] == 8
    assert "--classify -" in cli("run labelled.csv --test -", "1,2\n3,4\n").err


def test_in_the_app_one_choice_sets_several_options(app):
    user = app().press("d home enter").enter("points-in-columns.mat")
    assert user.sees("15 points, 4 inputs, classes 0, 1 and 2") and " --" not in user.screen
    assert user.press("1").state["data"]["classes"] == ["0", "1", "2"]


def test_the_app_can_go_on_without_test_points_that_have_no_labels(cli):
    report = cli("labelled.csv --test unlabelled.csv --headless --keys 1 --json").report
    assert report["data"]["columns"] == ["a", "b"]


@pytest.mark.parametrize("option", ["columns", "label", "positive", "one-hot", "sheet"])
def test_an_empty_option_is_refused(option):
    assert f"--{option}" in refusal(f"labelled.csv --{option} ''")


def test_an_empty_file_name_is_refused():
    assert "name is empty" in refusal("labelled.csv --test ''")


def test_the_app_says_why_the_label_is_in_doubt(app):
    book = openpyxl.Workbook()
    for point, y in zip(X.tolist(), Y.tolist()):
        book.active.append([*point, y, "=1+1"])
    book.save("a.xlsx")
    user = app().press("d home enter").enter("a.xlsx")
    assert user.sees("no value is saved for the formula in D1")
    assert user.press("1").state["data"]["rows"] == 6


def test_the_app_asks_for_the_file_of_the_other_class(app):
    user = app().press("d home enter").enter("class-pos.txt").press("2")
    assert user.sees("Which file holds the -1 points?")
    assert user.enter("class-neg.txt").state["data"]["rows"] == 6


def test_the_last_of_many_long_choices_can_be_seen(app):
    np.savez("a.npz", **{f"cluster_number_{k}_points": X[: 6 - k // 6] for k in range(9)})
    assert "Other readings work too" in refusal("a.npz")
    user = app().press("d home enter").enter("a.npz").press("end")
    assert user.sees("11 points, 2 inputs")
