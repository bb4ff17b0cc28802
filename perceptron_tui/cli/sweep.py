"""perceptron-tui compare --vary"""

import argparse
from dataclasses import asdict

from perceptron_tui.analysis.report import Report, run_report
from perceptron_tui.analysis.trials import (
    SharedFindings,
    last_frames,
    outcome,
    run_trials,
    trials_report,
)
from perceptron_tui.cli.options import check_outputs
from perceptron_tui.cli.output import Output, print_json, print_note, write_csv
from perceptron_tui.cli.waiting import with_progress
from perceptron_tui.render.numbers import percent
from perceptron_tui.render.prose.settings import describe_setup
from perceptron_tui.setup.arguments import command_line_options
from perceptron_tui.setup.problem import Frame
from perceptron_tui.setup.varying import Variant, combinations, variants
from perceptron_tui.support import Work, count
from perceptron_tui.support.files.writing import check_name
from perceptron_tui.support.text import spreadsheet_text
from perceptron_tui.support.work import at_share

_RESULTS = {"updates": "updates", "error_in": "training error", "error_out": "test error"}
_STATISTICS = ("mean", "median", "std")


def sweep(arguments: argparse.Namespace, figure: str | None) -> int:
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
    output.say(" · ".join([problems[0].train.name, *shared]), "bold")
    for note in problems[0].notes:
        if all(note in problem.notes for problem in problems):
            output.say(note, "dim")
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
