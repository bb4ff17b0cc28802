"""MIRA, for --multiclass: after a mistake, take the smallest step that gives a lead of 1.

The rate is the largest step that is allowed.
"""


def update(w, x, y, rate):
    scores = w @ x
    rival = max((k for k in range(len(w)) if k != y), key=lambda k: scores[k])
    if scores[y] <= scores[rival]:
        size = min(rate, (scores[rival] - scores[y] + 1) / (2 * x @ x))
        w[y] += size * x
        w[rival] -= size * x
    return w
