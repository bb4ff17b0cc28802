"""Reads a .py file or a notebook, and finds what trains and which statements that needs."""

import __future__

import ast
import json
import re
import symtable
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from perceptron_tui.marking.checking.names import (
    ARGUMENTS,
    HELPERS,
    LABELS,
    METHODS,
    TABLE,
    WEIGHTS,
    fits,
)
from perceptron_tui.marking.checking.uses import is_an_update_loop, without_drawing
from perceptron_tui.support import InputError, listing, quoted

SUFFIXES = ".py", ".ipynb"
Definition = ast.FunctionDef | ast.ClassDef
_NO_SCRIPT = ast.Import | ast.ImportFrom | Definition

# The first pattern that any function fits is used. A class that trains ranks with the first.
_FUNCTIONS = (
    r"(?!.*(step|update)).*(train|fit|learn|perceptron|pocket|trein|entren).*|(.*_)?pla(_.*)?",
    r".*(step|update).*",
    r".*",
)
_UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError


class NothingTrains(InputError):
    pass


class SeveralTrain(InputError):
    pass


class NotPython(InputError):
    pass


@dataclass(frozen=True)
class SourceFile:
    file: str
    source: str
    name: str  # of what trains
    method: str  # of that class, if the user names one
    statements: list[int]  # the places of those to run, among the file's own
    needed: list[int]  # those of them that `name` depends on
    in_script: list[str]  # the variables that the file sets outside its definitions
    bound: list[str]  # those, and whatever it imports or defines
    flags: int  # of the compiler
    is_a_guess: bool  # that `name` is what trains


def read_program(file: str, text: str, name: str | None) -> SourceFile:
    source = _notebook_code(file, text) if file.lower().endswith(".ipynb") else text
    try:
        body = without_drawing(_parsed(source)).body
    except _UNREADABLE as error:
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        raise NotPython(
            f"{file}{line} is not valid Python: {getattr(error, 'msg', error)}."
        ) from None
    name, is_sure = _what_trains(file, body) if name is None else (name, True)
    name, _, method = name.partition(".")
    if not (places := [i for i, statement in enumerate(body) if name in _bound_by(statement)]):
        found = listing((s.name for s in body if isinstance(s, Definition)), "or", most=8)
        raise NothingTrains(
            f"{file} does not define {quoted(name)}. Use {found or 'another file'}."
        )
    last = max(places, key=lambda i: (isinstance(body[i], Definition), i))
    needed = _needed(body, [last], last)
    # What stands above may prepare something unseen. Imports that nothing needs only cost time.
    scripts = [i for i in range(last) if not isinstance(body[i], _NO_SCRIPT)]
    above = {i for i in _needed(body, scripts, last) if i < last}
    is_postponed = "from __future__ import annotations" in source
    flags = __future__.annotations.compiler_flag * is_postponed
    statements = sorted({*above, *needed})
    script = (s for s in body if not isinstance(s, _NO_SCRIPT))
    in_script = sorted({name for statement in script for name in _bound_by(statement)})
    bound = sorted({name for statement in body for name in _bound_by(statement)})
    return SourceFile(
        file, source, name, method, statements, sorted(needed), in_script, bound, flags, not is_sure
    )


