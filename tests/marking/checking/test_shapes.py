"""Code as students write it, and faults that only hard data show."""

import functools
import random
from itertools import count, product

import numpy as np
import pytest

from perceptron_tui import check
from tests.marking.checking.test_check import said, trainer
from tests.marking.checking.trainers import Neuron, Unit, averaged, lists, pocket, with_a_rate


class Sized:
    """The number of inputs is in the constructor, the bias is first, and predict takes a row."""

    def __init__(self, no_of_inputs, threshold=100, learning_rate=0.01):
        self.threshold, self.learning_rate = threshold, learning_rate
        self.weights = np.array([random.uniform(-1, 1) for _ in range(no_of_inputs + 1)])

    def predict(self, inputs):
        return 1 if inputs @ self.weights[1:] + self.weights[0] > 0 else -1

    def train(self, training_inputs, labels):
        for _ in range(self.threshold):
            for x, label in zip(training_inputs, labels):
                if self.predict(x) != label:
                    self.weights += self.learning_rate * label * np.append(1, x)


class HoldsItsData:
    def __init__(self, X, y, random_state=1):
        self.X, self.y, self.random_state = X, y, random_state

    def fit(self, epochs=5):
        start = np.random.RandomState(self.random_state).normal
        self.coef_, self.intercept_ = trainer(start=lambda d: start(size=d))(self.X, self.y, epochs)
        return [0] * epochs


class Returns:
    def fit(self, X, y, max_iter):
        return lists(X, y, max_iter)


class RowByRow:
    def __init__(self, n):
        self.weights, self.bias = np.random.random(n), 0

    def train_on(self, inputs, target, lr=0.1):
        if target * (inputs @ self.weights + self.bias) <= 0:
            self.weights, self.bias = self.weights + lr * target * inputs, self.bias + lr * target


class WithAThreshold:
    def fit(self, X, y, epochs):
        *self.weight_matrix, bias = lists(X, y, epochs)
        self.threshold, self.old_w = -bias, self.weight_matrix


class UntilDone:
    def __init__(self, dim):
        self.w = np.random.random(dim + 1)

    def fit(self, X, y):
        self.w = pla(self.w, np.c_[X, np.ones(len(X))], y)


def pla(w, x, y):
    while (y * (x @ w) <= 0).any():
        for i in range(len(y)):
            w = appended_step(w, x[i], y[i])
    return w


def appended_step(w, x, y):
    return w + y * x if y * (w @ x) <= 0 else w


def step_in_place(label, point, weights, lr=0.1):
    if label * (weights @ point) <= 0:
        weights += lr * label * point


def counter_trick(X, y, epochs):
    w, u, c = np.zeros(X.shape[1] + 1), np.zeros(X.shape[1] + 1), 1
    for z in [*(y[:, None] * np.c_[X, np.ones(len(X))])] * epochs:
        if w @ z <= 0:
            w, u = w + z, u + c * z
        c += 1
    return w - u / c


def on_lists(X, y, epochs):
    """With an array, [1] + x would add 1 to each input, and zip would hide that."""
    w = [0] * (len(X[0]) + 1)
    for x, label in [*zip(X, y)] * epochs:
        if label * sum(a * b for a, b in zip(w, [1] + x)) <= 0:  # noqa: RUF005
            for i, value in enumerate([1] + x):  # noqa: RUF005
                w[i] += label * value
    return w


def on_pairs(examples, max_epochs):
    return lists([x for x, _ in examples], [label for _, label in examples], max_epochs)


def on_columns(X, y, epochs):
    return lists(X.T, y[0, :], epochs)


def on_a_data_frame(data, epochs):
    return lists(data.iloc[:, :-1].to_numpy(), data.iloc[:, -1].to_numpy(), epochs)


def with_the_bias_first(X, y, weights, epochs):
    for x, label in [*zip(X, y)] * epochs:
        if label * (weights[0] + weights[1:] @ x) <= 0:
            weights += label * np.append(1, x)


def train_one_epoch(w, X, y):
    for x, label in zip(X, y):
        w = appended_step(w, x, label)
    return w


def counts_updates(X, y, max_iter):
    z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    for _ in range(max_iter):
        if len(wrong := np.flatnonzero(z @ w <= 0)):
            w += z[np.random.choice(wrong)]
    return w


def limits_updates(X, y, max_iter):
    z, w, updates = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1), 0
    while updates < max_iter and (z @ w <= 0).any():
        for row in z:
            if w @ row <= 0:
                w += row
                updates += 1
    return w


def random_until_done(X, y, limit=None):
    z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.random.randn(X.shape[1] + 1)
    for _ in range(100):
        if (z @ w > 0).all():
            break
        w = train_one_epoch(w, z, np.ones(len(z)))
    return w


