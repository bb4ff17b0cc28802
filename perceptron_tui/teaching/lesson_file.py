"""Reads a lesson's file, and names the place of each mistake. It runs no code."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from perceptron_tui.analysis.report import Report
from perceptron_tui.data.builtin.catalogue import BUILTIN
from perceptron_tui.setup.arguments import parse_setup
from perceptron_tui.setup.options import FILE_OPTIONS, Setup
from perceptron_tui.support import InputError, listing, quoted, suggestion
from perceptron_tui.support.files.reading import STANDARD_INPUT, protect, read_text
from perceptron_tui.support.work import T
from perceptron_tui.teaching.lesson import Answer, AskedNumber, Lesson, Page, fill, with_seed
from perceptron_tui.teaching.quiz import is_finite_number
from perceptron_tui.teaching.script import (
    Expectation,
    OptionChange,
    errors_at,
    field,
    parse_expectation,
    parse_moves,
)

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 3
MAX_TEXT = 520  # characters; more would squeeze the simulator off an 80×24 screen
MAX_ANSWERS = 4
HOLD_BACK = ("verdict", "bound", "nothing")
START = "start"  # the introduction, which has no number

_FOLDER = Path(__file__).with_name("lessons")


class TomlTable:
    _KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list"}

    def __init__(self, entries: dict[str, Any], place: str) -> None:
        self._entries, self._known, self.place = dict(entries), list[str](), place

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        self._known.append(key)
        value = self._entries.pop(key, default)
        if value is None:
            raise InputError(f"{self.place}: {key} is missing. Add it, as {self._KINDS[kind]}.")
        if type(value) is not kind:
            raise InputError(f"{self.place}: {key} must be {self._KINDS[kind]}.")
        return value

    def read(self, key: str, parse: Callable[[str], T], required: bool = False) -> T | None:
        text = self.take(key, str, None if required else "")
        with errors_at(f"{self.place}, {key}"):
            return parse(text) if text else None

    def read_value(self, key: str, parse: Callable[[Any], T]) -> T | None:
        """For an entry that need not be text."""
        self._known.append(key)
        with errors_at(f"{self.place}, {key}"):
            return parse(self._entries.pop(key)) if key in self._entries else None

    def tables(self, key: str) -> list["TomlTable"]:
        entries = self.take(key, list, [])
        if not all(isinstance(entry, dict) for entry in entries):
            raise InputError(f"{self.place}: each {key} must be a table of its own.")
        return [TomlTable(entry, f"{self.place}, {key} {i}") for i, entry in enumerate(entries, 1)]

    def check_nothing_left(self) -> None:
        for key in self._entries:
            hint = suggestion(key, self._known) or f" Use {listing(self._known, 'or', most=20)}."
            raise InputError(f"{self.place}: there is no entry {quoted(key)}.{hint}")


@cache
def numbers() -> dict[str, int]:
    """The number of each lesson that has one, in order. It begins the name of the file."""
    parts = (path.stem.partition("-") for path in _FOLDER.glob("[0-9]*.toml"))
    return {name: number for number, name in sorted((int(n), name) for n, _, name in parts)}


def shipped() -> dict[str, Path]:
    """By name: the introduction, and then the numbered lessons."""
    numbered = {name: _FOLDER / f"{number}-{name}.toml" for name, number in numbers().items()}
    return {START: _FOLDER / f"{START}.toml"} | numbered


@cache
def titles() -> dict[str, str]:
    return {name: tomllib.loads(read_text(str(path)))["title"] for name, path in shipped().items()}


def load_lesson(name: str, views: Collection[str], sample: Report) -> Lesson:
    """`sample` is any state of the app, to check the names of fields against."""
    lessons = shipped()
    name = {str(number): key for key, number in numbers().items()}.get(name, name)
    path = lessons.get(name, Path(name))
    if not path.suffix and not os.path.exists(path):
        raise InputError(
            f"There is no lesson {quoted(name)}.{suggestion(name, list(lessons))} "
            "perceptron-tui lesson lists them."
        )
    try:
        entries = tomllib.loads(read_text(str(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None
    document = TomlTable(entries, name)
    version = document.take("format", int)
    if not 1 <= version <= VERSION:
        way = "Upgrade perceptron-tui" if version > VERSION else f"Write format = {VERSION}"
        raise InputError(
            f"{name} has format {version}, and this release reads 1 to {VERSION}. {way}."
        )
    title = document.take("title", str)
    pages = [_page(table, path.parent, views, sample) for table in document.tables("page")]
    document.check_nothing_left()
    if not pages:
        raise InputError(f"{name} has no pages. Add a [[page]] with some text.")
    if version < 3:  # its numbers were worked out in floating point
        pages = [_in_floats(page, is_first=not index) for index, page in enumerate(pages)]
    for index, page in enumerate(pages):
        if page.asks_about_the_run and not any(earlier.setup for earlier in pages[: index + 1]):
            raise InputError(f"{page.place}: number needs a setup, on this page or an earlier one.")
    return Lesson(name, title, tuple(pages), _fingerprint(entries["page"]))


def _in_floats(page: Page, is_first: bool) -> Page:
    if page.setup is not None:
        data, texts = page.setup
        return replace(page, setup=(data, {"arithmetic": "float", **texts}))
    change = OptionChange("arithmetic", "float")
    return replace(page, script=(change, *page.script)) if is_first else page


def _fingerprint(pages: list[dict[str, Any]]) -> str:
    """Explanations are left out, so that mending a sentence spoils no student's record."""
    tasks = [
        {key: page[key] for key in page.keys() - {"text", "then", "why"}}
        | {"answer": [(one["text"], one.get("correct", False)) for one in page.get("answer", [])]}
        for page in pages
    ]
    return hashlib.sha256(json.dumps(tasks, sort_keys=True).encode()).hexdigest()[:16]


