"""Which verdicts earn a pass, both from `check` and in a gradebook."""

from collections.abc import Iterable

from perceptron_tui.diagnose.hypothesis import BUGS, CONVENTIONS
from perceptron_tui.errors import InputError, flag
from perceptron_tui.text import listing, quoted

DEFAULT_ALLOWED = ("tie", "bias-first", "negated-bias")


def allowed_causes(names: str | Iterable[str]) -> frozenset[str]:
    """The conventions that a marker accepts. In one text, commas or spaces separate them."""
    given = names.replace(",", " ").split() if isinstance(names, str) else list(names)
    if given == ["none"]:
        return frozenset()
    known = list(dict.fromkeys(CONVENTIONS.values()))
    for name in given:
        if name not in known:
            what = "is a bug, and a bug never passes" if name in BUGS.values() else "is no cause"
            raise InputError(
                f"{quoted(str(name))} {what}. {flag('allow')} takes none, "
                f"or any of {listing(known, most=len(known))}."
            )
    return frozenset(given)


def passes(verdict: str, causes: Iterable[str], allowed: frozenset[str]) -> bool:
    return verdict == "match" or (verdict == "convention" and allowed.issuperset(causes))
