"""Predict the step: marks a student's guess at what the next step does."""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from perceptron_tui.core import Need, Working
from perceptron_tui.data.formats.numerals import COMMA, POINT
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, key, padded
from perceptron_tui.render.numbers import number, signed, vector
from perceptron_tui.render.plots.pictures import draw_run, open_picture
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.render.views.main import draw_points
from perceptron_tui.render.views.view import Placeholder, two_panels
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, count, exact, quoted

ASKED_WEIGHTS = 4  # with more than this, only the first few are asked for
SHOWN_WEIGHTS = 8
_TIES = {
    "mistake": "A score of 0 is a mistake.",
    "positive": "A score of 0 predicts +1.",
    "negative": "A score of 0 predicts -1.",
    "skip": "A score of 0 causes no update.",
}


@dataclass
class Quiz:
    question: Working | None = None  # the step whose outcome is hidden
    right: int = 0
    asked: int = 0
    feedback: tuple[str, ...] = ()

    def mark(self, correct: bool, remark: str) -> None:
        self.asked += 1
        if correct:
            self.right += 1
        self.feedback += (f"{'Right' if correct else 'Not so'}: {remark}",)


def why_no_quiz(problem: Problem) -> str | None:
    if not problem.rule.meets:
        return (
            f"The questions are about the perceptron and the delta rule, not {problem.rule.title}."
        )
    if problem.has(Need.LOSS) and len(problem.learner.start) > SHOWN_WEIGHTS:
        return "The delta rule needs the whole score, too long a sum here. Press p for new points."
    return None


def read_yes_or_no(text: str) -> bool:
    answer = text.strip().lower().rstrip(".!")
    if answer not in ("y", "yes", "n", "no"):
        raise InputError(f"{quoted(text)} is neither.")
    return answer.startswith("y")


def read_numbers(text: str, expected: int) -> list[float]:
    """Numbers as people type them: 1, -2, 0 or (1 -2 0) or [1/2; 0.25]."""
    text = re.sub(r"^\s*w\s*(=|←|<-)", "", text).replace("−", "-")
    text = re.sub(r"\s*/\s*", "/", re.sub(r"([-+])\s+", r"\1", text))
    words = re.findall(r"[^\s,;()\[\]{}<>]+", text)
    if len(words) != expected:  # perhaps decimal commas
        spaced = [word.strip(",").replace(",", ".") for word in re.findall(r"[^\s;()\[\]]+", text)]
        words = spaced if len(spaced) == expected else words
    numbers = []
    for word in words:
        try:
            numbers.append(float(Fraction(word)) if "/" in word else float(word))
        except (ValueError, ArithmeticError):
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise InputError(f"{quoted(word)} is not a number. Write them like 1, -2.5, 1/3.")
    if len(numbers) != expected:
        raise InputError(f"That is {count(len(numbers), 'number')}. Give {expected}.")
    return numbers


def read_number(text: str) -> float:
    """One number, which may also be written like 0,5 or 1 000 or 75%."""
    with_point, with_comma = POINT.read(text), COMMA.read(text)
    if "," in text and with_point is not None and with_comma is not None:
        raise InputError(f"Is that {exact(with_point)} or {exact(with_comma)}? Type one of those.")
    for value in (with_point, with_comma):
        if value is not None and math.isfinite(value):
            return value
    if not re.search(r"\d", text):
        raise InputError("That is not a number. Write it like 12, -0.5 or 1/3.")
    return read_numbers(text, 1)[0]


def is_finite_number(value: object) -> bool:
    """For a value from TOML or JSON, where true is not 1, and a whole number can be any size."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) <= sys.float_info.max


def agrees(answer: Sequence[float], truth: Sequence[float], leeway: Sequence[float]) -> bool:
    """`leeway` is how far the numbers shown, being rounded, can lead a correct sum astray."""
    return all(
        abs(a - t) <= room + 1e-9 * abs(t) + 1e-12 for a, t, room in zip(answer, truth, leeway)
    )


def draw(canvas: Canvas, scene: Scene, quiz: Quiz) -> list[Paragraph]:
    problem, frame, step = scene.problem, scene.frame, quiz.question
    left, right = two_panels(canvas, scene)
    if excuse := why_no_quiz(problem):
        draw_points(left, scene)
        Placeholder("Predict", excuse).draw(right)
        return working(problem, frame.visit) if frame.visit else []
    inside = padded(right.panel(f"Your score: {quiz.right} of {quiz.asked}"))
    feedback = [Paragraph(line, Ink.ACCENT) for line in quiz.feedback]
    if step is None:
        draw_run(left, scene)
        ask = "Press enter for the next point."
        if frame.run.is_over(frame.step):
            ask = "The run is over. Press 0 to start again."
        more = Paragraph("Press p for new points that can be worked on paper.", Ink.FAINT, True)
        inside.write_paragraphs([*feedback, Paragraph(ask), more])
        return working(problem, frame.visit) if frame.visit else []

    # No shading and no error marks: they would give the answer away.
    picture = open_picture(left, scene, "Predict", [key("( )", Ink.ACCENT, "next")])
    picture.plane.arrow(picture.area, frame.state)
    picture.plane.boundary(picture.area, picture.plane.field(frame.state), Ink.STRONG)
    picture.plane.points(picture.area)
    picture.plane.ring(picture.area, step.row, "()", Ink.ACCENT)
    picture.mark_points()
    rule, notation = problem.rule, problem.notation
    zero = _TIES[rule.tie]
    if problem.has(Need.LOSS):
        zero = problem.learner.in_words("x")
    elif rule.level:
        zero = f"Update if y·score ≤ {number(rule.level)}."
    if problem.bias:
        where = "starts with" if notation.place == 0 else "ends in"
        zero = f"x {where} the constant {notation.constant}. {zero}"
    inside.write_paragraphs([
        Paragraph(f"Step {step.number:,} visits row {step.row + 1:,}."),
        Paragraph(f"w = {vector(notation.weights(step.before), SHOWN_WEIGHTS)}", Ink.STRONG),
        Paragraph(f"x = {vector(problem.shown_point(step.row), SHOWN_WEIGHTS)}", Ink.STRONG),
        Paragraph(f"y = {signed(step.label)},  η = {number(rule.rate)}", Ink.STRONG),
        Paragraph(zero, Ink.FAINT),
        *feedback,
    ])  # fmt: skip
    return []
