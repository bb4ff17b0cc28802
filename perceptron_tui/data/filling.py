"""Fills in missing values: a number with the mean of the training rows, and a category with 0."""

from dataclasses import replace

import numpy as np

from perceptron_tui.core import is_sparse, sparse_points
from perceptron_tui.core.points import stored_values
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.support import Floats


def filled(points: Floats, training: Dataset) -> Floats:
    if not np.isnan(stored_values(points)).any():
        return points
    if not is_sparse(points):
        return np.where(np.isnan(points), _fillings(training), points)
    matrix = points.matrix.copy()
    matrix.data = np.where(np.isnan(matrix.data), _fillings(training)[matrix.indices], matrix.data)
    return sparse_points(matrix, training.name)


def with_gaps_filled(training: Dataset) -> Dataset:
    """Its points still have their gaps, which are kept so that any rows can be held out later."""
    return replace(training, points=filled(training.points, training), unfilled=training.points)


def _fillings(training: Dataset) -> Floats:
    points = training.points if training.unfilled is None else training.unfilled
    if is_sparse(points):
        values, columns = points.matrix.data, points.matrix.indices
        totals = np.bincount(columns, np.nan_to_num(values), training.dim)
        gaps = np.bincount(columns, np.isnan(values), training.dim)
    else:
        totals, gaps = np.nansum(points, axis=0), np.isnan(points).sum(axis=0)
    means = totals / np.maximum(len(points) - gaps, 1)
    fields = training.layout.inputs if training.layout else ()
    is_category = [field.categories is not None for field in fields for _ in range(field.width)]
    means[training.dim - len(is_category) :][is_category] = 0
    return np.asarray(means)
