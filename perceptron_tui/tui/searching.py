"""Everything that / can find: actions, views, lessons, data sets, files to write and options."""

from collections.abc import Callable, Sequence
from functools import partial

from perceptron_tui.data.builtin.catalogue import BUILTIN
from perceptron_tui.tui.dialogs.browser import Browser
from perceptron_tui.tui.dialogs.choosers import open_builtin
from perceptron_tui.tui.dialogs.search import SearchEntry
from perceptron_tui.tui.dialogs.settings import edit_option, usable_options
from perceptron_tui.tui.host import Host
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


def everything(
    host: Host,
    keys: list[Key],
    press: Callable[[str], None],
    show_view: Callable[[str], None],
    lessons: Sequence[SearchEntry],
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
    entries += lessons

    def add(keys: str, text: str, action: Callable[[], None], words: str = "") -> None:
        entries.append(SearchEntry(keys, text, action, words, is_secondary=True))

    words = "load import read my own data excel spreadsheet xlsx"
    add("d", "Open a file: CSV or another table", lambda: host.show(Browser()), words)
    for number, (text, write, words) in enumerate(things_to_write(host), 1):
        add(f"w {number}", f"Save {text[0].lower()}{text[1:]}", write, f"export write {words}")
    for name, data in BUILTIN.items():
        words = f"dataset {_DATA_WORDS.get(name, '')}"
        add("d", f"{name} (data): {data.about}", partial(open_builtin, host, name), words)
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
