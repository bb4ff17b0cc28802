"""Numbers as the screen writes them: exactly where that is short, and marked ≈ where not."""

import math
from collections.abc import Iterable, Sequence

from perceptron_tui.support import Floats

MAX_TERMS = 4  # three features and the bias


def is_short(value: float) -> bool:
    """Whether four decimals show the value in full, but for the last bits of a float."""
    short = round(value, 4)
    return (
        abs(value) < 1e9
        and math.isclose(value, short, rel_tol=1e-11)
        and (len(f"{abs(short):.4f}".rstrip("0")) <= 8 or short == int(short))
    )


def number(value: float) -> str:
    value = float(value) + 0.0
    if is_short(value):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    if not 1e-3 <= abs(value) < 1e9:
        return _scientific(value, 3)
    return f"{value:.{max(3 - math.floor(math.log10(abs(value))), 0)}f}"


def _scientific(value: float, digits: int) -> str:
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}" if exponent else mantissa


def rounded(value: float) -> str:
    return number(value) if is_short(value) else f"≈{number(value)}"


def equals(*values: float) -> str:
    return "=" if all(is_short(float(value)) for value in values) else "≈"


def stated(name: str, value: float) -> str:
    return f"{name} {equals(value)} {large(value) if abs(value) >= 1e4 else number(value)}"


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def signed(label: float) -> str:
    return "+1" if label > 0 else "-1"


def large(value: float) -> str:
    return f"{value:,.0f}" if abs(value) < 1e9 else _scientific(value, 3)


def amount(value: float) -> str:
    """For a sentence. A bound of 85.996 allows 85 updates, so it never rounds up to 86."""
    if abs(value) >= 1000:
        return large(math.trunc(value))
    text = number(value)
    if value > 1 and not is_short(value) and float(text) >= math.ceil(value):
        scale = 10 ** len(text.partition(".")[2])
        return number(math.floor(value * scale) / scale)
    return text


def at_most(bound: float) -> str:
    """A bound on a count, which is whole."""
    return large(math.floor(bound))


def compact(value: float) -> str:
    """For an axis: 0.5, 20, 5k, 2M, 1e12."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e3 * size and value % (size / 10) == 0:
            return f"{value / size:g}{suffix}"
    if value and not 1e-3 <= abs(value) < 1e7:
        return _scientific(value, 4)
    return f"{value + 0.0:.7g}"


def percent(share: float) -> str:
    """Never 100% or 0% unless it is."""
    for decimals in range(1, 7):
        text = f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".")
        if share in (0, 1) or text not in ("0", "100"):
            break
    return text + "%"


def abridged(parts: Sequence[str], most: int = MAX_TERMS) -> list[str]:
    """The first parts, "…" and the last."""
    return list(parts) if len(parts) <= most else [*parts[: most - 2], "…", parts[-1]]


def vector(values: Iterable[float], most: int = MAX_TERMS) -> str:
    values = list(values)
    if len(values) > most + 1:  # spares formatting thousands of numbers that are not shown
        values = [*values[:most], values[-1]]
    return f"({', '.join(abridged([number(value) for value in values], most))})"


def shown_terms(count: int, most: int = MAX_TERMS) -> list[int]:
    """Enough places to write a vector of this length, in full or abridged."""
    return list(range(count)) if count <= most else [*range(most), count - 1]


def sum_of_vectors(
    before: Floats, factors: Sequence[float], x: Floats, after: Floats, most: int = MAX_TERMS
) -> str:
    """before + factors·x = after, with the factors' sign in front and any that are 1 left out."""
    sign = "-" if math.prod(factors) < 0 else "+"
    times = "".join(f"{number(abs(size))}·" for size in factors if abs(size) != 1)
    shown = (values[j] for values in (before, x, after) for j in shown_terms(len(x), most))
    result = f"{equals(*factors, *shown)} {vector(after, most)}"
    return f"{vector(before, most)} {sign} {times}{vector(x, most)} {result}"


def just_below(limit: float) -> str:
    """Two figures that are under the limit, to be typed."""
    unit = 10.0 ** (math.floor(math.log10(limit)) - 1)
    return f"{(math.ceil(limit / unit * (1 - 1e-9)) - 1) * unit:.2g}"


def nice_ceiling(value: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... so that an axis seldom moves."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power >= value * (1 - 1e-12))


def nice_ticks(low: float, high: float, most: int) -> list[float]:
    step = nice_ceiling((high - low) / max(most, 1))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)]
