"""The main view: points, accuracy, mistakes, and this step's arithmetic."""

from collections.abc import Callable

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, padded
from perceptron_tui.render.numbers import percent, vector
from perceptron_tui.render.plotdata.reading import term_noun
from perceptron_tui.render.plots.images import draw_images
from perceptron_tui.render.plots.neuron import draw_neuron
from perceptron_tui.render.plots.pictures import draw_along_w, draw_run
from perceptron_tui.render.plots.progress import draw_accuracy, draw_mistakes
from perceptron_tui.render.plots.race import race_table
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.sketch import draw_sketch
from perceptron_tui.render.plots.turn import can_show_turn, draw_turn
from perceptron_tui.render.plots.words import draw_words
from perceptron_tui.render.prose.arithmetic import boundary_name, working
from perceptron_tui.render.prose.sentences import promise_sentence
from perceptron_tui.render.prose.settings import with_keys
from perceptron_tui.render.views.view import (
    NO_PICTURE,
    Placeholder,
    columns,
    enlarged,
    halves,
    two_panels,
    verdict_paragraph,
)
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Problem

_FIRST_KEYS = {
    "m": "see a mistake, then m again to learn from it",
    "r": "run to the end",
    "P": "compare two settings",
    "4": "test on unseen points",
    "5": "add points of your own",
    "6": "take a 5-minute lesson",
}
_STAGE = 116, 29  # from this size on, the arrows and the neuron stand beside the plot
_NOTES_SHOWN = 3
_TALL = 30  # lines; from here on, pictures are larger above the charts than beside them


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    if scene.controls.sketch is not None:
        return draw_sketch(canvas, scene, scene.controls.sketch)
    panels = _arrange(canvas, scene)
    placed = enlarged(canvas, scene.controls.enlarged_panel, *panels.values())
    for draw_panel, panel in zip(panels, placed):
        draw_panel(panel, scene)
    said = step_paragraphs(scene, canvas.width - 2)
    if not scene.controls.interactive:
        return [*said, *_chosen_predictor(scene), verdict_paragraph(scene)]
    if scene.pinned is not None:
        optional = [paragraph._replace(optional=True) for paragraph in said if scene.frame.step]
        return [*race_table(canvas, scene, scene.pinned), *optional[:1]]
    verdict = verdict_paragraph(scene, promise_sentence)
    if scene.shows_result:  # which says it all
        return [*said, *_chosen_predictor(scene)]
    if scene.frame.step:
        return [*said, *_chosen_predictor(scene), verdict._replace(optional=True)]
    is_plain = scene.problem.setup == Setup(scene.problem.setup.data) and not scene.problem.notes
    if scene.controls.offers_lessons and is_plain:
        said = [Paragraph(_goal(canvas, scene), optional=True)]
    return [*said, *_chosen_predictor(scene), verdict]


def _goal(canvas: Canvas, scene: Scene) -> str:
    problem = scene.problem
    if problem.model.shape or scene.shows_images or not problem.has(Need.DENSE):
        return f"The perceptron learns to tell {len(problem.train.classes)} classes apart."
    minus, plus = list(scene.classes.shapes(canvas.theme)[0])
    return f"The perceptron looks for a {boundary_name(problem)} between {plus} and {minus}."


