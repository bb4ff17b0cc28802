"""Plays a lesson in the app: sets up each page, and watches for what it asks."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from perceptron_tui.analysis.hoeffding import Design
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.cells.canvas import wrap
from perceptron_tui.setup.opening import open_data
from perceptron_tui.support import InputError, Work, shorten
from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.teaching.lesson import Lesson, student_seed, with_seed
from perceptron_tui.teaching.lesson_file import load_lesson
from perceptron_tui.teaching.progress import LessonProgress
from perceptron_tui.teaching.quiz import read_number
from perceptron_tui.teaching.record import FirstAnswer
from perceptron_tui.teaching.script import Move, OptionChange
from perceptron_tui.tui.dialogs.basic import Prompt
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes.catalogue import VIEWS, ViewSwitcher
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.modes.study import StudyMode
from perceptron_tui.tui.saving import unless_unsaved
from perceptron_tui.tui.session import MOVING

_TASK = "lesson"
_STARTS_A_NUMBER = "1234567890-"  # not the full stop, which is the only key for one step


class LessonPlayer:
    def __init__(self, desk: "LessonDesk", lesson: Lesson, seed: int | None) -> None:
        """A `seed` takes the place of the student's own."""
        host = desk.host
        self._desk, self._host, self._session, self._views = desk, host, host.session, desk.views
        # The recorded lesson is recorded however it is opened, and no other is.
        recorder = host.session.recorder
        is_recorded = recorder and recorder.record.lesson.fingerprint == lesson.fingerprint
        self._recorder = recorder if is_recorded else None
        if self._recorder is not None:
            seed = self._recorder.record.seed
        self._seed = student_seed() if seed is None else seed
        self.progress = LessonProgress(lesson)
        self.view = "main"  # the last one that the lesson itself opened
        self._following = host.session.course.after(lesson.name)
        self._ready_at: float | None = None  # when the page finished setting itself up
        self._subject: object = None  # what the numbers on the page were taken from
        self._is_trying_seed = False  # the lesson is doing all that the page asks, so it must hold

    def start(self, index: int | None = None) -> None:
        """At this page, or else at the one that the record has reached, or else at the first."""
        if index is None:
            index = self._recorder.record.page - 1 if self._recorder else 0
        index = min(index, len(self.progress.lesson.pages) - 1)  # its file may have been edited
        self.open_page(index, afresh=True, said=self._greeting(index))

    def _greeting(self, index: int) -> str:
        recorder = self._recorder
        if recorder is None:
            return "This lesson is not the one being recorded." if self._session.recorder else ""
        record, path = recorder.record, os.path.abspath(recorder.path)
        if recorder.read_only:
            where = "Finished" if record.finished else f"Reached page {record.page}"
            return f"{where}, with {record.right} of {record.questions} right at the first try."
        back = f"Back at page {index + 1}. " if index else ""
        return f'{back}Your first answers and uses of "do it for me" are kept in {path}'

    def _note(self, **news: Any) -> None:
        if self._recorder is not None:
            self._recorder.note(**news)

    def _has_passed(self, index: int) -> bool:
        record = self._recorder.record if self._recorder else None
        return record is not None and (record.finished or index + 1 < record.page)

    def _first_answer(self) -> FirstAnswer | None:
        answers = self._recorder.record.answers if self._recorder else {}
        return answers.get(self.progress.index + 1)

    @property
    def holds_the_keys(self) -> bool:
        """A key pressed now would change the number to be asked for, or make the seed seem bad."""
        progress = self.progress
        return self._is_trying_seed or (progress.page.asks_about_the_run and progress.is_setting_up)

    def keys(self) -> list[Key]:
        progress = self.progress
        choices = range(1, len(progress.page.answers) + 1)
        starts = _STARTS_A_NUMBER if progress.page.number and progress.is_asking else ""
        return [
            Key("enter", self._onward, "go on with the lesson"),
            Key(
                "backspace",
                partial(self.open_page, max(self.progress.index - 1, 0), afresh=True),
                "go back a page in the lesson",
            ),
            *(Key(str(i), partial(self._answer, i), f"give answer {i}") for i in choices),
            *(
                Key(key, partial(self._ask_for_number, key), alone=f"start the answer with {key}")
                for key in starts
            ),
        ]

    def _answer(self, given: float) -> None:
        progress = self.progress
        if not progress.shows_question:  # a key typed ahead is no answer to an unseen question
            return
        self._note(answers={progress.index + 1: FirstAnswer(given, progress.expected)})
        progress.given = given
        if (first := self._first_answer()) and first.given != given:
            self._session.say(f"The record keeps your first answer, which was {first.given:.10g}.")

    def _ask_for_number(self, start: str = "") -> None:
        def accept(text: str) -> None:
            self._answer(read_number(text))

        # The prompt covers the page, so it repeats it.
        page = "\n".join(paragraph.text for paragraph in self.progress.paragraphs())
        self._host.show(
            Prompt("A number, like 12, -0.5 or 1/3", accept, page, start, is_begun=True)
        )

    def _onward(self) -> None:
        progress = self.progress
        # A key pressed during slow work arrives after it, but was not meant for the new text.
        if self._ready_at is None or self._host.key_pressed_at < self._ready_at:
            return
        if progress.is_at_the_end:
            self.finish()
        elif progress.is_done:
            self.open_page(progress.index + 1)
        elif progress.broken_claim:
            self.open_page(progress.index, afresh=True)
        elif progress.is_waiting:
            self.open_page(progress.index, afresh=True, solved=True)
        elif progress.is_asking and progress.page.number:
            self._ask_for_number()
        elif progress.is_asking:
            self._session.say("Answer with a number key first.")

    def finish(self) -> None:
        """The simulator stays as the lesson left it."""
        offer = "Press 6, then enter, for the next" if self._following else "Press 6 for the list"
        self._desk.end(f"That is the end of the lesson. {offer}.")

    def open_page(
        self, index: int, afresh: bool = False, solved: bool = False, said: str = ""
    ) -> None:
        """`afresh` replays from the last page with a setup, whatever the student has done since."""
        pages = self.progress.lesson.pages
        # Or a student could choose the right answer, by leaving the run at a handy step.
        afresh = afresh or pages[index].asks_about_the_run
        first = index
        while afresh and first and pages[first].setup is None:
            first -= 1

        def begin() -> None:
            if not solved:
                self.progress.turn_to(index)
                self._note(page=index + 1)
            elif not self._has_passed(index):  # leafing forward again is not asking for help
                self._note(do_it_for_me=frozenset([index + 1]))
            leaves_nothing_to_do = solved or not pages[index].until
            self._is_trying_seed = pages[first].has_student_seed and leaves_nothing_to_do
            self._hold_back(index)
            self._ready_at = None
            self._session.tasks.start(_TASK, self._prepare(first, index, solved, said))

        if any(page.setup for page in pages[first : index + 1]):
            unless_unsaved(self._host, begin)
        else:
            begin()

    def _prepare(self, first: int, last: int, solved: bool, said: str) -> Work[None]:
        self._session.pause()
        for index in range(first, last + 1):
            page = self.progress.lesson.pages[index]
            try:
                if page.setup is not None:
                    data, texts = page.setup
                    self._session.unpin()
                    self._session.open(open_data(data, with_seed(texts, self._seed)))
                    self._session.controls.reset_picture()
                self._hold_back(index)
                if page.view or page.setup:
                    self.view = page.view or "main"
                    self._views.switch(self.view)
                if page.view and isinstance(self._views.mode, StudyMode):
                    self._views.mode.begin(Design())
                yield from self._make(page.script)
                if index < last or solved:
                    yield from self._make(page.solution)
            except InputError as error:
                self._desk.end()
                raise InputError(f"{page.place}: {error}") from None
        self._session.controls.notice = None
        if said:
            self._session.say(said)

    def _hold_back(self, index: int) -> None:
        self._session.controls.hold_back(self.progress.lesson.held_back(index))

    def _make(self, moves: Sequence[Move]) -> Work[None]:
        for move in moves:
            if isinstance(move, OptionChange):
                self._session.change({move.name: move.text}, "")
            elif action := self._desk.look_up(move):
                action()
            while MOVING in self._session.tasks or self._session.is_changing:
                yield 0.0

    def observe(self) -> None:
        """Look at the run, if all the numbers that a page might quote are in."""
        if self.progress.is_misfit:
            return
        mode, scene = self._views.mode, self._session.scene
        setup = mode.study.design if isinstance(mode, StudyMode) else scene.problem.setup
        subject = setup, scene.problem.train.fingerprint
        if not self.progress.is_watching:
            self.progress.broken_claim = (
                None if subject == self._subject else "the setup has changed"
            )
        elif not self._session.tasks and scene.findings.complete:
            self._subject = subject
            self._ready_at = self._ready_at or perf_counter()
            try:
                self.progress.observe(self._views.report())
                self.progress.paragraphs()
            except InputError as error:
                self._desk.end()
                raise InputError(f"{self.progress.page.place}: {error}") from None
            # No author can try every seed, and setting the page up again would not help.
            self.progress.is_misfit = self._is_trying_seed and self.progress.is_watching
            self._is_trying_seed = False
            if self.progress.is_misfit:
                self._note(skipped=frozenset([self.progress.index + 1]))
        self.progress.observe_step(scene.frame.step)
        if self.progress.is_asking and (first := self._first_answer()):
            self.progress.given = first.given
        if self.progress.is_at_the_end:
            self._note(finished=True)
            self._session.course.tick(self.progress.lesson.name)

    def stop(self) -> None:
        progress, course = self.progress, self._session.course
        if progress.is_at_the_end:
            self._note(finished=True)  # in a burst of keys, `observe` has had no turn
        if self._recorder is not None and self._recorder.record.finished:
            course.tick(progress.lesson.name)
        course.leave(progress.lesson.name, None if progress.is_at_the_end else progress.index)
        self._session.tasks.cancel(_TASK)
        self._session.controls.hold_back(None)

    def _paragraphs(self) -> list[Paragraph]:
        paragraphs = self.progress.paragraphs()
        if self.progress.is_at_the_end and self._following is not None:
            title, held = self._following.title, self._session.controls.held_back
            # A page that holds back the bound does not mention it, even in a title.
            named = "" if held and held in title else f': "{title}"'
            paragraphs.append(
                Paragraph(f"Press 6, then enter, for the next lesson{named}.", Ink.ACCENT)
            )
        return paragraphs

    def height(self, canvas: Canvas) -> int:
        """All that the page needs, even if that leaves no room for the simulator."""
        texts = (canvas.theme.text(paragraph.text) for paragraph in self._paragraphs())
        lines = sum(len(wrap(text, canvas.width - 2)) for text in texts)
        return min(max(lines, 4) + 1, canvas.height - 1)

    def draw(self, canvas: Canvas) -> None:
        progress = self.progress
        canvas.fill(0, "─", Ink.ACCENT)
        title, room = progress.lesson.title, canvas.width
        if (recorder := self._recorder) is not None:
            state = "reading" if recorder.read_only else "recording to"
            state, ink = ("NOT recording to", Ink.WRONG) if recorder.fault else (state, Ink.FAINT)
            label = f" {state} {shorten(os.path.basename(recorder.path), 16)} "
            room = canvas.part(width=canvas.width - 1).write_right(0, label, ink)
        place = f" · {progress.index + 1} of {len(progress.lesson.pages)} "
        canvas.write(1, 0, f" {shorten(title, room - len(place) - 2)}{place}", Ink.ACCENT)
        canvas.part(1, 1, canvas.width - 2).write_paragraphs(self._paragraphs())


