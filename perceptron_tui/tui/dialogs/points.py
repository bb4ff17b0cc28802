"""A table in which points are typed or pasted."""

from collections.abc import Callable, Iterable

from textual import events
from textual.widget import Widget
from textual.widgets import OptionList, Static, TextArea

from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Dialog

_QUIT_KEYS = ("ctrl+c", "ctrl+q")


class _Table(TextArea):
    BINDINGS = [("ctrl+a", "select_all")]

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        """The app would quit on these at once, and what was typed would be lost."""
        return key in _QUIT_KEYS or super().check_consume_key(key, character)


class PointsDialog(Dialog):
    """`accept` raises InputError to leave the text as it is, for mending."""

    DEFAULT_CLASSES = "tall"
    BINDINGS = [("ctrl+s", "accept")]
    keys_hint = "ctrl+s or tab enter: use them · ctrl+a select all · esc close"

    def __init__(self, text: str, accept: Callable[[str], None]) -> None:
        super().__init__("Points")
        self._text, self._accept = text, accept
        self._warned_of: str | None = None

    def contents(self) -> Iterable[Widget]:
        about = "One point a line: any number of coordinates, then the label, +1 or -1."
        yield Static(self.plain(about), classes="faint")
        table = _Table(
            self._text, soft_wrap=False, show_line_numbers=True, highlight_cursor_line=False
        )
        table.cursor_blink = False  # a waiting app sends nothing
        yield table
        # Some terminals keep ctrl+s for themselves.
        button = OptionList(self.plain("[ Use these points ]"), classes="button")
        button.highlighted = None
        yield button

    def on_mount(self) -> None:
        table = self.query_one(TextArea)
        table.move_cursor(table.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key in (*_QUIT_KEYS, "q"):  # q gets here only from the button
            event.stop()
            event.prevent_default()
            self.action_close()

    def on_descendant_focus(self) -> None:
        button = self.query_one(OptionList)
        button.highlighted = 0 if button.has_focus else None

    def on_option_list_option_selected(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        if not self.is_active:
            return
        text = self.query_one(TextArea).text
        try:
            if text != self._text:
                self._accept(text)
        except InputError as error:
            self.show_error(error)
            self.query_one(TextArea).focus()
        else:
            self.close_and(lambda: None)

    def action_close(self) -> None:
        text = self.query_one(TextArea).text
        if text in (self._text, self._warned_of):
            super().action_close()
        else:
            self._warned_of = text
            self.show_error(InputError("Press ctrl+s to use what you typed, or esc to discard it."))
