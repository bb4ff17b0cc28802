"""A picture that the user draws, made to look like the training pictures."""

from dataclasses import dataclass, field

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.support import Bools, Floats

SIDE = 12  # of the pad, in squares
_FINE_SIDE = 32  # the strokes are inked on a grid this fine, and averaged into pixels


@dataclass(eq=False)
class Sketch:
    inked: Bools = field(default_factory=lambda: np.zeros((SIDE, SIDE), bool))
    pen: tuple[int, int] = (1, SIDE // 2)  # its row and column
    is_down: bool = False

    def move_to(self, row: int, column: int) -> None:
        """With the pen down, it inks the squares on the way."""
        end = np.clip([row, column], 0, SIDE - 1)
        if self.is_down:
            way = np.linspace(self.pen, end, SIDE).round().astype(int)
            self.inked[way[:, 0], way[:, 1]] = True
        self.pen = int(end[0]), int(end[1])


class Likeness:
    """Where the training pictures have their ink, and how much they have."""

    def __init__(self, pictures: Dataset) -> None:
        assert pictures.image is not None
        self._shape, points = pictures.image[::-1], pictures.points[:2000]
        self._paper, self._ink = points.min(), points.max()
        darkness = (points - self._paper) / (self._ink - self._paper or 1)
        self._inked_share = darkness.mean()
        mean = darkness.mean(axis=0).reshape(self._shape)
        used = np.argwhere(mean >= 0.3 * mean.max())
        self._low, self._high = used.min(axis=0) + 0.5, used.max(axis=0) + 0.5

    def point(self, sketch: Sketch) -> Floats:
        """The strokes are centred, scaled to the usual height, and given the usual thickness."""
        squares = np.argwhere(sketch.inked)
        touch = np.abs(squares[:, None] - squares).max(axis=2) <= 1
        stroke = np.unique((squares[:, None] + squares)[touch] / 2, axis=0)
        spans = np.maximum(np.ptp(stroke, axis=0), 1e-9)
        scales = (self._high - self._low) / spans
        scales[0] = scales[0] if spans[0] > 1 else scales[1]
        middle = (stroke.min(axis=0) + stroke.max(axis=0)) / 2
        stroke = (stroke - middle) * np.minimum(scales, scales[0]) + (self._low + self._high) / 2
        height, width = self._shape
        fine = max(_FINE_SIDE // max(self._shape), 1)
        places = (np.argwhere(np.ones((height * fine, width * fine))) + 0.5) / fine
        distances = np.linalg.norm(places[:, None] - stroke, axis=2).min(axis=1)
        is_inked = distances <= np.quantile(distances, self._inked_share)
        darkness = is_inked.reshape(height, fine, width, fine).mean(axis=(1, 3)).ravel()
        return self._paper + darkness * (self._ink - self._paper)
