"""The page that ? opens: every key, and what the words on the screen mean."""

from dataclasses import replace
from itertools import zip_longest

from perceptron_tui.core import Need
from perceptron_tui.setup.problem import Problem
from perceptron_tui.tui.dialogs.basic import TextDialog
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes.mode import Key

_ARROWS = {"left": "←", "right": "→"}  # as the labels write them
_TASKS = {
    "STEP THROUGH THE RUN": "m enter n b . e space + r 0 g",
    "CHANGE THE DATA OR THE SETTINGS": "d s [ y t u p f z o % P X R",
    "GET AROUND, AND KEEP YOUR WORK": "1 v / escape ? q w c",
    "LOOK CLOSER": "",
}
_WORDS = (
    "A step visits one point, and an epoch visits them all. A mistake is a visit at which the "
    "prediction is wrong, and an update is a change of the weights w. A point is misclassified if "
    "the current w gets it wrong. The learning rate η multiplies each update."
)
_FONTS = "If the lines show as empty boxes, as in the old Windows console, start with --ascii."


def show_help(host: Host, view_keys: list[Key], common_keys: list[Key]) -> None:
    def lines(keys: list[Key]) -> list[str]:
        return [f"{key.label or key.names:9} {key.about}" for key in keys if key.about]

    def in_two_columns(title: str, entries: list[str]) -> str:
        half = (len(entries) + 1) // 2
        column = [host.cell_theme.text(line) for line in entries[:half]]
        width = max(35, *map(len, column))
        pairs = zip_longest(column, entries[half:], fillvalue="")
        return "\n".join([title, *(f"{left:{width}} {right}" for left, right in pairs)])

    tasks: dict[str, list[Key]] = {task: [] for task in _TASKS}
    for entry in _left_over(common_keys, view_keys):
        named = (task for task, keys in _TASKS.items() if entry.keys[0] in keys.split())
        tasks[next(named, "LOOK CLOSER")].append(entry)
    parts = ["\n".join(["IN THIS VIEW", *lines(view_keys)])] if lines(view_keys) else []
    parts += [in_two_columns(task, lines(keys)) for task, keys in tasks.items() if lines(keys)]
    host.show(TextDialog("Keys", "\n\n".join([*parts, _words(host.session.problem), _FONTS])))


def _left_over(common_keys: list[Key], view_keys: list[Key]) -> list[Key]:
    """The common entries, with no mention of the keys to which the view gives its own meaning."""
    taken = {key for entry in view_keys for key in entry.keys}
    entries = []
    for entry in common_keys:
        free = tuple(key for key in entry.keys if key not in taken)
        if free == entry.keys:
            entries.append(entry)
        elif free:
            gone = {_ARROWS.get(key, key) for key in taken}
            label = " ".join(word for word in entry.label.split() if word not in gone)
            about = entry.about.partition(" (also ")[0]
            entries.append(replace(entry, names=" ".join(free), label=label, about=about))
    return entries


def _words(problem: Problem) -> str:
    x = problem.notation.x
    words = [_WORDS, problem.learner.in_words(x)]
    if problem.has(Need.LOSS):
        words.append("The loss is the mean of (y - score)².")
    if problem.has(Need.BOUND):
        scale = ", times √2" if problem.model.shape and problem.has(Need.ONE_LEARNER) else ""
        words.append(
            f"R is the length ‖x‖ of the longest {x}{scale}. The margin δ is the "
            f"least {problem.model.margin_name} under the best weights of length 1. Where "
            "nothing separates two classes, the hinge bound still limits the updates."
        )
    return " ".join(words)
