"""What the app starts with."""

from dataclasses import dataclass, field

from perceptron_tui.render.cells import Theme
from perceptron_tui.render.plots.scene import Controls
from perceptron_tui.setup.advice.suggestions import OptionNeeded
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.source import Cursor

DEFAULT_FPS = 30


@dataclass(frozen=True)
class Launch:
    cursor: Cursor
    theme: Theme = field(default_factory=Theme)
    controls: Controls = field(default_factory=Controls)
    fps: int = DEFAULT_FPS
    view: str = "main"
    lesson: str | None = None
    record: str | None = None  # the file that keeps the lesson's record
    only_reads_record: bool = False
    student_seed: int | None = None  # in place of this student's own
    question: OptionNeeded | None = None  # about a file that needs it to open
    setup: Setup = field(default_factory=Setup)  # to open that file with
