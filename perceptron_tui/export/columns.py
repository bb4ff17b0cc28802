"""What the tables of a run have in common: their statement, and how weights are written."""

import os
from collections.abc import Callable
from typing import Any

from perceptron_tui.core import Need
from perceptron_tui.export.latex import latex_text
from perceptron_tui.export.tables import OutputColumn, latex_cell
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, count
from perceptron_tui.support.text import printable

_TIES = {
    "mistake": "is a mistake",
    "positive": "predicts +1",
    "negative": "predicts -1",
    "skip": "is a mistake, but causes no update",
    "first": "predicts the first of the best classes",
}


def data_name(problem: Problem) -> str:
    return os.path.basename(problem.train.name)


def statement(problem: Problem) -> str:
    """Enough for a reader to repeat the table by hand."""
    data = f"{data_name(problem)}, {count(len(problem), 'point')}, seed {problem.setup.seed}"
    return f"Data: {data}. {convention(problem)}"


def convention(problem: Problem) -> str:
    setup, notation = problem.setup, problem.notation
    facts = [fact for fact in describe_setup(problem)[1:] if not fact.startswith(("seed", "tie"))]
    facts += ["zero start"] if setup.init == "zero" else []
    facts += [] if problem.rule.rate != 1 else ["η = 1"]
    tie = "A tie" if problem.model.shape and problem.has(Need.ONE_LEARNER) else "A score of 0"
    rule = problem.learner.in_words(notation.x)
    bias = ""
    if problem.bias and problem.has(Need.WEIGHTS):
        bias = f" The {notation.noun} is the {notation.end} weight."
    return f"Convention: {', '.join(facts)}. {rule} {tie} {_TIES[setup.tie]}.{bias}"


def weights_column(
    problem: Problem, state: Callable[[Any], Floats], heading: str, prefix: str = ""
) -> OutputColumn:
    names = [prefix + symbol for symbol in problem.notation.symbols]
    if problem.train.bag is not None:
        names = [f"{prefix}w[{printable(name)}]" for name in problem.notation.names]

    def shown(item: Any) -> Floats:
        return problem.notation.weights(state(item))

    if not problem.model.shape:
        return OutputColumn(names, lambda item: shown(item).tolist(), heading)

    def by_class(item: Any) -> str:
        rows = zip(problem.train.classes, problem.space.vectors(shown(item)).tolist())
        return "; ".join(f"{latex_text(name)}: {latex_cell(w)}" for name, w in rows)

    names = [f"{w} {name}" for name in problem.train.classes for w in names]
    return OutputColumn(names, lambda item: shown(item).tolist(), heading, by_class)
