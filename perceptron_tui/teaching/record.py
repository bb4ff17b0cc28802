"""What a student has done in a lesson, and the JSON file that holds it. Pages count from 1."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_tui.analysis.report import Report
from perceptron_tui.support import InputError, quoted
from perceptron_tui.support.files.reading import protect, read_bytes, release
from perceptron_tui.support.files.writing import check_name, is_stream, writing
from perceptron_tui.teaching.lesson import SEEDS, Lesson, Page, student_seed
from perceptron_tui.teaching.quiz import is_finite_number

FORMAT = "perceptron-tui record"
VERSION = 1
_START_AGAIN = "name a new file to start again"


@dataclass(frozen=True)
class FirstAnswer:
    given: float  # the number typed, or that of the answer chosen
    expected: float | None = None  # if a number was asked for

    def is_correct(self, page: Page) -> bool:
        if page.number is None:
            return page.answers[int(self.given) - 1].correct
        return self.expected is not None and page.number.accepts(self.given, self.expected)


@dataclass(frozen=True)
class Record:
    lesson: Lesson
    seed: int | None = None
    page: int = 1  # the furthest reached
    finished: bool = False
    answers: Mapping[int, FirstAnswer] = field(default_factory=dict)  # by page
    do_it_for_me: frozenset[int] = frozenset()  # the pages where it was used
    skipped: frozenset[int] = frozenset()  # the pages that did not fit the seed
    predictions: Mapping[str, bool] = field(default_factory=dict)  # by question: was it right?

    def followed_by(self, later: "Record") -> "Record":
        """The only way in which a record changes: it gains, and what came first stays."""
        return replace(
            self,
            page=max(self.page, later.page),
            finished=self.finished or later.finished,
            answers={**later.answers, **self.answers},
            do_it_for_me=self.do_it_for_me | later.do_it_for_me,
            skipped=self.skipped | later.skipped,
            predictions={**later.predictions, **self.predictions},
        )

    @property
    def right(self) -> int:
        return sum(first.is_correct(self.lesson.pages[n - 1]) for n, first in self.answers.items())

    @property
    def questions(self) -> int:
        return sum(bool(page.question) for page in self.lesson.pages)

    def report(self) -> Report:
        """The field `lesson` of --headless."""
        return {
            **self._progress(),
            "pages": len(self.lesson.pages),
            "right": self.right,
            "questions": self.questions,
            "predict": {"right": sum(self.predictions.values()), "asked": len(self.predictions)},
        }

    def to_json(self) -> str:
        head = {"format": FORMAT, "version": VERSION, "fingerprint": self.lesson.fingerprint}
        predictions = dict(sorted(self.predictions.items()))
        return json.dumps(head | self._progress() | {"predictions": predictions}, indent=1) + "\n"

    def _progress(self) -> Report:
        return {
            "title": self.lesson.title,
            "seed": self.seed,
            "page": self.page,
            "finished": self.finished,
            "answers": [
                {
                    "page": number,
                    "given": first.given,
                    "expected": first.expected,
                    "correct": first.is_correct(self.lesson.pages[number - 1]),
                }
                for number, first in sorted(self.answers.items())
            ],
            "do_it_for_me": sorted(self.do_it_for_me),
            "skipped": sorted(self.skipped),
        }


def parse_record(content: bytes, name: str, lesson: Lesson) -> Record:
    try:
        entries = json.loads(content)
    except (ValueError, RecursionError):
        if FORMAT.encode() in content:
            raise _damaged(name, "it is not valid JSON") from None
        entries = None
    if not isinstance(entries, dict) or entries.get("format") != FORMAT:
        what = "not a lesson's record" if content else "empty, so it is not a lesson's record"
        raise InputError(f"{name} is {what}. Name a record, or a file that does not exist yet.")
    try:
        _check_it_is_for(lesson, entries, name)
        return _record(entries, lesson)
    except KeyError as missing:
        raise _damaged(name, f"{missing.args[0]} is missing") from None
    except _WrongEntry as wrong:
        raise _damaged(name, f"its entry for {wrong} cannot be right") from None


class _WrongEntry(Exception):
    pass


def _require(holds: bool, entry: str) -> None:
    if not holds:
        raise _WrongEntry(entry)


def _is_whole(value: Any, least: int, most: float) -> bool:
    return type(value) is int and least <= value <= most


def _damaged(name: str, how: str) -> InputError:
    return InputError(f"The record {name} is damaged: {how}. Use a copy of it, or {_START_AGAIN}.")


def _check_it_is_for(lesson: Lesson, entries: dict[str, Any], name: str) -> None:
    version = entries["version"]
    _require(_is_whole(version, 1, math.inf), "version")
    if version > VERSION:
        raise InputError(
            f"{name} is a record of version {version}, and this release reads {VERSION}. "
            "Upgrade perceptron-tui."
        )
    if entries["title"] != lesson.title:
        raise InputError(
            f"{name} is a record of the lesson {quoted(str(entries['title']))}, not of "
            f"{quoted(lesson.title)}. Open that lesson, or name another file for this one."
        )
    if entries["fingerprint"] != lesson.fingerprint:
        raise InputError(
            f"The lesson has changed since {name} was begun, so its answers may not fit. "
            f"Open the lesson as it was then, or {_START_AGAIN}."
        )


def _record(entries: dict[str, Any], lesson: Lesson) -> Record:
    seed, reached, finished = entries["seed"], entries["page"], entries["finished"]
    _require(_is_whole(seed, 0, SEEDS) if lesson.has_student_seed else seed is None, "seed")
    _require(_is_whole(reached, 1, len(lesson.pages)), "page")
    _require(finished is False or (finished is True and reached == len(lesson.pages)), "finished")

    def pages(key: str) -> frozenset[int]:
        listed = entries[key]
        _require(isinstance(listed, list) and all(_is_whole(n, 1, reached) for n in listed), key)
        return frozenset(listed)

    predictions = entries["predictions"]
    _require(isinstance(predictions, dict), "predictions")
    _require(all(isinstance(right, bool) for right in predictions.values()), "predictions")
    answers = _answers(entries["answers"], lesson.pages[:reached])
    helped, skipped = pages("do_it_for_me"), pages("skipped")
    return Record(lesson, seed, reached, finished, answers, helped, skipped, predictions)


def _answers(listed: Any, pages: tuple[Page, ...]) -> dict[int, FirstAnswer]:
    _require(isinstance(listed, list) and all(isinstance(e, dict) for e in listed), "answers")
    answers: dict[int, FirstAnswer] = {}
    for entry in listed:
        number, first = entry["page"], FirstAnswer(entry["given"], entry["expected"])
        _require(_is_whole(number, 1, len(pages)) and number not in answers, "answers")
        page = pages[number - 1]
        if page.number is None:
            fits = _is_whole(first.given, 1, len(page.answers)) and first.expected is None
        else:
            fits = is_finite_number(first.given) and is_finite_number(first.expected)
            fits = fits and (page.asks_about_the_run or first.expected == page.number.answer)
        _require(fits and entry["correct"] is first.is_correct(page), f"page {number}")
        answers[number] = first
    return answers


class Recorder:
    """Keeps a record's file up to date, so that the program may be killed at any moment.

    A marker's is `read_only`: it needs the file to exist, and takes no notes.
    """

    def __init__(self, path: str, lesson: Lesson, read_only: bool) -> None:
        if not path or is_stream(path):
            raise InputError(f"--record takes the name of an ordinary file, not {quoted(path)}.")
        self.path, self.read_only = path, read_only
        self.fault: InputError | None = None  # why the file is behind the record
        if read_only or os.path.exists(path):
            self.record = parse_record(read_bytes(path), path, lesson)
        else:
            check_name(path, ".json")
            self.record = Record(lesson, student_seed(path) if lesson.has_student_seed else None)
        if not read_only:
            self._write()  # a bad place is refused before the student has done any work

    def note(self, **news: Any) -> None:
        """`news` are fields of a Record."""
        record = self.record.followed_by(Record(self.record.lesson, **news))
        if record != self.record and not self.read_only:
            self.record = record
            self._save()

    def final_fault(self) -> InputError | None:
        """One last try, as the app closes."""
        self.catch_up()
        return self.fault and InputError(f"Your latest work is not in the record. {self.fault}")

    def catch_up(self) -> None:
        """Try again, if the last write failed."""
        if self.fault is not None:
            self._save()

    def _save(self) -> None:
        try:
            self._take_in_the_file()
            self._write()
            self.fault = None
        except InputError as error:
            self.fault = error

    def _take_in_the_file(self) -> None:
        """The same record may be open in a second terminal, whose answers came first."""
        if os.path.exists(self.path):
            on_disk = parse_record(read_bytes(self.path), self.path, self.record.lesson)
            if on_disk.seed != self.record.seed:
                raise InputError(f"{self.path} now holds another student's record. Move it away.")
            self.record = on_disk.followed_by(self.record)

    def _write(self) -> None:
        release(self.path)
        try:
            with writing(self.path) as file:
                file.write(self.record.to_json())
        finally:
            protect(self.path)  # from the w key and from screenshots
