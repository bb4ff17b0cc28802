"""The main view's own keys: on pictures, for drawing one."""

from functools import partial

from perceptron_tui.data.sketch import SIDE, Sketch
from perceptron_tui.render.plots.sketch import square_at
from perceptron_tui.render.views.screen import Hints
from perceptron_tui.tui.modes.mode import Key
from perceptron_tui.tui.modes.simple import ReadingMode

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class MainMode(ReadingMode):
    @property
    def _sketch(self) -> Sketch | None:
        return self.session.controls.sketch

    @property
    def caption_lines(self) -> int:  # type: ignore[override]
        """Many classes have an update line for each of two vectors."""
        return 6 if self.session.problem.model.shape else 5

    @property
    def takes_clicks(self) -> bool:  # type: ignore[override]
        return self._sketch is not None

    @property
    def hints(self) -> Hints:  # type: ignore[override]
        if self._sketch is not None:
            return [("enter", "pen"), ("delete", "clear"), ("T", "close"), ("r", "run")]
        return [("T", "draw")] if self.session.problem.image else super().hints

    def keys(self) -> list[Key]:
        if self.session.problem.image is None:
            return super().keys()
        if (sketch := self._sketch) is None:
            return [Key("T", self._start_drawing, "draw a picture, and see it scored")]
        return [
            *(
                Key(key, partial(self._move, sketch, *by), is_searched=False)
                for key, by in _ARROWS.items()
            ),
            Key("enter", partial(self._toggle_pen, sketch), "lower or lift the pen"),
            Key("delete backspace", self._start_drawing, "clear the drawing", "delete"),
            Key("T escape", self.leave, "stop drawing", "T"),
        ]

    def _start_drawing(self) -> None:
        self.session.controls.sketch = Sketch()

    def leave(self) -> None:
        self.session.controls.sketch = None

    def _move(self, sketch: Sketch, down: int, across: int) -> None:
        sketch.move_to(sketch.pen[0] + down, sketch.pen[1] + across)

    def _toggle_pen(self, sketch: Sketch) -> None:
        sketch.is_down = not sketch.is_down
        sketch.move_to(*sketch.pen)

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        if (sketch := self._sketch) is None or (area := self.host.view_area()) is None:
            return
        square = square_at(area, x, y)
        if kind == "down" and 0 <= min(square) <= max(square) < SIDE:
            sketch.pen, sketch.is_down = square, True
        if sketch.is_down:
            sketch.move_to(*square)
        sketch.is_down &= kind != "up"

    def keep_current(self) -> None:
        if self.session.problem.setup.predictor != "last":
            self.session.keep_predictors_current()
