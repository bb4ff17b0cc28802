import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from perceptron_tui.data.builtin.catalogue import BUILTIN, generate, generator
from perceptron_tui.support import InputError
from tests.helpers import at_end, opened


@pytest.mark.parametrize("name", BUILTIN)
def test_each_set_opens_with_both_classes(name):
    data = opened(name).run.problem.train
    assert len(set(data.labels)) == len(data.classes) > 1
    if generator(name) and name != "line":
        assert np.array_equal(data.points, data.points.round(2))


def test_the_default_run_is_worth_watching():
    frame = at_end(opened("blobs"))
    assert frame.status == "converged"
    assert 8 <= frame.updates <= 20
    assert frame.state[-1] != 0


@given(st.integers(0, 10**6), st.sampled_from([0, 0.05, 0.2, 1]), st.integers(1, 5))
def test_blobs_keep_their_gap_from_the_bisector_of_their_centres(seed, gap, dim):
    data = generate("blobs", seed, gap=gap, dim=dim)
    x = data.points
    distance = x[:, 0] - 2 if dim == 1 else (2 * (x[:, 0] - 2) - (x[:, 1] - 1.5)) / 5**0.5
    assert (data.labels * distance > gap).all()


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_line_keeps_its_gap_from_its_target(seed, dim):
    data = generate("line", seed, gap=0.1, dim=dim)
    assert (data.labels * (data.points @ data.target[:-1] + data.target[-1]) >= 0.1).all()


@pytest.mark.parametrize("options", ["", "--one-vs-rest"])
@pytest.mark.parametrize("sample", ["", "--seed 1", "--seed 2 --gap 0 --n 300"])
def test_three_blobs_are_learned_together_or_each_against_the_rest(sample, options):
    frame = at_end(opened(f"three-blobs {sample} {options}"))
    assert frame.problem.train.classes == ("a", "b", "c")
    assert frame.status == "converged"
    assert not frame.wrong.any()


def test_three_blobs_take_few_updates():
    assert 3 <= at_end(opened("three-blobs")).updates <= 8


def test_a_flipped_label_of_three_blobs_becomes_either_other_class():
    clean, noisy = generate("three-blobs", n=300), generate("three-blobs", n=300, flip=0.2)
    assert np.array_equal(clean.points, noisy.points)
    moved = (noisy.labels - clean.labels) % 3
    assert (np.count_nonzero(moved), set(moved)) == (60, {0, 1, 2})


def test_flip_changes_that_share_of_labels_and_no_points():
    clean, noisy = generate("moons"), generate("moons", flip=0.13)
    assert np.array_equal(clean.points, noisy.points)
    assert (clean.labels != noisy.labels).sum() == 13


def test_a_seed_means_the_same_data_in_every_release():
    """Lecturers hand out seeds, so these are part of the interface."""
    prints = {name: generate(name, 1).fingerprint for name in BUILTIN if generator(name)}
    assert prints == {
        "blobs": "8fd12db5e4a66c71",
        "line": "3f5de2d91725be54",
        "xor-clusters": "2eb90ef79c8bfb2e",
        "circles": "d010737f01e4cef7",
        "moons": "d0f6794e78dbba0d",
        "spiral": "f91c5f8cbbedd3b2",
        "worst-case": "fa3ce3fd8bd8e764",
        "paper": "f957b8152a40cf6d",
        "three-blobs": "f25d8608ac2f5c7a",
        "exam": "e7823dc9207f2e09",
    }


def test_a_sample_with_one_class_runs_with_a_note():
    frame = at_end(opened("line --n 1"))
    assert frame.status == "converged"
    assert "one class" in frame.problem.notes[0]


def test_iris_is_scikit_learns():
    data = opened("iris").run.problem.train
    assert np.array_equal(data.points, load_iris().data[:100, [0, 2]])


def test_options_override_a_shipped_sets_classes_and_columns():
    data = opened("iris --positive virginica --columns 4").run.problem.train
    assert (len(data), data.positives, data.columns) == (150, 50, ("petal_width",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("worst-case --n 12", "power of two"),
        ("xor --n 5", "--n does not apply"),
        ("moons --dim 3", "It is for blobs and line"),
        ("line --gap 5", "almost no room"),
        ("blobs --n 1e10", "limit"),
        ("blob", "Did you mean blobs"),
    ],
)
def test_impossible_requests_are_refused(line, message):
    with pytest.raises(InputError, match=message):
        opened(line)
