"""Every setup option, with a sentence on each. A change takes effect at once."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option as Entry

from perceptron_tui.errors import InputError
from perceptron_tui.options import setup
from perceptron_tui.options.setup import OPTIONS, Option
from perceptron_tui.options.values import OneOf
from perceptron_tui.simulation.source import applicable_options
from perceptron_tui.tui.dialogs.basic import Dialog, Menu, Prompt

# New groups go last, since scripts count their way down this list.
_GROUPS = (
    setup.RULE,
    setup.FEATURES,
    setup.STOPPING,
    setup.HELD_OUT,
    setup.GENERATED,
    setup.FILES,
    setup.FAMILY,
)


class Settings(Dialog):
    BINDINGS = [("backspace,delete", "reset")]
    keys_hint = "enter change · backspace default · esc close"
    DEFAULT_CSS = "Settings #about { height: 3; margin-top: 1; }"

    def __init__(self) -> None:
        super().__init__("Options")
        self.add_class("tall")

    def contents(self) -> Iterable[Widget]:
        problem = self.host.session.problem
        usable = () if problem.source.is_detached else applicable_options(problem.setup.data)
        entries = []
        for group in _GROUPS:
            entries.append(Entry(self.plain(group.capitalize()), disabled=True))
            entries += [
                Entry(self._line(option), option.name)
                for option in OPTIONS.values()
                if option.group == group
                and (option.name in usable or option.name not in setup.SHAPING_OPTIONS)
            ]
        yield OptionList(*entries)
        yield Static(id="about")

    def _text(self, option: Option) -> str:
        now = self.host.session.problem.setup
        text = option.write(
            now.learning_rate if option.name == "rate" else getattr(now, option.name)
        )
        if isinstance(text, bool):
            return "yes" if text else "no"
        return "; ".join(text) if option.repeats else text or ""

    def _line(self, option: Option) -> Any:
        return self.plain(f"  {option.flag[2:]:16}{self._text(option) or '-'}")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#about", Static).update(self.plain(OPTIONS[event.option_id or ""].about))
        self.show_error(None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        option = OPTIONS[event.option_id or ""]
        now = self._text(option)
        if option.parse is None:
            self._try(option, now == "no")
        elif isinstance(option.parse, OneOf):
            choices = option.parse.choices
            entries = [(choice, partial(self._try, option, choice)) for choice in choices]
            start = choices.index(now) if now in choices else 0
            self.host.show(Menu(option.flag, entries, option.about, start))
        else:
            about = f"{option.about} Separate several with ;" if option.repeats else option.about
            self.host.show(Prompt(option.flag, partial(self._typed, option), about, now))

    def action_reset(self) -> None:
        if entry := self.query_one(OptionList).highlighted_option:
            self._try(OPTIONS[entry.id or ""], None)

    def _typed(self, option: Option, text: str) -> None:
        several = [part.strip() for part in text.split(";") if part.strip()]
        self._set(option, several if option.repeats else text or None)

    def _try(self, option: Option, text: Any) -> None:
        try:
            self._set(option, text)
        except InputError as error:
            self.show_error(error)

    def _set(self, option: Option, text: Any) -> None:
        if text == "-":
            raise InputError("The app cannot read standard input now. Name a file.")
        self.host.session.change({option.name: text}, f"Changed {option.flag}.")
        self.show_error(None)
        options = self.query_one(OptionList)
        for entry in options.options:
            if entry.id:
                options.replace_option_prompt(entry.id, self._line(OPTIONS[entry.id]))
