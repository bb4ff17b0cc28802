"""The editor's keys and mouse."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.editor import as_text, read_points
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.plots.plane import Lattice, Plane, project
from perceptron_tui.render.prose.sentences import state_sentence
from perceptron_tui.render.views import editor
from perceptron_tui.render.views.editor import EditorState
from perceptron_tui.support import Bools, Floats, InputError, count
from perceptron_tui.tui.dialogs.points import PointsDialog
from perceptron_tui.tui.modes.mode import Key, Mode
from perceptron_tui.tui.saving import save_points

_MIDDLE_BUTTON, _RIGHT_BUTTON = 2, 3


class EditorMode(Mode):
    shows_beats = False
    hints = [("k", "keep learning"), ("t", "type"), ("w", "save")]
    caption_lines = 5
    takes_clicks = True
    can_zoom = False  # it has a window of its own
    _state: EditorState | None = None
    _state_is_for: object = None
    _noted: object = None  # the findings whose bound is the last on the chart
    _dragged = False  # whether the point in hand has moved yet
    _keeps_learning = False
    _label = 1.0  # of the last point added, which a click repeats
    _typed: tuple[Dataset, ...] = ()  # undoing one of these changes the whole picture

    @property
    def _subject(self) -> object:
        return self.session.editor, self.session.scene.axes

    @property
    def state(self) -> EditorState:
        """Other data or other axes get a new one, which `catch_up` keeps."""
        if self._state is None or self._state_is_for != self._subject:
            return EditorState.over(self.session.scene)
        return self._state

    def catch_up(self) -> None:
        if not self.unmet:
            self._state, self._state_is_for = self.state, self._subject

    def keep_current(self) -> None:
        findings = self.session.scene.findings
        has_bound = findings.problem.has(Need.BOUND)
        if has_bound and findings.verdict is not None and self._noted is not findings:
            self._noted = findings
            self.state.bounds.append(findings.bound)

    @property
    def plane(self) -> Plane:
        return editor.plane_in(self.area_to("edit"), self.session.scene, self.state.window)

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return editor.draw(canvas, self.session.scene, self.state)

    def status(self) -> Paragraph | None:
        if self._keeps_learning:
            unsaved = " Press w to save the points." * self.session.editor.unsaved
            scene = self.session.scene
            findings = None if scene.controls.hide_verdict else scene.findings
            return Paragraph(state_sentence(scene.frame, findings) + unsaved)
        if self.session.editor.unsaved:
            return Paragraph(
                "Unsaved edits: w saves them as CSV. Each edit restarts the run.", Ink.TEXT
            )
        watched = "bound" if self.session.problem.has(Need.BOUND) else "verdict"
        return Paragraph(
            f"Move a point towards the other class, and watch the {watched}.", Ink.FAINT
        )

    def keys(self) -> list[Key]:
        if self.unmet:
            return []
        return [
            Key("left", partial(self._nudge, -1, 0), "move the crosshair", "arrows"),
            Key("right", partial(self._nudge, 1, 0)),
            Key("up", partial(self._nudge, 0, 1)),
            Key("down", partial(self._nudge, 0, -1)),
            Key(
                "p",
                partial(self._add, 1.0),
                "add a plus or a minus (or click twice)",
                "p m",
                "add a plus point",
            ),
            Key("m", partial(self._add, -1.0), alone="add a minus point"),
            Key("tab", partial(self._next_point, 1), "go to the next point"),
            Key("shift+tab", partial(self._next_point, -1), alone="go to the previous point"),
            Key("enter", self._pick_up, "pick up or put down (or drag)"),
            Key("l", self._flip, "flip the label (or right click)"),
            Key("delete backspace", self._delete, "delete (or middle click)", "delete"),
            Key("t", self._show_table, "type or paste the points as a table"),
            Key("k", self._toggle_learning, "keep learning: run to the end after each edit"),
            Key("u", self._undo, "undo"),
            Key("<", partial(self._zoom, 2), "zoom out or in", "< >", "zoom out"),
            Key(">", partial(self._zoom, 0.5), alone="zoom in"),
            Key("w", partial(save_points, self.host), "save the points as CSV"),
        ]

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        state, view = self.state, self.plane.viewport
        cell = editor.cell_at(self.area_to("edit"), self.session.scene, self.plane, x, y)
        if kind == "up":
            state.holding = False
        elif view.shows(cell) and (kind == "down" or state.holding):
            again = bool((view.cells(state.crosshair) == cell).all())
            if kind == "down":
                state.holding = False
            if kind == "down" or not again:
                self._go_to(view.centre_of(*cell))
            if kind == "down":
                self._click(button, again)

    def _click(self, button: int, again: bool) -> None:
        if self.state.row is None:
            if again or button == _RIGHT_BUTTON:
                self._add(-self._label if button == _RIGHT_BUTTON else self._label)
        elif button == _RIGHT_BUTTON:
            self._flip()
        elif button == _MIDDLE_BUTTON:
            self._delete()
        else:
            self._pick_up()

    @property
    def _positions(self) -> Floats:
        dataset, scene = self.session.editor.dataset, self.session.scene
        return project(dataset.points, dataset.labels, scene.classes, scene.axes)

    @property
    def _row(self) -> int:
        if self.state.row is None:
            raise InputError("There is no point here. Press tab to go to one.")
        return self.state.row

    def _edit(self, change: Callable[[], None]) -> None:
        change()
        try:
            self.session.show_edits()
        except InputError:  # such as a written feature that is not finite there
            self.session.editor.dataset = self.session.problem.source.dataset
            raise
        self._learn()

    def _toggle_learning(self) -> None:
        self._keeps_learning = not self._keeps_learning
        self._learn()

    def _learn(self) -> None:
        if self._keeps_learning:
            self.session.move(self.session.cursor.to_end(), runs_on=True)

    def _nudge(self, across: int, up: int) -> None:
        view, lattice = self.plane.viewport, Lattice(self.plane)
        target = lattice.beside(self.state.crosshair, across, up)
        if view.shows(view.cells(target)):
            self._go_to(target, moved=np.array([across, up]) != 0)
            if not self.state.holding:  # stops and cells differ, and no point may be skipped
                self._mark((lattice.index(self._positions) == lattice.index(target)).all(axis=1))

    def _go_to(self, target: Floats, moved: Bools | None = None) -> None:
        state, plane, edits = self.state, self.plane, self.session.editor
        if state.holding:
            point, axes = edits.dataset.points[self._row].copy(), list(plane.axes[: plane.dim])
            spot = Lattice(plane).in_cell(target)[: plane.dim]
            point[axes] = spot if moved is None else np.where(moved[: plane.dim], spot, point[axes])
            self._edit(partial(edits.move, self._row, point, self._dragged))
            self._dragged = True
        state.crosshair = target
        if not state.holding:
            self._find_point()

    def _find_point(self) -> None:
        view = self.plane.viewport
        self._mark((view.cells(self._positions) == view.cells(self.state.crosshair)).all(axis=1))

    def _mark(self, here: Bools) -> None:
        self.state.row = int(np.flatnonzero(here)[-1]) if here.any() else None
        self.state.holding = False

    def _select(self, row: int) -> None:
        state, view = self.state, self.plane.viewport
        state.row, state.crosshair, state.holding = row, self._positions[row].copy(), False
        if not view.shows(view.cells(state.crosshair)):
            self._zoom(1)

    def _next_point(self, by: int) -> None:
        row = self.state.row
        self._select(0 if row is None else (row + by) % len(self.session.editor.dataset))

    def _pick_up(self) -> None:
        self.state.crosshair = self._positions[self._row].copy()
        self.state.holding, self._dragged = not self.state.holding, False

    def _add(self, label: float) -> None:
        point = self.plane.inputs_at(Lattice(self.plane).in_cell(self.state.crosshair)[None])[0]
        self._edit(partial(self.session.editor.add, point, label))
        self._label = label
        self._select(len(self.session.editor.dataset) - 1)

    def _flip(self) -> None:
        self._edit(partial(self.session.editor.flip, self._row))
        self._select(self._row)

    def _delete(self) -> None:
        self._edit(partial(self.session.editor.delete, self._row))
        self._find_point()

    def _undo(self) -> None:
        before = self.session.editor.dataset
        self.session.undo_edit()
        self._learn()
        if before in self._typed:
            self._frame_the_points()
        self._find_point()

    def _show_table(self) -> None:
        self.host.show(PointsDialog(as_text(self.session.editor.dataset), self._use_table))

    def _use_table(self, text: str) -> None:
        dataset = read_points(text, self.session.editor.dataset)
        said = f"Read {count(len(dataset), 'point')} with {count(dataset.dim, 'input')}."
        if dataset.classes not in (("-1", "1"), ("-1", "+1")):
            said += f" The label {dataset.classes[1]} is +1."
        self.session.use_points(dataset, said)
        self._learn()
        self._typed = (*self._typed, dataset)
        self._frame_the_points()

    def _frame_the_points(self) -> None:
        bounds = self._state.bounds if self._state else []
        self._state = replace(EditorState.over(self.session.scene), bounds=bounds)
        self._state_is_for = self._subject

    def _zoom(self, factor: float) -> None:
        state = self.state
        half = np.subtract(state.window.high, state.window.low) / 2
        if self.plane.dim > 1:
            half, centre = half * factor, state.crosshair
        else:  # a number line zooms only along its length
            half, centre = half * [factor, 1], state.crosshair * [1, 0]
        if (half > 1e-9 * np.abs(centre) + 1e-100).all() and half.max() < 1e90:
            (x0, y0), (x1, y1) = (centre - half).tolist(), (centre + half).tolist()
            state.window = replace(state.window, low=(x0, y0), high=(x1, y1))
