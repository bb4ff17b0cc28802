"""perceptron-tui hoeffding"""

from collections.abc import Sequence

from perceptron_tui.analysis.hoeffding import LEARNERS, MAX_DIM, MAX_N, MAX_TEST_SETS, Design, Study
from perceptron_tui.cli.options import CommandParser, check_outputs
from perceptron_tui.cli.output import Output, print_json, print_note, with_progress, write_csv
from perceptron_tui.export.figures.choice import check_figure_path
from perceptron_tui.render.views.study import (
    answer_sentence,
    draw_charts,
    draw_sweep,
    learner_rows,
    meaning,
    setting_sentence,
)
from perceptron_tui.setup.values import proper_share, whole
from perceptron_tui.support import InputError, flag
from perceptron_tui.support.files.writing import check_name

_EXAMPLES = ["hoeffding", "hoeffding --n 20 --sweep", "hoeffding --epsilon 0.1 --csv sets.csv"]
_DESIGN = {
    "epsilon": (proper_share, "E", "the difference between errors that counts as large"),
    "confidence": (proper_share, "C", "the confidence, which with ε decides N"),
    "n": (whole(1, MAX_N), "N", "the number of points; the bound follows from it"),
    "test_sets": (whole(1, MAX_TEST_SETS), "N", "how many test sets to draw"),
    "dim": (whole(1, MAX_DIM), "D", "how many inputs each point has"),
    "seed": (whole(0, 2**63), "N", "fixes the target and all points"),
}


def main(words: Sequence[str]) -> int:
    parser = CommandParser("hoeffding", "[options]", _EXAMPLES)
    for name, (parse, metavar, about) in _DESIGN.items():
        usual = None if name == "n" else getattr(Design, name)
        parser.add_value(flag(name), parse, metavar, about, usual)
    parser.add_switch("--sweep", "also chart the difference against N")
    parser.add_file("--csv", "write each test set's errors and differences")
    parser.add_figure("the differences")
    arguments = parser.parse(words)
    figure = arguments.figure and check_figure_path(arguments.figure)
    if arguments.n and arguments.confidence != Design.confidence and not arguments.sweep:
        raise InputError("--n and --confidence both set N. Keep one, or add --sweep.")
    check_outputs(arguments, arguments.csv and check_name(arguments.csv, ".csv"), figure)
    given = {name: getattr(arguments, name) for name in _DESIGN}
    design = Design(given_n=given.pop("n"), **given)
    study = Study(design)
    with_progress(study.carry_out(), "Fitting and testing")
    if arguments.sweep:
        with_progress(study.sweep_sizes(), "Sweeping")
    if arguments.csv:
        header = [f"{name}_{what}" for name in LEARNERS for what in ("error", "gap")]
        counts = [c for t in study.learners.values() for c in (t.test_errors, t.gap_counts)]
        columns = [(column / design.n).tolist() for column in counts]
        write_csv(
            arguments.csv, ["test_set", *header], zip(range(1, design.test_sets + 1), *columns)
        )
    if figure:
        from perceptron_tui.export.figures import experiments, style

        print_note(style.save(experiments.study_figure(study), figure))
    report = study.report()
    if arguments.json:
        print_json(report)
        return 0

    output = Output(arguments, arguments.csv, figure)
    facts = f"N = {design.n:,} · ε = {design.epsilon:g} · {design.test_sets:,} test sets"
    output.say(f"Hoeffding · {facts} · seed {design.seed}", "bold")
    output.say(setting_sentence(design))
    with output.picture(20) as canvas:
        draw_charts(canvas, study)
    output.table(learner_rows(report))
    if arguments.sweep:
        with output.picture(18) as canvas:
            draw_sweep(canvas, study)
    output.say(answer_sentence(report), "bold")
    for paragraph in meaning(report):
        output.say()
        output.say(paragraph)
    output.name_the_files()
    return 0
