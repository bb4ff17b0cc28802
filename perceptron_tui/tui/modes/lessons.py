"""The Lessons tab: a list to choose from, which shows how far the student has got."""

from functools import partial

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.support import shorten
from perceptron_tui.teaching.course import Entry
from perceptron_tui.tui.modes.mode import Key, Mode, pair

_TITLE_AT, _TITLE_WIDTH = 7, 30


class LessonsMode(Mode):
    hints = [("↑↓", "choose"), ("enter", "open the lesson")]
    follows_the_run = shows_beats = False
    takes_clicks = True
    caption_lines = 3

    def catch_up(self) -> None:
        _ = self.session.course  # read now, because painting must change nothing

    def keys(self) -> list[Key]:
        return [
            *pair("up down", self._move, "choose a lesson", "the lesson above", "the lesson below"),
            Key("enter", self._open, "begin, or resume, the lesson"),
            Key("0", partial(self._open, resume=False), "begin the lesson again"),
        ]

    @property
    def _place(self) -> int:
        course = self.session.course
        return course.entries.index(course[course.chosen])

    def _move(self, by: int) -> None:
        course = self.session.course
        course.chosen = course.entries[(self._place + by) % len(course.entries)].name

    def _open(self, resume: bool = True) -> None:
        course = self.session.course
        self.host.open_lesson(course.chosen, course[course.chosen].left_at if resume else None)

    def _lines(self, inside: Canvas) -> dict[int, Entry]:
        """The entries that fit, by their line. The chosen one is always among them."""
        entries = self.session.course.entries
        spacing = 2 if inside.height > 2 * len(entries) else 1
        top = 1 if inside.height > len(entries) else 0
        first = max(self._place - inside.height + 1, 0)
        return dict(zip(range(top, inside.height, spacing), entries[first:]))

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        area = self.host.view_area()
        if kind != "down" or area is None:
            return
        inside = area.panel("")
        if entry := self._lines(inside).get(y - inside.top):
            self.session.course.chosen = entry.name
            self._open()

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        course = self.session.course
        finished = sum(entry.is_finished for entry in course.entries)
        score = f": {finished} of {len(course.entries)} finished" if finished else ""
        inside = canvas.panel(f"Lessons{score}")
        for y, entry in self._lines(inside).items():
            _draw_entry(inside.part(y=y, height=1), entry)
            if entry.name == course.chosen:
                inside.select(y)
        return [Paragraph(_invitation(course[course.chosen]))]

    def status(self) -> Paragraph | None:
        return None


def _draw_entry(line: Canvas, entry: Entry) -> None:
    if entry.is_finished:
        line.put(1, 0, "✓", Ink.SECOND)
    line.write(3, 0, f"{entry.number or '':>2}", Ink.FAINT)
    line.write(_TITLE_AT, 0, shorten(entry.title, _TITLE_WIDTH), Ink.STRONG)
    x = _TITLE_AT + _TITLE_WIDTH + 2
    if entry.left_at is None:
        line.write(x, 0, entry.about, Ink.FAINT)
    else:
        line.write(x, 0, f"you left at page {entry.left_at + 1}", Ink.ACCENT)


def _invitation(entry: Entry) -> str:
    if entry.left_at:
        return f"Press enter to go on from page {entry.left_at + 1}, or 0 to begin again."
    return f'Press enter to begin "{entry.title}", or click any lesson.'
