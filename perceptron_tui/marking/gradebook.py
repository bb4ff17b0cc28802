"""An outcome for each student on a roster, from the files that are theirs."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from perceptron_tui.marking.diagnose.handed_in import HandedIn
from perceptron_tui.marking.diagnose.owners import STRANGER, Owners
from perceptron_tui.marking.diagnose.platforms import attempt_of
from perceptron_tui.marking.outcomes import Checked, outcome
from perceptron_tui.marking.roster import Roster, Student
from perceptron_tui.support import listing

OUTCOMES = ("passed", "failed", "review", "missing")


@dataclass(frozen=True)
class StudentMark:
    student: Student
    outcome: str
    shown: Checked | None = None  # the file that the outcome rests on
    remark: str = ""  # the reason, if that file's verdict does not give it

    @property
    def reason(self) -> str:
        return self.remark or (self.shown.reason if self.shown else "")


@dataclass(frozen=True)
class Gradebook:
    roster: Roster
    marks: list[StudentMark]
    unmatched: list[tuple[str, list[Student]]]  # each file, and everyone whom it fits

    @property
    def status(self) -> int:
        outcomes = {mark.outcome for mark in self.marks}
        return 2 if "review" in outcomes else int(outcomes != {"passed"})


@dataclass
class Pile:
    """One student's files."""

    files: list[HandedIn] = field(default_factory=list)
    accounts: set[tuple[str, str]] = field(default_factory=set)
    is_in_doubt: bool = False  # a file fits both this student and another


def sort_files(
    students: Sequence[Student], files: Mapping[HandedIn, str]
) -> tuple[dict[Student, Pile], list[tuple[str, list[Student]]]]:
    """`files` gives the part of each one's path that may hold a student's name."""
    receipts = {attempt_of(file.path): file.receipt for file in files if file.receipt}
    owners, unmatched = Owners(students, receipts), []
    piles: dict[Student, Pile] = defaultdict(Pile)
    for file, name in files.items():
        found, sender = owners.of(name.replace(os.sep, "/").split("/"))
        if len(found) == 1 and STRANGER not in found:
            pile = piles[next(iter(found))]
            pile.files.append(file)
            pile.accounts |= {(sender.platform, sender.account)} if sender else set()
        elif file.receipt is None or file.receipt.typed:
            found = found - {STRANGER}
            unmatched.append((file.path, sorted(found, key=lambda student: student.line)))
            for student in found:
                piles[student].is_in_doubt = True
    return piles, unmatched


def mark_of(
    student: Student, pile: Pile, work: Sequence[Checked], allowed: frozenset[str]
) -> StudentMark:
    if not work:
        remark = "a file that is not matched may be theirs" if pile.is_in_doubt else ""
        return StudentMark(student, "missing", remark=remark or "only a receipt" * bool(pile.files))
    read = [one for one in work if one.verdict != "unreadable"]
    unread = [one for one in work if one.verdict == "unreadable" and not one.is_aside]
    shown = (read or unread or work)[-1]
    outcomes = [outcome(one, allowed) for one in read or [shown]]
    if len(pile.accounts) > len({platform for platform, _ in pile.accounts}):
        return StudentMark(student, "review", shown, "files came from two accounts with this name")
    if len(set(outcomes)) > 1:
        tally = listing(f"{outcomes.count(o)} {o}" for o in OUTCOMES if o in outcomes)
        return StudentMark(student, "review", shown, f"files disagree: {tally}")
    if outcomes[0] == "failed" and (unread or pile.is_in_doubt):  # that one may be the real work
        other = "could not be read" if unread else "that is not matched may be theirs"
        return StudentMark(student, "review", shown, f"another file {other}")
    if outcomes[0] == "review" and shown.verdict == "convention":
        barred = listing(cause for cause in shown.causes if cause not in allowed)
        return StudentMark(student, "review", shown, f"correct only if you allow {barred}")
    return StudentMark(student, outcomes[0], shown)
