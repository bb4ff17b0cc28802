"""Passive-aggressive: take the smallest step that gives this point a y·score of 1."""


def update(w, x, y):
    loss = max(0, 1 - y * (w @ x))
    return w + loss / (x @ x) * y * x
