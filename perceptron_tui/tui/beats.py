"""The m key: stop at a mistake, then make its update and swing the boundary to its new place."""

from time import monotonic

from perceptron_tui.simulation.frame import Frame
from perceptron_tui.tui.host import Host

SWING_SECONDS = 0.35
_HELD_SECONDS = 0.1  # a key that comes again sooner than this is being held down


class Beats:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._pressed_at = 0.0
        self._swinging: Frame | None = None

    def press(self) -> None:
        host, session, now = self._host, self._host.session, monotonic()
        is_held, self._pressed_at = now - self._pressed_at < _HELD_SECONDS, now
        session.move(session.cursor.next_beat())
        may_swing = host.has_clock and not (is_held or host.is_link_slow)
        swings = may_swing and session.cursor.is_after_second_beat
        self._swinging = session.scene.frame if swings else None

    def keep_current(self) -> None:
        """The swing follows the clock, and any other move ends it."""
        session, share = self._host.session, 1.0
        if self._swinging is session.scene.frame:
            share = min((monotonic() - self._pressed_at) / SWING_SECONDS, 1.0)
        session.controls.swing = share
        if share < 1:
            self._host.request_frame()
