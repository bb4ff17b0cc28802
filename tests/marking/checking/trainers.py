"""Correct perceptrons, written in different styles, with the keywords that describe each."""

import numpy as np


def lists(X, y, epochs):
    w = [0.0] * len(X[0])
    b = 0.0
    for _epoch in range(epochs):
        for i in range(len(X)):
            score = b
            for j in range(len(w)):
                score += w[j] * X[i][j]
            if y[i] * score <= 0:
                for j in range(len(w)):
                    w[j] += y[i] * X[i][j]
                b += y[i]
    return [*w, b]


def augmented(X, y, epochs):
    points = np.hstack([X, np.ones((X.shape[0], 1))])
    w = np.zeros(points.shape[1])
    for _epoch in range(epochs):
        mistakes = 0
        for x, label in zip(points, y):
            if label * np.dot(w, x) <= 0:
                w = w + 0.5 * label * x
                mistakes += 1
        if mistakes == 0:
            break
    return w


def zero_one(X, y, epochs):
    rate = 0.1
    w = np.zeros(1 + X.shape[1])
    for _epoch in range(epochs):
        for x, target in zip(X, y):
            prediction = 1 if x @ w[1:] + w[0] >= 0 else 0
            error = target - prediction
            w[1:] += rate * error * x
            w[0] += rate * error
    return w


def until_converged(X, y):
    w, b = np.zeros(len(X[0])), 0
    is_done = False
    while not is_done:
        is_done = True
        for i in range(len(y)):
            prediction = 1 if sum(w * X[i]) + b > 0 else -1
            if prediction != y[i]:
                w += y[i] * X[i]
                b += y[i]
                is_done = False
    return w, b


def with_threshold(X, y, epochs):
    n, d = X.shape
    w = np.zeros((d, 1))
    theta = 0.0
    step = 0
    while step < epochs * n:
        x = X[step % n].reshape(d, 1)
        fires = (w.T @ x)[0, 0] > theta
        if fires and y[step % n] < 0:
            w -= x
            theta += 1
        elif not fires and y[step % n] > 0:
            w += x
            theta -= 1
        step += 1
    return w, theta


def dual(X, y, epochs):
    gram = X @ X.T + 1
    alpha = np.zeros(len(y))
    for _epoch in range(1, epochs + 1):
        for i, label in enumerate(y):
            if label * np.sum(alpha * y * gram[i]) > 0:
                continue
            alpha[i] += 1
    return (alpha * y) @ X, np.sum(alpha * y)


def shuffled(X, y, epochs):
    random = np.random.RandomState(len(X))
    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(epochs):
        for i in random.permutation(len(X)):
            if y[i] * (w @ X[i] + b) <= 0:
                w += y[i] * X[i]
                b += y[i]
    return w, b


def with_a_rate(X, y, eta=0.1, n_iter=10):
    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(n_iter):
        for x, label in zip(X, y):
            if label * (x @ w + b) <= 0:
                w, b = w + eta * label * x, b + eta * label
    return w, b


class Neuron:
    def __init__(self, eta, n_iter):
        self.eta = eta
        self.n_iter = n_iter

    def fit(self, X, y):
        self.w = np.random.normal(size=X.shape[1])
        self.b = 0.0
        for _epoch in range(self.n_iter):
            for x, target in zip(X, y):
                change = self.eta * (target - self.predict(x))
                self.w = self.w + change * x
                self.b += change
        return self

    def predict(self, X):
        return np.where(X @ self.w + self.b >= 0, 1, 0)


class Unit:
    def train(self, X, y, n_iter, eta):
        self.w = np.zeros(X.shape[1])
        self.b = 0.0
        for _epoch in range(n_iter):
            for i in range(len(y)):
                if y[i] * (X[i] @ self.w + self.b) <= 0:
                    self.w += eta * y[i] * X[i]
                    self.b += eta * y[i]

    def predict(self, x):
        return 1 if np.sum(x * self.w) + self.b > 0 else -1


def averaged(X, y, epochs):
    w = np.zeros(X.shape[1] + 1)
    total = np.zeros(X.shape[1] + 1)
    for _epoch in range(epochs):
        for x, label in zip(np.c_[X, np.ones(len(X))], y):
            if label * (w @ x) <= 0:
                w = w + label * x
            total += w
    return total / (epochs * len(X))


def pocket(X, y, epochs):
    z = y[:, None] * np.c_[X, np.ones(len(X))]
    w = best = np.zeros(z.shape[1])
    fewest = len(z)
    for _epoch in range(epochs):
        for x in z:
            if w @ x <= 0:
                w = w + x
                errors = np.sum(z @ w <= 0)
                if errors < fewest:
                    best, fewest = w, errors
    return best


def one_step(w, b, x, y, eta):
    if y * (w @ x + b) <= 0:
        w = w + eta * y * x
        b = b + eta * y
    return w, b


TRAINERS = {
    lists: {},
    augmented: {"rate": 0.5},
    zero_one: {"rate": 0.1, "labels": (0, 1)},
    until_converged: {},
    with_threshold: {},
    dual: {},
    shuffled: {"order": "shuffle"},
    with_a_rate: {},
    Neuron: {"labels": (0, 1)},
    Unit: {},
    averaged: {"predictor": "averaged"},
    pocket: {"predictor": "pocket"},
    one_step: {},
}