class LessonDesk:
    """Opens and leaves lessons, and holds the one that is being played."""

    def __init__(
        self, host: Host, views: ViewSwitcher, look_up: Callable[[str], Callable[[], None] | None]
    ) -> None:
        """`look_up` finds the actions of the keys that a page presses."""
        self.host, self.views, self.look_up = host, views, look_up
        self.player: LessonPlayer | None = None

    def open(self, name: str, index: int | None = None) -> None:
        """`index` is the page to resume at."""
        unless_unsaved(self.host, lambda: self.begin(self.load(name), index=index))

    def load(self, name: str) -> Lesson:
        # These views need the enter key, which turns a lesson's pages.
        views = [view for view in VIEWS if view not in ("editor", "predict", "lessons")]
        return load_lesson(name, views, app_report(self.host.session.scene))

    def begin(self, lesson: Lesson, seed: int | None = None, index: int | None = None) -> None:
        self.end()
        self.host.session.course.begin(lesson)
        self.player = LessonPlayer(self, lesson, seed)
        self.views.switch("main")
        self.player.start(index)

    @property
    def is_off_the_page(self) -> bool:
        """Whether the student has opened another view, or enlarged a panel."""
        if self.player is None:
            return False
        return self.views.name != self.player.view or self.views.mode.is_full_screen

    def escape(self) -> None:
        """What the Esc key does while a lesson is open."""
        assert self.player is not None
        if self.is_off_the_page:
            self.host.session.controls.enlarged_panel = None
            self.views.switch(self.player.view)
        elif self.player.progress.is_at_the_end:
            self.player.finish()
        else:
            self.end("Left the lesson. Press 6, then enter, to go on from the same page.")

    def catch_up(self) -> None:
        """Opening the Lessons tab leaves the lesson, since both need the enter key."""
        if self.views.name == "lessons":
            self.end()

    def end(self, said: str = "") -> None:
        if self.player is not None:
            self.player.stop()
            self.player = None
            if said:
                self.host.session.say(said)
