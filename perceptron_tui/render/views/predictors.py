"""Which weights do best on new points? Last, pocket, averaged and voted, on the test points."""

from perceptron_tui.analysis.grading import Grade
from perceptron_tui.analysis.history import PredictorResults
from perceptron_tui.core import NO_CLASS, Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, key, padded
from perceptron_tui.render.numbers import percent, vector
from perceptron_tui.render.plotdata.progress import best_predictors, confusion, judged_grade
from perceptron_tui.render.plots.classes import Classes, classes_of
from perceptron_tui.render.plots.confusion import confusion_size, draw_confusion
from perceptron_tui.render.plots.images import draw_weight_images
from perceptron_tui.render.plots.legend import wrong_key
from perceptron_tui.render.plots.pictures import open_picture, picture_plane
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.progress import draw_predictor_curves, why_no_results
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_top_words
from perceptron_tui.render.views.view import NO_PICTURE, Placeholder, columns, enlarged
from perceptron_tui.setup.options import PREDICTORS
from perceptron_tui.support import count, listing

_MEANINGS = {
    "last": "Last means the weights as they are now",
    "pocket": "Pocket keeps the first weights that misclassified the fewest training points",
    "averaged": "Averaged takes the mean of the weights after every step",
    "voted": "Voted gives each past w a vote for each step it lasted, so the boundary can bend",
}
_NO_TEST = "There are no test points yet. Press % to hold out a quarter of these, and then r."
_TABLE = 7  # lines
_LEAST_CHART = 7  # lines
_LEAST_PICTURE = 26  # columns


def plane_in(canvas: Canvas, scene: Scene, wants_matrix: bool) -> Plane:
    """The plane that `draw` shows on this canvas."""
    picture = _arrange(canvas, scene, wants_matrix)["picture"]
    return picture_plane(picture, scene, test=scene.on_test is not None)


def _arrange(canvas: Canvas, scene: Scene, wants_matrix: bool) -> dict[str, Canvas]:
    """The matrix is shown if there is room for everything, or else when the user asks for it."""
    # Only the size of each class matters here, and that is the same for any weights.
    counts = scene.cached("class sizes", None, lambda: confusion(scene.problem, _last(scene)))
    width, height = confusion_size(canvas.part(x=_LEAST_PICTURE), _true_classes(scene), counts)
    left, right = columns(canvas)
    table = _TABLE - (scene.on_test is None)
    fits_all = 0 < width <= right.width and table + _LEAST_CHART + height <= canvas.height
    if wants_matrix and width > right.width:
        left, right = canvas.beside(canvas.width - width)
    top, rest = right.above(min(table, canvas.height - 4))
    if fits_all:
        chart, matrix = rest.above(rest.height - height)
        panels = {"table": top, "chart": chart, "matrix": matrix}
    elif not wants_matrix:
        panels = {"table": top, "chart": rest}
    else:
        panels = {"table": top, "matrix": rest} if height <= rest.height else {"matrix": right}
    placed = enlarged(canvas, scene.controls.enlarged_panel, left, *panels.values())
    return dict(zip(["picture", *panels], placed))


def _last(scene: Scene) -> Grade:
    frame, grader = scene.frame, scene.on_test or scene.on_train
    return scene.cached("last grade", frame.updates, lambda: grader.weights(frame.state))


def draw(
    canvas: Canvas, scene: Scene, name: str = "pocket", wants_matrix: bool = False
) -> list[Paragraph]:
    problem, panels = scene.problem, _arrange(canvas, scene, wants_matrix)
    excuse = why_no_results(scene)
    results = None if excuse else scene.predictors
    if results is None:  # the last weights need no background work
        name, grade = "last", _last(scene)
    else:
        grade = judged_grade(results, name)
    is_complete = _draw_picture(panels["picture"], scene, results, name, grade)
    if "table" in panels:
        _draw_table(panels["table"], results, name)
    if "chart" in panels:
        draw_predictor_curves(panels["chart"], scene, name)
    if "matrix" in panels:
        draw_confusion(panels["matrix"], _true_classes(scene), confusion(problem, grade))

    said = [Paragraph(excuse or _answer(scene, grade))]
    if scene.on_test is None:
        said.insert(0, Paragraph(_NO_TEST, Ink.ACCENT))
    if results:
        said.append(Paragraph(_meaning(scene, results, name), optional=True))
    if not is_complete:
        said.append(Paragraph("Counting the votes across the picture…", Ink.FAINT, optional=True))
    if "matrix" in panels and (problem.model.predict(grade.scores) == NO_CLASS).any():
        tie = "A tie is misclassified, and the matrix counts it under another class."
        said.append(Paragraph(tie, Ink.FAINT, optional=True))
    return said


