"""perceptron-tui compare"""

import argparse
import math
from collections.abc import Sequence
from dataclasses import asdict

from perceptron_tui.analysis.compare import (
    LearnerResult,
    compare,
    compare_report,
    error_curves,
    other_rules,
    rule_name,
)
from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.predictors import VoteCounter
from perceptron_tui.analysis.report import Report, run_report
from perceptron_tui.analysis.trials import (
    MAX_TRIALS,
    SharedFindings,
    last_frames,
    outcome,
    run_trials,
    trials_report,
)
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import (
    Output,
    print_json,
    print_note,
    with_progress,
    with_spinner,
    write_csv,
)
from perceptron_tui.core.needs import Need
from perceptron_tui.export.figures.choice import check_figure_path
from perceptron_tui.render.cells import Canvas, Ink, key
from perceptron_tui.render.numbers import number, percent
from perceptron_tui.render.plotdata.curves import Axis
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.prose.sentences import state_sentence
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup import values
from perceptron_tui.setup.arguments import command_line_options
from perceptron_tui.setup.opening import with_dense_points
from perceptron_tui.setup.problem import Frame
from perceptron_tui.setup.varying import Variant, combinations, variants
from perceptron_tui.support import Work, count, listing
from perceptron_tui.support.errors import InputError
from perceptron_tui.support.files.writing import check_name
from perceptron_tui.support.text import spreadsheet_text
from perceptron_tui.support.work import at_share

_EXAMPLES = [
    "compare overlapping-blobs --test-fraction 0.3",
    "compare iris --vary order=cyclic,shuffle --vary rate=1,0.1",
    "compare line --vary n=10,100 --trials 200 --csv sweep.csv",
]
_COMMON = "--vary --trials --label --multiclass --test --max-epochs --seed --csv --figure --json"
_CURVES = {
    "perceptron": ("P", Ink.STRONG),
    "batch": ("B", Ink.MINUS),
    "delta": ("D", Ink.PLUS),
    "batch_delta": ("E", Ink.SECOND),
    "your_rule": ("Y", Ink.ACCENT),
}
_PANEL_HEIGHT = 13
_CELLS_SOLVED = 4_000_000  # more sparse points stay sparse, and get no verdict
_FIELDS = ("error_in", "error_out", "updates", "margin")
_RESULTS = {"updates": "updates", "error_in": "training error", "error_out": "test error"}
_STATISTICS = ("mean", "median", "std")


def main(words: Sequence[str]) -> int:
    parser = CommandParser("compare", "DATA [options]", _EXAMPLES, _COMMON)
    about = "make a run for each value of an option"
    parser.add_argument("--vary", action="append", metavar="NAME=A,B", help=about)
    parser.add_value(
        "--trials", values.whole(1, MAX_TRIALS), "N", "with --vary: seeds for each run"
    )
    parser.add_file("--csv", "write the table")
    parser.add_data()
    parser.add_figure("the boundaries and the curves")
    arguments = parser.parse(words)
    figure = arguments.figure and check_figure_path(arguments.figure)
    if arguments.vary:
        return _sweep(arguments, figure)
    if arguments.trials:
        raise InputError("--trials goes with --vary here. Add that, or use the command trials.")
    cursor = open_arguments(arguments)
    if math.prod(cursor.run.problem.features.shape) <= _CELLS_SOLVED:
        cursor = with_dense_points(cursor, "compare")
    check_outputs(arguments, arguments.csv and check_name(arguments.csv, ".csv"), figure)
    if figure:
        cursor.run.problem.require("A figure of the boundaries", Need.DENSE, "Drop --figure.")
    with_progress(cursor.to_limit(), "Training")
    frame, findings = cursor.frame, Findings(cursor.run.problem)
    with_spinner(lambda: findings.solve(remedy=False, fewest=False), "Solving")
    others = with_progress(other_rules(frame), "Training the other rules")
    results = with_progress(compare(frame, findings, others), "Comparing")
    if arguments.csv:
        rows = ([name, *(getattr(e, field) for field in _FIELDS)] for name, e in results.items())
        write_csv(arguments.csv, ["learner", *_FIELDS], rows)
    if figure:
        from perceptron_tui.export.figures import experiments, style

        print_note(style.save(experiments.compare_figure(frame, results, others), figure))
    if arguments.json:
        print_json(compare_report(frame, findings, results))
        return 0

    output = Output(arguments, arguments.csv, figure)
    # The pictures come first, so that the summary is what stays on the screen.
    scene = Scene(cursor, Controls(interactive=False), findings)
    # The other rules have a chart of their own.
    drawn = {name: result for name, result in results.items() if result.rate is None}
    if frame.problem.has(Need.DENSE):
        with output.picture(_PANEL_HEIGHT * math.ceil(len(drawn) / 3)) as canvas:
            _draw_boundaries(canvas, scene, drawn)
        plane = scene.plane(canvas)
        output.say(f"Each boundary, with its training error: {plane.title}  {plane.hidden}".strip())
    if others:
        _show_other_rules(output, frame, others)
    output.say()
    output.heading(frame.problem)
    output.say(state_sentence(frame, findings), "bold")
    header = ["learner", "training error", "test error", "updates", "margin"]
    output.table([header, *(_row(name, result) for name, result in results.items())])
    least, noun = frame.problem.model.margin_name, frame.problem.notation.noun
    output.say(f"The margin is the smallest {least} when ‖w‖ = 1, {noun} included.")
    if findings.separable and "least_slack" in results:
        output.say("No separator needs slack, so the least slack row shows the widest margin.")
    elif reason := findings.why_no_slack():
        output.say(reason)
    output.name_the_files()
    return 0


