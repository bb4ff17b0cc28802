"""A page or two of paragraphs and tables, as Markdown or LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass

from perceptron_tui.export.latex import latex_name, latex_sentence, latex_text
from perceptron_tui.export.tables import OutputTable, markdown_text, table_text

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
            return rf"Name: \textbf{{{latex_name(text)}}}"
        case ShellLine(text):
            straight = latex_text(text).replace("'", r"\char13{}")
            return rf"\texttt{{{straight}}}"
    return latex_sentence(block)
