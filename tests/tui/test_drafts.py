"""Unsaved points survive anything but saving or discarding them."""

import os
import stat
import time
from pathlib import Path

import pytest

from tests.systems import WINDOWS
from tests.terminal import APP, Terminal, survivors

pytestmark = pytest.mark.skipif(WINDOWS, reason="needs a pseudo-terminal")
EDITOR, OFFER = [*APP, "xor", "--view", "editor"], "Unsaved points"


def drafts():
    places = Path.home(), Path(os.environ["TMPDIR"])
    return [file for place in places for file in place.rglob("perceptron-tui-draft-*/points.csv")]


def wait_for_drafts(number):
    deadline = time.monotonic() + 20
    while len(drafts()) != number:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def add_a_point(terminal, drafts_then=1):
    terminal.wait_for("Not separable")
    terminal.send("p")
    wait_for_drafts(drafts_then)


@pytest.mark.parametrize("end", ["kill", "hang up"])
@pytest.mark.parametrize("has_a_home", [True, False])
def test_the_next_start_offers_the_edits_and_saving_removes_them(end, has_a_home, monkeypatch):
    if not has_a_home:
        Path("file").touch()
        monkeypatch.setenv("HOME", os.path.abspath("file/home"))  # even root cannot write there
    with Terminal(EDITOR) as terminal:
        add_a_point(terminal)
        family = terminal.family()
        terminal.process.kill() if end == "kill" else terminal.hang_up()
        assert not survivors(family)
    assert stat.S_IMODE(drafts()[0].parent.stat().st_mode) == 0o700
    with Terminal([*APP, "--view", "editor"]) as terminal:
        terminal.wait_for(OFFER)
        terminal.send("1")
        terminal.wait_for("These are your unsaved points")
        terminal.send("w\r")
        wait_for_drafts(0)
    assert len(Path("points.csv").read_text().splitlines()) == 6


def test_two_apps_share_no_draft_and_discarding_removes_one():
    with Terminal(EDITOR) as first:
        add_a_point(first)
        with Terminal(EDITOR) as second:
            add_a_point(second, drafts_then=2)  # an offer would have taken the key
            second.send("q2")
            wait_for_drafts(1)
        first.process.kill()
        first.process.wait()
    with Terminal(APP) as third:
        third.wait_for(OFFER)
        third.send("2")
        wait_for_drafts(0)


def test_a_headless_run_neither_writes_nor_offers_a_draft(cli):
    with Terminal(EDITOR) as terminal:
        add_a_point(terminal)
        terminal.process.kill()
        terminal.process.wait()
    before = [(file, file.read_text()) for file in drafts()]
    shown = cli("xor --view editor --headless --keys 'p p'").out
    assert "Unsaved edits" in shown and OFFER not in shown
    assert [(file, file.read_text()) for file in drafts()] == before


def test_edits_stay_unsaved_if_their_replacement_is_cancelled(app):
    user = app("iris", view="editor").press("p d home down enter")
    assert user.sees("Your edits are not saved")
    assert user.press("2").sees("which column is the label?")
    assert user.press("escape q").sees("Your edits are not saved")


def test_an_old_mouse_report_is_never_a_key():
    with Terminal([*APP, "xor"]) as terminal:
        terminal.wait_for("Not separable")
        for piece in (b"\x1b[M \xa0!", b"n", b"\x1b[M#\xc8", b"q", b"n"):  # the q is a row
            os.write(terminal.master, piece)
            time.sleep(0.01)
        terminal.wait_for("update 2 ")
