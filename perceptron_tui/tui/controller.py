"""Decides what each key does, given the view that is showing and any lesson."""

from collections.abc import Callable
from functools import partial

from perceptron_tui.errors import InputError
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.teaching.lesson import Lesson
from perceptron_tui.teaching.lesson_file import load_lesson, titles
from perceptron_tui.tui.dialogs.basic import Menu
from perceptron_tui.tui.dialogs.data import DataScreen
from perceptron_tui.tui.dialogs.search import SearchDialog, SearchEntry
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.keys import described, run_keys, show_help
from perceptron_tui.tui.lessons.player import LessonPlayer
from perceptron_tui.tui.modes.catalogue import VIEWS
from perceptron_tui.tui.modes.groups import grouped_views
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.modes.switcher import ViewSwitcher
from perceptron_tui.tui.plot_keys import panel_keys, plot_keys
from perceptron_tui.tui.saving import unless_unsaved

_LESSONS_KEY = "n"  # in the v menu
_LESSON_KEYS = "1234567890"


class Controller:
    def __init__(self, host: Host, view: str, ask_to_quit: Callable[[], None]) -> None:
        self._host, self._session, self._ask_to_quit = host, host.session, ask_to_quit
        self.views = ViewSwitcher(host, view)
        self.lesson_player: LessonPlayer | None = None

    def keep_current(self) -> None:
        """Make every change that the next frame depends on, since painting makes none."""
        try:
            self._session.start_solvers()
            self.views.mode.catch_up()
            self._session.scene.findings.learn_from(self._session.scene.frame)
            if not self.views.mode.unmet:
                self.views.mode.keep_current()
            if self.lesson_player is not None:
                self.lesson_player.observe()
                if not self.views.mode.unmet:
                    self.views.mode.keep_current()  # the page's new text may have resized the view
        except InputError as error:
            self._session.complain(error)
        recorder = self._session.recorder
        if recorder and recorder.fault and self._session.controls.notice is None:
            self._session.say(
                f"Not recorded yet: each key tries again. {recorder.fault}", Ink.WRONG
            )
        self._session.note_activity()

    # Keys and the mouse

    def common_keys(self) -> list[Key]:
        host = self._host
        back = "leave the lesson" if self.lesson_player else "back to the main view"
        return [
            *(run_keys(host) if self.views.mode.follows_the_run else []),
            *(plot_keys(self.views.mode) if self.views.mode.follows_the_run else []),
            *panel_keys(self.views.mode),
            Key(("d",), lambda: host.show(DataScreen()), "data: built-in or a file"),
            Key(("v",), self._choose_view, "views, editor, lessons"),
            Key(("/",), self._search, "search for any action"),
            Key(("escape",), self._go_back, back, "esc"),
            Key(("?",), self._show_help, alone="help: the keys, and what the words mean"),
            Key(("q",), self._ask_to_quit, "quit (also Ctrl+C)"),
        ]

    def _all_keys(self) -> list[Key]:
        """Where two entries have the same key, the first gets it."""
        lesson_keys = self.lesson_player.keys() if self.lesson_player else []
        return [*self.views.mode.keys(), *lesson_keys, *self.common_keys()]

    def action_for(self, key: str) -> Callable[[], None] | None:
        if self.lesson_player and self.lesson_player.holds_the_keys and key not in ("escape", "q"):
            return None
        return self._look_up(key)

    def _look_up(self, key: str) -> Callable[[], None] | None:
        for entry in self._all_keys():
            if key in entry.keys:
                return partial(self._act, entry.action)
        return None

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        if not self.views.mode.unmet:
            self._act(partial(self.views.mode.mouse, kind, x, y, button))

    def _act(self, action: Callable[[], None]) -> None:
        if self._session.recorder is not None:
            self._session.recorder.catch_up()
        self.views.mode.catch_up()  # in a burst of keys, no frame comes between them
        action()

    # Help and search

    def _show_help(self) -> None:
        show_help(self._host, self.views.mode.keys(), self.common_keys())

    def _search(self) -> None:
        commands = [
            SearchEntry(key, text, partial(self._press, key))
            for key, text in described(self._all_keys()).items()
            if key != "/"
        ]
        for name, view in VIEWS.items():
            text = f"{view.title:18}{view.about} (view)"
            commands.append(SearchEntry(f"v {view.key}", text, partial(self.views.switch, name)))
        for number, (name, title) in enumerate(titles().items(), 1):
            keys = f"v {_LESSONS_KEY} {_LESSON_KEYS[number - 1]}"
            text = f"Lesson {number}: {title}"
            commands.append(SearchEntry(keys, text, partial(self._open_lesson, name)))
        self._host.show(SearchDialog(commands))

    def _press(self, key: str) -> None:
        """Looked up afresh, since the run may have been replaced while the search was open."""
        if action := self.action_for(key):
            action()

    # Views and lessons

    def _go_back(self) -> None:
        if self.lesson_player is not None:
            self._end_lesson("Left the lesson. The simulator is yours.")
        else:
            self.views.switch("main")

    def _choose_view(self) -> None:
        names: list[str] = []
        headings = {}
        for heading, group in grouped_views().items():
            headings[len(names)] = heading
            names += group
        entries: list[tuple[str, Callable[[], None]]] = [
            (f"{VIEWS[name].title:18}{VIEWS[name].about}", partial(self.views.switch, name))
            for name in names
        ]
        entries.append((f"{'Lessons':18}the subject in ten short parts", self._choose_lesson))
        keys = "".join(VIEWS[name].key for name in names) + _LESSONS_KEY
        start = names.index(self.views.name)
        self._host.show(Menu("Views", entries, start=start, keys=keys, headings=headings))

    def _choose_lesson(self) -> None:
        entries = [(title, partial(self._open_lesson, name)) for name, title in titles().items()]
        self._host.show(Menu("Lessons", entries, keys=_LESSON_KEYS))

    def _open_lesson(self, name: str) -> None:
        unless_unsaved(self._host, lambda: self.begin_lesson(self.load_lesson(name)))

    def load_lesson(self, name: str) -> Lesson:
        # The editor and the quiz need the enter key, which turns a lesson's pages.
        views = [view for view in VIEWS if view not in ("editor", "predict")]
        return load_lesson(name, views, app_report(self._session.scene))

    def begin_lesson(self, lesson: Lesson, seed: int | None = None) -> None:
        self.lesson_player = LessonPlayer(
            self._host, self.views, lesson, seed, self._look_up, self._end_lesson
        )
        self.views.switch("main")
        self.lesson_player.start()

    def _end_lesson(self, said: str) -> None:
        if self.lesson_player is not None:
            self.lesson_player.stop()
        self.lesson_player = None
        self._session.say(said)
