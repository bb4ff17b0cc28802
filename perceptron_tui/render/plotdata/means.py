"""What each class looks like on average."""

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.dataset import Dataset


def class_means(dataset: Dataset) -> Floats:
    """One row for each class: the mean of its points as they were read, or 0 if it has none."""
    members = dataset.class_numbers == np.arange(len(dataset.classes))[:, None]
    return members @ dataset.points / members.sum(axis=1, keepdims=True).clip(min=1)
