"""Views with a key or two of their own."""

from functools import partial
from time import monotonic

from textual.widgets import Input

from perceptron_tui.core.needs import Need
from perceptron_tui.render.cells import Canvas, Paragraph
from perceptron_tui.render.plotdata.reading import has_words
from perceptron_tui.render.plots.scene import Controls
from perceptron_tui.render.views import lift, predictors, proof, separability, trace, weights
from perceptron_tui.render.views.screen import Hints
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.options import OPTIONS, PREDICTORS
from perceptron_tui.setup.values import OneOf
from perceptron_tui.tui.dialogs.basic import Prompt
from perceptron_tui.tui.modes.mode import Key, Mode, pair
from perceptron_tui.tui.saving import unless_unsaved

# These points take five updates, w never lands on a wall, and the solutions are easy to see.
_EXAMPLE = {"seed": 309, "no_bias": True}
RISE_SECONDS = 0.9


class SentencePrompt(Prompt):
    keys_hint = "enter keep it (if empty, remove it) · esc close"

    def __init__(self, controls: Controls) -> None:
        super().__init__("Type a sentence", self._show, value=controls.sentence)
        self._controls, self._earlier = controls, controls.sentence

    def _show(self, text: str) -> None:
        self._controls.sentence = text

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.is_active:
            self.host.perform(lambda: self._show(event.value.strip()))

    def action_close(self) -> None:
        self.close_and(lambda: self._show(self._earlier))


class PlotlessMode(Mode):
    can_zoom = False


class ReadingMode(Mode):
    """On text, its picture can score a sentence of the user's."""

    @property
    def hints(self) -> Hints:  # type: ignore[override]
        return [("T", "type")] if self.keys() else []

    def keys(self) -> list[Key]:
        if not has_words(self.session.problem):
            return []
        return [Key("T", self._ask, "type a sentence, and see it scored word by word")]

    def _ask(self) -> None:
        self.session.pause()
        self.session.cursor.back_steps(0)  # a mistake that m stopped at would hide the sentence
        self.host.show(SentencePrompt(self.session.controls))


class WordsMode(ReadingMode):
    can_zoom = False
    caption_lines = 5

    @property
    def unmet(self) -> str | None:
        if self.session.scene.shows_words:
            return None
        if self.session.problem.train.texts is None:
            return "This view needs text, such as the built-in reviews."
        return "This view needs plain words, with no scaling, added features or kernel."


class TurningMode(Mode):
    """Tab turns it to its next face. It opens on the first."""

    faces = ""  # as the help page describes them
    _turns = 0

    def keys(self) -> list[Key]:
        return [Key("tab", self._turn, self.faces)]

    def _turn(self) -> None:
        self._turns += 1

    def leave(self) -> None:
        self._turns = 0


class WeightsMode(TurningMode):
    faces = "more classes beside their means, or the weights only"

    @property
    def hints(self) -> Hints:  # type: ignore[override]
        area, problem = self.host.view_area(), self.session.problem
        pages = weights.picture_pages(area, problem) if area and problem.image else []
        if len(pages) < 2:
            return []
        if pages[(self._turns + 1) % len(pages)] is None:
            return [("tab", "weights only")]
        return [("tab", "means" if pages[self._turns % len(pages)] is None else "more classes")]

    def keys(self) -> list[Key]:
        problem = self.session.problem
        return super().keys() if problem.image and problem.model.shape else []

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return weights.draw(canvas, self.session.scene, self._turns)


class ProofMode(Mode):
    @property
    def can_zoom(self) -> bool:  # type: ignore[override]
        area = self.host.view_area()
        return area is not None and proof.shows_points(area, self.session.scene)


class SeparabilityMode(TurningMode):
    faces = "the hulls, or the slack in detail"
    opens_on_slack = False

    def status(self) -> Paragraph | None:
        """The run's own weights are not in this picture, so their errors would only confuse."""
        frame = self.session.scene.frame
        return None if frame.status == "paused" and frame.cycle is None else super().status()

    @property
    def _slack_first(self) -> bool:
        return self.opens_on_slack != bool(self._turns % 2)

    @property
    def hints(self) -> Hints:  # type: ignore[override]
        if not separability.shows_slack(self.session.scene):
            return []
        return [("tab", "hulls" if self._slack_first else "slack")]

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return separability.draw(canvas, self.session.scene, self._slack_first)

    def keep_current(self) -> None:
        area = self.host.view_area()
        if area and separability.shows_pocket(area, self.session.scene, self._slack_first):
            self.session.keep_predictors_current()


class SlackMode(SeparabilityMode):
    opens_on_slack = True


class PredictorsMode(TurningMode):
    faces = "the confusion matrix, or the curves"

    @property
    def _wants_matrix(self) -> bool:
        return bool(self._turns % 2)

    @property
    def hints(self) -> Hints:  # type: ignore[override]
        hold_out = [("%", "hold out 25%")] * (self.session.problem.test is None)
        other_face = "curves" if self._wants_matrix else "matrix"
        return [*hold_out, ("↑↓", "predictor"), ("tab", other_face)]

    @property
    def predictor(self) -> str:
        return self.session.controls.predictor or "pocket"

    def keys(self) -> list[Key]:
        about = "choose the predictor that is drawn"
        each = "draw the previous predictor", "draw the next predictor"
        return [*pair("up down", self._choose, about, *each), *super().keys()]

    def _choose(self, by: int) -> None:
        place = PREDICTORS.index(self.predictor) + by
        self.session.controls.predictor = PREDICTORS[place % len(PREDICTORS)]

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return predictors.draw(canvas, self.session.scene, self.predictor, self._wants_matrix)

    def keep_current(self) -> None:
        session, plane = self.session, None
        has_plot = session.problem.has(Need.DENSE) and not session.scene.shows_images
        if self.predictor == "voted" and has_plot and (area := self.host.view_area()):
            plane = predictors.plane_in(area, session.scene, self._wants_matrix)
        session.keep_predictors_current(plane)

    def status(self) -> Paragraph | None:
        """The picture may show other weights than the run's, so this says whose it means."""
        status = super().status()
        frame = self.session.scene.frame
        if status is None or frame.status != "paused" or frame.cycle is not None:
            return status
        where = "" if self.session.problem.test is None else " on the training points"
        return status._replace(text=f"Last weights{where}: {status.text}")


