"""The main view: points, accuracy, mistakes, and this step's arithmetic."""

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.numbers import percent, vector
from perceptron_tui.render.plotdata.reading import term_noun
from perceptron_tui.render.plots.along_w import draw_along_w
from perceptron_tui.render.plots.images import draw_images
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.progress import draw_accuracy, draw_mistakes
from perceptron_tui.render.plots.race import race_table
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_words
from perceptron_tui.render.prose.arithmetic import boundary_name, working
from perceptron_tui.render.prose.sentences import promise_sentence
from perceptron_tui.render.prose.settings import with_keys
from perceptron_tui.render.views.view import (
    Placeholder,
    columns,
    enlarged,
    halves,
    two_panels,
    verdict_paragraph,
)
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Problem

_WELCOME = "New here? Press 6, then enter, for a five-minute lesson."
_NOTES_SHOWN = 3
_TALL = 30  # lines; from here on, pictures are larger above the charts than beside them


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    points, accuracy, mistakes = enlarged(
        canvas, scene.controls.enlarged_panel, *_arrange(canvas, scene)
    )
    draw_points(points, scene)
    draw_accuracy(accuracy, scene)
    draw_mistakes(mistakes, scene)
    said = step_paragraphs(scene, canvas.width - 2)
    if not scene.controls.interactive:
        return [*said, *_chosen_predictor(scene), verdict_paragraph(scene)]
    if scene.pinned is not None:
        optional = [paragraph._replace(optional=True) for paragraph in said if scene.frame.step]
        return [*race_table(canvas, scene, scene.pinned), *optional[:1]]
    verdict = verdict_paragraph(scene, promise_sentence)
    if scene.frame.step:
        return [*said, *_chosen_predictor(scene), verdict._replace(optional=True)]
    if scene.controls.offers_lessons:
        if scene.problem.setup == Setup(scene.problem.setup.data) and not scene.problem.notes:
            said = [Paragraph(_goal(canvas, scene), optional=True)]
        # Of the optional paragraphs, the last is the first to go, and the rule matters more.
        said = [*said, Paragraph(_WELCOME, Ink.ACCENT, optional=True)]
    return [*said, *_chosen_predictor(scene), verdict]


def _goal(canvas: Canvas, scene: Scene) -> str:
    problem = scene.problem
    if problem.model.shape or scene.shows_images or scene.shows_words:
        return f"The perceptron learns to tell {len(problem.train.classes)} classes apart."
    minus, plus = list(scene.classes.shapes(canvas.theme)[0])
    return f"The perceptron looks for a {boundary_name(problem)} between {plus} and {minus}."


def _arrange(canvas: Canvas, scene: Scene) -> tuple[Canvas, Canvas, Canvas]:
    if scene.shows_images and canvas.height >= _TALL:
        top, bottom = canvas.above(canvas.height - max(canvas.height // 4, 9))
        return top, *bottom.beside(canvas.width // 2)
    left, right = columns(canvas)
    return left, *halves(right)


def draw_points(canvas: Canvas, scene: Scene) -> None:
    if scene.shows_words:
        draw_words(canvas, scene)
    elif scene.shows_images:
        draw_images(canvas, scene)
    elif scene.looks_along_w:
        draw_along_w(canvas, scene)
    else:
        draw_run(canvas, scene)


def step_paragraphs(scene: Scene, width: int = 78) -> list[Paragraph]:
    frame, problem = scene.frame, scene.problem
    if frame.visit is not None:
        return working(problem, frame.visit, width)
    if frame.step:
        return [Paragraph("No point would cause an update, so this order has none to visit.")]
    notes = list(map(with_keys, problem.notes)) if scene.controls.interactive else problem.notes
    if len(notes) > _NOTES_SHOWN:
        notes = [
            *notes[: _NOTES_SHOWN - 1],
            f"Press i for {len(notes) - 2} more notes on the data.",
        ]
    paragraphs = [Paragraph(note) for note in notes]
    if scene.shows_words:
        origin = "" if frame.state.any() else ", which starts at 0"
        whose = " for each class" if problem.model.shape else ""
        start = f"Each {term_noun(problem)} has a weight{whose}{origin}."
        paragraphs.append(Paragraph(start, optional=True))
    elif problem.has(Need.WEIGHTS):
        notation = problem.notation
        where = f", with the {notation.noun} {notation.end}" if problem.bias else ""
        start = f"The weights start at w = {vector(notation.weights(frame.state))}{where}."
        if problem.model.shape:
            origin = "" if frame.state.any() else ", which start at 0"
            start = f"Each class has weights w of its own{origin}."
        paragraphs.append(Paragraph(start, optional=True))
    if not notes:
        paragraphs.append(Paragraph(_rule_sentence(problem), optional=True))
    return paragraphs


def _rule_sentence(problem: Problem) -> str:
    x = problem.notation.x
    scores = f"Each step scores a point, w·{x}."
    if problem.model.shape:
        scores = f"Each class scores a point, w·{x}, and the highest wins."
    return f"{scores if problem.has(Need.WEIGHTS) else ''} {problem.learner.in_words(x)}".strip()


def draw_unmet(canvas: Canvas, scene: Scene, title: str, why: str) -> list[Paragraph]:
    """In the place of a view that this run cannot have."""
    left, right = two_panels(canvas, scene)
    draw_points(left, scene)
    Placeholder(title, f"{why} Press o for the options, or d for other data.").draw(right)
    return [*step_paragraphs(scene), verdict_paragraph(scene)]


def _chosen_predictor(scene: Scene) -> list[Paragraph]:
    name, results = scene.problem.setup.predictor, scene.predictors
    if name == "last":
        return []
    accuracy = ""
    if results is not None and results.step == scene.frame.step:
        accuracy = f" ({percent(results.of[name].grade.accuracy)})"
    return [
        Paragraph(f"These are the last weights. Press v, then a, for {name}{accuracy}.", Ink.FAINT)
    ]
