"""Text as LaTeX that pdflatex can print with no fonts but its own."""

import re
import unicodedata
from collections.abc import Iterable

from perceptron_tui.render.cells import Theme
from perceptron_tui.render.cells.theme import SPELLED_LETTERS
from perceptron_tui.support import listing, quoted

BLANK = r"\rule{1em}{0.4pt}"  # in place of a letter that cannot be printed

_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_ESCAPES |= {char: "\\" + char for char in "#$%&_{}"} | {char: f"{{{char}}}" for char in "*[]"}
_MATHS = {"η": r"\eta", "α": r"\alpha", "Σ": r"\Sigma", "·": r"\cdot", "←": r"\gets"}
_MATHS |= {"≤": r"\le", "²": "{}^2", "θ": r"\theta"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323\u0331",
        "`'^~=u.\"rHvcdb",
    )
)
_LETTERS = dict(zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i")))
_WORD = re.compile(r"([^\W\d_]+)")


def latex_text(text: str) -> str:
    """Accents are kept, and the symbols of the maths are spelled out."""
    text, ascii_theme, parts, plain = unicodedata.normalize("NFC", text), Theme(ascii=True), [], ""
    for piece in _WORD.split(text):
        if _has_letters_to_keep(piece):
            parts += [_escaped(ascii_theme.text(plain)), latex_name(piece)]
            plain = ""
        else:
            plain += piece
    return "".join([*parts, _escaped(ascii_theme.text(plain))])


def _has_letters_to_keep(word: str) -> bool:
    return any(c.isalpha() and not c.isascii() and c not in SPELLED_LETTERS for c in word)


def latex_sentence(words: str) -> str:
    parts = re.split(f"([{''.join(_MATHS)}])", words)
    return "".join(f"${_MATHS[part]}$" if part in _MATHS else latex_text(part) for part in parts)


def latex_name(name: str) -> str:
    """A name is not maths, so nothing in it is spelled out."""
    return "".join(map(_letter, name))


def fits_latex(name: str) -> bool:
    """If not, it is printed with blanks, or without some of its accents."""
    return BLANK not in latex_name(name) and _keeps_accents(name)


def what_latex_loses(names: Iterable[str]) -> str | None:
    """A sentence for the user, if any of these names cannot be printed in full."""
    lost = [name for name in names if BLANK in latex_text(name) or not _keeps_accents(name)]
    if not lost:
        return None
    return (
        f"pdflatex lacks some letters of {listing(map(quoted, lost), most=3)}, so the table has "
        "blanks or plain letters in their place. A .csv or .md file keeps them."
    )


def _keeps_accents(name: str) -> bool:
    accents = (unicodedata.normalize("NFD", letter)[1:] for letter in name if letter.isalpha())
    return all(not accent or accent in _ACCENTS for accent in accents)


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(char, char) for char in text)


def _letter(letter: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if letter in _LETTERS:
        return rf"\{_LETTERS[letter]}{{}}"
    if base.isascii() and base.isalpha():
        known = [_ACCENTS[accent] for accent in accents if accent in _ACCENTS]
        return rf"\{known[0]}{{{base}}}" if known else base
    if letter in '‘’"':
        return "''" if letter == '"' else "'"
    return latex_text(letter) if letter.isascii() else BLANK
