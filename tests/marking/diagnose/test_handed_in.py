"""Archives, notebooks, web pages and receipts, without a roster."""

import json
import os
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.marking.diagnose.handed_in import files_in
from perceptron_tui.support import InputError
from tests.marking.diagnose.classes import RIGHT, WRONG, receipt, zipped

ATTEMPT = "Lab 3_alee_attempt_2025-10-05-14-30-00"


def verdicts(cli, content):
    Path("c.zip").write_bytes(content)
    reports = cli("diagnose checkup c.zip --json").report["submissions"]
    return {report["file"].removeprefix("c.zip/"): report["verdict"] for report in reports}


def patched(content, offset, value, form="<H"):
    """Changes a field of the first entry in the archive's directory."""
    changed = bytearray(content)
    struct.pack_into(form, changed, content.index(b"PK\1\2") + offset, value)
    return bytes(changed)


def test_an_archive_is_a_folder_and_nothing_is_unpacked(cli):
    files = {"a/out.txt": RIGHT, "b.ZIP": zipped({"x/out.txt": WRONG}), "../up.txt": RIGHT}
    files |= {"__MACOSX/a/._out.txt": "\0", "a/.DS_Store": "\0", "a/": "", "c\\out.txt": RIGHT}
    files |= {"run.py": "open('ran', 'w')", "broken.zip": "PK"}
    assert verdicts(cli, zipped(files)) == {
        "a/out.txt": "match",
        "b.ZIP/x/out.txt": "bug",
        "broken.zip": "unreadable",
        "c/out.txt": "match",
        "run.py": "unreadable",
        "up.txt": "match",
    }
    assert os.listdir() == ["c.zip"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a zip archive"),
        (zipped({"a.txt": RIGHT})[:-30], "cut short"),
        (zipped({}), "no files"),
        (patched(zipped({"a.txt": RIGHT}), 8, 1), "needs a password"),
        (zipped({f"{i}.txt": "" for i in range(5001)}), "over 5,000 files"),
        (b"PK\1\2" * 100_001, "over 100,000 entries"),
    ],
    ids=range(6),
)
def test_an_archive_that_cannot_be_marked_is_refused(cli, content, message):
    Path("c.zip").write_bytes(content)
    done = cli("diagnose checkup c.zip")
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_one_bad_member_does_not_stop_the_others(cli):
    whole = zipped({"a.txt": RIGHT, "b.txt": RIGHT})
    locked, damaged, lzma = patched(whole, 8, 1), patched(whole, 16, 7), patched(whole, 10, 14)
    for content in (locked, damaged, lzma):
        assert verdicts(cli, content) == {"a.txt": "unreadable", "b.txt": "match"}


def test_bombs_are_not_unpacked(cli):
    bomb = zipped({"a.txt": bytes(40 * 2**20)})
    many = zipped({f"{i}.txt": "" for i in range(201)})
    deep = zipped({"2.zip": zipped({"3.zip": zipped({"a.txt": RIGHT})})})
    files = {"big.zip": bomb, "liar.zip": patched(bomb, 24, 99, "<I"), "many.zip": many}
    verdicts(cli, zipped({"a.txt": RIGHT}))  # so that imports are not counted
    tracemalloc.start()
    found = verdicts(cli, zipped(files | {"deep.zip": deep}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(found.values()) == ["unreadable"] * 4
    assert peak < 10 * 2**20


def test_inner_archives_count_towards_the_limit(cli):
    inner = patched(zipped({"a.txt": ""}), 24, 10 * 2**20, "<I")
    Path("c.zip").write_bytes(zipped({f"{i}.zip": inner for i in range(52)}))
    assert "c.zip holds over 5,000 files, or over 512 MB" in cli("diagnose checkup c.zip").err


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_never_gives_other_text_or_a_crash(changes):
    content = bytearray(zipped({"a.txt": RIGHT, "b.zip": zipped({"é.txt": RIGHT})}))
    for place, byte in changes:
        content[place % len(content)] = byte
    Path("c.zip").write_bytes(content)
    try:
        texts = {file.text() for file in files_in(["c.zip"], []) if file.path.endswith(".txt")}
    except InputError:
        return
    assert texts <= {RIGHT}


def test_a_name_in_utf8_that_does_not_say_so(cli):
    content = zipped({"ZoXX.txt": RIGHT}, zipfile.ZIP_STORED).replace(b"XX", "ë".encode())
    assert verdicts(cli, content) == {"Zoë.txt": "match"}


def notebook(*outputs):
    code = {"cell_type": "code", "source": ["w = [9, 9, 9]"], "outputs": list(outputs)}
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "1 2 3"}, code]})


def test_a_notebook_is_its_saved_output(cli):
    first, last = RIGHT.rsplit("\n", 1)
    Path("a.ipynb").write_text(
        notebook(
            {"output_type": "stream", "name": "stdout", "text": first[:20].splitlines(True)},
            {"output_type": "stream", "name": "stderr", "text": ["[7.0, 7.0, 7.0]\n"]},
            {"output_type": "stream", "name": "stdout", "text": first[20:]},
            {"output_type": "execute_result", "data": {"text/plain": [last]}},
            {"output_type": "display_data", "data": {"image/png": "", "text/plain": "6 4 1"}},
        )
    )
    Path("a.txt").write_text(RIGHT)
    report = cli("diagnose checkup a.ipynb --json").report
    assert report == cli("diagnose checkup a.txt --json").report
    assert report["verdict"] == "match"


@pytest.mark.parametrize(
    "text", [notebook(), "{", "[]", '{"cells": [1]}', notebook({"data": 3}), "[" * 10**5], ids=len
)
def test_a_notebook_with_no_output_is_not_failed(cli, text):
    Path("a.ipynb").write_text(text)
    done = cli("diagnose checkup a.ipynb")
    assert done.status == 2
    assert "notebook" in done.err


def test_typed_text_and_receipts(cli):
    lines = RIGHT.replace(" ", "&nbsp;").split("\n")
    title = "Lab 3 2025 1: Ann"
    french = "Nom : Eve (eve)\nLe : 5 10 2025\n\nEnvoi :\nRien.\n\nNotes :\n1 2 3\n\nFichiers :\nx"
    other = {name: ATTEMPT.replace("alee", name) for name in ("bo", "cy", "di", "eve")}
    assert verdicts(
        cli,
        zipped(
            {
                "moodle.html": f"<html><body><p>{'<br>'.join(lines)}</p></body></html>",
                "canvas.html": f"<title>{title}</title><h1>{title}</h1><p>{'</p><p>'.join(lines)}",
                f"{ATTEMPT}.txt": receipt("Ann Lee (alee)", "See out.txt"),
                f"{ATTEMPT}_out.txt": RIGHT,
                f"{other['bo']}.txt": receipt("Bo (bo)", f"<p>{'<br />'.join(lines)}</p>"),
                f"{other['cy']}.txt": receipt("Cy (cy)"),
                f"{other['di']}.txt": receipt("Di (di)", WRONG),
                f"{other['eve']}.txt": french,
                f"{other['eve']}_out.txt": RIGHT,
            }
        ),
    ) == {
        "moodle.html": "match",
        "canvas.html": "match",
        f"{ATTEMPT}_out.txt": "match",
        f"{other['bo']}.txt": "match",
        f"{other['di']}.txt": "bug",
        f"{other['eve']}_out.txt": "match",
    }
