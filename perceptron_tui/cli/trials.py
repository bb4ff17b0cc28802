"""perceptron-tui trials"""

import math
from collections.abc import Sequence
from dataclasses import astuple, fields

import numpy as np

from perceptron_tui.analysis.report import Report
from perceptron_tui.analysis.trials import (
    FRESH_POINTS,
    MAX_TRIALS,
    Trial,
    run_trials,
    trials_report,
)
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import Output, print_json, print_note, with_progress, write_csv
from perceptron_tui.export.figures.choice import check_figure_path
from perceptron_tui.render.cells import Canvas, Ink
from perceptron_tui.render.numbers import nice_ceiling, number
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.setup import values
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import count
from perceptron_tui.support.files.writing import check_name
from perceptron_tui.support.shell import in_ascii

_EXAMPLES = [
    "trials line --n 100 --order misclassified --trials 1000",
    "trials train.dat --test test.dat --order shuffle --csv out.csv",
]
_COMMON = "--trials --label --n --order --init --max-epochs --test --seed --csv --figure --json"
_QUANTITIES = {"updates": "updates", "error_in": "E_in", "error_out": "E_out"}
_CHART_WIDTH = 36  # a narrower histogram has no room to label its axis
_METHODS = {
    "test": "E_out is the error on the test points.",
    "exact": "E_out is exact: the area between the target and the learned line.",
    "fresh": f"E_out is estimated on {FRESH_POINTS:,} fresh points for each trial.",
    None: "To measure the test error E_out, add --test FILE or --test-fraction F.",
}


def main(words: Sequence[str]) -> int:
    parser = CommandParser("trials", "DATA [--trials N] [options]", _EXAMPLES, _COMMON)
    parser.add_value("--trials", values.whole(1, MAX_TRIALS), "N", "how many runs", 100)
    parser.add_file("--csv", "write each trial, with its seed")
    parser.add_data()
    parser.add_figure("the histograms")
    arguments = parser.parse(words)
    figure = arguments.figure and check_figure_path(arguments.figure)
    problem = open_arguments(arguments).run.problem
    check_outputs(arguments, arguments.csv and check_name(arguments.csv, ".csv"), figure)
    trials = with_progress(run_trials(problem, arguments.trials), "Running trials")
    if arguments.csv:
        header = ["trial", *(field.name for field in fields(Trial))]
        write_csv(arguments.csv, header, ((i, *astuple(t)) for i, t in enumerate(trials, 1)))
    if figure:
        from perceptron_tui.export.figures import experiments, style

        print_note(style.save(experiments.trials_figure(problem, trials), figure))
    report = trials_report(problem, trials)
    if arguments.json:
        print_json(report)
    else:
        output = Output(arguments, arguments.csv, figure)
        _summarise(output, problem, trials, report)
        output.name_the_files()
    return 0


def _summarise(output: Output, problem: Problem, trials: list[Trial], report: Report) -> None:
    output.heading(problem)
    others = "".join(f", {report[end]:,} {end}" for end in ("stalled", "diverged") if report[end])
    output.say(
        f"{count(len(trials), 'trial')}: {report['converged']:,} converged, {report['limit']:,} "
        f"hit a limit, {report['stuck']:,} stuck{others}. The table includes them all.",
        "bold",
    )
    names = _QUANTITIES | {"share_of_bound": "updates / bound"}
    rows = [[name, *map(number, report[k].values())] for k, name in names.items() if report[k]]
    output.table([["", *report["updates"]], *rows])
    shown = [key for key in _QUANTITIES if report[key] and report[key]["std"] > 0]
    if shown:
        _draw_histograms(output, trials, shown)
    output.say(_METHODS[report["error_out_method"]])
    if 0 < report["bounded"] < len(trials):
        output.say(f"The row updates / bound uses only the {report['bounded']:,} separable trials.")
    if report["all_alike"]:
        output.say("Nothing in this setup is random, so all trials are alike. Try --order shuffle.")
    slowest = report["slowest"]
    output.say(f"The slowest trial took {count(slowest['updates'], 'update')}. To watch it:")
    command = slowest["command"] or f"pipe the same data in, with --seed {slowest['seed']}"
    output.command(in_ascii(command) if output.theme.ascii else command)


def _draw_histograms(output: Output, trials: list[Trial], keys: list[str]) -> None:
    """They go side by side, so that the summary fits a screen."""
    notes = []
    with output.picture(9) as canvas:
        if len(keys) == 3 and canvas.width < 3 * _CHART_WIDTH:
            keys = [key for key in keys if key != "error_in"]
            notes.append("There is no room for the chart of E_in. --figure FILE draws all three.")
        width = canvas.width // len(keys)
        for i, key in enumerate(keys):
            part = canvas.part(i * width, 0, width, canvas.height)
            notes.append(_histogram(part, _QUANTITIES[key], [getattr(t, key) for t in trials]))
    for note in filter(None, notes):
        output.say(note)


def _histogram(canvas: Canvas, title: str, observed: list[float]) -> str:
    """Draw it, and return a sentence about any trials that it leaves out."""
    top, note = max(observed), ""
    usual = float(np.quantile(observed, 0.97))
    if top > 3 * usual > 0:  # a heavy tail would squash the rest into one bar
        top = nice_ceiling(usual)
        if beyond := sum(value > top for value in observed):
            note = f"The {title} chart omits {count(beyond, 'trial')} beyond the right edge."
    width = nice_ceiling(top / (canvas.width // 3))
    width = max(width, 1) if isinstance(observed[0], int) else width
    edges = np.arange(math.floor(top / width) + 2) * width
    heights, _ = np.histogram(np.add(observed, width * 1e-9), edges)
    inside = canvas.panel(f"Trials by {title}")
    chart = Chart(
        inside, Axis(0, edges[-1]), Axis(0, nice_ceiling(max(heights.max(), 2)), whole=True)
    )
    chart.bars(edges, heights, Ink.PLUS)
    return note
