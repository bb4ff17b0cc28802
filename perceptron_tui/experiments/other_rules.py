"""The perceptron, the batch perceptron and the delta rule on the same points, for `compare`."""

from dataclasses import replace

import numpy as np

from perceptron_tui.errors import InputError
from perceptron_tui.learn.needs import Need
from perceptron_tui.options.setup import Setup
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.simulation.problem import DEFAULT_EPOCHS, Problem
from perceptron_tui.simulation.run import Run
from perceptron_tui.work import Work

MAX_STEPS = 1_000_000  # the step limit for each of the other rules
_CURVE_POINTS = 120
_EPOCHS_CHARTED = 50  # unless a run converges later


def rule_name(setup: Setup) -> str:
    if not isinstance(setup.rule, str):
        return "your_rule"
    if setup.rule == "delta":
        return "batch_delta" if setup.batch else "delta"
    return "batch" if setup.batch else "perceptron"


def other_rules(frame: Frame) -> Work[dict[str, Frame]]:
    """Train the other rules from this run's initial weights, visiting the rows in order."""
    problem, frames = frame.problem, dict[str, Frame]()
    if not problem.has(Need.ONE_VECTOR):
        return frames
    allowed = min(problem.limits.steps, DEFAULT_EPOCHS * len(problem), MAX_STEPS)
    unset = ("rule", "batch", "order", "start_row", "order_file", "update_margin", "rate", "kernel")
    base = problem.setup.with_texts(
        dict.fromkeys((*unset, "max_steps", "max_updates", "keep_going"))
    )
    base = replace(base, max_epochs=max(allowed // len(problem), 1))
    source, start = replace(problem.source, order_rows=None), problem.learner.start
    rate = 1.0 if problem.has(Need.LOSS) else problem.rule.rate
    # At a quarter of the batch's safe rate, the delta rule is stable even on rows sorted by class.
    safe = Problem(replace(base, batch=True), source, start).learner.safe_rate or 1
    gentle = float(f"{min(safe / 4, 0.01):.1g}")
    setups = [replace(base, rate=rate), replace(base, batch=True, rate=rate)]
    for setup in (*setups, replace(base, rule="delta", rate=gentle)):
        if rule_name(setup) == rule_name(problem.setup):
            continue
        try:
            run = Run(Problem(setup, source, start))
        except InputError:  # numbers too large for this rule
            continue
        frames[rule_name(setup)] = Frame(run, (yield from run.to_limit()))
    return frames


def error_curves(frames: dict[str, Frame]) -> dict[str, list[tuple[float, float]]]:
    """Sample each run's training error over time, also within epochs, where it can oscillate."""
    converged = [frame.epoch for frame in frames.values() if frame.status == "converged"]
    longest = max(frame.epoch for frame in frames.values())
    epochs = max(min(max([_EPOCHS_CHARTED, *(1.2 * e for e in converged)]), longest), 1)
    curves = {}
    for name, frame in frames.items():
        n = len(frame.problem)
        steps = np.unique(np.linspace(0, epochs * n, _CURVE_POINTS).astype(int)).tolist()
        steps = [step for step in steps if step <= frame.step or frame.is_settled]
        errors = (Frame(frame.run, min(step, frame.step)).errors for step in steps)
        curves[name] = [(step / n, wrong / n) for step, wrong in zip(steps, errors)]
    return curves
