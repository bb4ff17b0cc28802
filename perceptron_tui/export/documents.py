"""A page or two of paragraphs and tables, as Markdown or LaTeX."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from perceptron_tui.export.tables import (
    OutputTable,
    latex_sentence,
    latex_text,
    markdown_text,
    table_text,
)

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage{longtable}
\setcounter{LTchunksize}{200}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\LTpre}{3pt}
\setlength{\LTpost}{3pt}
\renewcommand{\arraystretch}{1.35}
\pagestyle{empty}
\raggedright
\begin{document}"""
# What pdflatex can print with no fonts but its own.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
_LETTERS = dict(zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i")))
_GAP = r"\rule{1em}{0.4pt}"


@dataclass(frozen=True)
class Name:
    """Someone's name, which is not maths, and keeps its accents."""

    text: str


@dataclass(frozen=True)
class ShellLine:
    """A line to type."""

    text: str


Block = str | Name | ShellLine | OutputTable


def document(title: str, blocks: Sequence[Block], suffix: str) -> str:
    if suffix == ".md":
        parts = [f"# {markdown_text(title)}", *map(_markdown, blocks)]
    else:
        heading = rf"\section*{{{latex_text(title)}}}"
        parts = [_PREAMBLE, heading, *map(_latex, blocks), r"\end{document}"]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n"


def fits_latex(name: str) -> bool:
    """If not, it is printed with gaps to fill in."""
    return _GAP not in map(_latex_letter, name)


def _markdown(block: Block) -> str:
    match block:
        case OutputTable():
            return table_text(block, ".md")
        case Name(text):
            return f"Name: {markdown_text(text)}"
        case ShellLine(text):
            return f"    {text}"
    return markdown_text(block)


def _latex(block: Block) -> str:
    match block:
        case OutputTable():
            return table_text(block, ".tex")
        case Name(text):
            return rf"Name: \textbf{{{''.join(map(_latex_letter, text))}}}"
        case ShellLine(text):
            straight = latex_text(text).replace("'", r"\char13{}")
            return rf"\texttt{{{straight}}}"
    return latex_sentence(block)


def _latex_letter(letter: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if letter in _LETTERS:
        return rf"\{_LETTERS[letter]}{{}}"
    if base.isascii() and base.isalpha():
        known = [_ACCENTS[accent] for accent in accents if accent in _ACCENTS]
        return rf"\{known[0]}{{{base}}}" if known else base
    if letter in '‘’"':
        return "''" if letter == '"' else "'"
    return latex_text(letter) if letter.isascii() else _GAP
