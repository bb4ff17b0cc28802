"""The canvas of character cells, and the theme that colours it."""

from perceptron_tui.render.cells.canvas import Canvas, Legend, Paragraph, Span, caption, key, padded
from perceptron_tui.render.cells.theme import Ink, Paper, Theme, class_ink

__all__ = [
    "Canvas",
    "Ink",
    "Legend",
    "Paper",
    "Paragraph",
    "Span",
    "Theme",
    "caption",
    "class_ink",
    "key",
    "padded",
]
