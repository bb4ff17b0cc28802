"""What "passed" means, for printouts and for code alike."""

from typing import Protocol

from perceptron_tui.analysis.report import Report
from perceptron_tui.marking.diagnose.hypothesis import passes

NOT_JUDGED = "unchecked", "unreadable"  # neither shown to be right nor shown to be wrong


class Checked(Protocol):
    """One file, and what was found."""

    @property
    def path(self) -> str: ...

    @property
    def verdict(self) -> str: ...

    @property
    def causes(self) -> tuple[str, ...]: ...

    @property
    def reason(self) -> str:
        """In a few words, for a table."""

    @property
    def is_aside(self) -> bool:
        """Whether it is something other than the work, such as the data or a helper."""

    def report(self) -> Report: ...


def outcome(one: Checked, allowed: frozenset[str]) -> str:
    if passes(one.verdict, one.causes, allowed):
        return "passed"
    return "review" if one.verdict in ("convention", *NOT_JUDGED) else "failed"


def exit_status(one: Checked, allowed: frozenset[str]) -> int:
    return 2 if one.verdict in NOT_JUDGED else int(outcome(one, allowed) != "passed")
