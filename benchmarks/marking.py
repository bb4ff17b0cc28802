"""A class's printouts, through the command, start-up included."""

import inspect
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.measure import Row, best_times, ms
from tests.marking.checking.trainers import Neuron
from tests.marking.diagnose.sweep import drawn


def _diagnose(path: Path) -> None:
    command = [sys.executable, "-m", "perceptron_tui", "diagnose", "checkup", str(path), "--json"]
    if not subprocess.run(command, capture_output=True, check=False).stdout:
        raise RuntimeError(f"diagnose gave no report for {path}")


def marking() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{seed}.txt") for seed in range(30)]
        for seed, file in enumerate(files):
            file.write_text(drawn(seed, is_right=seed % 3 > 0)[2])
        (together,) = best_times(partial(_diagnose, Path(folder)), repeats=3)
        alone = mean(best_times(*(partial(_diagnose, file) for file in files), repeats=2))
    what, ratio = "30 submissions, against the mean of one", together / alone
    yield Row(what, f"{ratio:.1f}× ({ms(together)})", "≤ 5×", ratio <= 5)


_CHECK = """
import time
from perceptron_tui import check
from tests.marking.checking.trainers import lists

def train(X, y, epochs):
    *w, b = lists(X, y, epochs)
    return w, b * {factor}

began = time.perf_counter()
assert check(train).passed == {passes}
print(time.perf_counter() - began)
"""


def checking_files() -> Iterator[Row]:
    """Half of the class has a random start, which no other student's check can prepare for."""
    command = [sys.executable, "-m", "perceptron_tui", "check", "--labels", "0,1"]
    random = f"import numpy as np\n{inspect.getsource(Neuron)}"
    zero = random.replace("np.random.normal(size=", "np.zeros(")
    sources = [
        random,
        zero,
        random.replace("self.b += change", "pass"),
        zero.replace(">= 0", ">= 3"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for i in range(200):
            Path(folder, f"{i}.py").write_text(
                sources[i % 4].replace("normal(", f"normal({i}e-3, ")
            )
        run = partial(subprocess.run, capture_output=True)
        (one,) = best_times(partial(run, [*command, f"{folder}/0.py"], check=True), repeats=3)
        (whole,) = best_times(partial(run, [*command, folder, "--sandbox", "none"]), repeats=1)
    yield Row("`check` on a file with one class", ms(one), "≤ 2 s", one <= 2)
    yield Row("on 200 students, of whom half are wrong", ms(whole), "≤ 240 s", whole <= 240)


def checking() -> Iterator[Row]:
    """Each is the first call in a new process, so it includes drawing the data."""
    for what, factor in (("a correct function", 1), ("one with an unknown bug", 3)):
        command = [sys.executable, "-c", _CHECK.format(factor=factor, passes=factor == 1)]
        seconds = min(float(subprocess.check_output(command)) for _ in range(5))
        yield Row(f"`check` on {what}, in plain Python", ms(seconds), "≤ 1 s", seconds <= 1)
