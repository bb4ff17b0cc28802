"""Names in LaTeX tables keep their accents, or the loss is reported."""

import subprocess
from pathlib import Path

import pytest

from perceptron_tui.export.latex import latex_text
from tests.helpers import tool


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("Größe_cm", r"Gr\"{o}\ss{}e\_cm"),
        ("cafe\u0301 50%", r"caf\'{e} 50\%"),
        ("Łódź", r"\L{}\'{o}d\'{z}"),
        ("x1·x2 ≤ η", r"x1{*}x2 \textless{}= eta"),
    ],
)
def test_accents_are_kept_and_symbols_are_spelled_out(text, latex):
    assert latex_text(text) == latex


def written(cli, first_class):
    rows = f"Größe,âge,classe\n2,1,{first_class}\n-1,-2,été\n3,2,{first_class}\n-2,0,été\n"
    Path("données.csv").write_text(rows, encoding="utf-8")
    result = cli("run données.csv --multiclass --trace t.tex")
    subprocess.run([tool("pdflatex"), "-halt-on-error", "t.tex"], check=True, capture_output=True)
    return result.out, Path("t.tex").read_text()


def test_a_table_with_accents_compiles_and_nothing_is_said_to_be_lost(cli):
    said, latex = written(cli, "naïve")
    assert r"donn\'{e}es" in latex and r"\'{e}t\'{e}" in latex
    assert "pdflatex" not in said


@pytest.mark.parametrize("name", ["猫", "кот", "wąż"])
def test_letters_that_pdflatex_lacks_are_named(cli, name):
    said, _ = written(cli, name)
    assert f'pdflatex lacks some letters of "{name}"' in said
