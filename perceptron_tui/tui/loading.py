"""Opens other data from inside the app."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from perceptron_tui.data.tables.choice import ChoiceNeeded
from perceptron_tui.errors import InputError, OptionNeeded, Suggestion
from perceptron_tui.options.setup import Setup
from perceptron_tui.render.prose.settings import extra_features
from perceptron_tui.simulation.cursor import Cursor
from perceptron_tui.simulation.opening import open_data
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.tui.dialogs.basic import Menu, Prompt
from perceptron_tui.tui.dialogs.columns import ColumnQuestions
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.session import AT_ONCE_SIZE


def open_named(host: Host, data: str, texts: Mapping[str, Any]) -> None:
    """The rule and features in use carry over, if the new data allow them."""
    session = host.session
    setup, scene = session.problem.setup, session.scene

    def load() -> Cursor | InputError:
        try:
            return open_data(data, texts, setup)
        except InputError as error:
            return error

    def show(result: Cursor | InputError) -> None:
        if session.scene is not scene:  # the user has moved on meanwhile
            return
        if isinstance(result, ChoiceNeeded | OptionNeeded):
            session.controls.notice = None
            ask_about(host, result, setup.with_data(data).with_texts(texts))
        elif isinstance(result, InputError):
            raise result
        else:
            session.open(result, f"Opened {data}. {_what_carried_over(result.run.problem)}".strip())
            session.unanswered = None

    if os.path.isdir(data) or (os.path.isfile(data) and os.path.getsize(data) > AT_ONCE_SIZE):
        session.say(f"Reading {data}…")
        host.in_thread(load, lambda result: host.perform(partial(show, result)))
    else:
        show(load())


def _what_carried_over(problem: Problem) -> str:
    if problem.source.saved_setup is not None:
        return ""
    if features := extra_features(problem):
        return f"The features are as before ({', '.join(features)}). Press p to change them."
    return "The run starts again."


def ask_about(host: Host, question: ChoiceNeeded | OptionNeeded, setup: Setup) -> None:
    """Ask what the setup's file needs, and then open it."""
    if isinstance(question, ChoiceNeeded):
        ColumnQuestions(host, question.table, setup).ask()
        return

    def reopen(option: str, value: object) -> None:
        open_named(host, setup.data, setup.texts(Setup(rule=setup.rule)) | {option: value})

    def ask_for_file(option: str) -> None:
        def accept(typed: str) -> Callable[[], None]:
            path = os.path.expanduser(typed)
            if not os.path.isfile(path):
                raise InputError("There is no such file. Give its name, with any folder.")
            return partial(reopen, option, path)

        folder = os.path.join(os.path.dirname(setup.data), "")
        host.show(Prompt("Which file?", accept, value=folder))

    def action(answer: Suggestion) -> Callable[[], None]:
        if answer.value is None:
            return partial(ask_for_file, answer.option)
        return partial(reopen, answer.option, answer.value)

    entries = [(answer.text, action(answer)) for answer in question.answers]
    host.show(Menu("How should it be read?", entries, question.fact))
