"""What / finds: actions, views, lessons, data sets, files to write and options.

Textual's CommandPalette gathers its matches in a worker, so an enter that comes in the same burst
as the words may find nothing to choose. This one matches as each key arrives, and sets no timer.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.widgets import Input, OptionList

from perceptron_tui.data.builtin.catalogue import BUILTIN
from perceptron_tui.support import InputError
from perceptron_tui.teaching.lesson_file import START, numbers, titles
from perceptron_tui.tui.dialogs.basic import Picker
from perceptron_tui.tui.dialogs.browser import Browser
from perceptron_tui.tui.dialogs.settings import edit_option, usable_options
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.loading import open_instead
from perceptron_tui.tui.modes.catalogue import VIEWS, distinct_views, place_of
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.saving import things_to_write

# Other words that people use for the action of a key, for a view and for a data set.
_KEY_WORDS = {
    "m": "error wrong misclassified why explain show",
    "n": "forward redo step learn",
    "b": "undo back backwards",
    "space": "animate animation start stop",
    "r": "train fit finish converge",
    "0": "restart again beginning",
    "X": "start over defaults clear undo all",
    "%": "unseen test split validation held out",
    "+": "speed",
    "-": "speed",
    "f": "product feature xor nonlinear",
    "z": "standardize normalise normalize scale scaling",
    "s": "random seed regenerate",
    "P": "compare race versus side by side what if unpin two runs",
    "o": "settings preferences parameters",
    "w": "export write download",
    "d": "dataset load open import",
    "q": "exit close leave",
    "?": "manual shortcuts",
    "y": "multiclass many multi-class labels one-vs-rest",
    "t": "eta alpha step size speed",
    "u": "shuffle random batch online",
    "p": "xor converge kernel quadratic polynomial nonlinear curve",
}
_VIEW_WORDS = {
    "main": "home plot graph chart scatter boundary line",
    "trace": "table history log homework",
    "held-out": "unseen validation overfitting generalisation generalization confusion predictors",
    "proof": "bound theorem novikoff convergence margin radius",
    "evidence": "separable convex hull margin",
    "editor": "draw own points",
    "predict": "quiz practice exercise",
    "neuron": "network diagram activation",
    "lift": "3d",
    "words": "text sentence review sentiment spam",
    "lessons": "tutorial course learn teach",
}
_DATA_WORDS = {
    "three-blobs": "3 multiclass",
    "digits": "handwriting mnist images multiclass",
    "reviews": "text sentiment spam",
}


@dataclass(frozen=True)
class SearchEntry:
    keys: str  # shown, so that next time no search is needed
    text: str
    action: Callable[[], None]
    other_words: str = ""  # not shown, but they find it too
    is_secondary: bool = False  # listed after the actions, views and lessons that match


def _rank(query: str, text: str, entry: SearchEntry) -> int | None:
    """Lower is better. None unless the entry has every word of the query."""
    words = query.split()

    def begins_words_of(text: str) -> bool:
        return all(re.search(rf"(?<!\w){re.escape(word)}", text) for word in words)

    if not entry.is_secondary and all(word in text for word in words):
        return 0 if text.startswith(query) else 1 if begins_words_of(text) else 2
    if begins_words_of(f"{text} {entry.other_words}"):
        return 3 if text.startswith(query) else 4
    return None


class SearchDialog(Picker):
    keys_hint = "type to search · ↑ ↓ choose · enter do it · esc close"

    def __init__(self, commands: Sequence[SearchEntry]) -> None:
        super().__init__("Search the actions, views, lessons, data and options")
        self._commands = commands
        self._found: list[SearchEntry] = []

    def on_input_changed(self) -> None:
        self._found = self._matching(self.query_one(Input).value)
        self.list_choices([f" {found.keys:9} {found.text}" for found in self._found])
        nothing = InputError("Nothing matches. Try fewer words, or shorter ones.")
        self.show_error(None if self._found else nothing)

    def _matching(self, typed: str) -> list[SearchEntry]:
        query = self._comparable(typed)
        ranks = [_rank(query, self._comparable(entry.text), entry) for entry in self._commands]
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


def everything(
    host: Host, keys: list[Key], press: Callable[[str], None], show_view: Callable[[str], None]
) -> list[SearchEntry]:
    entries = [
        SearchEntry(key, text, partial(press, key), _KEY_WORDS.get(key, ""))
        for key, text in described([entry for entry in keys if entry.is_searched]).items()
    ]
    for name in distinct_views():
        view, (tab, place) = VIEWS[name], place_of(name)
        text, words = f"{view.title:18}{view.about} (view)", f"{name} {_VIEW_WORDS.get(name, '')}"
        tab_keys, action = " ".join([str(tab)] * place), partial(show_view, name)
        entries.append(SearchEntry(tab_keys, text, action, words))
    for name, title in titles().items():
        text = f"Lesson: {title}" if name == START else f"Lesson {numbers()[name]}: {title}"
        words = "tutorial introduction beginner first" if name == START else ""
        entries.append(SearchEntry("6", text, partial(host.open_lesson, name), words))

    def add(keys: str, text: str, action: Callable[[], None], words: str = "") -> None:
        entries.append(SearchEntry(keys, text, action, words, is_secondary=True))

    words = "load import read my own data excel spreadsheet xlsx"
    add("d", "Open a file: CSV or another table", lambda: host.show(Browser()), words)
    for number, (text, write, words) in enumerate(things_to_write(host), 1):
        add(f"w {number}", f"Save {text[0].lower()}{text[1:]}", write, f"export write {words}")
    for name, data in BUILTIN.items():
        words = f"dataset {_DATA_WORDS.get(name, '')}"
        add("d", f"{name} (data): {data.about}", partial(open_instead, host, name), words)
    for option in usable_options(host.session.problem):
        add("o", f"{option.flag[2:]} (option): {option.about}", partial(edit_option, host, option))
    return entries


def described(entries: list[Key]) -> dict[str, str]:
    """What each entry does, by the first of its keys that no earlier entry has taken."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    about = ""
    for entry in entries:
        about = entry.about or about  # the second of a pair shares the words of the first
        if free := [key for key in entry.keys if key not in taken]:
            found[free[0]] = entry.alone or about
        taken.update(entry.keys)
    return found
