"""Predict the step: asks, marks, then shows the working."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from perceptron_tui.core import Limits, Need, Working
from perceptron_tui.core.working import step_at
from perceptron_tui.render.cells import Canvas, Paragraph
from perceptron_tui.render.numbers import number, vector
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, finish
from perceptron_tui.teaching import quiz as quiz_view
from perceptron_tui.teaching.quiz import (
    ASKED_WEIGHTS,
    Quiz,
    agrees,
    read_numbers,
    read_yes_or_no,
    why_no_quiz,
)
from perceptron_tui.tui.dialogs.basic import Prompt
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.loading import open_instead
from perceptron_tui.tui.modes.mode import Key, Mode, View

_EXAMPLE = ("1", "-2", "0.5", "1/3")


class QuizMode(Mode):
    hints = [("enter", "ask me"), ("p", "paper data")]
    shows_beats = False

    def __init__(self, host: Host, view: View) -> None:
        super().__init__(host, view)
        self._quiz = Quiz()
        self._asked_at: object = None  # the frame that the question or feedback belongs to
        self._knows_it_updates = False

    @property
    def quiz(self) -> Quiz:
        """Only the score outlasts a move to another step."""
        if self._asked_at is self.session.scene.frame:
            return self._quiz
        return replace(self._quiz, question=None, feedback=())

    def catch_up(self) -> None:
        self._quiz = self.quiz
        if (recorder := self.session.recorder) is not None:  # the score is then the record's
            predictions = recorder.record.predictions
            self._quiz.right, self._quiz.asked = sum(predictions.values()), len(predictions)

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return quiz_view.draw(canvas, self.session.scene, self.quiz)

    def status(self) -> Paragraph | None:
        if self.quiz.question is not None:
            return None if self.host.has_dialog else Paragraph("Press enter to answer.")
        return super().status() if self.session.scene.frame.is_settled else None

    def keys(self) -> list[Key]:
        return [
            Key("enter", self._ask, "ask about the next step"),
            Key("p", self._paper, "new points, to work on paper"),
        ]

    def _paper(self) -> None:
        setup = self.session.problem.setup
        seed = setup.seed + 1 if setup.data == "paper" else setup.seed
        open_instead(self.host, "paper", seed=seed)

    def _ask(self) -> None:
        self.session.pause()
        frame, quiz = self.session.scene.frame, self._quiz
        if excuse := self.unmet or why_no_quiz(frame.problem):
            raise InputError(excuse)
        if quiz.question is None:
            finish(frame.run.reach(Limits(steps=frame.step + 1)))
            step = None if frame.run.is_over(frame.step) else step_at(frame.run, frame.step + 1)
            if step is None:
                raise InputError("The run is over. Press 0 to start again, or p for new points.")
            quiz.question, quiz.feedback = step, ()
            self._asked_at, self._knows_it_updates = frame, False
        step = quiz.question
        if self._knows_it_updates:
            asked = min(len(step.after), ASKED_WEIGHTS)
            title = "What are the new weights?"
            if asked < len(step.after):
                title = f"What are the first {asked} new weights?"
            how = f"{asked} numbers, written like {', '.join(_EXAMPLE[:asked])}"
            self.host.show(Prompt(title, partial(self._weights, step), how))
        else:
            title = f"Will row {step.row + 1:,} cause an update?"
            self.host.show(Prompt(title, partial(self._whether, step), "Type yes or no."))

    def _whether(self, step: Working, text: str) -> Callable[[], None]:
        remark = "it causes an update." if step.updated else "it causes no update."
        self._mark(step, "whether", read_yes_or_no(text) == step.updated, remark)
        self._knows_it_updates = step.updated
        return self._ask if step.updated else self._reveal

    def _weights(self, step: Working, text: str) -> Callable[[], None]:
        problem, asked = self.session.problem, min(len(step.after), ASKED_WEIGHTS)
        answer = read_numbers(text, asked)
        after = problem.notation.weights(step.after)
        truth, leeway = after[:asked].tolist(), _leeway(problem, step)
        remark = f"w becomes {vector(after, 6)}."
        self._mark(step, "weights", agrees(answer, truth, leeway), remark)
        return self._reveal

    def _mark(self, step: Working, kind: str, correct: bool, remark: str) -> None:
        if (recorder := self.session.recorder) is not None:
            question = _fingerprint(self.session.problem, step, kind)
            if question in recorder.record.predictions:
                remark += " Only your first try at this counts."
            recorder.note(predictions={question: correct})
        self._quiz.mark(correct, remark)

    def _reveal(self) -> None:
        finish(self.session.cursor.to_step(self.session.scene.frame.step + 1))
        self._quiz.question, self._asked_at = None, self.session.scene.frame


def _fingerprint(problem: Problem, step: Working, kind: str) -> str:
    """The same sum gives the same text, however the student came back to it."""
    numbers = [*step.before, *problem.point(step.row), step.label, *step.after]
    question = " ".join([kind, *map(number, numbers)])
    return hashlib.sha256(question.encode()).hexdigest()[:12]


def _leeway(problem: Problem, step: Working) -> list[float]:
    """How far each new weight can be out when it is worked from the numbers on the screen."""
    rate, point = problem.rule.rate, problem.shown_point(step.row)
    before, after = map(problem.notation.weights, (step.before, step.after))
    size, size_error = rate, _rounding(rate)
    if problem.has(Need.LOSS):
        miss = abs(step.label - step.score)
        score_error = _rounding(step.score) + sum(
            abs(x) * _rounding(w) + (abs(w) + _rounding(w)) * _rounding(x)
            for w, x in zip(before, point)
        )
        size, size_error = rate * miss, miss * _rounding(rate) + rate * score_error
    return [
        _rounding(w) + size * _rounding(x) + abs(x) * size_error + _rounding(new)
        for w, x, new in zip(before, point, after)
    ]


def _rounding(value: float) -> float:
    """How far the number on the screen is from the true one."""
    return abs(float(number(value)) - value)
