"""Chooses a table's label, classes and features."""

from dataclasses import dataclass, field

from perceptron_tui.data.dataset import checked_classes
from perceptron_tui.data.doubt import free_text
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.arrangement import check_header_is_on_top, check_not_side_by_side
from perceptron_tui.data.tables.categories import is_free_text
from perceptron_tui.data.tables.choice import (
    Choice,
    ClassesNeeded,
    category,
    check_numbers,
    find_columns,
    has_slip,
    some_values,
    split_values,
)
from perceptron_tui.data.tables.doubts import MANY_ROWS, Chosen, first_line_doubt
from perceptron_tui.data.tables.inputs import choose_inputs, inputs_beside_text
from perceptron_tui.data.tables.label import choose_label, lone_label
from perceptron_tui.support import InputError, count, quoted
from perceptron_tui.support.errors import NoLabels
from perceptron_tui.support.limits import MAX_CLASSES


@dataclass(frozen=True)
class Selection:
    """What the choice comes to in one table."""

    label: Column
    features: list[Column]
    positive: list[str]
    negative: list[str] | None  # None: every other value
    notes: list[str]
    categories: dict[Column, tuple[str, ...]] = field(default_factory=dict)  # of one-hot inputs
    classes: list[str] | None = None  # all of them in order, in place of positive and negative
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
    choose = choose_inputs if table.text is None else inputs_beside_text
    inputs = choose(table, label, wanted, asked, all_text=choice.one_hot == "all")
    classes = _all_classes(table, label, choice.classes) if choice.multiclass else None
    positive, negative = ([], None) if classes else _classes(table, label, choice)
    chosen = Chosen(table, choice, label, inputs.columns)
    if doubt := next(chosen.doubts(), None):
        raise doubt
    notes = [*inputs.notes, *lone_label(table, label), *chosen.reminders()]
    if first_line:
        line = table.lines[0]
        notes.append(f"Kept line {line} as a point. If it is not one, add --skip-rows {line}.")
    if table.text is not None:
        notes.insert(0, f"The inputs are the words of {table.text.title}.")
    return Selection(
        label,
        inputs.columns,
        positive,
        negative,
        notes,
        inputs.categories,
        classes,
        choice.missing,
    )


def _select_wide(table: Table, choice: Choice) -> Selection:
    if choice.columns or choice.one_hot or choice.label not in (None, "1", "label"):
        raise InputError(
            f"{table.name} has too many columns to choose among: its first field is the label, "
            "and every index is an input. Drop --label, --columns and --one-hot."
        )
    [label] = table.columns
    _check_label_typos(table, label, choice)
    classes = _all_classes(table, label, choice.classes) if choice.multiclass else None
    positive, negative = ([], None) if classes else _classes(table, label, choice)
    return Selection(
        label, [], positive, negative, lone_label(table, label), {}, classes, choice.missing
    )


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
