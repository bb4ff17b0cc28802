"""Drives the real app to make each of the manual's pictures and animations."""

import base64
import html
import re
import shlex
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from perceptron_tui.cli.main import main

SHOTS = {
    "start": "",
    "mistake": '--keys "m m m"',
    "corrected": '--keys "m m m m"',
    "converged": '--keys "r"',
    "words": 'reviews --ngrams 2 --view words --size 100x28 --keys "e m m"',
    "large": '--size 120x40 --keys "m m m m"',
    "lift": 'xor --features product --view lift --keys "r"',
    "proof": '--view proof --keys "r"',
    "slack": 'overlapping-blobs --view slack --keys "e e"',
    "hoeffding": "--view hoeffding",
    "lesson": 'lesson update --keys "."',
    "neuron": 'xor --features product --view neuron --keys "n n"',
    "weight-space": 'paper --no-bias --seed 309 --view weight-space --size 120x40 --keys "n n n n"',
    "digits": 'digits --update-margin 10000 --size 120x40 --keys "g 5 5 6 enter"',
    "classes": 'seven-blobs --multiclass --columns 1,2 --size 120x40 --keys "e e e n"',
}
# The data, the keys before the first frame, a key for each further frame, and a frame's seconds.
ANIMATIONS = {
    "correcting": ("blobs", "m m", "m m", 2.5),
    "xor": ("xor", "", "n n n n f n n n n", 1.2),
}
LAST_FRAME_SECONDS = 4
CELL_WIDTH, CELL_HEIGHT, BASELINE = 12.2, 24.4, 18.5  # in Rich's SVG


def place_braille(run: re.Match[str]) -> str:
    """Fonts disagree on the width of braille and shapes, so each gets a position of its own."""
    attributes, text = run[1], html.unescape(run[2])
    left = re.search(r' x="([\d.]+)"', attributes)
    if left is None or not re.search("[\u25a0-\u28ff]", text):
        return run[0]
    attributes = re.sub(r' (x|textLength|clip-path)="[^"]*"', "", attributes)
    return "".join(
        f'<text{attributes} x="{float(left[1]) + i * CELL_WIDTH:.1f}">{html.escape(glyph)}</text>'
        for i, glyph in enumerate(text)
        if not glyph.isspace()
    )


def draw_half_blocks(run: re.Match[str]) -> str:
    """A terminal fills exactly half the cell, where a font leaves seams."""
    found = re.search(r'(class="[^"]*") x="([\d.]+)" y="([\d.]+)"', run[1])
    text = html.unescape(run[2])
    if found is None or set("".join(text.split())) != {"▄"}:
        return run[0]
    left, top = float(found[2]), float(found[3]) - BASELINE + CELL_HEIGHT / 2
    size = f'width="{CELL_WIDTH}" height="{CELL_HEIGHT / 2 + 0.25:g}" shape-rendering="crispEdges"'
    return "".join(
        f'<rect {found[1]} x="{left + i * CELL_WIDTH:.1f}" y="{top:.1f}" {size}/>'
        for i, glyph in enumerate(text)
        if glyph == "▄"
    )


def screenshot(arguments: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "screen.svg")
        if main([*shlex.split(arguments), "--headless", "--json", "--screenshot", str(path)]):
            sys.exit(f"Could not draw: {arguments}")
        svg = re.sub(r"\s*<!--.*?-->", "", path.read_text("utf-8"))
        for mend in (draw_half_blocks, place_braille):
            svg = re.sub(r"<text([^>]*)>([^<]*)</text>", mend, svg)
        return svg


def animation(frames: list[str], seconds: float) -> str:
    """Stacked frames, each shown for its share of one loop. The last shows where CSS cannot."""
    box = re.findall(r'viewBox="([^"]*)"', frames[0])[0]
    loop = seconds * (len(frames) - 1) + LAST_FRAME_SECONDS
    styles, images = [], []
    for i, frame in enumerate(frames):
        styles.append(
            f"@keyframes f{i} {{ 0% {{ opacity: 0 }}"
            f" {100 * i * seconds / loop:.2f}%, 100% {{ opacity: 1 }} }}"
            f" #f{i} {{ animation: f{i} {loop:g}s step-end infinite }}"
        )
        data = base64.b64encode(frame.encode()).decode()
        size = 'width="100%" height="100%"'
        images.append(f'<image id="f{i}" {size} href="data:image/svg+xml;base64,{data}"/>')
    body = "\n".join(["<style>", *styles, "</style>", *images])
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">\n{body}\n</svg>\n'


def make_all(folder: Path) -> None:
    for name, arguments in SHOTS.items():
        (folder / f"{name}.svg").write_text(screenshot(arguments), "utf-8")
    for name, (data, before, during, seconds) in ANIMATIONS.items():
        presses = accumulate(during.split(), "{} {}".format, initial=before)
        frames = [screenshot(f'{data} --keys "{keys}"') for keys in presses]
        (folder / f"{name}.svg").write_text(animation(frames, seconds), "utf-8")
    if main(["run", "blobs", "--figure", str(folder / "figure.png")]):
        sys.exit("Could not draw the tutorial's figure.")


if __name__ == "__main__":
    make_all(Path(sys.argv[1]))
