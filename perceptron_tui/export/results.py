"""The other tables of a run: a line for each epoch, the voted weights, and the Gram matrix."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from operator import attrgetter, itemgetter

import numpy as np

from perceptron_tui.analysis.classify import Classified, NewPoints
from perceptron_tui.analysis.epochs import Milestone
from perceptron_tui.analysis.predictors import steps_lasted
from perceptron_tui.core import Need
from perceptron_tui.data.formats.table import Column
from perceptron_tui.export.columns import data_name, statement, weights_column
from perceptron_tui.export.tables import OutputColumn, OutputTable
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import InputError

MAX_GRAM_ROWS = 200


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
    return OutputTable(
        f"Perceptron history: {data_name(problem)}", columns, milestones, lines, said
    )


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
    return OutputTable(
        f"Voted weights: {data_name(problem)}", columns, enumerate(states), len(votes), said
    )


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
