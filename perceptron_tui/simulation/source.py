"""Loads what a setup refers to: its data, its test points and its order file."""

from dataclasses import dataclass, replace

from perceptron_tui.arrays import Ints
from perceptron_tui.data.builtin.catalogue import BUILTIN, Generated, Shipped, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.loading import load, load_order
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import display_name
from perceptron_tui.options.setup import (
    CLASS_OPTIONS,
    OPTIONS,
    READ_OPTIONS,
    SHAPING_OPTIONS,
    TABLE_OPTIONS,
    WORD_OPTIONS,
    Setup,
)
from perceptron_tui.simulation.advice.held_out import load_test
from perceptron_tui.text import listing


@dataclass(frozen=True, eq=False)
class Source:
    dataset: Dataset
    test: Dataset | None = None
    order_rows: Ints | None = None  # from 0
    table: Table | None = None  # kept, so that other columns can be chosen even from a pipe
    edited: bool = False  # the points exist only in memory
    saved_setup: Setup | None = None  # if the points came from a saved run
    dense_for: str | None = None  # a command that needs sparse points written out in full

    @property
    def is_detached(self) -> bool:
        """Whether the points were edited or came from a saved run, so cannot be loaded again."""
        return self.edited or self.saved_setup is not None


def load_source(setup: Setup, table: Table | None = None) -> Source:
    """`table` is the setup's file, if it has been read already."""
    check_options_apply(setup)
    dataset, table = load(setup.request, table)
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