def _page(table: TomlTable, folder: Path, views: Collection[str], sample: Report) -> Page:
    def prose(text: str) -> str:
        text = " ".join(text.split())
        if len(fill(text, sample)) > MAX_TEXT:
            raise InputError(f"This is over {MAX_TEXT} characters. Split it over two pages.")
        return text

    def condition(text: str) -> Expectation:
        expectation = parse_expectation(text)
        expectation.failure(sample)  # raises if a field is unknown
        return expectation

    def one_of(names: Collection[str], refusal: str, name: str) -> str:
        if name not in names:
            raise InputError(f"{refusal} {quoted(name)}. Use {listing(names, 'or', 20)}.")
        return name

    def answer(entry: TomlTable) -> Answer:
        text, why = (entry.read(key, prose, required=True) or "" for key in ("text", "why"))
        correct = entry.take("correct", bool, False)
        entry.check_nothing_left()
        return Answer(text, correct, why)

    def asked_number() -> AskedNumber | None:
        value = table.read_value("number", lambda value: _number_or_field(value, sample))
        tolerance = table.read_value("tolerance", _tolerance)
        why = table.read("why", prose, required=value is not None)
        if value is None and (why or tolerance is not None):
            raise InputError(f"{table.place}: why and tolerance need a number.")
        return None if value is None else AskedNumber(value, tolerance or 0.0, why or "")

    page = Page(
        place=table.place,
        text=table.read("text", prose) or "",
        setup=table.read("setup", lambda line: _setup(line, folder)),
        view=table.read("view", partial(one_of, views, "There is no view")),
        hold_back=table.read("hold_back", partial(one_of, HOLD_BACK, "A page cannot hold back")),
        script=table.read("script", parse_moves) or (),
        until=table.read("until", condition),
        solution=table.read("solution", parse_moves) or (),
        then=table.read("then", prose) or "",
        claims=table.read("expect", lambda t: tuple(map(condition, t.strip().split("\n")))) or (),
        question=table.read("question", prose) or "",
        answers=tuple(map(answer, table.tables("answer"))),
        number=asked_number(),
    )
    table.check_nothing_left()
    _check_entries_agree(page)
    return page


def _check_entries_agree(page: Page) -> None:
    is_choice = page.question and not page.number
    for fault, remedy in (
        (not page.text and not page.question, "it needs a text or a question"),
        (page.until and not page.solution, "until needs a solution, for students who are stuck"),
        ((page.then or page.solution) and not page.until, "then and solution need an until"),
        (page.question and page.until, "put the question on a page of its own, after the action"),
        (page.answers and not page.question, "answers need a question"),
        (page.number and not page.question, "number needs a question"),
        (page.number and page.answers, "give a number or answers, not both"),
        (is_choice and not 2 <= len(page.answers) <= MAX_ANSWERS, "give two to four answers"),
        (is_choice and not any(a.correct for a in page.answers), "mark an answer correct = true"),
    ):
        if fault:
            raise InputError(f"{page.place}: {remedy}.")


def _number_or_field(value: Any, sample: Report) -> float | str:
    if is_finite_number(value):
        return value
    if not isinstance(value, str) or not (name := re.match(r"[A-Za-z_]+", value)):
        raise InputError('Write a number without quotes, like 0.5, or a field, like "updates".')
    # Whether there is a weights[2] depends on the page's own run, so only --check can tell.
    held = field(sample, name[0])
    if name[0] == value and held is not None and not is_finite_number(held):
        raise InputError(f"{value} is not one number. Name a field like updates or weights[0].")
    return value


def _tolerance(value: Any) -> float:
    if not is_finite_number(value) or value < 0:
        raise InputError("Write a number from 0 up, without quotes.")
    return value


def _setup(line: str, folder: Path) -> tuple[str, dict[str, Any]]:
    """Files are found beside the lesson."""
    data, texts = parse_setup(line)
    Setup().with_texts(with_seed(texts, 0))
    if STANDARD_INPUT in (data, *map(texts.get, FILE_OPTIONS)):
        raise InputError("A lesson cannot read standard input. Name a file beside it.")
    texts |= {name: str(folder / texts[name]) for name in FILE_OPTIONS if name in texts}
    data = data if data in BUILTIN else str(folder / data)
    for path in (data, *(texts[name] for name in FILE_OPTIONS if name in texts)):
        protect(path)  # before its page is reached
    return data, texts
