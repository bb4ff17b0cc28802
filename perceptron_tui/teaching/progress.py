"""A student's place in a lesson, and what its panel says there."""

from dataclasses import replace

from perceptron_tui.analysis.report import Report
from perceptron_tui.render.cells import Ink, Paragraph
from perceptron_tui.render.numbers import is_short, number
from perceptron_tui.teaching.lesson import Answer, Lesson, Page, fill
from perceptron_tui.teaching.script import OptionChange

_NOT_IN_THE_FOOTER = {".": "one step", "e": "one epoch", "[": "narrow the gap"}
_MISFIT = (
    "This page does not fit the points that your seed gave. You did nothing wrong. "
    "Press enter to go on."
)


class LessonProgress:
    """Numbers are fixed at the moment that a text appears, so it stays true as the run goes on."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.turn_to(0)

    def turn_to(self, index: int) -> None:
        self.index = index
        self.given: float | None = None  # the number typed, or that of the answer chosen
        self.expected: float | None = None  # the number that the page asks for
        self.has_moved = False  # the run has left the step that the page was ready at
        self.is_misfit = False  # the page cannot hold on this student's points
        self.broken_claim: str | None = None
        self._opening: Report | None = None  # the state when the page was ready
        self._reached: Report | None = None  # the state when its condition held

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.pages) - 1

    @property
    def is_setting_up(self) -> bool:
        return self._opening is None

    @property
    def is_watching(self) -> bool:
        return self._reached is None

    @property
    def is_waiting(self) -> bool:
        """For the student to do something in the simulator."""
        return self._opening is not None and self._reached is None

    @property
    def is_asking(self) -> bool:
        return self.shows_question and self.given is None

    @property
    def shows_question(self) -> bool:
        return self._reached is not None and bool(self.page.question) and not self.broken_claim

    @property
    def is_done(self) -> bool:
        """The page asks nothing more of the student."""
        return self.is_misfit or not (self.is_watching or self.broken_claim or self.is_asking)

    @property
    def is_at_the_end(self) -> bool:
        return self.is_last and self.is_done

    def observe(self, report: Report) -> None:
        self._opening = self._opening or report
        if self.page.until is None or self.page.until.failure(report) is None:
            failures = (claim.failure(report) for claim in self.page.claims)
            self.broken_claim = next(filter(None, failures), None)
            if (asked := self.page.number) is not None:
                self.expected = asked.expected(report)
                if self.expected is None:
                    self.broken_claim = self.broken_claim or f"{asked.answer} is not a number here"
            self._reached = None if self.broken_claim else report

    def observe_step(self, step: int) -> None:
        self.has_moved = self._opening is not None and step != self._opening["steps"]

    def paragraphs(self) -> list[Paragraph]:
        page, opening, reached = self.page, self._opening, self._reached
        if opening is None:
            return [Paragraph("Setting up…", Ink.FAINT)]
        if self.is_misfit:
            return [Paragraph(_MISFIT)]
        if self.broken_claim:
            return [
                Paragraph("The run no longer matches this page. Press enter to set it up again.")
            ]
        if reached is not None and page.then:
            return [Paragraph(fill(page.then, reached))]
        if reached is not None and self.given is not None:
            answer = self._answer(self.given)
            return [
                Paragraph(fill(page.question, reached), Ink.FAINT),
                Paragraph(fill(answer.text, reached), Ink.STRONG),
                Paragraph(
                    f"{'Right' if answer.correct else 'Not so'}. {fill(answer.why, reached)}"
                ),
            ]
        paragraphs = []
        if page.text:
            paragraphs.append(Paragraph(fill(page.text, opening)))
        if page.question:
            paragraphs.append(Paragraph(fill(page.question, opening), Ink.STRONG))
        if page.asks_about_the_run and self.has_moved:
            moment = f"step {opening['steps']:,}"
            paragraphs.append(Paragraph(f"This asks about the run at {moment}.", Ink.ACCENT))
        answers = enumerate(page.answers, 1)
        return paragraphs + [Paragraph(f"{i}  {fill(a.text, opening)}") for i, a in answers]

    def _answer(self, given: float) -> Answer:
        """What was answered, in the words that the panel shows."""
        asked, expected = self.page.number, self.expected
        if asked is None or expected is None:
            chosen = self.page.answers[int(given) - 1]
            return replace(chosen, text=f"{int(given)}  {chosen.text}")
        truth = number(expected) if is_short(expected) else f"about {number(expected)}"
        why = f"It is {truth}. {asked.why}"
        return Answer(f"Your answer: {given:.10g}", asked.accepts(given, expected), why)

    def hints(self) -> list[tuple[str, str]]:
        page, hints = self.page, []
        if self.is_waiting and not self.is_misfit:
            hints += [
                (key, does) for key, does in _NOT_IN_THE_FOOTER.items() if key in page.solution
            ]
            if any(isinstance(move, OptionChange) for move in page.solution):
                hints.append(("o", "options"))
        if page.answers and not self.is_misfit:
            does = "answer" if self.given is None else "see another"
            hints.append((f"1-{len(page.answers)}", does))
        if not (self.is_setting_up or (self.is_asking and page.answers)):
            hints.append(("enter", self._what_enter_does()))
        if self.is_at_the_end:
            hints.append(("6", "lessons"))
        if self.index > 0:
            hints.append(("backspace", "page back"))
        return hints

    def _what_enter_does(self) -> str:
        if self.is_done:
            return "finish" if self.is_last else "next page"
        if self.broken_claim:
            return "set it up"
        return "do it for me" if self.is_waiting else "type a number"
