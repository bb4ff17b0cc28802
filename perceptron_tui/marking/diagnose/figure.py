"""Someone's own boundary, beside the right one."""

from dataclasses import replace

from perceptron_tui.export.figures.points import Slice, draw_points
from perceptron_tui.export.figures.style import Figure, new_figure, plain, styled
from perceptron_tui.export.results import data_name
from perceptron_tui.marking.diagnose.verdict import Diagnosis
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats


def figure_of(diagnosis: Diagnosis, problem: Problem, right: Floats) -> Figure:
    """`right` is where the setup's own run ends."""
    found = diagnosis.explanation or diagnosis.closest or diagnosis.as_set_up
    hypothesis = found.hypothesis
    theirs = hypothesis.as_ours(diagnosis.printout.rows[-1]).copy()
    theirs[-1] -= hypothesis.threshold if problem.bias else 0
    theirs *= -1 if hypothesis.swapped_labels else 1
    with styled():
        figure = new_figure(9, 4.8)
        panels = figure.subplots(1, 2)
        sides = [("Yours, at the end", theirs, hypothesis.tie), ("This setup's", right, None)]
        for axes, (title, w, tie) in zip(panels, sides):
            plane, labels = Slice(axes, problem), problem.train.labels
            model = problem.model if tie is None else replace(problem.model, tie=tie)
            wrong = model.wrong(labels * (problem.z @ w), labels)
            plane.regions(plane.scores(w))
            draw_points(axes, problem, plane.place(problem.inputs, labels), labels, wrong)
            plane.boundary(plane.scores(w), "boundary")
            if tie is not None:
                plane.boundary(plane.scores(right), "this setup's", "grey", "--")
            axes.set_title(
                f"{title}: {wrong.sum():,} of {len(problem):,} misclassified{plane.remark}"
            )
        keys = panels[0].get_legend_handles_labels()
        figure.legend(*keys, loc="outside lower center", ncols=5, frameon=False)
        causes = f" ({', '.join(diagnosis.causes)})" if diagnosis.causes else ""
        figure.suptitle(f"{plain(data_name(problem))}: {diagnosis.verdict}{causes}")
    return figure
