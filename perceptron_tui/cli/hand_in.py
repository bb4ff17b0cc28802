"""The options of `run` that give results to hand in."""

import argparse
from collections.abc import Iterable

from perceptron_tui.analysis.classify import Classified, classify, read_new_points
from perceptron_tui.analysis.history import Milestone, count_milestones, milestones
from perceptron_tui.analysis.report import Report
from perceptron_tui.cli.options import CommandParser
from perceptron_tui.cli.output import Output, with_progress
from perceptron_tui.export import results
from perceptron_tui.export.figures.choice import TIMED
from perceptron_tui.export.latex import what_latex_loses
from perceptron_tui.export.tables import OutputTable, check_table_path, readable, write_table
from perceptron_tui.export.traces import EXTRAS, check_extras, write_trace
from perceptron_tui.setup import values
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import InputError, count, flag, listing

MAX_LINES_IN_JSON = 1_000_000
_POINTS_PRINTED = 100
_INPUTS_PRINTED = 4
_NEEDS = {"updates_only": "trace", "trace_with": "trace", "output": "classify"}


def add_hand_in_options(parser: CommandParser) -> None:
    with parser.group("results to hand in, as .csv, .md or .tex"):
        parser.add_file("--trace", "write the calculation, with a line for each step")
        parser.add_switch("--updates-only", "trace only the updates")
        about = f"add columns to the trace: {','.join(EXTRAS)}"
        parser.add_value("--trace-with", _extras, "LIST", about)
        parser.add_file("--history", "write a line for each epoch; --history - prints it")
        about = "space a history, curve or series of boundaries N steps apart"
        parser.add_value("--every", values.whole(1), "N", about)
        parser.add_file("--votes", "write the voted weights, with their counts")
        parser.add_file("--gram", "write the Gram matrix")
        parser.add_switch("--fragment", r"write only the LaTeX table, for \input")
        parser.add_file("--classify", "predict the labels of the new points in this file")
        parser.add_file("-o --output", "write the new points with their labels")


def _extras(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not set(names) <= set(EXTRAS):
        raise ValueError(f"some of {listing(EXTRAS)}, with commas between")
    return names


def table_paths(arguments: argparse.Namespace) -> list[str]:
    """The files that will be written."""
    for option, needed in _NEEDS.items():
        if getattr(arguments, option) and not getattr(arguments, needed):
            raise InputError(
                f"{flag(option)} goes with --{needed}. Add --{needed} FILE, or drop it."
            )
    if arguments.every and not (arguments.history or arguments.view in TIMED):
        raise InputError(
            f"--every goes with --history, or with --view {listing(TIMED, 'or')}. Add one."
        )
    history = None if arguments.history == "-" else arguments.history
    asked = [arguments.trace, history, arguments.votes, arguments.gram, arguments.output]
    paths = [check_table_path(path) for path in asked if path]
    if arguments.fragment and not any(path.lower().endswith(".tex") for path in paths):
        raise InputError("--fragment is for LaTeX. Write a table to a .tex file, or drop it.")
    return paths


class HandIn:
    """Made before training, so that what cannot work is refused at once."""

    def __init__(self, arguments: argparse.Namespace, problem: Problem) -> None:
        self._arguments, self._problem = arguments, problem
        check_extras(problem, arguments.trace_with or ())
        if arguments.votes:
            results.check_votes(problem)
        self._gram = results.gram_table(problem) if arguments.gram else None
        self._new = read_new_points(problem, arguments.classify) if arguments.classify else None
        self._answers: list[Classified] = []

    def write(self, frame: Frame) -> Report:
        """Gives the fields that it adds to the JSON."""
        arguments, problem = self._arguments, self._problem
        report: Report = {"history": None, "classified": None}
        if arguments.trace:
            how = arguments.updates_only, arguments.trace_with or (), arguments.fragment
            with_progress(write_trace(frame, arguments.trace, *how), "Writing")
        if arguments.history:
            lines: Iterable[Milestone] = milestones(frame, arguments.every)
            total = count_milestones(frame, arguments.every)
            if arguments.json:
                if total > MAX_LINES_IN_JSON:
                    limit = f"{MAX_LINES_IN_JSON:,} lines"
                    raise InputError(f"The history in JSON has a limit of {limit}. Raise --every.")
                lines = list(lines)
                report["history"] = [line.report(problem) for line in lines]
            if arguments.history != "-":
                self._write(results.history_table(problem, lines, total), arguments.history)
        if arguments.votes:
            self._write(results.votes_table(frame), arguments.votes)
        if self._gram is not None:
            self._write(self._gram, arguments.gram)
        if self._new is not None:
            self._answers = with_progress(classify(frame, self._new), "Classifying")
            report["classified"] = [answer.report() for answer in self._answers]
            if arguments.output:
                table = results.classified_table(problem, self._new, self._answers)
                self._write(table, arguments.output)
        return report

    def _write(self, table: OutputTable, path: str) -> None:
        with_progress(write_table(table, path, self._arguments.fragment), "Writing")

    def show(self, output: Output, frame: Frame) -> None:
        arguments, problem = self._arguments, self._problem
        names = problem.train.name, *problem.train.columns, *problem.train.classes
        is_latex = any(path.lower().endswith(".tex") for path in table_paths(arguments))
        if is_latex and (lost := what_latex_loses(names)):
            output.say(lost)
        if arguments.history == "-":
            output.say()
            table = results.history_table(problem, milestones(frame, arguments.every), 0)
            if left_out := output.stream(table.header, table.rows(readable, str)):
                columns = count(left_out, "column")
                output.say(f"This leaves out {columns}. --history FILE.csv writes them all.")
        if self._new is None:
            return
        output.say()
        for note in self._new.notes:
            output.say(f"New points: {note}", "dim")
        if arguments.output:
            return
        table = results.classified_table(problem, self._new, self._answers)
        inputs = min(len(table.header) - 2, _INPUTS_PRINTED)
        cut = ["…"] if len(table.header) - 2 > inputs else []
        score = "votes" if problem.setup.predictor == "voted" else "score"
        rows = [["New point", *table.header[:inputs], *cut, "label", score]]
        shown = zip(table.rows(readable, str), self._answers[:_POINTS_PRINTED])
        for i, (cells, answer) in enumerate(shown, 1):
            said = [answer.label or "a tie", f"{answer.score:.8g}"]
            rows.append([str(i), *cells[:inputs], *cut, *said])
        output.table(rows)
        if len(self._answers) > _POINTS_PRINTED:
            output.say(f"Add -o FILE to write all {len(self._answers):,} points.")
