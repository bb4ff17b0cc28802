"""Every view, by the name that lessons and --view use; their tabs; and which view is showing."""

from perceptron_tui.analysis.report import Report
from perceptron_tui.core import Need
from perceptron_tui.render.views import (
    dual,
    lift,
    main,
    proof,
    trace,
    weight_space,
    weights,
    words,
)
from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes import simple
from perceptron_tui.tui.modes.editor import EditorMode
from perceptron_tui.tui.modes.lessons import LessonsMode
from perceptron_tui.tui.modes.main import MainMode
from perceptron_tui.tui.modes.mode import Mode, View
from perceptron_tui.tui.modes.quiz import QuizMode
from perceptron_tui.tui.modes.simple import LiftMode, WeightSpaceMode
from perceptron_tui.tui.modes.steer import SteerMode
from perceptron_tui.tui.modes.study import StudyMode

_BEST, _SEPARABILITY = "Best on new data?", "Is there a line?"

# fmt: off
VIEWS = {
    "main": View("m", "Main", "points, accuracy and mistakes", main.draw, MainMode),
    "neuron": View("u", "Neuron", "inputs, wires, sum and threshold", main.draw_neuron_view,
        simple.PlotlessMode, Need.WEIGHTS | Need.DENSE),
    "weights": View("w", "Weights", "a bar for each weight", weights.draw, simple.WeightsMode,
        Need.WEIGHTS),
    "lift": View("l", "Lift", "a third feature in 3-D", lift.draw, LiftMode,
        Need.TWO_CLASSES | Need.DENSE | Need.LINEAR, example="xor --features product"),
    "trace": View("t", "Trace", "the working, line by line", trace.draw, simple.TraceMode),
    "dual": View("d", "Dual", "the counts α, and kernels", dual.draw, simple.DualMode,
        Need.BOUND | Need.ONLINE | Need.DENSE, is_brief=True),
    "weight-space": View("i", "Weight space", "points as walls, and the path of w",
        weight_space.draw, WeightSpaceMode, Need.ONE_VECTOR | Need.DENSE, is_brief=True),
    "proof": View("p", "Proof", "why it must converge", proof.draw, simple.ProofMode,
        Need.PROOF, is_brief=True),
    "evidence": View("v", _SEPARABILITY, "hulls, margin or witness; the least slack",
        mode=simple.SeparabilityMode, needs=Need.DENSE | Need.LINEAR),
    "slack": View("s", _SEPARABILITY, "the least slack, if no line works", mode=simple.SlackMode,
        needs=Need.DENSE | Need.LINEAR, is_brief=True, example="overlapping-blobs"),
    "held-out": View("o", _BEST, "test points; pocket, averaged and voted weights",
        mode=simple.HeldOutMode),
    "predictors": View("a", _BEST, "last, pocket, averaged and voted weights",
        mode=simple.PredictorsMode),
    "hoeffding": View("h", "Hoeffding", "does it generalise?", mode=StudyMode),
    "editor": View("e", "Editor", "add, move and flip points", None, EditorMode,
        Need.TWO_CLASSES | Need.DENSE),
    "steer": View("r", "Steer", "move the line; classify a new point", None, SteerMode,
        Need.ONE_VECTOR | Need.DENSE),
    "predict": View("g", "Predict", "guess each step, and keep a score", None, QuizMode,
        Need.ONE_VECTOR | Need.ONLINE | Need.DENSE),
    "words": View("x", "Words", "a text, scored word by word", words.draw, simple.WordsMode,
        example="reviews"),
    "lessons": View("n", "Lessons", "the subject in short parts", mode=LessonsMode),
}
# fmt: on

# Each tab holds the views that answer one question. Views with the same title are one view.
TABS = {
    "Watch": ("main", "neuron", "weights", "lift"),
    "Working": ("trace", "dual", "weight-space"),
    "Why it works": ("proof", "evidence", "slack"),
    "Testing": ("held-out", "predictors", "hoeffding"),
    "Try it": ("editor", "steer", "predict", "words"),
    "Lessons": ("lessons",),
}


def views_of(tab: int) -> list[str]:
    """The views of the tab with this number, one name for each."""
    first_names: dict[str, str] = {}
    for name in list(TABS.values())[tab - 1]:
        first_names.setdefault(VIEWS[name].title, name)
    return list(first_names.values())


def place_of(name: str) -> tuple[int, int]:
    """The view's tab, and its place among that tab's views, both counted from 1."""
    tab = next(number for number, names in enumerate(TABS.values(), 1) if name in names)
    return tab, [VIEWS[view].title for view in views_of(tab)].index(VIEWS[name].title) + 1


def distinct_views() -> list[str]:
    return [name for tab in range(1, len(TABS) + 1) for name in views_of(tab)]


class ViewSwitcher:
    """Each view keeps its state while the others are shown."""

    def __init__(self, host: Host, first: str) -> None:
        self._session = host.session
        self._modes = {name: view.mode(host, view) for name, view in VIEWS.items()}
        self.name = first
        self.mode.catch_up()

    @property
    def mode(self) -> Mode:
        return self._modes[self.name]

    def switch(self, name: str) -> None:
        if name != self.name:
            self.mode.leave()
            self.name = name
            self._session.controls.enlarged_panel = None
        if not self.mode.follows_the_run:
            self._session.pause()
        self.mode.catch_up()

    def open_tab(self, tab: int) -> None:
        """Show the tab's first view, or its next one if the tab is open already."""
        (open_tab, place), names = place_of(self.name), views_of(tab)
        self.switch(names[place % len(names) if open_tab == tab else 0])

    def report(self) -> Report:
        session, study = self._session, None
        if isinstance(self.mode, StudyMode) and self.mode.study.learners:
            study = self.mode.study.report()
        report = app_report(session.scene, self.name, study, session.playback.playing)
        return report | {"tab": place_of(self.name)[0]}
