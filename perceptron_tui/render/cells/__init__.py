"""The canvas of character cells, and the theme that colours it."""

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink, Theme

__all__ = ["Canvas", "Ink", "Paragraph", "Theme"]
