"""Pegasos: shrink the weights at every step, and add the point if its y·score is at most 1."""

SHRINK = 0.2  # λ, the strength of the regularisation


def update(w, x, y, step):
    rate = 1 / step**0.5
    is_close = y * (w @ x) <= 1
    w[:-1] *= 1 - rate * SHRINK  # the bias is not shrunk
    return w + rate * y * x if is_close else w
