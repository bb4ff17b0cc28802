"""A way to call someone's code, what it takes on trust, and the ways that differ in one choice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perceptron_tui.marking.checking.names import ARGUMENTS, EXTRAS, fits
from perceptron_tui.marking.checking.signatures import Signatures, argument_with, is_required

Roles = list[dict[str, str]]  # of the arguments, by name, for each stage

_BACKWARDS = "list(range(len(y)))[::-1]"
_STEPS, _NO_LIMIT = "epochs * len(y)", "10_000"
_KINDS = {
    "{}": "",
    "{}.tolist()": "is a list",
    "{}[:, None]": "is a column",
    "{}[None]": "is a row",
    "(1.0 * {}).tolist()": "is a list of floats",
    "{}[:, None].tolist()": "is a list of lists",
    "np.asmatrix({}).T": "is a matrix",
    "pd.Series({})": "is a pandas column",
    "torch.Tensor({})": "is a tensor",
    "torch.Tensor({}[:, None])": "is a tensor of one column",
}
# The Python for an argument of each role, the usual one first. A report shows what was run.
_FORMS = {
    "X": {
        "X": "",
        "X.tolist()": "is a list",
        "X.T": "has a column for each point",
        "X[..., None]": "holds columns",
        "np.asmatrix(X)": "is a matrix",
        "pd.DataFrame(X)": "is a pandas table",
        "sparse.csr_matrix(X)": "is a sparse matrix",
        "torch.Tensor(X)": "is a tensor",
    },
    "y": {form.format("y"): guess for form, guess in _KINDS.items()},
    "w": {form.format("w"): guess for form, guess in _KINDS.items()},
    "table": {
        "np.c_[X, y]": "has rows that end with their labels",
        "np.c_[X, y].tolist()": "has lists that end with their labels",
        "list(zip(X, y))": "has pairs of a point and a label",
        "list(zip(X.tolist(), y.tolist()))": "has pairs of a list and a label",
        "(X, y)": "is the points and the labels as one pair",
        "(X, y[:, None])": "is the points and a column of labels as one pair",
        "list(zip(y, X))": "has pairs of a label and a point",
        "np.c_[y, X]": "has rows that start with their labels",
        "np.asmatrix(np.c_[X, y])": "is a matrix whose rows end with their labels",
        "pd.DataFrame(np.c_[X, y])": "is a pandas table",
    },
    "epochs": {"epochs": "", _STEPS: "counts single steps", _NO_LIMIT: "limits the updates"},
    "inputs": {"inputs": "", "inputs + 1": "counts the bias", "inputs - 1": "leaves out an input"},
    "zero": {"0": "", "1": "can be 1", "-1": "can be -1"},  # a bias can be the constant input
}
_CONSTANTS = {
    "counter": "0", "one": "1", "text": '"mine"', "no": "False", "empty": "[]",
    "order": _BACKWARDS, "second": "X[:, 1]", "classes": "labels",
}  # fmt: skip
# These are tried only on code that uses one of their names. A matrix would turn * into @.
_RARE_FORMS = {
    "pd.": {"iloc", "loc", "values", "to_numpy", "iterrows", "columns", "sample", "drop"},
    "sparse.": {"toarray", "todense", "getrow"},
    "torch.": {"torch"},
    "asmatrix": {"mat", "matrix", "asmatrix", "A", "A1", "getA"},
}
LIBRARIES = {"pd": "pandas", "sparse": "scipy.sparse", "torch": "torch"}
# What an argument may be, if its name does not tell. A 1 is missing, as it could hide a rate.
_MEANINGS = {
    "rate": "is the learning rate",
    "epochs": "is the number of epochs",
    "zero": "can be 0",
    "inputs": "is the number of inputs",
    "rows": "is the number of rows",
    "order": "is a list of the rows' numbers",
    "y": "holds the labels",
    "X": "holds the points",
    "second": "holds the second input",
    "w": "holds the first weights",
    "b": "holds the first bias",
    "activation": "is a step function",
    "classes": "lists the two labels",
    "empty": "can be an empty list",
    "no": "can be False",
}
_DATA = "X", "y", "table", "second"
_SINGLE = *_DATA, "w", "b", "rate", "epochs"  # no two arguments are guessed to be one of these
_CONSTANT_ROLES = "zero", "no", "empty"
_INVENTED = *_CONSTANT_ROLES, "rate", "inputs", "rows", "order", "classes"
_BIASES = {"column": "", "in w": "includes the bias", "apart": "does not include the bias"}
_VARYING = "epochs", "rate", "inputs", "rows", "seed", "shuffle"


class Way(NamedTuple):
    """It is sent as JSON."""

    roles: Roles
    forms: dict[str, str]  # by role, if not the usual one
    unit: str  # a call goes through a "row", an "epoch", or a whole "run"
    bias: str  # where it is, for code that takes w and no b: for a "column" of ones, or not
    place: list[str]  # of the weights and any bias, if no name tells

    def takes(self, role: str) -> str:
        return argument_with(self.roles, role)

    def form(self, role: str) -> str:
        return self.forms.get(role) or next(iter(_FORMS.get(role, [_CONSTANTS.get(role, role)])))

    def python(self, role: str) -> str:
        """Code that mixes up its test set and its data, or a row and its place, shows it."""
        rows = "{0}[::-1]" if role in _DATA and self.takes("order") else "{0}"
        if role == "X" and self.takes("second"):
            return "X[:, 0]"
        if role.startswith("test "):
            rows = "np.r_[{0}[::-1], {0}[:1]]"
            role = "table" if role == "test X" and self.takes("table") else role[-1]
        return re.sub(r"\b[Xy]\b", lambda data: rows.format(data[0]), self.form(role))


def likeliest_way(code: Signatures) -> Way:
    return Way(code.roles, {}, code.unit, "column", [])


def in_other_forms(code: Signatures, way: Way) -> list[Way]:
    """Those that differ in the form of the data or of the first weights."""
    return _with_other_forms(code, way, "X", "y", "w", "table")


def with_other_meanings(code: Signatures, way: Way) -> Iterator[Way]:
    """Those that differ in what one argument means, or in how much one call does."""
    is_named = fits(EXTRAS["zero"], way.takes("zero"))  # or as a rate, -1 could hide a fault
    yield from _with_other_forms(code, way, "epochs", "inputs", *["zero"] * is_named)
    if way.takes("w") and not way.takes("b"):
        yield from (way._replace(bias=bias) for bias in _BIASES if bias != way.bias)
    has_rows = "y" in way.roles[-1].values() and not way.takes("epochs")
    if has_rows and (code.method or way.takes("w")):
        yield way._replace(unit="run" if way.unit == "row" else "row")
    for stage, p in code.open_arguments():
        for role in _MEANINGS if is_required(p) else ("", "rate", "epochs", "inputs"):
            if roles := _with_role(code, way, stage, p.name, role):
                other = way._replace(roles=roles)
                yield (other := other._replace(unit="run") if other.takes("epochs") else other)
                yield from [] if way.takes("table") else _with_other_forms(code, other, "table")


def _with_other_forms(code: Signatures, way: Way, *roles: str) -> list[Way]:
    unused = [form for form, names in _RARE_FORMS.items() if not names & code.names_used]
    count = way.takes("epochs") * ("epochs" in roles)
    if not count or fits(ARGUMENTS["epochs"][0], count) or not code.uses.limits_updates(count):
        unused.append(_NO_LIMIT)
    return [
        way._replace(forms=way.forms | {role: form})
        for role in filter(way.takes, roles)
        for form in _FORMS[role]
        if form != way.form(role) and not any(text in form for text in unused)
    ]


def _with_role(code: Signatures, way: Way, stage: int, name: str, role: str) -> Roles | None:
    """An argument that had this role before gets the other's, unless its name forbids that."""
    roles, former = [dict(stage) for stage in way.roles], way.roles[stage].get(name, "")
    for other_stage, parameters in enumerate(code.stages if role in _SINGLE else []):
        for p in (p for p in parameters if roles[other_stage].get(p.name) == role):
            if (other_stage, p) not in code.open_arguments() or (is_required(p) and not former):
                return None
            roles[other_stage][p.name] = former
    roles[stage][name] = role
    now = [role for stage in roles for role in stage.values()]
    if role == former or ("X" in now) == ("table" in now):
        return None
    points = dict.fromkeys(("X", "table"), "X" if "y" in now else "table")
    return [{name: points.get(r, r) for name, r in stage.items() if r} for stage in roles]