def _arrange(canvas: Canvas, scene: Scene) -> dict[Callable[[Canvas, Scene], None], Canvas]:
    """What is drawn where."""
    controls, (left, right) = scene.controls, columns(canvas)
    has_arrows = controls.interactive and can_show_turn(scene)
    stage: dict[Callable[[Canvas, Scene], None], Canvas] = {}
    if scene.shows_images and canvas.height >= _TALL:
        left, right = canvas.above(canvas.height - max(canvas.height // 4, 9))
    elif has_arrows and canvas.width >= _STAGE[0] and canvas.height >= _STAGE[1]:
        left, right = canvas.beside(canvas.width - max(canvas.width * 9 // 20, 64))
        right, neuron = right.above(right.height - max(right.height // 3, 11))
        turn, right = right.beside(right.width // 2)
        stage = {_draw_turn: turn, _draw_neuron: neuron}
    elif has_arrows and scene.cursor.is_after_second_beat and controls.enlarged_panel is None:
        return {draw_points: left, _draw_turn: right}
    if scene.is_first_sight and controls.enlarged_panel is None:
        return {draw_points: left, _draw_first_keys: right, **stage}
    top, bottom = right.beside(right.width // 2) if right.width == canvas.width else halves(right)
    return {draw_points: left, draw_accuracy: top, draw_mistakes: bottom, **stage}


def _draw_turn(canvas: Canvas, scene: Scene) -> None:
    scene.chart("turn", canvas, lambda area: draw_turn(area, scene))


def _draw_neuron(canvas: Canvas, scene: Scene) -> None:
    scene.chart("neuron", canvas, lambda area: draw_neuron(area, scene))


def draw_neuron_view(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    draw_neuron(canvas, scene)
    return step_paragraphs(scene)


def _draw_first_keys(canvas: Canvas, scene: Scene) -> None:
    inside, y = padded(canvas.panel("New here? Press")), 0
    for name, meaning in _FIRST_KEYS.items():
        inside.write(0, y, name, Ink.ACCENT)
        y += inside.part(3, y).write_paragraphs([Paragraph(meaning)]) + (inside.height > 11)


def draw_points(canvas: Canvas, scene: Scene) -> None:
    if scene.has_no_picture:
        NO_PICTURE.draw(canvas)
    elif scene.shows_words:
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
    if scene.shows_result:
        result = "Press b to go back through the updates."
        if problem.has(Need.ONE_VECTOR | Need.DENSE):
            result = f"It ended at {_weights_in_words(scene)}."
        return [Paragraph(result, optional=True)]
    if frame.step:
        return [Paragraph("No point would cause an update, so this order has none to visit.")]
    notes = list(map(with_keys, problem.notes)) if scene.controls.interactive else problem.notes
    if len(notes) > _NOTES_SHOWN:
        shown = notes[: _NOTES_SHOWN - 1]
        notes = [*shown, f"Press i for {len(notes) - len(shown)} more notes on the data."]
    paragraphs = [Paragraph(note) for note in notes]
    if scene.shows_words:
        origin = "" if frame.state.any() else ", which starts at 0"
        whose = " for each class" if problem.model.shape else ""
        start = f"Each {term_noun(problem)} has a weight{whose}{origin}."
        paragraphs.append(Paragraph(start, optional=True))
    elif problem.has(Need.WEIGHTS):
        start = f"The weights start at {_weights_in_words(scene)}."
        if problem.model.shape:
            origin = "" if frame.state.any() else ", which start at 0"
            start = f"Each class has weights w of its own{origin}."
        paragraphs.append(Paragraph(start, optional=True))
    if not notes:
        paragraphs.append(Paragraph(_rule_sentence(problem), optional=True))
    return paragraphs


def _weights_in_words(scene: Scene) -> str:
    notation = scene.problem.notation
    where = f", with the {notation.noun} {notation.end}" if scene.problem.bias else ""
    return f"w = {vector(notation.weights(scene.frame.state))}{where}"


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
    way = "Press tab to open data that suit it, or o for the options."
    Placeholder(title, f"{why} {way}").draw(right)
    return [*step_paragraphs(scene), verdict_paragraph(scene)]


def _chosen_predictor(scene: Scene) -> list[Paragraph]:
    name, results = scene.problem.setup.predictor, scene.predictors
    if name == "last":
        return []
    accuracy = ""
    if results is not None and results.step == scene.frame.step:
        accuracy = f" ({percent(results.of[name].grade.accuracy)})"
    said = f"These are the last weights. Press v, then a, for {name}{accuracy}."
    return [Paragraph(said, Ink.FAINT)]
