"""What the pictures of separability show, in words."""

from perceptron_tui.render.numbers import vector
from perceptron_tui.render.plotdata.separation import SeparationPlot, SlackPlot
from perceptron_tui.render.prose.arithmetic import boundary_name
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import count
from perceptron_tui.theory.margin import Verdict

_HULL = "A hull is the smallest convex shape around a class."


def question(problem: Problem) -> str:
    return f"Can {'a line' if boundary_name(problem) == 'line' else 'weights'} separate them?"


def answer_sentence(problem: Problem, verdict: Verdict, plot: SeparationPlot) -> str:
    hulls = "the hulls"
    if verdict.against is not None and (plot.across == "score" or not verdict.separable):
        hulls += f" of {problem.model.label_name(verdict.against)} and the rest"
    if not verdict.separable:
        if not plot.hulls:
            return "No. The witness rows alone cannot all be classified correctly."
        if problem.is_flat and problem.train.dim <= 2:
            return f"No: {hulls} meet at *. {_HULL}"
        return f"No: {hulls} meet at *, even in the full space of features."
    if plot.across == "lead":
        return "Yes. Under the weights u, each row's own class leads every other by δ or more."
    if plot.across == "score":
        return f"Yes. With each point placed by its score under u, {hulls} do not overlap."
    if plot.hulls:
        return f"Yes: {hulls} do not overlap. {_HULL}"
    cause = "added features let" if problem.setup.kernel == "none" else "kernel lets"
    if problem.setup.kernel == "linear":
        return "Yes. The separator u classifies every point correctly."
    return f"Yes. The {cause} the boundary bend around the classes."


def separator_sentence(problem: Problem, verdict: Verdict) -> str:
    u, measure = "u", "y·score"
    if verdict.parts and verdict.against is not None:
        u = f"u, for {problem.model.label_name(verdict.against)} against the rest"
    elif problem.model.shape:
        measure = "lead of a row's class over a rival"
    elif verdict.heights is None and verdict.separator is not None:
        u = f"u ≈ {vector(problem.notation.weights(verdict.separator))}"
    if not verdict.margin_is_best:
        return f"Checked on every row: under {u}, of length 1, each {measure} is at least δ."
    return (
        f"The margin δ is the least {measure} under the best weights of length 1, {u}. "
        "The rows in square brackets have exactly δ."
    )


def slack_sentence(problem: Problem, plot: SlackPlot, misclassified: int) -> str:
    if not plot.has_boundary:
        return (
            "Slack ξ is how far a row's y·score falls short of 1. The weights with the least "
            f"slack score every point alike, so they have no {boundary_name(problem)}."
        )
    points = count(misclassified, "point")
    return (
        "Slack ξ is how far a point falls short of its margin, where y·score = 1. The "
        f"{boundary_name(problem)} with the least slack misclassifies {points}."
    )
