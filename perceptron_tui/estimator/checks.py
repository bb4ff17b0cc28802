"""Checks the X and y that Python programs give, and turns them into arrays.

Some messages hold a phrase that scikit-learn's own checks look for.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_tui.arrays import Floats, Ints
from perceptron_tui.data.dataset import checked_classes
from perceptron_tui.data.formats.table import word_rank
from perceptron_tui.data.limits import MAX_CLASSES
from perceptron_tui.data.sparse import is_sparse, sparse_points, stored_values
from perceptron_tui.errors import InputError

_MISSING_LABEL = "y must hold labels, none missing. Drop or fill the rows that have none."


class NotFittedError(InputError, AttributeError):
    """Also an AttributeError, so that hasattr(p, "w") is False before fitting."""


class NotNumbersError(InputError, TypeError):
    """Also a TypeError, which is what scikit-learn raises."""


def as_points(X: Any) -> Floats:
    """Copy X into a float array, so that the caller cannot change a run's data later."""
    if hasattr(type(X), "toarray"):  # detects a sparse matrix without importing scipy
        if X.ndim == 2 and min(X.shape) > 0 and X.dtype.kind in "biuf":
            return sparse_points(X, "X", copy=True)
        X = X.toarray()  # for the messages below
    try:
        points = np.array(X, dtype=float, order="C")
    except TypeError as error:
        raise NotNumbersError(f"X must be a table of numbers: {error}.") from None
    except ValueError:
        raise InputError("X must be a table of numbers, with rows of one length.") from None
    except OverflowError:
        raise InputError("X holds a number too large for a float. Scale it down.") from None
    if points.ndim != 2:
        raise InputError(
            f"X must have a row for each point, and its shape is {points.shape}. Reshape your "
            "data: to (-1, 1) if it is one feature, or to (1, -1) if it is one point."
        )
    if not len(points):
        raise InputError(f"X must have a row for each point, and its shape is {points.shape}.")
    if not points.size:
        raise InputError(
            f"X has 0 feature(s) (shape={points.shape}) while a minimum of 1 is required."
        )
    return points


def check_finite(values: Floats) -> None:
    if not (is_finite := np.isfinite(stored_values(values))).all():
        row = np.argwhere(~is_finite)[0][0]
        if is_sparse(values):
            row = values.matrix.indptr.searchsorted(row, "right") - 1
        raise InputError(f"X[{row}] has a missing or infinite feature. Drop or fill that row.")


def column_names(X: object) -> tuple[str, ...] | None:
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def label_column(y: ArrayLike | None, rows: int) -> NDArray[Any]:
    if y is None:
        raise InputError("Perceptron requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"y needs a label for each of the {rows} rows; its shape is {labels.shape}."
        )
    return labels.ravel()


def as_weights(sample_weight: ArrayLike, rows: int) -> Floats:
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (rows,) or not 0 < weights.sum() < math.inf:
        raise InputError(
            f"sample_weight needs a number for each of the {rows} rows, with a sum above 0."
        )
    return weights


def ranked_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the sorted classes and each row's class index (False or True for two classes)."""
    try:
        differs = labels != labels[0]
        classes = labels[[0, differs.argmax()]]
        if any(map(_is_missing, classes)):
            raise InputError(_MISSING_LABEL)
        if not differs.any():
            raise InputError(f"y must hold at least two values, and has one class: {labels[0]}.")
        if np.count_nonzero(labels == classes[1]) != np.count_nonzero(differs):
            return _many_classes(labels)
    except TypeError:  # pandas' NA refuses to be compared
        raise InputError(_MISSING_LABEL) from None
    if _rank(classes[0]) > _rank(classes[1]):
        return classes[::-1], ~differs
    return classes, differs


def _many_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    if labels.dtype == object:  # numbers and words together cannot be sorted
        classes = np.fromiter(dict.fromkeys(labels), object)
    else:
        classes = np.unique(labels)
    if any(isinstance(label, float | np.floating) and _has_fraction(label) for label in classes):
        raise InputError("y looks continuous. Give whole numbers or text, or two values: y > 0.")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"y has {len(classes):,} classes, and the limit is {MAX_CLASSES}.")
    # Among words, numpy turns NaN into "nan".
    if any(_is_missing(label) or math.isnan(_rank(label)[0]) for label in classes):
        raise InputError(_MISSING_LABEL)
    classes = classes[sorted(range(len(classes)), key=lambda k: _rank(classes[k]))]
    return classes, places_among(classes, labels)


def listed_classes(listed: Any, labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Like `ranked_classes`, but keep the classes in the order that the caller gives."""
    classes = np.asarray(listed).ravel()
    places = places_among(classes, labels)
    checked_classes(list(map(str, classes)), list(map(repr, labels[places < 0][:1].tolist())))
    return classes, places


def places_among(classes: NDArray[Any], labels: NDArray[Any]) -> Ints:
    """Return each label's index in `classes`, or -1 if it is not there."""
    places = np.full(len(labels), -1, np.intp)
    try:
        for place, label in enumerate(classes):
            places[labels == label] = place
    except TypeError:
        raise InputError(_MISSING_LABEL) from None
    return places


def in_numpys_order(classes: NDArray[Any]) -> NDArray[Any]:
    try:
        return np.sort(classes)
    except TypeError:  # a number and a word
        return classes


def _is_missing(label: Any) -> bool:
    return bool(label is None or label != label)


def _has_fraction(label: Any) -> bool:
    return not (math.isnan(label) or float(label).is_integer())


def _rank(label: Any) -> tuple[float, bool, str]:
    """Return a sort key that orders labels as in a data file: numbers, then words, then +."""
    try:
        return float(label), False, str(label)
    except (TypeError, ValueError, OverflowError):
        return math.inf, *word_rank(str(label))
