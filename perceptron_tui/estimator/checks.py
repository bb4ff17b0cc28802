"""Checks the X and y that Python programs give, and turns them into arrays.

Some messages hold a phrase that scikit-learn's own checks look for.
"""

import math
from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array, column_or_1d

from perceptron_tui.core import is_sparse, sparse_points
from perceptron_tui.core.points import stored_values
from perceptron_tui.data.dataset import checked_classes, word_rank
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import Floats, InputError, Ints
from perceptron_tui.support.limits import MAX_CLASSES

_MISSING_LABEL = "y must hold labels, none missing. Drop or fill the rows that have none."


class NotNumbersError(InputError, TypeError):
    """Also a TypeError, which is what scikit-learn raises."""


def as_points(X: Any) -> Floats:
    """Copy X, so that the caller cannot change a run's data later."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return X.astype(float, order="C")  # on small data, check_array takes longer than training
    try:
        points = check_array(
            X, accept_sparse=True, dtype=float, ensure_all_finite=False, input_name="X"
        )
    except (TypeError, OverflowError) as error:
        raise NotNumbersError(f"X must be a table of real numbers: {error}.") from None
    if isinstance(points, np.ndarray):
        return np.array(points, order="C")
    return sparse_points(points, "X", copy=True)


def check_finite(values: Floats) -> None:
    if not (is_finite := np.isfinite(stored_values(values))).all():
        row = np.argwhere(~is_finite)[0][0]
        if is_sparse(values):
            row = values.matrix.indptr.searchsorted(row, "right") - 1
        raise InputError(
            f"X[{row}] has a missing (NaN) or infinite feature. Drop or fill that row."
        )


def column_names(X: object) -> tuple[str, ...] | None:
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def label_column(y: ArrayLike | None, rows: Sized) -> NDArray[Any]:
    if y is None:
        raise InputError("Perceptron requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.shape not in ((len(rows),), (len(rows), 1)):
        raise InputError(
            f"y needs a label for each of the {len(rows)} rows; its shape is {labels.shape}."
        )
    return labels if labels.ndim == 1 else column_or_1d(labels, warn=True)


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


def classes_of(labels: NDArray[Any], listed: Any) -> tuple[NDArray[Any], Ints]:
    """The classes in the engine's order, which is that of any list, and each row's place in it."""
    if listed is None:
        return ranked_classes(labels)
    classes = np.asarray(listed).ravel()
    places = places_among(classes, labels)
    checked_classes(list(map(str, classes)), list(map(repr, labels[places < 0][:1].tolist())))
    return classes, places


def all_classes(given: Any, known: Any) -> Any:
    """For partial_fit: those that this call gives must be those that are known already."""
    if given is None and known is None:
        raise InputError("The first call of partial_fit needs every class. Add classes=[...].")
    if known is None:
        return ranked_classes(np.asarray(given).ravel())[0]
    if given is not None and set(np.ravel(given).tolist()) != set(np.ravel(known).tolist()):
        raise InputError(f"classes must stay as they were: {np.ravel(known).tolist()}.")
    return known


def for_one_pass(setup: Setup) -> Setup:
    """partial_fit sees some rows at a time, and keeps only the weights in between."""
    rule, every_row = setup.rule, "needs all the rows at once"
    for option, is_given, why in (
        ("standardize", setup.standardize, every_row),
        ("scale", setup.scale == "range", every_row),
        ("init", setup.init == "regression", every_row),
        ("order", setup.order != "cyclic", every_row),
        ("start_row", setup.start_row, every_row),
        ("kernel", setup.kernel not in ("none", "linear"), "needs the earlier rows"),
        ("patience or tol", setup.patience or setup.tol is not None, "needs the earlier epochs"),
        ("predictor", setup.predictor != "last", "needs the earlier weights"),
        ("rule", not isinstance(rule, str) and rule.depends_on_time, "counts the earlier steps"),
    ):
        if is_given:
            raise InputError(f"This {option} {why}, which partial_fit lacks. Drop it, or call fit.")
    return replace(setup, max_epochs=int(setup.max_epochs != 0), keep_going=True)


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
