"""Every setup option, with a sentence on each. A change takes effect at once."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from textual import events
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option as Entry

from perceptron_tui.setup import options as setup
from perceptron_tui.setup.options import OPTIONS, Option
from perceptron_tui.setup.problem import Problem
from perceptron_tui.setup.source import applicable_options
from perceptron_tui.setup.values import OneOf
from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Dialog, Menu, Prompt
from perceptron_tui.tui.host import Host

_GROUPS = (
    *(setup.RULE, setup.FAMILY, setup.FEATURES, setup.COURSE, setup.STOPPING),
    *(setup.HELD_OUT, setup.GENERATED, setup.FILES, setup.TEXT),
)


_LABELS = {
    "start_row": "First row", "order_file": "File of rows", "tie": "A score of 0",
    "rate": "Learning rate", "init": "First weights", "predictor": "Weights to report",
    "image": "Picture size", "one_vs_rest": "One against the rest", "add_feature": "Formula",
    "gamma": "Scale of the kernel", "coef0": "Constant in the kernel", "tol": "Least progress",
    "max_steps": "Most steps", "max_updates": "Most updates", "max_epochs": "Most epochs",
    "test": "Test file", "test_fraction": "Share for testing", "n": "Number of points",
    "dim": "Number of inputs", "flip": "Share of labels flipped", "one_hot": "Categories",
    "text": "Column of text", "min_docs": "Least texts for a word", "ngrams": "Words in a run",
    "top": "Weights to list",
}  # fmt: skip


def usable_options(problem: Problem) -> list[Option]:
    shaping = () if problem.source.is_detached else applicable_options(problem.setup.data)
    return [
        option
        for group in _GROUPS
        for option in OPTIONS.values()
        if option.group == group
        and (option.name in shaping or option.name not in setup.SHAPING_OPTIONS)
        and (option.name in problem.setup.texts() or _applies(problem, option.name))
    ]


def _applies(problem: Problem, name: str) -> bool:
    now, is_text = problem.setup, problem.train.texts is not None
    conditions = {
        **{option: now.kernel in kernels for option, kernels in setup.KERNEL_OPTIONS.items()},
        **dict.fromkeys(setup.WORD_OPTIONS, is_text),
        **dict.fromkeys(("order", "order_file"), not now.batch),
        "start_row": now.order in ("cyclic", "shuffle-once") and not now.batch,
        "update_margin": now.rule == "perceptron",
        "fixed_bias": problem.bias and now.kernel == "none",
        "scale_columns": problem.scaling,
        "test_label_file": now.test,
        "top": is_text or problem.train.dim > 10,
        "image": problem.train.dim > 3 and not is_text,
    }
    return bool(conditions.get(name, True))


def label_of(option: Option) -> str:
    return _LABELS.get(option.name) or option.name.replace("_", " ").capitalize()


def _text(host: Host, option: Option) -> str:
    now = host.session.problem.setup
    text = option.write(now.learning_rate if option.name == "rate" else getattr(now, option.name))
    if isinstance(text, bool):
        return "yes" if text else "no"
    return "; ".join(text) if option.repeats else text or ""


def _set(host: Host, option: Option, text: Any, changed: Callable[[], None]) -> None:
    if text == "-":
        raise InputError("The app cannot read standard input now. Name a file.")
    host.session.change({option.name: text}, f"Changed {option.flag}.", changed)


def edit_option(
    host: Host,
    option: Option,
    changed: Callable[[], None] = lambda: None,
    failed: Callable[[InputError], None] | None = None,
) -> None:
    """Turn a switch, or ask for a value. Without `failed`, an error becomes a notice."""

    def choose(text: Any) -> None:
        try:
            _set(host, option, text, changed)
        except InputError as error:
            (failed or host.session.complain)(error)

    def accept(text: str) -> None:
        several = [part.strip() for part in text.split(";") if part.strip()]
        _set(host, option, several if option.repeats else text or None, changed)

    now = _text(host, option)
    if option.parse is None:
        choose(now == "no")
    elif isinstance(option.parse, OneOf):
        choices = option.parse.choices
        entries = [(choice, partial(choose, choice)) for choice in choices]
        start = choices.index(now) if now in choices else 0
        host.show(Menu(option.flag, entries, option.about, start))
    else:
        about = f"{option.about} Separate several with ;" if option.repeats else option.about
        host.show(Prompt(option.flag, accept, about, now))


class Settings(Dialog):
    TITLE = "Options"
    DEFAULT_CLASSES = "tall"
    BINDINGS = [("backspace,delete", "reset")]
    keys_hint = "type to filter · enter change · backspace default · esc close"
    DEFAULT_CSS = "Settings #about { height: 3; margin-top: 1; }"
    _typed = ""

    def contents(self) -> Iterable[Widget]:
        yield OptionList(*self._entries())
        yield Static(id="about")

    def _entries(self) -> Iterator[Entry]:
        options = usable_options(self.host.session.problem)
        wanted = (o for o in options if self._typed in f"{label_of(o)} {o.flag}".lower())
        for group, members in groupby(wanted, lambda option: option.group):
            yield Entry(self.plain(group.capitalize()), disabled=True)
            for option in members:
                line = f"  {label_of(option):25}{_text(self.host, option) or '-'}"
                yield Entry(self.plain(line), option.name)

    def on_key(self, event: events.Key) -> None:
        is_quitting = event.character == "q" and not self._typed
        if event.key == "backspace" and self._typed:
            self._typed = self._typed[:-1]
        elif event.is_printable and event.character and not is_quitting:
            self._typed += event.character.lower()
        else:
            return
        event.stop()
        self.query_one(".frame").border_title = self.plain(f"Options: {self._typed}".rstrip(": "))
        self.query_one(OptionList).highlighted = None
        self._show_values()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        option = OPTIONS[event.option_id or ""]
        self.query_one("#about", Static).update(self.plain(f"{option.flag}: {option.about}"))
        self.show_error(None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        edit_option(self.host, OPTIONS[event.option_id or ""], self._show_values, self.show_error)

    def action_reset(self) -> None:
        if entry := self.query_one(OptionList).highlighted_option:
            try:
                _set(self.host, OPTIONS[entry.id or ""], None, self._show_values)
            except InputError as error:
                self.show_error(error)

    def _show_values(self) -> None:
        if self not in self.app.screen_stack:  # it was closed while a big change was applied
            return
        self.show_error(None)
        options = self.query_one(OptionList)
        was, entries = options.highlighted_option, list(self._entries())
        names = [entry.id for entry in entries]
        options.set_options(entries)
        if entries:
            options.highlighted = names.index(was.id) if was and was.id in names else 1
