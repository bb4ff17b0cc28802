"""Watch a perceptron learn. The names in `__all__` are the whole public Python API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perceptron_tui.estimator import Perceptron
    from perceptron_tui.marking.checking import check

__version__ = "2.0.0"
__all__ = ["Perceptron", "__version__", "check"]


def __getattr__(name: str) -> object:
    # Loaded late, so that the command line can limit BLAS's threads before numpy starts.
    if name == "Perceptron":
        from perceptron_tui.estimator import Perceptron

        return Perceptron
    if name == "check":
        from perceptron_tui.marking.checking import check

        return check
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
