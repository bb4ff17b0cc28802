"""The successive weights of a run, few enough to draw on paper or to show as a film."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.setup.problem import Frame
from perceptron_tui.support import count

MAX_WAYPOINTS, MAX_EPOCHS = 12, 20


@dataclass(frozen=True, eq=False)
class Waypoint:
    number: int  # of the update or the epoch; 0 is the start
    frame: Frame
    row: int | None = None  # the one point that caused this update


@dataclass(frozen=True, eq=False)
class Waypoints:
    unit: str  # "update", "epoch" or "step"
    waypoints: list[Waypoint]
    left_out: str = ""  # a sentence, if there is more to the run
    every: int = 1


def waypoints_of(frame: Frame, every: int | None = None) -> Waypoints:
    """Each update, or each epoch if there are many. The start counts if it has a boundary."""
    run, log, start = frame.run, frame.run.log, Frame(frame.run, 0)
    waypoints = [Waypoint(0, start)] if start.has_boundary or not frame.updates else []
    if every is not None:
        return _spaced(frame, waypoints, "step", every, 1)
    # A short cycle is shown update by update: its epochs may all end with the same weights.
    last = frame.updates if frame.updates <= MAX_WAYPOINTS else _last_new_update(frame)
    if last <= MAX_WAYPOINTS:
        for k in range(1, last + 1):
            row = int(log.rows[k - 1]) if frame.problem.has(Need.ONLINE) else None
            waypoints.append(Waypoint(k, Frame(run, log.step_of(k)), row))
        return Waypoints("update", waypoints, cycle_sentence(frame) if last < frame.updates else "")
    return _spaced(frame, waypoints, "epoch", 1, len(frame.problem))


def _spaced(frame: Frame, start: list[Waypoint], unit: str, every: int, steps: int) -> Waypoints:
    """A unit has so many steps. Even samples of a cycle would show it out of order."""
    last = -(-frame.step // steps)
    numbers = range(every, last, every)
    shown = [Waypoint(k, Frame(frame.run, k * steps)) for k in numbers[: MAX_EPOCHS - 1]]
    skipped = f"The {unit}s between {(MAX_EPOCHS - 1) * every:,} and {last:,} are left out."
    end = [Waypoint(last, frame)] if last else []
    return Waypoints(unit, start + shown + end, skipped * (len(numbers) >= MAX_EPOCHS), every)


def _last_new_update(frame: Frame) -> int:
    return frame.updates if frame.cycle is None else min(frame.cycle.closes_at, frame.updates)


def cycle_sentence(frame: Frame) -> str:
    assert frame.cycle is not None
    repeated = count(frame.cycle.length, "update")
    return f"After update {frame.cycle.closes_at:,}, the run repeats its last {repeated} for ever."


def film_updates(frame: Frame, most: int) -> list[int]:
    """The updates to animate. A film of a run that repeats itself ends when the cycle closes."""
    last = _last_new_update(frame)
    if frame.cycle is not None and last >= most:
        return list(range(last - most + 1, last + 1))
    return np.unique(np.linspace(0, last, most).round()).astype(int).tolist()
