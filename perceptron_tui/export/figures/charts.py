"""A run's accuracy, its mistakes against their bound, and the proof."""

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import graders
from perceptron_tui.analysis.history import sample
from perceptron_tui.analysis.loss import least_loss, loss
from perceptron_tui.analysis.report import proof_limits
from perceptron_tui.errors import InputError
from perceptron_tui.export.figures.style import COLOURS, Axes, log_scale
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.prose.numbers import amount, at_most
from perceptron_tui.simulation.frame import Frame


def _moments(frame: Frame) -> tuple[list[int], list[int]]:
    """Some updates, and their steps. The last is repeated at the frame's own step."""
    cost = frame.problem.features.size * len(frame.problem.model.vector_names)
    updates = sample(frame.updates, int(np.clip(3e6 / cost, 16, 400)))
    return [*updates, frame.updates], [*map(frame.run.log.step_of, updates), frame.step]


def _style(updates: list[int]) -> str:
    """Values hold from one update to the next. Between samples they are not known."""
    return "steps-post" if updates[-1] == len(updates) - 2 else "default"


def draw_accuracy(axes: Axes, frame: Frame) -> None:
    updates, steps = _moments(frame)
    states = [frame.run.log.state(update) for update in updates]
    for grader, name, colour, dash in zip(
        graders(frame.run), ("training", "test"), COLOURS[1::-1], ("-", "--")
    ):
        if grader is not None:
            accuracy = [100 * grader.weights(state).accuracy for state in states]
            axes.plot(steps, accuracy, dash, color=colour, label=name, drawstyle=_style(updates))
    sampled = "" if _style(updates) == "steps-post" else ", sampled"
    axes.set(title=f"Accuracy of the last weights{sampled}", ylabel="%", ylim=(-3, 103))
    if frame.problem.test is not None:
        axes.legend(frameon=False)


def draw_mistakes(axes: Axes, frame: Frame, findings: Findings) -> None:
    problem, (updates, steps) = frame.problem, _moments(frame)
    axes.set_xlabel("step")
    if problem.has(Need.LOSS):
        scores = (problem.space.scores(frame.run.log.state(update)) for update in updates)
        losses = [min(loss(problem, s) or 0, 1e200) for s in scores]
        axes.plot(steps, losses, color="black", label="loss")
        axes.axhline(least_loss(problem), color=COLOURS[2], linestyle="--", label="least squares")
        axes.set(title="Mean squared error")
        if max(losses) > 100:
            log_scale(axes, "y")
    else:
        axes.plot(steps, updates, color="black", label="updates", drawstyle=_style(updates))
        axes.set(title="Updates so far")
        if (bound := findings.bound) is not None:
            axes.axhline(bound, color=COLOURS[2], linestyle="--", label=f"bound {at_most(bound)}")
            if bound > 20 * max(frame.updates, 3):
                log_scale(axes, "y", linear_below=1)
                axes.set_ylim(0, 2 * bound)
        elif findings.hinge_bound(frame.run, frame.step) is not None:
            hinge = [findings.hinge_bound(frame.run, step) for step in steps]
            axes.plot(steps, hinge, "--", color=COLOURS[2], label="hinge bound")
    axes.legend(frameon=False)


def draw_proof(axes: Axes, frame: Frame, findings: Findings) -> None:
    frame.problem.require("The proof", Need.PROOF)
    if findings.bound is None:
        raise InputError("The proof needs data that are known to be separable.")
    ks = np.geomspace(1, max(findings.bound, 2), 100)
    floors, ceilings = np.transpose([proof_limits(findings, k) for k in ks])
    names = ("kηδ", "ηR√k") if frame.problem.is_textbook else ("floor", "ceiling")
    taken = np.unique(np.geomspace(1, max(frame.updates, 1), 200).round())[: frame.updates]
    states = [frame.run.log.state(int(k)) for k in taken]
    axes.plot(ks, ceilings, "--", color="black", label=names[1])
    axes.plot(
        taken,
        list(map(frame.problem.space.length, states)),
        "o-",
        ms=3,
        color=COLOURS[0],
        label="‖w‖",
    )
    axes.plot(
        taken,
        list(map(findings.along_separator, states)),
        "^-",
        ms=3,
        color=COLOURS[1],
        label="w·u",
    )
    axes.plot(ks, floors, ":", color="black", label=names[0])
    log_scale(axes, "x")
    if floors[0] > 0:
        log_scale(axes, "y")
    axes.set(xlabel="update k", title=f"The outer curves meet at k = {amount(findings.bound)}")
    axes.legend(frameon=False)
