"""Students' perceptrons, right and wrong, in plain Python. They share no code with the product."""

import random
from dataclasses import dataclass

BUGS = {
    "zero-one-labels": ["zero-one"],
    "no-bias": ["no-bias"],
    "sign": ["sign", "sign of w", "sign of b"],
    "skips-row": ["skips first", "skips last"],
    "score-without-bias": ["score-without-bias"],
    "always-updates": ["always-updates"],
    "overwrites": ["overwrites", "overwrites w", "overwrites b"],
    "resets": ["resets"],
    "truncation": ["truncates"],
    "label-mismatch": ["mismatch", "mismatch with y·x"],
}
FORMS = [form for forms in BUGS.values() for form in forms]


@dataclass
class Program:
    rate: float = 1
    tie: str = "mistake"
    random_start: bool = False
    shuffles: bool = False
    threshold: float = 0
    bias_rate: float | None = None
    decays: str = ""
    batch: bool = False
    bug: str = ""
    skipped: int | None = None  # a row's index
    epochs: int = 1000
    seed: int = 0

    def run(self, points, labels):
        """The weights, bias last: at the start, after each update, and after each epoch."""
        chance = random.Random(self.seed)
        start = [chance.uniform(-1, 1) * self.random_start for _ in range(len(points[0]) + 1)]
        if self.bug == "truncates":
            start = [float(int(v)) for v in start]
        w, updates, epochs = start, [], []
        for epoch in range(1, self.epochs + 1):
            rows = list(range(len(points)))[self.bug == "skips first" :]
            rows = rows[:-1] if self.bug == "skips last" else rows
            rows = [i for i in rows if i != self.skipped]
            if self.shuffles:
                chance.shuffle(rows)
            w = start if self.bug == "resets" else w
            scored_with, clean = w, True
            for i in rows:
                error = self.error(scored_with if self.batch else w, points[i], labels[i])
                if error:
                    k = {"": 1, "update": len(updates) + 1, "epoch": epoch}[self.decays]
                    w, clean = self.updated(w, points[i], error, self.rate / k), False
                    updates += [] if self.batch else [w]
            updates += [w] if self.batch and not clean else []
            epochs.append(w)
            if clean:
                break
        return start, updates, epochs

    def error(self, w, x, y):
        score = sum(a * b for a, b in zip(w, x)) + (self.bug != "score-without-bias") * w[-1]
        said = 1 if score > self.threshold else -1
        if score == self.threshold:
            said = {"mistake": -y, "positive": 1, "negative": -1}[self.tie]
        if self.bug == "mismatch":
            return y - max(said, 0)
        if self.bug == "mismatch with y·x":
            return y * (max(said, 0) != y)
        if self.bug == "zero-one":
            return max(y, 0) * (said != y)
        return y * (said != y or self.bug == "always-updates")

    def updated(self, w, x, error, rate):
        dw, db = [rate * error * v for v in x], (self.bias_rate or rate) * error
        dw = [-v for v in dw] if self.bug in ("sign", "sign of w") else dw
        db = -db if self.bug in ("sign", "sign of b") else 0 if self.bug == "no-bias" else db
        new = dw if self.bug in ("overwrites", "overwrites w") else [a + b for a, b in zip(w, dw)]
        new = [*new, db if self.bug in ("overwrites", "overwrites b") else w[-1] + db]
        return [float(int(v)) for v in new] if self.bug == "truncates" else new


def could_stop_at(w, points, labels):
    """Whether some rule for ties gets every point right."""
    margins = [y * (sum(a * b for a, b in zip(w, x)) + w[-1]) for x, y in zip(points, labels)]
    tied = {y for margin, y in zip(margins, labels) if abs(margin) < 1e-9}
    return min(margins) > -1e-9 and len(tied) < 2
