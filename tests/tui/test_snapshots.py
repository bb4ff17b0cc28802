"""Every view, in colour. A snapshot is the text, then a letter for each cell's colours."""

import html
import re
import string
from pathlib import Path

import pytest

from perceptron_tui.tui.modes.catalogue import VIEWS

FOLDER = Path(__file__).parent / "snapshots"
CELL_WIDTH, CELL_HEIGHT = 12.2, 24.4  # in Rich's SVG
LETTERS = string.printable.strip() + "".join(map(chr, range(0x100, 0x250)))
HEADER = 3  # lines
SCREENS = {
    "header": 'xor --rate 0.5 --tie negative --view trace --keys "f n n"',
    "main": 'blobs --keys "n n n n"',
    "first-screen": "blobs",
    "mistake": 'blobs --keys "n n m"',
    "mistake-corrected": 'blobs --keys "n n m m"',
    "mistake-classes": 'three-blobs --keys "n n m"',
    "lessons": 'blobs --keys "6"',
    "main-light": 'blobs --theme light --keys "n n n n"',
    "main-ascii": 'xor --ascii --keys "n n"',
    "main-playing": "overlapping-blobs --script play.txt",
    "main-along-w": 'seven-blobs --keys "n n n x 1"',
    "main-zoomed": 'blobs --keys "n n n n F I L"',
    "main-target": 'line --keys "n n n n"',
    "trace": 'and --view trace --keys "e e ."',
    "weights": 'seven-blobs --view weights --keys "n n n"',
    "predictors": 'overlapping-blobs --view predictors --keys "e e down down"',
    "held-out": 'overlapping-blobs --test-fraction 0.3 --view held-out --keys "e"',
    "lift": 'xor --view lift --keys "f r"',
    "proof": 'worst-case --view proof --keys "r"',
    "evidence": 'two-blobs --view evidence --keys "n"',
    "evidence-witness": "xor --view evidence",
    "dual": 'telltale --view dual --keys "r"',
    "slack": 'overlapping-blobs --view slack --keys "e e"',
    "hoeffding": "--view hoeffding",
    "editor": 'telltale --view editor --keys "tab l left left left p n n"',
    "editor-table": 'telltale --view editor --keys "t 2 space x space 1 tab enter"',
    "editor-table-ascii": 'xor --ascii --view editor --keys "t up tab"',
    "predict": 'telltale --view predict --keys "n enter"',
    "neuron": 'xor --view neuron --keys "f n n"',
    "neuron-classes": 'iris --multiclass --view neuron --keys "n n n"',
    "weight-space": 'blobs --view weight-space --keys "r"',
    "weight-space-xor": 'xor --view weight-space --keys "n n n"',
    "steer": 'xor --view steer --keys "< < < < < < < < < right right right right tab up"',
    "steer-carried-on": 'blobs --view steer --keys "< < < p n"',
    "help": 'and --keys "?"',
    "menu": 'and --keys "v"',
    "search": 'and --keys "/ s t e p"',
    "lesson": 'lesson update --keys "."',
    "classes": 'seven-blobs --multiclass --columns 1,2 --keys "e e e n"',
    "classes-ascii": 'iris --multiclass --ascii --test-fraction 0.2 --keys "e e e n"',
    "classes-weights": 'seven-blobs --multiclass --view weights --keys "e n"',
    "classes-held-out": 'seven-blobs --multiclass --test-fraction 0.3 --view held-out --keys "e"',
    "classes-evidence": "iris --multiclass --view evidence",
    "classes-voted": 'iris --multiclass --view predictors --keys "e e e down down"',
    "words": 'reviews --ngrams 2 --view words --keys "e m m"',
    "words-main-ascii": 'reviews --ascii --keys "e e m"',
    "batch": 'blobs --batch --keys "e . . . . . . . . . . . . . . . . . ."',
    "digits": 'digits --hide-verdict --keys "g 3 0 enter"',
    "digits-weights": 'digits --view weights --theme light --keys "g 3 0 enter"',
    "digits-ascii": 'digits --positive 3 --ascii --view weights --keys "n n n n"',
}


def colours(svg, width, rows):
    """A grid of letters, and what each stands for."""
    styles = dict(re.findall(r"\.(terminal-\d+-r\d+) \{ (.*?) \}", svg))
    paper, ink = {}, {}
    for colour, x, y, size in re.findall(
        r'<rect fill="(#\w+)" x="([\d.]+)" y="([\d.]+)" width="([\d.]+)"', svg
    ):
        for i in range(round(float(size) / CELL_WIDTH)):
            paper[int(float(y) / CELL_HEIGHT), round(float(x) / CELL_WIDTH) + i] = colour
    for name, x, y, text in re.findall(
        r'<text class="(terminal-\d+-r\d+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)<', svg
    ):
        for i, glyph in enumerate(html.unescape(text)):
            if not glyph.isspace():
                ink[int(float(y) / CELL_HEIGHT), round(float(x) / CELL_WIDTH) + i] = styles[name]
    cells = [
        [f"{ink.get((y, x), 'blank')} on {paper.get((y, x))}" for x in range(width)] for y in rows
    ]
    letters = dict(zip(sorted({cell for row in cells for cell in row}), LETTERS))
    grid = ["".join(letters[cell] for cell in row) for row in cells]
    return "\n".join([*grid, "", *(f"{letter} {style}" for style, letter in letters.items()), ""])


def test_every_view_has_a_snapshot():
    assert set(VIEWS) <= set(SCREENS)


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 40)])
@pytest.mark.parametrize("name", SCREENS)
def test_snapshot(cli, snapshot, name, width, height):
    Path("play.txt").write_text("press + + + space\ntick 10\ntick 10\n")
    done = cli(f"{SCREENS[name]} --headless --size {width}x{height} --screenshot screen.svg")
    assert done.status == 0
    # A view is taken without the header, so that a change to that fails only its own snapshot.
    rows = slice(HEADER) if name == "header" else slice(HEADER, None)
    grid = colours(Path("screen.svg").read_text("utf-8"), width, range(height)[rows])
    text = "".join(done.out.splitlines(keepends=True)[rows])
    snapshot(FOLDER / f"{name}-{width}x{height}.txt", f"{text}\n{grid}")
