"""Right and wrong programs on checkup, over rates, starts, orders and ways of printing."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.marking.diagnose.programs import FORMS, Program

_TABLE = np.loadtxt(Path(__file__).parents[3] / "datasets/checkup.csv", delimiter=",", skiprows=1)
POINTS, LABELS = _TABLE[:, :2].tolist(), _TABLE[:, 2].tolist()
RATES = [1, 0.5, 0.1, 0.01, 0.25, 2]
VARIANTS = [{"batch": True}, {"threshold": 0.5}, {"threshold": 0.2}, {"decays": "update"}]
STYLES = {
    "list": lambda w: str(w),
    "columns": lambda w: " ".join(f"{v:9.4f}" for v in w),
    "two decimals": lambda w: "w = [{:.2f}, {:.2f}], b = {:.2f}".format(*w),
    "short": lambda w: "Weights: {:g} {:g}\nBias: {:g}".format(*w),
    "a line each": lambda w: "\n".join(f"w[{j}] = {v:f}" for j, v in enumerate(w)),
    "bias first": lambda w: f"theta = {[w[2], w[0], w[1]]}",
    "MATLAB": lambda w: "w =\n\n" + "".join(f"{v:10.4f}" for v in w) + "\n",
}


def drawn(seed, is_right):
    """A program, when it prints, and what it prints."""
    chance = random.Random(seed)
    program = Program(
        rate=chance.choice(RATES),
        tie=chance.choice(["mistake", "positive", "negative"]),
        random_start=chance.random() < 0.35,
        shuffles=chance.random() < 0.2,
        seed=seed,
    )
    if not is_right:
        bug, epochs = chance.choice([*FORMS, "one epoch"]), chance.choice([10, 20, 50])
        program = replace(program, bug=bug, epochs=1 if bug == "one epoch" else epochs)
        if bug == "truncates":  # at a whole rate it would be a right program
            program = replace(program, rate=chance.choice([0.5, 0.25, 0.1]))
    elif chance.random() < 0.2:
        variant = replace(program, **chance.choice([*VARIANTS, {"bias_rate": 1}]))
        # A decaying rate may not get there, and a run that stops short is not a right one.
        converges = len(variant.run(POINTS, LABELS)[2]) < variant.epochs
        program = variant if converges else program
    when = chance.choices(["updates", "epochs", "final"], [7, 2, 1])[0]
    if is_right and when != "updates":  # nothing could replay an unknown order from so little
        program = replace(program, shuffles=False)
    start, updates, epochs = program.run(POINTS, LABELS)
    rows = {"updates": updates, "epochs": epochs, "final": epochs[-1:]}[when]
    rows = [start, *rows] if chance.random() < 0.5 or not rows else rows
    style = STYLES[chance.choice(list(STYLES))]
    return program, when, "\n".join(["Training", *map(style, rows), "Done"])