def _parsed(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def _notebook_code(file: str, text: str) -> str:
    """Its cells of Python, without Jupyter's own commands."""
    try:
        cells = [
            "".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{file} is not a readable notebook. Save it again from Jupyter."
        ) from None
    kept = []
    for cell in cells:
        for code in (cell, re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", cell)):
            with suppress(*_UNREADABLE):
                _parsed(code)
                kept.append(code)
                break
    return "\n".join(kept)


def _what_trains(file: str, body: list[ast.stmt]) -> tuple[str, bool]:
    """Also whether its name says so."""
    classes: list[str] = []
    for node in (node for node in body if isinstance(node, ast.ClassDef)):
        methods = {part.name for part in node.body if isinstance(part, ast.FunctionDef)}
        if (
            any(fits("|".join(METHODS[:-1]), name) for name in methods)
            or any(ast.unparse(base) in classes for base in node.bases)
            or (fits(r".*per[csz]eptron.*|pla", node.name) and len(methods) > 1)
        ):
            classes.append(node.name)
    functions = {
        node.name: node
        for node in body
        if isinstance(node, ast.FunctionDef)
        and (len(node.args.args) > 1 or node.args.vararg or _trains_on_a_table(node))
        and not fits(HELPERS, node.name)
    }
    for pattern in _FUNCTIONS:
        named = [name for name in functions if fits(pattern, name)]
        if pattern == _FUNCTIONS[-1]:  # no name tells, but the text may
            updating = [s for s in body if isinstance(s, Definition) and _updates(s)]
            classes = [s.name for s in updating if isinstance(s, ast.ClassDef)]
            if updating:
                named = [name for name in named if any(s.name == name for s in updating)]
        found = list(dict.fromkeys([*classes, *named]))
        calls = {name: _globals_of(functions[name]) - {name} for name in named}
        if whole := [*classes, *(name for name in named if _makes_a_whole_run(functions[name]))]:
            # One that calls another, to train and then test, is probably not the one that is meant.
            likely = {name for name in whole if not calls.get(name, set()) & set(whole)}
        else:  # one that another calls is only a part of it
            likely = set(named).difference(*calls.values())
        if len(likely) == 1:
            is_told = pattern != _FUNCTIONS[-1] or _can_only_be_a_run(list(functions.values()))
            return likely.pop(), len(whole or found) == 1 and is_told
        if found:
            raise SeveralTrain(
                f"{file} has {listing(found, most=8)}, and it is not clear which to check. "
                f"Name one, as in {file}:{found[0]}."
            )
    raise NothingTrains(
        f"{file} has no function or class that trains. Put the loop in train(X, y, epochs)."
    )


def _can_only_be_a_run(functions: list[ast.FunctionDef]) -> bool:
    """There is just one, and it takes labels."""
    takes_labels = (fits(LABELS, argument.arg) for f in functions for argument in f.args.args)
    return len(functions) == 1 and _makes_a_whole_run(functions[0]) and any(takes_labels)


def _makes_a_whole_run(node: ast.FunctionDef) -> bool:
    """It has a loop, and takes the epochs or else makes its own weights."""

    def takes(patterns: Sequence[str]) -> bool:
        return any(fits("|".join(patterns), argument.arg) for argument in node.args.args)

    has_a_loop = any(isinstance(part, ast.For | ast.While) for part in ast.walk(node))
    return has_a_loop and (takes(ARGUMENTS["epochs"]) or not takes(WEIGHTS))


def _trains_on_a_table(node: ast.FunctionDef) -> bool:
    is_named = fits(_FUNCTIONS[0], node.name) and any(fits(TABLE, a.arg) for a in node.args.args)
    return is_named or (bool(node.args.args) and _updates(node))


def _updates(node: Definition) -> bool:
    return any(map(is_an_update_loop, ast.walk(node)))


def _needed(body: list[ast.stmt], wanted: list[int], last: int) -> set[int]:
    """Of the statements below `last`, only definitions, imports and constants can be needed."""
    found, waiting = set(wanted), list(wanted)
    bound = [_bound_by(statement) for statement in body]
    while waiting:
        for name in _globals_of(body[waiting.pop()]):
            places = [i for i, names in enumerate(bound) if name in names or "*" in names]
            chosen = [i for i in places if i < last or isinstance(body[i], Definition)]
            if not any(name in bound[i] for i in chosen):
                chosen += [i for i in places if i > last and _is_simple(body[i])][:1]
            waiting += set(chosen) - found
            found.update(chosen)
    return found


def _is_simple(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.Assign | ast.AnnAssign)


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, Definition):
        return {statement.name}
    nodes = list(ast.walk(statement))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
    return names | {n.name for n in nodes if isinstance(n, Definition)}


def _globals_of(statement: ast.stmt) -> set[str]:
    try:
        tables = [symtable.symtable(ast.unparse(statement), "", "exec")]
    except _UNREADABLE:  # it fails again when it is run, and is reported then
        return set()
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
