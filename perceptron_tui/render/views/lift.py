"""Three features in 3-D, with the separating plane, beside its image in the original plane."""

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Paragraph
from perceptron_tui.render.numbers import equals, factor
from perceptron_tui.render.plots.along_w import draw_along_w
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.views.lift_picture import draw_space
from perceptron_tui.render.views.view import two_panels, verdict_paragraph
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import shorten


def height_name(problem: Problem) -> str | None:
    """The feature that lifts the points, if they are drawn lifted."""
    if not problem.has(Need.ONE_VECTOR) or len(problem.feature_map) != 3:
        return None
    return problem.feature_map.names[2]


def draw(canvas: Canvas, scene: Scene, rise: float = 1.0) -> list[Paragraph]:
    """`rise` is the share of its height that each point has reached."""
    left, right = two_panels(canvas, scene, canvas.width // 2)
    draw_run(right, scene, "Original")
    problem = scene.problem
    features = len(problem.feature_map)
    notes = []
    if not problem.has(Need.WEIGHTS) or features not in (2, 3):
        draw_along_w(left, scene)
        said = "A 3-D picture needs three features. Seen along w, the boundary is always a line."
    else:
        notes = draw_space(left, scene, rise)
        said = "Two features leave the points flat on the floor. Press f to lift each by x1·x2."
        if features == 3:
            said = _equation(scene)
    return [Paragraph(said), *notes, verdict_paragraph(scene)]


def _equation(scene: Scene) -> str:
    problem, w = scene.problem, scene.frame.state
    names = [shorten(name, 14) for name in problem.feature_map.names]
    height = f"Each point's height is its {names[2]}."
    if not w[:3].any():
        return f"{height} There is no plane while its weights are 0."
    factors = [f"({name})" if set(name) & set("+-−") else name for name in names]
    notation = problem.notation
    constant = "" if notation.constant == 1 else f"·{factor(notation.constant)}"
    inputs = notation.arranged([f"·{name}" for name in factors], constant)
    terms = [factor(wj) + name for wj, name in zip(notation.weights(w), inputs)]
    image = "a slice" if problem.train.dim > 2 else "the points whose lift lies on it"
    plane = f"{' + '.join(terms)} {equals(*w)} 0"
    return f"{height} On the left is the flat plane {plane}; on the right, {image}."
