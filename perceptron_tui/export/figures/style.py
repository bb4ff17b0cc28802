"""One plain style for every figure, and saving that gives the same file each time."""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from perceptron_tui.export.figures.choice import figure_format
from perceptron_tui.support import listing, printable, shorten
from perceptron_tui.support.files.writing import writing

# Without a writable home it keeps its cache in a temporary folder, and complains at length.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

import matplotlib.figure  # noqa: E402
import matplotlib.style  # noqa: E402
from matplotlib.font_manager import fontManager  # noqa: E402

Axes = Any
# Okabe and Ito's colours, which survive colour blindness. The shapes survive printing in grey.
COLOURS = (
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#000000", "#999933", "#882255", "#777777"),
)
LINE_COLOURS = ("black", *COLOURS[2:6], *COLOURS[7:])  # the first two are the classes'
MARKERS = "o^sDvPX*<>"
DASHES: tuple[Any, ...] = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 3)), (0, (9, 3)))
# For scripts that matplotlib's own font lacks. It takes each letter from the first that has it.
_OTHER_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Bengali"),
    *("Noto Sans Tamil", "Noto Sans Thai", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
    "Leelawadee UI",
)
_INSTALLED = set(fontManager.get_font_names())
_SETTINGS = {
    "font.family": ["DejaVu Sans", *(name for name in _OTHER_FONTS if name in _INSTALLED)],
    "text.parse_math": False,  # a $ in a name is only a $
    "svg.hashsalt": "perceptron",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.titlesize": 10,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Figure(matplotlib.figure.Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows only pyplot's figures by itself."""
        return rendered(self, "png", dpi=100)[0]


@contextmanager
def styled() -> Iterator[None]:
    """Whatever the user's own matplotlibrc says."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph|Matplotlib currently does not support|constrained_layout"
        )
        yield


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def plain(text: str) -> str:
    """A user's text. A legend would hide a name that begins with _."""
    text = printable(shorten(text, 40))
    return f" {text}" if text.startswith("_") else text


def log_scale(axes: Axes, which: str, linear_below: float | None = None) -> None:
    """With plain numbers: matplotlib's own labels are formulas, which are switched off."""
    options = {} if linear_below is None else {"linthresh": linear_below}
    getattr(axes, f"set_{which}scale")("log" if linear_below is None else "symlog", **options)
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter("")


def rendered(figure: Figure, kind: str, dpi: int = 200) -> tuple[bytes, set[str]]:
    """The file, and the letters that matplotlib found in no font."""
    with styled(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        figure.savefig(file := io.BytesIO(), format=kind, dpi=dpi, metadata=_UNDATED.get(kind))
    codes = re.findall(r"Glyph (\d+)", " ".join(str(warning.message) for warning in caught))
    return file.getvalue(), {chr(int(code)) for code in codes}


def lost_letters(letters: set[str]) -> str | None:
    if not letters:
        return None
    return (
        f"No font was found for {listing(sorted(letters))}, so the figure has boxes there. "
        "Change the names, or install a Noto Sans font for that script and then delete "
        f"matplotlib's list of fonts, in {matplotlib.get_cachedir()}."
    )


def write_bytes(content: bytes, path: str) -> None:
    with writing(path) as file:
        if figure_format(path) == "svg":
            file.write(content.decode())
        else:
            file.buffer.write(content)


def save(figure: Figure, path: str) -> str | None:
    """Returns a note if letters were lost."""
    content, lost = rendered(figure, figure_format(path))
    write_bytes(content, path)
    return lost_letters(lost)
