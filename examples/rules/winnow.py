"""Winnow, for inputs of 0 and 1. It doubles or halves the weights of the inputs that are on."""

import numpy as np


def start(shape):
    w = np.ones(shape)
    w[-1] = 1.5 - len(w)  # the bias is a fixed threshold, just under the number of inputs
    return w


def update(w, x, y):
    if y * (w @ x) <= 0:
        w[:-1] *= 2 ** (y * x[:-1])
    return w
