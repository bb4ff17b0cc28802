"""Adding, moving, flipping and deleting points, with undo."""

from collections import deque
from dataclasses import replace

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.support import Floats, InputError

MAX_EDITED_CELLS = 100_000
UNDO_DEPTH = 200


class Editor:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = self.original = dataset
        self._saved = dataset
        self.may_be_lost = False  # the user has just said so, and need not be asked again
        self._earlier: deque[Dataset] = deque(maxlen=UNDO_DEPTH)

    @property
    def unsaved(self) -> bool:
        return self.dataset is not self._saved

    def mark_saved(self) -> None:
        self._saved = self.dataset

    def add(self, point: Floats, label: float) -> None:
        self._change(np.vstack([self.dataset.points, point]), np.append(self.dataset.labels, label))

    def move(self, row: int, point: Floats, same_drag: bool) -> None:
        """One undo takes back a whole drag."""
        points = self.dataset.points.copy()
        points[row] = point
        self._change(points, self.dataset.labels)
        if same_drag and len(self._earlier) > 1:
            self._earlier.pop()

    def flip(self, row: int) -> None:
        labels = self.dataset.labels.copy()
        labels[row] *= -1
        self._change(self.dataset.points, labels)

    def delete(self, row: int) -> None:
        if len(self.dataset) == 1:
            raise InputError("That is the last point. Add another before deleting it.")
        self._change(np.delete(self.dataset.points, row, 0), np.delete(self.dataset.labels, row))

    def use(self, dataset: Dataset) -> None:
        """Make these the points, as one edit."""
        if dataset.points.size > MAX_EDITED_CELLS:
            raise InputError(f"The editor has a limit of {MAX_EDITED_CELLS:,} cells. Use a sample.")
        self._earlier.append(self.dataset)
        self.dataset = dataset

    @property
    def previous(self) -> Dataset:
        if not self._earlier:
            raise InputError("There is nothing to undo.")
        return self._earlier[-1]

    def undo(self) -> None:
        self.dataset = self.previous
        self._earlier.pop()

    def _change(self, points: Floats, labels: Floats) -> None:
        self.use(edited(self.dataset, points, labels))


def edited(dataset: Dataset, points: Floats, labels: Floats) -> Dataset:
    name = dataset.name.removesuffix(" (edited)") + " (edited)"
    return replace(dataset, name=name, points=points, labels=labels, target=None, unfilled=None)
