"""A view together with its own keys and mouse handling."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.prose.sentences import next_keys, remedy_sentence, state_sentence
from perceptron_tui.render.views.screen import Hints
from perceptron_tui.render.views.view import Draw
from perceptron_tui.support import InputError
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.session import Session

_LABELS = {"up": "↑", "down": "↓", "pageup": "pgup", "pagedown": "pgdn"}


@dataclass(frozen=True)
class Key:
    names: str  # of the keys that do it, with spaces between
    action: Callable[[], None]
    about: str = ""  # for the help page; keys that pair with the one before have none
    label: str = ""  # how the help page writes the keys, if not as they are
    alone: str = ""  # for the search: what this key does, if `about` is missing or covers a pair
    is_searched: bool = True

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.names.split())


def pair(names: str, step: Callable[[int], None], about: str, back: str, on: str) -> list[Key]:
    """Two keys that share a line of the help page. The first steps by -1, and the second by 1."""
    first, second = names.split()
    label = " ".join(_LABELS.get(key, key) for key in (first, second))
    return [
        Key(first, partial(step, -1), about, label, alone=back),
        Key(second, partial(step, 1), alone=on),
    ]


class Mode:
    hints: Hints = ()
    follows_the_run = True
    shows_beats = True  # after m, the working of the mistake takes the place of the caption
    takes_clicks = False
    can_zoom = True  # its points are drawn on the scene's plane
    caption_lines = 6

    def __init__(self, host: Host, view: "View") -> None:
        self.host, self.view = host, view

    @property
    def unmet(self) -> str | None:
        """Why this run cannot have this view. The mode then neither draws nor takes clicks."""
        return self.session.problem.why_not("This view", self.view.needs)

    @property
    def session(self) -> Session:
        return self.host.session

    @property
    def is_full_screen(self) -> bool:
        return self.session.controls.enlarged_panel is not None

    def keys(self) -> list[Key]:
        return []

    @property
    def taken_keys(self) -> set[str]:
        """The keys to which this view gives a meaning of its own."""
        entries = self.keys()
        return {key for entry in entries for key in entry.keys}

    def area_to(self, verb: str) -> Canvas:
        """The view's part of the screen, for an action that cannot do without it."""
        if (area := self.host.view_area()) is None:
            raise InputError(f"The terminal is too small to {verb} in. Enlarge it.")
        return area

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        """Gives the caption. Like all drawing, it changes no state."""
        assert self.view.draw is not None
        return self.view.draw(canvas, self.session.scene)

    def draw_header(self, line: Canvas) -> None:
        """A view that does not follow the run may write here, in place of the run's settings."""

    def status(self) -> Paragraph | None:
        """What the run's state means, and what to press next."""
        scene, frame = self.session.scene, self.session.scene.frame
        findings = None if scene.controls.hide_verdict else scene.findings
        advice = next_keys(frame)
        if findings is not None and not scene.controls.held_back:
            advice = remedy_sentence(findings, interactive=True) or advice
        if scene.controls.activity:
            advice = "Press space to pause."
        elif scene.pinned is not None:
            onward = "0 to replay" if self.session.cursor.is_at_an_end else "r to run both"
            return Paragraph(f"Press {onward}, or P to let the pinned run go.")
        if scene.history.is_deferred and frame.status == "paused" and frame.cycle is None:
            return Paragraph(advice, Ink.TEXT)  # the sentence would wait for a count of the errors
        return Paragraph(f"{state_sentence(frame, findings)} {advice}", Ink.TEXT)

    def catch_up(self) -> None:
        """Bring the mode's own state into line with the session, before a key, click or frame."""

    def keep_current(self) -> None:
        """Start any background work that the view is waiting for."""

    def leave(self) -> None:
        """Another view is about to be shown."""

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        """`kind` is down, drag or up."""


@dataclass(frozen=True)
class View:
    key: str
    title: str
    about: str
    draw: Draw | None = None  # None if the mode draws from state of its own
    mode: type[Mode] = Mode  # a subclass, if the view has keys or background work
    needs: Need = Need.NOTHING
    is_brief: bool = False  # only its first paragraph is shown, and the others are under i
    example: str = "blobs"  # data that suit it
