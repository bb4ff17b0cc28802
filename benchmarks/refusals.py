"""What trying other readings of a file costs: nothing if it is clean, and little if it is not."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, best_times, ms
from perceptron_tui.setup.opening import open_data
from perceptron_tui.support import InputError

_ROOT = Path(__file__).parent.parent
_BEFORE = "b99d482"  # a commit whose readers tried nothing
_TIMER = """
import sys, time
from perceptron_tui.setup.opening import open_data
open_data(sys.argv[1], {})
began = time.process_time()
open_data(sys.argv[1], {})
print(time.process_time() - began)
"""


def _rows(megabytes: int, classes: int = 2) -> bytes:
    """Rows of ten inputs and a label."""
    random = np.random.default_rng(0)
    table = np.column_stack(
        [random.normal(size=(11_000, 10)), random.integers(classes, size=11_000)]
    )
    np.savetxt(file := BytesIO(), table, "%.6g", ",")
    return file.getvalue() * round(megabytes * 1e6 / file.tell())


def clean_loading() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        old = subprocess.check_output(["git", "archive", _BEFORE, "perceptron_tui"], cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=old, cwd=folder, check=True)
        (path := Path(folder, "clean.csv")).write_bytes(_rows(20))
        command = [sys.executable, "-c", _TIMER, str(path)]  # it imports from its own folder
        times = [
            [float(subprocess.check_output(command, cwd=tree)) for tree in (_ROOT, folder)]
            for _ in range(5)
        ]
    now, before = np.min(times, axis=0)
    what = f"a clean file of 20 MB, against commit {_BEFORE}"
    yield Row(what, f"{now / before:.2f}× ({ms(now)})", "≤ 1×", bool(round(now / before, 2) <= 1))


def _refuse(path: str) -> None:
    try:
        open_data(path, {})
    except InputError:
        return
    raise AssertionError(f"{path} was not refused")


def refusals() -> Iterator[Row]:
    clean, typo = _rows(100), b"1.O," * 10 + b"1\n"
    faulty = {
        "a first line of settings": b"1100000,10,0.1\n" + clean,
        "three classes": _rows(100, classes=3),
        "no labels": clean.replace(b",0\n", b"\n").replace(b",1\n", b"\n"),
        "a short last line": clean + b"1,2\n",
        "a typo in the second line": clean.replace(b"\n", b"\n" + typo, 1),
        "a typo in the last line": clean + typo,
        "a header in quotes that was sorted to the end": clean + b'"x",' * 10 + b'"y"\n',
        "the labels 0, 1, 2 and 3+": _rows(100, classes=4).replace(b",3\n", b",3+\n"),
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, f"{i}.csv")) for i in range(len(faulty) + 1)]
        for path, content in zip(paths, [clean, *faulty.values()]):
            Path(path).write_bytes(content)
        jobs = [partial(open_data, paths[0], {}), *(partial(_refuse, path) for path in paths[1:])]
        loading, *times = best_times(*jobs, repeats=2)
    for fault, time in zip(faulty, times):
        what = f"refusing 100 MB with {fault}, against loading it clean"
        yield Row(what, f"{time / loading:.2f}× ({ms(time)})", "≤ 2×", time <= 2 * loading)
