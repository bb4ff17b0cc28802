"""A small chooser for each of the main settings: the classes, rate, order and features."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from perceptron_tui.core import Need
from perceptron_tui.data.tables.choice import ChoiceNeeded
from perceptron_tui.render.numbers import number
from perceptron_tui.setup.options import CLASS_OPTIONS, OPTIONS
from perceptron_tui.support import InputError, exact
from perceptron_tui.tui.dialogs.basic import Menu, MenuLine, Prompt
from perceptron_tui.tui.dialogs.columns import ColumnQuestions
from perceptron_tui.tui.dialogs.settings import edit_option
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.loading import open_instead
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.saving import unless_unsaved

CHOOSER_KEYS = ("y", "t", "u", "p")  # in the order of the settings line

_ORDERS = {
    "cyclic": "In order: row 1, row 2 and so on, again and again",
    "shuffle-once": "Shuffled once, and then always in that order",
    "shuffle": "Shuffled again for each epoch",
    "random": "A random row at each step",
    "misclassified": "Any row that is a mistake, at random",
    "first": "The first row that is a mistake",
}
_FEATURES = {
    ("none", "none"): "No extra features: the boundary is straight",
    ("product", "none"): "Add the product x1·x2",
    ("quadratic", "none"): "Add all squares and products (quadratic)",
    ("poly:3", "none"): "Add all terms up to cubes",
    ("none", "poly"): "Use a polynomial kernel",
    ("none", "rbf"): "Use an RBF (Gaussian) kernel",
}


def chooser_keys(host: Host) -> list[Key]:
    return [
        Key("y", partial(_choose_classes, host), "classes: two, three, more"),
        Key("t", partial(_choose_rate, host), "rate: the learning rate"),
        Key("u", partial(_choose_order, host), "order of the points; batch"),
        Key("p", partial(_choose_features, host), "features and kernels"),
    ]


def _change(host: Host, texts: Mapping[str, Any], said: str) -> Callable[[], None]:
    """A None clears an option that is in the way, and the notice says so."""
    asked = [*filter(texts.get, texts), "order", "batch"]
    return partial(host.session.change, texts, said, asked=asked)


def _choose_classes(host: Host) -> None:
    problem, example = host.session.problem, partial(open_instead, host)
    together = _change(host, {"multiclass": True}, "Each class has its own weights.")
    apart = _change(host, {"one_vs_rest": True}, "Each class is learned against the rest.")
    entries: list[MenuLine] = [
        ("Two classes", partial(_use_two_classes, host)),
        ("Three classes: open three-blobs, an easy example", partial(example, "three-blobs")),
        ("Ten classes: open digits, which are handwritten", partial(example, "digits")),
        ("All the classes of these data, learned together (multiclass)", together),
        ("All the classes of these data, each one against the rest", apart),
    ]
    start = 4 if problem.setup.one_vs_rest else 3 if problem.model.shape else 0
    host.show(Menu("How many classes?", entries, start=start))


def _use_two_classes(host: Host) -> None:
    """Go back to the data's own two classes. If they have more, ask which, or open blobs."""
    session = host.session
    ask = partial(_ask_for_two_classes, host)

    def failed(error: InputError) -> None:
        if not isinstance(error, ChoiceNeeded):
            raise error
        ask()

    if session.problem.setup.has_many_classes:
        said = "One boundary splits two classes."
        session.change(dict.fromkeys(CLASS_OPTIONS), said, ask, failed)
    else:
        ask()


def _ask_for_two_classes(host: Host) -> None:
    problem = host.session.problem
    if not problem.model.shape:
        return
    if problem.source.table is None:
        open_instead(host, "blobs")
    else:
        unless_unsaved(host, ColumnQuestions(host, problem.source.table, problem.setup).ask)


def _choose_rate(host: Host) -> None:
    problem = host.session.problem

    def accept(text: str) -> None:
        host.session.change({"rate": text or None}, "", say_rate)

    def say_rate() -> None:
        rate = number(host.session.problem.setup.learning_rate)
        host.session.say(f"The rate is now {rate}. The run starts again.")

    about = "Each update is multiplied by this number, η. Type one above 0, such as 0.1."
    if problem.is_textbook:
        about += " From w = 0 it only scales the weights."
    host.show(Prompt("Learning rate", accept, about, exact(problem.setup.learning_rate)))


def _choose_order(host: Host) -> None:
    setup = host.session.problem.setup
    plain = {"order": None, "batch": None, "start_row": None, "order_file": None}
    entries = [
        (text, _change(host, plain | {"order": order}, "Changed the order."))
        for order, text in _ORDERS.items()
    ]
    batch = _change(host, plain | {"batch": True}, "Each epoch now makes one update.")
    entries.append(("Batch: one update for each epoch, the sum over its rows", batch))
    start = len(_ORDERS) if setup.batch else list(_ORDERS).index(setup.order)
    host.show(Menu("In which order are the points visited?", entries, start=start))


def _choose_features(host: Host) -> None:
    session = host.session
    session.problem.require("Adding features", Need.DENSE)
    setup = session.problem.setup
    entries: list[MenuLine] = [
        (text, partial(_use_features, host, *choice)) for choice, text in _FEATURES.items()
    ]
    scaling = "Stop standardising" if setup.standardize else "Standardise"
    entries += [
        ("Add a formula of your own…", partial(edit_option, host, OPTIONS["add_feature"])),
        (f"{scaling} the inputs (z-scores)", session.toggle_scaling),
    ]
    now = (setup.features, setup.kernel)
    start = list(_FEATURES).index(now) if now in _FEATURES else 0
    text = "Extra features let the boundary curve, so that it can split data like XOR."
    host.show(Menu("Features", entries, text, start))


def _use_features(host: Host, features: str, kernel: str) -> None:
    texts = {"features": features, "kernel": kernel, "add_feature": None}
    host.session.change(texts, "Changed the features.", asked=("features", "kernel"))
