"""perceptron-tui analyze"""

from collections.abc import Sequence

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.report import analysis_report
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import Output, print_json, print_note, weight_rows, with_spinner
from perceptron_tui.core import Need
from perceptron_tui.export.figures.choice import check_figure_path
from perceptron_tui.render.numbers import number
from perceptron_tui.render.prose import sentences
from perceptron_tui.setup.opening import with_dense_points
from perceptron_tui.support import listing

_EXAMPLES = ["analyze xor", "analyze xor --features product", "analyze train.csv --json"]
_COMMON = "--label --columns --multiclass --features --kernel --seed --figure --json"


def main(words: Sequence[str]) -> int:
    parser = CommandParser("analyze", "DATA [options]", _EXAMPLES, _COMMON)
    parser.add_data()
    parser.add_figure("the evidence for the verdict")
    arguments = parser.parse(words)
    figure = arguments.figure and check_figure_path(arguments.figure)
    cursor = with_dense_points(open_arguments(arguments), "analyze")
    check_outputs(arguments, figure)
    findings = Findings(cursor.run.problem)
    with_spinner(findings.solve, "Solving")
    if figure:
        from perceptron_tui.export.figures import style, views

        print_note(style.save(views.figure_of("evidence", cursor.frame, findings), figure))
    if arguments.json:
        print_json(analysis_report(findings))
        return 0
    output = Output(arguments, figure)
    output.heading(findings.problem)
    output.say(sentences.verdict_sentence(findings), "bold")
    if remedy := sentences.remedy_sentence(findings, interactive=False):
        output.say(remedy)
    _evidence(output, findings)
    if not findings.separable:
        _slack(output, findings)
    output.say(sentences.fewest_errors_sentence(findings))
    output.name_the_files()
    return 0


def _evidence(output: Output, findings: Findings) -> None:
    verdict, problem = findings.verdict, findings.problem
    assert verdict is not None
    output.say()
    if verdict.separable is False:
        output.say(sentences.witness_sentence(findings))
        output.sample(sentences.witness_rows(findings, "{:.6g}".format))
        if problem.bias and not verdict.rivals:
            output.say(sentences.TWO_MIXES, "dim")
    elif verdict.separable:
        rows = [["R", f"{verdict.radius:.8g}"], ["δ", f"{verdict.margin:.8g}"]]
        if verdict.separator is not None and problem.has(Need.WEIGHTS):
            notation = problem.notation
            vectors = notation.weights(problem.space.vectors(verdict.separator))
            names = [f"u for {name}" for name in problem.model.vector_names]
            if len(vectors) == 1:
                where = f" ({notation.noun} {notation.end})" if problem.bias else ""
                names = [f"Separator u{where}"]
            rows += weight_rows(
                [(name, [f"{v:.8g}" for v in u]) for name, u in zip(names, vectors)]
            )
        if verdict.margin_is_best:
            closest = listing((row + 1 for row in dict.fromkeys(verdict.rows)), most=20)
            rows.append(["Rows at the margin δ", closest])
        output.table(rows, header=False, numbers=False)


def _slack(output: Output, findings: Findings) -> None:
    slack = findings.slack
    if slack is None:
        output.say(findings.why_no_slack() or "Rounding prevented finding the least total slack.")
        return
    output.say(sentences.optima_sentence(slack))
    active = np.flatnonzero((slack.slacks > 0) | (slack.multipliers > 1e-9))
    # The largest slacks come first, since a long table is cut short.
    active = active[np.argsort(-slack.slacks[active].round(9), kind="stable")]
    rows = [[f"{i + 1:,}", number(slack.slacks[i]), number(slack.multipliers[i])] for i in active]
    is_complete = len(active) == len(slack.slacks)
    rest = "" if is_complete else "Every other row has ξ = 0 and a = 0."
    output.sample([["row", "slack ξ", "multiplier a"], *rows], rest)
