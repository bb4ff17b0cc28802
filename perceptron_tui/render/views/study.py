"""The generalisation study as a view: how far is the test error from the training error?"""

from perceptron_tui.analysis.hoeffding import Study
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.plots.study import (
    answer_sentence,
    draw_differences,
    draw_sample,
    draw_sweep,
    learner_rows,
    setting_sentence,
)
from perceptron_tui.render.views.view import enlarged

_WIDE, _TALL = 120, 24  # from here on, there is room for the points, and for the table


def draw_charts(canvas: Canvas, study: Study, enlarged_panel: int | None = None) -> None:
    """In a narrow terminal, the points are drawn only when they have the whole screen."""
    pair = canvas.beside(canvas.width * 2 // 3 if canvas.width >= _WIDE else canvas.width)
    differences, sample = enlarged(canvas, enlarged_panel, *pair)
    draw_differences(differences, study)
    if sample.width:
        draw_sample(sample, study)


def draw(canvas: Canvas, study: Study, sweep: bool, enlarged_panel: int | None) -> list[Paragraph]:
    top, table = canvas.above(canvas.height - (4 if canvas.height >= _TALL else 0))
    if sweep:
        draw_sweep(top, study)
    else:
        draw_charts(top, study, enlarged_panel)
    setting = Paragraph(setting_sentence(study.design), optional=True)
    if not study.learners:
        return [setting]
    report = study.report()
    table.part(1).write_table(learner_rows(report))
    if sweep:
        return [Paragraph("P and R mark the largest difference between test and training error.")]
    return [Paragraph(answer_sentence(report), Ink.SECOND), setting]