def guesses(code: Signatures, way: Way) -> dict[str, str]:
    """Each with what would confirm it: that a call "runs", that it "learns", or nothing less."""
    found = dict.fromkeys(code.guesses, "")
    for name, role in _guessed_roles(code, way).items():
        is_data = role in (*_DATA, "w", "activation", "inputs")
        if role != "zero" or way.form(role) == "0":
            found[f"{name} {_MEANINGS.get(role, 'is a test set')}"] = "learns" * is_data
    for role in filter(way.takes, _FORMS):
        if guess := _FORMS[role][form := way.form(role)]:
            # Either end of a row could hold the label, and any number would run.
            sign = "" if role in ("epochs", "zero") else "learns" if "c_[" in form else "runs"
            found[f"{way.takes(role)} {guess}"] = sign
    if _BIASES[way.bias]:
        found[f"{way.takes('w')} {_BIASES[way.bias]}"] = "runs"
    is_a_step = code.unit == "row" and fits(".*(step|update|rule).*", code.name)
    if "row" in (code.unit, way.unit) and not (is_a_step and way.unit == "row"):
        portion = "a row at a time" if way.unit == "row" else "every row at once"
        found[f"it takes {portion}"] = "runs"
    places = (f"{name} holds the {part}" for name, part in zip(way.place, ("weights", "bias")))
    return found | dict.fromkeys(places, "")


