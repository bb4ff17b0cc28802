"""The lessons that come with the program, and how far a student has got with each."""

from dataclasses import dataclass
from itertools import pairwise

from perceptron_tui.teaching.lesson import Lesson
from perceptron_tui.teaching.lesson_file import START, numbers, titles

_ABOUT = {
    START: "the main ideas, in five minutes",
    "update": "scores, the bias and the update rule",
    "converge": "when a run ends, and when it cannot",
    "dimensions": "data that no picture can show",
    "xor": "why no line works, and what does",
    "bound": "the most mistakes that a run makes",
    "kernels": "curved boundaries from dot products",
    "slack": "a good line when classes overlap",
    "generalisation": "how well it does on new points",
    "classes": "flowers and handwritten digits",
    "delta": "the delta rule and gradient descent",
    "text": "words, and pairs of words, as inputs",
    "compare": "two runs side by side",
}


@dataclass
class Entry:
    name: str  # as `load_lesson` takes it
    title: str
    about: str
    number: int | None = None
    is_finished: bool = False
    left_at: int | None = None  # the index of the page, if the student left before the end


class Course:
    """It lasts until the app closes. A lesson from a file joins the list once it is opened."""

    def __init__(self) -> None:
        self._entries = {
            name: Entry(name, titles()[name], _ABOUT[name], numbers().get(name))
            for name in titles()
        }
        self.chosen = START  # the one that the Lessons tab offers

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def __getitem__(self, name: str) -> Entry:
        return self._entries[name]

    def after(self, name: str) -> Entry | None:
        """The next lesson. None follows the last one, or one from a file."""
        following = dict(pairwise(titles())).get(name)
        return self._entries[following] if following else None

    def begin(self, lesson: Lesson) -> None:
        self._entries.setdefault(lesson.name, Entry(lesson.name, lesson.title, lesson.name))
        self.chosen = lesson.name

    def tick(self, name: str) -> None:
        self[name].is_finished = True

    def leave(self, name: str, index: int | None) -> None:
        """`index` is the page to come back to, or None at the end of the lesson."""
        self[name].left_at = index
        if index is None:
            self.tick(name)
            self.chosen = (self.after(name) or self[name]).name
