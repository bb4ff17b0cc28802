"""Finds an action by the words that describe it.

Textual's CommandPalette gathers its matches in a worker, so an enter that comes in the same burst
as the words may find nothing to choose. This one matches as each key arrives, and sets no timer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.widgets import Input, OptionList

from perceptron_tui.errors import InputError
from perceptron_tui.tui.dialogs.picker import Picker


@dataclass(frozen=True)
class SearchEntry:
    keys: str  # shown, so that next time no search is needed
    text: str
    action: Callable[[], None]


def _rank(query: str, text: str) -> int | None:
    """Lower is better. None unless the text has every word of the query."""
    words = query.split()
    if not all(word in text for word in words):
        return None
    if text.startswith(query):
        return 0
    return 1 if all(f" {word}" in f" {text}" for word in words) else 2


class SearchDialog(Picker):
    keys_hint = "type to search · ↑ ↓ choose · enter do it · esc close"

    def __init__(self, commands: Sequence[SearchEntry]) -> None:
        super().__init__("Search the actions, views and lessons")
        self.add_class("tall")
        self._commands = commands
        self._found: list[SearchEntry] = []

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._found = self._matching(self.query_one(Input).value)
        options = self.query_one(OptionList)
        options.set_options(self.plain(f" {found.keys:11} {found.text}") for found in self._found)
        options.highlighted = 0 if self._found else None
        nothing = InputError("Nothing matches. Try fewer words, or shorter ones.")
        self.show_error(None if self._found else nothing)

    def _matching(self, typed: str) -> list[SearchEntry]:
        query = self._comparable(typed)
        ranks = [_rank(query, self._comparable(command.text)) for command in self._commands]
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
