"""Mutates correct perceptrons mechanically, and compares `check` with a plain, slow judge.

For every mutant, and the counts: python -m tests.marking.checking.mutation
"""

import ast
import copy
import inspect
import itertools
import json
import re
import warnings
from collections import Counter

import numpy as np

from perceptron_tui import check
from tests.marking.checking.trainers import TRAINERS

ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
BLOCKS = (ast.For, ast.While, ast.If)


def expression(text, *nodes):
    return ast.parse(text.format(*map(ast.unparse, nodes)), mode="eval").body


def other_forms(node, names):
    """What one expression or statement could have been mistyped as."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for op in ARITHMETIC:
            if not isinstance(node.op, op):
                yield changed(node, op=op())
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value, lineno=0)
    if isinstance(node, ast.Compare):
        yield from (changed(node, ops=[op()]) for op in COMPARISONS if type(node.ops[0]) is not op)
    if isinstance(node, ast.BoolOp):
        yield from (changed(node, op=ast.Or()), *node.values)
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant) and node.value is not None:
        if isinstance(node.value, bool):
            yield ast.Constant(not node.value)
        else:
            yield from (ast.Constant(node.value + by) for by in (1, -1, 0.01))
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
        for index in ("{} - 1", "0", "-1"):
            yield changed(node, slice=expression(index, node.slice))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        yield from (ast.Name(name) for name in names if name != node.id)
    if isinstance(node, ast.For):
        for part in ("[1:]", "[:-1]", "[::2]", "[::-1]", "[:10]", " * 2"):
            yield changed(node, iter=expression("list({})" + part, node.iter))
    if isinstance(node, ast.Break | ast.Continue):
        yield ast.Continue() if isinstance(node, ast.Break) else ast.Break()
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield ast.Pass()


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def other_blocks(block):
    """The same statements, with one indented differently, repeated or moved."""
    for i, statement in enumerate(block):
        before, after = block[:i], block[i + 1 :]
        if isinstance(statement, BLOCKS):
            *body, last = statement.body
            yield [*before, changed(statement, body=body or [ast.Pass()]), last, *after]
            if after:
                yield [*before, changed(statement, body=[*statement.body, after[0]]), *after[1:]]
            if before:
                yield [*before[:-1], changed(statement, body=[before[-1], *statement.body]), *after]
        else:
            yield [*before, statement, statement, *after]
        if after:
            yield [*before, after[0], statement, *after[1:]]


def mutations(node, names):
    yield from other_forms(node, names)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield from (changed(node, **{field: new}) for new in mutations(value, names))
        elif isinstance(value, list):
            if value and isinstance(value[0], ast.stmt):
                yield from (changed(node, **{field: block}) for block in other_blocks(value))
            for i, child in enumerate(value):
                for new in mutations(child, names):
                    yield changed(node, **{field: [*value[:i], new, *value[i + 1 :]]})


def mutants(function):
    tree = ast.parse(inspect.getsource(function)).body[0]
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    names = [name for name in ("i", "j", "w", "b", "x", "n", "d") if name in used]
    sources = dict.fromkeys(map(ast.unparse, mutations(tree, names)))
    return [source for source in sources if source != ast.unparse(tree)]


def compiled(source):
    """An endless `while` runs out of turns, so that no test depends on the clock."""
    turns = itertools.count()

    def has_turns_left():
        if next(turns) > 20_000:
            raise RuntimeError("endless")
        return True

    scope = {"np": np, "has_turns_left": has_turns_left}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(source.replace("while ", "while has_turns_left() and "), scope)
    function = scope[ast.parse(source).body[0].name]
    if "while " not in source:
        return function

    def train(*arguments):
        nonlocal turns
        turns = itertools.count()
        return function(*arguments)

    train.__signature__ = inspect.signature(function)
    return train


def trials(tiny, margin):
    """Data that `check` never uses. Without a margin, some labels are wrong."""
    random = np.random.RandomState(99)
    for trial in itertools.count():
        n, d = random.randint(2, 5 if tiny else 30), random.randint(1, 7)
        X = random.randint(-40, 41, (n, d)) / 16 if trial % 2 else random.randint(-2, 3, (n, d))
        scores = X @ random.standard_normal(d) + random.standard_normal()
        X, y = X[np.abs(scores) > margin].astype(float), np.sign(scores[np.abs(scores) > margin])
        if not margin and trial % 3 == 0:
            y[: len(y) // 3] *= -1
        if len(set(y)) == 2:
            yield X, y.astype(int), int(random.choice([1, 2] if tiny else [1, 2, 3, 6, 25]))


def textbook(X, y, visits, tie, start):
    """The weights after each step, at rate 1. Also whether a tie came after the first update."""
    states, had_tie = [start], False
    for i in visits:
        w, x = states[-1], np.append(X[i], 1)
        had_tie |= bool(w.any() and w @ x == 0)
        states.append(w + y[i] * x if (np.sign(w @ x) or tie) != y[i] else w)
    return np.array(states), had_tie


def is_the_result(w, states, X, y, predictor):
    if predictor == "last":
        return np.allclose(w, states[-1])
    if predictor == "averaged":
        total = states.sum(axis=0)
        return (
            np.allclose(w * np.abs(total).max(), total * np.abs(w).max()) and w.any() == total.any()
        )
    signs = np.sign(states @ np.c_[X, np.ones(len(X))].T)
    counts = ((np.where(signs, signs, tie) != y).sum(axis=1) for tie in (0, 1, -1))
    return any(
        np.isclose(states[among][errors[among] == errors[among].min(initial=99)], w)
        .all(axis=1)
        .any()
        for errors in counts
        for among in (np.s_[:], states.any(axis=1))
    )


def called(code, X, y, epochs, rate, seed):
    """The weights, and any predict. Each kind is called here as its author would call it."""
    np.random.seed(seed)
    names, predict = list(inspect.signature(code).parameters), None
    if inspect.isclass(code):
        model = code(rate, epochs) if code.__name__ == "Neuron" else code()
        model.fit(X, y) if code.__name__ == "Neuron" else model.train(X, y, epochs, rate)
        returned, predict = (model.w, model.b), getattr(model, "predict", None)
    elif names[0] == "w":
        returned = np.zeros(X.shape[1]), 0.0
        for i in list(range(len(y))) * epochs:
            returned = code(*returned, X[i].copy(), y[i], rate)
    else:
        returned = code(X, y, *[rate] * ("eta" in names), *[epochs] * (len(names) > 2))
    return np.concatenate([np.ravel(part) for part in returned]).astype(float), predict


def small_case(report):
    """The case that a report shows, if any. The plain judge tries that too."""
    found = re.search(
        r"np.array\((.*?),\s+dtype.*?np.array\((.*?)\)\s+\w+\((?:.*?# \D*(\d+) epoch)?",
        report,
        re.S,
    )
    if found is None or len(y := json.loads(found[2])) > 4:
        return []
    return [
        (
            np.array(json.loads(found[1]), float),
            np.where(np.array(y) > 0, 1, -1),
            int(found[3] or 0),
        )
    ]


def is_a_perceptron(code, report="", rate=1, labels=(-1, 1), order="cyclic", predictor="last"):
    """Whether one tie rule and one layout give its weights on every trial."""
    names = inspect.signature(code).parameters
    takes_epochs, takes_rate = len(names) != 2 or "eta" in names, "eta" in names or not names
    ways, has_shuffled = set(itertools.product((0, 1, -1), (False, True), (1, -1))), False
    own = itertools.islice(trials(order == "shuffle", 0 if takes_epochs else 0.3), 150)
    for seed, (X, y, epochs) in enumerate(itertools.chain(own, small_case(report))):
        rate = (1, 0.5, 4)[seed % 3] if takes_rate else rate
        given, start = np.array(labels)[(y + 1) // 2], np.zeros(X.shape[1] + 1)
        try:
            with np.errstate(all="ignore"):
                if code.__name__ == "Neuron":  # its start is random, and owes nothing to the labels
                    start = called(code, X.copy(), 1 - given, 0, rate, seed)[0] / rate
                w, predict = called(code, X.copy(), given, epochs, rate, seed)
                probes = np.vstack([X, -X / 7]) if predict else []
                predicted = np.array([predict(x) for x in probes])
        except Exception:
            return False
        if len(w) != X.shape[1] + 1:
            return False
        orders = [list(range(len(y))) * (epochs if takes_epochs else 150)]
        if order == "shuffle":
            each = itertools.product(itertools.permutations(range(len(y))), repeat=epochs)
            orders = [sum(permutations, ()) for permutations in each]
        for tie, is_bias_first, sign in list(ways):
            ours, first = (np.roll(v, -1) if is_bias_first else v.copy() for v in (w / rate, start))
            ours[-1], first[-1] = sign * ours[-1], sign * first[-1]
            runs = (textbook(X, y, visits, tie, first) for visits in orders)
            fits = [
                is_the_result(ours, run, X, y, predictor) or (tied and rate == 0.1)
                for run, tied in runs
            ]
            scores = probes @ ours[:-1] + ours[-1] if predict else np.zeros(0)
            classes = np.where(scores > 0, labels[1], labels[0])
            if not any(fits) or (classes != predicted)[np.abs(scores) > 1e-9].any():
                ways.remove((tie, is_bias_first, sign))
            elif not fits[0]:
                has_shuffled = True
        if not ways:
            return False
    return has_shuffled or order == "cyclic"


def all_mutants():
    for function, keywords in TRAINERS.items():
        for source in mutants(function):
            try:
                yield source, compiled(source), keywords
            except SyntaxError:  # such as a break that is now outside its loop
                continue


if __name__ == "__main__":
    counts = Counter()
    for source, train, keywords in all_mutants():
        result = check(train, **keywords)
        is_right = is_a_perceptron(train, result, **keywords)
        counts["right" if is_right else "wrong", result.verdict, result.passed] += 1
        if result.passed != is_right:
            print(source, result, sep="\n", end="\n\n")
    for key, number in sorted(counts.items()):
        print(number, *key)
