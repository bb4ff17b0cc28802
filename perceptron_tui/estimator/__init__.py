"""The perceptron for Python programs, as a scikit-learn estimator."""

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from perceptron_tui.core import Need
from perceptron_tui.core.rules.own import UserCode
from perceptron_tui.estimator import checks
from perceptron_tui.estimator.first_pickles import State
from perceptron_tui.estimator.fitted import Fitted
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.setup.values import init_as_text
from perceptron_tui.support import Floats, Ints
from perceptron_tui.support.errors import naming_keywords


class Perceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The same engine as the app and the commands. Each argument mirrors a setup option.

    >>> p = Perceptron().fit([[1, 1], [2, 2]], ["no", "yes"])
    >>> p.w.tolist(), p.updates
    ([1.0, 1.0, -3.0], 11)

    Bad input raises ValueError.
    """

    classes: Sequence[Any] | None

    def __init__(
        self,
        *,
        order: str = "cyclic",
        start_row: int | None = None,
        tie: str = "mistake",
        rate: float | None = None,
        arithmetic: str = "exact",
        update_margin: float = 0.0,
        init: str | ArrayLike = "zero",
        no_bias: bool = False,
        fixed_bias: bool = False,
        notation: str = "bias-last",
        predictor: str = "last",
        rule: str | Callable[..., Any] = "perceptron",
        batch: bool = False,
        multiclass: bool = False,
        one_vs_rest: bool = False,
        classes: Sequence[Any] | None = None,
        standardize: bool = False,
        scale: str | float | None = None,
        scale_columns: str | None = None,
        features: str = "none",
        add_feature: str | Sequence[str] = (),
        kernel: str | None = None,
        degree: int | None = None,
        gamma: float | None = None,
        coef0: float | None = None,
        max_steps: int | None = None,
        max_updates: int | None = None,
        max_epochs: int | None = None,
        patience: int | None = None,
        tol: float | None = None,
        keep_going: bool = False,
        seed: int = 0,
    ) -> None:
        given = locals()
        for name in _PARAMETERS:  # kept as given and checked by fit, as scikit-learn expects
            setattr(self, name, given[name])

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        max_steps: int | None = None,
        max_updates: int | None = None,
        max_epochs: int | None = None,
    ) -> "Perceptron":
        """Train from the start. Of two labels, the larger is the positive class."""
        limits = {"max_steps": max_steps, "max_updates": max_updates, "max_epochs": max_epochs}
        points = checks.as_points(X)
        labels = checks.label_column(y, points)
        with naming_keywords():
            classes, places = checks.classes_of(labels, self.classes)
            setup = self._setup(classes, {name: n for name, n in limits.items() if n is not None})
            return self._keep(X, Fitted.trained(setup, X, points, classes, places))

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> "Perceptron":
        """Go on from the present weights, for one pass over these rows in order.

        The first call needs every class, since one batch of rows may lack some.
        """
        earlier: Fitted | None = vars(self).get("_fitted")
        points = self._points(X) if earlier else checks.as_points(X)
        labels = checks.label_column(y, points)
        with naming_keywords():
            known = checks.all_classes(classes, earlier.classes if earlier else self.classes)
            known, places = checks.classes_of(labels, known)
            setup = checks.for_one_pass(self._setup(known, {}))
            start = earlier.start_for(setup) if earlier else None
            fitted = Fitted.trained(setup, X, points, known, places, start)
            return self._keep(None if earlier else X, fitted)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return scores (or votes): one column per class, or one value, > 0 for classes_[1]."""
        return self._model.by_class(self._model.scores(self._points(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each point's label. A tie gives the lowest class, unless tie="positive"."""
        return self._model.predict(self._points(X))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`. Unlike scikit-learn's, it takes any labels that fit does."""
        predicted = self.predict(X)
        right = predicted == checks.label_column(y, predicted)
        weights = None if sample_weight is None else checks.as_weights(sample_weight, len(right))
        return float(np.average(right, weights=weights))

    @property
    def w(self) -> Floats | None:
        """The weights, then the bias; with many classes, a row for each of classes_.

        None for voted and for non-linear kernels.
        """
        return self._model.weights(self._model.state)

    @property
    def coef_(self) -> Floats:
        """The weights, such that decision_function(X) equals X @ coef_.T + intercept_."""
        return self._model.hyperplanes()[0]

    @property
    def intercept_(self) -> Floats:
        return self._model.hyperplanes()[1]

    @property
    def history(self) -> Floats:
        """The training accuracy of the current weights after each step."""
        return self._model.history

    @property
    def weight_history(self) -> Floats | None:
        """The start, then the weights after each update, each laid out as `w`."""
        frame = self._model.whole_run("weight_history")
        if not frame.problem.has(Need.WEIGHTS):
            return None
        return self._model.weights(frame.run.log.replay(0, frame.updates))

    @property
    def alpha(self) -> Ints | None:
        """How many updates each row caused. None if the rule has no dual form."""
        return self._model.alpha

    @property
    def status(self) -> str:
        """How training ended: "converged", "stuck", "stalled", "limit" or "diverged"."""
        return self._model.status

    @property
    def steps(self) -> int:
        return self._model.steps

    @property
    def updates(self) -> int:
        return self._model.updates

    @property
    def n_iter_(self) -> int:
        """How many epochs were begun."""
        return self._model.epochs

    def plot(self) -> Any:
        """A matplotlib Figure of the points and the boundary, the accuracy and the updates."""
        from perceptron_tui.analysis.findings import Findings
        from perceptron_tui.export.figures.views import figure_of

        frame = self._model.whole_run("plot()")
        return figure_of("main", frame, Findings(frame.problem).solve_verdict())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __getstate__(self) -> State:
        from perceptron_tui.estimator.pickles import stored

        return stored(self.__dict__)

    def __setstate__(self, state: State) -> None:
        from perceptron_tui.estimator.pickles import restored

        self.__dict__.update(_PARAMETERS | restored(state))

    def __deepcopy__(self, copies: dict[int, Any]) -> "Perceptron":
        """Unlike a pickle, a copy keeps the training points. It shares the run, which is over."""
        copy, fitted = object.__new__(type(self)), vars(self).get("_fitted")
        copy.__dict__.update(deepcopy(self.__dict__, copies | {id(fitted): fitted}))
        return copy

    @property
    def _model(self) -> Fitted:
        if "_fitted" not in vars(self):
            raise NotFittedError("This Perceptron has not been trained. Call fit(X, y) first.")
        return self._fitted

    def _keep(self, X: ArrayLike | None, fitted: Fitted) -> "Perceptron":
        """X gives the number and the names of the inputs, unless they are known already."""
        if X is not None:
            validate_data(self, X, skip_check_array=True)
        self._fitted, self.classes_ = fitted, fitted.sorted_classes
        return self

    def _points(self, X: ArrayLike) -> Floats:
        points = checks.as_points(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return points

    def _setup(self, classes: NDArray[Any], limits: dict[str, int]) -> Setup:
        given = {
            k: getattr(self, k) for k, usual in _PARAMETERS.items() if getattr(self, k) is not usual
        }
        has_many = given.pop("classes", None) is not None or len(classes) > 2
        if has_many and not given.get("one_vs_rest"):
            given["multiclass"] = True
        if not isinstance(given.get("init", ""), str):
            has_rows = given.get("multiclass") or given.get("one_vs_rest")
            rows = checks.places_among(checks.in_numpys_order(classes), classes)
            given["init"] = init_as_text(given["init"], rows if has_rows else None)
        if callable(rule := given.get("rule")):
            given["rule"] = UserCode(getattr(rule, "__name__", "update"), rule)
        return Setup(
            **{name: OPTIONS[name].read(value) for name, value in (given | limits).items()}
        )


_PARAMETERS = {
    name: parameter.default for name, parameter in inspect.signature(Perceptron).parameters.items()
}
