"""A menu, a prompt and a page of text. Users' text is always shown as text, never as markup."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from perceptron_tui.support import InputError
from perceptron_tui.tui.host import Host

MenuLine = tuple[str, Callable[[], None]]  # its text, and what choosing it does


class Dialog(ModalScreen[None]):
    BINDINGS = [("escape", "close"), ("q", "app.ask_to_quit")]
    keys_hint = "enter choose · esc close"

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self._heading = title or self.TITLE or ""

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    def plain(self, text: str) -> Content:
        return Content("\n".join(map(self.host.cell_theme.text, text.split("\n"))))

    def compose(self) -> ComposeResult:
        with Vertical(classes="frame") as frame:
            frame.border_title = self.plain(self._heading)
            frame.border_subtitle = self.plain(self.keys_hint)
            yield from self.contents()
            error = Static(classes="error")
            error.display = False
            yield error

    def contents(self) -> Iterable[Widget]:
        return ()

    def field(self, label: str, value: str = "", **options: Any) -> Horizontal:
        entry = Input(value, **options)
        entry.cursor_blink = False  # a waiting app sends nothing
        return Horizontal(Static(self.plain(label)), entry, classes="row")

    def show_error(self, error: InputError | None) -> None:
        label = self.query_one(".error", Static)
        label.update(self.plain(str(error or "")))
        label.display = error is not None

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def close_and(self, action: Callable[[], None]) -> None:
        if self.is_active:
            self.dismiss()
            self.host.perform(action)


class Menu(Dialog):
    """Each entry has a key of its own, if there are enough `keys`."""

    def __init__(
        self,
        title: str,
        entries: Sequence[MenuLine],
        text: str = "",
        start: int = 0,
        keys: str = "123456789",
        more_keys: Mapping[str, Callable[[], None]] | None = None,
    ) -> None:
        super().__init__(title)
        self._entries, self._text, self._start = entries, text, start
        self._keys = keys[: len(entries)] if len(keys) >= len(entries) else ""
        own = {key: action for key, (_, action) in zip(self._keys, entries)}
        self._actions = {**(more_keys or {}), **own}

    def contents(self) -> Iterable[Widget]:
        if self._text:
            yield Static(self.plain(self._text))
        keys = [f"{key}  " for key in self._keys] or [""] * len(self._entries)
        lines = (self.plain(f" {key}{text}") for key, (text, _) in zip(keys, self._entries))
        options = OptionList(*lines)
        options.highlighted = self._start if self._entries else None
        yield options

    def on_resize(self, event: events.Resize) -> None:
        # A long list may have all of the screen that the frame and the text leave.
        above = len(self.plain(self._text).wrap(min(event.size.width, 80) - 4)) if self._text else 0
        self.query_one(OptionList).styles.max_height = max(event.size.height - 2 - above, 1)

    def on_key(self, event: events.Key) -> None:
        if action := self._actions.get(event.character or ""):
            event.stop()
            self.close_and(action)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close_and(self._entries[event.option_index][1])


class Checklist(Dialog):
    """With nothing ticked, enter takes the highlighted entry.

    `instead` is a line above the entries, which is chosen rather than ticked.
    """

    BINDINGS = [("space", "tick")]
    keys_hint = "space tick · enter go on · esc close"

    def __init__(
        self,
        title: str,
        entries: Sequence[str],
        ticked: Collection[int],
        done: Callable[[list[int]], None],
        instead: MenuLine | None = None,
    ) -> None:
        super().__init__(title)
        self._entries, self._ticked, self._done = entries, set(ticked), done
        self._instead = instead
        self._first = 0 if instead is None else 1  # the line of the first entry

    def _line(self, index: int) -> Content:
        return self.plain(f" [{'x' if index in self._ticked else ' '}] {self._entries[index]}")

    def contents(self) -> Iterable[Widget]:
        above = [] if self._instead is None else [self.plain(f" {self._instead[0]}")]
        options = OptionList(*above, *map(self._line, range(len(self._entries))))
        options.highlighted = self._first
        yield options

    def action_tick(self) -> None:
        options = self.query_one(OptionList)
        if (line := options.highlighted) is not None and line >= self._first:
            self._ticked ^= {line - self._first}
            options.replace_option_prompt_at_index(line, self._line(line - self._first))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        index = event.option_index - self._first
        if self._instead is not None and index < 0:
            self.close_and(self._instead[1])
        else:
            self.close_and(lambda: self._done(sorted(self._ticked) or [index]))


class Prompt(Dialog):
    """`accept` raises InputError to ask again, and may give something to do after closing.

    Typing replaces the `value`, unless it `is_begun`: then it is the start of what is being typed.
    """

    DEFAULT_CLASSES = "low"
    keys_hint = "enter accept · esc close"

    def __init__(
        self,
        title: str,
        accept: Callable[[str], Callable[[], None] | None],
        text: str = "",
        value: str = "",
        is_begun: bool = False,
    ) -> None:
        super().__init__(title)
        self._accept, self._text, self._value, self._is_begun = accept, text, value, is_begun

    def contents(self) -> Iterable[Widget]:
        if self._text:
            yield Static(self.plain(self._text))
        yield self.field(">", self._value, select_on_focus=not self._is_begun)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self.is_active:
            return
        try:
            afterwards = self._accept(event.value.strip())
        except InputError as error:
            self.show_error(error)
            event.input.select_all()
        else:
            self.close_and(afterwards or (lambda: None))


class TextDialog(Dialog):
    BINDINGS = [("enter", "close"), ("question_mark", "close")]
    keys_hint = "↑ ↓ scroll · esc close"
    DEFAULT_CSS = "TextDialog VerticalScroll { height: auto; }"

    def __init__(self, title: str, text: str) -> None:
        super().__init__(title)
        self._text = text

    def contents(self) -> Iterable[Widget]:
        yield VerticalScroll(Static(self.plain(self._text)))

    def on_resize(self, event: events.Resize) -> None:
        self.query_one(VerticalScroll).styles.max_height = max(event.size.height - 2, 1)


class Picker(Dialog):
    """A list that is filtered by typing."""

    DEFAULT_CLASSES = "tall"
    BINDINGS = [
        ("up", "move('cursor_up')"),
        ("down", "move('cursor_down')"),
        ("pageup", "move('page_up')"),
        ("pagedown", "move('page_down')"),
    ]

    def contents(self) -> Iterable[Widget]:
        yield self.field(">")
        options = OptionList()
        options.can_focus = False
        yield options

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        """List the choices that match what has been typed."""

    def list_choices(self, lines: Sequence[str]) -> None:
        options = self.query_one(OptionList)
        options.set_options(map(self.plain, lines))
        options.highlighted = 0 if lines else None

    def action_move(self, action: str) -> None:
        getattr(self.query_one(OptionList), f"action_{action}")()
