"""Makes Textual's own widgets match the Theme."""

from rich.color import Color as RichColor
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from perceptron_tui.render.cells import Ink, Theme
from perceptron_tui.render.cells.theme import GLYPHS, Paper

_ANSI = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_STAND_INS = GLYPHS | dict(zip("…·↑↓←→", ".*^v<>"))

CSS = """
Screen { background: $paper; color: $ink; overflow: hidden; }
Dialog { align: center middle; background: transparent; }
Dialog > .frame {
    width: 80; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
    background: $paper; color: $ink; border: solid $faint;
    border-title-color: $strong; border-title-style: bold; border-subtitle-color: $faint;
}
Dialog.tall > .frame { width: 100%; max-width: 110; height: 100%; max-height: 42; }
Dialog.low { align: center bottom; }
Dialog.low > .frame { width: 100%; }
Dialog .faint { color: $faint; }
Dialog .error { color: $wrong; text-style: bold; }
Dialog * {
    scrollbar-size-vertical: 1; scrollbar-color: $faint; scrollbar-background: $paper;
    scrollbar-color-hover: $ink; scrollbar-background-hover: $paper;
    scrollbar-color-active: $ink; scrollbar-background-active: $paper;
}
Dialog OptionList, Dialog OptionList:focus {
    height: auto; max-height: 18; border: none; padding: 0;
    text-wrap: nowrap; text-overflow: ellipsis;
    background: $paper; color: $ink; background-tint: transparent;
}
Dialog.tall OptionList, Dialog.tall OptionList:focus { height: 1fr; max-height: 100%; }
Dialog OptionList > .option-list--option-highlighted,
Dialog OptionList:focus > .option-list--option-highlighted {
    color: $paper; background: $strong; text-style: $highlight;
}
Dialog OptionList > .option-list--option-hover { background: $paper; text-style: underline; }
Dialog OptionList > .option-list--option-disabled { color: $faint; text-style: none; }
Dialog Input, Dialog Input:focus {
    height: 1; border: none; padding: 0; background: $paper; color: $strong;
    background-tint: transparent;
}
Dialog Input > .input--cursor { color: $strong; background: $paper; text-style: reverse; }
Dialog Input > .input--selection { color: $strong; background: $paper; text-style: underline; }
Dialog Input > .input--placeholder { color: $faint; text-style: none; }
Dialog TextArea, Dialog TextArea:focus {
    height: 1fr; border: none; padding: 0; background: $paper; color: $strong;
    background-tint: transparent; scrollbar-size-horizontal: 1; scrollbar-corner-color: $paper;
}
Dialog TextArea .text-area--cursor { color: $strong; background: $paper; text-style: reverse; }
Dialog TextArea .text-area--selection { color: $strong; background: $paper; text-style: underline; }
Dialog TextArea .text-area--gutter, Dialog TextArea .text-area--cursor-gutter {
    color: $faint; background: $paper; text-style: none;
}
Dialog TextArea .text-area--cursor-line { background: $paper; }
Dialog TextArea .text-area--matching-bracket { background: $paper; }
Dialog.tall OptionList.button, Dialog.tall OptionList.button:focus { height: 1; }
Dialog .row { height: 1; }
Dialog .row > Static { width: auto; padding-right: 1; color: $faint; }
Dialog .row > Input { width: 1fr; }
"""


def css_variables(theme: Theme) -> dict[str, str]:
    roles: dict[str, Ink | Paper] = {
        "paper": Paper.PLAIN,
        "ink": Ink.TEXT,
        "strong": Ink.STRONG,
        "faint": Ink.FAINT,
        "wrong": Ink.WRONG,
    }
    colours = {name: _css_colour(theme, role) for name, role in roles.items()}
    return colours | {"highlight": "bold" if theme.colours else "bold underline"}


def _css_colour(theme: Theme, role: Ink | Paper) -> str:
    if not theme.colours:
        return "ansi_default"
    colour = RichColor.parse(theme.colour(role))
    if colour.number is not None and colour.number < 16:
        prefix = "ansi_bright_" if colour.number > 7 else "ansi_"
        return prefix + _ANSI[colour.number % 8]
    return colour.get_truecolor().hex


class AsciiOnly(LineFilter):
    """Borders, scroll bars and typed text, one cell for one cell."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isascii() else segment._replace(text=_ascii(segment.text))
            for segment in segments
        ]


def _ascii(text: str) -> str:
    def stand_in(char: str) -> str:
        if "\u2580" <= char <= "\u259f":  # blocks
            return "#"
        return _STAND_INS.get(char, "?" * Segment(char).cell_length)

    return "".join(char if char.isascii() else stand_in(char) for char in text)
