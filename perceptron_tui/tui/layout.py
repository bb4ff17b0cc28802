"""Paints the whole screen: header, view, caption, any lesson, and the keys."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.prose.settings import main_settings, other_settings
from perceptron_tui.render.views.beats import draw_beat, has_beat
from perceptron_tui.render.views.main import draw_unmet
from perceptron_tui.render.views.screen import (
    MIN_HEIGHT,
    MIN_WIDTH,
    Hints,
    draw_caption,
    draw_hints,
    draw_position,
    position,
    too_small,
)
from perceptron_tui.setup.source import changed_settings
from perceptron_tui.support import shorten
from perceptron_tui.tui.controller import Controller
from perceptron_tui.tui.dialogs.choosers import CHOOSER_KEYS
from perceptron_tui.tui.keys import RUN_HINTS, plot_hints
from perceptron_tui.tui.modes.catalogue import TABS, VIEWS, place_of, views_of
from perceptron_tui.tui.modes.mode import Mode

_ALWAYS = [("/", "search"), ("?", "help"), ("q", "quit")]
_TAB_LINE, _VIEW_LINE, _SETTINGS_LINE = "tabs", "views", "settings"
_FIRST_HALF, _SECOND_HALF = "main settings", "other settings"
_SPACING = 2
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
        return [_VIEW_LINE]
    if controller.lesson_player is not None and canvas.height < 30:
        return [_VIEW_LINE, _SETTINGS_LINE]
    return [_TAB_LINE, _VIEW_LINE, *_settings_lines(canvas, controller)]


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
    for start, button in _placed(canvas.part(y=y, height=1), lines[y], controller):
        if start - 1 <= x <= start + canvas.measure(button.text):
            return button.action
    return None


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
    _draw_header(layout.header, _header_lines(canvas, controller), controller)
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


# The header: the tabs, the open tab's views, and the run's main settings


@dataclass(frozen=True)
class Button:
    key: str
    label: str
    action: Callable[[], None]
    ink: Ink = Ink.TEXT
    is_open: bool = False

    @property
    def text(self) -> str:
        return f"{self.key} {self.label}".strip()


def _draw_header(canvas: Canvas, lines: Sequence[str], controller: Controller) -> None:
    mode = controller.views.mode
    for y, name in enumerate(lines):
        line, end = canvas.part(y=y, height=1), 0
        for x, button in _placed(line, name, controller):
            end = line.write(x, 0, button.text, button.ink)
            if button.is_open and name == _TAB_LINE:
                line.part(x - 1, width=end - x + 2).select(0)
            elif button.is_open:
                line.underline((0, slice(x, end)))
            else:
                line.write(x, 0, button.key, Ink.ACCENT)
        if name == _VIEW_LINE and mode.follows_the_run:
            draw_position(line.part(end + 2, width=line.width - end - 3), mode.session.scene)
        if name == _SETTINGS_LINE and not mode.follows_the_run:
            mode.draw_header(line)


def _placed(line: Canvas, name: str, controller: Controller) -> list[tuple[int, Button]]:
    """Each button with its column. Of the ways to write the line, the first that fits is used."""
    room, mode = line.width, controller.views.mode
    if name == _VIEW_LINE and mode.follows_the_run:
        room -= line.measure(" · ".join(position(mode.session.scene))) + _SPACING + 1
    return mode.session.scene.cached(
        f"header {name}",
        (mode, room, line.theme),
        lambda: _first_that_fits(line, room, _WAYS[name](controller)),
    )


def _first_that_fits(line: Canvas, room: int, ways: list[list[Button]]) -> list[tuple[int, Button]]:
    buttons = next((way for way in ways if _width(line, way) <= room), ways[-1])
    widths = (line.measure(button.text) + _SPACING for button in buttons)
    return list(zip(accumulate(widths, initial=1), buttons))


def _tabs(controller: Controller) -> list[list[Button]]:
    views = controller.views
    open_tab, _ = place_of(views.name)
    tabs = [
        Button(str(tab), title, partial(views.open_tab, tab), is_open=tab == open_tab)
        for tab, title in enumerate(TABS, 1)
    ]
    return [tabs, [replace(tab, label=tab.label.split()[0]) for tab in tabs]]


def _views(controller: Controller) -> list[list[Button]]:
    views = controller.views
    tab, place = place_of(views.name)
    names = views_of(tab)
    if len(names) == 1:
        return [[]]
    buttons = [
        Button("", VIEWS[name].title, partial(views.switch, name), Ink.FAINT) for name in names
    ]
    buttons[place - 1] = replace(buttons[place - 1], ink=Ink.STRONG, is_open=True)
    onward = Button(str(tab), "next view", partial(views.open_tab, tab), Ink.FAINT)
    return [[*buttons, onward], [*buttons, replace(onward, label="next")], buttons]


def _settings_lines(canvas: Canvas, controller: Controller) -> list[str]:
    """They take a second line if they need one, so that none is out of sight."""

    def fits() -> bool:
        return any(_width(canvas, way) <= canvas.width for way in _settings(controller)[:3])

    mode = controller.views.mode
    is_one_line = canvas.height < 22 or mode.session.scene.cached(
        "one line", (mode, canvas.width, canvas.theme), fits
    )
    return [_SETTINGS_LINE] if is_one_line else [_FIRST_HALF, _SECOND_HALF]


def _width(line: Canvas, buttons: list[Button]) -> int:
    return 1 + sum(line.measure(button.text) + _SPACING for button in buttons) - _SPACING


def _settings(controller: Controller, part: slice = slice(None)) -> list[list[Button]]:
    mode = controller.views.mode
    if not mode.follows_the_run:
        return [[]]
    problem = mode.session.problem
    actions = {entry.keys[0]: entry.action for entry in controller.common_keys()}
    taken = mode.taken_keys
    settings, others = main_settings(problem), other_settings(problem)

    def button(key: str, label: str, ink: Ink) -> Button:
        return Button("" if key in taken else key, label, actions[key], ink)

    def way(name: str, brevity: int, rest: str) -> list[Button]:
        buttons = [button("d", name, Ink.STRONG)]
        buttons += (
            button(key, setting.wordings[: brevity + 1][-1], _ink(setting.is_usual))
            for key, setting in zip(CHOOSER_KEYS, settings)
        )
        if share := problem.setup.test_fraction:
            buttons.append(
                button("%", f"{'test' if brevity else 'held out:'} {percent(share)}", Ink.SECOND)
            )
        can_reset = bool(changed_settings(problem))
        if rest or not (brevity and can_reset):
            buttons.append(button("o", rest or "more", _ink(not rest)))
        return (buttons + [button("X", "reset", Ink.FAINT)] * can_reset)[part]

    name, listed = os.path.basename(problem.train.name), ", ".join(others)
    ways = [
        way(f"data: {name}", 0, listed),
        way(name, 0, listed),
        way(shorten(name, 24), 1, listed),
    ]
    for shown in range(len(others) - 1, 0, -1):
        ways.append(way(shorten(name, 16), 1, f"{', '.join(others[:shown])}, …"))
    counted = f"{len(others)} more" if others else ""
    ways += [way(shorten(name, length), 1, counted) for length in (16, 10)]
    return [*ways, [replace(one, key="") for one in ways[-1]]]


def _ink(is_usual: bool) -> Ink:
    return Ink.FAINT if is_usual else Ink.SECOND


_WAYS: dict[str, Callable[[Controller], list[list[Button]]]] = {
    _TAB_LINE: _tabs,
    _VIEW_LINE: _views,
    _SETTINGS_LINE: _settings,
    _FIRST_HALF: partial(_settings, part=slice(1 + len(CHOOSER_KEYS))),
    _SECOND_HALF: partial(_settings, part=slice(1 + len(CHOOSER_KEYS), None)),
}
