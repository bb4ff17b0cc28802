"""The confusion matrix; or, where it cannot fit, the classes that are confused most."""

from perceptron_tui.render.cells import Canvas, Ink
from perceptron_tui.render.plots.classes import SHAPES, Classes, ManyClasses
from perceptron_tui.support import shorten

Counts = list[list[int]]  # a row for each true class, and a column for each answer
_FRAME = 4  # columns, with the padding
_TWO_CLASSES = 28, 5  # columns and lines


def confusion_size(room: Canvas, classes: Classes, counts: Counts) -> tuple[int, int]:
    """The columns and lines that `draw_confusion` needs, out of this much."""
    if not isinstance(classes, ManyClasses):
        return _TWO_CLASSES
    headings = _headings(room, classes, counts)
    if headings is None:
        return 0, room.height
    return _width(room, *headings, counts), len(counts) + 3


def confusion_rows(counts: Counts, title: str = "") -> list[list[str]]:
    """Of two classes."""
    rows = (
        [name, *(f"{n:,}" for n in row[::-1])]
        for name, row in zip(("is +1", "is -1"), counts[::-1])
    )
    return [[title, "says +1", "says -1"], *rows]


def draw_confusion(canvas: Canvas, classes: Classes, counts: Counts) -> None:
    if not isinstance(classes, ManyClasses):
        canvas.panel("Confusion matrix").part(x=1).write_table(confusion_rows(counts))
        return
    headings = _headings(canvas, classes, counts)
    if headings is None:
        _draw_largest(canvas, classes, counts)
        return
    down, across = headings
    inside = canvas.panel("Confusion matrix", [[("↓ is  → says", Ink.FAINT)]])
    start = 1 + max(map(canvas.measure, down))
    spare = (canvas.width - _width(canvas, down, across, counts)) // len(counts[0])
    pitch = _cell_width(canvas, across, counts) + 1 + min(spare, 3)
    spacing = 2 if inside.height > 2 * len(counts) else 1
    for k, name in enumerate(down):
        inside.write(1, (k + 1) * spacing, name, classes.ink(k))
    for k in range(len(counts[0])):
        column = inside.part(start + k * pitch, width=pitch)
        column.write_right(0, across[k], classes.ink(k))
        for truth, row in enumerate(counts):
            ink = Ink.FRAME if not row[k] else Ink.STRONG if truth == k else Ink.WRONG
            column.write_right((truth + 1) * spacing, f"{row[k]:,}", ink)


def _headings(
    canvas: Canvas, classes: ManyClasses, counts: Counts
) -> tuple[list[str], list[str]] | None:
    """For the rows and the columns. Shapes stand in for names that are too wide."""
    names = [shorten(name, 12) for name in classes.names]
    choices = [(names, names)]
    if len(names) <= SHAPES:
        shapes = [classes.shape(canvas.theme, k) for k in range(len(names))]
        for most in (12, 7):
            down = [f"{shape} {shorten(name, most)}" for shape, name in zip(shapes, names)]
            choices.append((down, shapes))
    if len(counts) + 3 > canvas.height:
        return None
    return next((c for c in choices if _width(canvas, *c, counts) <= canvas.width), None)


def _cell_width(canvas: Canvas, across: list[str], counts: Counts) -> int:
    """By the size of the largest class, so that the columns stay still as the run goes."""
    return max(len(f"{max(map(sum, counts)):,}"), *map(canvas.measure, across))


def _width(canvas: Canvas, down: list[str], across: list[str], counts: Counts) -> int:
    cells = len(counts[0]) * (_cell_width(canvas, across, counts) + 1)
    return _FRAME + max(map(canvas.measure, down)) + cells


def _draw_largest(canvas: Canvas, classes: ManyClasses, counts: Counts) -> None:
    inside = canvas.panel("Most often misclassified", [[("no room for the matrix", Ink.FAINT)]])
    names = [shorten(name, max((inside.width - 12) // 2, 4)) for name in classes.names]
    errors = [
        (times, truth, said)
        for truth, row in enumerate(counts)
        for said, times in enumerate(row)
        if times and truth != said
    ]
    errors.sort(key=lambda error: -error[0])
    rows = [[names[truth], names[said], f"{times:,}"] for times, truth, said in errors]
    inside.part(x=1).write_table([["is", "says", "times"], *rows])