def shuffled(keep):
    def train(X, y, epochs):
        z, seen = y[:, None] * np.c_[X, np.ones(len(X))], [np.zeros(X.shape[1] + 1)]
        for _ in range(epochs):
            for row in np.random.permutation(z):
                seen.append(appended_step(seen[-1], row, 1))
        return keep(np.array(seen[1:]), z)

    return train


KEPT = {
    "last": lambda seen, z: seen[-1],
    "averaged": lambda seen, z: seen.mean(axis=0),
    "pocket": lambda seen, z: seen[(seen @ z.T <= 0).sum(axis=1).argmin()],
}


class TrainsAtOnce:
    def __init__(self, points, labels):
        self.w = pla(np.zeros(points.shape[1] + 1), np.c_[points, np.ones(len(points))], labels)

    def classify(self, x):
        return np.sign(self.w @ [*x, 1])


class BuildsItsWeights(UntilDone):
    def __init__(self, k):
        self.w = []
        for _ in range(k):
            self.w.append(0.0)
        self.w = np.array([*self.w, 0.0])


class SizedByItsData(UntilDone):
    def __init__(self, inputs, targets, name):
        UntilDone.__init__(self, inputs.shape[1])

    def fit(self, inputs, targets):
        UntilDone.fit(self, inputs, targets)


def with_a_random_bias(X, y):
    return pla(np.append(0 * X[0], np.random.uniform(-1, 1)), np.c_[X, np.ones(len(X))], y)


class OddlySized(UntilDone):
    def __init__(self, k=9):
        self.w = np.zeros(k + 1)


class OddlyNamed:
    def adjust(self, X, y, n_iter, verbose):
        *self.pesos, self.bias_weight = lists(X, y, n_iter)
        self.bias = 1


class TakesItsStep:
    def __init__(self, input_num, activator, bias):
        self.activator, self.weights, self.bias = activator, np.zeros(input_num), bias

    def partial_fit(self, X, y):
        for x, label in zip(X, y):
            if self.activator(x @ self.weights + self.bias) != label:
                self.weights, self.bias = self.weights + label * x, self.bias + label


class TwoInputs:
    def fit(self, X, y, epochs):
        self.w1, self.w2, self.w0 = lists(X, y, epochs)


def oddly_named_rate(X, y, speed=3):
    z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    while (z @ w <= 0).any():
        for row in z:
            if w @ row <= 0:
                w = w + speed * row
    return w


def with_a_history(X, y, epochs):
    return [np.array(lists(X, y, done)) for done in (0, epochs // 2, epochs)], [4, 1, 0]


def in_batches(X, y):
    z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    while (wrong := z @ w <= 0).any():
        w = w + z[wrong].sum(axis=0)
    return w


def on_rows(scale=lambda z: z, bias_step=lambda X: 1):
    def train(X, y, epochs):
        w = np.zeros(X.shape[1] + 1)
        for z in [*(y[:, None] * np.c_[X, np.ones(len(X))])] * epochs:
            if w @ z <= 0:
                w += scale(z) * np.append(np.ones(X.shape[1]), bias_step(X))
        return w

    return train


class FitsARow:
    def fit(self, x, label):
        self.w = appended_step(self.w, np.append(x, 1), label)

    def train(self, X, y, epochs):
        self.w = np.zeros(X.shape[1] + 1)
        for x, label in [*zip(X, y)] * epochs:
            self.fit(x, label)


def calls_its_step(X, y, epochs, f):
    w = np.zeros(X.shape[1] + 1)
    for x, label in [*zip(np.c_[X, np.ones(len(X))], y)] * epochs:
        w += (f(w @ x) != label) * label * x
    return w


def with_a_switch(X, y, afficher):
    if afficher:
        print(X)
    return lists(X, y, 15)


def with_a_counter(X, y, updates):
    updates += len(X)
    return updates, np.array(lists(X, y, 1))


def drawing_rows(extra_steps, start=np.zeros):
    def train(X, y, steps):
        z, w = y[:, None] * np.c_[X, np.ones(len(X))], start(X.shape[1] + 1)
        for row in np.random.randint(len(z), size=max(steps + extra_steps, 0)):
            w = appended_step(w, z[row], 1)
        return w

    return train


@pytest.mark.parametrize("start", [np.zeros, np.random.random])
@pytest.mark.parametrize("extra_steps", [-1, 0, 1])
def test_steps_on_random_rows_are_counted(extra_steps, start):
    called_epochs = check(lambda X, y, epochs: drawing_rows(0, start)(X, y, epochs), order="random")
    assert called_epochs.causes == ["one-step-epochs"]
    assert check(drawing_rows(extra_steps, start), order="random").passed == (not extra_steps)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (on_rows(scale=lambda z: z / np.linalg.norm(z)), "unit-length"),
        (on_rows(bias_step=lambda X: np.linalg.norm(X, axis=1).max() ** 2), "bias-radius"),
    ],
)
def test_a_textbook_variant_is_named_and_passes_only_if_allowed(code, cause):
    assert (check(code).passed, check(code).causes) == (False, [cause])
    assert check(code, allow=cause)
    assert not check(on_rows(bias_step=lambda X: X.shape[1]), allow=cause)


