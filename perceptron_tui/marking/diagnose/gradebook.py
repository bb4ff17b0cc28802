"""An outcome for each student on a roster, from the files that are theirs."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from perceptron_tui.marking.diagnose.handed_in import HandedIn
from perceptron_tui.marking.diagnose.hypothesis import passes
from perceptron_tui.marking.diagnose.owners import Owners
from perceptron_tui.marking.diagnose.platforms import attempt_of
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.saved_output import OnlyAProgram
from perceptron_tui.marking.diagnose.submissions import Submission, check_all
from perceptron_tui.marking.roster import Roster, Student
from perceptron_tui.setup.opening import change_setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, Work, finish, listing, quoted

OUTCOMES = ("passed", "failed", "review", "missing")


@dataclass(frozen=True)
class StudentMark:
    student: Student
    outcome: str
    shown: Submission | None = None  # the file that the outcome rests on
    remark: str = ""  # the reason, if that file's verdict does not give it
    barred: tuple[str, ...] = ()  # the conventions that stand between this student and a pass


@dataclass(frozen=True)
class Gradebook:
    headings: list[str]  # the roster's own
    marks: list[StudentMark]
    submissions: list[Submission]
    unmatched: list[tuple[str, list[Student]]]  # each file, and everyone whom it fits
    notes: list[str]  # on reading the roster
    warnings: list[str]
    has_own_data: bool  # from the seed column
    allowed: frozenset[str]

    @property
    def unrevealed(self) -> list[str]:
        """The faults that the data of some student would not show."""
        found = (name for one in self.submissions for name in one.reference.unrevealed)
        return list(dict.fromkeys(found))

    @property
    def status(self) -> int:
        outcomes = {mark.outcome for mark in self.marks}
        return 2 if "review" in outcomes else int(outcomes != {"passed"})


@dataclass
class _Pile:
    """One student's files."""

    files: list[HandedIn] = field(default_factory=list)
    accounts: set[tuple[str, str]] = field(default_factory=set)
    is_in_doubt: bool = False  # a file fits both this student and another


def mark_class(
    problem: Problem, roster: Roster, files: Mapping[HandedIn, str], allowed: frozenset[str]
) -> Work[Gradebook]:
    """`files` gives the part of each one's path that may hold a student's name."""
    seeds, warnings = _seeds(problem, roster.students)
    piles, unmatched = _sort_files(roster.students, files)
    shared, marks, submissions = Reference(problem), [], []
    for student in roster.students:
        pile, reference = piles[student], shared
        if seeds and pile.files:
            reference = Reference(_with_seed(problem, seeds[student]))
        own = finish(check_all(reference, pile.files))
        marks.append(_mark(student, pile, own, allowed))
        submissions += own
        yield len(marks) / len(roster.students)
    if seeds:
        marks = _without_lucky_copies(marks)
    return Gradebook(
        roster.headings, marks, submissions, unmatched, roster.notes, warnings, bool(seeds), allowed
    )


def _sort_files(
    students: Sequence[Student], files: Mapping[HandedIn, str]
) -> tuple[dict[Student, _Pile], list[tuple[str, list[Student]]]]:
    receipts = {attempt_of(file.path): file.receipt for file in files if file.receipt}
    owners, unmatched = Owners(students, receipts), []
    piles: dict[Student, _Pile] = defaultdict(_Pile)
    for file, name in files.items():
        found, sender = owners.of(name.replace(os.sep, "/").split("/"))
        if len(found) == 1:
            pile = piles[next(iter(found))]
            pile.files.append(file)
            pile.accounts |= {(sender.platform, sender.account)} if sender else set()
        elif file.receipt is None or file.receipt.typed:
            unmatched.append((file.path, sorted(found, key=lambda student: student.line)))
            for student in found:
                piles[student].is_in_doubt = True
    return piles, unmatched


def _with_seed(problem: Problem, seed: int) -> Problem:
    return change_setup(problem, replace(problem.setup, seed=seed)).run.problem


