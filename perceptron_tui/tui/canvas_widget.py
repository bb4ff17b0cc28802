"""A widget that shows a Canvas."""

from collections.abc import Callable

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from perceptron_tui.render.cells import Canvas, Theme
from perceptron_tui.render.cells.ansi import difference
from perceptron_tui.tui import internals


class CanvasWidget(Widget):
    ALLOW_SELECT = False

    def __init__(self, theme: Theme, paint: Callable[[Canvas], None]) -> None:
        super().__init__()
        self._theme, self._paint = theme, paint
        self.canvas = Canvas.blank(0, 0, theme)

    def on_resize(self, _: events.Resize) -> None:
        self.repaint()

    def use_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.repaint()

    def blank(self) -> Canvas:
        return Canvas.blank(*self.size, self._theme)

    def repaint(self, write: Callable[[str], None] | None = None) -> None:
        """If the widget has the terminal to itself, `write` takes just the cells that changed.

        That costs a fraction of the time and the bytes of going through Textual's compositor.
        """
        old, new = self.canvas, self.blank()
        if not new.chars.size:
            return
        self._paint(new)
        self.canvas = new
        if old.chars.shape != new.chars.shape:
            self.refresh()
        elif codes := difference(old, new):
            if write is None:
                self.refresh()
            else:
                # Or Textual's next full repaint would be out of date.
                internals.forget_rendered_lines(self)
                write(codes)

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.height or self.canvas.width != self.size.width:
            return Strip.blank(self.size.width, self.rich_style)
        return Strip(self.canvas.segments(y), self.canvas.width)
