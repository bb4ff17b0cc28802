"""The keys that zoom and pan the plot of the points, and enlarge a panel."""

from functools import partial

from perceptron_tui.core import Need
from perceptron_tui.render.plots.viewport import Zoom
from perceptron_tui.render.views.screen import Hints
from perceptron_tui.support import InputError
from perceptron_tui.tui.modes.mode import Key, Mode


def plot_keys(mode: Mode) -> list[Key]:
    zoom, pan = partial(_zoom, mode), partial(_pan, mode)
    return [
        Key(("I",), partial(zoom, 2), "zoom the points in, out", "I O", "zoom in on the points"),
        Key(("O",), partial(zoom, 0.5), alone="zoom out from the points"),
        Key(
            ("H", "shift+left"),
            partial(pan, -1, 0),
            "pan (also shift+arrows)",
            "H J K L",
            "pan left",
        ),
        Key(("J", "shift+down"), partial(pan, 0, -1), alone="pan down"),
        Key(("K", "shift+up"), partial(pan, 0, 1), alone="pan up"),
        Key(("L", "shift+right"), partial(pan, 1, 0), alone="pan right"),
        Key(("A",), partial(_show_all, mode), "reset the zoom and pan"),
    ]


def panel_keys(mode: Mode) -> list[Key]:
    return [
        Key(
            ("F",),
            partial(_toggle_full_screen, mode),
            "full screen; next panel",
            "F N",
            "give a panel the full screen",
        ),
        Key(("N",), partial(_enlarge_next, mode), alone="give the next panel the full screen"),
    ]


def plot_hints(mode: Mode) -> Hints:
    """The ways back, while there is something to undo."""
    hints = [("F", "back"), ("N", "next panel")] if mode.is_full_screen else []
    if not mode.session.controls.zoom.is_home and _why_no_zoom(mode) is None:
        hints += [("A", "all points"), ("HJKL", "pan")]
    return hints


def _why_no_zoom(mode: Mode) -> str | None:
    scene = mode.session.scene
    if not mode.follows_the_run or not mode.can_zoom:
        return "This key does not move this view. Press esc for the main view."
    if not scene.problem.has(Need.DENSE):
        return scene.problem.why_not("A plot to zoom and pan", Need.DENSE)
    if scene.shows_images:
        return "Only a plot of the points can zoom and pan. Press x to choose its axes."
    return None


def _current_zoom(mode: Mode) -> Zoom:
    if reason := _why_no_zoom(mode):
        raise InputError(reason)
    return mode.session.controls.zoom


def _zoom(mode: Mode, by: float) -> None:
    now = _current_zoom(mode)
    if now.magnified(by) == now:
        raise InputError(f"It zooms no further {'in' if by > 1 else 'out'}. Press A to reset it.")
    mode.session.controls.zoom = now.magnified(by)


def _pan(mode: Mode, across: int, up: int) -> None:
    now = _current_zoom(mode)
    if up and mode.session.problem.train.dim == 1 and not mode.session.scene.looks_along_w:
        raise InputError("A number line pans only sideways. Press H or L.")
    mode.session.controls.zoom = now.panned(across, up)


def _show_all(mode: Mode) -> None:
    mode.session.controls.zoom = Zoom()


def _toggle_full_screen(mode: Mode) -> None:
    mode.session.controls.enlarged_panel = None if mode.is_full_screen else 0


def _enlarge_next(mode: Mode) -> None:
    controls = mode.session.controls
    controls.enlarged_panel = (controls.enlarged_panel or 0) + 1
