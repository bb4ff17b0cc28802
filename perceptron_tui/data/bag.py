"""A bag of words: turns texts into sparse points, with one input for each word."""

import re
import string
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.data.limits import check_sparse_shape
from perceptron_tui.data.sparse import sparse_points

_ALONE = re.escape(string.punctuation + string.digits)
TOKENS = {
    "words": re.compile(r"\w+"),
    "spaces": re.compile(r"\S+"),
    "punctuation": re.compile(rf"[{_ALONE}]|[^\s{_ALONE}]+"),
}


@dataclass(frozen=True, eq=False)
class Bag:
    """A term is a token, or a run of tokens joined by spaces. Each known term is an input."""

    tokens: str = "words"  # a key of TOKENS
    counts: bool = False  # an input counts its term, and is not only 0 or 1
    ngrams: int = 1
    stop_words: frozenset[str] = frozenset()
    terms: tuple[str, ...] = ()  # those of the training texts, sorted

    def terms_of(self, text: str) -> list[str]:
        words = TOKENS[self.tokens].findall(text.lower())
        if self.stop_words:
            words = [word for word in words if word not in self.stop_words]
        terms = list(words)
        for length in range(2, min(self.ngrams, len(words)) + 1):
            terms += (" ".join(words[i : i + length]) for i in range(len(words) - length + 1))
        return terms

    def learned_from(self, texts: Sequence[str], min_docs: int, name: str) -> "Bag":
        """The same bag, knowing the terms that are in at least `min_docs` of these texts."""
        found: Counter[str] = Counter()
        for text in texts:
            found.update(set(self.terms_of(text)))
        terms = tuple(sorted(term for term, docs in found.items() if docs >= min_docs))
        check_sparse_shape(name, len(texts), len(terms), 0)
        return replace(self, terms=terms)

    @cached_property
    def places(self) -> dict[str, int]:
        return {term: j for j, term in enumerate(self.terms)}

    def points(self, texts: Iterable[str], name: str) -> Floats:
        """A row for each text. Terms that the bag does not know are left out."""
        from scipy.sparse import csr_array

        columns, starts, places = array("i"), [0], self.places
        for text in texts:
            terms = self.terms_of(text)
            columns.extend(places[t] for t in (terms if self.counts else set(terms)) if t in places)
            starts.append(len(columns))
            check_sparse_shape(name, len(starts) - 1, len(places), len(columns))
        shape = len(starts) - 1, len(places)
        return sparse_points(csr_array((np.ones(len(columns)), columns, starts), shape=shape), name)
