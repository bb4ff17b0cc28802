"""The perceptron for Python programs, with scikit-learn's interface."""

import inspect
import sys
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import Pocket, Predictors, predictor_state
from perceptron_tui.arrays import Floats
from perceptron_tui.data.dataset import Dataset, numbered_columns
from perceptron_tui.errors import InputError, naming_keywords
from perceptron_tui.estimator import checks, pickles
from perceptron_tui.estimator.checks import NotFittedError
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.rules.own import UserCode
from perceptron_tui.options.setup import OPTIONS, Setup
from perceptron_tui.simulation.frame import Frame
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.run import Run
from perceptron_tui.simulation.source import Source
from perceptron_tui.work import finish

T = TypeVar("T")


class UsualRate(float):
    """The default rate. It reads as 1.0, and stands for whatever is usual for the rule.

    scikit-learn allows a default of our own type only if it can be called.
    """

    def __call__(self, rule: str | UserCode) -> float:
        return Setup(rule=rule).learning_rate


_USUAL_RATE = UsualRate(1)
_LIMITS = ("max_steps", "max_updates", "max_epochs")
_ROUTABLE = {"fit": _LIMITS, "score": ("sample_weight",)}


class _Derived(Generic[T]):
    """A property that a program may assign over, as subclasses that add their own coef_ do."""

    def __init__(self, get: Callable[[Any], T]) -> None:
        self._get, self.__doc__ = get, get.__doc__

    def __get__(self, model: Any, owner: type | None = None) -> T:
        return self if model is None else self._get(model)  # type: ignore[return-value]


class _RequestSetter:
    """Asks scikit-learn's metadata routing for some of a method's arguments."""

    def __init__(self, method: str) -> None:
        self._method = method

    def __get__(self, model: T | None, owner: type | None = None) -> Callable[..., T]:
        if model is None:  # so that BaseEstimator, if it is mixed in, still makes its own
            raise AttributeError(f"set_{self._method}_request belongs to an instance.")
        return partial(self._request, model)

    def _request(self, model: T, **aliases: bool | str | None) -> T:
        method, names = self._method, _ROUTABLE[self._method]
        if unknown := aliases.keys() - names:
            raise InputError(f"{method} takes no {min(unknown)}. Use: {', '.join(names)}.")
        vars(model).setdefault("_requests", {}).setdefault(method, {}).update(aliases)
        return model


