"""What a question sheet, a key and the table of answers say."""

import hashlib
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from perceptron_tui.core import Working, update_steps
from perceptron_tui.export.results import convention, weights_column
from perceptron_tui.export.tables import OutputColumn, OutputTable
from perceptron_tui.export.traces import trace_table
from perceptron_tui.marking.worksheets.documents import Block, Name, ShellLine, document
from perceptron_tui.marking.worksheets.exercises import MAX_STEPS, MAX_WEIGHTS, Exercise, has_epochs
from perceptron_tui.render.numbers import vector
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.setup.arguments import command_for
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import count

_SPARE_LINES = 3  # where there are no epochs


def code(name: str) -> str:
    """On the sheet and in its file's name. It tells apart names that are spelled alike there."""
    return hashlib.sha256(name.encode()).hexdigest()[:8]


def file_stem(name: str) -> str:
    letters = (char if unicodedata.category(char)[0] in "LMN" else " " for char in name.lower())
    words = "".join(letters)[:40]
    encoding = sys.getfilesystemencoding()
    return "-".join([*words.encode(encoding, "ignore").decode(encoding).split(), code(name)])


def question_sheet(exercise: Exercise, updates: range, suffix: str) -> str:
    """Only its name, points and order differ from any other, so it gives nothing away."""
    problem, notation = exercise.problem, exercise.problem.notation
    blocks: list[Block] = [
        Name(exercise.name),
        "Train a perceptron by hand on these points.",
        _points(problem),
        convention(problem),
        f"Start from w = {vector(notation.weights(problem.learner.start), MAX_WEIGHTS)}. "
        f"x is ({', '.join(problem.feature_map.names)}), and its score is "
        f"w·{notation.x}. A score above 0 predicts +1, and one below 0 predicts -1. "
        "A mistake is a prediction that differs from the label y.",
        f"{_order_and_end(problem)} Fill in a line for each step, with the score before any "
        "update and the weights after it. You will not need every line.",
        _blank_table(exercise, updates),
        "Number of updates: ............ Step of the last update: ............ "
        "Final w: ....................................",
    ]
    return document(f"Perceptron worksheet {code(exercise.name)}", blocks, suffix)


def key_sheet(exercise: Exercise, suffix: str) -> str:
    problem, end = exercise.problem, exercise.end
    arithmetic = [_arithmetic(problem, step) for step in update_steps(end.run, 0, end.updates)]
    blocks: list[Block] = [
        Name(exercise.name),
        f"Answer: {count(end.updates, 'update')}, the last at step {end.step}. "
        f"Final w = {vector(problem.notation.weights(end.state), MAX_WEIGHTS)}.",
        convention(problem),
        replace(_trace(exercise, exercise.lines), statement=""),
        *(f"Update {number}. {text}" for number, text in enumerate(arithmetic, 1)),
        "To replay it in the app:",
        ShellLine(str(command_for(problem))),
    ]
    return document(f"Key to perceptron worksheet {code(exercise.name)}", blocks, suffix)


def answers_table(exercises: Sequence[Exercise]) -> OutputTable:
    weights = weights_column(exercises[0].problem, lambda exercise: exercise.end.state, "$w$")
    columns = [
        OutputColumn("name", lambda exercise: exercise.name),
        OutputColumn("sheet", lambda exercise: file_stem(exercise.name)),
        OutputColumn("updates", lambda exercise: exercise.end.updates),
        OutputColumn("steps", lambda exercise: exercise.end.step),
        weights,
        OutputColumn("command", lambda exercise: command_for(exercise.problem)),
    ]
    return OutputTable("Answers", columns, exercises, len(exercises))


def _arithmetic(problem: Problem, step: Working) -> str:
    lines = [line.text for line in working(problem, step, width=200) if not line.optional]
    # In batch, the score of the epoch's last row is beside the point.
    return " ".join(lines[1:] if step.batch else lines)


def _points(problem: Problem) -> OutputTable:
    rows = range(len(problem))
    columns = [
        OutputColumn("row", lambda row: row + 1),
        OutputColumn(problem.feature_map.names, lambda row: problem.features[row].tolist(), "$x$"),
        OutputColumn("y", lambda row: problem.train.labels.item(row), "$y$"),
    ]
    return OutputTable("Points", columns, rows, len(rows))


def _order_and_end(problem: Problem) -> str:
    if not has_epochs(problem.setup):
        return (
            "At each step, go down the rows from row 1, and take the first that causes an update. "
            "Stop when none does."
        )
    return (
        f"Visit the rows in the order of the table below. An epoch is {len(problem)} steps: "
        "stop at the end of the first epoch that has no update."
    )


def _trace(exercise: Exercise, lines: int) -> OutputTable:
    return trace_table(Frame(exercise.end.run, lines))


def _blank_table(exercise: Exercise, updates: range) -> OutputTable:
    """The key's columns, less the points. It is equally long on every sheet."""
    _step, _row, _x, *rest = _trace(exercise, 0).columns
    if has_epochs(exercise.problem.setup):
        lines = exercise.lines + len(exercise.problem)
        rows = (exercise.end.run.rows(0, lines) + 1).tolist()
    else:
        lines = min(updates[-1], MAX_STEPS) + _SPARE_LINES
        rows = [None] * lines
    columns = [OutputColumn("step", lambda i: i + 1), OutputColumn("row", lambda i: rows[i])]
    return OutputTable(
        "Working", [*columns, *map(_blank, rest)], range(lines), lines, is_ruled=True
    )


def _blank(column: OutputColumn) -> OutputColumn:
    if isinstance(column.names, str):
        cells, width = 1, 45 if column.names == "score" else 10
    else:
        cells, width = len(column.names), 45
    return replace(
        column, value=lambda _: [None] * cells, latex=lambda _: rf"\hspace*{{{width}mm}}"
    )
