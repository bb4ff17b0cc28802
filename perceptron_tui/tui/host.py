"""What dialogs, modes and keys may ask of the app that they run in."""

from collections.abc import Callable
from typing import Protocol

from textual.screen import Screen

from perceptron_tui.render.cells import Canvas, Theme
from perceptron_tui.tui.session import Session
from perceptron_tui.tui.solver import Job, Reply


class Host(Protocol):
    session: Session
    cell_theme: Theme
    in_multiplexer: bool  # tmux or GNU screen
    has_clock: bool  # without one, an animation is shown at its end
    key_pressed_at: float  # when the latest key left the terminal, by time.perf_counter

    @property
    def view_name(self) -> str: ...

    @property
    def is_link_slow(self) -> bool: ...

    @property
    def has_dialog(self) -> bool: ...

    def show(self, dialog: Screen[None]) -> None: ...

    def open_lesson(self, name: str, index: int | None = None) -> None: ...

    def perform(self, action: Callable[[], None]) -> None:
        """Do it and repaint. An InputError becomes a notice."""

    def request_frame(self) -> None:
        """Paint once more, a frame from now."""

    def in_thread(self, job: Job, reply: Reply) -> None: ...

    def copy_to_clipboard(self, text: str) -> None: ...

    def view_area(self) -> Canvas | None:
        """A blank canvas with the size and place of the view. None if there is no room for it."""
