"""The terminal codes that turn one canvas into another."""

import functools

import numpy as np

from perceptron_tui.render.cells.canvas import COVERED, Canvas, spelled
from perceptron_tui.render.cells.theme import INK_NUMBERS, UNDERLINED, Paper, Theme, cell_style
from perceptron_tui.support import Bools, Ints

_WORTH_A_JUMP = 3  # within text, so few unchanged cells are cheaper to write again
_RESET = -1


def difference(old: Canvas, new: Canvas) -> str:
    wide_rows = ((old.chars == COVERED) | (new.chars == COVERED)).any(axis=1)
    cells = _worth_writing(old, new, wide_rows)
    if not len(cells):
        return ""
    numbers = new.flowing_style_numbers(cells)
    if new.theme.colours:
        order = _by_colour(numbers, in_place=wide_rows[cells // new.width])
        cells, numbers = cells[order], numbers[order]
    jumps = np.append(True, np.diff(cells) != 1) | (cells % new.width == 0)
    starts = np.flatnonzero(jumps | np.append(True, numbers[1:] != numbers[:-1]))
    text = new.text_of(cells)

    parts, style, at = [], _RESET, -new.width
    stops = [*starts[1:].tolist(), len(cells)]
    firsts = (values[starts].tolist() for values in (cells, numbers, jumps))
    for start, stop, cell, number, jump in zip(starts.tolist(), stops, *firsts):
        if jump:
            y, x = divmod(cell, new.width)
            parts.append(f"\x1b[{x + 1}G" if at // new.width == y else f"\x1b[{y + 1};{x + 1}H")
        parts += _restyle(new.theme, style, number), text[start:stop]
        style, at = number, cell
    return spelled("".join(parts)) + "\x1b[0m\x1b[1;1H"


def _worth_writing(old: Canvas, new: Canvas, wide_rows: Bools) -> Ints:
    changed = (old.chars != new.chars) | (old.style_numbers() != new.style_numbers())
    changed[wide_rows & changed.any(axis=1)] = True  # half a character cannot be redrawn
    in_text = (new.paper == Paper.PLAIN.value) & (new.chars < 128)
    for distance in range(_WORTH_A_JUMP, 0, -1):
        between = changed[:, : -distance - 1] & changed[:, distance + 1 :]
        changed[:, 1:-distance] |= between & in_text[:, 1:-distance]
    return np.flatnonzero(changed)


def _by_colour(numbers: Ints, in_place: Bools) -> Ints:
    """An order for the cells. A jump is shorter than a change of colour, so each colour is written
    in one go, except where a jump could land inside a wide character."""
    paper, ink = np.divmod(numbers, INK_NUMBERS)
    colours = 1 + paper * UNDERLINED + ink % UNDERLINED
    return np.argsort(np.where(in_place, 0, colours), kind="stable")


@functools.cache
def _codes(theme: Theme, number: int) -> tuple[str, ...]:
    """The code for each attribute of a style: weight, reversal, underline, ink and paper."""
    if number == _RESET:
        return "22", "27", "24", "39", "49"
    style = cell_style(theme, number)
    return (
        "1" if style.bold else "22",
        "7" if style.reverse else "27",
        "4" if style.underline else "24",
        ";".join(style.color.get_ansi_codes()) if style.color else "39",
        ";".join(style.bgcolor.get_ansi_codes(foreground=False)) if style.bgcolor else "49",
    )


@functools.cache
def _restyle(theme: Theme, before: int, after: int) -> str:
    codes = [new for old, new in zip(_codes(theme, before), _codes(theme, after)) if old != new]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
