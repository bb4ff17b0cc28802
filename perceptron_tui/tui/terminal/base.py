"""What the live app asks of its terminal. A system does without what it does not provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.driver import Driver


class Terminal(ABC):
    driver_class: type[Driver] | None = None  # None leaves the choice to Textual

    @abstractmethod
    def reclaim_keyboard(self) -> None:
        """Once piped data have been read, take keys from the terminal instead."""

    @abstractmethod
    def on_ending(self, end: Callable[[int], None]) -> None:
        """Have the event loop call `end` with the number of any signal that ends the program."""

    def attach(self, app: App[Any], repaint: Callable[[], None]) -> None:
        """The app has taken over the screen."""

    def detach(self) -> None:
        """The app has closed, and is about to save what would be lost."""

    def measure(self, text: str, reply: Callable[[int], None]) -> None:
        """Ask how many cells the text takes. Any reply comes later, on another thread."""

    def suspend(self) -> None:
        """Go back to the shell, as Ctrl+Z does."""

    @property
    def is_behind(self) -> bool:
        """Whether earlier frames are still on their way."""
        return False

    @property
    def is_slow(self) -> bool:
        return False
