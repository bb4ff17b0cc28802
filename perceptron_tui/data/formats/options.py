"""What the user may say about the form of a file."""

import re
from dataclasses import dataclass

from perceptron_tui.support.errors import InputError, flag


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    arrays: str | None = None
    skip_rows: int | None = None
    transpose: bool = False
    is_side_file: bool = False  # such as a test file: it ignores the options that do not fit it
    is_test_file: bool = False

    def spellings(self, names: str | None) -> list[str]:
        """The sheets or arrays to look for. One file often holds both X_train and X_test."""
        if names is None:
            return []
        for_testing = re.sub("(?i)train(ing)?", "test", names)
        return [for_testing, for_testing.title(), names] if self.is_test_file else [names]

    def check_apply(self, name: str, kind: str, *allowed: str) -> None:
        for option, value in vars(self).items():
            if value and option not in allowed and not self.is_side_file:
                raise InputError(
                    f"{flag(option)} does not apply to {name}, which is {kind}. Drop it."
                )
