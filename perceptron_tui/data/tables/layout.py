"""Where a dataset's inputs and classes stood in its file, so that a test file can be read alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from perceptron_tui.data.formats.options import ReadOptions

BOOLEANS = ("false", "true")


def lit(categories: tuple[str, ...]) -> tuple[str, ...]:
    """The categories with an input of their own. Two values need only one."""
    return categories[1:] if len(categories) == 2 else categories


@dataclass(frozen=True)
class Field:
    number: int | None  # among the file's columns, from 1; None if that is not known
    header: str | None
    categories: tuple[str, ...] | None = None  # if it is one-hot

    @property
    def width(self) -> int:
        """How many inputs it becomes."""
        return 1 if self.categories is None else len(lit(self.categories))


@dataclass(frozen=True)
class Layout:
    label: Field
    inputs: tuple[Field, ...]
    width: int  # how many columns the file has
    positive: tuple[str, ...]
    negative: tuple[str, ...] | None  # None: every other value
    labels: tuple[str, ...] | None  # every value that the label takes; None if not known
    first_index: int | None = None  # of a LIBSVM file
    names_required: bool = True  # if not, a test file with other names is read by position
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (it is frozen)
    text: Field | None = None  # its words come before `inputs`
    missing: str | None = None  # as --missing said

    @property
    def is_wide(self) -> bool:
        """Whether it is a LIBSVM file whose inputs are too many to list."""
        return self.first_index is not None and not self.inputs

    @property
    def has_categories(self) -> bool:
        return any(field.categories not in (None, BOOLEANS) for field in self.inputs)


def as_generated(columns: Sequence[str]) -> Layout:
    """As `generate` writes it."""
    inputs = tuple(Field(j, name) for j, name in enumerate(columns, 1))
    width = len(columns) + 1
    label = Field(width, "label")
    return Layout(label, inputs, width, ("1",), ("-1",), ("-1", "1"), names_required=False)
