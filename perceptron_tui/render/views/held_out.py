"""The test points on their own, with both accuracies and the confusion matrix."""

from perceptron_tui.analysis.grading import Grade
from perceptron_tui.analysis.report import confusion_counts
from perceptron_tui.learn.models.model import NO_CLASS
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.classes import ManyClasses
from perceptron_tui.render.plots.confusion import confusion_size, draw_confusion
from perceptron_tui.render.plots.legend import wrong_key
from perceptron_tui.render.plots.pictures import open_picture
from perceptron_tui.render.plots.progress import draw_accuracy
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.numbers import percent
from perceptron_tui.render.views.panels import columns, enlarged, three_panels
from perceptron_tui.render.views.view import Placeholder, padded

_LEAST_PICTURE = 26  # columns
_LEAST_CHART = 6  # lines


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    frame, problem = scene.frame, scene.problem
    if scene.on_test is None:
        text = "No points are held out. Press o, then set test-fraction (0.25, say) or a test file."
        Placeholder("Held-out points", text).draw(canvas)
        return []
    grade, labels = scene.on_test.weights(frame.state), scene.on_test.labels
    counts = confusion_counts(problem.model, labels, grade)
    if isinstance(scene.classes, ManyClasses):
        _draw_many_classes(canvas, scene, grade, scene.classes, counts)
    else:
        left, top, bottom, _ = three_panels(canvas, scene, canvas.height - 5)
        _draw_points(left, scene, grade)
        draw_accuracy(top, scene)
        rows = confusion_rows(counts)
        padded(bottom.panel("Confusion matrix")).write_table(rows)
    paragraphs = [
        Paragraph(
            f"The last weights get {percent(1 - frame.errors / len(problem))} of the "
            f"{len(problem):,} training points right, and {percent(grade.accuracy)} of "
            f"these {len(labels):,} test points, which never cause an update."
        )
    ]
    if (problem.model.predict(grade.scores) == NO_CLASS).any():
        paragraphs.append(
            Paragraph("A tie is a mistake, counted under the other class.", Ink.FAINT)
        )
    return paragraphs


def _draw_points(canvas: Canvas, scene: Scene, grade: Grade) -> None:
    frame, legend = scene.frame, [wrong_key(canvas, scene.classes)]
    picture = open_picture(canvas, scene, "Test points", legend, test=True)
    plane, area = picture.plane, picture.area
    if not frame.has_boundary:
        plane.points(area, None, grade.scores)
        picture.mark_points()
        return
    field = plane.field(frame.state)
    plane.shade(area, field)
    plane.boundary(area, field, Ink.STRONG)
    plane.points(area, grade.wrong, grade.scores)
    picture.mark_points()
    plane.name_regions(area, field)


def _draw_many_classes(
    canvas: Canvas, scene: Scene, grade: Grade, classes: ManyClasses, counts: list[list[int]]
) -> None:
    """The matrix takes the room that it needs, and the points and the chart share the rest."""
    width, height = confusion_size(canvas.part(x=_LEAST_PICTURE), classes, counts)
    left, right = canvas.beside(canvas.width - max(width, columns(canvas)[1].width))
    has_chart = not scene.shows_images and right.height - height >= _LEAST_CHART
    sides = right.above(right.height - height) if has_chart else [right]
    left, *chart, matrix = enlarged(canvas, scene.controls.enlarged_panel, left, *sides)
    if scene.shows_images:
        draw_accuracy(left, scene)
    else:
        _draw_points(left, scene, grade)
    if has_chart:
        draw_accuracy(chart[0], scene)
    draw_confusion(matrix, classes, counts)


def confusion_rows(counts: list[list[int]], title: str = "") -> list[list[str]]:
    """Of two classes."""
    rows = (
        [name, *(f"{n:,}" for n in row[::-1])]
        for name, row in zip(("is +1", "is -1"), counts[::-1])
    )
    return [[title, "says +1", "says -1"], *rows]
