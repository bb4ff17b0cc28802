"""How the user has chosen to look at a run."""

from dataclasses import dataclass, field

from perceptron_tui.render.plots.zoom import Zoom


@dataclass(frozen=True)
class Look:
    predictor: str = "last"
    inputs: tuple[int, int] = (0, 1)  # the two that are on the axes
    zoom: Zoom = field(default_factory=Zoom)
    along_w: bool | None = None  # None chooses it wherever the other picture would be a slice
    images: bool = True  # draw weights as pictures, where the data are pictures


def whose(predictor: str) -> str:
    return "voted predictor" if predictor == "voted" else f"{predictor} weights"
