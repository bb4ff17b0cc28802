"""The lines above the view: the tabs, the open tab's views, and the run's main settings."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from perceptron_tui.render.cells import Canvas, Ink
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.prose.settings import main_settings, other_settings
from perceptron_tui.render.views.screen import draw_position, position
from perceptron_tui.setup.source import changed_settings
from perceptron_tui.support import shorten
from perceptron_tui.tui.controller import Controller
from perceptron_tui.tui.dialogs.choosers import CHOOSER_KEYS
from perceptron_tui.tui.modes.catalogue import TABS, VIEWS, place_of, views_of

TAB_LINE, VIEW_LINE, SETTINGS_LINE = "tabs", "views", "settings"
_FIRST_HALF, _SECOND_HALF = "main settings", "other settings"
_SPACING = 2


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


def draw_header(canvas: Canvas, lines: Sequence[str], controller: Controller) -> None:
    mode = controller.views.mode
    for y, name in enumerate(lines):
        line, end = canvas.part(y=y, height=1), 0
        for x, button in _placed(line, name, controller):
            end = line.write(x, 0, button.text, button.ink)
            if button.is_open and name == TAB_LINE:
                line.part(x - 1, width=end - x + 2).select(0)
            elif button.is_open:
                line.underline((0, slice(x, end)))
            else:
                line.write(x, 0, button.key, Ink.ACCENT)
        if name == VIEW_LINE and mode.follows_the_run:
            draw_position(line.part(end + 2, width=line.width - end - 3), mode.session.scene)
        if name == SETTINGS_LINE and not mode.follows_the_run:
            mode.draw_header(line)


def action_at(line: Canvas, name: str, controller: Controller, x: int) -> Callable[[], None] | None:
    for start, button in _placed(line, name, controller):
        if start - 1 <= x <= start + line.measure(button.text):
            return button.action
    return None


def _placed(line: Canvas, name: str, controller: Controller) -> list[tuple[int, Button]]:
    """Each button with its column. Of the ways to write the line, the first that fits is used."""
    room, mode = line.width, controller.views.mode
    if name == VIEW_LINE and mode.follows_the_run:
        room -= line.measure(" · ".join(position(mode.session.scene))) + _SPACING + 1
    return mode.session.scene.cached(
        f"header {name}",
        (mode, room, line.theme),
        lambda: _first_that_fits(line, room, _WAYS[name](controller)),
    )


def _first_that_fits(line: Canvas, room: int, ways: list[list[Button]]) -> list[tuple[int, Button]]:
    for buttons in ways:
        placed, x = [], 1
        for button in buttons:
            placed.append((x, button))
            x += line.measure(button.text) + _SPACING
        if x - _SPACING <= room:
            break
    return placed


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


def settings_lines(canvas: Canvas, controller: Controller) -> list[str]:
    """They take a second line if they need one, so that none is out of sight."""

    def fits() -> bool:
        return any(_width(canvas, way) <= canvas.width for way in _settings(controller)[:3])

    mode = controller.views.mode
    is_one_line = canvas.height < 22 or mode.session.scene.cached(
        "one line", (mode, canvas.width, canvas.theme), fits
    )
    return [SETTINGS_LINE] if is_one_line else [_FIRST_HALF, _SECOND_HALF]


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
    TAB_LINE: _tabs,
    VIEW_LINE: _views,
    SETTINGS_LINE: _settings,
    _FIRST_HALF: partial(_settings, part=slice(1 + len(CHOOSER_KEYS))),
    _SECOND_HALF: partial(_settings, part=slice(1 + len(CHOOSER_KEYS), None)),
}
