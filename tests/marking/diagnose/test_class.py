"""A folder of submissions."""

import csv
import os
from pathlib import Path

import pytest

from tests.marking.diagnose.classes import printed
from tests.marking.diagnose.programs import Program
from tests.marking.diagnose.sweep import LABELS, POINTS
from tests.systems import WINDOWS

OUTCOMES = {
    "=cmd.txt": "passed",
    "[bold]bug.txt": "failed",
    "binary.txt": "unreadable",
    "broken.txt": "unreadable",
    "empty.txt": "unreadable",
    "guess.txt": "unchecked",
    "huge.txt": "unreadable",
    "mine.py": "unreadable",
    "sam/out.txt": "review",
}


@pytest.fixture
def folder():
    Path("class/sam").mkdir(parents=True)
    w = Program().run(POINTS, LABELS)[1][-1]
    for name, text in {
        "=cmd.txt": printed(),
        "sam/out.txt": printed(rate=0.5),
        "[bold]bug.txt": printed(bug="no-bias"),
        "guess.txt": str([3.7 * value + 0.01 * j for j, value in enumerate(w)]),
        "binary.txt": "\0\1\2" * 99,
        "empty.txt": "",
        "huge.txt": "1 2 3\n" * 2_000_000,
        "mine.py": "w = [0, 0, 0]",
        ".DS_Store": "hidden",
    }.items():
        Path("class", name).write_text(text)
    if WINDOWS:  # it has no such pipes, and only an administrator may make a link
        Path("class/broken.txt").touch()
    else:
        os.symlink("nowhere", "class/broken.txt")
        os.mkfifo("class/pipe")


def test_each_file_gets_its_own_outcome_whatever_the_others_hold(cli, folder):
    done = cli("diagnose checkup class --csv marks.csv")
    with open("marks.csv", newline="", encoding="utf-8") as file:
        rows = {
            Path(row["file"]).relative_to("class").as_posix(): row for row in csv.DictReader(file)
        }
    assert {name: row["outcome"] for name, row in rows.items()} == OUTCOMES
    assert rows["[bold]bug.txt"]["causes"] == "no-bias"
    assert "10 MB" in rows["huge.txt"]["reason"]
    assert done.status == 2
    assert "[bold]bug.txt" in done.out
    assert "9 files: 1 passed, 1 failed, 1 for review, 1 unchecked and 5 unreadable." in done.out


@pytest.mark.sweep
def test_each_report_is_the_one_that_its_file_gets_alone(cli, folder):
    for report in cli("diagnose checkup class --json").report["submissions"]:
        file = report.pop("file")
        assert cli(f"diagnose checkup '{file}' --json").report == report


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ("=cmd.txt sam", 1),
        ("=cmd.txt sam --allow rate", 0),
        ("=cmd.txt sam --strict", 1),
        ("sam [bold]bug.txt", 1),
        ("sam none", 2),
    ],
)
def test_the_status_is_the_highest(cli, folder, monkeypatch, files, status):
    monkeypatch.chdir("class")
    assert cli(f"diagnose checkup {files}").status == status


def test_a_name_is_no_formula_in_the_table(cli, folder, monkeypatch):
    monkeypatch.chdir("class")
    cli("diagnose checkup =cmd.txt sam --csv ../marks.csv")
    assert "\n'=cmd.txt,passed" in Path("../marks.csv").read_text()


def test_the_table_replaces_its_earlier_self_but_never_a_submission(cli, folder):
    for _ in range(2):
        assert "9 files" in cli("diagnose checkup class --csv class/marks.csv").out
    Path("class/marks.csv").write_text(printed())
    assert cli("diagnose checkup class --csv class/marks.csv").out == ""
    assert Path("class/marks.csv").read_text() == printed()


def test_a_folder_with_no_files_or_too_many_is_refused(cli):
    Path("class").mkdir()
    assert "has no files" in cli("diagnose checkup class").err
    for i in range(5001):
        Path("class", str(i)).touch()
    assert "over 5,000 files" in cli("diagnose checkup class").err
