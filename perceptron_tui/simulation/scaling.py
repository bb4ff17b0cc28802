"""The scaling that a setup asks for, and the inputs that it applies to."""

import re

import numpy as np

from perceptron_tui.arrays import Bools
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.tables.categories import inputs_of
from perceptron_tui.errors import InputError, flag
from perceptron_tui.learn.features import Scaling
from perceptron_tui.options.setup import Setup
from perceptron_tui.text import listing, quoted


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
        fields = [one for one in train.layout.inputs for _ in range(inputs_of(one.categories))]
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
