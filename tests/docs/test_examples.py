"""Every command and every piece of Python in the manual runs, in the order of its page."""

import gzip
import io
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.cli.commands import COMMANDS
from tests.docs.manual import PAGES, ROOT, blocks, examples, page

INSTALLING = "how-to/install.md"  # test_installing.py runs it, and scripts/test
PROGRAMS = ("perceptron-tui", "scripts/run")


def faulty_function():
    return blocks("how-to/check-my-code.md", "python")[0]


def printout(cli, data):
    """What the manual's own program prints for these data, at a rate of 1."""
    cli(f"generate {data} -o checkup.csv")
    program = blocks("how-to/check-my-code.md", "python")[1].replace("0.5 * ", "")
    return subprocess.check_output([sys.executable, "-c", program], text=True)


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


# Small files in place of those that a page expects its reader to have.


def class_archives(cli):
    save("roster.csv", blocks("how-to/mark-a-class.md", "csv")[0])
    with zipfile.ZipFile("code.zip", "w") as archive:
        for name in ("alee", "zmuller"):
            archive.writestr(f"{name}.py", faulty_function().replace("range(1, ", "range("))
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, seed in (("alee", 20417), ("zmuller", 20562)):
            archive.writestr(f"{name}.txt", printout(cli, f"exam --seed {seed}"))


def mnist(cli):
    pixels = np.random.default_rng(0).integers(0, 256, (30, 784), dtype=np.uint8)
    labels = np.arange(30, dtype=np.uint8) % 10
    for part in ("train", "t10k"):
        images = struct.pack(">4i", 2051, 30, 28, 28) + pixels.tobytes()
        Path(f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
        digits = struct.pack(">2i", 2049, 30) + labels.tobytes()
        Path(f"{part}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(digits))
    pixels[:, -1] = 0
    np.savetxt("mnist_train.csv", np.column_stack([labels, pixels]), "%d", ",")


def texts(cli):
    save("messages.tsv", "spam\twin a prize now\nham\tsee you at lunch\n" * 5)
    for part in ("train", "test"):
        save(f"mail/{part}/spam/1.txt", "win a prize now")
        save(f"mail/{part}/ham/1.txt", "see you at lunch")


def homework(cli):
    for name in ("hw1_15_train", "hw1_18_train", "hw1_18_test"):
        save(f"{name}.dat", "1 2 1\n2 3 1\n-1 0 -1\n")


STAND_INS = {
    "how-to/mark-a-class.md": class_archives,
    "how-to/train-on-mnist.md": mnist,
    "how-to/try-my-own-rule.md": lambda cli: shutil.copytree(ROOT / "examples", "examples"),
    "reference/data.md": texts,
    "reference/experiments.md": homework,
}


def without_a_terminal(words):
    """Where the reader would get the live app, the same app runs headless and takes one key."""
    command = words[0] if words and words[0] in COMMANDS else ""
    opens_the_app = not command or (command == "lesson" and len(words) > 1)
    if opens_the_app and not {"--headless", "--check", "--version"} & set(words):
        return [*words, "--headless", "--keys", "n"]
    return words


def run(line, cli):
    """Run one line as a shell would, and return what it printed."""
    program, *words = shlex.split(line, comments=True)
    status = int(found[1]) if (found := re.search(r"# exits with status (\d)", line)) else 0
    if program in PROGRAMS:
        done = cli(shlex.join(without_a_terminal(words)))
        assert done.status == status, f"{line}\n{done.out}{done.err}"
        if updates := re.search(r"# (\d+ updates)", line):
            assert f"after {updates[1]}" in done.out
        return done.out + done.err
    start = {"python": [sys.executable], "pytest": [sys.executable, "-m", "pytest"]}[program]
    words, target = (words[:-2], words[-1]) if ">" in words else (words, None)
    printed = subprocess.check_output([*start, *words], text=True)
    if target:
        save(target, printed)
    return printed


@pytest.fixture
def follow(cli, capsys, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    def follow_page(name):
        STAND_INS.get(name, lambda cli: None)(cli)
        printed, names = "", {}
        for language, title, text in examples(name):
            if title:
                save(title, text)
            elif language == "sh":
                lines = [line for line in text.splitlines() if not line.startswith("scripts/test")]
                printed = "".join(run(line, cli) for line in lines)
            elif language == "python":
                exec(text, names)
                printed = capsys.readouterr().out
            else:
                assert language == "text"
                shown = {line.rstrip() for line in io.StringIO(printed)}
                for line in text.splitlines():
                    assert line in shown or (sys.platform == "win32" and "printf" in line), printed

    return follow_page


WITH_OWN_TESTS = {INSTALLING, "explanation/architecture.md", "how-to/hand-in-my-working.md"}


@pytest.mark.parametrize("name", [n for n in PAGES if examples(n) and n not in WITH_OWN_TESTS])
def test_the_examples_work(name, follow):
    follow(name)


def test_the_exercises_give_the_tables_shown(follow):
    follow(name := "how-to/hand-in-my-working.md")
    written = [path.read_text(encoding="utf-8").split("\n\n")[0] for path in Path().glob("*.md")]
    shown = [part for part in page(name).split("\n\n") if part.startswith("|")]
    assert len(shown) == 4 and sorted(shown) == sorted(written)
    for figure in re.findall(r"--figure (\S+)", page(name)):
        assert Path(figure).stat().st_size > 5000


@pytest.mark.skipif(
    not shutil.which("perceptron-tui", path=os.path.dirname(sys.executable)),
    reason="it runs the installed command",
)
def test_the_example_of_marking_fails_a_wrong_function(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    save("wrong.py", faulty_function())
    exec(blocks("how-to/mark-a-class.md", "python")[0], names := {})
    with pytest.raises(AssertionError, match="skips-row"):
        names["test_homework"]("wrong.py")
    save("right.py", faulty_function().replace("range(1, ", "range("))
    names["test_homework"]("right.py")


def test_the_message_about_a_rule_that_returns_nothing(cli):
    name = "how-to/try-my-own-rule.md"
    save("mine.py", blocks(name, "python")[0].removesuffix("    return w\n"))
    assert re.search("^> (.*)", page(name), re.M)[1] in cli("run and --rule mine.py").err


def test_the_table_of_conventions(cli):
    row = r"\| (?:`(.*)`)? \| (\d+) \| \((.*)\) \|"
    rows = re.findall(row, page("how-to/match-my-course.md"))
    assert len(rows) > 10
    for options, updates, weights in rows:
        report = cli(f"run telltale {options} --json").report
        assert report["updates"] == int(updates)
        ours = report["weights"] + [report["bias"]] * (report["bias"] is not None)
        assert ours == pytest.approx([float(w) for w in weights.split(",")], abs=5e-4)


@pytest.mark.parametrize(
    ("data", "keys", "phrases"),
    [
        ("blobs", "m m m", ["Row 3", "-4.2983"]),
        ("blobs", "m m m m", ["Row 3", "5.1406"]),
        ("blobs", "m m m m b m", ["5.1406"]),
        ("blobs", "m m m m r", ["after 9 updates", "converged", "Mistakes: 9 of at most 260"]),
        ("xor", "r", ["repeats itself every 4 updates, for ever"]),
        ("xor", "r f r", ["after 4 updates"]),
    ],
)
def test_the_tutorial_says_what_the_screen_shows(app, data, keys, phrases):
    user = app(data).press(keys)
    for phrase in phrases:
        assert user.sees(phrase)
        assert phrase.lower() in " ".join(page("tutorial.md").lower().split())
