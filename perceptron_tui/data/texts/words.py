"""Makes the words of a dataset's texts its first inputs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.bag import Bag
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.sparse import is_sparse, side_by_side, sparse_points
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import read_text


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
    return _checked(
        replace(dataset, points=points, columns=(*bag.terms, *dataset.columns), bag=bag)
    )


def words_like(training: Dataset, texts: Sequence[str], others: Floats, name: str) -> Floats:
    """Points for new texts, by the training rows' terms. `others` are their other inputs."""
    assert training.bag is not None
    return side_by_side(training.bag.points(texts, name), others, name)


def with_training_terms(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    """After a split, drop the terms that the training rows alone would not have given."""
    if train.bag is None or not is_sparse(train.points):
        return train, test
    bag, terms = train.bag, train.bag.terms
    is_kept = np.bincount(train.points.matrix.indices, minlength=train.dim) >= bag.min_docs
    is_kept[len(terms) :] = True
    kept = np.flatnonzero(is_kept)
    columns = tuple(train.columns[j] for j in kept.tolist())
    bag = replace(bag, terms=columns[: int(is_kept[: len(terms)].sum())])

    def narrowed(dataset: Dataset) -> Dataset:
        assert is_sparse(dataset.points)
        points = sparse_points(dataset.points.matrix[:, kept], dataset.name)
        return replace(dataset, points=points, columns=columns, bag=bag)

    return _checked(narrowed(train)), narrowed(test)


def _checked(dataset: Dataset) -> Dataset:
    if dataset.dim == 0:
        raise InputError(
            f"No word of {dataset.name} is left to learn from. Check that --text names the column "
            "of texts, or drop fewer words with --min-docs and --stop-words."
        )
    return dataset
