"""What a program's own text shows about its parts, where their names do not."""

import ast
import inspect
import re
import textwrap
from contextlib import suppress
from typing import Any

from perceptron_tui.marking.checking.names import DRAWS, WEIGHTS, fits

GUARD, ONE_NUMBER = "_passes_over_", "_one_number_"


class Uses:
    """It knows nothing if the text cannot be found, as for code typed at a prompt."""

    def __init__(self, target: Any) -> None:
        self._nodes: list[ast.AST] = []
        for part in functions_of(target):
            with suppress(OSError, TypeError, SyntaxError):
                if part.__name__.isidentifier():
                    self._nodes += ast.walk(ast.parse(textwrap.dedent(inspect.getsource(part))))

    def other_names(self, name: str) -> list[str]:
        """Those that it is stored under, as eta is by self.eta = p."""
        return [
            ast.unparse(node.targets[0]).removeprefix("self.")
            for node in self._nodes
            if isinstance(node, ast.Assign) and ast.unparse(node.value) == name
        ]

    def _spellings(self, name: str) -> set[str]:
        return {name, *(f"self.{other}" for other in self.other_names(name))}

    def only_switches_printing(self, name: str) -> bool:
        """As in `if name: print(w)`."""
        tests = (n for n in self._nodes if isinstance(n, ast.If) and ast.unparse(n.test) == name)
        done = [statement for test in tests for statement in (*test.body, *test.orelse)]
        return bool(done) and all(isinstance(statement, ast.Expr) for statement in done)

    def only_counts(self, name: str) -> bool:
        """Whether it grows, and is never compared with anything or made a range."""
        grown = (node.target for node in self._nodes if isinstance(node, ast.AugAssign))
        tests = [getattr(node, "test", getattr(node, "iter", None)) for node in self._nodes]
        is_tested = any(re.search(rf"\b{name}\b", ast.unparse(test)) for test in tests if test)
        return name in map(ast.unparse, grown) and not is_tested

    def calls_in_a_loop(self, method: str) -> bool:
        loops = (node for node in self._nodes if isinstance(node, ast.For | ast.While))
        return any(f"self.{method}(" in ast.unparse(loop) for loop in loops)

    def repeats_a_loop(self, name: str) -> bool:
        """Whether it is the range of a loop that trains, and whose counter picks no row."""
        indices = " ".join(
            ast.unparse(n.slice) for n in self._nodes if isinstance(n, ast.Subscript)
        )
        return any(
            re.fullmatch(rf"range\((\d, )?(self\.)?{name}( \+ 1)?\)", ast.unparse(loop.iter))
            and not re.search(rf"\b{re.escape(ast.unparse(loop.target))}\b", indices)
            for loop in self._nodes
            if isinstance(loop, ast.For) and _has_a_loop_or_a_test(loop)
        )

    def scales_updates(self, name: str) -> bool:
        """Whether it is a factor in an update, and is used in nothing but products."""
        names = self._spellings(name)
        reads = [
            node
            for node in self._nodes
            if isinstance(getattr(node, "ctx", None), ast.Load) and ast.unparse(node) in names
        ]
        stored = [node.value for node in self._nodes if isinstance(node, ast.Assign)]
        factors = [factor for node in self._nodes for factor in _factors(node)]
        in_updates = (
            part for node in self._nodes if _is_an_update(node) for part in ast.walk(node)
        )
        return any(part in reads for part in in_updates) and {*reads} <= {*stored, *factors}

    @property
    def has_an_update_loop(self) -> bool:
        return any(map(is_an_update_loop, self._nodes))

    def limits_updates(self, name: str) -> bool:
        """Whether it is compared with a counter that grows beside some change, and only then.

        A counter that is set back, or that grows alone, is more likely a test for stopping early.
        """
        counters: set[str] = set()
        for test in (node for node in self._nodes if isinstance(node, ast.If)):
            if len(done := [node for node in test.body if not isinstance(node, ast.If)]) > 1:
                counters |= {ast.unparse(n.target) for n in done if isinstance(n, ast.AugAssign)}
        loops = (node for node in self._nodes if isinstance(node, ast.For | ast.While))
        in_loops = (node for loop in loops for node in ast.walk(loop))
        counters -= {ast.unparse(n.targets[0]) for n in in_loops if isinstance(n, ast.Assign)}
        comparisons = (node for node in self._nodes if isinstance(node, ast.Compare))
        sides = ({*map(ast.unparse, [node.left, *node.comparators])} for node in comparisons)
        return any(both & counters and both & {name, f"self.{name}"} for both in sides)


