"""Ten points for each seed, on which a faulty perceptron cannot end where a correct one could.

Points are drawn until they pass every test here. A seed must always give the same points, so these
tests can never change. That is why they use whole numbers, and share no code with `diagnose`.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from perceptron_tui.data.builtin.generators import Recipe, Sample

Vector = tuple[int, int, int]  # the weights (w1, w2, b), or a row as y·(x1, x2, 1)
Step = Callable[[Vector, Vector], list[Vector]]  # from w and a row, each w that could come next

ROWS = 10
_GRID = np.array(list(product(range(-6, 7), repeat=2)))
_ZERO = (0, 0, 0)
_TIES = ((1, -1), (-1,), (1,))  # under each rule for ties, the labels that update at a score of 0
_CORRECT_EPOCHS = range(3, 21)
_OTHER_EPOCHS = 60
_SHUFFLES = 12
_TRIES = 40


def exam(recipe: Recipe) -> Sample:
    random = recipe.random
    rows = next(
        rows
        for points in _candidates(random)
        if _needs_a_bias(points) and _needs_both_ends(points, random)
        for rows in _orders(points, random)
        if _tells_ties_apart(rows) and _shows_bugs(rows)
    )
    z = np.array(rows, dtype=float)
    return z[:, :2] * z[:, 2:], z[:, 2].copy()


def _candidates(random: np.random.RandomState) -> Iterator[list[Vector]]:
    """Points that a line separates. The first and the last are the nearest to it."""
    while True:
        w1, w2, b = random.choice([-1, 1], 3) * random.randint(
            [1, 1, 4], [6, 6, 11], dtype=np.int64
        )
        scores = 2 * (_GRID @ [w1, w2] + b) - 1  # odd, so that no point is on the line
        z = np.sign(scores)[:, None] * np.column_stack([_GRID, np.ones(len(_GRID), int)])
        is_near = scores**2 <= w1**2 + w2**2
        near, far = ([(u, v, y) for u, v, y in z[part].tolist()] for part in (is_near, ~is_near))
        for _ in range(_TRIES if len(near) > 1 else 0):
            first, last = _drawn(near, 2, random)
            rows = [first, *_drawn(far, ROWS - 2, random), last]
            if abs(sum(y for _, _, y in rows)) <= 2:  # four to six of each class
                yield rows


def _orders(rows: list[Vector], random: np.random.RandomState) -> Iterator[list[Vector]]:
    """Good points are rare, so they get several chances, with the same first and last rows."""
    for _ in range(_TRIES):
        yield [rows[0], *_drawn(rows[1:-1], ROWS - 2, random), rows[-1]]


def _drawn(rows: list[Vector], n: int, random: np.random.RandomState) -> list[Vector]:
    return [rows[i] for i in random.permutation(len(rows))[:n].tolist()]


def _margin(w: Vector, z: Vector) -> int:
    return w[0] * z[0] + w[1] * z[1] + w[2] * z[2]


def _train(rows: list[Vector], tie: tuple[int, ...] = _TIES[0]) -> tuple[Vector, int]:
    """A correct run's last weights, and its number of epochs."""
    w1 = w2 = b = 0
    for epoch in range(1, _OTHER_EPOCHS):
        is_clean = True
        for u, v, y in rows:
            margin = w1 * u + w2 * v + b * y
            if margin < 0 or (margin == 0 and y in tie):
                w1, w2, b, is_clean = w1 + u, w2 + v, b + y, False
        if is_clean:
            return (w1, w2, b), epoch
    return (w1, w2, b), _OTHER_EPOCHS


def _tells_ties_apart(rows: list[Vector]) -> bool:
    runs = dict(_train(rows, tie) for tie in _TIES)
    return len(runs) == len(_TIES) and all(epochs in _CORRECT_EPOCHS for epochs in runs.values())


def _needs_both_ends(rows: list[Vector], random: np.random.RandomState) -> bool:
    """Whether runs that leave out the first row, or the last, get it wrong in other orders too."""
    for _ in range(_SHUFFLES):
        for left_out, rest in (rows[0], rows[1:]), (rows[-1], rows[:-1]):
            w, epochs = _train(_drawn(rest, ROWS - 1, random))
            if _margin(w, left_out) >= 0 or epochs == _OTHER_EPOCHS:
                return False
    return True


def _needs_a_bias(rows: list[Vector]) -> bool:
    """This exposes a bias that never changes, or that is cut off to 0 at a small rate."""
    # If a line through the origin separates, it can be turned until it meets a point.
    lines = [(sign * v, -sign * u, 0) for u, v, _ in rows for sign in (1, -1) if u or v]
    return all(any(_margin(w, z) < 0 for z in rows) for w in lines)


def _shows_bugs(rows: list[Vector]) -> bool:
    return not (
        _ends_well(rows, _rule(), epochs=1)  # or the weights are reset in each epoch
        or _ends_well(rows[1:], _rule(), judged_on=rows)
        or _ends_well(rows[:-1], _rule(), judged_on=rows)
        or any(_ends_well(rows, step) for step in _BUGS)
    )


def _ends_well(
    rows: list[Vector],
    step: Step,
    epochs: int = _OTHER_EPOCHS,
    judged_on: list[Vector] | None = None,
) -> bool:
    """Whether an epoch can end with no row on the wrong side, however each tie is decided."""
    states, seen = {_ZERO}, {_ZERO}
    other_class = next(z for z in rows if z[2] != rows[0][2])
    for _ in range(epochs):
        for z in rows:
            states = {after for w in states for after in step(w, z)}
            if z == other_class and len(seen) == 1:
                states.discard(_ZERO)  # each rule for ties has made its first update by now
        states -= seen
        seen |= states
        if any(all(_margin(w, z) >= 0 for z in judged_on or rows) for w in states):
            return True
    return False


def _rule(keep: Vector = (1, 1, 1), add: Vector = (1, 1, 1), scores_bias: int = 1) -> Step:
    """The update w ← keep·w + add·z, one weight at a time. The defaults are the correct rule."""

    def step(w: Vector, z: Vector) -> list[Vector]:
        margin = _margin((w[0], w[1], scores_bias * w[2]), z)
        if margin > 0:
            return [w]
        after = _plus((keep[0] * w[0], keep[1] * w[1], keep[2] * w[2]), z, add)
        return [after] if margin else [w, after]

    return step


def _plus(w: Vector, z: Vector, times: Vector = (1, 1, 1)) -> Vector:
    return w[0] + times[0] * z[0], w[1] + times[1] * z[1], w[2] + times[2] * z[2]


def _mismatch(size: int) -> Step:
    """A prediction of 0 or 1 never equals -1, so every row of that class causes an update."""
    correct, larger = _rule(), _rule(add=(size, size, size))

    def step(w: Vector, z: Vector) -> list[Vector]:
        if z[2] > 0:
            return correct(w, z)
        return [_plus(w, z) if after == w else after for after in larger(w, z)]

    return step


_BUGS: tuple[Step, ...] = (
    _rule(scores_bias=0),
    lambda w, z: _rule()(w, z) if z[2] > 0 else [w],  # labels of 0 and 1
    lambda w, z: [_plus(w, z)],  # always updates
    *(_rule(keep=keep) for keep in [(0, 0, 0), (0, 0, 1), (1, 1, 0)]),  # = for +=
    *(_rule(add=signs) for signs in [(-1, -1, -1), (-1, -1, 1), (1, 1, -1)]),
    *map(_mismatch, (1, 2)),
)
