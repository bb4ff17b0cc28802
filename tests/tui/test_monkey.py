"""Seeded sequences of random keys, clicks and resizes. MONKEY_ROUNDS=20 makes a long soak."""

import json
import os
import random
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events

from perceptron_tui.data.builtin.catalogue import BUILTIN
from perceptron_tui.render.cells import Theme
from perceptron_tui.tui.modes.catalogue import VIEWS
from tests.helpers import sampled

AWKWARD = {
    "twins.csv": "1,1,1\n1,1,0\n",
    "zeros.csv": "0,0,1\n0,0,0\n0,0,0\n",
    "huge.csv": "1e90,1,1\n-1e90,2,0\n3e89,1e-90,0\n",
    "tiny.csv": "1e-90,2e-90,1\n2e-90,1e-90,0\n",
    "far.csv": "1700000000,5,1\n1700000001,5,0\n1700000003,5,0\n",
    "names.csv": "身長,[b]\x1b,y\n1,2,はい\n2,1,いいえ\n0,3,はい\n",
}
HUNDRED = "x1,x2,label\n" + "".join(f"{k % 10},{k // 10},c{k}\n" for k in [*range(100)] * 2)
SETUPS = [
    *BUILTIN,
    *AWKWARD,
    "zeros.csv --no-bias",
    "blobs --dim 1 --test-fraction 0.3",
    "line --n 1",
    "moons --kernel rbf --order misclassified --predictor voted",
    "xor --kernel poly --no-bias --coef0 0",
    "penguins --add-feature log(x1-13) --init random --update-margin 2",
    "and --keep-going --order misclassified --tie positive",
    "line --dim 30 --flip 0.2 --predictor pocket",
    "seven-blobs --multiclass --test-fraction 0.3 --predictor voted",
    "iris --multiclass --tie first --features quadratic --update-margin 1",
    "blobs --dim 1 --multiclass --no-bias",
    "hundred.csv --multiclass --test-fraction 0.3",
    "hundred.csv --multiclass --image 2x1",
    "names.csv --multiclass",
    "zeros.csv --multiclass --no-bias --image 1x2",
    "blobs --rule delta --test-fraction 0.3",
    "penguins --rule delta --rate 1",
    "iris --rule delta --batch --rate 1e9",
    "overlapping-blobs --batch",
    "xor --order first",
    "digits --positive 3 --batch --standardize",
    "line --dim 784 --n 20 --image 28x28",
    "line --dim 6 --image 2x3 --kernel rbf",
]
KEYS = [*"nnnnbb.,eEr0fzs[]*hx+-<>kpmlu12y?/iodgwc", "space", "tab", "delete", "backspace"]
KEYS += [*"IIOHJKLAF", *"mmm3456"]
KEYS += [*"t{}", "shift+left", "shift+up", "ctrl+s", "ctrl+a"]
KEYS += ["enter", "escape", "up", "down", "left", "right"] * 3
SIZES = [(80, 24), (80, 24), (60, 18), (61, 19), (120, 40), (200, 20), (20, 5), (1, 1)]
THEMES = [Theme(), Theme(16, ascii=True), Theme(0), Theme(256, light=True)]


@pytest.mark.parametrize("round_", range(int(os.environ.get("MONKEY_ROUNDS", 1))))
@pytest.mark.parametrize("setup", sampled(SETUPS, 10))
def test_nothing_crashes_overflows_or_breaks_the_bound(app, setup, round_):
    for name, text in AWKWARD.items():
        Path(name).write_text(text, encoding="utf-8")
    Path("hundred.csv").write_text(HUNDRED)
    dice = random.Random(f"{setup} {round_}")
    theme = dice.choice(THEMES)
    user = app(f"{setup} --max-epochs 8", theme=theme)

    async def act(driver):
        chance, (width, height) = dice.random(), driver.app.size
        if chance < 0.04:
            await driver.resize(*dice.choice(SIZES))
        elif chance < 0.14:
            kind = dice.choice([events.MouseDown, events.MouseMove, events.MouseUp])
            await driver.mouse(
                kind, dice.randrange(width), dice.randrange(height), dice.randint(1, 3)
            )
        elif chance < 0.18:
            await driver.tick(dice.randrange(20))
        else:
            await driver.press(dice.choice(KEYS))

    for key in [*(view.key for view in VIEWS.values()), f"n {'down ' * dice.randint(1, 8)}enter"]:
        while len(user.app.screen_stack) > 1:
            user.press("escape")
        user.press(f"v {key}")
        for _ in range(5):
            user.do(act)
            assert max(map(cell_len, user.screen.split("\n"))) <= user.app.size.width
            assert user.screen.isascii() or not theme.ascii
        state = user.state
        json.dumps(state, allow_nan=False)
        assert state["bound"] is None or state["updates"] <= state["bound"]
