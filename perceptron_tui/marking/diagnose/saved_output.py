"""The text that a program printed, taken out of a notebook or a web page."""

import json
import re
from html.parser import HTMLParser
from typing import Any

from perceptron_tui.support import InputError

_BLOCKS = {"p", "div", "br", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}


class OnlyAProgram(InputError):
    """The file holds code, and nothing that the code printed."""


def notebook_output(text: str) -> str:
    try:
        cells = json.loads(text)["cells"]
        printed = "".join(_cell_output(cell) for cell in cells)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("It is not a readable notebook. Save it again from Jupyter.") from None
    if not printed.strip():
        raise OnlyAProgram("The notebook has no saved output. Run it, save it, and try again.")
    return printed


def _cell_output(cell: Any) -> str:
    text = ""
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if output.get("name") == "stdout":  # Jupyter may cut this in the middle of a line
            text += "".join(output["text"])
        elif "text/plain" in data and not any(kind.startswith("image/") for kind in data):
            text = _ended(text) + _ended("".join(data["text/plain"]))
    return _ended(text)


def _ended(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def has_markup(text: str) -> bool:
    return re.search(r"<(p|br|div|pre)\b", text, re.IGNORECASE) is not None


def page_text(html: str) -> str:
    reader = _PageReader()
    try:
        reader.feed(html)
        reader.close()
    except AssertionError:  # which is how the parser refuses some broken declarations
        raise InputError("It is not a readable web page. Save the weights as text.") from None
    lines = "".join(reader.pieces).replace("\xa0", " ").split("\n")
    # Canvas repeats the page's title, with the assignment's number, above the student's text.
    return "\n".join(line for line in lines if line.strip() not in ("", reader.title.strip()))


class _PageReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.title = ""
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        self._inside = ""
        self.pieces.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if self._inside == "title":
            self.title += data
        elif self._inside not in ("script", "style"):
            self.pieces.append(data)
