"""The picture of a run on sparse points, which no plot could show: the text, and the top words."""

from dataclasses import replace

from perceptron_tui.core import Working
from perceptron_tui.render.cells import Canvas
from perceptron_tui.render.plotdata.reading import has_words, read_step, read_text
from perceptron_tui.render.plots.reading import draw_reading
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.top_words import draw_top_words
from perceptron_tui.render.prose.words import class_name

_LEAST_TEXT, _LEAST_LIST = 8, 5  # lines


def draw_words(canvas: Canvas, scene: Scene) -> None:
    """Everything in one column, where other data have their points."""
    if not has_words(scene.problem):
        draw_top(canvas, scene)
        return
    height = max(canvas.height // 2, _LEAST_TEXT + 2 * has_phrases(scene))
    if canvas.height - height < _LEAST_LIST:
        draw_texts(canvas, scene)
    else:
        top, bottom = canvas.above(height)
        draw_texts(top, scene)
        draw_top(bottom, scene)


def has_phrases(scene: Scene) -> bool:
    bag = scene.problem.train.bag
    return bag is not None and bag.ngrams > 1


def draw_top(canvas: Canvas, scene: Scene) -> None:
    frame = scene.frame
    draw_top_words(canvas, scene, frame.state, frame.visit.before if frame.visit else None)


def draw_texts(canvas: Canvas, scene: Scene) -> None:
    """The visited text, and the user's sentence. With room for one, a mistake comes first."""
    if not scene.controls.sentence:
        _draw_visited(canvas, scene)
    elif canvas.height >= 2 * (_LEAST_TEXT - 1 + 2 * has_phrases(scene)):
        top, bottom = canvas.above(canvas.height // 2)
        _draw_sentence(top, scene)
        _draw_visited(bottom, scene)
    elif scene.frame.pending is not None or scene.cursor.is_after_second_beat:
        _draw_visited(canvas, scene)
    else:
        _draw_sentence(canvas, scene)


def _draw_sentence(canvas: Canvas, scene: Scene) -> None:
    reading = read_text(scene.problem, scene.controls.sentence, scene.frame.state)
    draw_reading(canvas, "Your sentence", scene.problem, reading)


def _draw_visited(canvas: Canvas, scene: Scene) -> None:
    problem, state, step = scene.problem, scene.frame.state, scene.frame.visit
    if step is None:  # the first row stands in until one is visited
        step = Working(problem, 0, 0, state, state, updated=False, updates=0)
    reading = read_step(problem, step)
    if not step.number:
        reading = replace(reading, wanted=0)
    title = f"Row {step.row + 1:,} is {class_name(problem, int(problem.model.numbers(step.label)))}"
    if step.number:
        title += " · a mistake" if reading.wanted else " · correct"
    draw_reading(canvas, title, problem, reading, scene.controls.swing)
