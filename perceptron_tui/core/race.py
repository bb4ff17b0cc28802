"""Two runs on one clock of steps, with a cursor's moves. A run that has ended stays there."""

from typing import Generic

from perceptron_tui.core.cursor import Cursor
from perceptron_tui.core.training import NEVER, Limits, P
from perceptron_tui.support import Work, finish


class Race(Generic[P]):
    def __init__(self, main: Cursor[P], pinned: Cursor[P]) -> None:
        self.main, self._both = main, (main, pinned)
        self.clock = 0
        self._rounds = 1  # how many times over each run may use its limits
        self.rewind()

    def forward(self, steps: int = NEVER, updates: int = NEVER) -> Work[None]:
        """Go on by so many steps, or until either run has made so many more updates."""
        self._go_past_limits()
        goal, ends = min(self.clock + steps, NEVER), []
        for cursor in self._both:
            wanted = min(cursor.frame.updates + updates, NEVER)
            ends.append((yield from cursor.run.reach(self._allowed(cursor, goal, wanted))))
            if cursor.run.log.updates_by(ends[-1]) >= wanted:
                goal = ends[-1]
        yield from self.to_step(max(min(goal, max(ends)), self.clock))

    def to_end(self) -> Work[None]:
        """Go on until each run has ended or repeats itself."""
        self._go_past_limits()
        stops_at_cycles = not all(c.frame.cycle or self._has_ended(c) for c in self._both)

        def end_of(cursor: Cursor[P]) -> int | None:
            if stops_at_cycles and (cycle := cursor.frame.cycle):
                return cursor.run.log.step_of(cycle.closes_at)
            return cursor.frame.step if self._has_ended(cursor) else None

        while None in (ends := list(map(end_of, self._both))):
            yield from self.to_step(self.clock + self.clock // 8 + 16)
            yield 0.0
        yield from self.to_step(max(end or 0 for end in ends))

    def to_step(self, step: int) -> Work[None]:
        stops = []
        for cursor in self._both:
            stops.append((yield from cursor.run.reach(self._allowed(cursor, step))))
        for cursor, stop in zip(self._both, stops):
            cursor.show(stop)
        self.clock = max(stops)

    def to_update(self, update: int) -> Work[None]:
        yield from self.to_step((yield from self.main.run.reach(Limits(updates=update))))

    def next_beat(self) -> Work[None]:
        if self._has_ended(self.main):
            yield from self.forward(updates=1)
        else:
            yield from self.main.next_beat()
            yield from self._follow_main()

    def back_update(self) -> None:
        if self.main.has_beats:
            self.main.back_update()
            finish(self._follow_main())
        else:
            logs = (cursor.run.log for cursor in self._both)
            finish(self.to_step(max(log.step_of(log.updates_by(self.clock - 1)) for log in logs)))

    def back_steps(self, steps: int) -> None:
        finish(self.to_step(max(self.clock - steps, 0)))

    def rewind(self) -> None:
        self._rounds = 1
        self.back_steps(self.clock)

    @property
    def is_over(self) -> bool:
        return all(cursor.is_over for cursor in self._both)

    @property
    def is_at_an_end(self) -> bool:
        return all(map(self._has_ended, self._both))

    def _follow_main(self) -> Work[None]:
        pinned, self.clock = self._both[1], self.main.frame.step
        pinned.show((yield from pinned.run.reach(self._allowed(pinned, self.clock))))

    def _allowed(self, cursor: Cursor[P], steps: int = NEVER, updates: int = NEVER) -> Limits:
        limits, rounds = cursor.run.problem.limits, self._rounds
        return Limits(min(steps, rounds * limits.steps), min(updates, rounds * limits.updates))

    def _has_ended(self, cursor: Cursor[P]) -> bool:
        frame = cursor.frame
        return cursor.is_over or self._allowed(cursor).reached(frame.step, frame.updates)

    def _go_past_limits(self) -> None:
        self._rounds += self.is_at_an_end and not self.is_over
