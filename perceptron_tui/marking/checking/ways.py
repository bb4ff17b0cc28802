"""Names do not say in what form code wants its data, so there are several ways to call it."""

import re
from itertools import product
from typing import NamedTuple

from perceptron_tui.marking.checking.names import ARGUMENTS, LABELS, fits
from perceptron_tui.marking.checking.signatures import Signatures

# Each guess gives the Python for some arguments. A report shows the same text that is run.
_FORMS = {
    "": {},
    "it takes lists": {"X": "X.tolist()", "y": "y.tolist()", "w": "w.tolist()"},
    "y is a column": {"y": "y[:, None]"},
    "y and w are columns": {"y": "y[:, None]", "w": "w[:, None]"},
    "X has a column for each point": {"X": "X.T"},
    "X has a column for each point, and w is a column": {"X": "X.T", "w": "w[:, None]"},
    "X and y have a column for each point": {"X": "X.T", "y": "y[None]"},
    "X and y have a column for each point, and w is a column": {
        "X": "X.T",
        "y": "y[None]",
        "w": "w[:, None]",
    },
    "it takes matrices": {"X": "np.asmatrix(X)", "y": "np.asmatrix(y).T"},
    "it takes pandas tables": {"X": "pd.DataFrame(X)", "y": "pd.Series(y)"},
    "it takes a sparse matrix": {"X": "sparse.csr_matrix(X)"},
    "it takes tensors": {name: f"torch.Tensor({name})" for name in "Xyw"},
    "it takes tensors, and y and w are columns": {"X": "torch.Tensor(X)"}
    | {name: f"torch.Tensor({name}[:, None])" for name in "yw"},
}
_TABLES = {
    "it takes rows that end with their labels": "np.c_[X, y]",
    "it takes lists that end with their labels": "np.c_[X, y].tolist()",
    "it takes pairs of a point and a label": "list(zip(X, y))",
    "it takes pairs of a list and a label": "list(zip(X.tolist(), y.tolist()))",
    "it takes the points and the labels as one pair": "(X, y)",
    "it takes pairs of a label and a point": "list(zip(y, X))",
    "it takes rows that start with their labels": "np.c_[y, X]",
    "it takes a matrix whose rows end with their labels": "np.asmatrix(np.c_[X, y])",
    "it takes a pandas table": "pd.DataFrame(np.c_[X, y])",
}
# These are tried only on code that uses one of their names. A matrix would turn * into @.
_RARE_FORMS = {
    "pd.": {"iloc", "loc", "values", "to_numpy", "iterrows", "columns"},
    "sparse.": {"toarray", "todense", "getrow"},
    "torch.": {"torch"},
    "asmatrix": {"mat", "matrix", "asmatrix", "A", "A1", "getA"},
}
LIBRARIES = {"pd": "pandas", "sparse": "scipy.sparse", "torch": "torch"}
_BIASES = {"": "column", "w includes the bias": "in w", "w does not include the bias": "apart"}
_COUNTS = {"steps": "epochs * len(y)", "limit": "10_000"}
_CONSTANTS = {"zero": "0", "counter": "0", "one": "1", "text": '"mine"', "no": "False"}
_BY_ROW, _AT_ONCE = "it takes a row at a time", "it takes every row at once"
_BACKWARDS = "list(range(len(y)))[::-1]"
_VARYING = "epochs", "rate", "inputs", "rows", "seed", "shuffle"


class Way(NamedTuple):
    guesses: list[str]
    shown_by_running: set[str]  # guesses about the form of the data, where others raise errors
    written: dict[str, str]  # an argument's Python, by its role, if that is more than the role
    unit: str  # a call goes through a "row", an "epoch", or a "run"; see also _COUNTS
    bias: str  # where it is, for code that takes w and no b: for a "column" of ones, or not
    invents_a_value: bool  # for an argument that no name explains


def ways_to_call(code: Signatures) -> list[Way]:
    """The likeliest is first."""
    biases = _BIASES if code.takes("w") and not code.takes("b") else {"": "column"}
    choices = _made_up(code), biases, _units(code), _forms(code)
    ways, shown = [], {*_FORMS, *_BIASES, _BY_ROW, _AT_ONCE}
    shown |= {guess for guess in _TABLES if "pair" in guess}
    if code.uses.takes_a_last_column():
        shown |= {guess for guess, table in _TABLES.items() if "np.c_[X, y]" in table}
    for chosen in product(*(choice.items() for choice in choices)):
        guesses, (made_up, bias, unit, form) = zip(*chosen)
        counted = {"epochs": _COUNTS[unit]} if unit in _COUNTS else {}
        written = _CONSTANTS | _with_other_orders(form | made_up) | counted
        invents = bool(made_up) or form.get("y") in _candidates(code).values()
        ways.append(Way([*filter(None, guesses)], shown, written, unit, bias, invents))
    return ways


