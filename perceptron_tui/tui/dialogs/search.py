"""Finds an action by the words that describe it.

Textual's CommandPalette gathers its matches in a worker, so an enter that comes in the same burst
as the words may find nothing to choose. This one matches as each key arrives, and sets no timer.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.widgets import Input, OptionList

from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Picker


@dataclass(frozen=True)
class SearchEntry:
    keys: str  # shown, so that next time no search is needed
    text: str
    action: Callable[[], None]
    other_words: str = ""  # not shown, but they find it too
    is_secondary: bool = False  # listed after the actions, views and lessons that match


def _rank(query: str, text: str, other_words: str, is_secondary: bool) -> int | None:
    """Lower is better. None unless the entry has every word of the query."""
    words = query.split()

    def begins_words_of(text: str) -> bool:
        return all(re.search(rf"(?<!\w){re.escape(word)}", text) for word in words)

    if not is_secondary and all(word in text for word in words):
        return 0 if text.startswith(query) else 1 if begins_words_of(text) else 2
    if begins_words_of(f"{text} {other_words}"):
        return 3 if text.startswith(query) else 4
    return None


class SearchDialog(Picker):
    keys_hint = "type to search · ↑ ↓ choose · enter do it · esc close"

    def __init__(self, commands: Sequence[SearchEntry]) -> None:
        super().__init__("Search the actions, views, lessons, data and options")
        self.add_class("tall")
        self._commands = commands
        self._found: list[SearchEntry] = []

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._found = self._matching(self.query_one(Input).value)
        options = self.query_one(OptionList)
        options.set_options(self.plain(f" {found.keys:9} {found.text}") for found in self._found)
        options.highlighted = 0 if self._found else None
        nothing = InputError("Nothing matches. Try fewer words, or shorter ones.")
        self.show_error(None if self._found else nothing)

    def _matching(self, typed: str) -> list[SearchEntry]:
        query = self._comparable(typed)
        ranks = [
            _rank(query, self._comparable(entry.text), entry.other_words, entry.is_secondary)
            for entry in self._commands
        ]
        order = sorted((rank, i) for i, rank in enumerate(ranks) if rank is not None)
        return [self._commands[i] for _, i in order]

    def _comparable(self, text: str) -> str:
        """As this terminal spells it, so that what is on the screen can be typed."""
        return " ".join(self.host.cell_theme.text(text).lower().split())

    def on_input_submitted(self) -> None:
        if (index := self.query_one(OptionList).highlighted) is not None:
            self.close_and(self._found[index].action)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close_and(self._found[event.option_index].action)
