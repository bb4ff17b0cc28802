"""The figures and formats that there are, without the wait for matplotlib."""

import os

from perceptron_tui.errors import InputError
from perceptron_tui.files.writing import is_stream
from perceptron_tui.text import listing, quoted

FIGURES = (
    *("main", "points", "steps", "overlay", "curve", "weights", "held-out"),
    *("lift", "proof", "evidence", "slack", "weight-space"),
)
_STILL = (".png", ".svg", ".pdf")


def figure_format(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    return suffix[1:] if suffix in (*_STILL, ".gif") else "svg"


def check_figure_path(path: str, may_move: bool = False) -> str:
    allowed = (*_STILL, ".gif") if may_move else _STILL
    if os.path.splitext(path)[1].lower() not in allowed and not is_stream(path):
        raise InputError(
            f"A figure's name must end in {listing(allowed, 'or')}, not {quoted(path)}."
        )
    return path
