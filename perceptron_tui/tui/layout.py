"""Paints the whole screen: header, view, caption, any lesson, and the keys."""

from dataclasses import dataclass

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.views.main import draw_unmet
from perceptron_tui.render.views.screen import (
    MIN_HEIGHT,
    MIN_WIDTH,
    draw_caption,
    draw_hints,
    too_small,
)
from perceptron_tui.tui.keys import RUN_HINTS
from perceptron_tui.tui.lessons.player import LessonPlayer
from perceptron_tui.tui.modes.mode import Mode
from perceptron_tui.tui.modes.simple import MainMode
from perceptron_tui.tui.plot_keys import plot_hints

_ALWAYS = [("v", "views"), ("?", "help"), ("q", "quit")]
_LESSON_CAPTION_LINES = 4
_FULL_SCREEN_CAPTION_LINES = 2
_SMALLEST_VIEW = 8  # lines
NO_ROOM = "No room for the simulator."


@dataclass(frozen=True)
class ScreenParts:
    header: Canvas
    view: Canvas | None  # None if a lesson's page leaves no room
    caption: Canvas
    lesson: Canvas | None
    footer: Canvas
    shows_status: bool = True


def _arrange(canvas: Canvas, mode: Mode, lesson_player: LessonPlayer | None) -> ScreenParts:
    header, rest = canvas.above(1)
    body, footer = rest.above(rest.height - 1)
    lesson, shows_status, lines = None, True, mode.caption_lines
    if canvas.width >= 110 or canvas.height < 22:
        lines -= 1
    if mode.is_full_screen:
        lines = _FULL_SCREEN_CAPTION_LINES

    if lesson_player is not None:
        body, lesson = body.above(body.height - lesson_player.height(body))
        if body.height < _SMALLEST_VIEW:
            return ScreenParts(header, None, body, lesson, footer)
        if body.height < 26:  # the page explains the state, and the picture needs the room
            shows_status = False
            view_lines = 10 if mode.follows_the_run else 14
            lines = min(lines, _LESSON_CAPTION_LINES, body.height - view_lines)
            lines = max(lines, 1 if mode.session.controls.notice else 0)

    view, caption = body.above(body.height - lines)
    return ScreenParts(header, view, caption, lesson, footer, shows_status)


def view_area(canvas: Canvas, mode: Mode, lesson_player: LessonPlayer | None) -> Canvas | None:
    """The part of the canvas that `paint` gives to the view."""
    if canvas.width < MIN_WIDTH or canvas.height < MIN_HEIGHT:
        return None
    return _arrange(canvas, mode, lesson_player).view


def paint(canvas: Canvas, mode: Mode, lesson_player: LessonPlayer | None) -> None:
    if too_small(canvas):
        return
    layout = _arrange(canvas, mode, lesson_player)
    mode.draw_header(layout.header)
    hints = [
        *plot_hints(mode),
        *([] if mode.unmet else mode.hints),
        *(RUN_HINTS if mode.follows_the_run else []),
    ]
    always = _ALWAYS if isinstance(mode, MainMode) else [("esc", "main"), *_ALWAYS[:2]]
    if lesson_player is not None and layout.lesson is not None:
        lesson_player.draw(layout.lesson)
        hints = [*lesson_player.progress.hints(), *hints]
        always = [("esc", "leave"), ("?", "help")]
    draw_hints(layout.footer, hints, always)

    if layout.view is None:
        draw_caption(layout.caption, [], Paragraph(f"{NO_ROOM} Enlarge the terminal.", Ink.FAINT))
        return
    status = mode.session.controls.notice
    if status is None and layout.shows_status:
        status = Mode.status(mode) if mode.unmet else mode.status()
    if why := mode.unmet:
        caption = draw_unmet(layout.view, mode.session.scene, mode.view.title, why)
    else:
        caption = mode.draw(layout.view)
    if mode.is_full_screen:
        caption = [paragraph._replace(optional=True) for paragraph in caption[:1]]
    draw_caption(layout.caption, caption, status)
