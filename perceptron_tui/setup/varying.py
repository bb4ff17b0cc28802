"""Several setups on the same data: every combination of some options' values."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from perceptron_tui.setup.arguments import option_value
from perceptron_tui.setup.opening import change_setup, open_data
from perceptron_tui.setup.options import OPTIONS
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, Work, flag, printable, quoted, suggestion
from perceptron_tui.support.limits import MAX_CELLS

MAX_RUNS = 200
Settings = dict[str, str]  # each varied name, with its value as it was typed


class Variant(NamedTuple):
    settings: Settings
    problem: Problem


def describe(settings: Settings) -> str:
    return printable(", ".join(f"{name}={value}" for name, value in settings.items()))


def combinations(varied: Sequence[str], given: Mapping[str, Any]) -> list[Settings]:
    """Each of `varied` is like rate=1,0.5. The first varies slowest."""
    values: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = text.removeprefix("--").partition("=")
        if _option(name) not in OPTIONS:
            hint = suggestion(name, [flag(option)[2:] for option in OPTIONS], 0.8)
            raise InputError(f"--vary takes an option, and {quoted(name)} is none.{hint}")
        if _option(name) in (*given, *map(_option, values)):
            raise InputError(
                f"{flag(_option(name))} is given twice. List its values in one --vary."
            )
        values[name] = [value.strip() for value in listed.split("|" if "|" in listed else ",")]
        if "" in values[name]:
            raise InputError(f"--vary {name} needs values, as in {name}=A,B. None may be empty.")
    if (runs := math.prod(map(len, values.values()))) > MAX_RUNS:
        raise InputError(f"That is {runs:,} runs, and the limit is {MAX_RUNS}. Use fewer values.")
    return [dict(zip(values, chosen)) for chosen in product(*values.values())]


def variants(
    data: str, given: Mapping[str, Any], all_settings: list[Settings]
) -> Work[list[Variant]]:
    """All are made before any is trained. Each loads only what differs from the one before."""
    made: list[Variant] = []
    for settings in all_settings:
        try:
            texts = {_option(name): _text(_option(name), v) for name, v in settings.items()}
            if made:
                last = made[-1].problem
                cursor = change_setup(last, last.setup.with_texts(texts))
            else:
                cursor = open_data(data, {**given, **texts})
        except InputError as error:
            raise InputError(f"With {describe(settings)}: {error}") from None
        made.append(Variant(settings, cursor.run.problem))
        copies = {id(one.problem.features): one.problem.features.size for one in made}
        if sum(copies.values()) > 3 * MAX_CELLS:
            raise InputError("These runs need too many copies of the points. Use fewer values.")
        yield len(made) / len(all_settings)
    return made


def _option(name: str) -> str:
    return name.replace("-", "_")


def _text(option: str, value: str) -> Any:
    if value == "default":
        return None
    if OPTIONS[option].parse is not None:
        return option_value(option, value)
    if value not in ("no", "yes"):
        raise InputError(f"{flag(option)} is a switch. Its values are no and yes.")
    return value == "yes"
