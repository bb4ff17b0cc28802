"""The perceptron itself: it takes arrays, and gives frames. Start with rules/perceptron.py."""

from perceptron_tui.core.features import Kernel, Scaling, numbered_columns
from perceptron_tui.core.models.model import NO_CLASS, Model
from perceptron_tui.core.models.space import LinearSpace, Terms
from perceptron_tui.core.needs import Need
from perceptron_tui.core.points import is_sparse, sparse_points
from perceptron_tui.core.rules.rule import TIES, Rule
from perceptron_tui.core.training import NEVER, Limits
from perceptron_tui.core.vectors import least_squares, with_constant
from perceptron_tui.core.working import Change, Working, update_steps

__all__ = [
    "NEVER",
    "NO_CLASS",
    "TIES",
    "Change",
    "Kernel",
    "Limits",
    "LinearSpace",
    "Model",
    "Need",
    "Rule",
    "Scaling",
    "Terms",
    "Working",
    "is_sparse",
    "least_squares",
    "numbered_columns",
    "sparse_points",
    "update_steps",
    "with_constant",
]
