"""The tables of a run: what they have in common, and all of them but the trace."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from perceptron_tui.analysis.classify import Classified, NewPoints
from perceptron_tui.analysis.history import Milestone
from perceptron_tui.analysis.predictors import steps_lasted
from perceptron_tui.core import Need
from perceptron_tui.data.formats.table import Column
from perceptron_tui.export.latex import latex_text
from perceptron_tui.export.tables import OutputColumn, OutputTable, latex_cell
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, InputError, count, printable

_TIES = {
    "mistake": "is a mistake",
    "positive": "predicts +1",
    "negative": "predicts -1",
    "skip": "is a mistake, but causes no update",
    "first": "predicts the first of the best classes",
}
MAX_GRAM_ROWS = 200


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

    def shown(item: Any) -> list[float]:
        return problem.notation.weights(state(item)).tolist()

    if not problem.model.shape:
        return OutputColumn(names, shown, heading)
    names = [f"{w} {name}" for name in problem.train.classes for w in names]
    every = range(len(problem.train.classes))
    return OutputColumn(names, shown, heading, lambda item: by_class(problem, state(item), every))


def by_class(problem: Problem, state: Floats, classes: Iterable[int]) -> str:
    """The weights of these classes, in LaTeX."""
    names, w = problem.train.classes, problem.notation.weights(problem.space.vectors(state))
    return "; ".join(f"{latex_text(names[k])}: {latex_cell(w[k].tolist())}" for k in classes)


def history_table(problem: Problem, milestones: Iterable[Milestone], lines: int) -> OutputTable:
    names, predictor = ["step", "epoch", "updates", "accuracy"], problem.setup.predictor
    if problem.test is not None:
        names.append("test_accuracy")
    if problem.has(Need.LOSS) and predictor != "voted":
        names.append("loss")
    columns = [OutputColumn(name, attrgetter(name)) for name in names]
    if problem.has(Need.WEIGHTS) and predictor != "voted":
        columns.append(weights_column(problem, attrgetter("state"), "$w$"))
    said = f"{statement(problem)} The lines are for the {predictor} predictor."
    title = f"Perceptron history: {data_name(problem)}"
    return OutputTable(title, columns, milestones, lines, said)


def check_votes(problem: Problem) -> None:
    problem.require("A list of votes", Need.WEIGHTS, "Use --trace-with alpha,votes.")


def votes_table(frame: Frame) -> OutputTable:
    """Each w that the run has had, with a vote for every step that it lasted."""
    problem, log, votes = frame.problem, frame.run.log, steps_lasted(frame.run, 0, frame.step)
    states = chain.from_iterable(stack for _, stack in log.states(0, frame.updates + 1, 512))
    columns = [
        OutputColumn("update", itemgetter(0)),
        weights_column(problem, itemgetter(1), "$w$"),
        OutputColumn("votes", lambda item: int(votes[item[0]])),
    ]
    said = f"{statement(problem)} Each w has a vote for every step that ended with that w."
    title = f"Voted weights: {data_name(problem)}"
    return OutputTable(title, columns, enumerate(states), len(votes), said)


def gram_table(problem: Problem) -> OutputTable:
    n, x = len(problem), np.asarray(problem.features)
    if n > MAX_GRAM_ROWS:
        raise InputError(f"The Gram matrix has a limit of {MAX_GRAM_ROWS} rows. Use fewer points.")
    gram = x @ x.T if problem.kernel is None else problem.kernel(x[:, None], x)
    columns = [OutputColumn("row", itemgetter(0))]
    columns += [OutputColumn(str(j), itemgetter(j)) for j in range(1, n + 1)]
    rows = ([i, *entries] for i, entries in enumerate(gram.tolist(), 1))
    kind = "dot product" if problem.kernel is None else f"{problem.kernel.name} kernel"
    constant = f" For the {problem.notation.noun}, a score uses K + 1." if problem.bias else ""
    said = f"{statement(problem)} Each entry is the {kind} K of two rows.{constant}"
    return OutputTable(f"Gram matrix: {data_name(problem)}", columns, rows, n, said)


def classified_table(problem: Problem, new: NewPoints, answers: list[Classified]) -> OutputTable:
    """Their rows as they were given, with the answers after them."""

    def cell(column: Column, row: int) -> str | float | None:
        if column.words is not None and column.words[row]:
            return column.words[row]
        return None if column.is_missing[row] else float(column.stored[row])

    given = [column for column in new.table.columns if not column.is_missing.all()]
    names = [column.header or f"column {column.number}" for column in given]
    names = [f"{name} (given)" if name in ("label", "score") else name for name in names]
    columns = [OutputColumn(name, partial(cell, column)) for name, column in zip(names, given)]
    columns.append(OutputColumn("label", lambda row: answers[row].label))
    columns.append(OutputColumn("score", lambda row: answers[row].score))
    said = f"{statement(problem)} The labels are the {problem.setup.predictor} predictor's."
    return OutputTable("New points", columns, range(len(answers)), len(answers), said)
