import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

from perceptron_tui import Perceptron
from perceptron_tui.export.figures.choice import FIGURES
from tests.docs.manual import blocks
from tests.helpers import opened

SETUPS = [
    "and --max-updates 0",
    "line --dim 1 --n 9",
    "xor --features product",
    "xor --kernel rbf",
    "blobs --dim 3 --rule delta --rate 1 --test-fraction 0.2",
    "overlapping-blobs --batch --no-bias --max-epochs 5 --predictor voted",
    "iris --multiclass --max-epochs 3",
]


def drawn_boundary(figure):
    lines = [artist for artist in figure.axes[0].collections if artist.get_gid() == "boundary"]
    paths = [path for line in lines for path in line.get_paths()]
    return np.vstack([path.vertices[path.codes != path.CLOSEPOLY] for path in paths])


@pytest.mark.parametrize("predictor", ["last", "pocket", "averaged"])
def test_the_drawn_boundary_is_where_the_weights_score_zero(predictor):
    data = opened("overlapping-blobs").run.problem.train
    p = Perceptron(predictor=predictor, max_epochs=3).fit(data.points, data.labels)
    vertices = drawn_boundary(p.plot())
    assert np.ptp(vertices, axis=0).max() > 3
    assert vertices @ p.w[:2] + p.w[2] == pytest.approx(0, abs=1e-9)


def test_a_curved_boundary_follows_the_features():
    p = Perceptron(add_feature=["x1^2 + x2^2"])
    p.fit([[0, 0], [2, 0], [0, 2], [-2, 0], [0, -2]], [0, 1, 1, 1, 1])
    x = drawn_boundary(p.plot())
    assert x @ p.w[:2] + (x**2).sum(axis=1) * p.w[2] + p.w[3] == pytest.approx(0, abs=0.01)


@pytest.mark.sweep
@pytest.mark.parametrize("setup", SETUPS)
def test_every_view_is_drawn_or_refused_in_words(cli, setup):
    for view in FIGURES:
        done = cli(f"run {setup} --view {view} --figure {view}.svg")
        assert done.status == (0 if Path(f"{view}.svg").exists() else 2)
    assert Path("main.svg").exists()


@pytest.mark.sweep
@pytest.mark.parametrize(
    "line",
    [
        "run and --figure f.svg",
        "run digits --max-epochs 1 --figure f.pdf",
        "run xor --features product --figure f.gif",
        "analyze xor --figure f.png",
        "compare and --figure f.pdf",
        "trials line --trials 3 --figure f.svg",
        "hoeffding --n 30 --test-sets 20 --figure f.png",
    ],
)
def test_the_same_command_gives_the_same_file(cli, line):
    def written():
        assert cli(line).status == 0
        return Path(line.split()[-1]).read_bytes()

    assert written() == written()


def test_a_film_has_a_frame_for_each_update_up_to_its_limit(cli, monkeypatch):
    cli("run xor --features product --figure all.gif")
    monkeypatch.setattr("perceptron_tui.export.figures.waypoints.MAX_FRAMES", 3)
    cli("run and --figure some.gif")
    with Image.open("all.gif") as whole, Image.open("some.gif") as sampled:
        assert (whole.n_frames, sampled.n_frames) == (5, 3)


def test_dollars_in_names_stay_text(cli):
    assert cli("run - --figure f.svg", "$\\nope{$,b,y\n1,2,$a$\n2,1,_b\n").status == 0
    drawn = Path("f.svg").read_text(encoding="utf-8")
    assert all(text in drawn for text in ("$\\nope{$", "$a$", "_b"))


def test_matplotlib_loads_only_for_a_figure_and_needs_no_home():
    def run(*words):
        code = "import sys; from perceptron_tui.cli.main import main; main(sys.argv[1:]); "
        code += "import perceptron_tui.tui.app; print('matplotlib' in sys.modules)"
        env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG", "MPL", "DISPLAY"))}
        command = [sys.executable, "-c", code, "run", "and", *words]
        done = subprocess.run(command, env=env | {"HOME": os.devnull}, capture_output=True)
        return done.stdout.split()[-1], done.stderr

    assert run() == (b"False", b"")
    assert run("--figure", "f.png") == (b"True", b"")
    assert Path("f.png").exists()


def test_the_app_writes_the_current_view_and_moment(app):
    user = app("and").press("n n n v i w up enter ctrl+u").enter("now.svg")
    drawn = Path("now.svg").read_text(encoding="utf-8")
    assert "after 3 updates" in drawn and "Weight space" in drawn
    assert user.sees("Wrote now.svg.")
    user.press("v h w ctrl+u").enter("study.svg")
    assert "test sets" in Path("study.svg").read_text(encoding="utf-8")


def test_a_figure_keeps_a_hidden_verdict(app):
    user = app("and").press("w up enter ctrl+u").enter("shown.svg")
    user.press("h w up enter ctrl+u").enter("hidden.svg")
    shown, hidden = (Path(f"{name}.svg").read_text("utf-8") for name in ("shown", "hidden"))
    assert "<!-- bound " in shown and "<!-- bound " not in hidden


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # from Jupyter's client, on Windows
def test_the_notebook_example_shows_a_picture_in_a_real_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    up_to_the_plot = blocks("how-to/use-it-from-python.md", "python")[:3]
    example, messages = "".join(up_to_the_plot), []
    manager, client = start_new_kernel()
    try:
        reply = client.execute_interactive(example, output_hook=messages.append, timeout=120)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok"
    assert any("image/png" in message["content"].get("data", {}) for message in messages)
