"""How many updates each frame plays. It counts frames, so a script sees what a person does."""

from collections.abc import Iterable

from perceptron_tui.core import NEVER

SPEEDS = (1, 2, 5, 10, 30, 100, 1000, NEVER)  # updates a second


class Playback:
    def __init__(self, fps: int) -> None:
        self.fps = fps
        self.playing = False
        self._level = 1
        self._credit = 0  # in 1/fps of an update

    @property
    def speed(self) -> str:
        return "flat out" if SPEEDS[self._level] == NEVER else f"{SPEEDS[self._level]:,}/s"

    def start(self) -> None:
        self.playing = True
        self._credit = max(self.fps - SPEEDS[self._level], 0)  # the first frame shows a move

    def change_speed(self, by: int) -> None:
        self._level = min(max(self._level + by, 0), len(SPEEDS) - 1)

    def updates_due(self) -> int:
        due, self._credit = divmod(self._credit + SPEEDS[self._level], self.fps)
        return due


def next_rung(ladder: Iterable[float], now: float, direction: int) -> float | None:
    """The nearest value above `now`, or below it if `direction` is -1. None at the end."""
    beyond = (value for value in ladder if (value - now) * direction > 0)
    return min(beyond, key=lambda value: abs(value - now), default=None)
