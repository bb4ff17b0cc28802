"""Builds the rule, model and initial weights for a setup, and rejects invalid combinations."""

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.errors import InputError, flag
from perceptron_tui.learn.kernels import Kernel
from perceptron_tui.learn.models.many_classes import Multiclass, OneVsRest
from perceptron_tui.learn.models.model import Model, TwoClasses
from perceptron_tui.learn.models.space import Space
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.notation import Notation
from perceptron_tui.learn.regression import least_squares
from perceptron_tui.learn.rules.catalogue import named_rule
from perceptron_tui.learn.rules.own import OwnRule
from perceptron_tui.learn.rules.rule import Rule
from perceptron_tui.options import values
from perceptron_tui.options.setup import Setup
from perceptron_tui.streams import Stream, uniforms
from perceptron_tui.text import count, listing


def model_for(setup: Setup, train: Dataset) -> Model:
    kind = OneVsRest if setup.one_vs_rest else Multiclass if train.multiclass else TwoClasses
    if setup.tie not in kind.ties:
        why = f"is for two classes. With many, use {listing(kind.ties, 'or')}"
        if setup.tie == "first":
            why = f"chooses among many classes. Add {flag('multiclass')}, or drop it"
        raise InputError(f"{flag('tie')} {setup.tie} {why}.")
    return kind(train.classes, setup.tie)


def rule_for(setup: Setup, model: Model) -> Rule:
    settings = setup.learning_rate, model.rule_tie, setup.update_margin
    if isinstance(setup.rule, str):
        rule = named_rule(setup.rule, *settings)
    else:
        rule = OwnRule(*settings, code=setup.rule)
    picks_mistakes = setup.order in ("misclassified", "first")
    for option, is_given in (
        ("batch", setup.batch),
        ("kernel", setup.kernel != "none"),
        ("order", picks_mistakes),
        ("rate", setup.rate),
        ("update_margin", setup.update_margin),
    ):
        if is_given and option in rule.refuses:
            what = f"{flag(option)} {setup.order}" if option == "order" else flag(option)
            title = rule.title[0].upper() + rule.title[1:]
            raise InputError(f"{title} {rule.refuses[option]}. Drop {what}.")
    if setup.batch and setup.kernel != "none":
        raise InputError(
            f"A batch has no dual form here. Drop {flag('batch')} or {flag('kernel')}."
        )
    if Need.LOSS in rule.meets and isinstance(model, Multiclass):
        raise InputError(
            f"The delta rule takes two classes at a time. Use {flag('one_vs_rest')} for many."
        )
    return rule


def kernel_for(setup: Setup) -> Kernel | None:
    if setup.kernel in ("none", "linear"):  # the linear kernel uses ordinary weights
        return None
    coef0 = 1.0 if setup.coef0 is None else setup.coef0
    return Kernel(setup.kernel, setup.degree or 2, setup.gamma or 1.0, coef0)


def first_state(setup: Setup, space: Space, labels: Floats, notation: Notation) -> Floats:
    model, rule = space.model, space.rule
    vectors, weights = len(model.vector_names), space.width
    if setup.init == "zero":
        if not isinstance(rule, OwnRule):
            return np.zeros(vectors * weights)
        return np.resize(
            rule.code.first_weights((*model.shape_for_users, weights)), vectors * weights
        )
    if setup.start_kind == "random":
        low, high = values.random_range(setup.init)
        return low + (high - low) * uniforms(setup.seed, Stream.START, 0, vectors * weights)
    if setup.init == "regression":
        return least_squares(space.features, model.targets(labels), space.bias)
    rows = [[float(part) for part in row.split(",")] for row in setup.init.split(";")]
    if len(rows) != vectors:
        raise InputError(
            f"{flag('init')} has {count(len(rows), 'row')}, and this setup needs {vectors}"
            f"{': one for each class, with ; between them' if vectors > 1 else ''}."
        )
    extra = f"the {notation.noun}"
    for row in rows:
        if len(row) != weights:
            raise InputError(
                f"{flag('init')} has {count(len(row), 'number')}, and this setup needs {weights}: "
                f"{', then '.join(notation.arranged(['one for each feature'], extra))}."
            )
    return notation.read(np.ravel(rows))
