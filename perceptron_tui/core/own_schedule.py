"""Online learning with a user's own function, which is called at every step."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.rules.own import ARGUMENTS, FAULTS, BadResult, OwnRule
from perceptron_tui.core.schedules import LARGEST_WEIGHT, Online, Stretch
from perceptron_tui.support import Bools, Floats, Ints, batches

_CELLS_AT_ONCE = 2**18


class OwnSchedule(Online):
    """An update is a step that changes the weights."""

    space: Primal
    rule: OwnRule

    def __init__(self, space: Primal, labels: Floats, start: Floats) -> None:
        super().__init__(space, labels, start)
        self._code = self.rule.code
        self._shape = (*self.model.shape_for_users, space.width)
        self._step = 0  # of the call that is being made
        self._results = array("q")  # a hash of the weights after each step, to check replays by
        self._call = self.model.applying(self._caller())

    @property
    def can_repeat(self) -> bool:
        return not self._code.depends_on_time

    def _caller(self) -> Any:
        """The function, taking w, x and y whatever it asks for, with its result checked."""
        update, names, checked = self._code.update, self._code.arguments, self._code.checked
        shape, rate, n = self._shape, self.rule.rate, len(self.labels)
        plain = getattr(update, "__code__", None)
        by_position = plain and plain.co_varnames[: plain.co_argcount][: len(names)] == names

        def with_any_arguments(w: Floats, x: Floats, y: Any) -> Any:
            known = dict(zip(ARGUMENTS, (w, x, y, rate, self._step, (self._step - 1) // n + 1)))
            given = {name: known[name] for name in names}
            return update(*given.values()) if by_position else update(**given)

        # The two usual forms are called directly, which takes half the time.
        usual = {ARGUMENTS[:3]: update, ARGUMENTS[:4]: lambda w, x, y: update(w, x, y, rate)}
        ask = usual[names] if by_position and names in usual else with_any_arguments

        def call(w: Floats, x: Floats, y: Any) -> Floats:
            new = ask(w, x, y)
            is_usual = type(new) is np.ndarray and new.shape == shape and new.dtype is w.dtype
            return new if is_usual else checked(new, shape)

        return call

    def _visits(self, rows: Ints) -> Iterator[tuple[Floats, Any]]:
        """Each x is a copy, so that the function may change it."""
        return zip(self.space.points(rows), self.labels[rows].tolist())

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        rows, places = rows[: _CELLS_AT_ONCE // self.space.width + 1], list[int]()
        w, call, results = self.space.shaped(state) + 0.0, self._call, self._results
        before = w.tobytes()
        del results[done:]
        results.frombytes(bytes(8 * (done + len(rows) - len(results))))
        try:
            with self._code.running(len(rows) * len(self.model.vector_names)):
                for place, (x, y) in enumerate(self._visits(rows)):
                    self._step = done + place + 1
                    new = call(w.copy(), x, y)
                    # Adding 0 turns -0.0 into 0.0, which is no change.
                    if new.tobytes() == before or (new := new + 0.0).tobytes() == before:
                        continue
                    if is_large := not np.vdot(new, new) < LARGEST_WEIGHT**2:
                        self._code.checked(new, w.shape)
                    old, w, before = w, new, new.tobytes()
                    results[done + place] = hash(before)
                    if state is self.start and not places:  # find out early if it cannot replay
                        self._replayed(old.ravel(), rows[place], self._step)
                    places.append(place)
                    if len(places) == most or (is_large and self.has_diverged(w)):
                        break
        except FAULTS as error:
            # The steps before the fault are kept, and the next call begins with the fault.
            is_replayable = not isinstance(error, Unrepeatable)
            if self._step == done + 1 or not isinstance(error, Exception) or not is_replayable:
                raise self._code.fault(error, f"at step {self._step:,}") from None
            rows = rows[: self._step - done - 1]
        return self._stretch(w.ravel(), rows, done, places, most)

    def updated(self, state: Floats, row: int, step: int) -> Floats:
        return self.replay(state, np.array([row]), np.array([step]))[1]

    def replay(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        states = [state]
        try:
            with self._code.running():
                for row, step in zip(rows.tolist(), steps.tolist()):
                    states.append(self._replayed(states[-1], row, step))
        except FAULTS as error:
            raise self._code.fault(error, f"at step {self._step:,}") from None
        return np.array(states)

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        for first, stop in batches(0, len(rows), _CELLS_AT_ONCE // len(state)):
            state = self.replay(state, rows[first:stop], steps[first:stop])[-1].copy()
        return state

    def _replayed(self, state: Floats, row: int, step: int) -> Floats:
        w = self._code.checked(self._result(state, row, step), self.space.shaped(state).shape) + 0.0
        self._results.frombytes(bytes(8 * max(step - len(self._results), 0)))
        if self._results[step - 1] not in (0, hash(w.tobytes())):
            raise Unrepeatable(
                "update gave other weights when it was called again with the same arguments. "
                "Going back calls it again, so it cannot use chance or remember earlier calls"
            )
        self._results[step - 1] = hash(w.tobytes())
        return w.ravel()

    def _result(self, state: Floats, row: int, step: int) -> Floats:
        self._step, x = step, self.space.points(row).copy()
        return self._call(self.space.shaped(state).copy(), x, self.labels.item(row))

    def _is_due(self, state: Floats, row: int) -> bool:
        """A row that fails is due, so that the fault is reported when the run comes to it."""
        with suppress(Exception, SystemExit):
            return not np.array_equal(self._result(state, row, 1).ravel(), state)
        return True

    def _each_row(self, collect: Any, state: Floats, rows: Any) -> Any:
        try:
            with self._code.running(len(rows) * len(self.model.vector_names)):
                return collect(map(partial(self._is_due, state), rows))
        except FAULTS as error:
            raise self._code.fault(error, "on a row that it was tried on") from None

    def due(self, state: Floats) -> Bools:
        return np.array(self._each_row(list, state, range(len(self.labels))))

    def is_settled(self, state: Floats, rows: Ints | None) -> bool:
        listed = range(len(self.labels)) if rows is None else rows.tolist()
        return self.can_repeat and not self._each_row(any, state, listed)

    def coefficient(self, score: Any, row: int) -> None:
        return None

    def in_words(self, x: str) -> str:
        return f"At every step, the new weights come from {self.rule.title}."


class Unrepeatable(BadResult):
    """The function depends on something other than its arguments."""
