"""Drives the real app with no terminal and no sleeping. Time passes only by `tick`."""

import asyncio
import io
import math
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, redirect_stdout
from dataclasses import dataclass
from typing import TextIO

from rich.console import Console
from textual import events
from textual.geometry import Size
from textual.screen import Screen

from perceptron_tui.analysis.report import Report
from perceptron_tui.support import InputError
from perceptron_tui.support.files.writing import writing
from perceptron_tui.teaching.script import Action, errors_at
from perceptron_tui.tui import internals
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.launch import Launch

_CHARACTERS = {"space": " ", "enter": "\r", "tab": "\t"}


class HeadlessApp(PerceptronApp):
    def on_mount(self) -> None:
        internals.draw_only_when_asked(self.screen)

    def show(self, dialog: Screen[None]) -> None:
        internals.draw_only_when_asked(dialog)
        super().show(dialog)


class HeadlessDriver:
    """After each action it waits for all background work, so a script always sees the same."""

    def __init__(self, app: PerceptronApp, output: TextIO) -> None:
        self.app = app
        self._output = output  # Textual takes sys.stdout over while it runs
        self.screen = ""

    @property
    def has_quit(self) -> bool:
        return internals.has_quit(self.app)

    async def settle(self) -> None:
        app = self.app
        await self._drain_messages()
        if self.has_quit:
            return
        while True:
            app.session.tasks.work(math.inf)
            app.controller.keep_current()
            app.canvas_widget.repaint()
            if not app.session.tasks:
                break
        await self._drain_messages()
        self.screen = self._export(lambda console: console.export_text())

    async def _drain_messages(self) -> None:
        for _ in range(3):  # a refresh can set off messages, and they another refresh
            await self.app.input_handled()
            if (crash := internals.crash(self.app)) is not None:
                raise crash
            if not self.has_quit:
                internals.refresh_now(self.app)

    async def send(self, *messages: events.Event) -> None:
        for message in messages:
            if not self.has_quit:
                message.set_sender(self.app)
                self.app.post_message(message)
                await self.settle()

    async def press(self, *keys: str) -> None:
        for key in keys:
            name = "space" if key == " " else internals.key_name(key) if len(key) == 1 else key
            await self.send(events.Key(name, key if len(key) == 1 else _CHARACTERS.get(key)))

    async def mouse(self, kind: type[events.MouseEvent], x: int, y: int, button: int = 1) -> None:
        await self.send(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    async def click(self, x: int, y: int, button: int = 1) -> None:
        await self.mouse(events.MouseDown, x, y, button)
        await self.mouse(events.MouseUp, x, y, button)

    async def tick(self, frames: int) -> None:
        session = self.app.session
        for _ in range(frames):
            session.tick()
            session.tasks.work(math.inf)
        await self.settle()

    async def resize(self, width: int, height: int) -> None:
        size = Size(width, height)
        internals.set_terminal_size(self.app, size)
        await self.send(events.Resize(size, size))
        internals.resize_now(self.app)
        await self.settle()

    def report(self) -> Report:
        recorder = self.app.session.recorder
        lesson = recorder.record.report() if recorder else None
        return self.app.controller.views.report() | {"lesson": lesson}

    def screenshot(self, path: str) -> None:
        text = self.screen
        if path.lower().endswith(".svg"):
            svg = self._export(lambda console: console.export_svg(title=self.app.title))
            text = re.sub(r"\s*@font-face\s*{.*?}", "", svg, flags=re.S)  # it fetches nothing
        with redirect_stdout(self._output), writing(path) as file:
            file.write(text)

    def _export(self, export: Callable[[Console], str]) -> str:
        app = self.app
        width, height = app.size
        console = Console(
            width=width,
            height=height,
            file=io.StringIO(),
            force_terminal=True,
            record=True,
            legacy_windows=False,
        )
        console.print(internals.whole_screen(app))
        return "".join(line.rstrip() + "\n" for line in export(console).splitlines())

    async def do(self, action: Action) -> str | None:
        """Gives a failed expectation's message."""
        if action.verb == "expect":
            return action.argument.failure(self.report() | {"screen": self.screen})
        if action.verb == "screenshot":
            self.screenshot(action.argument)
        elif action.verb == "tick":
            await self.tick(action.argument)
        elif action.verb == "click":
            await self.click(*action.argument)
        elif action.verb == "resize":
            await self.resize(*action.argument)
        else:
            await self.press(*action.argument)
        return None


@asynccontextmanager
async def headless_driver(launch: Launch, size: tuple[int, int]) -> AsyncIterator[HeadlessDriver]:
    app, output = HeadlessApp(launch), sys.stdout
    async with app.run_test(size=size):
        driver = HeadlessDriver(app, output)
        await driver.settle()
        yield driver


@dataclass(frozen=True)
class FinalState:
    screen: str
    report: Report
    failure: str | None
    error: InputError | None  # a file that still needs an option, or a record that is behind


def drive(
    launch: Launch, size: tuple[int, int], play: Callable[[HeadlessDriver], Awaitable[str | None]]
) -> FinalState:
    async def main() -> FinalState:
        async with headless_driver(launch, size) as driver:
            failure = await play(driver)
            session = driver.app.session
            error = session.recorder.final_fault() if session.recorder else session.unanswered
            return FinalState(driver.screen, driver.report(), failure, error)

    return asyncio.run(main())


async def play_script(
    driver: HeadlessDriver, actions: Sequence[Action], screenshot: str | None
) -> str | None:
    failure = None
    for action in actions:
        with errors_at(action.place):
            failure = await driver.do(action)
        if failure:
            failure = f"{action.place}: {failure}"
            break
    if screenshot:
        driver.screenshot(screenshot)
    return failure
