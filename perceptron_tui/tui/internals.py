"""Every use of Textual's and Rich's private names. Check this file when upgrading either."""

import asyncio
from time import perf_counter
from typing import IO, TYPE_CHECKING, Any

from rich.console import COLOR_SYSTEMS, Console, RenderableType
from textual._time import get_time
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.keys import _character_to_key
from textual.message import Message
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import Widget

if TYPE_CHECKING:  # it imports termios, which Windows lacks
    from textual.drivers.linux_driver import LinuxDriver

_MOST_TURNS = 2000  # of the event loop, so that a widget that never rests cannot block the keys


async def messages_handled(app: App[Any], app_task: asyncio.Task[Any] | None) -> None:
    """Wait until no widget has anything left to do. Pilot.pause would sleep and guess.

    `app_task` runs the app's own handlers. Textual keeps track of it only in tests.
    """
    for _ in range(_MOST_TURNS):
        await asyncio.sleep(0)
        if has_stopped(app):
            return
        if _is_at_rest(app, app_task) and all(_is_at_rest(w, w._task) for w in app._registry):
            return


def made_at(message: Message) -> float:
    """By time.perf_counter, since time.monotonic moves only every 16 ms on Windows."""
    return message.time - get_time() + perf_counter()


def _is_at_rest(pump: MessagePump, task: asyncio.Task[Any] | None) -> bool:
    """An empty queue is not enough: a handler may be part way through, awaiting a mount."""
    if task is None or task.done():
        return True
    if pump.message_queue_size:
        return False
    awaited: Any = task.get_coro()
    while hasattr(awaited, "cr_code"):
        if awaited.cr_code is MessagePump._get_message.__code__:
            return True
        awaited = awaited.cr_await
    return False


def has_quit(app: App[Any]) -> bool:
    """`is_running` stays true for a while after `exit`."""
    return app._exit


def crash(app: App[Any]) -> Exception | None:
    """Textual holds a handler's exception back until the app has closed."""
    return app._exception


def has_stopped(app: App[Any]) -> bool:
    return has_quit(app) or crash(app) is not None


def driver_of(app: App[Any]) -> Driver:
    """An app has no public way to write to its terminal."""
    assert app._driver is not None
    return app._driver


def refresh_now(app: App[Any]) -> None:
    """Textual would wait for its frame timer. What shows under a dialog has its own."""
    for screen in app.screen_stack:
        screen._on_timer_update()


def set_terminal_size(app: App[Any], size: Size) -> None:
    """As Pilot.resize_terminal does, but that sleeps afterwards."""
    assert app._driver is not None
    app._driver._size = size


def resize_now(app: App[Any]) -> None:
    """Textual would wait for its resize timer."""
    app._check_resize()


def whole_screen(app: App[Any]) -> RenderableType | None:
    """Dialogs and what lies under them. `export_screenshot` gives only SVG."""
    if app._background_screens:
        app.screen._set_dirty()  # its lines hold what lay under the dialog
    return app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)


def forget_rendered_lines(widget: Widget) -> None:
    """`refresh` would also send the whole widget to the terminal again."""
    widget._styles_cache.clear()


def set_colour_system(console: Console, name: str) -> None:
    """Textual builds its console itself, and takes the colours only from the environment."""
    console._color_system = COLOR_SYSTEMS[name]


def key_name(character: str) -> str:
    """Such as question_mark, which is what bindings match."""
    return _character_to_key(character)


def input_parser() -> XTermParser:
    """Turns a terminal's bytes into events, for a driver with its own input loop."""
    return XTermParser(False)


def output_file(driver: "LinuxDriver") -> IO[str]:
    """The driver chooses this itself."""
    assert driver._file is not None
    return driver._file


def set_mouse(driver: Any, wanted: bool) -> None:
    """Textual decides once, at the start. The drivers of both systems have these names."""
    if wanted and not driver._mouse:
        driver._mouse = True
        driver._enable_mouse_support()
    elif driver._mouse and not wanted:
        driver._disable_mouse_support()
        driver._mouse = False


def set_output_file(driver: "LinuxDriver", file: Any) -> None:
    """The only place to see that a write has blocked or failed."""
    driver._file = file


def draw_only_when_asked(screen: Screen[Any]) -> None:
    """With no terminal, Textual would still compose every change, and then throw it away."""

    def forget() -> None:
        screen._dirty_widgets.clear()
        screen._compositor._dirty_regions.clear()

    screen._compositor_refresh = forget  # type: ignore[method-assign]
