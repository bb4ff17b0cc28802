"""The Lessons tab: a list to choose from."""

from functools import partial

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.teaching.lesson_file import titles
from perceptron_tui.tui.modes.mode import Key, Mode


class LessonsMode(Mode):
    hints = [("↑↓", "choose"), ("enter", "begin")]
    follows_the_run = shows_beats = False
    caption_lines = 2
    _chosen = 0

    def keys(self) -> list[Key]:
        return [
            Key(("up",), partial(self._move, -1), "choose a lesson", "↑ ↓"),
            Key(("down",), partial(self._move, 1)),
            Key(("enter",), self._begin, "begin the lesson"),
        ]

    def _move(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(titles())

    def _begin(self) -> None:
        self.host.open_lesson(list(titles())[self._chosen])

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        inside = canvas.panel("Lessons")
        for y, title in enumerate(titles().values()):
            inside.write(1, y, f"{y + 1:2}  {title}")
        inside.select(self._chosen)
        return []

    def status(self) -> Paragraph | None:
        return None
