"""A run's settings, in a few words each."""

from typing import NamedTuple

from perceptron_tui.learn.needs import Need
from perceptron_tui.render.numbers import number
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import count

_ORDERS = {
    "cyclic": "in order",
    "shuffle-once": "shuffled once",
    "shuffle": "shuffled",
    "random": "random order",
    "misclassified": "any mistake",
    "first": "first mistake",
}
_NO_FEATURES = ["features: none", "plain"]


class Setting(NamedTuple):
    wordings: list[str]  # the longest first
    is_usual: bool


def main_settings(problem: Problem) -> list[Setting]:
    """The classes, the rate, the order and the features."""
    setup = problem.setup
    classes = f"{len(problem.train.classes)} classes"
    long, short = (", each against the rest", " v. rest") if setup.one_vs_rest else ("", "")
    rate = f"rate {number(setup.learning_rate)}"
    order = "listed order" if problem.source.order_rows is not None else _ORDERS[setup.order]
    order = "batch" if setup.batch else order
    features = ", ".join(extra_features(problem))
    return [
        Setting([classes + long, classes + short], not problem.model.shape),
        Setting([rate], setup.rate is None),
        Setting([order], order == _ORDERS["cyclic"]),
        Setting([features] if features else _NO_FEATURES, not features),
    ]


def extra_features(problem: Problem) -> list[str]:
    setup = problem.setup
    return _that_apply(
        (problem.scaling.name if problem.scaling else "", problem.scaling),
        ("with x1·x2" if setup.features == "product" else setup.features, setup.features != "none"),
        (count(len(setup.add_feature), "formula"), setup.add_feature),
        (f"{setup.kernel} kernel", setup.kernel != "none"),
    )


def other_settings(problem: Problem) -> list[str]:
    """Each of the remaining choices that is not the default, the most telling first."""
    setup = problem.setup
    return _that_apply(
        (problem.rule.title.removeprefix("the "), problem.rule.meets != Need.PERCEPTRON),
        (f"no {problem.notation.noun}", setup.no_bias),
        (f"update margin {number(setup.update_margin)}", setup.update_margin),
        (f"tie {setup.tie}", setup.tie != "mistake"),
        (f"{setup.start_kind} start", setup.init != "zero"),
        (f"from row {setup.start_row}", setup.start_row),
        (f"gap {number(setup.gap or 0)}", setup.gap is not None),
        (f"seed {setup.seed}", setup.seed),
    )


def _that_apply(*choices: tuple[str, object]) -> list[str]:
    return [text for text, applies in choices if applies]
