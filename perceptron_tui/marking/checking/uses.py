"""What a program's own text shows about its arguments, where their names do not."""

import ast
import inspect
import re
import textwrap
from contextlib import suppress
from typing import Any


class Uses:
    """It knows nothing if the text cannot be found, as for code typed at a prompt."""

    def __init__(self, target: Any) -> None:
        self._nodes: list[ast.AST] = []
        for part in vars(target).values() if inspect.isclass(target) else [target]:
            with suppress(OSError, TypeError, SyntaxError):
                if inspect.isfunction(part) and part.__name__.isidentifier():
                    self._nodes += ast.walk(ast.parse(textwrap.dedent(inspect.getsource(part))))

    def other_names(self, name: str) -> list[str]:
        """Those that it is stored under, as eta is by self.eta = p."""
        return [
            ast.unparse(node.targets[0]).removeprefix("self.")
            for node in self._nodes
            if isinstance(node, ast.Assign) and ast.unparse(node.value) == name
        ]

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

    def limits_updates(self, name: str) -> bool:
        """Whether it is compared with a counter that grows only under some condition."""
        counters = {
            ast.unparse(node.target)
            for test in self._nodes
            if isinstance(test, ast.If)
            for node in test.body
            if isinstance(node, ast.AugAssign)
        }
        comparisons = (node for node in self._nodes if isinstance(node, ast.Compare))
        sides = ({*map(ast.unparse, [node.left, *node.comparators])} for node in comparisons)
        return any(both & counters and both & {name, f"self.{name}"} for both in sides)

    def takes_a_last_column(self) -> bool:
        indices = (ast.unparse(n.slice) for n in self._nodes if isinstance(n, ast.Subscript))
        return any(re.fullmatch(r"\(?([^,]+, )?-1\)?", index) for index in indices)


def _has_a_loop_or_a_test(loop: ast.For) -> bool:
    """A loop that only makes the first weights has neither."""
    inside = (node for statement in loop.body for node in ast.walk(statement))
    return any(isinstance(node, ast.For | ast.While | ast.If) for node in inside)
