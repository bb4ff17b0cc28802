"""The folder of worksheets. Its sheets may have been handed out, so none is ever changed."""

import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from perceptron_tui.export.tables import write_table
from perceptron_tui.marking.worksheets.exercises import Exercise
from perceptron_tui.marking.worksheets.sheets import (
    answers_table,
    file_stem,
    key_sheet,
    question_sheet,
)
from perceptron_tui.setup.arguments import PROGRAM
from perceptron_tui.support import InputError, Work
from perceptron_tui.support.files.writing import check_target, is_stream, writing
from perceptron_tui.support.work import at_share

FORMATS = ("md", "tex")
_ANSWERS_HEADER = re.compile(r"name,sheet,updates,steps,((w\d+|bias|threshold),)+command\n")


class Folder:
    def __init__(self, path: str, suffix: str) -> None:
        if not path or "\0" in path or is_stream(path):
            raise InputError("Worksheets are many files. Give -o the name of a folder.")
        self.path, self._suffix = Path(path), suffix
        self.questions, self.keys = self.path / "questions", self.path / "keys"
        self.answers = self.path / "answers.csv"

    def question(self, name: str) -> Path:
        return self.questions / f"{file_stem(name)}{self._suffix}"

    def key(self, name: str) -> Path:
        return self.keys / f"{file_stem(name)}-key{self._suffix}"

    def write(self, exercises: Sequence[Exercise], updates: range) -> Work[list[Path]]:
        """Gives the sheets of earlier runs that are not part of this one."""
        texts = {}
        for exercise in exercises:
            texts[self.key(exercise.name)] = key_sheet(exercise, self._suffix)
            texts[self.question(exercise.name)] = question_sheet(exercise, updates, self._suffix)
            yield len(texts) / len(exercises) / 4
        try:
            new = self._prepare(texts)
        except OSError as error:
            raise InputError(
                f"Cannot write {error.filename}: {error.strerror}. Choose another folder."
            ) from None
        for done, path in enumerate(new):
            with writing(str(path)) as file:
                file.write(texts[path])
            yield (1 + done / len(new)) / 2
        yield from at_share(write_table(answers_table(exercises), str(self.answers)), 1)
        found = [*self.questions.glob("*"), *self.keys.glob("*")]
        return sorted(path for path in found if path.suffix[1:] in FORMATS and path not in texts)

    def _prepare(self, texts: Mapping[Path, str]) -> list[Path]:
        """Refuse before anything is written. Gives the files that are not there yet."""
        new = []
        for path, text in texts.items():
            if not path.exists():
                new.append(path)
            elif path.read_text(encoding="utf-8", errors="replace") != text:
                raise InputError(
                    f"{path} was made with other options, or edited, and may have been handed "
                    "out. Write to another folder, or delete the old sheets first."
                )
        if self.answers.exists():
            check_target(str(self.answers))
            if not _is_own_table(self.answers):
                raise InputError(
                    f"{self.answers} was not written by worksheet, or has been edited, and would "
                    "be replaced. Write to another folder, or move that file first."
                )
        self.keys.mkdir(parents=True, exist_ok=True)
        self.questions.mkdir(exist_ok=True)
        return new


def _is_own_table(path: Path) -> bool:
    """Whether it is an earlier run's answers, with no column or line of someone's own."""
    if not path.is_file():  # opening a pipe would wait for ever
        return False
    with path.open(encoding="utf-8", errors="replace") as file, suppress(csv.Error):
        header = file.readline(10_000)
        return bool(_ANSWERS_HEADER.fullmatch(header)) and all(
            len(row) == header.count(",") + 1 and row[-1].startswith(PROGRAM)
            for row in csv.reader(file)
        )
    return False
