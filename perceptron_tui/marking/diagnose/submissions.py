"""Students' files, each with its outcome. Nothing in one file can stop the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from perceptron_tui.analysis.report import Report, data_report
from perceptron_tui.marking.diagnose.handed_in import HandedIn
from perceptron_tui.marking.diagnose.platforms import attempt_of
from perceptron_tui.marking.diagnose.printout import read_printout
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.marking.diagnose.saved_output import OnlyAProgram
from perceptron_tui.marking.diagnose.sentences import in_brief, spans
from perceptron_tui.marking.diagnose.verdict import Diagnosis, diagnose
from perceptron_tui.support import InputError, Work


@dataclass(frozen=True)
class Submission:
    path: str
    reference: Reference  # what it was checked against
    diagnosis: Diagnosis | None
    error: InputError | None = None  # why it could not be read

    @property
    def verdict(self) -> str:
        return self.diagnosis.verdict if self.diagnosis else "unreadable"

    @property
    def causes(self) -> tuple[str, ...]:
        return self.diagnosis.causes if self.diagnosis else ()

    @property
    def reason(self) -> str:
        return in_brief(self.diagnosis) if self.diagnosis else str(self.error)

    @property
    def is_aside(self) -> bool:
        return isinstance(self.error, OnlyAProgram)

    def unrevealed(self) -> list[str]:
        own = self.diagnosis.unrevealed if self.diagnosis else ()
        return list(dict.fromkeys([*self.reference.unrevealed, *own]))

    def report(self) -> Report:
        diagnosis = self.diagnosis
        found = diagnosis and diagnosis.explanation
        return {
            "data": data_report(self.reference.problem),
            "verdict": self.verdict,
            "first_difference": diagnosis.first_difference if diagnosis else None,
            "causes": list(self.causes),
            "updates": found.outcome.last.updates if found else None,
            "unrevealed": self.unrevealed(),
            "checked": diagnosis.checked if diagnosis else None,
            "lines": spans(diagnosis.printout.lines_read) if diagnosis else [],
        }


def check_all(reference: Reference, files: Sequence[HandedIn]) -> Work[list[Submission]]:
    """A receipt is left out unless the student's work was typed into it."""
    attempts = {attempt_of(file.path) for file in files if file.receipt is None}
    submissions = []
    for done, file in enumerate(files, 1):
        one = check(reference, file)
        is_all_there_is = (
            file.receipt and file.receipt.typed and attempt_of(file.path) not in attempts
        )
        if file.receipt is None or one.diagnosis or is_all_there_is:
            submissions.append(one)
        yield done / len(files)
    return submissions


def check(reference: Reference, file: HandedIn) -> Submission:
    try:
        printout = read_printout(file.text(), reference.problem)
        return Submission(file.path, reference, diagnose(reference, printout))
    except InputError as error:
        return Submission(file.path, reference, None, error)
