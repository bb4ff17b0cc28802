"""Formulas and commands keep their meaning in ASCII."""

import re
import subprocess
from pathlib import Path

import pytest

from perceptron_tui.render.cells import Theme
from tests.helpers import tool
from tests.systems import WINDOWS, posix_only


@pytest.mark.parametrize(
    ("formula", "spelled"),
    [
        ("kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k.", "k*eta*delta <= w*u <= |w| <= eta*R*sqrt(k)."),
        ("√(‖w₀‖² + k(η²R² + 2ηγ))", "sqrt(|w0|^2 + k(eta^2*R^2 + 2*eta*gamma))"),
        ("2·exp(-2ε²N)", "2*exp(-2*eps^2*N)"),
        ("L + c√L + c²", "L + c*sqrt(L) + c^2"),
        ("η Σ α·y·x, R²/δ²", "eta sum alpha*y*x, R^2/delta^2"),
        ("x1¹² and 10¹⁰", "x1^12 and 10^10"),
    ],
)
def test_symbols_side_by_side_stay_apart(formula, spelled):
    assert Theme(ascii=True).text(formula) == spelled


def test_the_proof_is_spelled_out(cli):
    screen = cli("worst-case --view proof --keys r --headless --ascii").out
    assert "k*eta*delta" in screen
    assert "eta*R*sqrt(k)" in screen


@posix_only("shells, which can spell a letter by its number")
@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("name", ["größe.csv", "l'été · δ\\n.csv"])
@pytest.mark.parametrize("line", ["trials --trials 2", "--headless --keys c --size 120x40"])
def test_the_repeat_command_works_in_a_shell(name, line, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    Path(name).write_text("9,-1\n11,1\n")
    words = ["perceptron-tui", *line.split(), name]
    printed = subprocess.run(words, capture_output=True, check=True).stdout
    [command] = re.findall(rb"perceptron-tui [^|\n]*", printed)
    assert command.isascii()
    again = [tool("bash"), "-c", command + b" --headless"]
    assert subprocess.run(again, capture_output=True, check=False).returncode == 0


def test_the_command_in_json_keeps_its_letters(cli):
    Path("größe.csv").write_text("9,-1\n11,1\n")
    name = "größe.csv" if WINDOWS else "'größe.csv'"
    assert cli("run größe.csv --json --ascii").report["command"] == f"perceptron-tui run {name}"
