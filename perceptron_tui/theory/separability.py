"""The verdict for any model: whether some weights of that model get every point right."""

import math
from dataclasses import replace

import numpy as np

from perceptron_tui.core import Kernel, Model, Need, numbered_columns, with_constant
from perceptron_tui.core.features import FeatureMap
from perceptron_tui.core.models.many_classes import Multiclass, OneVsRest
from perceptron_tui.core.models.space import Space
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.support import EPSILON, Floats
from perceptron_tui.theory.kernel_margin import decide_with_kernel
from perceptron_tui.theory.kesler import decide_multiclass
from perceptron_tui.theory.margin import Verdict, decide

_LADDER = ("none", "product", "quadratic", "poly:3")


def decide_for(
    model: Model, x: Floats, labels: Floats, bias: bool, kernel: Kernel | None
) -> Verdict:
    def decide_one(y: Floats, classes: int | None = None) -> Verdict:
        if kernel is not None:
            return decide_with_kernel(x, y, kernel, bias, classes)
        phi = with_constant(x, bias)
        return decide(y[:, None] * phi) if classes is None else decide_multiclass(phi, y, classes)

    if not isinstance(model, OneVsRest):
        return decide_one(labels, len(model.classes) if isinstance(model, Multiclass) else None)
    parts = []
    for k, y in enumerate(model.targets(labels).T):
        parts.append(replace(decide_one(y), against=k))
        if parts[-1].separable is False:
            return parts[-1]
    return next((part for part in parts if part.separable is None), None) or _together(parts)


def _together(parts: list[Verdict]) -> Verdict:
    """Combine the verdicts of separable classes, keeping the rows of the smallest margin."""
    heights = [part.heights for part in parts if part.heights is not None]
    return replace(
        min(parts, key=lambda part: part.margin or 0),
        margin_is_best=all(part.margin_is_best for part in parts),
        separator=np.concatenate([part.separator for part in parts]),
        heights=np.concatenate(heights) if heights else None,
        parts=tuple(parts),
    )


def shown_by(space: Space, state: Floats, labels: Floats, radius: float) -> Verdict | None:
    """Return a "separable" verdict if these weights get every point right despite rounding."""
    model, scores = space.model, space.scores(state)

    def proved(own: Floats, margins: Floats, part: slice) -> Verdict | None:
        length = size = space.length(own)
        heights = None
        if Need.WEIGHTS in space.unmet:
            size = space.rule.rate * float(np.abs(own).sum()) * radius
            heights = space.scores(own).T.ravel()[part] / (length or 1)
        least = float(margins.min()) - 4 * (len(state) + 2) * EPSILON * radius * size
        if not 0 < least < math.inf or not length:
            return None
        return Verdict(True, radius, least / length, False, own[part] / length, heights=heights)

    if not isinstance(model, OneVsRest):
        return proved(state, model.margin(scores, labels), np.s_[:])
    parts = []
    for k, margins in enumerate((model.targets(labels) * scores).T):
        part = np.s_[k * space.width : (k + 1) * space.width]
        own = np.zeros_like(state)
        own[part] = state[part]
        if (found := proved(own, margins, part)) is None:
            return None
        parts.append(found)
    return _together(parts)


def find_remedy(inputs: Floats, labels: Floats, bias: bool, in_use: str) -> str | None:
    """Find the simplest --features value, after the current one, that separates the data."""
    rows, dim = inputs.shape
    if in_use not in _LADDER or dim > 4 or rows > 200_000 or magnitude(inputs) > 1e30:
        return None
    for kind in _LADDER[_LADDER.index(in_use) + 1 :]:
        if kind == "product" and dim < 2:
            continue
        features = FeatureMap(numbered_columns(dim), kind, ())(inputs)
        if decide(labels[:, None] * with_constant(features, bias)).separable:
            return kind
    return None