class HeldOutMode(PredictorsMode):
    @property
    def predictor(self) -> str:
        """It opens on the predictor whose test accuracy the run reports."""
        return self.session.controls.predictor or self.session.problem.setup.predictor


class DualMode(Mode):
    hints = [("k", "kernel")]

    @property
    def unmet(self) -> str | None:
        needs_kernel = "With many classes, press k for a kernel."
        return super().unmet or (None if self.session.problem.counts_alpha else needs_kernel)

    def keys(self) -> list[Key]:
        return [Key("k", self._next_kernel, "change the kernel: linear, poly, rbf, none")]

    def _next_kernel(self) -> None:
        parse = OPTIONS["kernel"].parse
        assert isinstance(parse, OneOf)
        kernels = parse.choices
        kernel = kernels[(kernels.index(self.session.problem.setup.kernel) + 1) % len(kernels)]
        self.session.change({"kernel": kernel}, f"Kernel: {kernel}.")


class TraceMode(PlotlessMode):
    hints = [("↑↓", "go to a line"), ("tab", "updates only"), ("w", "save")]
    caption_lines = 5
    takes_clicks = True

    def keys(self) -> list[Key]:
        by_line, by_page = ("go up a line", "go down a line"), ("go up a page", "go down a page")
        return [
            *pair("up down", self._move, "go to the line above or below", *by_line),
            *pair("pageup pagedown", self._turn_page, "a page at a time", *by_page),
            Key("tab", self._toggle, "every step, or the updates only"),
        ]

    def _toggle(self) -> None:
        controls = self.session.controls
        controls.updates_only = not controls.updates_only

    def _turn_page(self, direction: int) -> None:
        area = self.host.view_area()
        self._move(direction * (trace.page_length(area.height) if area else 10))

    def _move(self, lines: int) -> None:
        cursor, frame = self.session.cursor, self.session.scene.frame
        if self.session.controls.updates_only:
            self.session.move(cursor.to_update(max(frame.updates + lines, 0)))
        else:
            self.session.move(cursor.to_step(max(frame.step + lines, 0)))

    def mouse(self, kind: str, x: int, y: int, button: int) -> None:
        if kind == "down" and (area := self.host.view_area()):
            lines = trace.lines_shown(self.session.scene, area.height)
            if 0 <= (line := y - area.top - trace.FIRST_LINE) < len(lines):
                self.session.move(self.session.cursor.to_step(lines[line].number))


class WeightSpaceMode(Mode):
    hints = [("tab", "example")]
    caption_lines = 5

    def keys(self) -> list[Key]:
        open_example = partial(unless_unsaved, self.host, self._open_example)
        return [Key("tab", open_example, "an example with only two weights")]

    def _open_example(self) -> None:
        notation = self.session.problem.notation
        cursor = open_data("paper", _EXAMPLE | {"notation": notation.name})
        self.session.open(cursor, f"Six points and no {notation.noun}, so w has two weights.")
        self.session.controls.reset_picture()


class LiftMode(Mode):
    hints = [("< >", "turn"), ("↑↓", "tilt")]
    _rise = 1.0  # 0 is flat, and 1 is lifted
    _began: float | None = None
    _lifted_by: str | None = None  # the third feature, when it was last shown

    def catch_up(self) -> None:
        """The points rise when the view opens, and when they are given another height."""
        height = lift.height_name(self.session.problem)
        if height != self._lifted_by:
            self._lifted_by, self._began = height, None
            self._rise = 0.0 if height is not None and self.host.has_clock else 1.0

    def keep_current(self) -> None:
        if self._rise == 1:
            return
        # It goes by the time, so a slow link drops frames and does not draw the rise out.
        now = monotonic()
        if self._began is None:
            self._began = now
        share = min((now - self._began) / RISE_SECONDS, 1.0)
        self._rise = share * share * (3 - 2 * share)  # it starts and stops gently
        if self._rise != 1:
            self.host.request_frame()

    def leave(self) -> None:
        self._lifted_by, self._rise = None, 1.0

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return lift.draw(canvas, self.session.scene, self._rise)

    def keys(self) -> list[Key]:
        return [
            Key("<", partial(self._rotate, -15, 0), "turn the picture", "< >"),
            Key(">", partial(self._rotate, 15, 0), alone="turn the picture the other way"),
            Key("up", partial(self._rotate, 0, 10), "tilt it", "↑ ↓", "tilt the picture"),
            Key("down", partial(self._rotate, 0, -10), alone="tilt the picture the other way"),
        ]

    def _rotate(self, turn: float, tilt: float) -> None:
        controls = self.session.controls
        controls.turn = (controls.turn + turn) % 360
        controls.tilt = min(max(controls.tilt + tilt, -90), 90)
