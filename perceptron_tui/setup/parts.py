"""Chooses the core's parts for a setup, and refuses those that do not go together."""

import re
from typing import Any

import numpy as np

from perceptron_tui.core import (
    NEVER,
    Kernel,
    Limits,
    Model,
    Need,
    Rule,
    Scaling,
    is_sparse,
    least_squares,
)
from perceptron_tui.core.models.many_classes import Multiclass, OneVsRest
from perceptron_tui.core.models.model import TwoClasses
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.models.space import Space
from perceptron_tui.core.models.sparse import Sparse
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.rules.catalogue import RULES, tried
from perceptron_tui.core.rules.own import OwnRule
from perceptron_tui.core.training import DEFAULT_EPOCHS
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup import values
from perceptron_tui.setup.options import RULE_OPTIONS, Setup
from perceptron_tui.support import Bools, Floats, InputError, count, flag, listing, quoted
from perceptron_tui.support.streams import Stream, uniforms


def model_for(setup: Setup, train: Dataset) -> Model:
    kind = OneVsRest if setup.one_vs_rest else Multiclass if train.multiclass else TwoClasses
    if setup.tie not in kind.ties:
        why = f"is for two classes. With many, use {listing(kind.ties, 'or')}"
        if setup.tie == "first":
            why = f"chooses among many classes. Add {flag('multiclass')}, or drop it"
        raise InputError(f"{flag('tie')} {setup.tie} {why}.")
    return kind(train.classes, setup.tie)


def rule_for(setup: Setup, model: Model) -> Rule:
    settings: dict[str, Any] = {"rate": setup.learning_rate, "tie": model.rule_tie}
    own = {name: getattr(setup, name) for name in RULE_OPTIONS if getattr(setup, name)}
    if isinstance(setup.rule, str):
        kind = RULES[setup.rule]
        rule = tried(kind(**settings, **{k: v for k, v in own.items() if hasattr(kind, k)}))
    else:
        if setup.fixed_bias:
            raise InputError(f"Your rule decides what the bias does. Drop {flag('fixed_bias')}.")
        rule = OwnRule(**settings, code=setup.rule)
    refuses = rule.refuses | {
        k: f"has no {k.replace('_', ' ')}" for k in own if k not in vars(rule)
    }
    for option, is_given in (
        ("batch", setup.batch),
        ("kernel", setup.kernel != "none"),
        ("order", setup.order in ("misclassified", "first")),
        ("rate", setup.rate),
        *own.items(),
    ):
        if is_given and option in refuses:
            what = f"{flag(option)} {setup.order}" if option == "order" else flag(option)
            title = rule.title[0].upper() + rule.title[1:]
            raise InputError(f"{title} {refuses[option]}. Drop {what}.")
    if setup.batch and setup.kernel != "none":
        raise InputError(
            f"A batch has no dual form here. Drop {flag('batch')} or {flag('kernel')}."
        )
    if Need.LOSS in rule.meets and isinstance(model, Multiclass):
        raise InputError(
            f"The delta rule takes two classes at a time. Use {flag('one_vs_rest')} for many."
        )
    return rule


def space_for(
    features: Floats, setup: Setup, model: Model, rule: Rule, kernel: Kernel | None
) -> Space:
    bias = not setup.no_bias
    if setup.fixed_bias:
        from perceptron_tui.core.models.fixed_bias import FixedBias

        return FixedBias(features, bias, model, rule)
    if kernel is not None:
        from perceptron_tui.core.models.dual import Dual, SparseDual

        return (SparseDual if is_sparse(features) else Dual)(features, bias, model, rule, kernel)
    return (Sparse if is_sparse(features) else Primal)(features, bias, model, rule)


def limits_for(setup: Setup, rows: int) -> Limits:
    epochs = setup.max_epochs
    if epochs is None and setup.max_steps is None and setup.max_updates is None:
        epochs = DEFAULT_EPOCHS
    steps = NEVER if setup.max_steps is None else setup.max_steps
    return Limits(
        min(steps, NEVER if epochs is None else epochs * rows),
        NEVER if setup.max_updates is None else setup.max_updates,
    )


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


def scaling_for(setup: Setup, train: Dataset) -> Scaling | None:
    if setup.standardize:
        scaling = Scaling.to_z_scores(train.points)
    elif setup.scale == "range":
        scaling = Scaling.to_range(train.points)
    elif setup.scale is not None:
        scaling = Scaling.by_divisor(train.points, float(setup.scale))
    else:
        return None
    if setup.scale_columns is None:
        return scaling
    return scaling.only_for(_chosen_inputs(train, setup.scale_columns))


def _chosen_inputs(train: Dataset, text: str) -> Bools:
    """Numbers count the file's columns, as in --columns. A category chooses all its inputs."""
    names, numbers = list(train.columns), list(range(1, train.dim + 1))
    headers = names
    if train.layout is not None:
        fields = [one for one in train.layout.inputs for _ in range(one.width)]
        if train.bag is not None and train.layout.text is not None:
            words = len(train.bag.terms)
            fields = [train.layout.text] * words + fields
            names[:words] = ["the text"] * words  # a word may be spelled like a column's name
        if len(fields) == train.dim:  # the editor can replace the points by others
            headers = [one.header or name for one, name in zip(fields, names)]
            numbers = [one.number or 0 for one in fields]
    chosen = np.zeros(train.dim, bool)
    for part in [text] if text in (*names, *headers) else map(str.strip, text.split(",")):
        found = [part.casefold() in (a.casefold(), b.casefold()) for a, b in zip(names, headers)]
        if not any(found) and (span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            found = [max(int(span[1]), 1) <= n <= int(span[2] or span[1]) for n in numbers]
        if not any(found):
            inputs = dict.fromkeys(f"{n or '?'} ({name})" for n, name in zip(numbers, headers))
            raise InputError(
                f"{flag('scale_columns')} names {quoted(part)}, which is not an input. "
                f"The inputs are the columns {listing(inputs, most=8)}."
            )
        chosen |= found
    return chosen
