"""The app on a real terminal: a clock, a solver process, and a clean exit whatever happens."""

import asyncio
import contextlib
import gc
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import monotonic

from textual import events
from textual.widget import Widget

from perceptron_tui.render.cells import Ink
from perceptron_tui.support import printable
from perceptron_tui.teaching.record import Recorder
from perceptron_tui.tui import internals, styling
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.canvas_widget import CanvasWidget
from perceptron_tui.tui.drafts import DraftKeeper
from perceptron_tui.tui.launch import Launch
from perceptron_tui.tui.solver import Job, Reply, Solver
from perceptron_tui.tui.terminal.base import (
    Terminal,
    ignore_exported_size,
    in_gnu_screen,
    in_multiplexer,
)

if sys.platform == "win32":
    from perceptron_tui.tui.terminal.windows import WindowsTerminal as SystemTerminal
else:
    from perceptron_tui.tui.terminal.posix import PosixTerminal as SystemTerminal

_WORK_SLICE = 0.006  # seconds of background work between looks at the keyboard
_CHART_SECONDS = 0.25
_WORK_FPS = 10  # while only background work moves the picture
_AMBIGUOUS = "▲●│δ"  # East Asian terminals may draw these two cells wide


class LiveApp(PerceptronApp):
    """Nothing is scheduled while the app is paused, so it uses no CPU and sends no bytes."""

    has_clock = True

    def __init__(self, launch: Launch, terminal: Terminal) -> None:
        super().__init__(launch, driver_class=terminal.driver_class)
        self.terminal = terminal
        system = {16: "standard", 256: "256"}.get(launch.theme.colours, "truecolor")
        internals.set_colour_system(self.console, system)
        launch.controls.chart_seconds = _CHART_SECONDS
        self.solver, self.drafts = Solver(), DraftKeeper()
        self.in_multiplexer = in_multiplexer()
        # GNU screen holds back a lone Esc while the mouse is on.
        self.mouse_everywhere = not in_gnu_screen()
        self._wake = asyncio.Event()
        self._dirty = False
        self._requested_frame: asyncio.TimerHandle | None = None
        self._event_loop: asyncio.AbstractEventLoop | None = None

    def on_load(self) -> None:
        self._event_loop = asyncio.get_running_loop()
        self.terminal.on_ending(lambda number: self.exit(return_code=128 + number))

    def on_mount(self) -> None:
        self.terminal.attach(self, self._repaint_everything)
        if not self.cell_theme.ascii:
            # Nothing waits for the answer, which may be slow or never come.
            self.terminal.measure(_AMBIGUOUS, self._check_width)

    def _check_width(self, cells: int) -> None:
        if cells > len(_AMBIGUOUS):
            self._from_thread(self._turn_to_ascii)

    def _turn_to_ascii(self) -> None:
        self.cell_theme = replace(self.cell_theme, ascii=True)
        self._ascii_only = [styling.AsciiOnly()]
        for screen in self.screen_stack:
            for widget in screen.query(CanvasWidget):
                widget.use_theme(self.cell_theme)
        self._repaint_everything()

    def _repaint_everything(self) -> None:
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key == "ctrl+z":
            self.terminal.suspend()
        else:
            await super().on_event(event)

    def on_ready(self) -> None:
        """After the first paint."""
        self.run_worker(self._run_clock())
        if self._launch.lesson is None and not self.has_dialog:
            self.perform(partial(self.drafts.offer, self))

    def _from_thread(self, action: Callable[[], None]) -> None:
        assert self._event_loop is not None
        with contextlib.suppress(RuntimeError):  # the app has closed meanwhile
            self._event_loop.call_soon_threadsafe(self.call_later, self.perform, action)

    def solve(self, job: Job, reply: Reply) -> None:
        self.solver.submit(job, lambda result: self._from_thread(partial(reply, result)))

    def in_thread(self, job: Job, reply: Reply) -> None:
        threading.Thread(
            target=lambda: self._from_thread(partial(reply, job())), daemon=True
        ).start()

    def changed(self) -> None:
        self.drafts.follow(self.session.editor)
        if self.drafts.has_failed and self.session.controls.notice is None:
            self.session.say("No draft of your edits can be kept. Press w to save them.", Ink.WRONG)
        self._dirty = True
        self._wake.set()

    def request_frame(self) -> None:
        if self._requested_frame is not None:
            self._requested_frame.cancel()
        period = 1 / self.session.playback.fps
        self._requested_frame = asyncio.get_running_loop().call_later(period, self.changed)

    def _paint_frame(self) -> None:
        alone = not self.has_dialog and self.canvas_widget.size == self.size
        self.canvas_widget.repaint(self._write_frame if alone else None)

    def _write_frame(self, codes: str) -> None:
        if not internals.has_quit(self):
            driver = internals.driver_of(self)
            driver.write(codes)
            driver.flush()

    def _set_mouse(self) -> None:
        if not self.mouse_everywhere and not internals.has_quit(self):
            wanted = self.controller.views.mode.takes_clicks and not self.has_dialog
            internals.set_mouse(internals.driver_of(self), wanted)

    def on_resize(self) -> None:
        self.call_after_refresh(self.changed)

    async def _run_clock(self) -> None:
        session = self.session
        period, next_tick, last_paint = 1 / session.playback.fps, 0.0, 0.0
        self.changed()
        while True:
            self._wake.clear()
            now = monotonic()
            if session.playback.playing and now >= next_tick:
                next_tick = max(next_tick + period, now + period / 2)
                if session.tick():
                    self._dirty = True
            if self._dirty and not self.terminal.is_behind:
                self._dirty, last_paint = False, now
                self.controller.keep_current()
                self._set_mouse()
                self._paint_frame()
            elif session.tasks:
                session.tasks.work(_WORK_SLICE)
                if now - last_paint > max(period, 1 / _WORK_FPS) or not session.tasks:
                    self._dirty = True
            if session.tasks:
                await asyncio.sleep(0.001)  # long enough for Textual to pass a key on
            elif self._dirty:
                await self._sleep(0.01 if self.terminal.is_behind else 0)
            else:
                await self._sleep(next_tick - monotonic() if session.playback.playing else None)

    @property
    def is_link_slow(self) -> bool:
        return self.terminal.is_slow

    async def _sleep(self, seconds: float | None) -> None:
        """Until something changes, or the time is up."""
        loop = asyncio.get_running_loop()
        timer = None if seconds is None else loop.call_later(seconds, self._wake.set)
        await self._wake.wait()
        if timer is not None:
            timer.cancel()


def run_live(launch: Launch) -> int:
    # Any helper thread must hand the GIL back soon: a frame asks for it many times.
    sys.setswitchinterval(5e-5)
    # A full collection walks every loaded module, which would hold up a key.
    gc.freeze()
    gc.set_threshold(5000, 10, 100)
    terminal = SystemTerminal()
    terminal.reclaim_keyboard()
    ignore_exported_size()
    app = LiveApp(launch, terminal)
    try:
        app.run(mouse=app.mouse_everywhere)
    finally:
        terminal.detach()
        app.solver.close()
        app.session.tasks.cancel_all()
        app.drafts.close(app.session.editor)
        if app.drafts.draft is not None:
            with contextlib.suppress(OSError):
                path = printable(str(app.drafts.draft.file))
                print(f"The next start offers your unsaved points, from {path}", file=sys.stderr)
    if app.session.recorder is not None:
        _take_leave(app.session.recorder)
    return app.return_code or 0


def _take_leave(recorder: Recorder) -> None:
    if fault := recorder.final_fault():
        raise fault
    with contextlib.suppress(OSError):
        path = printable(os.path.abspath(recorder.path))
        print(f"Your record is in {path}\nThe same command goes on from there.", file=sys.stderr)
