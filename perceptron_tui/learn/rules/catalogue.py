"""The rules that --rule takes by name, and a check that their code is unchanged.

The bounds, proofs and fast loops are valid only for the original rules. If you edit a rule or
subclass it, your code runs as written, without any of them.
"""

import functools
import inspect
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.rules.delta import DeltaRule
from perceptron_tui.learn.rules.perceptron import PerceptronRule
from perceptron_tui.learn.rules.rule import Rule

RULES: dict[str, type[Rule]] = {"perceptron": PerceptronRule, "delta": DeltaRule}
PROVED = {PerceptronRule: "8c1eeef6", DeltaRule: "ef15f816"}
PLAIN_UPDATE = "84bc8bf2"  # checksum of w + η·c·x, the only update that a batch can add up


@functools.cache
def checksum(*functions: Callable[..., Any]) -> str:
    """Return a checksum of the functions' source, ignoring comments, docstrings and spacing."""
    try:
        source = "".join(map(inspect.getsource, functions))
    except (OSError, TypeError):  # a function typed at a prompt has no source file
        source = ""
    code = re.sub(r'""".*?"""|#[^\n]*|\s', "", source, flags=re.DOTALL)
    return f"{zlib.crc32(code.encode()):08x}"


def rule_checksum(kind: type[Rule]) -> str:
    return checksum(kind.coefficient, kind.update, kind.threshold)


def named_rule(name: str, rate: float, tie: str, update_margin: float) -> Rule:
    kind = RULES[name]
    rule = kind(rate, tie, update_margin)
    if PROVED.get(kind) == rule_checksum(kind):
        return rule
    return ChangedRule(rate, tie, update_margin, rule)


@dataclass(frozen=True)
class ChangedRule(Rule):
    """Runs an edited rule's code, without the original's bound, proof or fast loop."""

    code: Rule = field(default_factory=Rule)

    def coefficient(self, score: Any, y: Any) -> Any:
        # Call it on one point at a time, since the edited code may use `if` on a score.
        return np.vectorize(self.code.coefficient, otypes=[float])(score, y)[()]

    def update(self, w: Floats, x: Floats, c: float) -> Floats:
        return self.code.update(w.copy(), x.copy(), c)

    @property
    def adds_the_point(self) -> bool:
        return checksum(type(self.code).update) == PLAIN_UPDATE

    @property
    def version(self) -> str:
        return rule_checksum(type(self.code))
