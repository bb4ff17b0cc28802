"""The shape, colour and region of each class: of the two signs, or of many."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.core import NO_CLASS, Model
from perceptron_tui.data.dataset import Dataset, are_numbers
from perceptron_tui.render.cells import Canvas, Ink, Theme, braille
from perceptron_tui.render.cells.theme import CLASS_INKS, CLASS_PAPERS, Paper
from perceptron_tui.render.plots.viewport import zero_crossings
from perceptron_tui.support import Bools, Floats, Ints, shorten

SHAPES = len(CLASS_INKS)


class Mark(NamedTuple):
    glyph: str
    ink: Ink
    meaning: str


@dataclass(frozen=True)
class TwoSigns:
    names: tuple[str, ...] = ("-1", "+1")

    def shapes(self, theme: Theme) -> tuple[str, str]:
        """Each class's shape when it is right, and when it is wrong."""
        return ("o+", "@#") if theme.ascii else ("●▲", "○△")

    def numbers(self, labels: Floats) -> Ints:
        return (labels > 0).astype(int)

    def ink(self, label: float) -> Ink:
        return Ink.PLUS if label > 0 else Ink.MINUS

    def inks(self, labels: Floats) -> Ints:
        return np.where(labels > 0, Ink.PLUS.value, Ink.MINUS.value)

    def papers(self, scores: Floats) -> Ints:
        return (scores > 0) * Paper.PLUS.value + (scores < 0) * Paper.MINUS.value

    def lanes(self, labels: Floats) -> Floats:
        """With one input, the classes sit just above and below a number line."""
        return 0.16 * labels

    def crossings(self, scores: Floats) -> Ints:
        return zero_crossings(scores)

    def stipple(self, area: Canvas, scores: Floats, dotted: Bools) -> None:
        area.fill((scores > 0) & dotted, ".", Ink.FRAME)

    def marks(self, theme: Theme) -> list[Mark]:
        named = not are_numbers(self.names)
        minus, plus = (shorten(name, 10) for name in self.names) if named else ("-1", "+1")
        return [Mark("▲", Ink.PLUS, plus), Mark("●", Ink.MINUS, minus)]

    def test_marks(self, labels: Floats) -> list[tuple[str, Ink, Bools]]:
        return [("+", Ink.FAINT, labels > 0), ("-", Ink.FAINT, labels < 0)]

    def wrong_shapes(self, theme: Theme) -> str:
        return "△○"


@dataclass(frozen=True)
class ManyClasses:
    """Past ten classes the shapes come round again in other colours, which serves a hundred."""

    names: tuple[str, ...]
    first_takes_ties: bool = False

    def shapes(self, theme: Theme) -> tuple[str, str]:
        return ("abcdefghij", "ABCDEFGHIJ") if theme.ascii else ("●▲■◆▼★◀▶♠♣", "○△□◇▽☆◁▷♤♧")

    def numbers(self, labels: Floats) -> Ints:
        return labels.astype(int) % SHAPES

    def ink(self, label: float) -> Ink:
        return CLASS_INKS[_colour(np.array(int(label)))]

    def inks(self, labels: Floats) -> Ints:
        return CLASS_INKS[0].value + _colour(labels.astype(int))

    def winners(self, scores: Floats) -> Ints:
        """What the rule predicts, but quick on a whole picture, and NO_CLASS for a NaN too."""
        by_class = np.moveaxis(scores, -1, 0)
        is_best = by_class == by_class.max(axis=0)
        sharing = is_best.sum(axis=0, dtype=np.uint8)
        decided = sharing > 0 if self.first_takes_ties else sharing == 1
        return np.where(decided, is_best.argmax(axis=0), NO_CLASS)

    def papers(self, scores: Floats) -> Ints:
        winners = self.winners(scores)
        papers = CLASS_PAPERS[0].value + _colour(winners)
        return np.where(winners == NO_CLASS, Paper.PLAIN.value, papers)

    def lanes(self, labels: Floats) -> Floats:
        below = len(self.names) // 2
        lanes = labels - below + (labels >= below)  # the number line itself is left free
        return lanes * min(0.2, 0.9 / (len(self.names) - below))

    def crossings(self, scores: Floats) -> Ints:
        return braille.edges(self.winners(scores), known=~np.isnan(scores[..., 0]))

    def stipple(self, area: Canvas, scores: Floats, dotted: Bools) -> None:
        winners = self.winners(scores)
        where = (winners != NO_CLASS) & dotted
        where[1::2] = False  # every region is dotted, so more thinly than one side of a line
        area.fill(where, ".", Ink.FRAME)
        area.ink[where] = self.inks(winners[where])

    def shape(self, theme: Theme, label: int) -> str:
        return self.shapes(theme)[0][label % SHAPES]

    def marks(self, theme: Theme) -> list[Mark]:
        return [
            Mark(self.shape(theme, k), self.ink(k), shorten(name, 10))
            for k, name in enumerate(self.names)
        ]

    def test_marks(self, labels: Floats) -> list[tuple[str, Ink, Bools]]:
        return [("+", self.ink(k), labels == k) for k in np.unique(labels).tolist()]

    def wrong_shapes(self, theme: Theme) -> str:
        return self.shapes(theme)[1][: min(len(self.names), 3)]


Classes = TwoSigns | ManyClasses


def classes_of(dataset: Dataset, model: Model | None = None) -> Classes:
    if dataset.multiclass:
        takes_ties = model is not None and model.predict(np.zeros(model.shape)) != NO_CLASS
        return ManyClasses(dataset.classes, bool(takes_ties))
    return TwoSigns(dataset.classes)


def _colour(labels: Ints) -> Ints:
    return (labels + labels // SHAPES) % SHAPES