class Perceptron:
    """The same engine as the app and the commands. Each argument mirrors a setup option.

    >>> p = Perceptron().fit([[1, 1], [2, 2]], ["no", "yes"])
    >>> p.w.tolist(), p.updates
    ([1.0, 1.0, -3.0], 11)

    Bad input raises ValueError.
    """

    _history: Floats | None
    classes: Sequence[Any] | None

    def __init__(
        self,
        *,
        order: str = "cyclic",
        start_row: int | None = None,
        tie: str = "mistake",
        rate: float = _USUAL_RATE,
        update_margin: float = 0.0,
        init: str | ArrayLike = "zero",
        no_bias: bool = False,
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
        points, names = checks.as_points(X), checks.column_names(X)
        labels = checks.label_column(y, len(points))
        limits = dict(zip(_LIMITS, (max_steps, max_updates, max_epochs)))
        with naming_keywords():
            if self.classes is None:
                classes, places = checks.ranked_classes(labels)
            else:
                classes, places = checks.listed_classes(self.classes, labels)
            setup = self._setup(limits, len(classes))
        dataset = _dataset(points, names, classes, places, setup.has_many_classes)
        if setup.standardize or setup.scale or setup.init == "regression":
            checks.check_finite(points)
        try:
            with naming_keywords():
                run = Run(Problem(setup, Source(dataset)))
        except InputError:
            checks.check_finite(points)  # a likelier cause, checked only now to save time
            raise
        self._keep(Frame(run, finish(run.to_limit())))
        self._names = names
        self._classes = classes
        # scikit-learn's metrics assume numpy's order, in which "+" comes before "-".
        self.classes_ = checks.in_numpys_order(classes)
        self.n_features_in_ = points.shape[1]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return scores (or votes): one column per class, or one value, > 0 for classes_[1]."""
        return self._following_classes(self._scores(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each point's label. A tie gives the lowest class, unless tie="positive"."""
        scores, problem = self._scores(X), self._frame.problem
        if problem.model.shape:
            return self._classes[scores.argmax(axis=1)]
        return self._classes[problem.model.predict(scores).clip(0)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy, as the app counts it: a tie is wrong unless `tie` makes it predict."""
        scores, problem = self._scores(X), self._frame.problem
        labels = checks.label_column(y, len(scores))
        places = checks.places_among(self._classes, labels)
        if (places < 0).any():
            raise InputError(
                f"y holds {labels[places < 0][0]}, and fit had {self.classes_.tolist()}."
            )
        right = problem.model.predict(scores) == places
        weights = None if sample_weight is None else checks.as_weights(sample_weight, len(right))
        return float(np.average(right, weights=weights))

    @property
    def w(self) -> Floats | None:
        """The weights, then the bias; with many classes, a row for each, in sorted order.

        None for voted and for non-linear kernels.
        """
        frame, problem = self._frame, self._frame.problem
        name = problem.setup.predictor
        if name == "voted" or not problem.has(Need.WEIGHTS):
            return None
        state = finish(predictor_state(frame.run, name, frame.step, self._pocket)) + 0.0
        return problem.space.shaped(state)

    @property
    def weight_history(self) -> Floats | None:
        """The start, then the weights after each update, each laid out as `w`.

        None for non-linear kernels.
        """
        frame, problem = self._frame, self._frame.problem
        if not problem.has(Need.WEIGHTS):
            return None
        return problem.space.shaped(frame.run.log.replay(0, frame.updates))

    def plot(self) -> Any:
        """A matplotlib Figure of the points and the boundary, the accuracy and the updates."""
        from perceptron_tui.export.figures.views import figure_of

        return figure_of("main", self._frame, Findings(self._frame.problem).solve_verdict())

    @_Derived
    def coef_(self) -> Floats:
        """The weights, such that decision_function(X) equals X @ coef_.T + intercept_."""
        return self._hyperplanes()[0]

    @_Derived
    def intercept_(self) -> Floats:
        return self._hyperplanes()[1]

    @_Derived
    def n_iter_(self) -> int:
        """How many epochs were begun."""
        return self._frame.epoch

    @_Derived
    def feature_names_in_(self) -> NDArray[Any]:
        columns = self._frame.problem.train.columns
        if self._names is None:
            raise AttributeError("There is no feature_names_in_: X had no names for its columns.")
        return np.array(columns, dtype=object)

    @property
    def history(self) -> Floats:
        """The training accuracy of the current weights after each step."""
        frame = self._frame
        if self._history is None:
            log, problem = frame.run.log, frame.problem
            at_once = max(2**20 // (len(problem) * len(problem.model.vector_names)), 1)
            accuracies = [
                (~problem.model.wrong(problem.space.scores(states), problem.train.labels)).mean(1)
                for _, states in log.states(0, frame.updates + 1, at_once)
            ]
            lasted = np.diff(np.concatenate([[1], log.steps[: frame.updates], [frame.step + 1]]))
            self._history = np.concatenate(accuracies).repeat(lasted)
        return self._history

    @property
    def status(self) -> str:
        """How training ended: "converged", "stuck", "limit" or "diverged"."""
        return self._frame.status

    @property
    def steps(self) -> int:
        return self._frame.step

    @property
    def updates(self) -> int:
        return self._frame.updates

    @property
    def alpha(self) -> NDArray[Any] | None:
        """How many updates each row caused. None if the rule has no dual form."""
        frame = self._frame
        return frame.alpha.copy() if frame.problem.counts_alpha else None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **parameters: Any) -> "Perceptron":
        for name, value in parameters.items():
            if name not in _PARAMETERS:
                raise InputError(f"There is no parameter {name}. Use: {', '.join(_PARAMETERS)}.")
            setattr(self, name, value)
        return self

    set_fit_request = _RequestSetter("fit")
    set_score_request = _RequestSetter("score")

    def get_metadata_routing(self) -> Any:
        from perceptron_tui.estimator import scikit_learn

        if mixed_in := getattr(super(), "get_metadata_routing", None):  # BaseEstimator's
            return mixed_in()
        asked = vars(self).get("_requests", {})
        requests = {
            method: dict.fromkeys(names) | asked.get(method, {})
            for method, names in _ROUTABLE.items()
        }
        return scikit_learn.metadata_request(type(self).__name__, requests)

    def __repr__(self) -> str:
        changed = (f"{name}={value!r}" for name, value in self._changed().items())
        return f"Perceptron({', '.join(changed)})"

    def __getstate__(self) -> pickles.State:
        left_out = {"_fitted", "_pocket", "_history"}
        if isinstance(vars(self).get("rate"), UsualRate):  # so that a pickle names no other class
            left_out.add("rate")
        return {
            "version": pickles.oldest_version(vars(self)),
            "attributes": {k: value for k, value in vars(self).items() if k not in left_out},
            "run": pickles.run_as_data(self._fitted) if hasattr(self, "_fitted") else None,
        }

    def __setstate__(self, state: pickles.State) -> None:
        state = pickles.upgraded(state)
        vars(self).update(_PARAMETERS | state["attributes"])
        if state["run"] is not None:
            self._keep(pickles.run_from_data(state["run"]))

    def __sklearn_tags__(self) -> Any:
        from perceptron_tui.estimator import scikit_learn

        return scikit_learn.tags()

    def __sklearn_clone__(self) -> "Perceptron":
        from perceptron_tui.estimator import scikit_learn

        if mixed_in := getattr(super(), "__sklearn_clone__", None):  # BaseEstimator's
            return mixed_in()
        clone = type(self)(**scikit_learn.cloned(self.get_params(deep=False)))
        if "_requests" in vars(self):
            vars(clone)["_requests"] = deepcopy(vars(self)["_requests"])
        return clone

    def _keep(self, frame: Frame) -> None:
        self._fitted, self._pocket = frame, Pocket(frame.run)
        self._history = None

    @property
    def _frame(self) -> Frame:
        if not hasattr(self, "_fitted"):
            raise _not_fitted("This Perceptron has not been trained. Call fit(X, y) first.")
        return self._fitted

    def _scores(self, X: ArrayLike) -> Floats:
        frame, points = self._frame, checks.as_points(X)
        problem = frame.problem
        if points.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {points.shape[1]} features, but Perceptron is expecting "
                f"{self.n_features_in_} features as input."
            )
        names = checks.column_names(X)
        if names and self._names and names != self._names:
            raise InputError(f"X has the columns {names}, and fit had {self._names}.")
        features = problem.feature_map(problem.scaled(points))
        checks.check_finite(features)
        predictors = Predictors(frame.run, features, self._pocket)
        return finish(predictors.at(problem.setup.predictor, frame.step)).scores

    def _following_classes(self, values: Floats) -> Floats:
        """Arrange scores or weights to match classes_. Many classes lie along the last axis."""
        order = checks.places_among(self._classes, self.classes_)
        if len(order) > 2:
            return values[..., order]
        problem = self._frame.problem
        if problem.model.shape:
            # With one-vs-rest, the two scores are s and -s, so halve their difference.
            values = (values[..., 1] - values[..., 0]) / (2 if problem.setup.one_vs_rest else 1)
        return values if order[1] == 1 else -values

    def _hyperplanes(self) -> tuple[Floats, Floats]:
        """The weights and biases that apply to X as it is given, before any scaling."""
        problem, w = self._frame.problem, self.w
        if w is None or not problem.is_flat:
            raise AttributeError(
                "There is no coef_ or intercept_ for voted, added features or a non-linear kernel."
            )
        rows = np.atleast_2d(self._following_classes(w.T).T) + 0.0
        weights = rows[:, : self.n_features_in_]
        biases = rows[:, -1] if problem.bias else np.zeros(len(rows))
        if problem.scaling is not None:
            weights, biases = problem.scaling.unscaled(weights, biases)
        return weights, biases

    def _changed(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in _PARAMETERS}
        changed = {
            name: value
            for name, value in given.items()
            if type(value) is not type(_PARAMETERS[name]) or value != _PARAMETERS[name]
        }
        if "rule" not in changed and type(given["rate"]) is float and given["rate"] == 1:
            del changed["rate"]
        return changed

    def _setup(self, limits: dict[str, int | None], classes: int) -> Setup:
        given = self._changed() | {name: n for name, n in limits.items() if n is not None}
        has_many = given.pop("classes", None) is not None or classes > 2
        if has_many and not given.get("one_vs_rest"):
            given["multiclass"] = True
        if not isinstance(given.get("init", ""), str):
            has_rows = given.get("multiclass") or given.get("one_vs_rest")
            given["init"] = init_as_text(given["init"], classes if has_rows else None)
        if callable(rule := given.get("rule")):
            given["rule"] = UserCode(getattr(rule, "__name__", "update"), rule)
        return Setup(**{name: OPTIONS[name].read(value) for name, value in given.items()})


_PARAMETERS = {
    name: parameter.default for name, parameter in inspect.signature(Perceptron).parameters.items()
}


def init_as_text(init: Any, classes: int | None) -> str:
    try:
        rows = np.asarray(init) if classes else np.ravel(init)[None]
    except ValueError:
        raise InputError("init must be numbers, in rows of one length.") from None
    if classes and (rows.ndim != 2 or len(rows) != classes):
        raise InputError(
            f"init needs a row for each of the {classes} classes; its shape is {rows.shape}."
        )
    return ";".join(",".join(map(str, row)) for row in rows.tolist())


def _dataset(
    points: Floats,
    names: tuple[str, ...] | None,
    classes: NDArray[Any],
    places: NDArray[Any],
    multiclass: bool,
) -> Dataset:
    columns = names or numbered_columns(points.shape[1])
    if not multiclass:
        return Dataset("X", points, 2.0 * places - 1.0, columns)
    texts = tuple(map(str, classes))
    return Dataset("X", points, places.astype(np.intp), columns, texts, multiclass=True)


def _not_fitted(message: str) -> NotFittedError:
    # Only a program that has imported scikit-learn can catch its error, so do not import it.
    if sys.modules.get("sklearn") is None:
        return NotFittedError(message)
    from perceptron_tui.estimator import scikit_learn

    return scikit_learn.NotFittedError(message)
