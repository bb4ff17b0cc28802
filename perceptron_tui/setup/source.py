"""Loads what a setup refers to: its data, its test points and its order file."""

from dataclasses import replace

from perceptron_tui.core import cursor
from perceptron_tui.data.builtin.catalogue import BUILTIN, Generated, Shipped, generator
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.loading import load, load_order
from perceptron_tui.setup.advice.held_out import load_test
from perceptron_tui.setup.options import (
    CLASS_OPTIONS,
    DATA_OPTIONS,
    OPTIONS,
    READ_OPTIONS,
    SHAPING_OPTIONS,
    TABLE_OPTIONS,
    WORD_OPTIONS,
    Setup,
)
from perceptron_tui.setup.problem import Problem, Source
from perceptron_tui.setup.request import request_of
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.files.reading import display_name

Cursor = cursor.Cursor[Problem]


def load_source(setup: Setup, table: Table | None = None) -> Source:
    """`table` is the setup's file, if it has been read already."""
    check_options_apply(setup)
    dataset, table = load(request_of(setup), table)
    return with_side_files(Source(dataset, table=table), setup)


def with_side_files(source: Source, setup: Setup) -> Source:
    if setup.test is not None:
        source = replace(source, test=load_test(source.dataset, setup.test, setup.test_label_file))
    if setup.order_file is not None:
        source = replace(source, order_rows=load_order(setup.order_file))
    return source


def applicable_options(data: str) -> tuple[str, ...]:
    entry = generator(data)
    if entry is not None:
        return (*entry.options, "multiclass", "one_vs_rest")
    shipped = BUILTIN.get(data)
    if isinstance(shipped, Shipped):
        return (*TABLE_OPTIONS, *CLASS_OPTIONS, *(WORD_OPTIONS if shipped.text else ()))
    return (*TABLE_OPTIONS, *CLASS_OPTIONS, *READ_OPTIONS, *WORD_OPTIONS)


def check_options_apply(setup: Setup) -> None:
    allowed = applicable_options(setup.data)
    for name in SHAPING_OPTIONS:
        if getattr(setup, name) is not OPTIONS[name].default and name not in allowed:
            users = [
                k for k, e in BUILTIN.items() if isinstance(e, Generated) and name in e.options
            ]
            kind = "text" if name in WORD_OPTIONS else "data read from a file"
            raise InputError(
                f"{OPTIONS[name].flag} does not apply to {display_name(setup.data)}. It is for "
                f"{listing(users, most=10) or kind}. Leave it out."
            )


def generator_of(problem: Problem) -> Generated | None:
    """The random generator that made the points, or None if they cannot be drawn again."""
    entry = None if problem.source.is_detached else generator(problem.setup.data)
    return entry if entry is not None and entry.random else None


def changed_settings(problem: Problem) -> list[str]:
    """The options that are not at their defaults, but for those that say what the data are."""
    of_the_data = {*DATA_OPTIONS, "notation", "image"} - {"order_file", "one_vs_rest"}
    of_the_data |= {"seed"} if generator(problem.setup.data) else set()
    return [name for name in problem.setup.texts() if name not in of_the_data]
