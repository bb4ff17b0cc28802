"""Chooses a table's label, its classes and its inputs, and which inputs are categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from perceptron_tui.data.dataset import checked_classes
from perceptron_tui.data.doubt import free_text
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.arrangement import check_header_is_on_top, check_not_side_by_side
from perceptron_tui.data.tables.categories import (
    categories_of,
    holds_several_numbers,
    is_categorical,
    is_free_text,
)
from perceptron_tui.data.tables.choice import (
    Choice,
    ClassesNeeded,
    category,
    check_numbers,
    column_argument,
    find_columns,
    has_slip,
    some_values,
    split_values,
)
from perceptron_tui.data.tables.doubts import MANY_ROWS, Chosen, first_line_doubt
from perceptron_tui.data.tables.label import choose_label, lone_label
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.errors import NoLabels, UnclearFile
from perceptron_tui.support.limits import MAX_CLASSES


@dataclass(frozen=True)
class Selection:
    """What the choice comes to in one table."""

    label: Column
    features: list[Column]
    categories: dict[Column, tuple[str, ...]]  # of one-hot inputs
    notes: Sequence[str] = ()
    positive: Sequence[str] = ()
    negative: Sequence[str] | None = None  # None: every other value
    classes: Sequence[str] | None = None  # all of them in order, in place of positive and negative
    missing: str | None = None  # as --missing says


def select(table: Table, choice: Choice) -> Selection:
    if table.matrix is not None:
        return _select_wide(table, choice)
    if sum(column is table.text or not column.is_missing.all() for column in table.columns) < 2:
        if table.text is None and is_free_text(table.columns[0]):
            raise free_text(table.name)
        raise NoLabels(
            f"{table.name} has only one column. It needs inputs and a label, separated by "
            "commas, semicolons, tabs, bars or spaces.",
            "Save it that way.",
        )
    if len(table) == 1 and not any(column.is_numeric for column in table.columns):
        raise InputError(
            f"{table.name} has one line, with no number in it. Add a row for each point."
        )
    check_header_is_on_top(table)
    if (first_line := first_line_doubt(table)) and len(table) >= MANY_ROWS:
        raise first_line
    if not choice.columns and table.text is None:
        check_not_side_by_side(table)
    wanted = find_columns(table, choice.columns) if choice.columns else None
    asked = []
    if choice.one_hot not in (None, "all"):
        asked = find_columns(table, choice.one_hot or "", "--one-hot")
    text = [table.text] if table.text else []
    unsaved = [column for column in table.columns if table.unsaved_fact([column])]
    try:
        label = choose_label(table, choice, [*(wanted or []), *asked, *text, *unsaved])
    except InputError:
        table.check_formulas(unsaved)  # they may be why there is no label
        raise
    table.check_formulas([label])
    _check_label_typos(table, label, choice)
    for option, columns in (("--columns", wanted or []), ("--one-hot", asked), ("--text", text)):
        if label in columns:
            raise InputError(f"{option} includes the label, {label.title}. Leave it out.")
    choose = _choose_inputs if table.text is None else _inputs_beside_text
    inputs = choose(table, label, wanted, asked, all_text=choice.one_hot == "all")
    selection = _with_classes(inputs, table, choice)
    chosen = Chosen(table, choice, label, inputs.features, asked)
    if doubt := next(chosen.doubts(), None):
        raise doubt
    notes = [*inputs.notes, *lone_label(table, label), *chosen.reminders()]
    if first_line:
        line = table.lines[0]
        notes.append(f"Kept line {line} as a point. If it is not one, add --skip-rows {line}.")
    if table.text is not None:
        notes.insert(0, f"The inputs are the words of {table.text.title}.")
    return replace(selection, notes=notes)


def _select_wide(table: Table, choice: Choice) -> Selection:
    if choice.columns or choice.one_hot or choice.label not in (None, "1", "label"):
        raise InputError(
            f"{table.name} has too many columns to choose among: its first field is the label, "
            "and every index is an input. Drop --label, --columns and --one-hot."
        )
    [label] = table.columns
    _check_label_typos(table, label, choice)
    return _with_classes(Selection(label, [], {}, lone_label(table, label)), table, choice)


def _with_classes(selection: Selection, table: Table, choice: Choice) -> Selection:
    selection = replace(selection, missing=choice.missing)
    if choice.multiclass:
        return replace(selection, classes=_all_classes(table, selection.label, choice.classes))
    positive, negative = _classes(table, selection.label, choice)
    return replace(selection, positive=positive, negative=negative)


def _all_classes(table: Table, label: Column, listed: str | None) -> list[str]:
    if listed is not None:
        spelled = [category(label, name) or name.strip() for name in split_values(label, listed)]
        return checked_classes(spelled, label.categories)
    if not label.has_at_most(MAX_CLASSES) or len(label.categories) < 2:
        raise InputError(
            f"{table.name}: the label, {label.title}, has {count(len(label.categories), 'value')}, "
            f"and --multiclass takes from 2 to {MAX_CLASSES}. Name another column with --label."
        )
    return label.categories


def _classes(table: Table, label: Column, choice: Choice) -> tuple[list[str], list[str] | None]:
    def chosen(text: str | None, option: str) -> list[str]:
        found = []
        for value in split_values(label, text) if text else []:
            if (name := category(label, value)) is None:
                raise InputError(
                    f"{option}: the label, {label.title}, has no value {quoted(value)}. "
                    f"It holds {some_values(label)}. Use those, or another --label."
                )
            found.append(name)
        return found

    names = label.categories
    if names in (["1"], ["0"], ["-1"]) and not choice.positive and not choice.negative:
        return (["1"], ["-1"]) if names != ["0"] else (["1"], ["0"])
    if len(names) < 2:
        held = f"only one class, {quoted(names[0])}" if names else "no values"
        raise InputError(
            f"{table.name}: the label, {label.title}, holds {held}. A perceptron needs two "
            "classes: add rows of the other, or name another column with --label."
        )
    positive = chosen(choice.positive, "--positive")
    negative = chosen(choice.negative, "--negative")
    if both := set(positive) & set(negative):
        raise InputError(f"{quoted(min(both))} is in both --positive and --negative. Choose one.")
    if not positive and not negative:
        if len(names) > 2:
            raise ClassesNeeded(
                f"{table.name}: the label, {label.title}, has {len(names):,} classes "
                f"({some_values(label)})."
                + "".join(f" {note}" for note in lone_label(table, label)),
                "Keep them all with --multiclass, or choose some with --positive and --negative.",
                table,
                [label],
            )
        if names[1] in (f"({names[0]})", f"{names[0]}-"):  # as accountants write a negative
            return [names[0]], [names[1]]
        return [names[1]], [names[0]]
    positive = positive or [name for name in names if name not in negative]
    if not positive or len(set(positive)) == len(names):
        raise InputError("That puts every row in one class. Leave a value for the other class.")
    return positive, negative or None


def _check_label_typos(table: Table, label: Column, choice: Choice) -> None:
    if label.words is None or not label.is_numeric or len(label.categories) < 3:
        return
    words = label.words[label.is_word]
    named = f"{choice.positive},{choice.negative}".casefold().split(",")
    if has_slip(label) and words[0].casefold() not in named:
        check_numbers(table, label)


def _choose_inputs(
    table: Table, label: Column, wanted: list[Column] | None, asked: list[Column], all_text: bool
) -> Selection:
    """`wanted` are the columns that the user named as inputs, and `asked` as categories."""
    others = [column for column in table.columns if column is not label]
    pool = wanted or [c for c in others if table.sparse or not c.is_id]
    numbers = [c for c in pool if c.is_numeric or c.is_boolean]
    if all_text:
        numbers = [c for c in numbers if c.is_boolean or not is_categorical(c)]
    notes = []
    has_measurements = any(c.is_numeric and not c.is_coded for c in numbers)
    if all_text or not (has_measurements or asked):
        text = [c for c in pool if c not in numbers and (wanted or is_categorical(c))]
        asked = [*asked, *text]
        if text and not all_text:
            notes.append("No input is a number, so each text column is taken as categories.")
    if wanted is None:
        chosen = {*numbers, *asked}
        columns = [column for column in others if column in chosen]
        notes += _left_out(table, [column for column in others if column not in chosen], asked)
    else:
        columns = list(dict.fromkeys([*wanted, *asked]))
    if not columns:
        table.check_formulas(others)
        raise _no_inputs(table, others)
    encoded = [column for column in columns if column in asked or column.is_boolean]
    return Selection(label, columns, {c: categories_of(table, c) for c in encoded}, notes)


def _inputs_beside_text(
    table: Table, label: Column, wanted: list[Column] | None, asked: list[Column], all_text: bool
) -> Selection:
    """Beside the words, a column is an input only if the user names it."""
    if named := [column for column in [*(wanted or []), *asked] if column is not table.text]:
        return _choose_inputs(table, label, named, asked, all_text)
    if all_text:
        raise InputError("With --text, only named columns are inputs. Name them with --columns.")
    return Selection(label, [], {})


def _left_out(table: Table, columns: list[Column], asked: list[Column]) -> list[str]:
    notes, text = [], []
    for column in columns:
        if column.is_missing.all():
            if column.header:
                notes.append(f"Left out {column.title}: it is empty.")
        elif table.unsaved_fact([column]):
            continue  # the user is asked about it
        elif column.is_id:
            notes.append(f"Left out {column.title}: it names or numbers the rows.")
        else:
            text.append(column)
    if text:
        kind = "categories" if any(column.is_nominal for column in text) else "text"
        note = f"Left out {listing(column.title for column in text)}: {kind}, not numbers."
        if usable := [column for column in text if is_categorical(column)]:
            which = column_argument(usable[0]) if len(usable) == 1 and not asked else "all"
            note += f" To use categories, add --one-hot {which}."
        elif sentences := next(filter(is_free_text, text), None):
            note += f" To use the words, add --text {column_argument(sentences)}."
        notes.append(note)
    return notes


def _no_inputs(table: Table, others: list[Column]) -> InputError:
    if joined := next(filter(holds_several_numbers, others), None):
        return InputError(
            f"{table.name}: each cell of {joined.title} holds several numbers. "
            "Give each number a column of its own."
        )
    if any(map(is_free_text, others)):
        return free_text(table.name)
    if ids := [column for column in others if column.is_id and column.is_numeric]:
        return UnclearFile(
            f"{table.name}: {ids[0].title} looks like an id, and no other input is left.",
            "Name the inputs with --columns.",
        )
    return InputError(
        f"{table.name} has no column of numbers or categories beside the label: its text is "
        "names, ids or free text, with too many different values. Add a column of inputs."
    )
