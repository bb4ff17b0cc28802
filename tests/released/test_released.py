"""What release 1.0 gave, later ones give. JSON may gain fields, and nothing else may change."""

import json
import math
import pickle
import re
import shlex

import numpy as np
import pytest

from perceptron_tui.shell import shell_line
from tests.released.recording import COMMANDS, FIXTURES, FOLDER, run_recorded
from tests.systems import WINDOWS

RECORDS = list(map(json.loads, (FOLDER / "json-1.0.jsonl").read_text().splitlines()))
PICKLES = json.loads((FIXTURES / "pickles" / "expected.json").read_text())
NUMBER = re.compile(r"(-?\d+\.\d{9,}(?:e-?\d+)?)")


def differences(old, new, path=""):
    """LAPACK's last digits differ between machines, so floats are compared to nine figures."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - {"notes"}:  # sentences for people: printed.txt holds those
            yield from differences(old[key], new.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for i, pair in enumerate(zip(old, new)):
            yield from differences(*pair, f"{path}[{i}]")
    elif isinstance(old, float) and isinstance(new, float):
        if not math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12):
            yield f"{path}: {old} became {new}"
    elif old != new or type(old) is not type(new):
        yield f"{path}: {old!r} became {new!r}"


def pieces(text):
    if text.startswith("{"):  # a saved run, whose checksum follows any fields that it gains
        return {key: value for key, value in json.loads(text).items() if key != "checksum"}
    return [float(part) if i % 2 else part for i, part in enumerate(NUMBER.split(text))]


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["command"])
def test_statuses_json_and_files_are_those_of_the_first_release(cli, record):
    done = run_recorded(cli, f"{record['command']} --json")
    assert done.status == record["status"]
    report = record["report"]
    if record["command"].startswith("diagnose telltale"):  # 1.0 wrongly said that it hid nothing
        report = report | {"unrevealed": ["skips-row"]}
    if WINDOWS and report and report.get("command"):  # the same words, with its quotes
        report = report | {"command": shell_line(shlex.split(report["command"]))}
    assert list(differences(report, done.report)) == []
    written = done.written
    if record["command"].startswith("compare"):  # its table may gain learners, below the others
        written = "".join(written.splitlines(keepends=True)[: record["written"].count("\n")])
    if re.search(r"out\.(md|tex)", record["command"]):  # these also state data and convention
        written = re.sub(r"\n?^Data: .*\n|\\(begin|end)group\n", "", written, flags=re.M)
    assert list(differences(pieces(record["written"]), pieces(written))) == []


def test_what_the_commands_print(cli, snapshot):
    printed = []
    for line in COMMANDS:
        done = run_recorded(cli, line)
        printed.append(f"$ perceptron-tui {line}\n{done.out}{done.err}")
    snapshot(FOLDER / "printed.txt", "\n".join(printed))


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_opens_whole(name):
    expected = PICKLES[name]
    opened = pickle.loads((FIXTURES / "pickles" / name).read_bytes())
    for model in (opened, pickle.loads(pickle.dumps(opened))):
        assert repr(model) == expected["repr"]
        if "x" not in expected:
            assert not hasattr(model, "w")
            continue
        x = np.array(expected["x"])
        found = {
            "w": None if model.w is None else model.w.tolist(),
            "scores": model.decision_function(x).tolist(),
            "labels": model.predict(x).tolist(),
            "classes": model.classes_.tolist(),
            "history": model.history.tolist(),
            "alpha": model.alpha.tolist(),
            "run": [model.status, model.steps, model.updates, model.n_features_in_],
        }
        assert list(differences(expected["gives"], found)) == []


def test_a_pickle_names_no_class_of_ours_but_perceptron():
    model = pickle.loads((FIXTURES / "pickles" / "standardised-v1.pickle").read_bytes())
    pickled = pickle.dumps(model)
    assert re.findall(rb"perceptron_tui[a-z_.]*", pickled) == [b"perceptron_tui.estimator"]
    with pytest.raises(ValueError, match="newer release"):
        model.__setstate__(model.__getstate__() | {"version": 99})
