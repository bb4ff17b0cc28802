"""What the terminal can show, and the colours and spellings that suit it."""

import functools
import os
import re
import sys
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from typing import TextIO

from rich.color import Color, blend_rgb
from rich.style import Style

from perceptron_tui.support import printable


class Ink(IntEnum):
    TEXT = 0
    STRONG = 1
    FAINT = 2
    FRAME = 3
    PLUS = 4
    MINUS = 5
    WRONG = 6
    ACCENT = 7
    SECOND = 8
    CLASS_0, CLASS_1, CLASS_2, CLASS_3, CLASS_4 = range(9, 14)
    CLASS_5, CLASS_6, CLASS_7, CLASS_8, CLASS_9 = range(14, 19)


class Paper(IntEnum):
    PLAIN = 0
    PLUS = 1
    MINUS = 2
    SELECTED = 3
    CLASS_0, CLASS_1, CLASS_2, CLASS_3, CLASS_4 = range(4, 9)
    CLASS_5, CLASS_6, CLASS_7, CLASS_8, CLASS_9 = range(9, 14)


CLASS_INKS = tuple(ink for ink in Ink if ink >= Ink.CLASS_0)
CLASS_PAPERS = tuple(paper for paper in Paper if paper >= Paper.CLASS_0)

# A picture's tones serve as ink and as paper, and are numbered after both. ZERO_TONE + k is k steps
# of blue, ZERO_TONE - k of orange, and GREYS + k of grey.
TONE_STEPS = 6
ZERO_TONE = 32
GREYS = ZERO_TONE + TONE_STEPS
UNDERLINED = GREYS + TONE_STEPS + 1  # added to an ink
INK_NUMBERS = UNDERLINED + len(Ink)


# Blue against orange survives every common kind of colour blindness, and shapes say the same.
# Each row: 256 colours on dark, on light; 16 colours on dark, on light.
_INKS = {
    Ink.TEXT: (252, 235, 7, 0),
    Ink.STRONG: (231, 16, 15, 0),
    Ink.FAINT: (246, 242, 7, 8),
    Ink.FRAME: (241, 247, 8, 8),
    Ink.PLUS: (81, 26, 14, 4),
    Ink.MINUS: (214, 130, 11, 1),
    Ink.WRONG: (213, 162, 13, 5),
    Ink.ACCENT: (229, 54, 15, 0),
    Ink.SECOND: (115, 29, 10, 2),
    Ink.CLASS_0: (214, 130, 11, 1),
    Ink.CLASS_1: (81, 26, 14, 4),
    Ink.CLASS_2: (120, 28, 10, 2),
    Ink.CLASS_3: (203, 160, 9, 9),
    Ink.CLASS_4: (141, 92, 12, 12),
    Ink.CLASS_5: (227, 100, 3, 3),
    Ink.CLASS_6: (43, 30, 6, 6),
    Ink.CLASS_7: (255, 238, 15, 0),
    Ink.CLASS_8: (180, 94, 7, 8),
    Ink.CLASS_9: (69, 19, 2, 10),
}
_BOLD = (Ink.STRONG, Ink.WRONG, Ink.ACCENT)
_PAPERS = {
    Paper.PLAIN: (233, 231, 0, 15),
    Paper.PLUS: (17, 195),
    Paper.MINUS: (236, 230),
    Paper.CLASS_0: (236, 230),
    Paper.CLASS_1: (17, 195),
    Paper.CLASS_2: (22, 194),
    Paper.CLASS_3: (52, 224),
    Paper.CLASS_4: (54, 189),
    Paper.CLASS_5: (58, 229),
    Paper.CLASS_6: (23, 158),
    Paper.CLASS_7: (239, 253),
    Paper.CLASS_8: (94, 223),
    Paper.CLASS_9: (18, 153),
}
_FINE_SHADES = {Paper.PLUS: ("#11273d", "#dcecfb"), Paper.MINUS: ("#33240f", "#fdeed6")}
# On dark, then on light. Blue goes further than orange, so that a class's own strokes stand out.
_ZEROS = (234, 255)
_BLUES = ((23, 24, 31, 38, 81, 117), (195, 153, 111, 69, 26, 19))
_ORANGES = ((236, 237, 58, 58, 94, 94), (230, 230, 223, 223, 222, 215))
_GREYS = ((238, 241, 244, 248, 252, 231), (252, 249, 245, 241, 237, 16))

_SPELLED = str.maketrans({
    "≤": "<=", "≥": ">=", "≈": "~", "≠": "!=", "←": "<-", "→": "->", "↑": "^", "↓": "v",
    "·": "*", "×": "x", "−": "-", "±": "+-", "…": "...", "‖": "|",
    "°": " deg", "ŷ": "y^", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-",
})  # fmt: skip
_NAMES = {
    "δ": "delta", "η": "eta", "α": "alpha", "ε": "eps", "ξ": "xi", "γ": "gamma", "φ": "phi",
    "θ": "theta",
    "λ": "lambda", "τ": "tau", "Σ": "sum", "√": "sqrt",
}  # fmt: skip
_NAMED, _RAISED = "".join(_NAMES), "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Between factors that would run together once they are spelled out, as in kηδ and ε²N.
_UNWRITTEN_PRODUCT = re.compile(
    f"(?<=[A-Za-z0-9{_NAMED}{_RAISED}])(?=[{_NAMED}])|(?<=[{_NAMED}{_RAISED}])(?=[A-Za-z0-9])"
)
SPELLED_LETTERS = _NAMED + "ŷ"  # in ASCII they are written as words or formulas
GLYPHS = dict(zip("▲●△○─│┌┐└┘╌┄┊█•◆✓━", "+o#@-|++++--:#**x="))

