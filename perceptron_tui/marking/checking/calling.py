"""Gives a case to someone's code, wherever it runs, and reads its reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Protocol

import numpy as np

from perceptron_tui.marking.checking.cases import Case
from perceptron_tui.marking.checking.shapes import Message
from perceptron_tui.support import Bools, Floats, count, flag, printable, shorten
from perceptron_tui.support.text import exact

_MORE_TIME = 4  # times the timeout, for the hard cases
_TRIAL_SECONDS = 2


class Reach(IntEnum):
    FAILS = 0
    MOVES = 1  # its weights depend on the labels
    LEARNS = 2  # they lie along the line between the classes


class Code(Protocol):
    def facts(self) -> Message: ...

    def answer(self, request: Message) -> Message: ...


@dataclass
class CallFailed(Exception):
    """It raised an error, returned something other than weights, or was stopped."""

    case: Case | None
    what: str  # happened, with no full stop
    advice: Sequence[str] = ()
    where: Sequence[str] = ()
    error: str = ""  # the name of the one that it raised
    keyword: str = ""  # advice about one that might make it work
    is_unclear: bool = False
    was_stopped: bool = False

    @property
    def located(self) -> str:
        return self.what + "".join(f", in {line.strip()}" for line in self.where)


def setting(name: str, value: Any) -> str:
    """As the user would write it: --labels 0,1 in a command, and labels=(0, 1) in Python."""
    if flag(name) == name:
        return f"{name}={value!r}".replace("'", '"')
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
    return flag(name) if value is True else f"{flag(name)} {text}"


def settings(values: dict[str, Any]) -> str:
    written = [setting(name, value) for name, value in values.items()]
    return (" " if written[0].startswith("--") else ", ").join(written)


def csv_lines(request: Message) -> list[str]:
    """The points as a command reads them, with the label last."""
    return [",".join([*map(exact, x), str(y)]) for x, y in zip(request["X"], request["y"])]


@dataclass
class Trainer:
    """The code, called in one of its ways."""

    code: Code
    facts: Message
    labels: Sequence[Any]
    timeout: float
    reach: Callable[[Any], Reach] = lambda way: Reach.FAILS  # in a trial of that way
    passes_over_errors: bool = False
    inputs_handled: set[int] = field(init=False, default_factory=set)  # in calls that worked

    def __post_init__(self) -> None:
        self.name = _text(self.facts.get("name", "the file"))
        self.way, self.call = self.facts.get("way"), printable(str(self.facts.get("call", "")))
        self.takes_epochs = bool(self.facts.get("takes_epochs"))
        self.takes_rate = bool(self.facts.get("takes_rate"))
        self.predict_was_tested = False
        self.is_lost = False  # whether a call has ended with no weights to be found
        # Conventions that only the call shows, and what to say instead if the weights are wrong.
        self.habits: dict[str, CallFailed] = {}
        self.guesses = {_text(g): sign for g, sign in dict(self.facts.get("guesses", {})).items()}

    @property
    def doubts(self) -> list[str]:
        """The guesses that nothing has confirmed."""
        runs = bool(self.inputs_handled)
        doubts = {g: sign for g, sign in self.guesses.items() if not (sign == "runs" and runs)}
        return [g for g in doubts if not (doubts[g] and self.reach(self.way) == Reach.LEARNS)]

    @property
    def made_up(self) -> list[str]:
        """Arguments that were given a value which nothing confirms, and which could hide a bug."""
        return list(map(_text, [*self.facts.get("constants", []), *self.needless_sizes]))

    @property
    def needless_sizes(self) -> list[str]:
        return [name for name, without in self.facts.get("sizes", []) if self.reach(without)]

    def differs_only_in_form(self, other: "Trainer") -> bool:
        return all(sign for guess, sign in self.guesses.items() if guess not in other.guesses)

    def called_in(self, way: Any) -> "Trainer":
        return replace(self, facts=self.code.answer({"way": way}))

    def on_trial(self) -> "Trainer":
        """For calls that are only a guess, and so are not waited for as long."""
        return replace(self, timeout=min(self.timeout, _TRIAL_SECONDS))

    def request(self, case: Case) -> Message:
        return {
            "way": self.way,
            "X": case.points.tolist(),
            "y": [self.labels[positive] for positive in (case.labels > 0).tolist()],
            "labels": list(self.labels),
            "epochs": case.epochs,
            "rate": case.setup.learning_rate * case.rate_factor,
            "inputs": case.inputs,
            "rows": len(case),
            "seed": case.seed,
            "shuffle": case.setup.order != "cyclic",
            "start": case.problem.learner.start.tolist(),
            "predictor": case.predictor,
            "not_returned": "not-returned" in self.habits,
            "passes_over_errors": self.passes_over_errors,
            "timeout": self.timeout * (_MORE_TIME if case.about else 1),
        }

    def __call__(self, case: Case) -> Floats:
        return self._weights(case, self.request(case))[0]

    def predictions(self, case: Case, probes: Floats) -> tuple[Floats, list[Bools]]:
        """The weights. For each way to call predict, which answers are positive, and are labels."""
        weights, reply = self._weights(case, self.request(case) | {"probes": probes.tolist()})
        ways = reply.get("predictions", [])
        self.predict_was_tested |= bool(ways)
        return weights, [np.resize(np.array(way, bool), (2, len(probes))) for way in ways]

    def _weights(self, case: Case, request: Message) -> tuple[Floats, Message]:
        reply = self.code.answer(request)
        for guess in map(_text, reply.get("guesses", [])):
            self.guesses[guess] = "learns" * guess.startswith("its result number")
        if error := reply.get("passed_over"):
            self.habits.setdefault("side-error", self.failure(dict(error), case, 0))
        for name in map(_text, reply.get("from_script", [])):
            why = f"{self.name} uses {name}, from a part of the file that is not run"
            failure = CallFailed(None, why, ["Make it use only its arguments."], is_unclear=True)
            self.habits.setdefault("global-data", failure)
        self.is_lost |= any(map(reply.get, ("unclear", "returned", "not_returned")))
        if "weights" not in reply:
            raise self.failure(reply, case, request["timeout"])
        weights, size = np.array(reply["weights"], float), len(request["start"])
        if (said := reply.get("not_returned")) and case.epochs != 0:  # then a history is empty
            self.habits.setdefault("not-returned", self.failure({"returned": said}, case, 0))
        if len(weights) != size:
            self.is_lost, no_bias = True, setting("no_bias", True)
            raise CallFailed(
                case,
                f"{self.name} returned {count(len(weights), 'number')} for "
                f"{count(case.inputs, 'input')}, and {size} were expected",
                [self._what_to_return if case.problem.bias else f"With {no_bias}, return only w."],
                keyword=f"If it is meant to have no bias, add {no_bias} to check."
                * (len(weights) == case.inputs),
            )
        if not np.isfinite(weights).all():
            raise CallFailed(
                case,
                f"{self.name} returned a weight that is NaN or infinite",
                ["Look for a division by 0 or an overflow."],
            )
        self.inputs_handled.add(case.inputs)
        return weights, reply

    @property
    def _what_to_return(self) -> str:
        if self.facts.get("is_a_command"):
            return "Print the weights on the last line, with the bias last and no other number."
        return "Return the weights with the bias last, or (w, b)."

    def failure(self, reply: Message, case: Case | None, seconds: float) -> CallFailed:
        where = [f"  {_text(line, 150).rstrip(': ')}" for line in reply.get("where", []) if line]
        if "unclear" in reply:
            advice = list(map(_text, reply.get("advice", [])))
            return CallFailed(case, _text(reply["unclear"]).rstrip("."), advice, is_unclear=True)
        if "returned" in reply:
            what = f"{self.name} returned {_text(reply['returned'], 70)}"
            return CallFailed(case, what, [self._what_to_return])
        if "raised" in reply:
            error = _text(reply["raised"]).rstrip(".")
            return CallFailed(case, f"{self.name} raised {error}", (), where, error.split(":")[0])
        if "stopped" not in reply:
            what = f"{self.name} {_text(reply.get('ended', 'gave no answer'))}"
            return CallFailed(case, what, where=where, was_stopped=True)
        what, advice = f"{self.name} was stopped after {seconds:g} s", []
        if reply["stopped"] != "time":
            what = f"{self.name} was stopped at the limit of {_text(reply['stopped'])}"
        elif case is None:
            what += ", before it had loaded"
        elif case.about:  # it ended on every small case, so it may only be slow
            longer = setting("timeout", round(10 * self.timeout))
            what, advice = f"{what} {case.about}", [f"If it is only slow, add {longer} to check."]
            return CallFailed(case, what, advice, is_unclear=True, was_stopped=True)
        else:
            advice = ["These points are separable, so look for a loop that never ends, or a wait."]
        return CallFailed(case, what, advice, where, was_stopped=True)


def _text(sent: object, most: int = 300) -> str:
    return printable(shorten(str(sent), most))
