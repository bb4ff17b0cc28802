"""Asks for a table's label, classes and columns, one after another."""

from dataclasses import replace
from functools import partial

from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.categories import is_categorical
from perceptron_tui.data.tables.choice import joined_values, some_values
from perceptron_tui.data.tables.label import MAX_CLASSES_TO_LIST, could_be_classes, label_candidates
from perceptron_tui.setup.opening import dropped_sentence, fitted
from perceptron_tui.setup.options import DATA_OPTIONS, Setup
from perceptron_tui.setup.problem import Run
from perceptron_tui.setup.source import Cursor, load_source
from perceptron_tui.support import InputError, count
from perceptron_tui.support.limits import MAX_CLASSES
from perceptron_tui.tui.dialogs.basic import Checklist, Menu
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.session import AT_ONCE_SIZE


class ColumnQuestions:
    def __init__(self, host: Host, table: Table, setup: Setup) -> None:
        self._host, self._table, self._setup = host, table, setup

    def ask(self) -> None:
        table = self._table
        if table.label_number and (label := table.columns[table.label_number - 1]).origin:
            self._ask_positive(label)  # it comes from a file or a folder
            return
        likely, most = label_candidates(table), MAX_CLASSES_TO_LIST
        others = (c for c in table.columns[:1000] if c not in likely and could_be_classes(c, most))
        columns = [column for column in (*likely, *others) if column is not table.text]
        if not columns:
            raise InputError(f"No column of {table.name} has from 2 to {most} values.")
        entries = [
            (f"{column.title}: {some_values(column, most=4)}", partial(self._ask_positive, column))
            for column in columns
        ]
        self._host.show(Menu(f"{table.name}: which column is the label?", entries))

    def _classes(self, label: Column, codes: list[int]) -> list[str]:
        return [
            f"{label.categories[c]}  ({count(int((label.codes == c).sum()), 'row')})" for c in codes
        ]

    def _ask_positive(self, label: Column) -> None:
        codes = list(range(len(label.categories)))
        codes = codes[::-1] if len(codes) == 2 else codes

        def done(chosen: list[int]) -> None:
            self._ask_negative(label, [codes[i] for i in chosen])

        every = None
        if 2 < len(codes) <= MAX_CLASSES:
            text = f"All of them: {len(codes)} classes, each with its own weights"
            every = text, partial(self._use_classes, label)
        entries = self._classes(label, codes)
        self._host.show(Checklist("Which classes are +1?", entries, (), done, every))

    def _ask_negative(self, label: Column, positive: list[int]) -> None:
        rest = [code for code in range(len(label.categories)) if code not in positive]

        def done(chosen: list[int]) -> None:
            plus = joined_values(label.categories[code] for code in positive)
            minus = joined_values(label.categories[rest[i]] for i in chosen)
            self._use_classes(label, plus, minus if len(chosen) < len(rest) else None)

        if len(rest) < 2:
            done(list(range(len(rest))))
        else:
            title = "Which classes are -1? Rows of the others are left out."
            self._host.show(Checklist(title, self._classes(label, rest), range(len(rest)), done))

    def _use_classes(
        self, label: Column, positive: str | None = None, negative: str | None = None
    ) -> None:
        """With no `positive` classes, every class has its own weights."""
        self._setup = replace(
            self._setup,
            label=None if self._table.label_number and label.origin else str(label.number),
            positive=positive,
            negative=negative,
            multiclass=positive is None and not self._setup.one_vs_rest,
            one_vs_rest=positive is None and self._setup.one_vs_rest,
            classes=None,
        )
        self._ask_columns(label)

    def _ask_columns(self, label: Column) -> None:
        table = self._table
        if table.text is not None or table.matrix is not None:  # there is nothing to choose
            self._open(self._setup)
            return
        others = [column for column in table.columns if column is not label]
        numbers = [column for column in others if column.is_numeric or column.is_boolean]
        text = [column for column in others if column not in numbers and is_categorical(column)]
        offered = numbers + text
        if not offered:
            raise InputError(f"{table.name} has no other column to learn from. Try another label.")
        usual = [column for column in numbers if table.sparse or not column.is_id] or text

        def done(chosen: list[int]) -> None:
            columns = sorted((offered[i] for i in chosen), key=lambda column: column.number)
            setup = replace(
                self._setup,
                columns=None if columns == usual else _numbers(columns),
                one_hot=_numbers([column for column in columns if column in text]),
            )
            self._open(setup)

        entries = [column.title for column in numbers]
        entries += [f"{c.title}, as categories: {some_values(c, most=4)}" for c in text]
        ticked = [i for i, column in enumerate(offered) if column in usual]
        self._host.show(Checklist("Which columns are inputs?", entries, ticked, done))

    def _open(self, setup: Setup) -> None:
        session, table = self._host.session, self._table

        def make() -> Cursor:
            return Cursor(Run(fitted(setup, load_source(setup, table))[0]))

        def ask(error: InputError) -> None:
            if not isinstance(error, Doubt):
                raise error
            entries = [
                (f"If {meaning}", partial(self._open, setup.with_texts(options)))
                for meaning, options in error.readings.items()
            ]
            self._host.show(Menu("How should it be read?", entries, error.fact))

        def show(cursor: Cursor) -> None:
            dropped = dropped_sentence(
                session.problem.setup, cursor.run.problem.setup, DATA_OPTIONS
            )
            session.open(cursor, f"Opened {table.name}. {dropped or 'The run starts again.'}")
            session.unanswered = None

        session.prepare(make, len(table) * len(table.columns) > AT_ONCE_SIZE, show, ask)


def _numbers(columns: list[Column]) -> str | None:
    return ",".join(str(column.number) for column in columns) or None
