"""The frame that every view sits in: a header, the view, its caption, and the keys."""

from collections.abc import Sequence

from perceptron_tui.render.cells import Canvas, Ink, Paragraph, padded
from perceptron_tui.render.plots.scene import Scene

MIN_WIDTH, MIN_HEIGHT = 60, 18
Hints = Sequence[tuple[str, str]]  # a key, and what it does


def too_small(canvas: Canvas) -> bool:
    if canvas.width >= MIN_WIDTH and canvas.height >= MIN_HEIGHT:
        return False
    needs = f"{MIN_WIDTH}×{MIN_HEIGHT}"
    canvas.write_paragraphs([Paragraph(f"Terminal too small: enlarge it to {needs}, or press q.")])
    return True


def position(scene: Scene) -> list[str]:
    frame, controls = scene.frame, scene.controls
    status = frame.status
    if controls.activity:
        status = f"playing {controls.speed}" if controls.activity == "playing" else "running"
    return [f"update {frame.updates:,}", f"step {frame.step:,}", f"epoch {frame.epoch:,}", status]


def draw_position(line: Canvas, scene: Scene) -> None:
    """Where the run is, at the right of the line. The epoch and the step go if room is short."""
    parts = position(scene)
    while len(parts) > 1 and line.measure(" · ".join(parts)) > line.width:
        del parts[-2]
    line.write_right(0, " · ".join(parts), Ink.FAINT)
    line.write_right(0, parts[-1], Ink.ACCENT)


def draw_hints(line: Canvas, hints: Hints, always: Hints) -> None:
    """As many hints as fit, before those that are always shown."""

    def width(some: Hints) -> int:
        return sum(line.measure(f"{key} {meaning}") + 2 for key, meaning in some)

    shown = list(hints)
    while shown and width(shown) + width(always) > line.width + 1:
        shown.pop()
    x = 1
    for key, meaning in (*shown, *always):
        x = line.write_spans(x, 0, [(key, Ink.ACCENT), (f" {meaning}", Ink.FAINT)]) + 2


def draw_caption(canvas: Canvas, paragraphs: Sequence[Paragraph], last: Paragraph | None) -> None:
    """`last` is a notice or the run's state. It always has room."""
    canvas = padded(canvas)
    needed = min(canvas.lines_for(last.text), canvas.height) if last else 0
    used = canvas.part(height=canvas.height - needed).write_paragraphs(paragraphs)
    if last:
        canvas.part(y=used).write_paragraphs([last])
