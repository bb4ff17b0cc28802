"""Opens other data from inside the app."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from perceptron_tui.setup.advice.suggestions import OptionNeeded, Suggestion
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.options import DATA_OPTIONS, READ_OPTIONS, Setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.setup.source import Cursor
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import display_name
from perceptron_tui.support.text import listing
from perceptron_tui.tui.dialogs.basic import Menu, MenuLine, Prompt
from perceptron_tui.tui.dialogs.columns import ColumnQuestions
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.saving import unless_unsaved
from perceptron_tui.tui.session import AT_ONCE_SIZE
from perceptron_tui.tui.solver import attempt

_FILES = {
    "label_file": "the labels",
    "negative_file": "the -1 points",
    "test_label_file": "the test points' labels",
}


def open_instead(host: Host, data: str, **texts: Any) -> None:
    """Open these data, asking first if that would lose any edits."""
    unless_unsaved(host, partial(open_named, host, data, texts))


def open_named(host: Host, data: str, texts: Mapping[str, Any], piped: bytes | None = None) -> None:
    """The way of learning carries over, if the new data allow it."""
    session = host.session
    setup, scene, name = session.problem.setup, session.scene, display_name(data)
    load = partial(attempt, partial(open_data, data, texts, setup, piped))

    def show(result: Cursor | Exception) -> None:
        if session.scene is not scene:  # the user has moved on meanwhile
            return
        if isinstance(result, OptionNeeded):
            session.controls.notice = None
            ask_about(host, result, setup.with_data(data).with_texts(texts))
        elif isinstance(result, Exception):
            raise result
        else:
            said = _what_carried_over(setup, result.run.problem, texts)
            session.open(result, f"Opened {name}. {said}".strip())
            session.unanswered = None

    size = os.path.getsize(data) if os.path.isfile(data) else len(piped or b"")
    if os.path.isdir(data) or size > AT_ONCE_SIZE:
        session.say(f"Reading {name}…")
        host.in_thread(load, show)
    else:
        show(load())


def _what_carried_over(old: Setup, problem: Problem, asked: Collection[str]) -> str:
    if problem.source.saved_setup is not None:
        return ""
    kept = {*problem.setup.texts(), *asked, *DATA_OPTIONS}
    gone = [name.replace("_", " ") for name in old.texts() if name not in kept]
    dropped = f"Dropped the settings for {listing(gone)}. " if gone else ""
    return f"{dropped}The run starts again."


def ask_about(host: Host, question: OptionNeeded, setup: Setup) -> None:
    """Ask what the setup's file needs, and then open it."""
    table, answers = question.table, question.answers
    if table is not None and not any(answer.options.keys() & READ_OPTIONS for answer in answers):
        ColumnQuestions(host, table, setup).ask()  # its questions cover every such answer
        return

    def reopen(options: Mapping[str, Any]) -> None:
        texts = {**setup.texts(Setup(rule=setup.rule)), **options}
        open_named(host, setup.data, texts, question.piped)

    def pick(answer: Suggestion) -> None:
        if (option := answer.file_option) is None:
            reopen(answer.options)
            return

        def accept(typed: str) -> Callable[[], None]:
            path = os.path.expanduser(typed)
            if not os.path.isfile(path):
                raise InputError("There is no such file. Give its name, with any folder.")
            return partial(reopen, {**answer.options, option: path})

        folder = os.path.join(os.path.dirname(setup.data), "")
        host.show(Prompt(f"Which file holds {_FILES[option]}?", accept, value=folder))

    entries: list[MenuLine] = [(answer.as_choice, partial(pick, answer)) for answer in answers]
    if table is not None:
        entries.append(
            ("Choose the label and the inputs…", ColumnQuestions(host, table, setup).ask)
        )
    host.show(Menu("How should it be read?", entries, question.fact))
