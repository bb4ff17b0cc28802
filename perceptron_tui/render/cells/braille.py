"""Braille gives each cell 2×4 dots. On an ASCII terminal a stroke stands in for the pattern."""

import numpy as np

from perceptron_tui.support import Bools, Ints

BLANK = 0x2800
_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)


def patterns(dots: Bools) -> Ints:
    """Each cell's dots as a number from 0 to 255."""
    lines = dots.view(np.uint8).reshape(dots.shape[0] // 4, 4, -1)
    columns = (lines * np.tile(_BITS, dots.shape[1] // 2)).sum(axis=1, dtype=np.uint8)
    return columns[:, 0::2] + columns[:, 1::2]


def edges(regions: Bools | Ints, known: Bools) -> Ints:
    """The patterns of the dots where one known region gives way to another."""
    dots = np.zeros(regions.shape, bool)
    dots[:, 1:] = (regions[:, 1:] != regions[:, :-1]) & known[:, 1:] & known[:, :-1]
    dots[1:] |= (regions[1:] != regions[:-1]) & known[1:] & known[:-1]
    return patterns(dots)


def dashed(patterns: Ints, period: int = 2) -> Ints:
    return patterns * (np.indices(patterns.shape).sum(axis=0) % period != 0)


def _stroke(pattern: int) -> str:
    rows, columns = np.nonzero(pattern & _BITS)
    if not len(rows):
        return " "
    if rows.max() - rows.min() < 2:
        return "'--."[int(rows.mean() + 0.5)]
    if columns.min() == columns.max():
        return "|"
    slant = rows[columns == 1].mean() - rows[columns == 0].mean()
    return "|" if abs(slant) < 0.5 else "\\" if slant > 0 else "/"


STROKES = np.array([ord(_stroke(pattern)) for pattern in range(256)], dtype=np.uint32)


def arrow_head(across: float, up: float, ascii: bool) -> str:
    octant = round(np.arctan2(up, across) / (np.pi / 4)) % 8
    return (">/^\\</v\\" if ascii else "→↗↑↖←↙↓↘")[octant]
