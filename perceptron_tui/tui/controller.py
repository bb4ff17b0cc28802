"""Decides what each key does, given the view that is showing and any lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import monotonic

from perceptron_tui.data.sketch import Sketch
from perceptron_tui.render.cells import Ink
from perceptron_tui.setup.arguments import parse_setup
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Menu
from perceptron_tui.tui.dialogs.choosers import chooser_keys
from perceptron_tui.tui.dialogs.data import DataScreen
from perceptron_tui.tui.dialogs.search import SearchDialog, SearchEntry, everything
from perceptron_tui.tui.help import show_help
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.keys import panel_keys, plot_keys, run_keys, show_notes
from perceptron_tui.tui.lessons import LessonDesk, LessonPlayer
from perceptron_tui.tui.modes.catalogue import TABS, VIEWS, ViewSwitcher, distinct_views
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.saving import unless_unsaved

SWING_SECONDS = 0.35
_HELD_SECONDS = 0.1  # a key that comes again sooner than this is being held down


class Beats:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._pressed_at = 0.0
        self._swinging: Frame | None = None

    def press(self) -> None:
        host, session, now = self._host, self._host.session, monotonic()
        is_held, self._pressed_at = now - self._pressed_at < _HELD_SECONDS, now
        session.move(session.cursor.next_beat())
        may_swing = host.has_clock and not (is_held or host.is_link_slow)
        swings = may_swing and session.scene.cursor.is_after_second_beat
        self._swinging = session.scene.frame if swings else None

    def keep_current(self) -> None:
        """The swing follows the clock, and any other move ends it."""
        session, share = self._host.session, 1.0
        if self._swinging is session.scene.frame:
            share = min((monotonic() - self._pressed_at) / SWING_SECONDS, 1.0)
        session.controls.swing = share
        if share < 1:
            self._host.request_frame()


class Controller:
    def __init__(self, host: Host, view: str, ask_to_quit: Callable[[], None]) -> None:
        self._host, self._session, self._ask_to_quit = host, host.session, ask_to_quit
        self.views = ViewSwitcher(host, view)
        self.lessons = LessonDesk(host, self.views, self._look_up)
        self._beats = Beats(host)

    @property
    def lesson_player(self) -> LessonPlayer | None:
        return self.lessons.player

    def keep_current(self) -> None:
        """Make every change that the next frame depends on, since painting makes none."""
        try:
            self._session.start_solvers()
            if self._host.has_clock:
                self._session.keep_accuracy_current()
            self._beats.keep_current()
            self.lessons.catch_up()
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
        host, mode = self._host, self.views.mode
        back = "leave the lesson" if self.lesson_player else "back to the main view"
        back = "back to the lesson's page" if self.lessons.is_off_the_page else back
        beat = Key("m enter", self._beats.press, "next mistake, then update", "m enter")
        notes = Key("i", self._explain, "notes on the view and data")
        example = partial(unless_unsaved, host, self._open_example)
        session, on_the_run = self._session, self._on_the_run
        return [
            *([Key("tab", example, "open data that suit this view")] if mode.unmet else []),
            *([beat, *run_keys(host), notes, *plot_keys(mode)] if mode.follows_the_run else []),
            Key("P", partial(on_the_run, session.toggle_pin), "pin this run, to compare"),
            Key("%", partial(on_the_run, session.toggle_test_points), "hold out 25% for testing"),
            Key("X", partial(on_the_run, session.reset), "reset every setting"),
            *panel_keys(mode),
            Key("d", lambda: host.show(DataScreen()), "data: built-in or a file"),
            *(chooser_keys(host) if mode.follows_the_run else []),
            *self._tab_keys(),
            Key("v", self._choose_view, "views, editor, lessons"),
            Key("/", self._search, "search for anything", is_searched=False),
            Key("escape", self._go_back, back, "esc"),
            Key("?", self._show_help, alone="help: the keys, and what the words mean"),
            Key("q", self._ask_to_quit, "quit (also Ctrl+C)"),
        ]

    def _on_the_run(self, action: Callable[[], None]) -> None:
        """These work from every view, so a view that hides the run makes way."""
        if not self.views.mode.follows_the_run:
            self.views.switch("main")
        action()

    def _open_example(self) -> None:
        data, texts = parse_setup(self.views.mode.view.example)
        cursor = open_data(data, texts | {"notation": self._session.problem.setup.notation})
        self._session.open(cursor, f"Opened {data}, with the default settings.")

    def _draw_a_digit(self) -> None:
        if self._session.problem.image is None:
            self._session.open(open_data("digits", {}), "Opened digits.")
        self.views.switch("main")
        self._session.controls.sketch = Sketch()
        self._session.move(self._session.cursor.to_end(), runs_on=True)

    def _explain(self) -> None:
        mode, area = self.views.mode, self._host.view_area()
        said = mode.draw(area) if area and mode.view.is_brief and not mode.unmet else []
        show_notes(self._host, [f"{paragraph.text}\n" for paragraph in said if paragraph.text])

    def _tab_keys(self) -> list[Key]:
        first, *others = (
            Key(str(tab), partial(self.views.open_tab, tab), is_searched=False)
            for tab in range(1, len(TABS) + 1)
        )
        label = f"1 to {len(TABS)}"
        return [replace(first, about="tabs; again for next view", label=label), *others]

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
                return partial(self.act, entry.action)
        return None

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        if not self.views.mode.unmet:
            self.act(partial(self.views.mode.mouse, kind, x, y, button))

    def act(self, action: Callable[[], None]) -> None:
        if self._session.recorder is not None:
            self._session.recorder.catch_up()
        self.views.mode.catch_up()  # in a burst of keys, no frame comes between them
        action()
        self.lessons.catch_up()

    # Help and search

    def _show_help(self) -> None:
        show_help(self._host, self.views.mode.keys(), self.common_keys())

    def _search(self) -> None:
        found = everything(self._host, self._all_keys(), self._press, self.views.switch)
        draw = partial(unless_unsaved, self._host, self._draw_a_digit)
        found.append(SearchEntry("", "Draw a digit, and see handwriting recognised", draw))
        self._host.show(SearchDialog(found))

    def _press(self, key: str) -> None:
        """Looked up afresh, since the run may have been replaced while the search was open."""
        if action := self.action_for(key):
            action()

    # Views

    def _go_back(self) -> None:
        if self.lesson_player is not None:
            self.lessons.escape()
        else:
            self.views.switch("main")

    def _choose_view(self) -> None:
        names, switch = distinct_views(), self.views.switch
        entries = [(f"{VIEWS[n].title:18}{VIEWS[n].about}", partial(switch, n)) for n in names]
        start = [VIEWS[name].title for name in names].index(self.views.mode.view.title)
        keys = "".join(VIEWS[name].key for name in names)
        unlisted = {view.key: partial(switch, name) for name, view in VIEWS.items()}
        self._host.show(Menu("Views", entries, start=start, keys=keys, more_keys=unlisted))
