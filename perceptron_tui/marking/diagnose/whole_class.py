"""Diagnoses each student's printouts, on that student's own data if the roster gives seeds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from perceptron_tui.marking.diagnose.handed_in import HandedIn
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.submissions import Submission, check_all
from perceptron_tui.marking.gradebook import Gradebook, StudentMark, mark_of, sort_files
from perceptron_tui.marking.roster import Roster, Student
from perceptron_tui.setup.opening import change_setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support.errors import InputError
from perceptron_tui.support.text import listing, quoted
from perceptron_tui.support.work import Work, finish


def mark_class(
    problem: Problem,
    roster: Roster,
    files: Mapping[HandedIn, str],
    seeds: Mapping[Student, int],
    allowed: frozenset[str],
) -> Work[tuple[Gradebook, list[Submission]]]:
    piles, unmatched = sort_files(roster.students, files)
    shared, marks, submissions = Reference(problem), [], []
    for student in roster.students:
        pile, reference = piles[student], shared
        if seeds and pile.files:
            reference = Reference(_with_seed(problem, seeds[student]))
        own = finish(check_all(reference, pile.files))
        if own and all(map(_is_the_data, own)):
            marks.append(StudentMark(student, "review", remark="only the data were handed in"))
        else:
            marks.append(
                mark_of(student, pile, [one for one in own if not _is_the_data(one)], allowed)
            )
        submissions += own
        yield len(marks) / len(roster.students)
    return Gradebook(
        roster, _without_lucky_copies(marks) if seeds else marks, unmatched
    ), submissions


def _with_seed(problem: Problem, seed: int) -> Problem:
    return change_setup(problem, replace(problem.setup, seed=seed)).run.problem


def seeds_of(problem: Problem, students: Sequence[Student]) -> tuple[dict[Student, int], list[str]]:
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


def _without_lucky_copies(marks: list[StudentMark]) -> list[StudentMark]:
    """Two seeds can end at the same weights, so those alone do not show whose work they are."""
    seeds_that_end_at = defaultdict(set)
    for mark in marks:
        if isinstance(one := mark.shown, Submission):
            seed = one.reference.problem.setup.seed
            seeds_that_end_at[tuple(one.reference.last_weights)].add(seed)
            if one.diagnosis and mark.outcome == "passed":
                seeds_that_end_at[tuple(one.diagnosis.printout.rows[-1])].add(seed)

    def checked(mark: StudentMark) -> StudentMark:
        found = mark.shown.diagnosis if isinstance(mark.shown, Submission) else None
        if mark.outcome != "passed" or not found or found.checked != "final":
            return mark
        if len(seeds_that_end_at[tuple(found.printout.rows[-1])]) == 1:
            return mark
        remark = "final weights only, and they fit another student's data too"
        return replace(mark, outcome="review", remark=remark)

    return [checked(mark) for mark in marks]


def _is_the_data(submission: Submission) -> bool:
    """Students often hand in the data too, and its rows look like weights."""
    if submission.diagnosis is None:
        return False
    rows, points = submission.diagnosis.printout.rows, submission.reference.problem.train.points
    return rows[:, :-1].shape == points.shape and np.allclose(rows[:, :-1], points)