@pytest.mark.parametrize(
    ("code", "keywords"),
    [
        (FitsARow, {}),
        (type("Mine", (), {"fit": lambda _, X, y: dict(zip("wb", with_a_rate(X, y, 1, 200)))}), {}),
        (lambda X, y, show_steps=1: lists(X, y, 200), {}),
        (lambda X, y, epoch, use_epoch=True: lists(X, y, epoch), {}),
        (lambda X, y, epochs: (dict(zip("Wb", with_a_rate(X, y, 1, epochs))), [0.5]), {}),
        (lambda X, y, train_idx, epochs: lists(X[train_idx], y[train_idx], epochs), {}),
        (lambda X, y, X_test, y_test, epochs: lists(X, y, epochs + 0 * len(X_test)), {}),
        (lambda X, y, epochs: (with_a_rate(X, y, 1, done) for done in (0, epochs)), {}),
        (lambda rows, out_file: lists(rows[:, :-1], rows[:, -1], 200), {}),
        (with_a_switch, {"max_epochs": 15}),
        (lambda X, y, epochs: [np.array(lists(X, y, epochs)), [3, 1, 0, 0, 0, 0, 0]], {}),
        (with_a_counter, {"max_epochs": 1}),
        (calls_its_step, {}),
        (lambda X, y, epochs: lists(X.toarray(), y, epochs), {}),
        (lambda X, y, epochs: np.array(with_a_history(X, y, epochs)[0]), {}),
        (lambda X, y, epochs, output_file: lists(X, y, epochs + len(output_file.strip()) * 0), {}),
        (lambda X, y, epochs, key: lists(X[[*key]], y[[*key]], epochs), {}),
        (oddly_named_rate, {"rate": 0.5}),
        (with_a_history, {}),
        (in_batches, {"allow": "batch"}),
        (lambda X, y, epochs, n_outputs: n_outputs * lists(X, y, epochs), {}),
        (on_lists, {}),
        (on_pairs, {}),
        (on_columns, {}),
        (on_a_data_frame, {}),
        (with_the_bias_first, {}),
        (train_one_epoch, {}),
        (counts_updates, {"order": "misclassified"}),
        (lambda X, y, steps: counts_updates(X, y, steps), {"order": "misclassified"}),
        (limits_updates, {}),
        (lambda X, y, epochs: lists(X.A, y.A1, epochs), {}),
        (type("Mine", (Unit,), {"predict": lambda *given: (Unit.predict(*given), [], 0)}), {}),
        (random_until_done, {}),
        (TrainsAtOnce, {}),
        (OddlyNamed, {}),
        (OddlySized, {}),
        (SizedByItsData, {}),
        (with_a_random_bias, {}),
        (TakesItsStep, {}),
        (TwoInputs, {"init": [0, 0, 0]}),
        (lambda X, y, c, epochs: with_a_rate(X, y, c, epochs), {}),
        (lambda X, y, M, epochs: lists(X[:M], y[:M], epochs), {}),
        (lambda data, epochs, k: k * np.array(on_pairs(data, epochs)), {}),
        (lambda data, title, epochs: on_pairs(data, epochs), {}),
        (Sized, {}),
        (HoldsItsData, {}),
        (Returns, {}),
        (RowByRow, {}),
        (UntilDone, {}),
        (WithAThreshold, {}),
        (pla, {}),
        (lambda X, y, epochs: lists(X, y[:, 0], epochs), {}),
        (lambda X, y, epochs: with_a_rate(np.vstack([X, y]).T[:, :-1], y, 1, epochs), {}),
        (lambda X, y, epochs: (0.5, [1], np.array(lists(X, y, epochs))), {}),
        (lambda X, y, epochs, rng: trainer(start=rng.random)(X, y, epochs), {}),
        (appended_step, {}),
        (step_in_place, {"rate": 0.5}),
        (counter_trick, {"predictor": "averaged"}),
        (lambda X, y, epochs: 7 * averaged(X, y, epochs), {"predictor": "averaged"}),
        (lambda X, y, l_rate=1, n_iter=10: with_a_rate(X, y, l_rate, n_iter), {}),
        (
            lambda train, l_rate, n_epoch: with_a_rate(
                train[:, :-1], train[:, -1], l_rate, n_epoch
            ),
            {},
        ),
        (lambda X, y, T: (*with_a_rate(X, y, 1, T), [3, 1, 0]), {}),
        (lambda X, y, epochs: dict(zip("wb", with_a_rate(X, y, 1, epochs))), {}),
        (functools.partial(with_a_rate, n_iter=3), {}),
    ],
)
def test_right_code_passes_as_it_comes(code, keywords):
    assert (result := check(code, **keywords)), result


def hidden(change=lambda w: w):
    class Hidden:
        def fit(self, X, y, epochs):
            self.knobs = change(lists(X, y, epochs))

    return Hidden


