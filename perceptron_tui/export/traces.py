"""A run's working as a table to hand in."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.core import NO_CLASS, Need, Working, is_sparse, update_steps
from perceptron_tui.core.working import steps
from perceptron_tui.export.latex import latex_text
from perceptron_tui.export.results import by_class, data_name, statement, weights_column
from perceptron_tui.export.tables import (
    OutputColumn,
    OutputTable,
    latex_cell,
    line_size,
    write_table,
)
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Floats, InputError, Work, exact

EXTRAS = ("before", "prediction", "labels", "votes", "alpha")
MAX_ALPHA_ROWS = 200
MAX_TRACE_BYTES = 10**9


def check_extras(problem: Problem, extras: Collection[str]) -> None:
    if "alpha" in extras and not problem.counts_alpha:
        problem.require("The dual form's α", Need.DUAL_FORM, "Drop alpha.")
    if "alpha" in extras and len(problem) > MAX_ALPHA_ROWS:
        raise InputError(f"A trace lists α for up to {MAX_ALPHA_ROWS} rows. Drop alpha.")


def write_trace(
    frame: Frame,
    path: str,
    updates_only: bool,
    extras: Collection[str] = (),
    fragment: bool = False,
) -> Work[None]:
    table, lines = trace_table(frame, updates_only, extras), update_steps if updates_only else steps
    if table.lines * len(table.header) > MAX_TRACE_BYTES // 10**4:
        places = np.linspace(0, table.lines - 1, 8).astype(int).tolist()
        sample = [next(lines(frame.run, place, place + 1)) for place in places]
        size = table.lines * line_size(replace(table, items=sample), path)
        if size > MAX_TRACE_BYTES:
            raise InputError(
                f"This trace would take about {size / 10**9:,.1f} GB, over the limit of 1 GB. "
                "Trace fewer steps with --max-steps, or use --history."
            )
    return write_table(table, path, fragment)


def trace_table(
    frame: Frame, updates_only: bool = False, extras: Collection[str] = ()
) -> OutputTable:
    """Everything up to this frame."""
    problem = frame.problem
    total, lines = (frame.updates, update_steps) if updates_only else (frame.step, steps)
    key = "$x$ lists the inputs that are not 0, and $w$ the weights that change."
    if problem.has(Need.DENSE):
        key = f"$x$ is ({latex_text(', '.join(problem.notation.features))})."
    if problem.model.shape:
        key += f" The scores are for ({latex_text(', '.join(problem.train.classes))})."
    said = statement(problem)
    if "labels" in extras and not problem.model.shape:
        said += " Here {} stands for -1, and {} for +1.".format(*problem.train.classes)
    title, items = f"Perceptron trace: {data_name(problem)}", lines(frame.run, 0, total)
    return OutputTable(title, _columns(frame, extras, updates_only), items, total, said, key)


def _columns(frame: Frame, extras: Collection[str], updates_only: bool) -> list[OutputColumn]:
    problem, own_labels = frame.problem, "labels" in extras
    model, features = problem.model, list(problem.notation.features)
    columns = [_label_column(problem, "y", lambda step: model.numbers(step.label), own_labels)]
    if own_labels and not (problem.has(Need.PERCEPTRON) or model.shape):
        # This rule's formula uses the value of y, so the trace must show it.
        label = replace(columns[0], names="label", heading=None)
        columns = [label, _label_column(problem, "y", lambda s: model.numbers(s.label), False)]
    has_state = problem.has(Need.LINEAR)
    if "before" in extras and has_state:
        columns.append(_state_column(problem, lambda step: step.before, "old"))
    if model.shape:
        names = [f"score {name}" for name in problem.train.classes]
        columns.append(OutputColumn(names, lambda step: step.score.tolist(), "score"))
    else:
        columns.append(OutputColumn("score", lambda step: step.score))
    if "prediction" in extras:
        columns.append(_label_column(problem, "prediction", lambda s: s.prediction, own_labels))
    if not problem.has(Need.ONLINE):
        columns.append(OutputColumn("in sum", lambda step: _yes(step.is_due), is_text=True))
    columns.append(OutputColumn("update", lambda step: _yes(step.updated), is_text=True))
    if has_state:
        columns.append(_state_column(problem, lambda step: step.after, "new"))
    log = frame.run.log
    if "votes" in extras:  # the steps that these weights have lasted so far
        columns.append(
            OutputColumn("votes", lambda s: s.number + 1 - max(log.step_of(s.updates), 1))
        )
    if "alpha" in extras:
        names = [f"alpha{row + 1}" for row in range(len(problem))]
        columns.append(
            OutputColumn(names, lambda step: log.alpha(step.updates).tolist(), r"all $\alpha$")
        )

    if updates_only and not problem.has(Need.ONLINE):
        columns.append(OutputColumn("rows summed", _summed_rows, is_text=True))

    taken = {"step", "row", *OutputTable("", columns, (), 0).header}
    inputs = [f"{name} (input)" if name in taken else name for name in features]

    def non_zeros(step: Working) -> str:
        assert is_sparse(problem.features)
        return _pairs((features[j], x) for j, x in zip(*problem.features.row(step.row)) if x)

    point = OutputColumn(inputs, lambda step: problem.features[step.row].tolist(), "$x$")
    return [
        OutputColumn("step", lambda step: step.number),
        OutputColumn("row", lambda step: step.row + 1),
        point if problem.has(Need.DENSE) else OutputColumn("x", non_zeros, "$x$", is_text=True),
        *columns,
    ]


def _summed_rows(step: Working) -> str:
    rows = step.batch.rows.tolist() if step.batch else []
    return "all" if len(rows) == len(step.training) else " ".join(str(row + 1) for row in rows)


def _pairs(values: Iterable[tuple[str, float]]) -> str:
    return "; ".join(f"{name}: {exact(value)}" for name, value in values)


def _yes(answer: bool) -> str:
    return "yes" if answer else "no"


def _label_column(
    problem: Problem, name: str, label: Callable[[Working], Any], own_labels: bool
) -> OutputColumn:
    def value(step: Working) -> str | float:
        k = int(label(step))
        if k == NO_CLASS:
            return "tie"
        return problem.train.classes[k] if own_labels or problem.model.shape else 2.0 * k - 1

    def in_latex(step: Working) -> str:
        found = value(step)
        return f"${found:+.0f}$" if isinstance(found, float) else latex_cell(found)

    return OutputColumn(name, value, "$y$" if name == "y" else None, in_latex)


def _state_column(problem: Problem, state: Callable[[Working], Floats], when: str) -> OutputColumn:
    prefix = "old " if when == "old" else ""
    if not problem.has(Need.WEIGHTS):
        names = [f"{prefix}alpha {name}" for name in problem.train.classes]

        def counts(step: Working) -> list[float]:
            return np.asarray(problem.space.counts(state(step), step.row)).tolist()

        names = names if problem.model.shape else [f"{prefix}alpha"]
        return OutputColumn(names, counts, rf"{when} $\alpha$")

    def changed_weights(step: Working) -> str:
        if not step.updated:
            return ""
        old, new, w = (
            problem.notation.weights(problem.space.vectors(one))
            for one in (step.before, step.after, state(step))
        )
        owners = [f" for {name}" * bool(problem.model.shape) for name in problem.model.vector_names]
        changed = np.argwhere(old != new).tolist()
        return _pairs((problem.notation.names[j] + owners[k], w[k, j]) for k, j in changed)

    if not problem.has(Need.DENSE):
        return OutputColumn(f"{prefix}w", changed_weights, f"{when} $w$", is_text=True)
    column = weights_column(problem, state, f"{when} $w$", prefix)

    def those_that_change(step: Working) -> str:
        return by_class(problem, state(step), [change.vector for change in step.changes])

    return replace(column, latex=those_that_change) if problem.model.shape else column
