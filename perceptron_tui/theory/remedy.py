"""Looks for added features that make inseparable data separable."""

from perceptron_tui.arrays import Floats
from perceptron_tui.data.dataset import numbered_columns
from perceptron_tui.learn.features import FeatureMap
from perceptron_tui.learn.vectors import magnitude, with_constant
from perceptron_tui.theory.margin import decide

_LADDER = ("none", "product", "quadratic", "poly:3")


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
