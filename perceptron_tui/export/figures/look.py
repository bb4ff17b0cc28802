"""How the user has chosen to look at a run."""

from dataclasses import dataclass, field

from perceptron_tui.render.plotdata.spread import most_varied_inputs
from perceptron_tui.render.plots.zoom import Zoom
from perceptron_tui.simulation.problem import Problem


@dataclass(frozen=True)
class Look:
    predictor: str = "last"
    inputs: tuple[int, int] = (0, 1)  # the two that are on the axes
    zoom: Zoom = field(default_factory=Zoom)
    along_w: bool | None = None  # None chooses it wherever the other picture would be a slice
    images: bool = True  # draw weights as pictures, where the data are pictures


def usual_look(problem: Problem) -> Look:
    if problem.image is not None and problem.train.dim > 2:
        return Look(problem.setup.predictor, most_varied_inputs(problem.train.points))
    return Look(problem.setup.predictor)


def whose(predictor: str) -> str:
    return "voted predictor" if predictor == "voted" else f"{predictor} weights"
