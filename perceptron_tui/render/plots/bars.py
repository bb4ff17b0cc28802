"""Bars whose lengths are finer than a cell, so that unlike values look unlike."""

from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.scatter import class_ink

_EIGHTHS, _EIGHTHS_LEFTWARDS = " ▏▎▍▌▋▊▉", " ▕▕▐▐▐▐█"


def bar(canvas: Canvas, cells: float) -> str:
    """It grows to the right, or to the left if `cells` is negative. Any length but 0 shows."""
    whole, rest = divmod(max(round(8 * abs(cells)), cells != 0), 8)
    if canvas.theme.ascii:
        return "#" * whole + ("#" if rest > 5 else ":" * bool(rest))
    if cells < 0:
        return _EIGHTHS_LEFTWARDS[rest].strip() + "█" * whole
    return "█" * whole + _EIGHTHS[rest].strip()


def draw_signed_bar(canvas: Canvas, middle: int, y: int, cells: float) -> None:
    text = bar(canvas, cells)
    canvas.write(middle + (1 if cells > 0 else -len(text)), y, text, class_ink(cells))
    canvas.put(middle, y, "│", Ink.FRAME)
