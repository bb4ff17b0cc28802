"""The app's state, and everything that can be done to it. Widgets only draw it."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from perceptron_tui.analysis.findings import Findings, Jobs
from perceptron_tui.analysis.history import PredictorResults, sample
from perceptron_tui.core.race import Race
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.editor import Editor
from perceptron_tui.render.cells import Ink, Paragraph
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Zoom
from perceptron_tui.setup.opening import (
    begin,
    change_what_fits,
    dropped_sentence,
    learning_like,
    refit,
)
from perceptron_tui.setup.options import CLASS_OPTIONS, KERNEL_OPTIONS, Setup
from perceptron_tui.setup.problem import Problem, Run, Source
from perceptron_tui.setup.rule_file import load_rule_file
from perceptron_tui.setup.source import Cursor, changed_settings, generator_of
from perceptron_tui.support import InputError, Work, listing
from perceptron_tui.support.errors import RuleProblem
from perceptron_tui.teaching.course import Course
from perceptron_tui.teaching.record import Recorder
from perceptron_tui.theory.margin import Verdict
from perceptron_tui.tui.launch import Launch
from perceptron_tui.tui.playback import Playback, next_rung
from perceptron_tui.tui.solver import Runner, attempt
from perceptron_tui.tui.tasks import Tasks

MOVING = "moving"
AT_ONCE_SIZE = 500_000  # cells or bytes; larger data are prepared while the app goes on
_SCORING = ("training accuracy", "test accuracy", "pinned training", "pinned test")
_AT_ONCE = 0.015  # seconds of a move that are done before the next key is read
_NOTICE_SECONDS = 3  # while playing; a paused app keeps its notice
_GAPS = (-1, -0.5, -0.2, 0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2)


def _dropped(options: list[str]) -> str:
    return f"Dropped what does not fit these points: {listing(options)}." if options else ""


def _raise(error: InputError) -> None:
    raise error


def _is_big(problem: Problem, setup: Setup) -> bool:
    """Whether applying this setup may take longer than a key should wait."""
    rows, dim = max(len(problem), setup.n or 0), max(problem.train.dim, setup.dim or 0)
    if setup.features != "none":
        dim *= dim
    sizes = (os.path.getsize(path) for path in setup.files if os.path.isfile(path))
    return rows * dim > AT_ONCE_SIZE or sum(sizes) > AT_ONCE_SIZE


class Session:
    def __init__(self, launch: Launch, solve: Runner, in_thread: Runner) -> None:
        self.controls = launch.controls
        self.controls.offers_lessons = launch.lesson is None
        self.playback = Playback(launch.fps)
        self.tasks = Tasks(self.complain)
        self.scene = self._scene_of(launch.cursor)
        self._race: Race[Problem] | None = None
        self.editor = Editor(self.problem.source.dataset)
        self.unanswered = launch.question  # about the first file
        self.recorder: Recorder | None = None
        self.is_changing = False  # a big setup is being applied
        self._solve, self._in_thread = solve, in_thread
        self._solving: Findings | None = None
        self._notice_frames = 0
        self._written: set[str] = set()
        self._after_writing: Callable[[], None] | None = None
        self._features_before_f = "none"
        self._before_dropping: dict[Dataset, tuple[Setup, Source]] = {}  # by the edit that did

    @cached_property
    def course(self) -> Course:
        """It reads the lessons' files, which the first paint should not wait for."""
        return Course()

    @property
    def cursor(self) -> Cursor | Race[Problem]:
        return self._race or self.scene.cursor

    @property
    def problem(self) -> Problem:
        return self.scene.problem

    def _scene_of(self, cursor: Cursor) -> Scene:
        return Scene(cursor, self.controls, Findings(cursor.run.problem))

    def say(self, text: str, ink: Ink = Ink.ACCENT) -> None:
        self.controls.notice = Paragraph(text, ink)
        self._notice_frames = _NOTICE_SECONDS * self.playback.fps

    def complain(self, error: InputError) -> None:
        self.pause()
        can_reload = isinstance(error, RuleProblem) and not isinstance(self.problem.setup.rule, str)
        again = " Correct the file, then press R to load it again." if can_reload else ""
        self.say(" ".join(str(error).split()) + again, Ink.WRONG)

    # The timeline

    def move(self, work: Work[None], runs_on: bool = False) -> None:
        self.pause()
        self.controls.has_run_on = runs_on
        self.tasks.start(MOVING, work)
        self.tasks.work(_AT_ONCE, only=MOVING)

    def step_back(self, move: Callable[[], None]) -> None:
        self.pause()
        self.controls.has_run_on = False
        move()

    def pause(self) -> None:
        self.playback.playing = False
        self.tasks.cancel(MOVING)

    def play_or_pause(self) -> None:
        if self.playback.playing or MOVING in self.tasks:
            self.pause()
            return
        if self.cursor.is_over:
            self.cursor.rewind()
        self.controls.has_run_on = True
        self.playback.start()

    def change_speed(self, by: int) -> None:
        self.playback.change_speed(by)
        if self.playback.playing:
            self.tasks.cancel(MOVING)
        else:
            self.say(
                f"Speed: {self.playback.speed.replace('/s', ' a second')}. Press space to play."
            )

    def tick(self) -> bool:
        """Play one frame. Gives whether anything moved."""
        if not self.playback.playing:
            return False
        self._notice_frames -= 1
        if self._notice_frames <= 0:
            self.controls.notice = None
        if MOVING not in self.tasks and (updates := self.playback.updates_due()):
            self.tasks.start(MOVING, self.cursor.forward(updates=updates), self._stop_at_an_end)
            self.tasks.work(_AT_ONCE / 2, only=MOVING)
            return MOVING not in self.tasks  # a longer move is painted as background work is
        return False

    def note_activity(self) -> None:
        """Tell the views whether the run is moving."""
        moving = "running" if MOVING in self.tasks else ""
        self.controls.activity = "playing" if self.playback.playing else moving
        self.controls.speed = self.playback.speed

    def _stop_at_an_end(self, _: None) -> None:
        if self.cursor.is_at_an_end:
            self.playback.playing = False
            self.controls.notice = None

    # Starting again

    def open(self, cursor: Cursor, said: str = "", edited: bool = False) -> None:
        self.controls.offers_lessons = False
        for name in (MOVING, "predictors", *_SCORING):
            self.tasks.cancel(name)
        if cursor.run.problem.image != self.problem.image:
            self.controls.images, self.controls.sketch = True, None
        if cursor.run.problem.train.name != self.problem.train.name:
            self.controls.zoom = Zoom()
        pinned = self.scene.pinned
        self.scene = self._scene_of(cursor)
        if pinned is not None:
            said = f"{said} {self._pin(pinned.problem)}".strip()
        if not edited and self.problem.source.dataset is not self.editor.dataset:
            self.editor = Editor(self.problem.source.dataset)
        self.controls.notice = None
        if said:
            self.say(said)

    def toggle_pin(self) -> None:
        self.pause()
        if self.scene.pinned is None:
            step = self.scene.frame.step
            self._pin(self.problem)
            self.move(self.cursor.to_step(step))
            self.say("Pinned. Now change a setting, such as u for the order, and both will run.")
        else:
            self.unpin()
            self.say("The pinned run is gone.")

    def unpin(self) -> None:
        self.scene.pinned = self._race = None

    def _pin(self, way: Problem) -> str:
        """Gives a sentence if the pinned run has had to change."""
        try:
            problem, dropped = learning_like(way, self.problem)
        except InputError:
            self.unpin()
            return "The pinned run cannot learn from these data, and is gone."
        self.scene.pinned = self._scene_of(Cursor(Run(problem)))
        self._race = Race(self.scene.cursor, self.scene.pinned.cursor)
        return f"The pinned run lost {listing(dropped)}, which cannot apply." if dropped else ""

    def change(
        self,
        texts: Mapping[str, Any],
        said: str,
        then: Callable[[], None] = lambda: None,
        failed: Callable[[InputError], None] = _raise,
        asked: Collection[str] = (),
    ) -> None:
        """Change some options, and drop those that the change leaves without a meaning.

        With big data this returns first, so whatever depends on the change belongs in `then`.
        `asked` names the options that the user chose, if `texts` has others.
        """
        texts, asked = dict(texts), {*(asked or texts), "multiclass", "one_vs_rest"}
        if "kernel" in texts:
            texts |= {
                k: None for k, kernels in KERNEL_OPTIONS.items() if texts["kernel"] not in kernels
            }
        if any(texts.get(name) for name in CLASS_OPTIONS):
            texts |= {"positive": None, "negative": None}
        problem = self.problem

        def done(cursor: Cursor) -> None:
            again = "Both runs start again." if self._race else "The run starts again."
            dropped = dropped_sentence(problem.setup, cursor.run.problem.setup, asked)
            self.open(cursor, " ".join(filter(None, [said, dropped, again])))
            then()

        is_big = _is_big(problem, problem.setup.with_texts({"init": None} | texts))
        self.prepare(partial(change_what_fits, problem, texts), is_big, done, failed)

    def prepare(
        self,
        make: Callable[[], Cursor],
        is_big: bool,
        done: Callable[[Cursor], None],
        failed: Callable[[InputError], None] = _raise,
    ) -> None:
        """Make a new run. A big one is made on another thread, while the app reads keys."""
        if self.is_changing:  # two at once could need twice the memory
            raise InputError("The last change is still being applied. Try again when it is done.")
        scene = self.scene

        def finish(result: Cursor | Exception) -> None:
            self.is_changing = False
            if self.scene is not scene:  # the user has opened something else meanwhile
                return
            if is_big:
                self.controls.notice = None
            if isinstance(result, InputError):
                failed(result)
            elif isinstance(result, Exception):
                raise result
            else:
                done(result)

        if is_big:
            self.pause()
            self.is_changing = True
            self.say("Applying the change…")
            self._in_thread(partial(attempt, make), finish)
        else:
            finish(attempt(make))

    def reload_rule(self) -> None:
        path = str(self.problem.setup.rule)
        self.change({"rule": load_rule_file(path)}, f"Loaded {path} again.")

    def show_edits(self) -> None:
        source = self.problem.source
        source = replace(source, dataset=self.editor.dataset, edited=True)
        self.open(begin(self.problem.setup, source), edited=True)

    def use_points(self, dataset: Dataset, said: str) -> None:
        """One edit that replaces all the points, perhaps in another dimension."""
        problem, dropped = refit(self.problem, dataset)
        self.editor.use(dataset)
        if dropped:
            self._before_dropping[dataset] = self.problem.setup, self.problem.source
        self.open(Cursor(Run(problem)), f"{said} {_dropped(dropped)}".strip(), edited=True)

    def undo_edit(self) -> None:
        if before := self._before_dropping.pop(self.editor.dataset, None):
            setup, source = before
            cursor = begin(setup, replace(source, edited=True))
            said = "The points and the options are as they were."
        else:
            problem, dropped = refit(self.problem, self.editor.previous)
            cursor, said = Cursor(Run(problem)), _dropped(dropped)
        self.editor.undo()
        self.open(cursor, said, edited=True)

    def toggle_product(self) -> None:
        features = self.problem.setup.features
        if features == "product":
            self.change({"features": self._features_before_f}, "Removed x1·x2.")
        else:
            self.change({"features": "product"}, "Added the feature x1·x2.")
            self._features_before_f = features

    def toggle_scaling(self) -> None:
        on = not self.problem.setup.standardize
        texts = {"standardize": on, "scale": None} | ({} if on else {"scale_columns": None})
        self.change(texts, "Inputs are z-scores." if on else "Inputs are as given.")

    def toggle_test_points(self) -> None:
        if self.problem.source.test is not None:
            raise InputError("These data have test points of their own. Press 4 to see them.")
        if self.problem.setup.test_fraction is None:
            self.change({"test_fraction": 0.25}, "A quarter of the points are held out to test on.")
        else:
            self.change({"test_fraction": None}, "All the points are for training.")

    def reset(self) -> None:
        texts = dict.fromkeys(changed_settings(self.problem))
        if "one_vs_rest" in texts:
            texts["multiclass"] = True
        self.unpin()
        self.controls.reset_picture()
        self.change(texts, "The settings are back at their defaults. Press d for other data.")

    def new_sample(self) -> None:
        setup, entry = self.problem.setup, generator_of(self.problem)
        if entry is None and not setup.uses_seed:
            raise InputError("Nothing here is random. Press d for generated data, such as blobs.")
        seed = (setup.seed + 1) % 2**63
        self.change({"seed": seed}, f"{'New sample' if entry else 'New draw'}: seed {seed}.")

    def change_gap(self, direction: int) -> None:
        setup, entry = self.problem.setup, generator_of(self.problem)
        if entry is None or "gap" not in entry.options:
            raise InputError("These data have no gap to change. Press d, and choose blobs or line.")
        now = entry.gap if setup.gap is None else setup.gap
        gaps = [gap for gap in _GAPS if gap >= 0 or setup.data == "blobs"]
        gap = next_rung(gaps, now, direction)
        if gap is None:
            raise InputError(f"The gap is as {'wide' if direction > 0 else 'narrow'} as it goes.")
        self.change({"gap": gap}, f"The gap is now {number(gap)}.")

    # Background work

    def start_writing(self, path: str, work: Work[str | None]) -> None:
        def done(note: str | None) -> None:
            self.say(f"Wrote {path}. {note or ''}".strip())
            if self._after_writing is not None and not self.being_written:
                self._after_writing()

        self._written.add(path)
        self._after_writing = None
        self.tasks.start(f"write {path}", work, done)

    @property
    def being_written(self) -> list[str]:
        return sorted(path for path in self._written if f"write {path}" in self.tasks)

    def after_writing(self, action: Callable[[], None]) -> None:
        """It is not done if the writing fails, so that the error can be seen."""
        if self.being_written:
            self._after_writing = action
            self.say(f"Finishing {listing(self.being_written)}…")
        else:
            action()

    def start_solvers(self) -> None:
        findings = self.scene.findings
        if self._solving is not findings:
            self._solving = findings
            self._solve_next(findings, findings.jobs(), None)

    def _solve_next(self, findings: Findings, jobs: Jobs[None], last_result: object) -> None:
        def record(result: Any) -> None:
            if findings is not self.scene.findings:
                return
            if isinstance(result, Exception):
                undecided = Verdict(None, 0.0, reason="the solver stopped")
                findings.verdict = findings.verdict or undecided
                findings.complete = True
                self.say(f"The solver stopped ({type(result).__name__}). The run is unaffected.")
            else:
                self._solve_next(findings, jobs, result)

        with suppress(StopIteration):
            self._solve(jobs.send(last_result), record)

    def keep_accuracy_current(self) -> None:
        """Where scoring every point would hold up a frame, it is done between the frames."""
        scenes = [self.scene, *filter(None, [self.scene.pinned])]
        histories = [
            (one, history) for one in scenes for history in (one.history, one.test_history)
        ]
        for name, (scene, history) in zip(_SCORING, histories):
            if history is None or not history.is_slow or name in self.tasks:
                continue
            history.is_deferred = True
            wanted = [scene.frame.updates, *sample(scene.furthest_update, scene.history.samples)]
            if any(history.nearest(update) != update for update in wanted):
                self.tasks.start(name, history.work_out(wanted))

    def keep_predictors_current(self, plane: Plane | None = None) -> None:
        """With a plane, the votes are counted across it too."""
        scene = self.scene
        grid_points = plane.coarse_features if plane else None
        known, step = scene.predictors, scene.frame.step
        if known and known.step == step and (plane is None or known.grid_points is grid_points):
            return
        if "predictors" in self.tasks or scene.frame.updates > scene.comparison.most_updates:
            return

        def record(results: PredictorResults) -> None:
            scene.predictors = results

        self.tasks.start("predictors", scene.comparison.results(step, grid_points), record)
