"""What is offered for a file that was refused, and how it is worded."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from perceptron_tui.data.doubt import Doubt, Options, typed
from perceptron_tui.data.formats.table import Table
from perceptron_tui.support import InputError

EVERY_CLASS = "you want all the classes"
_CHOICE_WIDTH = 70  # it fits a menu in 80 columns


@dataclass(frozen=True)
class Suggestion:
    """A way to read a file. It is only a candidate until it has been tried."""

    meaning: str  # it completes "If …"
    options: Options = field(default_factory=dict)
    evidence: int = 0  # more is likelier
    file_option: str | None = None  # an option whose file only the user can name
    gives: str = ""  # what came of trying it
    instead: str = ""  # what to type, if that is more than adding the options
    cause: str = ""  # if this reading works, it explains the refusal better than the reader did

    def followed_by(self, then: "Suggestion") -> "Suggestion":
        # The classes are listed anyway, so keeping them all needs no words.
        meaning = f"{self.meaning}, and {then.meaning}".replace(f", and {EVERY_CLASS}", "")
        options = {**self.options, **then.options}
        return replace(then, meaning=meaning, options=options, cause=self.cause or then.cause)

    @property
    def typed(self) -> str:
        return typed({**self.options, **({self.file_option: "FILE"} if self.file_option else {})})

    @property
    def as_advice(self) -> str:
        action = self.instead or f"add {self.typed}"
        return f"If {self.meaning}, {action}{f' ({self.gives})' if self.gives else ''}."

    @property
    def as_choice(self) -> str:
        result = "name that file…" if self.file_option else self.gives
        texts = f"If {self.meaning}:", "go on without test points" if self.instead else result
        return "\n    ".join(line for text in texts for line in textwrap.wrap(text, _CHOICE_WIDTH))


def readings_of(doubt: Doubt) -> list[Suggestion]:
    return [Suggestion(meaning, options) for meaning, options in doubt.readings.items()]


class OptionNeeded(InputError):
    """A refusal with tried answers. A command prints them, and the app offers them as choices."""

    def __init__(
        self,
        fact: str,
        answers: Sequence[Suggestion],
        remark: str = "",
        table: Table | None = None,
        piped: bytes | None = None,
    ) -> None:
        lines = [fact, *(f"  {answer.as_advice}" for answer in answers), remark]
        super().__init__("\n".join(filter(None, lines)))
        self.fact, self.answers = fact, answers
        self.table = table  # if the app can ask for its label and inputs
        self.piped = piped  # the data, if they cannot be read again