def _has_a_loop_or_a_test(loop: ast.For) -> bool:
    """A loop that only makes the first weights has neither."""
    inside = (node for statement in loop.body for node in ast.walk(statement))
    return any(isinstance(node, ast.For | ast.While | ast.If) for node in inside)


def functions_of(target: Any) -> list[Any]:
    """The function itself, or the methods of a class and of those that it extends."""
    if not inspect.isclass(target):
        return [target] * inspect.isfunction(target)
    return [
        part for kind in target.__mro__ for part in vars(kind).values() if inspect.isfunction(part)
    ]


def is_an_update_loop(node: ast.AST) -> bool:
    return isinstance(node, ast.For | ast.While) and any(map(_is_an_update, ast.walk(node)))


def _is_an_update(node: ast.AST) -> bool:
    """Whether it adds a product to something with a name such as w."""
    match node:
        case ast.AugAssign(target, ast.Add() | ast.Sub(), change) | ast.Assign(
            [target], ast.BinOp(_, ast.Add() | ast.Sub(), change)
        ):
            return _names_weights(target) and bool(_factors(change))
    return False


def _sets_weights(node: Any) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store) and _names_weights(node)


def _names_weights(target: ast.expr) -> bool:
    return fits("|".join(WEIGHTS), ast.unparse(target).partition("[")[0].rpartition(".")[2])


def _factors(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return [left, right]
    return []


def without_drawing(tree: ast.Module) -> ast.Module:
    """Plots and pauses are slow, and plots often need two inputs. One that changes things stays."""
    kept = _functions_that_change_things(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            name = ast.unparse(node.value.func)
            is_a_pause = re.fullmatch(r"(time\.)?sleep\([0-5](\.\d*)?\)", ast.unparse(node))
            if is_a_pause or (fits(DRAWS, name) and name.rpartition(".")[2] not in kept):
                node.value = ast.copy_location(ast.Constant(None), node.value)
    return tree


def _in_functions(tree: ast.Module) -> list[ast.AST]:
    """Not those that a decorator may compile."""
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    plain = (f for f in functions if "jit" not in "".join(map(ast.unparse, f.decorator_list)))
    return list({part: None for function in plain for part in ast.walk(function)})


def with_old_numbers(tree: ast.Module) -> ast.Module:
    """Before NumPy 2.4, int and float took an array of one number."""
    for node in _in_functions(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("int", "float") and node.args:
            node.args[0] = ast.Call(ast.Name(ONE_NUMBER, ast.Load()), [node.args[0]], [])
    return ast.fix_missing_locations(tree)


def guarded(tree: ast.Module) -> ast.Module:
    """If a statement of a function raises an error, GUARD says whether to go on to the next."""
    for node in _in_functions(tree):
        for field in ("body", "orelse"):
            statements = getattr(node, field, None)
            is_an_elif = field == "orelse" and isinstance(node, ast.If)  # Python limits nesting
            if isinstance(statements, list) and not (is_an_elif and _is_one_test(statements)):
                setattr(node, field, list(map(_in_a_guard, statements)))
    return tree


def _is_one_test(statements: list[ast.stmt]) -> bool:
    return [type(statement) for statement in statements] == [ast.If]


def _in_a_guard(statement: ast.stmt) -> ast.stmt:
    is_a_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_a_docstring or any(map(_sets_weights, ast.walk(statement))):
        return statement
    guard: Any = ast.parse(f"try: pass\nexcept Exception:\n if not {GUARD}(): raise").body[0]
    for part in ast.walk(guard):
        ast.copy_location(part, statement)
    guard.body = [statement]
    return guard


def _functions_that_change_things(tree: ast.Module) -> set[str]:
    """They do so themselves, or call another that does."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    found = {"shuffle", *(f.name for f in functions if any(map(_changes_something, ast.walk(f))))}
    calls = [
        (function.name, ast.unparse(node.func).rpartition(".")[2])
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Call)
    ]
    while callers := {caller for caller, called in calls if called in found} - found:
        found |= callers
    return found


def _changes_something(node: ast.AST) -> bool:
    if isinstance(node, ast.AugAssign):
        return not re.fullmatch(r"\w+ \+= 1", ast.unparse(node))  # which only numbers its pictures
    return isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
