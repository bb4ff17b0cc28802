"""What `check` returns."""

import textwrap
from collections.abc import Iterable

from perceptron_tui.render.cells import Theme

_WIDTH = 76  # pytest puts "E   " before each line
_ADAPTER = [
    "Add a function like this one, and check that:",
    "",
    "  def train(X, y, epochs):",
    "      ...  # call your code here",
    "      return w, b",
]


class CheckResult(str):
    """The report. It is a string because pytest cuts short any other message of an assert."""

    verdict: str
    causes: list[str]
    passed: bool
    reason: str  # its first sentence, for a table

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return str(self)


def result(
    verdict: str,
    headline: str,
    lines: Iterable[str] = (),
    causes: Iterable[str] = (),
    passed: bool = False,
) -> CheckResult:
    outcome = "Not passed" if verdict in ("convention", "unchecked") else "Failed"
    opening = {"error": "Error: ", "unreadable": ""}.get(
        verdict, f"{'Passed' if passed else outcome} ({verdict}): "
    )
    first = said(opening + headline, ascii=verdict not in ("error", "unchecked"))
    found = CheckResult(headline if verdict == "unreadable" else "\n".join([*first, *lines]))
    found.verdict, found.causes, found.passed = verdict, list(causes), passed
    found.reason = headline.partition(". ")[0].rstrip(".:")
    return found


def needs_an_adapter(*doubts: str) -> CheckResult:
    return result("unchecked", " ".join(filter(None, doubts)), _ADAPTER)


def said(sentence: str, indent: str = "", ascii: bool = True) -> list[str]:
    """It is ASCII because a grader's log, or a pipe on Windows, may not take anything else."""
    return textwrap.wrap(
        Theme(ascii=ascii).text(sentence),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=2 * indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
