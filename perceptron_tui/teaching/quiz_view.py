"""Predict the step: the next point and the weights, with the outcome held back."""

from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import number, signed, vector
from perceptron_tui.render.plots.pictures import draw_run, open_picture
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import working
from perceptron_tui.render.views.main import draw_points
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import Placeholder, padded
from perceptron_tui.teaching.quiz import SHOWN_WEIGHTS, Quiz, why_no_quiz

_TIES = {
    "mistake": "A score of 0 is a mistake.",
    "positive": "A score of 0 predicts +1.",
    "negative": "A score of 0 predicts -1.",
    "skip": "A score of 0 causes no update.",
}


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
    elif rule.update_margin:
        zero = f"Update if y·score ≤ {number(rule.update_margin)}."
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
