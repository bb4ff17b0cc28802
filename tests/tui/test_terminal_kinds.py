"""Terminals and multiplexers that differ from the usual."""

import os
import re
from pathlib import Path

import pytest

from tests.helpers import tool
from tests.terminal import APP, Terminal

SOLVED = "Not separable"
HELP = "previous update"  # "next update" is on the main screen too


def test_the_terminal_is_believed_over_columns_and_lines():
    with Terminal([*APP, "xor"], env={"COLUMNS": "132", "LINES": "50"}) as terminal:
        terminal.wait_for(SOLVED)
        assert "update 0" in terminal.screen.display[1]
        assert "q quit" in terminal.screen.display[23]
        terminal.resize(100, 30)
        terminal.wait_until(lambda: "q quit" in terminal.screen.display[29], "the keys move")


@pytest.mark.parametrize(
    "name", ["alacritty", "foot", "foot-extra", "wezterm", "xterm-ghostty", "contour", "rio"]
)
def test_modern_terminals_get_shaded_plots(name):
    with Terminal([*APP, "run", "and", "--plot"], env={"TERM": name}) as terminal:
        assert terminal.wait_for_exit() == 0
        assert b"48;5;17m" in terminal.output


def test_a_modern_terminal_gets_a_shaded_app():
    with Terminal([*APP, "blobs"], env={"TERM": "alacritty"}) as terminal:
        terminal.wait_for("update 0")
        terminal.send("nnnn")
        terminal.wait_until(lambda: b"48;5;17m" in terminal.output, "a shade")


def mouse_is_on(terminal):
    return re.findall(rb"\x1b\[\?100[03]([hl])", terminal.output)[-1:] == [b"h"]


def test_in_gnu_screen_one_esc_is_enough_and_the_editor_has_the_mouse(tmp_path_factory):
    sockets = tmp_path_factory.mktemp("s")
    sockets.chmod(0o700)
    command = [tool("screen"), "-U", "-c", os.devnull, *APP, "xor"]
    with Terminal(command, env={"SCREENDIR": str(sockets)}) as terminal:

        def open_and_close(keys, phrase):
            terminal.wait_until(lambda: phrase not in terminal.text, f"an earlier {phrase} go")
            terminal.send(keys)
            terminal.wait_for(phrase)
            terminal.wait_until_quiet(0.2)
            terminal.send("\x1b")
            terminal.wait_until(lambda: phrase not in terminal.text, f"{phrase} go")

        terminal.wait_for(SOLVED)
        open_and_close("?", HELP)
        terminal.send("ve")
        terminal.wait_until(lambda: mouse_is_on(terminal), "the mouse come on")
        open_and_close("v", "Hoeffding")
        terminal.wait_until(lambda: mouse_is_on(terminal), "the mouse come back")
        terminal.send("vm")
        terminal.wait_until(lambda: not mouse_is_on(terminal), "the mouse go off")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("env", "claimed"),
    [({}, True), ({"TMUX": "x"}, False), ({"STY": "x"}, False), ({"TERM": "tmux-256color"}, False)],
    ids=str,
)
def test_a_copy_is_not_claimed_inside_a_multiplexer(env, claimed):
    with Terminal([*APP, "xor"], env=env) as terminal:
        terminal.wait_for("update 0")
        terminal.send("c")
        terminal.wait_for("for a summary")
        assert ("Copied" in terminal.text) == claimed
        assert b"\x1b]52;" in terminal.output


class WideTerminal(Terminal):
    """Draws characters of ambiguous width in two cells, as many East Asian terminals do."""

    def show(self, data):
        return super().show(re.sub("▲|●|│|δ".encode(), b"??", data))


@pytest.mark.parametrize("late", [False, True], ids=["at once", "after the first paint"])
def test_a_terminal_with_wide_symbols_gets_ascii_and_keeps_type_ahead(late, cli):
    expected = cli('xor --ascii --headless --keys "n n"').out.splitlines()
    with WideTerminal([*APP, "xor"]) as terminal:
        terminal.send("nn")
        if late:
            answers = []
            terminal.screen.write_process_input = answers.append
            terminal.wait_for(SOLVED)
            terminal.screen.write_process_input = terminal.send
            terminal.send("".join(answers))
        terminal.wait_until(
            lambda: [line.rstrip() for line in terminal.screen.display] == expected, "ASCII"
        )
        terminal.send("?")
        terminal.wait_for(HELP)
        assert terminal.text.isascii()


def test_a_question_asked_before_the_terminal_answers_turns_to_ascii_too():
    Path("d.csv").write_text("a,b,c\n1,2,x\n3,4,y\n5,7,z\n")
    with WideTerminal([*APP, "d.csv"]) as terminal:
        terminal.wait_for("esc close")
        terminal.wait_until(lambda: terminal.text.isascii() and "??" not in terminal.text, "ASCII")
        assert "? esc close" not in terminal.text


@pytest.mark.parametrize("answers", [True, False], ids=["narrow", "silent"])
def test_other_terminals_keep_their_symbols_and_their_type_ahead(answers):
    with Terminal([*APP, "xor"], answers=answers) as terminal:
        terminal.send("nn")
        terminal.wait_for("update 2 ")
        terminal.wait_for(SOLVED)
        assert "│" in terminal.text
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
