"""Applies the same options to new points, dropping any options that no longer fit."""

from contextlib import suppress
from dataclasses import replace

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.errors import InputError
from perceptron_tui.options.setup import OPTIONS, Setup
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.source import Source

# Options that new points may invalidate. Features precede init, which needs a weight for each.
_FRAGILE = (
    *("test_fraction", "scale_columns", "features", "add_feature", "rule", "tie", "init"),
    *("image", "start_row"),
)


def refit(problem: Problem, dataset: Dataset) -> tuple[Problem, list[str]]:
    """Rebuild the problem on these points. Also return the names of what was dropped."""
    setup, dropped = problem.setup, []
    source = replace(problem.source, dataset=dataset, edited=True)
    old = problem.source.dataset
    if source.test is not None and (old.columns, old.classes) != (dataset.columns, dataset.classes):
        setup, source = replace(setup, test=None, test_label_file=None), replace(source, test=None)
        dropped.append("the test points")
    if source.order_rows is not None and source.order_rows.max() >= len(dataset):
        setup, source = replace(setup, order_file=None), replace(source, order_rows=None)
        dropped.append("--order-file")
    problem, unfit = fitted(setup, source)
    return problem, dropped + unfit


def fitted(setup: Setup, source: Source) -> tuple[Problem, list[str]]:
    """Build the problem with every option that fits these points. Also return the rest."""
    with suppress(InputError):
        return Problem(setup, source), []
    plain = setup.with_texts(dict.fromkeys(_FRAGILE))
    problem, dropped = Problem(plain, source), []
    for name in sorted(setup.texts(plain), key=lambda name: (*_FRAGILE, name).index(name)):
        try:
            problem = Problem(replace(problem.setup, **{name: getattr(setup, name)}), source)
        except InputError:
            dropped.append(OPTIONS[name].flag)
    return problem, dropped
