"""Opens and leaves lessons, and holds the one that is being played."""

from collections.abc import Callable
from functools import partial

from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.teaching.lesson import Lesson
from perceptron_tui.teaching.lesson_file import load_lesson, titles
from perceptron_tui.tui.dialogs.basic import Menu
from perceptron_tui.tui.dialogs.search import SearchEntry
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.lessons.player import LessonPlayer
from perceptron_tui.tui.modes.catalogue import VIEWS
from perceptron_tui.tui.modes.switcher import ViewSwitcher
from perceptron_tui.tui.saving import unless_unsaved

_MENU_KEYS = "1234567890"


class LessonDesk:
    def __init__(
        self, host: Host, views: ViewSwitcher, look_up: Callable[[str], Callable[[], None] | None]
    ) -> None:
        self._host, self._views, self._look_up = host, views, look_up
        self.player: LessonPlayer | None = None

    def show_menu(self) -> None:
        entries = [(title, partial(self.open, name)) for name, title in titles().items()]
        self._host.show(Menu("Lessons", entries, keys=_MENU_KEYS))

    def search_entries(self) -> list[SearchEntry]:
        return [
            SearchEntry(f"v n {key}", f"Lesson {number}: {title}", partial(self.open, name))
            for number, (key, (name, title)) in enumerate(zip(_MENU_KEYS, titles().items()), 1)
        ]

    def open(self, name: str) -> None:
        unless_unsaved(self._host, lambda: self.begin(self.load(name)))

    def load(self, name: str) -> Lesson:
        # These views need the enter key, which turns a lesson's pages.
        views = [view for view in VIEWS if view not in ("editor", "predict", "lessons")]
        return load_lesson(name, views, app_report(self._host.session.scene))

    def begin(self, lesson: Lesson, seed: int | None = None) -> None:
        self.player = LessonPlayer(self._host, self._views, lesson, seed, self._look_up, self._end)
        self._views.switch("main")
        self.player.start()

    def escape(self) -> None:
        """What the Esc key does while a lesson is open."""
        self._end("Left the lesson. The simulator is yours.")

    def _end(self, said: str) -> None:
        if self.player is not None:
            self.player.stop()
        self.player = None
        self._host.session.say(said)