class TwoOddNames:
    def fit(self, X, y, epochs):
        self.tries, self.slopes, self.last = 3, lists(X, y, epochs)[:-1], y[-1]
        self.lift = lists(X, y, epochs)[-1]


class GetsItsDataFirst:
    def set_data(self, X, y):
        self.X, self.y = X, y

    def train(self, epochs):
        return lists(self.X, self.y, epochs)


def three_inputs_in_columns(X, y, w_init):
    points = [X[:, i].reshape(3) for i in range(X.shape[1])]
    labels = [y[0, i] for i in range(len(points))]
    return pla(w_init[:, 0], np.array(points), np.array(labels))


@pytest.mark.parametrize(
    ("code", "keywords", "words"),
    [
        (hidden(), {}, "read from knobs."),
        (lambda X, y, T: dict(zip("uv", with_a_rate(X, y, 1, T))), {}, "read from u and v."),
        (TwoOddNames, {}, "read from slopes and lift."),
        (BuildsItsWeights, {}, "(k=inputs)"),
        (lambda X, y, a, c: with_a_rate(X, y, a, c), {}, "(X, y, a=rate, c=epochs)"),
        (lambda X, y, k=1: with_a_rate(X, y, k, 50), {}, "(X, y, k=rate)"),
        (lambda a, c, labels: lists(np.c_[a, c], labels, 99), {"init": [0] * 3}, "c=X[:, 1]"),
        (three_inputs_in_columns, {"init": [0] * 3, "no_bias": True}, "(X.T, y[None], w[:, None])"),
    ],
)
def test_a_call_that_is_found_by_trying_passes_and_is_shown(code, keywords, words):
    result = check(code, **keywords)
    assert result and words in said(result), result


def test_the_search_finds_several_choices_and_the_number_of_inputs_together():
    assert "add init=[0, 0, 0]" in said(check(three_inputs_in_columns))


def test_a_row_is_predicted_before_an_update_that_relies_on_that():
    class Mine:
        def __init__(self, n):
            self.w, self.b, self.last = np.zeros(n), 0, 0

        def predict(self, x):
            self.last = 1 if float(x @ self.w) + self.b > 0 else -1
            return self.last

        def update(self, x, label):
            if self.last != label:
                self.w, self.b = self.w + label * x, self.b + label

    assert check(Mine)


def sized_by_its_caller(extra):
    class Mine(UntilDone):
        def __init__(self, n_features):
            self.w = np.zeros(n_features + 1 + extra)

    return Mine


@pytest.mark.parametrize(
    "code",
    [
        lambda X, y, epochs, c: lists(X, y, epochs),
        lambda X, y, epochs, c: c + np.array(lists(X, y, epochs)),
        lambda X, y, rate, epochs, c: with_a_rate(X, y, rate + c, epochs),
        sized_by_its_caller(1),
        sized_by_its_caller(-1),
    ],
)
def test_a_value_that_check_made_up_earns_no_pass(code):
    result = check(code)
    assert (result.passed, result.causes) == (False, ["made-up-value"]), result
    assert "allow" not in result


def test_a_pass_names_an_argument_that_could_be_an_untested_rate():
    assert "only the default of c" in said(check(lambda X, y, epochs, c=0.1: lists(X, y, epochs)))


def test_a_default_that_is_wrong_is_not_replaced_by_a_size():
    def train(X, y, eta, epochs, slack=1):
        def stops(mistakes, rows):
            return mistakes <= (slack == 1)

        return loop(stops=stops)(X, y[:, 0], eta, epochs)

    assert not check(train, init=[0, 0, 0])


def test_a_wrong_sign_is_not_undone_by_a_negative_rate():
    def train(rows, a, epochs):
        return -a * np.array(lists(rows[:, :-1], rows[:, -1], epochs))

    assert not check(train) and not check(train, allow="made-up-value")


def test_right_weights_elsewhere_do_not_excuse_wrong_ones_that_are_returned():
    class Mine:
        def fit(self, X, y, a, epochs):
            self.u, self.v = with_a_rate(X, y, a, epochs)
            return self.u**3, self.v

    assert not check(Mine, allow="not-returned")


def test_data_may_come_through_a_method_of_their_own():
    assert check(GetsItsDataFirst).verdict == "match"


def test_an_error_says_so_if_another_form_gets_further():
    def train(X, y, epochs):
        labels = y[:, 0]
        return lists(X, labels, epochs) / 0

    result = check(train)
    assert result.verdict == "error" and "If y is a column, it gets further" in said(result)


