"""A bag of words: turns texts into sparse points, with one input for each word."""

import re
import string
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress, count
from typing import Any

import numpy as np

from perceptron_tui.core import sparse_points
from perceptron_tui.support import Floats
from perceptron_tui.support.limits import check_sparse_shape

_ALONE = re.escape(string.punctuation + string.digits)
TOKENS = {
    "words": r"\p{Han}|[^\W\p{Han}]+",  # in regex, unlike re, \w takes combining marks too
    "spaces": r"\S+",
    "punctuation": rf"[{_ALONE}]|[^\s{_ALONE}]+",
}
PATTERNS = TOKENS | {"letters": r"\w+"}  # as words were split in saved runs before format 4


@cache
def _pattern(tokens: str, is_ascii: bool) -> Any:
    if tokens != "words" or is_ascii:  # re is faster
        return re.compile(PATTERNS["letters" if tokens == "words" else tokens])
    import regex

    return regex.compile(TOKENS[tokens])


@dataclass(frozen=True, eq=False)
class Bag:
    """A term is a token, or a run of tokens joined by spaces. Each known term is an input."""

    tokens: str = "words"  # a key of PATTERNS
    counts: bool = False  # an input counts its term, and is not only 0 or 1
    ngrams: int = 1
    stop_words: frozenset[str] = frozenset()
    terms: tuple[str, ...] = ()  # those of the training texts, sorted
    min_docs: int = 1  # a term is known if it is in this many of them

    def pattern(self, text: str) -> Any:
        """It matches each token of this text."""
        return _pattern(self.tokens, text.isascii())

    def terms_of(self, text: str) -> list[str]:
        words = self.pattern(text).findall(text.lower())
        if self.stop_words:
            words = [word for word in words if word not in self.stop_words]
        terms = list(words)
        for length in range(2, min(self.ngrams, len(words)) + 1):
            terms += (" ".join(words[i : i + length]) for i in range(len(words) - length + 1))
        return terms

    def learn(self, texts: Sequence[str], name: str) -> tuple["Bag", Floats]:
        """The same bag, knowing the terms of these texts; and their points."""
        met: defaultdict[str, int] = defaultdict(count().__next__)  # numbered as they are met
        columns, starts = array("i"), [0]
        for text in texts:
            columns.extend(map(met.__getitem__, self._entries(text)))
            starts.append(len(columns))
            # Most terms are rare, so there may be more than the limit until those are dropped.
            check_sparse_shape(name, len(texts), len(met) // min(self.min_docs, 4), len(columns))
        matrix = _matrix(columns, starts, len(met))
        docs = np.bincount(matrix.indices, minlength=len(met))
        terms = tuple(sorted(compress(met, (docs >= self.min_docs).tolist())))
        order = np.fromiter(map(met.__getitem__, terms), np.int32, len(terms))
        return replace(self, terms=terms), sparse_points(matrix[:, order], name)

    @cached_property
    def places(self) -> dict[str, int]:
        return {term: j for j, term in enumerate(self.terms)}

    def points(self, texts: Iterable[str], name: str) -> Floats:
        """A row for each text. Terms that the bag does not know are left out."""
        columns, starts, places = array("i"), [0], self.places
        for text in texts:
            columns.extend([places[term] for term in self._entries(text) if term in places])
            starts.append(len(columns))
            check_sparse_shape(name, len(starts) - 1, len(places), len(columns))
        return sparse_points(_matrix(columns, starts, len(places)), name)

    def _entries(self, text: str) -> Iterable[str]:
        """Each of these adds 1 to its input."""
        return self.terms_of(text) if self.counts else set(self.terms_of(text))


def _matrix(columns: "array[int]", starts: list[int], width: int) -> Any:
    from scipy.sparse import csr_array

    parts = np.ones(len(columns)), np.asarray(columns), np.array(starts, np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, width))
    matrix.sum_duplicates()
    return matrix
