"""The part of a setup that decides its points, in the form that the readers take."""

from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.loading import Request
from perceptron_tui.data.tables.choice import Choice
from perceptron_tui.data.words import TextOptions
from perceptron_tui.setup.options import TEXT_OPTIONS, Setup


def request_of(setup: Setup) -> Request:
    choice = Choice(
        setup.label,
        setup.columns,
        setup.positive,
        setup.negative,
        setup.one_hot,
        setup.has_many_classes,
        setup.classes,
        setup.missing,
    )
    reading = ReadOptions(
        setup.encoding, setup.sheet, setup.arrays, setup.skip_rows, setup.transpose
    )
    return Request(
        setup.data, setup.seed, setup.n, setup.dim, setup.gap, setup.flip,
        setup.label_file, setup.negative_file, choice, reading,
        TextOptions(**{name: getattr(setup, name) for name in TEXT_OPTIONS}),
    )  # fmt: skip