def test_a_number_that_is_only_guessed_to_be_the_epochs_is_not_said_to_be_ignored():
    def train(X, y, every=100):
        return lists(X, y, 1)

    assert check(train).verdict == "unchecked"
    assert check(train, max_epochs=1) and not check(train, max_epochs=2)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (lambda X, y, a, c: with_a_rate(X**3, y, a, c), "a is the learning rate"),
        (lambda X, y, epochs, a, c: with_a_rate(X, y, a * a, epochs), "c can be 0"),
        (lambda X, y, epochs, c: with_a_rate(X, y, c * c, epochs), "c is the learning rate"),
        (lambda X, y, k=1: with_a_rate(X, y, k * k, 50), "If k is the number of epochs"),
        (lambda X, y, epochs, c: np.sign(c) * np.array(lists(X, y, epochs)), "c is the learning"),
        (hidden(lambda w: w[:1]), "It has knobs."),
        (hidden(lambda w: np.array(w) ** 3), "knobs"),
        (lambda X, y, max_iter, n_iter_no_change: 0, "If max_iter is the number of epochs"),
        (dict.fromkeys, "guess"),
        (lambda X, y, T: lists(X, y, 200), "If T is the number of epochs"),
        (lambda data, epochs, k: k * k * np.array(on_pairs(data, epochs)), "k is the learning"),
        (lambda points, labels, epochs: points[0].features, "data that are not arrays"),
        (lambda X, y, epochs, bias: (lists(X, y, epochs)[:-1], bias), "bias can be 0"),
    ],
)
def test_a_guess_gives_no_verdict(code, words):
    result = check(code)
    assert (result.passed, result.verdict) == (False, "unchecked")
    assert words in said(result) and "def train(X, y, epochs):" in result


@pytest.mark.parametrize(
    ("code", "keywords"),
    [
        (averaged, 'predictor="averaged"'),
        (pocket, 'predictor="pocket"'),
        (Neuron, "labels=(0, 1)"),
        (lambda X, y, epochs: pocket(X, 2 * y - 1, epochs), 'predictor="pocket", labels=(0, 1)'),
    ],
)
def test_right_code_of_another_kind_is_told_its_keywords(code, keywords):
    result = check(code)
    assert not result and f"add {keywords} to check" in said(result)
    assert eval(f"check(code, {keywords})")


@pytest.mark.parametrize(("kept", "asked"), list(product(KEPT, KEPT)))
def test_in_a_random_order_each_kind_passes_only_as_itself(kept, asked):
    result = check(shuffled(KEPT[kept]), order="shuffle", predictor=asked)
    assert result.passed == (kept == asked), result


@pytest.mark.parametrize("seed", range(3))
def test_the_last_weights_are_not_the_pocket_of_another_order(seed):
    assert not check(counts_updates, order="misclassified", predictor="pocket", seed=seed)


@pytest.mark.parametrize("train", [lambda X, y: lists(X, y, 200), lambda X, y: (X[0], 1)])
def test_an_average_that_cannot_be_followed_never_passes(train):
    assert check(train, order="shuffle", predictor="averaged").verdict == "unchecked"


@pytest.mark.parametrize("train", [lambda X, y: lists(X, y, 200), limits_updates, UntilDone])
def test_a_run_that_always_converges_does_not_pass_as_the_pocket(train):
    assert check(train, predictor="pocket").verdict == "unchecked"


def of_width(inputs, bias=True, form=lambda X, y: (X, y)):
    def train(data, labels, epochs):
        X, y = form(data, labels)
        w = np.zeros(inputs + bias)
        for z in [*(y[:, None] * np.c_[X, np.ones((len(X), int(bias)))])] * epochs:
            w = appended_step(w, z, 1)
        return w

    return train


@pytest.mark.parametrize(
    ("code", "keywords"),
    [
        (of_width(2), "init=[0, 0, 0]"),
        (of_width(4), "init=[0, 0, 0, 0, 0]"),
        (of_width(3, form=lambda X, y: (X, y[:, 0])), "init=[0, 0, 0, 0]"),
        (TwoInputs, "init=[0, 0, 0]"),
    ],
)
def test_code_for_one_number_of_inputs_is_told_its_keyword(code, keywords):
    result = check(code)
    assert not result and f"add {keywords} to check" in said(result)
    assert eval(f"check(code, {keywords})")


@pytest.mark.parametrize(
    "code",
    [
        lambda X, y, epochs: lists(X.reshape(len(X), 1), y, epochs),
        lambda X, y, epochs: lists(X, y, epochs) if y[0] != y[1] else 1 / 0,
    ],
)
def test_other_errors_are_not_blamed_on_the_number_of_inputs(code):
    result = check(code)
    assert result.verdict == "error" and "inputs only" not in said(result)


def test_a_shuffled_run_with_a_built_in_limit_is_incomplete():
    result = check(lambda X, y: shuffled(KEPT["last"])(X, y, 10), order="shuffle")
    assert result.verdict == "incomplete" and "stop too soon" in said(result)