def _show_other_rules(output: Output, frame: Frame, others: dict[str, Frame]) -> None:
    curves = error_curves({rule_name(frame.problem.setup): frame, **others})
    epochs = max(curve[-1][0] for curve in curves.values())
    # The first epoch's fall from 100% would flatten all that follows.
    worst = max(
        error for curve in curves.values() for _, error in curve[len(curve) // 20 + 1 :] or curve
    )
    y = Axis(0, next(top for top in (0.1, 0.2, 0.4, 0.6, 1) if top >= worst), label=percent)
    names = {name: name.replace("_", " ") for name in curves}
    with output.picture(16) as canvas:
        legend = [key(*_CURVES[name], names[name]) for name in curves]
        chart = Chart(
            canvas.panel("Training error, by epoch", legend), Axis(0, epochs, whole=True), y
        )
        for name, curve in curves.items():
            chart.curve([at for at, _ in curve], [error for _, error in curve], _CURVES[name][1])
        for i, (name, curve) in enumerate(curves.items()):
            for at, error in curve[5 + 6 * i :: 20]:  # letters, which need no colour
                chart.letter(at, error, _CURVES[name][1], _CURVES[name][0])
    runs = (f"{name} at η = {other.problem.rule.rate:g}" for name, other in others.items())
    most = count(next(iter(others.values())).problem.setup.max_epochs or 0, "epoch")
    output.say(f"The other rules go through the rows in order, for up to {most}: {listing(runs)}.")


def _row(name: str, result: LearnerResult) -> list[str]:
    return [
        name.replace("_", " "),
        percent(result.error_in),
        "-" if result.error_out is None else percent(result.error_out),
        "-" if result.updates is None else f"{result.updates:,}",
        "-" if result.margin is None else number(result.margin),
    ]


def _draw_boundaries(canvas: Canvas, scene: Scene, results: dict[str, LearnerResult]) -> None:
    """A small picture for each, since their lines nearly coincide."""
    width = canvas.width // 3
    for i, (name, result) in enumerate(results.items()):
        panel = canvas.part(i % 3 * width, i // 3 * _PANEL_HEIGHT, width, _PANEL_HEIGHT)
        inside = panel.panel(f"{name.replace('_', ' ')} {percent(result.error_in)}")
        plane = scene.plane(inside)
        if result.state is not None:
            field = plane.field(result.state)
        else:
            counter = VoteCounter(scene.cursor.run, plane.coarse_features)
            votes = with_progress(counter.votes(scene.frame.step), "Voting")
            field = plane.coarse_grid.spread(votes)
        area = plane.open(inside)
        plane.points(area)
        plane.boundary(area, field, Ink.STRONG)


# With --vary


def _sweep(arguments: argparse.Namespace, figure: str | None) -> int:
    given = command_line_options(arguments)
    runs = with_progress(
        variants(arguments.data, given, combinations(arguments.vary, given)), "Loading"
    )
    check_outputs(arguments, arguments.csv and check_name(arguments.csv, ".csv"), figure)
    frames: list[Frame] = []
    if arguments.trials:
        results = reports = with_progress(_trials(runs, arguments), "Running trials")
    else:
        frames = with_progress(last_frames([run.problem for run in runs]), "Training")
        results = [asdict(with_progress(outcome(frame), "Scoring")) for frame in frames]
        reports = with_progress(_reports(frames), "Solving") if arguments.json else []
    if arguments.csv:
        _write(arguments.csv, runs, results)
    if figure:
        from perceptron_tui.export.figures import style, sweeps

        print_note(style.save(sweeps.sweep_figure(runs, results, frames), figure))
    if arguments.json:
        print_json({"runs": [{"settings": run.settings, **r} for run, r in zip(runs, reports)]})
    else:
        output = Output(arguments, arguments.csv, figure)
        _summarise(output, runs, results)
        output.name_the_files()
    return 0


def _trials(runs: list[Variant], arguments: argparse.Namespace) -> Work[list[Report]]:
    reports: list[Report] = []
    for _, problem in runs:
        work = run_trials(problem, arguments.trials, with_bounds=arguments.json)
        reports.append(
            trials_report(problem, (yield from at_share(work, len(reports) / len(runs))))
        )
    return reports


def _reports(frames: list[Frame]) -> Work[list[Report]]:
    solved, reports = SharedFindings(slack=True), list[Report]()
    for frame in frames:
        work = run_report(frame, solved.of(frame.problem))
        reports.append((yield from at_share(work, len(reports) / len(frames))))
    return [report | {"history": None, "classified": None} for report in reports]


def _write(path: str, runs: list[Variant], results: list[Report]) -> None:
    def cells(result: Report) -> Report:
        if "trials" not in result:
            return {name: result[name] for name in ("status", "steps", *_RESULTS)}
        each = {f"{k}_{s}": result[k] and result[k][s] for k in _RESULTS for s in _STATISTICS}
        return {name: result[name] for name in ("trials", "converged")} | each

    rows = (
        [*map(spreadsheet_text, run.settings.values()), *cells(result).values()]
        for run, result in zip(runs, results)
    )
    write_csv(path, [*runs[0].settings, *cells(results[0])], rows)


def _summarise(output: Output, runs: list[Variant], results: list[Report]) -> None:
    problems, trials = [run.problem for run in runs], results[0].get("trials")
    facts = [describe_setup(problem) for problem in problems]
    shared = [fact for fact in facts[0] if all(fact in others for others in facts)]
    notes = (n for n in problems[0].notes if all(n in problem.notes for problem in problems))
    output.title([problems[0].train.name, *shared], notes)
    output.say()
    names = {k: name for k, name in _RESULTS.items() if any(r[k] is not None for r in results)}
    if trials:
        rows = [["converged", *names.values()]]
        rows += [[percent(r["converged"] / trials), *_statistics(r, names)] for r in results]
    else:
        rows = [["status", *names.values()]]
        rows += [[r["status"], *(_cell(k, r[k]) for k in names)] for r in results]
    settings = [list(runs[0].settings), *(list(run.settings.values()) for run in runs)]
    output.table([[", ".join(own), *row] for own, row in zip(settings, rows)])
    if trials:
        output.say(f"Each is the mean (median) ± standard deviation of {count(trials, 'trial')}.")
    if any(problem.test is None for problem in problems) and "error_out" in names:
        output.say(
            "Where no points are held out, the test error is for new points of the same kind."
        )


def _statistics(result: Report, names: dict[str, str]) -> list[str]:
    cells = ([_cell(k, result[k] and result[k][s]) for s in _STATISTICS] for k in names)
    return [f"{mean} ({median}) ± {spread}" for mean, median, spread in cells]


def _cell(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.1f}".removesuffix(".0") if name == "updates" else percent(value)
