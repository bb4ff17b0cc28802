"""What a view is, and the pieces that several share."""

from collections.abc import Callable
from dataclasses import dataclass

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.sentences import plain_verdict_sentence, verdict_sentence

# Draws on the canvas, and gives the caption to go under it.
Draw = Callable[[Canvas, Scene], list[Paragraph]]

_VERDICT_INKS = {True: Ink.SECOND, False: Ink.WRONG, None: Ink.TEXT}
HELD_BACK = "The lesson has not come to this yet. Press h to see it anyway."


def padded(inside: Canvas) -> Canvas:
    return inside.part(1, 0, inside.width - 2)


def verdict_paragraph(
    scene: Scene, sentence: Callable[[Findings], str] = verdict_sentence
) -> Paragraph:
    if scene.controls.held_back == "verdict":
        return Paragraph("", optional=True)
    if scene.controls.hide_verdict:
        reveal = " Make your guess, then press h." if scene.controls.interactive else ""
        return Paragraph(f"Are these data separable? The verdict is hidden.{reveal}", Ink.FAINT)
    if scene.controls.held_back:
        sentence = plain_verdict_sentence
    return Paragraph(sentence(scene.findings), _VERDICT_INKS[scene.findings.separable])


@dataclass(frozen=True)
class Placeholder:
    """Why a view has nothing to show for this run."""

    title: str
    text: str

    def draw(self, canvas: Canvas) -> None:
        padded(canvas.panel(self.title)).write_paragraphs([Paragraph(self.text)])


def verdict_is_open(scene: Scene) -> bool:
    return scene.findings.verdict is not None and not scene.controls.hide_verdict