@pytest.mark.parametrize("stated", [1, 10, 100])
@pytest.mark.parametrize(
    ("train", "kind"), [(lists, "last"), (pocket, "pocket"), (averaged, "averaged")]
)
def test_built_in_epochs_pass_only_if_they_are_the_stated_ones(train, kind, stated):
    def passes(code, epochs):
        return check(lambda X, y: code(X, y, epochs), max_epochs=stated, predictor=kind).passed

    assert passes(train, stated) and not passes(train, stated // 10)
    assert passes(lists, stated) == (kind == "last")
    if kind == "last":
        assert not passes(train, stated + 1) and not passes(train, stated - 1)


def test_built_in_epochs_in_a_random_order_pass_with_a_caveat():
    def train(X, y):
        return shuffled(KEPT["last"])(X, y, 10)

    assert "state it with max_epochs" in said(check(train, order="shuffle"))
    result = check(train, order="shuffle", max_epochs=10)
    assert result and "exact number of epochs" in said(result) and "separated" not in result
    assert not check(train, order="shuffle", max_epochs=1)
    assert check(train, order="shuffle", max_epochs=10, predictor="pocket").verdict == "unchecked"


def test_a_pass_that_began_as_a_guess_shows_the_call():
    assert "It was called as on_lists(X.tolist(), y, epochs)." in said(check(on_lists))
    assert "activator was a step function from check" in said(check(TakesItsStep))


@pytest.mark.parametrize(
    "gives", [lambda w, z: None, lambda w, z: w if min(z @ w) > 0 else False, lambda w, z: z @ w]
)
@pytest.mark.parametrize(("sign", "verdict"), [(1, "convention"), (-1, "error")])
def test_weights_that_are_not_returned_pass_only_if_that_is_allowed(gives, sign, verdict):
    def train(X, y, epochs):
        z = y[:, None] * np.c_[X, np.ones(len(X))]
        w = sign * np.array(lists(X, y, epochs)) + (sign < 0)
        return gives(w, z)

    result = check(train)
    assert (result.passed, result.verdict) == (False, verdict), result
    assert check(train, allow="not-returned").passed == (sign > 0)


@pytest.mark.parametrize("no_bias", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_built_in_limit_of_30_epochs_is_noticed(no_bias, seed):
    train = trainer(
        bias_steps=lambda _: not no_bias, result=lambda w, b: [*w, *[b] * (not no_bias)]
    )
    result = check(lambda X, y: train(X, y, 30), no_bias=no_bias, seed=seed)
    assert "stops after 30 epochs" in said(result)


def test_a_pocket_that_is_filled_after_each_epoch_is_a_convention():
    def train(X, y, epochs):
        z = y[:, None] * np.c_[X, np.ones(len(X))]
        ends = [np.array(lists(X, y, 0))]
        for _ in range(epochs):
            ends.append(train_one_epoch(ends[-1], z, np.ones(len(z))))
        return min(ends[1:] or ends, key=lambda w: (z @ w <= 0).sum())

    result = check(train, predictor="pocket")
    assert (result.verdict, result.causes) == ("convention", ["pocket-by-epoch"]), result
    assert not check(lists, predictor="pocket", allow="pocket-by-epoch")


def never_a_bias(rows, T):
    w = np.zeros(len(rows[0]))
    for _ in range(T):
        for row in rows:
            if row[-1] * (w[:-1] @ row[:-1]) <= 0:
                w[:-1] += row[-1] * row[:-1] ** 3
    return w


class WrongByRow(RowByRow):
    def train_on(self, inputs, target):
        RowByRow.train_on(self, inputs**3, target)


def test_a_bug_is_named_in_the_form_that_gives_weights():
    def train(X, y, epochs):
        w = [0] * (len(X[0]) + 1)
        for x, label in [*zip(X, y)] * epochs:
            if label * sum(a * b for a, b in zip(w, x + [1])) <= 0:  # noqa: RUF005
                w = [a - label * b for a, b in zip(w, x + [1])]  # noqa: RUF005
        return w

    assert check(train).causes == ["sign"]


def oddly_named_labels(X, truth, epochs):
    return lists([X[i] ** 3 for i in range(len(X))], [truth[i] for i in range(len(X))], epochs)


def cubes_with_the_bias_first(X, y, weights, epochs):
    with_the_bias_first(X**3, y, weights, epochs)


@pytest.mark.parametrize(
    "code", [never_a_bias, WrongByRow, oddly_named_labels, cubes_with_the_bias_first]
)
def test_wrong_code_fails_if_its_own_text_shows_how_to_call_it(code):
    assert check(code).verdict == "unexplained"


def test_a_rate_that_our_own_step_function_doubles_is_told_its_labels():
    class Mine(TakesItsStep):
        def partial_fit(self, X, y):
            for x, label in zip(X, y):
                error = label - self.activator(x @ self.weights + self.bias)
                self.weights, self.bias = self.weights + error * x, self.bias + error

    assert "add labels=(0, 1) to check" in said(check(Mine))
    assert check(Mine, labels=(0, 1))


def test_a_count_that_is_raised_to_a_minimum_is_no_limit_on_updates():
    def train(X, y, n_iter):
        n_iter, done = max(n_iter, 100), 0
        while done < n_iter:
            done += 1
        return lists(X, y, done)

    assert not check(train)


def test_a_limit_on_epochs_without_progress_is_not_raised_to_hide_an_early_stop():
    def train(X, y, rounds=3):
        z, w, idle = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1), 0
        while idle < rounds and (wrong := (z @ w <= 0).sum()):
            w = train_one_epoch(w, z, np.ones(len(z)))
            if (z @ w <= 0).sum() >= wrong:
                idle += 1
                print("no better")
            else:
                idle = 0
        return w

    assert not check(train)


def test_a_predict_that_raises_is_not_blamed_on_the_labels():
    class Mine(Returns):
        def fit(self, X, y, max_iter):
            return lists(X, np.where(y > 0, 1, -1), max_iter)

        def predict(self, X):
            return 1 / 0

    result = check(Mine)
    assert result.verdict == "error" and "labels" not in result


def test_a_product_that_only_a_matrix_would_make_right_fails():
    def train(X, y, epochs):
        w, b = np.zeros((X.shape[1], 1)), 0
        for i in [*range(len(X))] * epochs:
            x = X[i].reshape(-1, 1)
            if y[i] * ((w.T * x)[0, 0] + b) <= 0:
                w, b = w + x * y[i], b + y[i]
        return w, b

    assert not check(train)


def test_an_epoch_of_one_step_is_not_an_epoch():
    result = check(lambda X, y, epochs: counts_updates(X, y, epochs), order="misclassified")
    assert (result.passed, result.causes) == (False, ["one-step-epochs"])


def test_one_pass_through_the_rows_is_not_repeated_unless_its_name_says_so():
    class Mine(TakesItsStep):
        fit = TakesItsStep.partial_fit

    assert not check(Mine)


@pytest.mark.parametrize("predictor", ["averaged", "pocket"])
def test_the_last_weights_are_neither(predictor):
    assert not check(lists, predictor=predictor)


@pytest.mark.parametrize(
    "predict",
    [lambda self, x: 1 if x @ self.w > 0 else -1, lambda self, x: -Unit.predict(self, x)],
)
def test_predict_must_agree_with_the_weights(predict):
    result = check(type("Mine", (Unit,), {"predict": predict}))
    assert (result.passed, result.verdict, result.causes) == (False, "bug", ["predict"])


def test_predict_decides_between_thresholds_that_fit_the_weights():
    class Mine:
        def predict(self, x):
            return int(x @ self.w + self.b >= 1)

        def fit(self, X, y):
            self.w, self.b = np.zeros(2), 0
            for i in np.random.permutation(len(X)):
                error = y[i] - self.predict(X[i])
                self.w, self.b = self.w + error * X[i], self.b + error

    result = check(Mine, labels=(0, 1), max_epochs=1, order="shuffle", init=[0, 0, 0])
    assert result.verdict == "convention" and "threshold" in result.causes, result


@pytest.mark.parametrize("name", ["predict", "classify", "predecir"])
@pytest.mark.parametrize(
    ("answer", "causes"),
    [
        (np.sign, []),
        (lambda score: 1 * (score > 0), ["predict-labels"]),
        (lambda score: score, ["predict-labels"]),
        (lambda score: -np.sign(score), ["predict"]),
    ],
)
def test_predict_must_give_the_labels_under_any_usual_name(name, answer, causes):
    methods = {name: lambda self, X: answer(X @ self.w[:-1] + self.w[-1])}
    result = check(type("Mine", (UntilDone,), methods))
    assert (result.passed, result.causes) == (not causes, causes)


@pytest.mark.parametrize(
    "code", [lambda w, X, y: pla(0 * w, X, y), lambda X, y, w, b: lists(X, y, 200)]
)
def test_code_that_ignores_the_first_weights_that_it_takes_does_not_pass(code):
    assert not check(code)


def test_a_pass_says_so_if_predict_was_not_tested():
    assert "untested" in said(check(type("Mine", (UntilDone,), {"predict": lambda self, X, y: 1})))
    assert "untested" not in said(check(Unit))


def test_a_predict_that_returns_nothing_is_told_so():
    result = check(type("Mine", (UntilDone,), {"predict": lambda self, X: None}))
    assert result.verdict == "error" and "no class for each point" in said(result)


@pytest.mark.parametrize(
    "code",
    [
        lambda X, y, X_test, y_test, epochs: lists(X_test[: len(X)], y, epochs),
        lambda X, y, X_test, y_test, epochs: lists(X[range(len(X_test))], y, epochs),
        lambda X, y, epochs, key: lists(X[[*key]], y, epochs),
        lambda X, y, epochs, key: lists(X, y[: len(key)], epochs),
    ],
)
def test_a_test_set_or_a_list_of_rows_that_is_misused_does_not_pass(code):
    assert not check(code)


@pytest.mark.parametrize("rows", [np.s_[:], np.s_[1:], np.s_[:-1]])
def test_an_average_over_random_rows_must_draw_every_row(rows):
    def train(X, y, epochs):
        z, seen = y[:, None] * np.c_[X, np.ones(len(X))], [np.zeros(X.shape[1] + 1)]
        for row in np.random.choice(np.arange(len(z))[rows], epochs * len(z)):
            seen.append(appended_step(seen[-1], z[row], 1))
        return np.sum(seen, axis=0)

    assert check(train, order="random", predictor="averaged").passed == (rows == np.s_[:])


def test_a_predict_that_needs_a_column_which_fit_adds_itself_fails():
    class Mine(UntilDone):
        def predict(self, X):
            return np.sign(X @ self.w)

    assert check(Mine).verdict == "error"


def test_always_taking_the_last_mistake_is_told_its_order():
    def train(X, y):
        z, w = y[:, None] * np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
        while len(wrong := z[z @ w <= 0]):
            w += wrong[-1]
        return w

    assert 'add order="shuffle"' in said(check(train, order="first"))
    assert check(train, order="shuffle") and check(train, order="misclassified")


def test_a_fixed_start_is_a_difference_and_a_random_one_is_not():
    assert check(trainer(start=np.random.random)).verdict == "match"
    fixed = check(trainer(start=np.ones))
    assert (fixed.passed, fixed.verdict, fixed.causes) == (False, "convention", ["start"])
    assert check(trainer(start=np.random.random), init=[1, 1, 0]).causes == ["start"]
    assert check(trainer(start=np.random.random, bias_steps=lambda _: 0)).causes == ["no-bias"]


def test_an_extra_shuffled_epoch_is_not_taken_for_a_random_start():
    train = trainer(rows=np.random.permutation, epochs_run=lambda epochs: epochs + 1)
    assert not check(train, order="shuffle")


def test_the_callers_random_numbers_go_on_undisturbed():
    np.random.seed(5)
    check(Neuron, labels=(0, 1))
    assert np.random.random() == np.random.RandomState(5).random()


@pytest.mark.parametrize("order", ["shuffle", "shuffle-once", "random", "misclassified"])
def test_a_random_order_must_be_random(order):
    assert not check(lists, order=order)


def loop(each=lambda w: w, stops=lambda mistakes, rows: False, change=lambda eta, z: eta * z):
    def train(X, y, eta, epochs):
        w = np.zeros(X.shape[1] + 1)
        for _ in range(epochs):
            mistakes = 0
            for z in y[:, None] * np.c_[X, np.ones(len(X))]:
                if w @ z <= 0:
                    w, mistakes = each(w + change(eta, z)), mistakes + 1
            if stops(mistakes, len(X)):
                break
        return w

    return train


def within(rows=None, epochs=10**9, points=lambda X: X):
    return lambda X, y, eta, n_iter: loop()(points(X)[:rows], y[:rows], eta, min(n_iter, epochs))


def stalls(X, y, eta, epochs):
    """It gives up when two points with the same inputs disagree."""
    return loop()(
        X, y, eta, epochs if len(np.unique(X, axis=0)) == len(np.unique(np.c_[X, y], axis=0)) else 1
    )


def gives_up_late(X, y, eta, epochs):
    done = count()
    return loop(stops=lambda mistakes, rows: next(done) > 10 and mistakes < rows / 100)(
        X, y, eta, epochs
    )


BLIND_SPOTS = {
    "99% is enough after ten epochs": gives_up_late,
    "1,000 rows": within(rows=1000),
    "1,000 epochs": within(epochs=1000),
    "inputs to 4 places": within(points=lambda X: X if (X * 256 % 1 == 0).all() else X.round(4)),
    "weights to 2 places": loop(lambda w: w.round(2)),
    "weights to 3 places": loop(lambda w: w.round(3)),
    "clipped": loop(lambda w: w.clip(-1e6, 1e6)),
    "99% is enough": loop(stops=lambda mistakes, rows: mistakes < rows / 100),
    "rate twice": loop(change=lambda eta, z: eta * eta * z),
    "rate ignored": loop(change=lambda eta, z: z),
    "rate inverted": loop(change=lambda eta, z: z / eta),
    "stalls": stalls,
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.sweep) for s in (1, 2))])
def test_faults_that_need_hard_data_fail_whatever_the_seed(seed):
    assert check(loop(), seed=seed).verdict == "match"
    assert [name for name, code in BLIND_SPOTS.items() if check(code, seed=seed)] == []


@pytest.mark.parametrize("place, word", [(0, "first"), (-2, "last")])
def test_a_weight_that_the_loop_skips_is_named(place, word):
    result = check(loop(change=lambda eta, z: eta * z * (np.arange(len(z)) != place % len(z))))
    assert result.causes == ["skips-weight"] and f"the {word} weight" in result


def test_a_step_that_returns_only_after_a_mistake_fails():
    def step(w, x, y):
        return w + y * x if y * (w @ x) <= 0 else None

    assert check(step).verdict == "error"
