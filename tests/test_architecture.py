"""No import circles, and no private names of other libraries outside tui/internals.py.

Ruff's SLF001 forbids `other._name`. The tests here cover imports, and `self._name` in a subclass.
"""

import ast
import graphlib
import importlib
import inspect
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

from tests.systems import WINDOWS

PACKAGE = "perceptron_tui"
ROOT = Path(__file__).parent.parent
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / PACKAGE).rglob("*.py"))
}
TREES = {module: ast.parse(path.read_bytes()) for module, path in PATHS.items()}
ORDINARY = [module for module in TREES if module != f"{PACKAGE}.tui.internals"]


def imported_names(module):
    """In full, and wherever they stand: under TYPE_CHECKING and in functions too."""
    package = ".".join(PATHS[module].parent.relative_to(ROOT).parts)
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def imported_modules(module):
    """`from package import module` depends on that module, and not on the package's __init__."""
    return {name if name in TREES else name.rpartition(".")[0] for name in imported_names(module)}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_attributes(tree):
    return {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and is_private(node.attr)
        and ast.unparse(node.value) in ("self", "cls", "super()")
    }


@cache
def class_trees(module):
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}


def private_names_of(base):
    names = set(filter(is_private, vars(base)))
    try:
        return names | private_attributes(class_trees(base.__module__)[base.__name__])
    except (TypeError, OSError, KeyError):  # written in C
        return names


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imported_modules(module) for module in TREES}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_only_internals_imports_private_names():
    assert not [
        f"{module} imports {name}"
        for module in ORDINARY
        for name in imported_names(module)
        if any(map(is_private, name.split(".")))
    ]


def test_no_subclass_touches_the_private_names_of_another_library():
    faults = []
    other_system = "posix" if WINDOWS else "windows"
    for module in (module for module in ORDINARY if other_system not in module.split(".")):
        for node in TREES[module].body:
            if isinstance(node, ast.ClassDef) and node.bases:
                used = private_attributes(node)
                for base in getattr(importlib.import_module(module), node.name).__mro__:
                    if not base.__module__.startswith(PACKAGE):
                        shared = used & private_names_of(base)
                        faults += [f"{node.name} uses {base.__name__}.{name}" for name in shared]
    assert not faults


def test_no_two_classes_share_a_name():
    names = [n.name for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef)]
    assert {name for name in names if names.count(name) > 1} <= {"NotFittedError"}  # as sklearn's