def _answer(scene: Scene, grade: Grade) -> str:
    assert scene.predictors is not None
    best = best_predictors(scene.predictors)
    points = count(len(grade.wrong), "training point" if scene.on_test is None else "test point")
    if scene.frame.step == 0:
        answer = f"Press r to train, and see how each of these does on the {points}"
    elif len(best) == len(PREDICTORS):
        answer = f"All four do equally well on the {points}"
    else:
        verb = "does" if len(best) == 1 else "do"
        answer = f"{listing(best).capitalize()} {verb} best on the {points}"
    return f"{answer}." if scene.on_test is None else f"{answer}, which never cause an update."


def _meaning(scene: Scene, results: PredictorResults, name: str) -> str:
    problem, state, said = scene.problem, results.of[name].grade.state, _MEANINGS[name]
    if state is not None and problem.has(Need.ONE_VECTOR | Need.DENSE):
        said += f": {vector(problem.notation.weights(state), 6)}"
    return f"{said}, from update {results.pocket_update:,}." if name == "pocket" else f"{said}."


def _draw_picture(
    canvas: Canvas, scene: Scene, results: PredictorResults | None, name: str, grade: Grade
) -> bool:
    """Gives False, with only the points drawn, while the votes are still being counted."""
    if scene.has_no_picture:
        NO_PICTURE.draw(canvas)
        return True
    if scene.shows_images or scene.shows_words:
        title = f"{name.capitalize()} weights"
        if grade.state is None:
            Placeholder("Voted", "A vote has no one set of weights to draw.").draw(canvas)
        elif scene.shows_words:
            draw_top_words(canvas, scene, grade.state, title=title)
        else:
            draw_weight_images(canvas, scene.problem, grade.state, title)
        return True
    is_test = scene.on_test is not None
    last = results.of["last"].grade.state if results and name != "last" else None
    legend = [wrong_key(canvas, scene.classes)]
    if last is not None:
        legend.append(key("╌", Ink.FRAME, "last"))
    title = f"{name.capitalize()} on {'test' if is_test else 'training'} points"
    if canvas.measure(f"{title}  {picture_plane(canvas, scene, is_test).title}") > canvas.width - 2:
        title = "Test" if is_test else name.capitalize()
    picture = open_picture(canvas, scene, title, legend, test=is_test)
    plane, area, field = picture.plane, picture.area, None
    if grade.state is not None:
        field = plane.field(grade.state)
    elif results and results.grid_points is plane.coarse_features:
        assert results.grid_votes is not None
        field = plane.coarse_grid.spread(results.grid_votes)
    if field is not None:
        plane.shade(area, field)
        if last is not None:
            plane.boundary(area, plane.field(last), Ink.FRAME)
        plane.boundary(area, field, Ink.STRONG)
    plane.points(area, grade.wrong, grade.scores)
    if not is_test and (visit := scene.frame.visit) is not None and visit.is_pending:
        plane.spotlight(area, visit.row)
    picture.mark_points()
    if field is not None:
        plane.name_regions(area, field)
    return field is not None


def _draw_table(canvas: Canvas, results: PredictorResults | None, chosen: str) -> None:
    if results is None:
        Placeholder("Predictors", "Only the last weights are shown.").draw(canvas)
        return
    has_test = results.of["last"].test_grade is not None
    title = f"{'Accuracy' if has_test else 'Training'} at step {results.step:,}"
    inside = padded(canvas.panel(title))
    rows = []
    for name, result in results.of.items():
        grades = [grade for grade in (result.grade, result.test_grade) if grade]
        rows.append([name.ljust(8), *(percent(grade.accuracy) for grade in grades)])
    if has_test:
        inside.write_table([["", "training", "test"], *rows])
    else:
        for y, (name, accuracy) in enumerate(rows):
            inside.write(0, y, f"{name}  {accuracy}")
    inside.select(has_test + PREDICTORS.index(chosen))


def _true_classes(scene: Scene) -> Classes:
    return classes_of(scene.problem.test or scene.problem.train)
