"""The keys of every view that follows the run. One table serves the keyboard and the help page."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.core.training import MAX_UPDATES
from perceptron_tui.render.plots.plane import axis_name
from perceptron_tui.render.plots.viewport import Zoom
from perceptron_tui.render.prose.settings import with_keys
from perceptron_tui.render.views.screen import Hints
from perceptron_tui.setup import values
from perceptron_tui.setup.arguments import command_for, comparing_command
from perceptron_tui.setup.options import parsed
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import InputError, count, shorten
from perceptron_tui.support.shell import in_ascii
from perceptron_tui.tui.dialogs.basic import Menu, MenuLine, Prompt, TextDialog
from perceptron_tui.tui.dialogs.settings import Settings
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes.mode import Key, Mode, pair
from perceptron_tui.tui.saving import offer_saving

RUN_HINTS = [
    ("m", "mistake"),
    ("n", "next"),
    ("b", "back"),
    ("space", "play"),
    ("r", "run"),
    ("P", "pin"),
    ("w", "save"),
    ("0", "rewind"),
    ("+ -", "speed"),
    ("v", "views"),
    ("f", "x1·x2"),
    ("s", "sample"),
    ("[ ]", "gap"),
]
_OPTIONS = "options: learning rate, order, tie, rule, features, kernel, limits"


def run_keys(host: Host) -> list[Key]:
    session = host.session
    cursor, n = session.cursor, len(session.problem)
    has_rule_file = not isinstance(session.problem.setup.rule, str)
    go, back, if_dense = session.move, session.step_back, partial(_if_dense, host)
    return [
        Key("n right", lambda: go(cursor.forward(updates=1)), "next update", "n →"),
        Key("b left", lambda: back(cursor.back_update), "previous update", "b ←"),
        Key(".", lambda: go(cursor.forward(steps=1)), "one step on, back", ". ,", "one step on"),
        Key(",", lambda: back(partial(cursor.back_steps, 1)), alone="one step back"),
        Key("e", lambda: go(cursor.forward(steps=n)), "one epoch on, back", "e E", "one epoch on"),
        Key("E", lambda: back(partial(cursor.back_steps, n)), alone="one epoch back"),
        Key("space", session.play_or_pause, "play or pause"),
        Key("+ =", partial(session.change_speed, 1), "faster, slower", "+ -", "play faster"),
        Key("-", partial(session.change_speed, -1), alone="play slower"),
        Key("r end", lambda: go(cursor.to_end(), runs_on=True), "run to the end", "r"),
        Key("0 home", lambda: back(cursor.rewind), "rewind"),
        Key("g", partial(_ask_update, host), "go to any update"),
        Key("f", partial(if_dense, "The feature x1·x2", session.toggle_product), "x1·x2 on or off"),
        Key("z", partial(if_dense, "Standardising", session.toggle_scaling), "standardise, or not"),
        Key("s", session.new_sample, "a new sample"),
        *pair(
            "[ ]", session.change_gap, "narrow, widen the gap", "narrow the gap", "widen the gap"
        ),
        Key("o", lambda: host.show(Settings()), "options: order, tie, rate…", alone=_OPTIONS),
        Key("x", partial(_choose_axes, host), "choose the axes"),
        Key("a", partial(_next_chart_unit, host), "charts by step, update…"),
        Key("*", partial(_toggle_separator, host), "show the best separator"),
        Key("h", partial(_toggle_verdict, host), "hide or reveal the verdict"),
        Key("w", partial(offer_saving, host), "save a run, trace, figure"),
        *([Key("R", session.reload_rule, "reload your rule's file")] if has_rule_file else []),
        Key("c", partial(show_command, host), "the command for this setup"),
    ]


def _if_dense(host: Host, subject: str, action: Callable[[], None]) -> None:
    """One stray key must not write out every zero of sparse points. The options form still can."""
    host.session.problem.require(subject, Need.DENSE)
    action()


def _ask_update(host: Host) -> None:
    session = host.session

    def accept(text: str) -> None:
        update = parsed(values.whole(0, MAX_UPDATES), text.replace(",", ""), "This")
        session.move(session.cursor.to_update(update))

    host.show(
        Prompt("Go to which update?", accept, "0 is the start. A run that ends sooner stops there.")
    )


def _choose_axes(host: Host) -> None:
    problem, controls = host.session.problem, host.session.controls
    problem.require("A plot with axes", Need.DENSE)
    names = [axis_name(problem, j) for j in range(problem.train.dim)]

    def use(across: int, up: int) -> None:
        controls.axes, controls.along_w, controls.images = (across, up), False, False
        controls.zoom = Zoom()

    def along_w() -> None:
        problem.require("The view along w", Need.TWO_CLASSES | Need.LINEAR)
        controls.along_w, controls.images = True, False

    def images() -> None:
        controls.images = True

    def ask_up(across: int) -> None:
        entries = [(name, partial(use, across, j)) for j, name in enumerate(names) if j != across]
        if len(entries) > 1:
            host.show(Menu("And up the side?", entries))
        else:
            use(across, 1 - across)

    entries: list[MenuLine] = [
        ("The view along w: distance from the boundary, against the main spread", along_w),
        *((name, partial(ask_up, j)) for j, name in enumerate(names)),
    ]
    if problem.image is not None and problem.has(Need.WEIGHTS):
        entries.insert(0, ("No axes: the weights as pictures", images))
    host.show(Menu("What goes across?", entries))


def _toggle_separator(host: Host) -> None:
    controls = host.session.controls
    host.session.problem.require("Drawing the separator", Need.DENSE)
    if controls.hide_verdict:
        raise InputError("That would give the verdict away. Press h to reveal it first.")
    if not controls.show_separator and host.session.scene.findings.separable is False:
        raise InputError("These data have no separator. Press 3 twice to see why.")
    controls.show_separator = not controls.show_separator
    if controls.show_separator and host.session.scene.shows_images:
        host.session.say("Press 3 twice to see the best separator as pictures.")


def _next_chart_unit(host: Host) -> None:
    controls = host.session.controls
    following = {"step": "update", "update": "epoch", "epoch": "step"}
    controls.chart_unit = following[controls.chart_unit]


def _toggle_verdict(host: Host) -> None:
    controls = host.session.controls
    if controls.held_back:
        controls.hold_back(None)
    else:
        controls.hide_verdict = not controls.hide_verdict


def show_notes(host: Host, explanation: Sequence[str] = ()) -> None:
    problem = host.session.problem
    train = problem.train
    inputs = ", ".join(axis_name(problem, j) for j in range(min(train.dim, 100)))
    if train.dim > 100:
        inputs += ", …"
    facts = [
        f"{count(len(train), 'row')} in use, {_class_sizes(problem)}.",
        f"{count(train.dim, 'input')}: {inputs}.",
        *map(with_keys, problem.notes),
    ]
    if problem.source.table:
        facts.append('Press d, then "Label and columns", to change these.')
    host.show(TextDialog(train.name, "\n".join([*explanation, *facts])))


def _class_sizes(problem: Problem) -> str:
    train = problem.train
    if train.positives is not None:
        return f"{train.positives:,} of them +1"
    sizes = np.bincount(train.labels.astype(int), minlength=len(train.classes))
    each = (f"{shorten(name)} ({count(size, 'row')})" for name, size in zip(train.classes, sizes))
    return f"in {len(sizes)} classes: {', '.join(each)}"


def show_command(host: Host) -> None:
    problem, pinned = host.session.problem, host.session.scene.pinned
    both = pinned and comparing_command(pinned.problem, problem)
    command = both or command_for(problem)
    if command is None:
        raise InputError(
            "No command repeats piped or edited data. Press w to save the run instead."
        )
    if host.cell_theme.ascii:
        command = in_ascii(command)
    host.copy_to_clipboard(command)
    if host.in_multiplexer:
        copied = "tmux and screen usually block copying. Hold shift and select it instead.\n"
    else:
        copied = "Copied, if your terminal allows it. "
    note = copied if both else f"{copied}Put run before the data for a summary."
    host.show(TextDialog("The command that repeats this setup", f"{command}\n\n{note}"))


# Zooming and panning the plot of the points, and enlarging a panel


def plot_keys(mode: Mode) -> list[Key]:
    zoom, pan = partial(_zoom, mode), partial(_pan, mode)
    return [
        Key("I", partial(zoom, 2), "zoom the points in, out", "I O", "zoom in on the points"),
        Key("O", partial(zoom, 0.5), alone="zoom out from the points"),
        Key("H shift+left", partial(pan, -1, 0), "pan (also shift+arrows)", "H J K L", "pan left"),
        Key("J shift+down", partial(pan, 0, -1), alone="pan down"),
        Key("K shift+up", partial(pan, 0, 1), alone="pan up"),
        Key("L shift+right", partial(pan, 1, 0), alone="pan right"),
        Key("A", partial(_show_all, mode), "reset the zoom and pan"),
    ]


def panel_keys(mode: Mode) -> list[Key]:
    return [
        Key(
            "F",
            partial(_toggle_full_screen, mode),
            "full screen; next panel",
            "F N",
            "give a panel the full screen",
        ),
        Key("N", partial(_enlarge_next, mode), alone="give the next panel the full screen"),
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
