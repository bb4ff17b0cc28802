"""What a view is, and the pieces that several share."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, padded
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.sentences import plain_verdict_sentence, verdict_sentence

# Draws on the canvas, and gives the caption to go under it.
Draw = Callable[[Canvas, Scene], list[Paragraph]]

_VERDICT_INKS = {True: Ink.SECOND, False: Ink.WRONG, None: Ink.TEXT}
HELD_BACK = "The lesson has not come to this yet. Press h to see it anyway."
_OFF_SCREEN = -(10**6)  # so that no click can land on a hidden panel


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


NO_PICTURE = Placeholder("Points", "These data are too large to plot with a kernel.")


def verdict_is_open(scene: Scene) -> bool:
    return scene.findings.verdict is not None and not scene.controls.hide_verdict


def columns(canvas: Canvas) -> tuple[Canvas, Canvas]:
    return canvas.beside(canvas.width - max(canvas.width * 2 // 5, 28))


def halves(canvas: Canvas) -> tuple[Canvas, Canvas]:
    return canvas.above(canvas.height // 2)


def enlarged(canvas: Canvas, chosen: int | None, *panels: Canvas) -> list[Canvas]:
    """The chosen panel gets the whole canvas, and the others are drawn out of sight."""
    if chosen is None:
        return list(panels)
    shown = [replace(Canvas.blank(p.width, p.height, p.theme), left=_OFF_SCREEN) for p in panels]
    shown[chosen % len(panels)] = canvas
    return shown


def two_panels(canvas: Canvas, scene: Scene, left_width: int | None = None) -> list[Canvas]:
    pair = columns(canvas) if left_width is None else canvas.beside(left_width)
    return enlarged(canvas, scene.controls.enlarged_panel, *pair)


def three_panels(canvas: Canvas, scene: Scene, top_height: int | None = None) -> list[Canvas]:
    left, right = columns(canvas)
    pair = halves(right) if top_height is None else right.above(top_height)
    return enlarged(canvas, scene.controls.enlarged_panel, left, *pair)
