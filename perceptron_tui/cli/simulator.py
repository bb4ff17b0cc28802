"""With no command: the app, on a terminal or headless."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from perceptron_tui.cli.commands import COMMANDS, without_collecting
from perceptron_tui.cli.options import DATA_HELP, CommandParser, check_outputs
from perceptron_tui.cli.output import print_json, with_spinner
from perceptron_tui.render.cells import Theme
from perceptron_tui.render.cells.theme import speaks_utf8
from perceptron_tui.render.plots.scene import Controls
from perceptron_tui.setup import values
from perceptron_tui.setup.advice.suggestions import OptionNeeded
from perceptron_tui.setup.arguments import command_line_options
from perceptron_tui.setup.opening import open_data
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import InputError, listing, printable, quoted, suggestion
from perceptron_tui.support.files.reading import display_name, read_text
from perceptron_tui.support.files.writing import is_standard_output
from perceptron_tui.teaching import script
from perceptron_tui.tui.launch import DEFAULT_FPS, Launch
from perceptron_tui.tui.terminal.base import require_terminal

_EXAMPLES = [
    "                            # open the app on two clusters",
    "lesson start                # a first lesson, of five minutes",
    "xor                         # no line separates these; press f",
    "three-blobs                 # three classes",
    "marks.csv --label passed    # your own file",
    "run and --trace steps.md    # write every step as a table",
]
_COMMON = "--label --multiclass --features --rate --order --tie --init --max-epochs --seed --ascii"


def add_app_options(parser: CommandParser) -> None:
    parser.add_value(
        "--fps", values.whole(1, 120), "N", "the most frames to draw in a second", DEFAULT_FPS
    )
    with parser.group("without a terminal"):
        parser.add_switch("--headless", "print the app's final screen")
        about = 'keys to press, such as "f n n"; they come before --script'
        parser.add_value("--keys", str, "KEYS", about)
        parser.add_file("--script", "a file with an action or an expectation on each line")
        parser.add_value("--size", values.size, "80x24", "the size of the screen")
        parser.add_file("--screenshot", "save the final screen, as .svg or .txt")


def main(words: Sequence[str]) -> int:
    commands = "".join(f"\n  {name:11}{about}" for name, about in COMMANDS.items())
    about = f"Watch a perceptron learn, one update at a time.\n\ncommands:{commands}"
    usage = "[DATA] [options]\n       %(prog)s COMMAND --help"
    parser = CommandParser("", usage, _EXAMPLES, _COMMON, about)
    parser.add_argument("data", metavar="DATA", nargs="?", default="blobs", help=DATA_HELP)
    parser.add_switch("--version", "print the version")
    parser.add_switch("--hide-verdict", "hide whether the data are separable; press h to see")
    parser.add_argument("--view", default="main", help="the view to open, such as lift or proof")
    add_app_options(parser)
    parser.add_setup_options()
    if words and not words[0].startswith("-") and len(words) > 1 and words[1][:1] != "-":
        hint = suggestion(words[0], list(COMMANDS)) or " See perceptron-tui --help."
        raise InputError(f"There is no command {quoted(words[0])}.{hint}")
    arguments = parser.parse(words)

    texts = command_line_options(arguments)
    controls = Controls(hide_verdict=arguments.hide_verdict)
    try:
        cursor = with_spinner(lambda: open_data(arguments.data, texts), "Loading")
        launch = Launch(cursor, controls=controls)
    except OptionNeeded as question:
        if not (arguments.headless or sys.stdout.isatty()):
            raise
        setup = Setup(arguments.data).with_texts(texts)
        launch = Launch(open_data("blobs", {}), controls=controls, question=question, setup=setup)
    if (predictor := launch.cursor.run.problem.setup.predictor) != "last":
        controls.predictor = predictor
    return start(replace(launch, view=arguments.view), arguments)


def start(launch: Launch, arguments: argparse.Namespace) -> int:
    if not arguments.headless:
        for option in ("keys", "script", "size", "screenshot", "json"):
            if getattr(arguments, option):
                raise InputError(f"--{option} goes with --headless. Add that, or see run --help.")
        require_terminal()
    with without_collecting():
        from perceptron_tui.tui.modes.catalogue import VIEWS

    if launch.view not in VIEWS:
        raise InputError(f"--view takes {listing(VIEWS, 'or', 20)}, not {quoted(launch.view)}.")
    if arguments.headless:
        return _headless(launch, arguments)
    with without_collecting():
        from perceptron_tui.tui.live import run_live

    theme = Theme.detect(sys.stdout, arguments.ascii, arguments.theme)
    return run_live(replace(launch, theme=theme, fps=arguments.fps))


def _headless(launch: Launch, arguments: argparse.Namespace) -> int:
    from perceptron_tui.tui.headless import drive, play_script

    actions = [script.Action("--keys", "press", script.parse_keys(arguments.keys or ""))]
    if arguments.script:
        actions += script.parse_script(read_text(arguments.script), display_name(arguments.script))
    for action in actions:
        if action.verb == "screenshot":
            with script.errors_at(action.place):
                check_outputs(arguments, action.argument)
    check_outputs(arguments, arguments.screenshot and script.screenshot_path(arguments.screenshot))
    # Colours do not depend on the terminal, so that a script passes or fails everywhere.
    ascii = arguments.ascii or not (arguments.json or speaks_utf8(sys.stdout))
    theme = Theme(ascii=ascii, light=arguments.theme == "light")
    # Whoever presses nothing is a marker, and must neither start a record nor alter one.
    is_marker = not any(a.verb in ("press", "type", "click") and a.argument for a in actions)
    outcome = drive(
        replace(launch, theme=theme, fps=arguments.fps, only_reads_record=is_marker),
        arguments.size or (80, 24),
        partial(play_script, actions=actions, screenshot=arguments.screenshot),
    )
    if not arguments.json and not is_standard_output(arguments.screenshot):
        print(outcome.screen, end="")
    if outcome.error is not None:
        raise outcome.error
    if arguments.json:
        print_json(outcome.report)
    if outcome.failure:
        print("\n".join(map(printable, outcome.failure.split("\n"))), file=sys.stderr)
    return 1 if outcome.failure else 0
