"""Opens data by name, with options, and returns a cursor on the run."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from perceptron_tui.core import Need
from perceptron_tui.data.builtin.catalogue import BUILTIN, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.advice.suggestions import OptionNeeded
from perceptron_tui.setup.advice.trials import with_advice
from perceptron_tui.setup.loading import load, load_table, read_data
from perceptron_tui.setup.options import (
    LEARNING_OPTIONS,
    OPTIONS,
    READ_OPTIONS,
    SHAPING_OPTIONS,
    Setup,
)
from perceptron_tui.setup.problem import Frame, Problem, Run, Source
from perceptron_tui.setup.saved import is_saved_run, open_saved_run
from perceptron_tui.setup.source import (
    Cursor,
    check_options_apply,
    load_order,
    load_source,
    load_test,
    with_side_files,
)
from perceptron_tui.support import InputError, flag, listing
from perceptron_tui.support.files.reading import STANDARD_INPUT

# Options that new points may invalidate. Features precede init, which needs a weight for each.
_FRAGILE = (
    *("test_fraction", "scale_columns", "features", "add_feature", "rule", "tie", "init"),
    *("image", "start_row"),
)


def begin(setup: Setup, source: Source) -> Cursor:
    return Cursor(Run(Problem(setup, source)))


def open_data(
    data: str, texts: Mapping[str, Any], base: Setup | None = None, piped: bytes | None = None
) -> Cursor:
    """Open a built-in set, a file or a saved run. `texts` are options, as typed.

    A saved run opens at its saved moment, unless options change the run. Other data take the
    remaining options from `base`, except any that do not fit those data. `piped` is what
    a pipe gave on an earlier attempt.
    """
    content = None
    if data not in BUILTIN:
        content = piped or read_data(data)
        if is_saved_run(content):
            cursor = open_saved_run(content, data, texts.get("rule"))
            saved = cursor.run.problem
            setup = saved.setup.with_texts(texts)
            if setup == saved.setup:
                return cursor
            if setup.texts(saved.setup).keys() == {"notation"}:
                return _same_moment(cursor.frame, setup)
            return change_setup(saved, setup)
    setup = (base or Setup()).with_data(data).with_texts(texts)
    check_options_apply(setup)
    piped, table = None if os.path.isfile(data) and data != STANDARD_INPUT else content, None
    try:
        table = None if content is None else load_table(setup, content)
        content = piped  # a large file and its points need not be held together
        dataset, table = load(setup, table)
    except InputError as error:
        raise with_advice(error, setup, table, content, piped) from None
    try:
        source = with_side_files(setup, dataset, table)
    except OptionNeeded as question:
        question.piped = piped
        raise
    return begin(setup, source) if base is None else Cursor(Run(fitted(setup, source)[0]))


def _same_moment(frame: Frame, setup: Setup) -> Cursor:
    """For a setup that only writes the same run in another way."""
    old, log = frame.problem, frame.run.log
    run = Run(Problem(setup, old.source, old.learner.start))
    run.problem.notes = old.notes
    run.restore(log.steps[: frame.updates], log.rows[: frame.updates], frame.step)
    return Cursor(run, frame.step)


def with_dense_points(cursor: Cursor, command: str) -> Cursor:
    """For a command whose solvers need every zero. Too many of them are refused."""
    problem = cursor.run.problem
    if problem.has(Need.DENSE):
        return cursor
    return begin(problem.setup, replace(problem.source, dense_for=command))


def change_setup(problem: Problem, setup: Setup) -> Cursor:
    """Start again with other options, loading only what they affect."""
    old, source = problem.setup, problem.source
    changed = setup.texts(old)
    shaping = [name for name in SHAPING_OPTIONS if name in changed]
    if setup.has_many_classes and source.dataset.multiclass:  # the labels stay the same
        shaping = [name for name in shaping if name not in ("multiclass", "one_vs_rest")]
    if source.is_detached:
        if shaping:
            kind = "edited" if source.edited else "saved"
            flag = OPTIONS[shaping[0]].flag
            raise InputError(f"{flag} cannot change {kind} points. Open the data again.")
    elif set(shaping) & set(READ_OPTIONS):
        if setup.data == STANDARD_INPUT:
            raise InputError(
                "Piped data cannot be read again. Give that option on the command line."
            )
        return begin(setup, load_source(setup))
    elif shaping or ("seed" in changed and generator(setup.data)):
        return begin(setup, load_source(setup, source.table))
    if "test" in changed or "test_label_file" in changed:
        source = replace(source, test=load_test(setup, source.dataset))
    if "order_file" in changed:
        source = replace(source, order_rows=load_order(setup.order_file))
    return begin(setup, source)


def change_what_fits(problem: Problem, texts: Mapping[str, Any]) -> Cursor:
    """Change some options. The tie and the start go only if the new run cannot take them."""
    spare = [name for name in ("tie", "init") if name in problem.setup.texts().keys() - texts]
    errors = []
    for dropped in (names for n in range(len(spare) + 1) for names in combinations(spare, n)):
        try:
            setup = problem.setup.with_texts({**dict.fromkeys(dropped), **texts})
            return change_setup(problem, setup)
        except InputError as error:
            errors.append(error)
    raise errors[-1]


def dropped_sentence(old: Setup, new: Setup, asked: Collection[str]) -> str:
    """Names each option that has gone back to its default, although that was not asked for."""
    gone = [name for name in old.texts() if name not in new.texts() and name not in asked]
    return f"Dropped {listing(map(flag, gone))}, which cannot apply." if gone else ""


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


def learning_like(pinned: Problem, current: Problem) -> tuple[Problem, list[str]]:
    """One way of learning, on another's points. Also return the options that do not fit them."""
    setup, own = current.setup, pinned.setup
    way = {name: getattr(own, name) for name in LEARNING_OPTIONS}
    way["init"] = own.init_in(setup.notation)
    if current.train.multiclass and pinned.train.multiclass:
        way |= {"one_vs_rest": own.one_vs_rest, "multiclass": not own.one_vs_rest}
    if (rows := pinned.source.order_rows) is not None and rows.max() >= len(current):
        rows = way["order_file"] = None
    return fitted(replace(setup, **way), replace(current.source, order_rows=rows))
