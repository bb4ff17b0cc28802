"""Opens and leaves lessons, and holds the one that is being played."""

from collections.abc import Callable
from functools import partial

from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.teaching.lesson import Lesson
from perceptron_tui.teaching.lesson_file import START, load_lesson, numbers, titles
from perceptron_tui.tui.dialogs.search import SearchEntry
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.lessons.player import LessonPlayer
from perceptron_tui.tui.modes.catalogue import VIEWS
from perceptron_tui.tui.modes.switcher import ViewSwitcher
from perceptron_tui.tui.saving import unless_unsaved


class LessonDesk:
    def __init__(
        self, host: Host, views: ViewSwitcher, look_up: Callable[[str], Callable[[], None] | None]
    ) -> None:
        self._host, self._views, self._look_up = host, views, look_up
        self.player: LessonPlayer | None = None

    def search_entries(self) -> list[SearchEntry]:
        entries = [
            SearchEntry("6", f"Lesson {n}: {titles()[name]}", partial(self.open, name))
            for name, n in numbers().items()
        ]
        text, words = f"Lesson: {titles()[START]}", "tutorial introduction beginner first"
        return [SearchEntry("6", text, partial(self.open, START), words), *entries]

    def open(self, name: str, index: int | None = None) -> None:
        """`index` is the page to resume at."""
        unless_unsaved(self._host, lambda: self.begin(self.load(name), index=index))

    def load(self, name: str) -> Lesson:
        # These views need the enter key, which turns a lesson's pages.
        views = [view for view in VIEWS if view not in ("editor", "predict", "lessons")]
        return load_lesson(name, views, app_report(self._host.session.scene))

    def begin(self, lesson: Lesson, seed: int | None = None, index: int | None = None) -> None:
        self._end("")
        self._host.session.course.begin(lesson)
        self.player = LessonPlayer(self._host, self._views, lesson, seed, self._look_up, self._end)
        self._views.switch("main")
        self.player.start(index)

    @property
    def is_off_the_page(self) -> bool:
        """Whether the student has opened another view, or enlarged a panel."""
        if self.player is None:
            return False
        return self._views.name != self.player.view or self._views.mode.is_full_screen

    def escape(self) -> None:
        """What the Esc key does while a lesson is open."""
        assert self.player is not None
        if self.is_off_the_page:
            self._host.session.controls.enlarged_panel = None
            self._views.switch(self.player.view)
        elif self.player.progress.is_at_the_end:
            self.player.finish()
        else:
            self._end("Left the lesson. Press 6, then enter, to go on from the same page.")

    def catch_up(self) -> None:
        """Opening the Lessons tab leaves the lesson, since both need the enter key."""
        if self._views.name == "lessons":
            self._end("")

    def _end(self, said: str) -> None:
        if self.player is not None:
            self.player.stop()
            self.player = None
            if said:
                self._host.session.say(said)
