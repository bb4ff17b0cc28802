"""Which words decide? The visited text, beside the words with the largest weights."""

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.plotdata.reading import has_words
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_texts, draw_top
from perceptron_tui.render.views.main import step_paragraphs
from perceptron_tui.render.views.view import two_panels

_HOW = "Each word has its weight under it. Press T to score a sentence of your own."


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    said = step_paragraphs(scene, canvas.width - 2)
    if not has_words(scene.problem):
        draw_top(canvas, scene)
        return said
    left, right = two_panels(canvas, scene, canvas.width // 2)
    draw_texts(left, scene)
    draw_top(right, scene)
    return [*said, Paragraph(_HOW, Ink.FAINT, optional=True)]
