"""perceptron-tui run"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import least_loss, rounding_changes_a_grade
from perceptron_tui.analysis.report import Report, run_report
from perceptron_tui.cli.hand_in import HandIn, add_hand_in_options, table_paths
from perceptron_tui.cli.options import CommandParser, check_outputs, open_arguments
from perceptron_tui.cli.output import (
    NUMBERS_IN_FULL,
    Output,
    print_json,
    print_note,
    weight_rows,
    with_progress,
    with_spinner,
)
from perceptron_tui.export.figures.choice import (
    FIGURES,
    axes_range,
    check_figure_path,
    check_findings,
    check_look,
    check_view,
    usual_look,
)
from perceptron_tui.render.numbers import at_most, equals, number, percent, rounded, stated
from perceptron_tui.render.plots.confusion import confusion_rows
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.prose.sentences import (
    proof_sentence,
    remedy_sentence,
    state_sentence,
    verdict_sentence,
)
from perceptron_tui.render.views import main as main_view
from perceptron_tui.setup.options import OPTIONS
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.setup.saved import save_run
from perceptron_tui.setup.values import OneOf
from perceptron_tui.support import InputError, count, finish, listing, shorten
from perceptron_tui.support.files.reading import STANDARD_INPUT
from perceptron_tui.support.files.writing import check_name

_EXAMPLES = [
    "run xor --features product --plot",
    "run train.dat --tie negative --json",
    "run and --trace working.tex --updates-only",
]
_CLASSES_LISTED = 5
_COMMON = (
    "--label --multiclass --features --rate --order --tie --init --notation --max-epochs --seed "
    "--predictor --test --plot --figure --trace --history --classify --save --json"
)


def main(words: Sequence[str]) -> int:
    parser = CommandParser("run", "DATA [options]", _EXAMPLES, _COMMON)
    parser.add_switch("--plot", "draw the last weights and the charts")
    parser.add_figure("the run")
    parser.add_value("--view", OneOf(FIGURES), "VIEW", f"which figure: {', '.join(FIGURES)}")
    parser.add_value("--axes", axes_range, "XMIN,XMAX,YMIN,YMAX", "the range of a figure of points")
    parser.add_file("--save", "save the run, so that you can open it again")
    parser.add_switch("--hide-verdict", "do not say whether the data are separable")
    add_hand_in_options(parser)
    parser.add_data()
    arguments = parser.parse(words)
    if (arguments.view or arguments.axes) and not arguments.figure:
        what = "--view chooses" if arguments.view else "--axes is for"
        raise InputError(f"{what} a figure. Add --figure FILE, or drop it.")
    written = [
        *table_paths(arguments),
        arguments.save and check_name(arguments.save, ".json"),
        arguments.figure and check_figure_path(arguments.figure, may_move=True),
    ]
    cursor = open_arguments(arguments)
    view, problem = arguments.view or "main", cursor.run.problem
    if arguments.classify == STANDARD_INPUT in problem.setup.files:
        raise InputError("Only one file can be piped in. Give the other a name.")
    hand_in = HandIn(arguments, problem)
    check_outputs(arguments, *written)
    check_view(view, problem, problem.setup.predictor, arguments.figure or "")
    look = replace(usual_look(problem), every=arguments.every)
    if arguments.axes:
        look = replace(look, zoom=arguments.axes, along_w=False, images=False)
    check_look(view, problem, look)
    with_progress(cursor.to_limit(), "Training")
    frame, findings = cursor.frame, Findings(problem)
    in_words = arguments.plot or not arguments.json
    shown = Findings(problem) if arguments.hide_verdict else findings
    solve = partial(findings.solve, remedy=in_words, fewest=arguments.plot)
    is_unused = arguments.hide_verdict and not arguments.json
    if is_unused or (findings.would_take_long and view in ("main", "weights", "curve")):
        findings.leave_undecided("deciding would take long, so use the command analyze for it")
    if arguments.figure:  # it may be refused, and then no file is to be written
        if not findings.complete:
            with_spinner(solve, "Solving")
        findings.learn_from(frame)
        check_findings(view, shown)
    if arguments.save:  # as early as it can be, since a solver can take long
        save_run(frame, arguments.save)
    if not findings.complete:
        with_spinner(solve, "Solving")
    report = with_progress(run_report(frame, findings), "Scoring")
    report |= hand_in.write(frame)
    if arguments.figure:
        from perceptron_tui.export.figures.views import write_view

        print_note(with_progress(write_view(view, frame, shown, arguments.figure, look), "Drawing"))

    output = Output(arguments, *written)
    controls = Controls(hide_verdict=arguments.hide_verdict, interactive=False)
    scene = Scene(cursor, controls, findings)
    if arguments.json:
        print_json(report)
    else:
        _summarise(output, scene, report)
        hand_in.show(output, frame)
    if arguments.plot:
        with output.picture(22) as canvas:
            main_view.draw(canvas, scene)
    if not arguments.json:
        output.name_the_files()
    return 0


def _summarise(output: Output, scene: Scene, report: Report) -> None:
    frame, problem = scene.frame, scene.problem
    findings = None if scene.controls.hide_verdict else scene.findings
    output.heading(problem)
    output.say(state_sentence(frame, findings), "bold")
    whose = "" if report["predictor"] == "last" else f" ({report['predictor']})"
    last = f", the last on row {report['last_update_row']}" if report["last_update_row"] else ""
    picks_mistakes = problem.setup.order in ("misclassified", "first", "random")
    has_passes = frame.status == "converged" and not (picks_mistakes or problem.setup.keep_going)
    rows = [
        ["Updates", f"{frame.updates:,}{last}"],
        ["Steps", f"{frame.step:,}, in {count(frame.epoch, 'epoch')}"],
    ]
    if has_passes:
        rows.append(["", f"{frame.epoch + 1:,} epochs if you count a final pass with no updates"])
    rows += _weight_rows(problem, report, whose)
    for name, line in ((f"Boundary{whose}", report["line"]), ("Target", report["target_line"])):
        if line is not None:
            rows.append([name, _equation(problem, line)])
    if problem.setup.kernel != "none":
        used = (f"{a} on row {row}" for row, a in enumerate(report["alpha"], 1) if a)
        rows.append(["α", listing(used, most=12) or "all 0"])
    misclassified = count(report["errors"], "misclassified point")
    rows.append([f"Accuracy{whose}", f"{percent(report['accuracy'])}, {misclassified}"])
    if report["loss"] is not None:
        least = least_loss(problem)
        floor = "" if least is None else f"; the least possible is {number(least)}"
        rows.append([f"Loss{whose}", f"{number(report['loss'])}{floor}"])
    if problem.test is not None:
        tested = f"{percent(report['test_accuracy'])} of {len(problem.test):,}"
        rows.append([f"Test accuracy{whose}", tested])
    output.table(rows, header=False, numbers=False)
    if report["test_confusion"]:
        by_class = np.reshape(list(report["test_confusion"].values())[::-1], (2, 2)).tolist()
        output.table(confusion_rows(by_class, "Test points"))
    if report["class_confusion"]:
        names = (problem.test or problem.train).classes
        counts = (
            [f"is {name}", *map(str, row)] for name, row in zip(names, report["class_confusion"])
        )
        output.table([["Test points, predicted as", *problem.train.classes], *counts])
    if parting := _parting_sentence(frame, report):
        output.say(parting)
    if findings is None:
        return
    output.say(verdict_sentence(findings))
    is_best = findings.verdict is not None and findings.verdict.margin_is_best
    if report["proof"] is not None and problem.is_textbook and is_best:
        output.say("The convergence proof says that after k updates, kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k.")
        output.say(proof_sentence(report["proof"], frame.updates))
    if report["hinge_bound"] is not None and not findings.separable:
        most = at_most(report["hinge_bound"])
        output.say(f"The hinge bound still holds: at most {most} updates in these steps.")
    if remedy := remedy_sentence(findings, interactive=False):
        output.say(remedy)
    if report["status"] == "limit" and _meets_one_class_at_a_time(problem):
        output.say("The rows are sorted by class, which favours the last. Try --order shuffle.")


def _meets_one_class_at_a_time(problem: Problem) -> bool:
    setup, labels = problem.setup, problem.labels
    is_in_order = setup.order == "cyclic" and not (setup.batch or setup.order_file)
    changes = int(np.count_nonzero(np.diff(labels)))
    return is_in_order and len(labels) >= 20 and 0 < changes == len(np.unique(labels)) - 1


def _parting_sentence(frame: Frame, report: Report) -> str | None:
    """Say where the other arithmetic gives another run, or another accuracy for the same run."""
    if step := report["rounding_step"]:
        what = f"step {step:,}"
    elif finish(rounding_changes_a_grade(frame)):
        what = "the accuracy"
    else:
        return None
    if frame.problem.setup.arithmetic == "float":
        return f"Rounding changes {what}. For the result by hand, use --arithmetic exact."
    return f"A program's rounding changes {what}. To match it, use --arithmetic float."


def _weight_rows(problem: Problem, report: Report, whose: str) -> list[list[str]]:
    """A bias that comes first is w0, one of the weights. Otherwise it has a row of its own."""
    notation, is_many = problem.notation, bool(problem.model.shape)
    keys = ("class_weights", "class_biases") if is_many else ("weights", "bias")
    weights, biases = (report[key] for key in keys)
    if weights is None:
        return []
    state = np.atleast_2d(weights)
    if state.size > NUMBERS_IN_FULL or problem.train.bag is not None:
        rows = _top_weight_rows(problem, report, whose)
        if problem.bias:
            shown = notation.weights(np.column_stack([state, np.ravel(biases)]))[:, notation.place]
            rows += weight_rows([(_bias_name(problem) + whose, [f"{b:.8g}" for b in shown])])
        return [*rows, ["", f"--json has all {state.size:,} numbers."]]
    if problem.bias:
        state = np.column_stack([state, np.ravel(biases)])
    vectors = [[f"{v:.8g}" for v in w] for w in notation.weights(state)]
    last_rows = []
    if notation.place == 0:
        whose += f", {notation.noun} first"
    elif problem.bias:
        last_rows = weight_rows([(_bias_name(problem) + whose, [w.pop() for w in vectors])])
    if not is_many and problem.train.layout and problem.train.layout.has_categories:
        vectors = [[f"{name}: {w}" for name, w in zip(notation.names, vectors[0])]]
    names = [f"Weights of {k}" for k in problem.train.classes] if is_many else ["Weights"]
    return weight_rows([(name + whose, w) for name, w in zip(names, vectors)]) + last_rows


def _bias_name(problem: Problem) -> str:
    name = problem.notation.noun.capitalize()
    if problem.model.shape:
        name += "es" if name.endswith("s") else "s"
    return name


def _top_weight_rows(problem: Problem, report: Report, whose: str) -> list[list[str]]:
    def listed(entries: list[Report]) -> str:
        named = (f"{shorten(one['name'], 24)} ({rounded(one['weight'])})" for one in entries)
        return ", ".join(named) or "none"

    if (top := report["top_weights"]) is not None:
        return [[f"Most {side}{whose}", listed(entries)] for side, entries in top.items()]
    # Unless --top asks for more, many classes get a line each, so that they fit a screen.
    is_asked = problem.setup.top != OPTIONS["top"].default
    tops = list(zip(problem.train.classes, report["class_top_weights"]))
    rows = [
        [f"Largest for {name}{whose}", listed(top["positive"][: None if is_asked else 3])]
        for name, top in tops[: None if is_asked else _CLASSES_LISTED]
    ]
    return rows + [["…", "--top 3 lists every class."]] * (len(rows) < len(tops))


def _equation(problem: Problem, line: Report) -> str:
    x1, x2 = (shorten(name, 20) for name in problem.train.columns)
    slope, intercept = line["slope"], line["intercept"]
    units = ", before scaling" if problem.scaling else ""
    if slope is None or intercept is None:
        place = line["x1_intercept"]
        return "out of range" if place is None else f"{stated(x1, place)}{units}"
    rest = f" {'-' if intercept < 0 else '+'} {number(abs(intercept))}" if intercept else ""
    return f"{x2} {equals(slope, intercept)} {number(slope)}·{x1}{rest}{units}"
