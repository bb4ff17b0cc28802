"""The steering view's keys and mouse."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.analysis.grading import Attempt, rounded_attempt
from perceptron_tui.data.formats.numerals import POINT
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.numbers import abridged
from perceptron_tui.render.plots.plane import Lattice, Plane
from perceptron_tui.render.views import steer
from perceptron_tui.render.views.steer import Handle, SteerState
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, InputError, count, exact, quoted
from perceptron_tui.tui.dialogs.basic import Prompt
from perceptron_tui.tui.modes.mode import Key, Mode

_RIGHT_BUTTON = 3
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class SteerMode(Mode):
    shows_beats = False
    takes_clicks = True
    _state: SteerState | None = None
    _moment: object = None  # of the run, when its weights were last taken
    _axes: object = None

    @property
    def state(self) -> SteerState | None:
        """It takes the run's weights whenever they change. `catch_up` keeps it."""
        scene, old = self.session.scene, self._state
        if self.unmet:
            return None
        if old is not None and self._moment == (scene.problem, scene.frame.updates):
            if self._axes == scene.axes:
                return old
            return replace(old, handle=None, probe=None, probing=False)
        now = rounded_attempt(scene.problem, scene.frame.state)
        if old is None or _puzzle(old.attempt.problem) != _puzzle(scene.problem):
            return SteerState(now, now)
        return replace(
            old,
            attempt=now,
            best=now if now.beats(old.best) else old.best,
            is_own=False,
            handle=None,
            carried_on=old.carried_on and old.attempt.problem is scene.problem,
        )

    def catch_up(self) -> None:
        scene, state = self.session.scene, self.state
        if state is not None:
            self._state, self._axes = state, scene.axes
            self._moment = scene.problem, scene.frame.updates
        self.hints = [] if state is None else _hints(state, scene.problem)

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        assert self.state is not None
        return steer.draw(canvas, self.session.scene, self.state)

    def status(self) -> Paragraph | None:
        state = self.state
        if state is None:
            return None
        if state.carried_on and not state.is_own:
            return super().status()
        if state.probing:
            said = "The arrows or a click move the probe, and t types its place."
        elif state.attempt.errors:
            said = "How many can you get right? Press p, and the perceptron goes on from here."
        else:
            said = "Every point is right. How wide can you make the gap?"
        return Paragraph(said, Ink.FAINT)

    def keys(self) -> list[Key]:
        if self.state is None:
            return []
        keys = [
            Key("left", partial(self._nudge, -1, 0), "slide (or drag); shift: finely", "arrows")
        ]
        for name, (across, up) in _ARROWS.items():
            keys.append(Key(name, partial(self._nudge, across, up)))
            keys.append(Key(f"shift+{name}", partial(self._slide_by, across / 4, up / 8)))
        return [
            *keys,
            Key("<", partial(self._turn, 5), "turn by 5° (or right drag); { } by 1°", "< >"),
            Key(">", partial(self._turn, -5)),
            Key("{", partial(self._turn, 1)),
            Key("}", partial(self._turn, -1)),
            Key("l", self._swap_sides, "swap the sides"),
            Key("t", self._ask, "type the weights, or the probe's place"),
            Key("tab", self._toggle_probe, "move the probe, or the boundary again"),
            Key("u", self._back_to_best, "back to the best weights so far"),
            Key("p", self._carry_on, "start the perceptron from these weights"),
        ]

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        if self.state is None or kind == "up":
            return
        plane = self._plane
        if (
            place := steer.place_at(self.area_to("steer"), self.session.scene, plane, x, y)
        ) is None:
            return
        self.session.controls.notice = None
        if self._steered.probing:
            self._steered.probe = Lattice(plane).in_cell(place)
        elif plane.dim > 1 and (button == _RIGHT_BUTTON or not plane.problem.bias):
            self._hold(self._handle.turned_to(plane, place))
        else:
            self._slide_to(place)

    @property
    def _steered(self) -> SteerState:
        assert self._state is not None
        return self._state

    @property
    def _plane(self) -> Plane:
        return steer.plane_in(self.area_to("steer"), self.session.scene)

    @property
    def _handle(self) -> Handle:
        return self._steered.handle_on(self._plane)

    # The weights

    def _try(self, weights: Floats, handle: Handle | None = None) -> None:
        if not np.isfinite(weights).all():
            raise InputError("A feature is not finite there, so the boundary cannot go there.")
        self.session.pause()
        state = self._steered
        state.attempt = Attempt(self.session.problem, weights + 0.0)
        state.handle, state.is_own = handle, True
        if state.attempt.beats(state.best):
            state.best = state.attempt

    def _hold(self, handle: Handle) -> None:
        self._try(handle.applied(self._plane, self._steered.attempt.weights), handle)

    def _nudge(self, across: int, up: int) -> None:
        state, plane = self._steered, self._plane
        if state.probing and state.probe is not None:
            view = plane.viewport
            in_view = view.shows(view.cells(state.probe))  # a zoom may have left it behind
            start = state.probe if in_view else (view.low + view.high) / 2
            place = Lattice(plane).beside(start, across, up)
            if view.shows(view.cells(place)):
                state.probe = place
        else:
            self._slide_by(across, up)

    def _slide_by(self, columns: float, rows: float) -> None:
        self._slide_to(self._handle.place + self._plane.viewport.cell * [columns, rows])

    def _slide_to(self, place: Floats) -> None:
        if not self.session.problem.bias:
            noun = self.session.problem.notation.noun
            raise InputError(f"Without a {noun} the boundary cannot slide. Turn it with < and >.")
        view = self._plane.viewport
        if view.shows(view.cells(place)):
            self._hold(replace(self._handle, place=place))

    def _turn(self, degrees: float) -> None:
        if self._plane.dim == 1:  # a number line has only two directions
            degrees = 180 if self._steered.attempt.weights.any() else 0
        self._hold(self._handle.turned(self._plane, degrees))

    def _swap_sides(self) -> None:
        handle = self._steered.handle
        self._try(-self._steered.attempt.weights, handle and replace(handle, slope=-handle.slope))

    def _back_to_best(self) -> None:
        self._try(self._steered.best.weights)

    def _carry_on(self) -> None:
        shown = self.session.problem.notation.weights(self._steered.attempt.weights)
        start = ",".join(map(exact, shown))
        self.session.pause()
        self.session.change({"init": start}, "", self._carried_on)

    def _carried_on(self) -> None:
        self.session.say("The perceptron starts from these weights. Press n, or space to play.")
        self.catch_up()
        self._steered.attempt = Attempt(self.session.problem, self.session.problem.learner.start)
        self._steered.carried_on = True

    # The probe, and typing

    def _toggle_probe(self) -> None:
        state, plane = self._steered, self._plane
        if state.probe is None:
            middle = (plane.viewport.low + plane.viewport.high) / 2
            state.probe = Lattice(plane).beside(middle, 0, 0)
        state.probing = not state.probing

    def _ask(self) -> None:
        state, problem = self._steered, self.session.problem
        if state.probing and state.probe is not None:
            axes = self.session.scene.axes[: problem.train.dim]
            title, now, use = "The probe's place", state.probe[: len(axes)], self._put_probe
            names = [problem.feature_map.inputs[j] for j in axes]
        else:
            title, use, names = "Weights", self._put_weights, problem.notation.names
            now = problem.notation.weights(state.attempt.weights)
        order = ", ".join(abridged(names, 8))

        def accept(text: str) -> None:
            use(_numbers(text, len(names), order))

        self.host.show(
            Prompt(title, accept, f"In this order: {order}.", ", ".join(map(exact, now)))
        )

    def _put_weights(self, numbers: Floats) -> None:
        self._try(self.session.problem.notation.read(numbers))

    def _put_probe(self, numbers: Floats) -> None:
        self._steered.probe = np.append(numbers, 0.0)[:2]