def _with_other_orders(written: dict[str, str]) -> dict[str, str]:
    """Code that mixes up its test set and its data, or a row and its place, then shows it."""

    def on(rows: str, role: str) -> str:
        return re.sub(r"\b[Xy]\b", lambda data: rows.format(data[0]), written.get(role, role))

    tests = {"test X": "table" if "table" in written else "X", "test y": "y"}
    changed = {test: on("np.r_[{0}[::-1], {0}[:1]]", role) for test, role in tests.items()}
    if _BACKWARDS in written.values():
        data = (role for role in ("X", "y", "table") if written.get(role) != _BACKWARDS)
        changed |= {role: on("{}[::-1]", role) for role in data}
    return written | changed


def _forms(code: Signatures) -> dict[str, dict[str, str]]:
    points, labels, forms = code.takes("X") or "", code.takes("y") or "", _FORMS
    if code.takes("table"):
        forms = {guess: {"table": table} for guess, table in _TABLES.items()}
    elif not (fits(f"{LABELS}|[dt]", labels) or code.uses.are_read_together(points, labels)):
        holds = f"{labels} holds the labels"
        forms = {f"{guess}, and {holds}" if guess else holds: form for guess, form in forms.items()}
        for meaning, value in _candidates(code).items():
            for guess, table in _TABLES.items():
                forms[f"{guess}, and {labels} is {meaning}"] = {"X": table, "y": value}
    unused = [form for form, names in _RARE_FORMS.items() if not names & code.names_used]
    return {g: form for g, form in forms.items() if not any(u in str(form) for u in unused)}


def _made_up(code: Signatures) -> dict[str, dict[str, str]]:
    """Values for an argument that must be given, and that no name explains."""
    if name := code.takes("unknown"):
        values = _candidates(code)
        return {f"{name} is {meaning}": {"unknown": values[meaning]} for meaning in values}
    if name := code.takes("zero"):  # an argument called bias can also be the constant input
        return {f"{name} can be {value}": {"zero": value} for value in ("0", "1", "-1")}
    return {"": {}}


def _candidates(code: Signatures) -> dict[str, str]:
    values = {} if code.takes("rate") else {"the learning rate": "rate"}
    values |= {"0": "0", "the number of rows": "rows", "the number of inputs": "inputs"}
    return values | {"a list of the rows' numbers": _BACKWARDS}


def _units(code: Signatures) -> dict[str, str]:
    if count := code.takes("epochs"):
        units = {"": "run", f"{count} counts single steps": "steps"}
        if not fits(ARGUMENTS["epochs"][0], count) and code.uses.limits_updates(count):
            units[f"{count} limits the updates"] = "limit"
        return units
    if code.unit == "row":
        guess = "" if fits(".*(step|update|rule).*", code.name) else _BY_ROW
        return {guess: "row", _AT_ONCE: "run"}
    if (code.method or code.takes("w")) and "y" in code.roles[-1].values():
        return {"": code.unit, _BY_ROW: "row"}
    return {"": code.unit}


def call_as_text(code: Signatures, way: Way) -> str:
    """It has braces around what varies from call to call."""

    def arguments(stage: int) -> str:
        words: list[str] = []
        for place, p in enumerate(code.stages[stage]):
            if not (role := code.roles[stage].get(p.name)):
                continue
            value = way.written.get(role, role)
            value = re.sub(f"^({'|'.join(_VARYING)})", r"{\1}", value)
            value = value.replace("X", "x") if way.unit == "row" else value
            is_plain = role in ("X", "y", "table", "w", "b", *["epochs"] * (not code.is_a_class))
            in_turn = place == len(words) and p.kind != p.KEYWORD_ONLY and "=" not in "".join(words)
            words.append(value if is_plain and in_turn else f"{p.name}={value}")
        return f"({', '.join(words)})"

    return code.name + arguments(0) + (f".{code.method}{arguments(1)}" if code.method else "")
