"""The manual's recipes for installing work. They need a network, so CI asks for them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_tui import __version__
from tests.docs.manual import ROOT, page

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TEST_INSTALLING"), reason="set TEST_INSTALLING=1"),
    pytest.mark.skipif(sys.platform == "win32", reason="these recipes are for a POSIX shell"),
]
# Taken before each test gets an empty home, since pip keeps its settings and its cache there.
ENVIRONMENT = os.environ | {"CC": "/nonexistent", "PYTHONPATH": ""}
SECTIONS = [part for part in page("how-to/install.md").split("\n#") if "```sh" in part]


@pytest.fixture
def shell(tmp_path):
    """Runs commands in a copy of the project, on a machine with no compiler."""
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "*.so", "tests")
    shutil.copytree(ROOT, tmp_path, ignore=leftovers, dirs_exist_ok=True)

    def run(commands):
        return subprocess.check_output(["sh", "-ec", commands], env=ENVIRONMENT, text=True)

    return run


@pytest.mark.parametrize("section", SECTIONS, ids=lambda text: text.split("\n")[0].strip("# "))
def test_each_recipe_gives_a_working_command(section, shell, tmp_path):
    recipe = "".join(block.split("```")[0] for block in section.split("```sh\n")[1:])
    for folder in ("~/", "/opt/", "/usr/local/"):
        recipe = recipe.replace(folder, f"{tmp_path}/machine/")
    Path("machine/bin").mkdir(parents=True)
    shell(recipe)
    commands = list(Path("machine").glob("**/bin/perceptron-tui"))
    assert commands
    for command in commands:
        assert "after 18 updates" in shell(f"cd / && {command.absolute()} run and")


def test_the_run_script_needs_only_python(shell):
    printed = shell("unset PERCEPTRON_TUI_VENV; scripts/run --version")
    assert printed == f"perceptron-tui {__version__}\n"
