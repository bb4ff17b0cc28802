"""Every setup option, with a sentence on each. A change takes effect at once."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from typing import Any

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


def usable_options(problem: Problem) -> list[Option]:
    shaping = () if problem.source.is_detached else applicable_options(problem.setup.data)
    return [
        option
        for group in _GROUPS
        for option in OPTIONS.values()
        if option.group == group
        and (option.name in shaping or option.name not in setup.SHAPING_OPTIONS)
    ]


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
    BINDINGS = [("backspace,delete", "reset")]
    keys_hint = "enter change · backspace default · esc close"
    DEFAULT_CSS = "Settings #about { height: 3; margin-top: 1; }"

    def __init__(self) -> None:
        super().__init__("Options")
        self.add_class("tall")

    def contents(self) -> Iterable[Widget]:
        entries = []
        for group, options in groupby(usable_options(self.host.session.problem), lambda o: o.group):
            entries.append(Entry(self.plain(group.capitalize()), disabled=True))
            entries += [Entry(self._line(option), option.name) for option in options]
        yield OptionList(*entries)
        yield Static(id="about")

    def _line(self, option: Option) -> Any:
        return self.plain(f"  {option.flag[2:]:16}{_text(self.host, option) or '-'}")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#about", Static).update(self.plain(OPTIONS[event.option_id or ""].about))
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
        for entry in options.options:
            if entry.id:
                options.replace_option_prompt(entry.id, self._line(OPTIONS[entry.id]))
