"""A run's settings, in a few words each."""

import re
from typing import NamedTuple

from perceptron_tui.core.rules.perceptron import PerceptronRule
from perceptron_tui.render.numbers import number
from perceptron_tui.setup.options import OPTIONS, RULE_OPTIONS, Setup
from perceptron_tui.setup.problem import Problem
from perceptron_tui.setup.source import changed_settings
from perceptron_tui.support import count

_ORDERS = {
    "cyclic": "in order",
    "shuffle-once": "shuffled once",
    "shuffle": "shuffled",
    "random": "random order",
    "misclassified": "any mistake",
    "first": "first mistake",
}
_ALWAYS_SHOWN = (
    *("rate", "order", "order_file", "batch", "one_vs_rest", "test_fraction"),
    *("standardize", "scale", "features", "add_feature", "kernel"),
)
_NO_FEATURES = ["features: none", "plain"]
_ADVICE = re.compile(r"(?<=\. )((?:If|To|For)\b[^.]*?), (?:add|use|choose)[\w ]* --([\w-]+).*$")
_IN_THE_COLUMNS_DIALOG = ("label", "columns", "one-hot")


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
    choices: list[tuple[str, object]] = [
        (problem.scaling.name if problem.scaling else "", problem.scaling),
        ("with x1·x2" if setup.features == "product" else setup.features, setup.features != "none"),
        (count(len(setup.add_feature), "formula"), setup.add_feature),
        (f"{setup.kernel} kernel", setup.kernel != "none"),
    ]
    return [text for text, applies in choices if applies]


def _choices(problem: Problem) -> dict[str, str]:
    """A word or two for each choice that is not the default."""
    setup, rule = problem.setup, problem.rule.title
    order = "listed order" if problem.source.order_rows is not None else setup.order
    choices: dict[str, tuple[str, object]] = {
        "classes": (f"{len(problem.train.classes)} classes", problem.train.multiclass),
        "one_vs_rest": ("one against the rest", setup.one_vs_rest),
        "rule": (rule.removeprefix("the "), rule != PerceptronRule.title),
        "batch": ("batch", setup.batch),
        "seed": (f"seed {setup.seed}", setup.seed),
        "gap": (f"gap {number(setup.gap or 0)}", setup.gap is not None),
        **{feature: (feature, True) for feature in extra_features(problem)},
        "order": (order, order != "cyclic" or not setup.batch),
        "start_row": (f"from row {setup.start_row}", setup.start_row),
        "tie": (f"tie {setup.tie}", setup.tie != "mistake"),
        "rate": (f"η = {number(setup.learning_rate)}", setup.learning_rate != 1),
        **{
            name: (f"{name.replace('_', ' ')} {number(getattr(setup, name))}", getattr(setup, name))
            for name in RULE_OPTIONS
        },
        "arithmetic": ("floating point", setup.arithmetic == "float"),
        "init": (f"{setup.start_kind} start", setup.init != "zero"),
        "no_bias": (f"no {problem.notation.noun}", setup.no_bias),
        "fixed_bias": (f"fixed {problem.notation.noun}", setup.fixed_bias),
        "patience": (f"patience {problem.patience}", problem.patience),
    }
    return {name: text for name, (text, applies) in choices.items() if applies}


def describe_setup(problem: Problem) -> list[str]:
    return [count(len(problem), "point"), *_choices(problem).values()]


def other_settings(problem: Problem) -> list[str]:
    """Every setting that is not at its default, and that `main_settings` leaves out."""
    setup, choices = problem.setup, _choices(problem)
    names = [name for name in changed_settings(problem) if name not in _ALWAYS_SHOWN]
    names += [name for name in ("gap", "seed") if name in choices and name not in names]
    return [choices.get(name) or _in_words(setup, name) for name in names]


def differences(one: Setup, other: Setup) -> str:
    """The settings of `one` that `other` does not share."""
    return ", ".join(_in_words(one, name) for name in one.texts(other) if name != "multiclass")


def _in_words(setup: Setup, name: str) -> str:
    label, value = name.replace("_", " "), OPTIONS[name].write(getattr(setup, name))
    if name == "order":
        return _ORDERS[setup.order]
    if name == "rate":
        return f"rate {number(setup.learning_rate)}"
    if value is True:
        return label
    if not value or value == "none":
        return f"with{label[2:]}" if label.startswith("no ") else f"no {label}"
    return f"{label} {'; '.join(value) if isinstance(value, list) else value}"


def with_keys(note: str) -> str:
    def advice(found: re.Match[str]) -> str:
        if found[2] in _IN_THE_COLUMNS_DIALOG:
            return f'{found[1]}, press d, then "Label and columns".'
        return f"{found[1]}, press o and set {found[2]}."

    return _ADVICE.sub(advice, note)
