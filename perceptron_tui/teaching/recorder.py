"""Keeps a record's file up to date, so that the program may be killed at any moment."""

import os
from typing import Any

from perceptron_tui.support import InputError, quoted
from perceptron_tui.support.files.reading import protect, read_bytes, release
from perceptron_tui.support.files.writing import check_name, is_stream, writing
from perceptron_tui.teaching.lesson import Lesson, student_seed
from perceptron_tui.teaching.record import Record, parse_record


class Recorder:
    """A marker's is `read_only`: it needs the file to exist, and takes no notes."""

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
