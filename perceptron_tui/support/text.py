"""Small helpers for writing sentences that hold users' text."""

import difflib
import re
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def shorten(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(text: str) -> str:
    return f'"{printable(shorten(text))}"'


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], last: str = "and", most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def suggestion(word: str, known: Sequence[str], cutoff: float = 0.6) -> str:
    close = difflib.get_close_matches(word, known, 1, cutoff)
    return f" Did you mean {printable(close[0])}?" if close else ""


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def spreadsheet_text(text: str) -> str:
    return without_formula(printable(text))


def without_formula(text: str) -> str:
    """Guard a CSV cell that a spreadsheet would run. It runs neither a number nor bare signs."""
    is_harmless = re.fullmatch(r"[-+=@/ ]*|[-+](\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?%?", text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) and not is_harmless else text
