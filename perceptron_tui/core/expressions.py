"""Features written as formulas. Only listed operations are allowed, and eval is never used."""

import ast
import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_tui.support import Floats, InputError, flag, listing, quoted

MAX_LENGTH = 200

_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_FUNCTIONS: dict[str, np.ufunc] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_SPELLINGS = str.maketrans({"^": "**", "·": "*", "×": "*", "−": "-", "²": "**2", "³": "**3"})


@dataclass(frozen=True)
class Formula:
    """A number, a column of the points, or a function of smaller formulas."""

    number: float = 0.0
    column: int | None = None
    function: np.ufunc | None = None
    operands: tuple["Formula", ...] = ()

    def __call__(self, x: Floats) -> Any:
        if self.function is not None:
            return self.function(*(operand(x) for operand in self.operands))
        return self.number if self.column is None else x[:, self.column]


def parse_expression(text: str, variables: Mapping[str, int]) -> Formula:
    """Parse a formula. `variables` gives the column that each name stands for."""

    def refuse(reason: str) -> InputError:
        return InputError(f"{flag('add_feature')} {quoted(text)}: {reason}")

    def apply(function: np.ufunc, *operands: ast.expr) -> Formula:
        return Formula(function=function, operands=tuple(map(build, operands)))

    def build(node: ast.expr) -> Formula:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return Formula(float(number))
            case ast.Name(id=name) if name in variables:
                return Formula(column=variables[name])
            case ast.Name(id=name) if name in _CONSTANTS:
                return Formula(_CONSTANTS[name])
            case ast.Name(id=name):
                raise refuse(f"there is no {name}. Use {listing(variables, 'or')}.")
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return apply(_OPERATORS[type(operator)], left, right)
            case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
                return apply(_OPERATORS[type(operator)], operand)
            case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
                if len(arguments) != _FUNCTIONS[name].nin:
                    raise refuse(f"{name} takes {_FUNCTIONS[name].nin} in its brackets.")
                return apply(_FUNCTIONS[name], *arguments)
        raise refuse(f"use only numbers, + - * / ^ and {listing(_FUNCTIONS, most=20)}.")

    if len(text) > MAX_LENGTH:
        raise refuse(f"it is over the limit of {MAX_LENGTH} characters. Split it into several.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.strip().translate(_SPELLINGS), mode="eval")
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise refuse("this is not a formula. Write it like abs(x1-x2) or 2*x1^2.") from None
    return build(tree.body)
