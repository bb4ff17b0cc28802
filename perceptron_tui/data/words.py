"""Makes the words of a dataset's texts its first inputs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from perceptron_tui.core.points import side_by_side
from perceptron_tui.data.bag import Bag
from perceptron_tui.data.dataset import Dataset, with_some_input
from perceptron_tui.support import Floats
from perceptron_tui.support.files.reading import read_text


@dataclass(frozen=True)
class TextOptions:
    """What the user asked for. Each field is named after its option."""

    text: str | None = None
    tokens: str = "words"
    word_counts: bool = False
    min_docs: int | None = None
    stop_words: str | None = None
    ngrams: int | None = None

    def empty_bag(self) -> Bag:
        bag = Bag(self.tokens, self.word_counts)
        listed = unicodedata.normalize("NFC", read_text(self.stop_words)) if self.stop_words else ""
        # They are split as the texts are, so that "don't" drops what it would be read as.
        stop_words = frozenset(bag.terms_of(listed))
        return replace(
            bag, ngrams=self.ngrams or 1, stop_words=stop_words, min_docs=self.min_docs or 1
        )


def with_words(dataset: Dataset, bag: Bag) -> Dataset:
    """For training rows: the bag learns its terms from their texts."""
    bag, words = bag.learn(dataset.texts or (), dataset.name)
    points = side_by_side(words, dataset.points, dataset.name)
    return with_some_input(
        replace(dataset, points=points, columns=(*bag.terms, *dataset.columns), bag=bag)
    )


def words_like(training: Dataset, texts: Sequence[str], others: Floats, name: str) -> Floats:
    """Points for new texts, by the training rows' terms. `others` are their other inputs."""
    assert training.bag is not None
    return side_by_side(training.bag.points(texts, name), others, name)
