import json
import os
from pathlib import Path

import pytest

from perceptron_tui.setup.arguments import command_for
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.saved import save_run
from perceptron_tui.support import InputError, finish
from perceptron_tui.support.shell import shell_line
from tests.helpers import at_end, opened

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "run-v1.json"


def test_format_1_still_opens_at_its_moment(cli):
    report = cli(f"'{VERSION_1}' --headless --json").report
    expected = {
        "steps": 8,
        "updates": 3,
        "weights": [0.7928938405910496, -0.5758375334821341, 1.8847646328906498],
        "bias": -1.1605321480645636,
        "test_accuracy": 0.6666666666666666,
    }
    assert {name: report[name] for name in expected} == expected


@pytest.mark.parametrize(
    "line",
    [
        "blobs",
        "moons --order misclassified --init regression --test-fraction 0.2",
        "spiral --kernel rbf --order random",
        "penguins --standardize --add-feature sin(x1) --order shuffle",
        "circles",
    ],
)
@pytest.mark.parametrize("after", [0, 2])
def test_a_saved_run_shows_the_same_moment_and_goes_on_alike(line, after):
    cursor = opened(f"{line} --max-epochs 20")
    finish(cursor.to_update(3))
    finish(cursor.forward(steps=after))
    save_run(cursor.frame, "run.json")
    again = opened("run.json")
    assert again.frame.step == cursor.frame.step
    assert again.frame.state.tolist() == cursor.frame.state.tolist()
    assert again.run.problem.notes == cursor.run.problem.notes
    assert at_end(again).state.tolist() == at_end(cursor).state.tolist()


def test_a_saved_run_needs_none_of_its_files(tmp_path):
    files = {"a.csv": "1,2,1\n3,1,0\n", "b.csv": "1,3,1\n", "order": "2 1"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    frame = at_end(opened("a.csv --test b.csv --order-file order"))
    save_run(frame, "run.json")
    for name in files:
        os.remove(name)
    again = opened("run.json").frame
    assert (again.state.tolist(), len(again.problem.test)) == (frame.state.tolist(), 1)


def test_options_restart_a_saved_run_on_its_own_points():
    problem = open_data(str(VERSION_1), {"rate": "2"}).run.problem
    assert (problem.rule.rate, problem.setup.order, len(problem)) == (2, "shuffle", 9)
    assert command_for(problem).endswith(shell_line([str(VERSION_1), "--rate", "2"]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"position":', '"position":1'), "damaged"),
        (lambda text: text.replace('"version":1', '"version":99'), "newer release"),
        (lambda _: json.dumps({"a": 1}), "holds JSON"),
    ],
)
def test_a_damaged_or_newer_file_is_explained(damage, message):
    Path("run.json").write_text(damage(VERSION_1.read_text()))
    with pytest.raises(InputError, match=message):
        opened("run.json")


def test_a_failed_write_leaves_the_old_file_whole(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("run.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_run(opened("xor").frame, "run.json")
    assert (os.listdir(), Path("run.json").read_text()) == (["run.json"], "old")


def test_format_2_still_opens_at_its_moment(cli):
    report = cli(f"run '{VERSION_1.with_name('run-v2.json')}' --json").report
    expected = {
        "steps": 9,
        "updates": 6,
        "class_weights": [[-1.8999999999999995, -1.4], [-3.8, -1.4], [5.699999999999999, 2.8]],
        "class_biases": [2.0, -2.0, 0.0],
        "class_confusion": [[0, 0, 10], [0, 0, 11], [0, 0, 9]],
    }
    assert {name: report[name] for name in expected} == expected


def test_format_3_still_opens_at_its_moment_and_goes_on():
    # The rows are (2, 0) in a, (0, 2) in b and (-1, -1) in c. The weights are worked by hand.
    cursor = opened(f"'{VERSION_1.with_name('run-v3.json')}'")
    frame = cursor.frame
    assert (frame.problem.train.classes, frame.step, frame.updates) == (("c", "a", "b"), 2, 2)
    assert frame.state.reshape(3, 3).tolist() == [[-2, 0, -1], [2, -2, 0], [-2, 2, 0]]
    assert frame.previous_state.reshape(3, 3).tolist() == [[-2, 0, -1], [2, 0, 1], [-2, 0, -1]]
    end = at_end(cursor)
    assert (end.status, end.updates) == ("converged", 3)
    assert end.state.reshape(3, 3).tolist() == [[-2, 0, -1], [3, -1, -1], [-1, 3, -1]]


def test_format_3_still_knows_its_rule_file(cli):
    line = f"'{VERSION_1.with_name('run-v3-own-rule.json')}' --headless"
    Path("r.py").write_text("def update(w, x, y, step):\n    return w + step * y * x\n")
    assert "add --rule r.py" in cli(line).err
    report = cli(f"{line} --rule r.py --json").report
    # (2, 0, 1) - 2·(0, 2, 1) - 3·(-1, -1, 1)
    assert (report["steps"], report["weights"], report["bias"]) == (3, [5, -1], -4)


def test_format_4_opens():
    frame = open_data(str(Path(__file__).parents[1] / "fixtures" / "run-v4.json"), {}).frame
    assert (frame.step, frame.updates, frame.state.tolist()) == (3, 3, [-1, 1, 3, 1])
