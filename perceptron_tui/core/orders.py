"""Which row each step visits. Any step's row can be found without taking the steps before it."""

from abc import ABC, abstractmethod

import numpy as np

from perceptron_tui.support import Floats, Ints
from perceptron_tui.support.streams import Stream, uniforms

ORDERS = ("cyclic", "shuffle-once", "shuffle", "random", "misclassified", "first")


class Order(ABC):
    listed: Ints | None = None  # the only rows that it visits, if a list names them

    @abstractmethod
    def rows(self, start: int, stop: int) -> Ints:
        """Return the rows (from 0) visited by steps `start` + 1 to `stop`."""


class FixedOrder(Order):
    """Repeats one sequence of rows for ever."""

    def __init__(self, sequence: Ints, listed: Ints | None = None) -> None:
        self.sequence, self.listed = sequence, listed
        self._repeated = sequence

    def rows(self, start: int, stop: int) -> Ints:
        first = start % len(self.sequence)
        last = first + stop - start
        if last > len(self._repeated):
            self._repeated = np.concatenate([self.sequence] * (last // len(self.sequence) + 1))
        return self._repeated[first:last]


class ShuffledOrder(Order):
    """Visits every row once in each epoch, in a new order each time."""

    def __init__(self, n: int, seed: int) -> None:
        self._n, self._seed = n, seed
        self._first, self._rows = 0, np.empty(0, np.intp)

    def rows(self, start: int, stop: int) -> Ints:
        if not self._first <= start <= stop <= self._first + len(self._rows):
            n = self._n
            self._first = start // n * n
            keys = uniforms(self._seed, Stream.ORDER, self._first, -(-stop // n) * n)
            self._rows = keys.reshape(-1, n).argsort(axis=1).ravel()
        return self._rows[start - self._first : stop - self._first]


class RandomOrder(Order):
    """Picks a random row at each step, with replacement."""

    def __init__(self, n: int, seed: int) -> None:
        self._n, self._seed = n, seed

    def rows(self, start: int, stop: int) -> Ints:
        return (uniforms(self._seed, Stream.ORDER, start, stop) * self._n).astype(np.intp)


class MisclassifiedOrder:
    """Picks at random among the rows that would cause an update. See Online.pick_due."""

    listed = None

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def draws(self, start: int, stop: int) -> Floats:
        return uniforms(self._seed, Stream.ORDER, start, stop)


class FirstMisclassifiedOrder(MisclassifiedOrder):
    """Always picks the first row that would cause an update."""

    def draws(self, start: int, stop: int) -> Floats:
        return np.zeros(stop - start)


def make_order(
    name: str, n: int, seed: int, start_row: int | None, listed: Ints | None
) -> Order | MisclassifiedOrder:
    if name == "misclassified":
        return MisclassifiedOrder(seed)
    if name == "first":
        return FirstMisclassifiedOrder(seed)
    if name == "random":
        return RandomOrder(n, seed)
    if name == "shuffle":
        return ShuffledOrder(n, seed)
    if name == "shuffle-once":
        sequence = ShuffledOrder(n, seed).rows(0, n)
    else:
        sequence = np.arange(n) if listed is None else listed
    if start_row is not None:
        sequence = np.roll(sequence, -int(np.argmax(sequence == start_row - 1)))
    return FixedOrder(sequence, listed)
