"""The Textual app: it passes input to the controller, and paints what comes of it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.filter import LineFilter
from textual.screen import Screen

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.support import InputError
from perceptron_tui.support.errors import RuleProblem
from perceptron_tui.teaching.record import Recorder
from perceptron_tui.tui import internals, layout, styling
from perceptron_tui.tui.canvas_widget import CanvasWidget
from perceptron_tui.tui.controller import Controller
from perceptron_tui.tui.dialogs.basic import Dialog
from perceptron_tui.tui.launch import Launch
from perceptron_tui.tui.loading import ask_about
from perceptron_tui.tui.saving import unless_unsaved, unless_writing
from perceptron_tui.tui.session import Session
from perceptron_tui.tui.solver import Job, Reply


class PerceptronApp(App[None]):
    """The Host of the dialogs and modes. On its own it has no clock, as a script needs.

    LiveApp adds one.
    """

    TITLE = "perceptron-tui"
    CSS = styling.CSS
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "ask_to_quit", priority=True)]
    in_multiplexer = False
    has_clock = False
    key_pressed_at = float("inf")  # until the first key

    def __init__(self, launch: Launch, **options: Any) -> None:
        self.cell_theme = launch.theme
        super().__init__(ansi_color=True, **options)
        self.animation_level = "none"
        self.session = Session(launch, self.solve, self.in_thread)
        self.controller = Controller(self, launch.view, self.action_ask_to_quit)
        self.canvas_widget = CanvasWidget(self.cell_theme, self.paint)
        self._launch = launch
        self._ascii_only = [styling.AsciiOnly()] if self.cell_theme.ascii else []
        self._typed: asyncio.Queue[events.Key] = asyncio.Queue()
        self._unhandled_keys = 0
        self._handler_task: asyncio.Task[Any] | None = None
        self._quit_question: Dialog | None = None
        self._lesson = self.controller.lessons.load(launch.lesson) if launch.lesson else None
        if self._lesson is not None and launch.record is not None:
            self.session.recorder = Recorder(launch.record, self._lesson, launch.only_reads_record)

    def get_css_variables(self) -> dict[str, str]:
        return super().get_css_variables() | styling.css_variables(self.cell_theme)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_only]

    def compose(self) -> ComposeResult:
        yield self.canvas_widget

    def on_mount(self) -> None:
        self._handler_task = asyncio.current_task()
        self.run_worker(self._take_keys())
        if (question := self.session.unanswered) is not None:
            self.session.say("Showing blobs until you say how to read the file. Press d for data.")
            self.perform(partial(ask_about, self, question, self._launch.setup))
        if self._lesson is not None:
            seed = self._launch.student_seed
            self.perform(partial(self.controller.lessons.begin, self._lesson, seed))

    # What a clock would change

    def solve(self, job: Job, reply: Reply) -> None:
        reply(job())

    def in_thread(self, job: Job, reply: Reply) -> None:
        reply(job())

    @property
    def is_link_slow(self) -> bool:
        return False

    def changed(self) -> None:
        """The screen may be out of date."""

    def request_frame(self) -> None:
        """Paint once more, a frame from now."""

    # Input

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.InputEvent) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key):
            self._unhandled_keys += 1
            self._typed.put_nowait(event)
        elif isinstance(event, events.MouseEvent) and not self.has_dialog:
            self._mouse(event)
        else:
            await super().on_event(event)

    async def _take_keys(self) -> None:
        """Over SSH keys come in bursts. Each waits until the dialog before it has had its say."""
        while event := await self._typed.get():
            self.key_pressed_at = internals.made_at(event)
            in_dialog = self.has_dialog
            if in_dialog:
                await super().on_event(event)
            else:
                self._key(event)
            if in_dialog or self.has_dialog:
                await internals.messages_handled(self, self._handler_task)
                self.changed()
            self._unhandled_keys -= 1

    async def input_handled(self) -> None:
        """Wait until all that has been sent to the app has had its effect."""
        await internals.messages_handled(self, self._handler_task)
        while self._unhandled_keys and not internals.has_stopped(self):
            await internals.messages_handled(self, self._handler_task)

    def _key(self, event: events.Key) -> None:
        printed = event.character if event.is_printable and event.key != "space" else None
        if event.key in ("ctrl+c", "ctrl+q"):
            self.action_ask_to_quit()
        elif action := self.controller.action_for(printed or event.key):
            self.session.controls.notice = None
            self.perform(action)

    def _mouse(self, event: events.MouseEvent) -> None:
        kinds = {events.MouseDown: "down", events.MouseUp: "up", events.MouseMove: "drag"}
        wheel = {events.MouseScrollUp: "up", events.MouseScrollDown: "down"}.get(type(event))
        screen = self.canvas_widget.blank()
        is_click = isinstance(event, events.MouseDown)
        if is_click and (action := layout.clicked(screen, self.controller, *event.screen_offset)):
            self.session.controls.notice = None
            self.perform(partial(self.controller.act, action))
        elif (kind := kinds.get(type(event))) and (event.button or kind != "drag"):
            self.perform(partial(self.controller.mouse, kind, *event.screen_offset, event.button))
        elif wheel and (action := self.controller.action_for(wheel)):
            self.perform(action)

    def perform(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self.session.complain(error)
        except MemoryError:
            self.session.complain(InputError("There is not enough memory for that. Use less data."))
        self.changed()

    # Dialogs

    @property
    def view_name(self) -> str:
        return self.controller.views.name

    @property
    def has_dialog(self) -> bool:
        return len(self.screen_stack) > 1

    def show(self, dialog: Screen[None]) -> None:
        self.push_screen(dialog)

    def open_lesson(self, name: str, index: int | None = None) -> None:
        self.controller.lessons.open(name, index)

    def action_ask_to_quit(self) -> None:
        if self.screen is self._quit_question:  # asked twice: go, and leave the draft
            self.exit()
            return
        before = self.screen
        unless_unsaved(self, partial(unless_writing, self, self._quit_without_edits))
        if self.screen is not before and isinstance(self.screen, Dialog):
            self._quit_question = self.screen

    def _quit_without_edits(self) -> None:
        self.session.editor.mark_saved()
        self.exit()

    # Output

    def view_area(self) -> Canvas | None:
        return layout.view_area(self.canvas_widget.blank(), self.controller)

    def paint(self, canvas: Canvas) -> None:
        try:
            layout.paint(canvas, self.controller)
        except RuleProblem as error:  # drawing an earlier moment calls a user's rule again
            canvas.paste(Canvas.blank(canvas.width, canvas.height, canvas.theme))
            said = f"{error} Correct the file, then press R to load it again."
            canvas.part(1, 1, canvas.width - 2).write_paragraphs([Paragraph(said, Ink.WRONG)])
