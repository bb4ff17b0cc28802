"""Pictures, two pixels to a cell. Without shades or half blocks, glyphs show the strong ones."""

import math
from fractions import Fraction

import numpy as np

from perceptron_tui.render.cells.canvas import Canvas
from perceptron_tui.render.cells.theme import GREYS, TONE_STEPS, ZERO_TONE, Ink, Theme
from perceptron_tui.support import Floats

# By the upper pixel and then the lower: well below 0, near 0, well above 0.
_GLYPHS = (":'▄", ". ▄", "▀▀█")
_ASCII_GLYPHS = (":'o", ". o", '""#')
STRONG_SHARE = 0.25  # of the largest value


def has_tones(theme: Theme) -> bool:
    return theme.shades and not theme.ascii


def cells_for(image: tuple[int, int], zoom: Fraction) -> tuple[int, int]:
    """The columns and lines that a picture of this width and height takes."""
    return math.ceil(image[0] * zoom), math.ceil(image[1] * zoom / 2)


def zoomed(pictures: Floats, zoom: Fraction) -> Floats:
    """The last two axes, enlarged by repeating pixels or reduced by averaging them."""
    for axis in (-2, -1):
        if zoom >= 1:
            pictures = pictures.repeat(int(zoom), axis)
        else:
            starts = np.arange(0, pictures.shape[axis], zoom.denominator)
            sizes = np.diff(starts, append=pictures.shape[axis])
            sums = np.add.reduceat(pictures, starts, axis)
            pictures = sums / (sizes if axis == -1 else sizes[:, None])
    return pictures


def draw_pixels(canvas: Canvas, values: Floats, largest: float, grey: bool = False) -> None:
    """From the top left corner. `largest` is the value that gets the strongest tone."""
    shares = values[: 2 * canvas.height, : canvas.width] / (largest or 1)
    if len(shares) % 2:
        shares = np.vstack([shares, np.zeros(shares.shape[1])])
    area = canvas.part(width=shares.shape[1], height=len(shares) // 2)
    if has_tones(canvas.theme):
        steps = np.rint(shares.clip(-1, 1) * TONE_STEPS).astype(int)
        tones = np.where(grey & (steps > 0), GREYS + steps, ZERO_TONE + steps)
        area.paper[:], area.ink[:] = tones[0::2], tones[1::2]
        area.chars[:] = np.where(tones[0::2] == tones[1::2], ord(" "), ord("▄"))
    else:
        kinds = 1 + (shares >= STRONG_SHARE).astype(int) - (shares <= -STRONG_SHARE)
        upper, lower = kinds[0::2], kinds[1::2]
        glyphs = _ASCII_GLYPHS if area.theme.ascii else _GLYPHS
        area.chars[:] = np.array([list(map(ord, row)) for row in glyphs])[upper, lower]
        high = Ink.TEXT if grey else Ink.PLUS
        area.ink[:] = np.where((upper == 2) | (lower == 2), high.value, Ink.MINUS.value)