def _seeds(problem: Problem, students: Sequence[Student]) -> tuple[dict[Student, int], list[str]]:
    """Each student's seed if that changes the data, and warnings of where a copy would pass."""
    other = _with_seed(problem, problem.setup.seed ^ 1)
    takes_a_seed = other.train.fingerprint != problem.train.fingerprint
    copies = "a copied printout would pass"
    if students[0].seed is None:
        note = f"The roster has no seed column, so everyone has the same data and {copies}."
        return {}, [note] if takes_a_seed else []
    if not takes_a_seed:
        name = problem.train.name
        return {}, [f"{name} takes no seed, so the seed column is not used and {copies}. Use exam."]
    if problem.setup.seed:
        raise InputError("The roster's seed column gives each student's seed. Drop --seed.")
    seeds = {student: _seed_of(student) for student in students}
    sharing = defaultdict(list)
    for student, seed in seeds.items():
        sharing[seed].append(quoted(student.name))
    return seeds, [
        f"{listing(names, most=4)} share the seed {seed}, so between them {copies}."
        for seed, names in sharing.items()
        if len(names) > 1
    ]


def _seed_of(student: Student) -> int:
    text = (student.seed or "").removesuffix(".0")  # as pandas may write it
    # A spreadsheet shows a long number as 2.02E+11, and saves it so, without its last digits.
    if not (text.isdecimal() and len(text) < 19):
        has = f"the seed {quoted(text)}" if text else "no seed"
        raise InputError(
            f"The roster, line {student.line}: {quoted(student.name)} has {has}. "
            "Give each student a whole number of up to 18 digits."
        )
    return int(text)


def _mark(
    student: Student, pile: _Pile, own: list[Submission], allowed: frozenset[str]
) -> StudentMark:
    work = [one for one in own if not _is_the_data(one)]
    if not own:
        remark = "a file that is not matched may be theirs" if pile.is_in_doubt else ""
        return StudentMark(
            student, "missing", remark=remark or ("only a receipt" if pile.files else "")
        )
    if not work:
        return StudentMark(student, "review", remark="only the data were handed in")
    read = [one for one in work if one.diagnosis]
    unread = [one for one in work if one.error and not isinstance(one.error, OnlyAProgram)]
    shown = (read or unread or work)[-1]
    outcomes = [_outcome(one, allowed) for one in read or [shown]]
    if len(pile.accounts) > len({platform for platform, _ in pile.accounts}):
        return StudentMark(student, "review", shown, "files came from two accounts with this name")
    if len(set(outcomes)) > 1:
        tally = listing(f"{outcomes.count(o)} {o}" for o in OUTCOMES if o in outcomes)
        return StudentMark(student, "review", shown, f"files disagree: {tally}")
    if outcomes[0] == "failed" and (unread or pile.is_in_doubt):  # that one may be the real work
        other = "could not be read" if unread else "that is not matched may be theirs"
        return StudentMark(student, "review", shown, f"another file {other}")
    if outcomes[0] == "review" and shown.diagnosis and shown.verdict == "convention":
        barred = tuple(cause for cause in shown.diagnosis.causes if cause not in allowed)
        reason = f"correct only if you allow {listing(barred)}"
        return StudentMark(student, "review", shown, reason, barred)
    return StudentMark(student, outcomes[0], shown)


def _without_lucky_copies(marks: list[StudentMark]) -> list[StudentMark]:
    """Two seeds can end at the same weights, so those alone do not show whose work they are."""
    seeds_that_end_at = defaultdict(set)
    for mark in marks:
        if one := mark.shown:
            seed = one.reference.problem.setup.seed
            seeds_that_end_at[tuple(one.reference.last_weights)].add(seed)
            if one.diagnosis and mark.outcome == "passed":
                seeds_that_end_at[tuple(one.diagnosis.printout.rows[-1])].add(seed)

    def checked(mark: StudentMark) -> StudentMark:
        found = mark.shown and mark.shown.diagnosis
        if mark.outcome != "passed" or not found or found.checked != "final":
            return mark
        if len(seeds_that_end_at[tuple(found.printout.rows[-1])]) == 1:
            return mark
        remark = "final weights only, and they fit another student's data too"
        return replace(mark, outcome="review", remark=remark)

    return [checked(mark) for mark in marks]


def _outcome(submission: Submission, allowed: frozenset[str]) -> str:
    if submission.diagnosis and passes(submission.verdict, submission.diagnosis.causes, allowed):
        return "passed"
    return "failed" if submission.status(strict=False) == 1 else "review"


def _is_the_data(submission: Submission) -> bool:
    """Students often hand in the data too, and its rows look like weights."""
    if submission.diagnosis is None:
        return False
    rows, points = submission.diagnosis.printout.rows, submission.reference.problem.train.points
    return rows[:, :-1].shape == points.shape and np.allclose(rows[:, :-1], points)