def _puzzle(problem: Problem) -> object:
    """All that decides how well some weights do. The best so far lasts while it does."""
    setup = problem.setup
    scaling = setup.standardize, setup.scale, setup.scale_columns
    features = scaling, setup.features, setup.add_feature, setup.no_bias
    return problem.train.fingerprint, features, setup.tie


def _hints(state: SteerState, problem: Problem) -> list[tuple[str, str]]:
    if state.probing:
        return [("arrows", "probe"), ("t", "type"), ("tab", "steer"), ("p", "learn")]
    slide = [("arrows", "slide")] if problem.bias else []
    return [*slide, ("< >", "turn"), ("t", "type"), ("tab", "probe"), ("p", "learn")]


def _numbers(text: str, wanted: int, order: str) -> Floats:
    numbers = []
    for word in re.findall(r"[^\s,;()\[\]]+", text):
        value = POINT.read(word)
        if value is None:
            raise InputError(f"{quoted(word)} is not a number. Write them like 1, -0.5, 2.")
        if value and not 1e-100 <= abs(value) <= 1e100:
            raise InputError(f"{quoted(word)} is out of range. Use 0, or 1e-100 to 1e100 in size.")
        numbers.append(value)
    if len(numbers) != wanted:
        raise InputError(f"That is {count(len(numbers), 'number')}. Give {wanted:,}: {order}.")
    return np.array(numbers)
