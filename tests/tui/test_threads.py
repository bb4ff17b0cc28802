"""What two threads share holds wherever one of them is interrupted."""

import itertools
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from perceptron_tui.tui.solver import Solver
from perceptron_tui.tui.terminal import cursor_questions
from perceptron_tui.tui.terminal.cursor_questions import CursorQuestions
from tests.terminal import PATIENCE, eventually


def interrupted(first, second, at):
    """Run `second` on another thread, before line `at` of `first`. False if there is none."""
    lines, started = itertools.count(), []

    def trace(frame, event, _):
        # Reading the clock, which is in this file, interrupts a line in its middle.
        if frame.f_code.co_filename not in (cursor_questions.__file__, __file__):
            return None
        if event == "line" and next(lines) == at:
            started.append(pool.submit(second))
            wait(started, 0.05)  # it may be waiting for a lock that `first` holds
        return trace

    with ThreadPoolExecutor(1) as pool:
        before = sys.gettrace()
        sys.settrace(trace)
        try:
            first()
        finally:
            sys.settrace(before)
    for future in started:
        future.result()
    return bool(started)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(cursor_questions, "monotonic", lambda: clock.now)
    return clock


ACTIONS = {
    "answer": lambda questions: questions.answer(4),
    "leave": CursorQuestions.wait_for_answers,
    "pace": CursorQuestions.bytes_arrived,
}


@pytest.mark.parametrize(
    ("first", "second", "answered_before"),
    [
        ("leave", "answer", False),
        ("leave", "answer", True),
        ("pace", "answer", True),
        ("answer", "leave", False),
    ],
)
def test_an_answer_may_come_at_any_moment(first, second, answered_before, clock):
    for at in itertools.count():
        questions, columns = CursorQuestions(), []
        if answered_before:
            questions.add(100)
            questions.answer(0)
        questions.add(700, columns.append)
        if second == "leave":
            clock.now += 1  # so old that leaving does not wait for it
        if not interrupted(*(partial(ACTIONS[name], questions) for name in (first, second)), at):
            break
        assert columns in ([4], [])  # leaving may have given up on it
        assert questions.worth_asking() and questions.bytes_arrived() is None
    assert at >= 3


def test_leaving_waits_for_a_question_asked_as_the_last_was_answered(clock):
    for at in itertools.count():
        questions, columns = CursorQuestions(), []
        questions.add(100)
        ask = partial(questions.add, 700, columns.append)
        if not interrupted(partial(questions.answer, 0), ask, at):
            break
        assert questions.bytes_arrived() == 100
        terminal = threading.Timer(0.02, questions.answer, [4])
        terminal.start()
        questions.wait_for_answers()
        terminal.join()
        assert columns == [4]
    assert at >= 3


def test_a_silent_terminal_is_asked_once_and_tells_nothing_of_the_link():
    questions = CursorQuestions()
    assert questions.worth_asking()
    questions.add(600)
    assert not questions.worth_asking() and questions.bytes_arrived() is None


WAITS_TO_BE_RELEASED = """
import os, time
open("started", "w").close()
while not os.path.exists("released"):
    time.sleep(0.01)
"""


def test_a_stale_job_that_ends_as_it_is_killed_does_not_fail_the_next(monkeypatch):
    kill, replies = subprocess.Popen.kill, queue.SimpleQueue()

    def kill_too_late(child):
        Path("released").touch()
        time.sleep(0.2)
        kill(child)

    monkeypatch.setattr(subprocess.Popen, "kill", kill_too_late)
    solver = Solver()
    try:
        solver.submit(partial(exec, WAITS_TO_BE_RELEASED, {}), replies.put)
        assert eventually(Path("started").exists)
        solver.submit(partial(eval, "__import__('time').sleep(0.5) or 42", {}), replies.put)
        assert replies.get(timeout=PATIENCE) == 42
    finally:
        solver.close()
