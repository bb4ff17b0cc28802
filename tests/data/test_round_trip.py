"""Whatever points the program writes, it reads back as the same data."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.writing import write_points
from perceptron_tui.support import printable
from perceptron_tui.support.files.reading import release_all
from tests.helpers import opened

AWKWARD = ["-a", "=1+1", "id", "index", "'x", "t'", "2019", "nan", "label", "y", "#", "% done"]
AWKWARD += ["a;b;c", 'say "hi"', "{a}", "größe", "a\tb", "x1", "0", "@relation x", "// a", "1.O"]
names = st.sampled_from(AWKWARD) | st.text("ab1 ,;|'\"-.é", min_size=1, max_size=5).map(str.strip)
numbers = st.sampled_from([0.0, 1.0, -1.0, 1234.0, 0.1]) | st.floats(1e-30, 1e30)


@st.composite
def datasets(draw):
    n, dim = draw(st.sampled_from([1, 2, 3, 6, 21])), draw(st.integers(1, 3))
    column = st.just(list(range(1, n + 1))) | st.lists(numbers, min_size=n, max_size=n)
    points = np.array([draw(column) for _ in range(dim)], float).T
    labels = st.sampled_from(draw(st.sampled_from([[1.0], [-1.0], [1.0, -1.0]])))
    labels = np.array(draw(st.lists(labels, min_size=n, max_size=n)))
    return Dataset("d", points, labels, tuple(draw(names.filter(bool)) for _ in range(dim)))


@settings(max_examples=400)
@given(datasets())
def test_written_points_read_back(dataset):
    release_all()
    write_points(dataset, "d.csv")
    again = opened("d.csv").run.problem.train
    assert again.columns == tuple(map(printable, dataset.columns))
    assert again.fingerprint == dataset.fingerprint
