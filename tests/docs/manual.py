"""Finds the manual's pages and the examples in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix().removeprefix("docs/"): path
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}


class Block(NamedTuple):
    language: str
    title: str  # the name of the file that the reader is told to save it as
    text: str


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def examples(name):
    """The page's blocks in order. A whole command within a sentence or a table counts as one."""
    fenced = r'^```(\w*)(?: title="([^"]*)")?\n(.*?)^```'
    inline = r"`(perceptron-tui [^`\n]*)`"
    found = re.findall(f"{fenced}|{inline}", page(name), re.S | re.M)
    return [
        Block("sh", "", command) if command else Block(language, title, text)
        for language, title, text, command in found
        if not re.search(r"\b[A-Z]+\b|\[", command)  # a pattern, such as run DATA [options]
    ]


def blocks(name, language):
    return [block.text for block in examples(name) if block.language == language]
