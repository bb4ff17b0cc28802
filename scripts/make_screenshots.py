"""Drives the real app to make each screenshot, and the animation of XOR being solved."""

import base64
import html
import re
import shlex
import sys
import tempfile
from pathlib import Path

from perceptron_tui.cli.main import main

SHOTS = {
    "main": '--keys "n n n n"',
    "mistake": '--keys "n n m"',
    "words": 'reviews --ngrams 2 --view words --size 100x28 --keys "e m m"',
    "large": 'moons --features poly:3 --test-fraction 0.25 --size 120x40 --keys "e e e e e e n"',
    "lift": 'xor --features product --view lift --keys "r"',
    "proof": '--view proof --keys "r"',
    "slack": 'overlapping-blobs --view slack --keys "e e"',
    "hoeffding": "--view hoeffding",
    "lesson": 'lesson update --keys "."',
    "neuron": 'xor --features product --view neuron --keys "n n"',
    "weight-space": 'and --view weight-space --size 120x40 --keys "n n n n n n n n"',
    "digits": 'digits --update-margin 10000 --size 120x40 --keys "g 5 5 6 enter"',
    "classes": 'seven-blobs --multiclass --columns 1,2 --size 120x40 --keys "e e e n"',
}
XOR_KEYS = "n n n n f n n n n"
SECONDS_A_FRAME = 1.2
LAST_FRAME_REPEATS = 3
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


def animation(frames: list[str]) -> str:
    """Stacked frames, each shown for its share of one loop. The last shows where CSS cannot."""
    box = re.findall(r'viewBox="([^"]*)"', frames[0])[0]
    slots = len(frames) + LAST_FRAME_REPEATS
    styles, images = [], []
    for i, frame in enumerate(frames):
        styles.append(
            f"@keyframes f{i} {{ 0% {{ opacity: 0 }}"
            f" {100 * i / slots:.2f}%, 100% {{ opacity: 1 }} }}"
            f" #f{i} {{ animation: f{i} {slots * SECONDS_A_FRAME:g}s step-end infinite }}"
        )
        data = base64.b64encode(frame.encode()).decode()
        size = 'width="100%" height="100%"'
        images.append(f'<image id="f{i}" {size} href="data:image/svg+xml;base64,{data}"/>')
    body = "\n".join(["<style>", *styles, "</style>", *images])
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">\n{body}\n</svg>\n'


def make_all(folder: Path) -> None:
    for name, arguments in SHOTS.items():
        (folder / f"{name}.svg").write_text(screenshot(arguments), "utf-8")
    keys = XOR_KEYS.split()
    frames = [screenshot(f'xor --keys "{" ".join(keys[:i])}"') for i in range(len(keys) + 1)]
    (folder / "xor.svg").write_text(animation(frames), "utf-8")


if __name__ == "__main__":
    make_all(Path(sys.argv[1]))
