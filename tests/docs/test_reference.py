"""The reference's tables are made from the program's own. --update-snapshots rewrites them."""

import importlib
import re
from itertools import groupby

import pytest

from perceptron_tui import Perceptron
from perceptron_tui.cli.commands import COMMANDS
from perceptron_tui.cli.options import CommandParser
from perceptron_tui.marking.diagnose.hypothesis import BUGS, CONVENTIONS, HABITS
from perceptron_tui.marking.diagnose.sentences import PRINT_STATEMENTS
from perceptron_tui.setup.options import OPTIONS
from perceptron_tui.support import exact
from perceptron_tui.tui.modes.catalogue import TABS, VIEWS, place_of
from tests.docs.manual import PAGES, page

COMMON = ("--help", "--help-all", "--json", "--ascii", "--theme")
SETUP = {option.flag: option.about for option in OPTIONS.values()}
# A command that shares options with an earlier one names them, and does not explain them again.
LIKE = {"lesson": ("simulator", "[the app](#the-app)"), "diagnose": ("check", "[`check`](#check)")}
KEY_NAMES = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def table(heads, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (heads, *rows)]
    lines = [f"| {line} |" for line in lines]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def code(*words):
    text = " ".join(filter(None, words))
    return f"`{text}`" if text else ""


@pytest.fixture
def generate(snapshot):
    def compare(name, **parts):
        text = page(name)
        for part, body in parts.items():
            start = f"<!-- generated: {part.replace('_', '-')} -->\n"
            before, after = text.split(start)
            text = f"{before}{start}\n{body}\n\n{after[after.index('<!-- end -->') :]}"
        snapshot(PAGES[name], text)

    return compare


@pytest.fixture
def parsers(monkeypatch):
    """Each command's parser, taken just before it would read its arguments."""
    found = []

    def stop(parser, words):
        found.append(parser)
        raise SystemExit

    monkeypatch.setattr(CommandParser, "parse", stop)
    for name in ("simulator", *COMMANDS):
        with pytest.raises(SystemExit):
            importlib.import_module(f"perceptron_tui.cli.{name}").main([])
    return found


def test_the_setup_options(generate):
    def row(option):
        default = option.default
        shown = "" if default in (None, ()) or default is False else default
        shown = exact(shown) if isinstance(shown, float) else str(shown)
        return code(option.flag, option.metavar), code(shown), option.about

    groups = list(dict.fromkeys(option.group for option in OPTIONS.values()))
    in_order = sorted(OPTIONS.values(), key=lambda option: groups.index(option.group))
    sections = [
        f"## {group.capitalize()}\n\n{table(('Option', 'Default', 'Meaning'), map(row, options))}"
        for group, options in groupby(in_order, lambda option: option.group)
    ]
    generate("reference/options.md", options="\n\n".join(sections))


def test_the_commands(generate, parsers):
    by_name = dict(zip(("simulator", *COMMANDS), parsers))

    def listed(flags):
        return ", ".join(map(code, flags))

    def typed(action):
        value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
        return code(", ".join(action.option_strings), value)

    def options(actions):
        rows = [(typed(action), action.help) for action in dict.fromkeys(actions)]
        return table(("Argument", "Meaning"), rows) if rows else ""

    def section(parser):
        name = parser.prog.removeprefix("perceptron-tui").strip()
        usage = parser.format_usage().splitlines()[0].removeprefix("usage: ")
        takes = [flag for flag, action in parser.actions.items() if SETUP.get(flag) == action.help]
        assert ("DATA" in usage) == (len(takes) == len(SETUP))  # the page says this once
        shared = {parser.actions[flag] for flag in (*COMMON, *takes)}
        own = [a for a in parser.actions.values() if a not in shared and a.metavar != "DATA"]
        also = []
        if name in LIKE:
            other, link = LIKE[name]
            explained = {(typed(a), a.help) for a in by_name[other].actions.values()}
            again = [a for a in own if (typed(a), a.help) in explained]
            own = [a for a in own if a not in again]
            also.append(f"Like {link}, it takes {listed(a.option_strings[-1] for a in again)}.")
        if takes and "DATA" not in usage:
            also.append(f"It takes these [setup options](options.md): {listed(takes)}.")
        heading = f"## `{name}`" if name else "## The app"
        parts = [heading, code(usage), parser.description.splitlines()[0], options(own), *also]
        return "\n\n".join(filter(None, parts))

    common = options(parsers[0].actions[flag] for flag in COMMON)
    commands = "\n\n".join(map(section, parsers))
    generate("reference/commands.md", common_options=common, commands=commands)


def test_the_keys(generate, app):
    def names(key):
        return " ".join(code(KEY_NAMES.get(name, name)) for name in key.keys)

    def keys(rows):
        return table(("Key", "Does"), rows)

    common = [
        (code(key.label) if key.keys == ("1",) else names(key), key.alone or key.about)
        for key in app().app.controller.common_keys()
        if key.alone or key.about
    ]
    sections = {}
    for name, view in VIEWS.items():
        own = app(view=name).app.controller.views.mode.keys()
        if rows := [(code(key.label) or names(key), key.about) for key in own if key.about]:
            sections.setdefault(view.title, f"### {view.title}\n\n{keys(rows)}")
    generate("reference/keys.md", keys=keys(common), view_keys="\n\n".join(sections.values()))


def test_the_views(generate):
    rows = [
        (f"{place_of(name)[0]} {tab}", VIEWS[name].title, VIEWS[name].about, name)
        for tab, names in TABS.items()
        for name in names
    ]
    rows = [(*row, code("v", VIEWS[name].key), code(name)) for *row, name in rows]
    generate("reference/views.md", views=table(("Tab", "View", "Shows", "Keys", "Name"), rows))


def test_every_option_that_the_manual_names_exists(parsers):
    foreign = {
        "--update-snapshots",
        "--sweeps",
        "--user",
        "--wheel-dir",
        "--no-index",
        "--find-links",
    }
    known = {flag for parser in parsers for flag in parser.actions} | foreign
    for name in PAGES:
        text = re.sub(r"`(bwrap|docker) .*?`", "", page(name))
        assert set(re.findall(r"(?<![\w!-])--[a-z][\w-]*", text)) <= known, name


def test_the_manual_gives_every_data_set_cause_and_print_statement(cli):
    for dataset in cli("datasets --json").report["datasets"]:
        assert f"`{dataset['name']}`" in page("reference/data.md")
    for cause in (*(CONVENTIONS | BUGS).values(), *HABITS):
        assert f"`{cause}`" in page("reference/diagnose.md")
    for language, statement in PRINT_STATEMENTS.items():
        assert f"| {language} | `{statement}` |" in page("how-to/check-my-code.md")


def test_the_manual_gives_every_keyword_of_the_class():
    for keyword in Perceptron().get_params():
        assert f"`{keyword}`" in page("reference/python.md")