def _guessed_roles(code: Signatures, way: Way) -> dict[str, str]:
    return {
        name: role
        for roles, named in zip(way.roles, code.roles)
        for name, role in roles.items()
        if role != "table" and (name in code.guessed or named.get(name) != role)
    }


def facts_of(code: Signatures, way: Way) -> dict[str, object]:
    count, form = way.takes("epochs"), way.form("epochs")
    guessed = _guessed_roles(code, way)
    unnamed = {name: role for name, role in guessed.items() if not fits(EXTRAS.get(role, ""), name)}
    return {
        "way": way,
        "name": code.name,
        "call": _call_as_text(code, way),
        "unit": {_STEPS: "steps", _NO_LIMIT: "limit"}.get(form, way.unit) if count else way.unit,
        "guesses": guesses(code, way),
        "may_be_another": bool(code.guesses),
        "place": way.place,
        "count": count,
        "unsure_count": "" if fits(ARGUMENTS["epochs"][0], count) else count,
        "may_miscount": form != "epochs" or count in guessed or bool(code.guesses),
        "takes_epochs": way.unit != "run" or (form != _NO_LIMIT and bool(count)),
        "takes_start": bool(way.takes("w") and (way.takes("b") or way.bias != "apart")),
        "takes_rate": bool(way.takes("rate")),
        "activation_name": way.takes("activation"),
        "invents_a_value": "zero" in way.forms or any(r in _INVENTED for r in guessed.values()),
        "constants": [name for name, role in unnamed.items() if role in _CONSTANT_ROLES]
        + [way.takes("inputs")] * (way.form("inputs") != "inputs"),
        "sizes": [(n, _as_a_rate(way, n)) for n in unnamed if unnamed[n] in ("inputs", "rows")],
        "untried": [p.name for stage, p in code.open_arguments() if p.name not in way.roles[stage]],
        "predict": code.predict,
    }


def _as_a_rate(way: Way, name: str) -> Way:
    """Code that really wants a size there cannot take that."""
    return way._replace(roles=[r | {name: "rate"} if name in r else r for r in way.roles])


def _call_as_text(code: Signatures, way: Way) -> str:
    """It has braces around what varies from call to call."""

    def arguments(stage: int) -> str:
        words: list[str] = []
        for place, p in enumerate(code.stages[stage]):
            if not (role := way.roles[stage].get(p.name)):
                continue
            value = re.sub(f"^({'|'.join(_VARYING)})", r"{\1}", way.python(role))
            value = value.replace("X", "x") if way.unit == "row" else value
            is_plain = role in ("X", "y", "table", "w", "b", *["epochs"] * (not code.is_a_class))
            in_turn = place == len(words) and p.kind != p.KEYWORD_ONLY and "=" not in "".join(words)
            words.append(value if is_plain and in_turn else f"{p.name}={value}")
        return f"({', '.join(words)})"

    calls = (f".{method}{arguments(stage)}" for stage, method in enumerate(code.methods, 1))
    return code.name + arguments(0) + ", and then ".join(calls)