# Words in TERM that promise 256 colours or more. SSH passes TERM on, but seldom COLORTERM.
_COLOURFUL = {
    "alacritty", "contour", "direct", "foot", "ghostty", "iterm2", "kitty", "konsole", "mintty",
    "mlterm", "rio", "truecolor", "wezterm",
}  # fmt: skip


@dataclass(frozen=True)
class Theme:
    colours: int = 2**24  # 0, 16, 256 or all
    ascii: bool = False
    light: bool = False

    @classmethod
    def detect(cls, stream: TextIO, ascii: bool = False, background: str | None = None) -> "Theme":
        term = os.environ.get("TERM", "")
        if os.environ.get("NO_COLOR") or term.startswith(("vt", "dumb")):
            colours = 0
        elif os.environ.get("COLORTERM") in ("truecolor", "24bit") and not os.environ.get("STY"):
            colours = 2**24  # GNU screen passes COLORTERM on without supporting it
        elif sys.platform == "win32" and not term:
            colours = 2**24  # its consoles have all of them, and do not say so
        elif "256" in term or _COLOURFUL.intersection(re.split(r"\W", term.lower())):
            colours = 256
        else:
            colours = 16
        console = stream.isatty() and term.startswith(("linux", "vt"))  # no braille in their fonts
        light = os.environ.get("COLORFGBG", "").endswith((";7", ";15"))
        plain = ascii or console or not speaks_utf8(stream)
        return cls(colours, plain, background == "light" if background else light)

    @property
    def shades(self) -> bool:
        """With 16 colours every dark shade turns black, so regions are dotted instead."""
        return self.colours >= 256

    def text(self, text: str) -> str:
        """Text that is safe to print, and that this terminal can show."""
        text = printable(text)
        return _to_ascii(text) if self.ascii and not text.isascii() else text

    def colour(self, role: Ink | Paper) -> str:
        column = (0 if self.shades else 2) + (1 if self.light else 0)
        if isinstance(role, Ink):
            return f"color({_INKS[role][column]})"
        if role is Paper.SELECTED or not self.shades:
            role = Paper.PLAIN
        if self.colours > 256 and role in _FINE_SHADES:
            return _FINE_SHADES[role][self.light]
        if self.colours > 256 and role in CLASS_PAPERS:
            ink = CLASS_INKS[CLASS_PAPERS.index(role)]
            return _blend(_PAPERS[Paper.PLAIN][column], _INKS[ink][column], 0.2)
        return f"color({_PAPERS[role][column]})"

    def tone(self, number: int) -> str:
        zero, steps = _ZEROS[self.light], number - ZERO_TONE
        ramp = (_ORANGES if steps < 0 else _BLUES)[self.light]
        if number > GREYS:
            ramp, steps = _GREYS[self.light], number - GREYS
        if self.colours > 256:
            return _blend(zero, ramp[-1], abs(steps) / TONE_STEPS)
        return f"color({(zero, *ramp)[abs(steps)]})"


def _blend(start: int, end: int, share: float) -> str:
    ends = Color.from_ansi(start).get_truecolor(), Color.from_ansi(end).get_truecolor()
    return blend_rgb(*ends, share).hex


def class_ink(label: float) -> Ink:
    return Ink.PLUS if label > 0 else Ink.MINUS


@functools.cache
def cell_style(theme: Theme, number: int) -> Style:
    """`number` is ink + INK_NUMBERS * paper."""
    paper, ink = divmod(number, INK_NUMBERS)
    is_underlined, ink = divmod(ink, UNDERLINED)
    colour = theme.colour(Ink(ink)) if ink < len(Ink) else theme.tone(ink)
    background = theme.colour(Paper(paper)) if paper < len(Paper) else theme.tone(paper)
    return Style(
        color=colour if theme.colours else None,
        bgcolor=background if theme.colours else None,
        bold=ink in _BOLD or None,
        underline=bool(is_underlined) or None,
        reverse=paper == Paper.SELECTED or None,
    )


def speaks_utf8(stream: TextIO) -> bool:
    # Python writes UTF-8 in the C locale too, but a terminal that was set to it may not read it.
    c_locale = os.environ.get("LC_ALL") in ("C", "POSIX")
    return not c_locale and (stream.encoding or "").lower().replace("-", "") == "utf8"


def _spell_formulas(text: str) -> str:
    text = re.sub(rf"√(\d+(?:\.\d+)?|[A-Za-z{_NAMED}])", r"√(\1)", text)
    text = _UNWRITTEN_PRODUCT.sub("*", text)
    text = re.sub(f"[{_RAISED}]+", r"^\g<0>", text)  # NFKD lowers the digits themselves
    return "".join(_NAMES.get(char, char) for char in text)


def _to_ascii(text: str) -> str:
    text = _spell_formulas(text).replace(" · ", " | ").translate(_SPELLED)
    letters = unicodedata.normalize("NFKD", "".join(GLYPHS.get(c, c) for c in text))
    return "".join(c if c.isascii() else "?" for c in letters if not unicodedata.combining(c))
