"""Paints the whole screen: header, view, caption, any lesson, and the keys."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.views.beats import draw_beat, has_beat
from perceptron_tui.render.views.main import draw_unmet
from perceptron_tui.render.views.screen import (
    MIN_HEIGHT,
    MIN_WIDTH,
    Hints,
    draw_caption,
    draw_hints,
    too_small,
)
from perceptron_tui.tui.controller import Controller
from perceptron_tui.tui.header import (
    SETTINGS_LINE,
    TAB_LINE,
    VIEW_LINE,
    action_at,
    draw_header,
    settings_lines,
)
from perceptron_tui.tui.keys import RUN_HINTS
from perceptron_tui.tui.modes.mode import Mode
from perceptron_tui.tui.plot_keys import plot_hints

_ALWAYS = [("/", "search"), ("?", "help"), ("q", "quit")]
_LESSON_CAPTION_LINES = 4
_FULL_SCREEN_CAPTION_LINES = 2
_BRIEF_CAPTION_LINES = 3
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


def _header_lines(canvas: Canvas, controller: Controller) -> list[str]:
    if controller.views.mode.is_full_screen:
        return [VIEW_LINE]
    if controller.lesson_player is not None and canvas.height < 30:
        return [VIEW_LINE, SETTINGS_LINE]
    return [TAB_LINE, VIEW_LINE, *settings_lines(canvas, controller)]


def _arrange(canvas: Canvas, controller: Controller) -> ScreenParts:
    mode, lesson_player = controller.views.mode, controller.lesson_player
    header, rest = canvas.above(len(_header_lines(canvas, controller)))
    body, footer = rest.above(rest.height - 1)
    lesson, shows_status, lines = None, True, mode.caption_lines
    if _is_brief(canvas, controller) and not has_beat(mode.session.scene):
        lines = _BRIEF_CAPTION_LINES
    elif canvas.height < 22 or (header.height > 3 and canvas.height < 30 and lines > 5):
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
            spare = body.height > 15  # a line for the headings of the working of a mistake
            lines = min(lines, _LESSON_CAPTION_LINES + spare, body.height - view_lines)
            lines = max(lines, 1 if mode.session.controls.notice else 0)

    view, caption = body.above(body.height - lines)
    return ScreenParts(header, view, caption, lesson, footer, shows_status)


def _is_brief(canvas: Canvas, controller: Controller) -> bool:
    """A lesson's page may point to any of the text."""
    mode = controller.views.mode
    is_small = canvas.height < 30 and controller.lesson_player is None
    return mode.view.is_brief and is_small and not mode.unmet


def _has_room(canvas: Canvas) -> bool:
    return canvas.width >= MIN_WIDTH and canvas.height >= MIN_HEIGHT


def view_area(canvas: Canvas, controller: Controller) -> Canvas | None:
    """The part of the canvas that `paint` gives to the view."""
    return _arrange(canvas, controller).view if _has_room(canvas) else None


def clicked(canvas: Canvas, controller: Controller, x: int, y: int) -> Callable[[], None] | None:
    """What a click on this cell of the header does."""
    lines = _header_lines(canvas, controller)
    is_held = controller.lesson_player is not None and controller.lesson_player.holds_the_keys
    if y >= len(lines) or is_held or not _has_room(canvas):
        return None
    return action_at(canvas.part(y=y, height=1), lines[y], controller, x)


def _hints(controller: Controller) -> tuple[Hints, Hints]:
    """Those that are shown if there is room, and those that are always shown."""
    mode = controller.views.mode
    own = [*plot_hints(mode), *([("tab", "example")] if mode.unmet else mode.hints)]
    own += [("i", "explain")] * mode.view.is_brief
    taken = mode.taken_keys
    common = [hint for hint in RUN_HINTS if mode.follows_the_run and hint[0] not in taken]
    if (player := controller.lesson_player) is not None:
        back = "back to the page" if controller.lessons.is_off_the_page else "leave"
        return [*player.progress.hints(), *own, *common], [("esc", back), ("?", "help")]
    is_home = controller.views.name == "main"
    return [*own, *common], _ALWAYS if is_home else [("esc", "main"), *_ALWAYS[:2]]


def paint(canvas: Canvas, controller: Controller) -> None:
    if too_small(canvas):
        return
    mode, layout = controller.views.mode, _arrange(canvas, controller)
    draw_header(layout.header, _header_lines(canvas, controller), controller)
    if controller.lesson_player is not None and layout.lesson is not None:
        controller.lesson_player.draw(layout.lesson)
    draw_hints(layout.footer, *_hints(controller))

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
    if _is_brief(canvas, controller):
        caption = caption[:1]
        if status and not mode.session.controls.notice:  # its first sentence is the state
            status = Paragraph(re.split(r"(?<=\.) (?=[A-Z])", status.text)[0], Ink.FAINT)
    if mode.is_full_screen:
        caption = [paragraph._replace(optional=True) for paragraph in caption[:1]]
    scene = mode.session.scene
    if mode.shows_beats and has_beat(scene) and scene.controls.notice is None:
        draw_beat(layout.caption, scene)
    else:
        draw_caption(layout.caption, caption, status)
