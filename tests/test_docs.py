"""The manual's examples and tables are true."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_tui.diagnose.hypothesis import BUGS, CONVENTIONS
from perceptron_tui.options.setup import OPTIONS
from perceptron_tui.render.prose.diagnosis import PRINT_STATEMENTS
from perceptron_tui.tui.modes.catalogue import VIEWS

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in (*ROOT.glob("docs/*.md"), ROOT / "README.md")}


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name)):
        path = PAGES[name].parent / (target or name)
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", ["README.md", "commands.md", "lecturers.md"])
def test_python_examples_pass_their_own_assertions(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    example = blocks(name, "python")[-1]
    assert "assert " in example
    exec(example, names := {})
    for test in (value for key, value in names.items() if key.startswith("test_")):
        test(tmp_path)


def test_the_example_of_check_prints_its_report(capsys):
    exec(blocks("check-my-code.md", "python")[0], {})
    assert capsys.readouterr().out == blocks("check-my-code.md", "text")[0]


def test_the_example_of_marking_passes_only_the_right_function():
    wrong = blocks("check-my-code.md", "python")[0].replace("+ y[i]", "+ 0.5 * y[i]")
    Path("submissions").mkdir()
    Path("submissions/a.py").write_text(wrong.replace("range(1, ", "range("))
    Path("submissions/b.py").write_text(wrong)
    exec(blocks("lecturers.md", "python")[0], names := {})
    right, wrong = names["test_homework"].pytestmark[0].args[1]
    names["test_homework"](right)
    with pytest.raises(AssertionError, match="skips-row"):
        names["test_homework"](wrong)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_each_exercise_gives_the_tables_shown(number, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    section, commands = page("exercises.md").split("\n## ")[number], blocks("exercises.md", "sh")
    subprocess.run(["sh", "-ec", commands[number - 1]], check=True, capture_output=True)
    written = [path.read_text(encoding="utf-8").split("\n\n")[0] for path in Path().glob("*.md")]
    shown = [part for part in section.strip().split("\n\n") if part.startswith("|")]
    assert shown and sorted(shown) == sorted(written)
    assert Path(re.search(r"--figure (\S+)", section)[1]).stat().st_size > 5000


@pytest.mark.parametrize("number", [0, 1])
def test_the_example_lessons_hold(cli, number):
    Path("and.toml").write_text(blocks("lecturers.md", "toml")[number])
    assert cli("lesson and.toml --check").status == 0


def test_the_table_of_conventions(cli):
    rows = re.findall(r"\| (?:`(.*)`)? \| (\d+) \| \((.*)\) \|", page("conventions.md"))
    assert len(rows) > 10
    for options, updates, weights in rows:
        run = cli(f"run telltale {options} --json").report
        assert run["updates"] == int(updates)
        ours = run["weights"] + [run["bias"]] * (run["bias"] is not None)
        assert ours == pytest.approx([float(w) for w in weights.split(",")], abs=5e-4)


def test_every_option_view_and_key_is_in_the_manual(app):
    for option in OPTIONS.values():
        assert option.about in page("commands.md")
    for name, view in VIEWS.items():
        assert f"| `{view.key}` | `{name}` |" in page("app.md")
    for key in app().app.controller.common_keys():
        assert f"`{key.keys[0].replace('escape', 'esc')}`" in page("app.md")


def test_the_manual_gives_the_print_statements_and_every_cause():
    for language, statement in PRINT_STATEMENTS.items():
        assert f"| {language} | `{statement}` |" in page("conventions.md")
    for cause in (CONVENTIONS | BUGS).values():
        assert f"`{cause}`" in page("conventions.md")
