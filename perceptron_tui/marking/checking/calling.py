"""Gives a case to someone's code, wherever it runs, and reads its reply."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from perceptron_tui.marking.checking.cases import Case
from perceptron_tui.marking.checking.shapes import Message
from perceptron_tui.support import Bools, Floats, count, flag, printable, shorten
from perceptron_tui.support.text import exact

_MORE_TIME = 4  # times the timeout, for the hard cases


class Code(Protocol):
    def facts(self) -> Message: ...

    def answer(self, request: Message) -> Message: ...


class CallFailed(Exception):
    """It raised an error, returned something other than weights, or was stopped."""

    def __init__(self, case: Case | None, *lines: str, is_unclear: bool = False) -> None:
        self.case, self.lines, self.is_unclear = case, lines, is_unclear


def setting(name: str, value: Any) -> str:
    """As the user would write it: --labels 0,1 in a command, and labels=(0, 1) in Python."""
    if flag(name) == name:
        return f"{name}={value!r}".replace("'", '"')
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
    return flag(name) if value is True else f"{flag(name)} {text}"


def csv_lines(request: Message) -> list[str]:
    """The points as a command reads them, with the label last."""
    return [",".join([*map(exact, x), str(y)]) for x, y in zip(request["X"], request["y"])]


class Trainer:
    def __init__(self, code: Code, facts: Message, labels: Sequence[Any], timeout: float) -> None:
        self.code, self.facts, self.labels, self.timeout = code, facts, list(labels), timeout
        self.name = _text(facts.get("name", "the file"))
        self.takes_epochs, self.takes_rate = (
            bool(facts.get("takes_epochs")),
            bool(facts.get("takes_rate")),
        )
        self.guesses: list[str] = []  # about its arguments and its results
        self.inputs_handled: set[int] = set()  # by the calls that gave weights
        if "name" not in facts:
            raise self._failure(facts, None, 2 * timeout)

    def request(self, case: Case) -> Message:
        return {
            "X": case.points.tolist(),
            "y": [self.labels[positive] for positive in (case.labels > 0).tolist()],
            "labels": self.labels,
            "epochs": case.epochs,
            "rate": case.setup.learning_rate * case.rate_factor,
            "inputs": case.inputs,
            "seed": case.seed,
            "shuffle": case.setup.order != "cyclic",
            "start": case.problem.learner.start.tolist(),
            "predictor": case.predictor,
            "timeout": self.timeout * (_MORE_TIME if case.about else 1),
        }

    def __call__(self, case: Case) -> Floats:
        return self._weights(case, self.request(case))[0]

    def predictions(self, case: Case, probes: Floats) -> tuple[Floats, list[Bools]]:
        """The weights, and which probes are called positive by each way of calling predict."""
        weights, reply = self._weights(case, self.request(case) | {"probes": probes.tolist()})
        return weights, [
            np.resize(np.array(one, bool), len(probes)) for one in reply.get("positives", [])
        ]

    def _weights(self, case: Case, request: Message) -> tuple[Floats, Message]:
        reply = self.code.answer(request)
        self.guesses = [_text(guess) for guess in reply.get("guesses", self.guesses)]
        if "weights" not in reply:
            raise self._failure(reply, case, request["timeout"])
        weights, size = np.array(reply["weights"], float), len(request["start"])
        if len(weights) != size:
            advice = [self._what_to_return]
            if len(weights) == case.inputs:
                advice.append(
                    f"If it is meant to have no bias, add {setting('no_bias', True)} to check."
                )
            raise CallFailed(
                case,
                f"{self.name} returned {count(len(weights), 'number')} for "
                f"{count(case.inputs, 'input')}, and {size} were expected.",
                *(
                    advice
                    if case.problem.bias
                    else [f"With {setting('no_bias', True)}, return only w."]
                ),
            )
        if not np.isfinite(weights).all():
            raise CallFailed(
                case,
                f"{self.name} returned a weight that is NaN or infinite.",
                "Look for a division by 0 or an overflow.",
            )
        self.inputs_handled.add(case.inputs)
        return weights, reply

    @property
    def _what_to_return(self) -> str:
        if self.facts.get("is_a_command"):
            return "Print the weights on the last line, with the bias last and no other number."
        return "Return the weights with the bias last, or (w, b)."

    def _failure(self, reply: Message, case: Case | None, seconds: float) -> CallFailed:
        where = [f"  {_text(line, 150).rstrip(': ')}" for line in reply.get("where", []) if line]
        if "unclear" in reply:
            return CallFailed(case, _text(reply["unclear"]), is_unclear=True)
        if "returned" in reply:
            return CallFailed(
                case, f"{self.name} returned {_text(reply['returned'])}.", self._what_to_return
            )
        if "raised" in reply:
            return CallFailed(case, f"{self.name} raised {_text(reply['raised'])}", *where)
        if reply.get("stopped") == "time":
            stopped = f"{self.name} was stopped after {seconds:g} s"
            if case is None:
                return CallFailed(case, f"{stopped}, before it had loaded.", *where)
            if case.about:  # it ended on every small case, so it may only be slow
                longer = setting("timeout", round(10 * self.timeout))
                more = f"If it is only slow, add {longer} to check."
                return CallFailed(case, f"{stopped} {case.about}. {more}", is_unclear=True)
            why = "These points are separable, so look for a loop that never ends, or a wait."
            return CallFailed(case, f"{stopped}. {why}", *where)
        if "stopped" in reply:
            return CallFailed(
                case, f"{self.name} was stopped at the limit of {_text(reply['stopped'])}.", *where
            )
        return CallFailed(
            case, f"{self.name} {_text(reply.get('ended', 'gave no answer'))}.", *where
        )


def _text(sent: object, most: int = 300) -> str:
    return printable(shorten(str(sent), most))
