"""What the run's state and the solver's verdict mean, in words."""

import math
from collections.abc import Callable

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import loss
from perceptron_tui.analysis.report import Report
from perceptron_tui.core import Need
from perceptron_tui.render.numbers import (
    amount,
    at_most,
    equals,
    just_below,
    number,
    percent,
    stated,
)
from perceptron_tui.render.prose.arithmetic import boundary_name
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Ints, count, listing, shorten
from perceptron_tui.theory.slack import Slack

REMEDIES = {"product": "x1·x2", "quadratic": "quadratic features", "poly:3": "cubic features"}

TWO_MIXES = "A mix is a weighted average of rows. A row's weight is twice its share."


def space(problem: Problem, with_classes: bool = True) -> str:
    """Where w, R and δ live. The constant is named because it is so often forgotten."""
    if not problem.has(Need.WEIGHTS):
        title = problem.space.title
        return f"in {title}'s space" if problem.kernel else f"by {title}"
    names = problem.feature_map.names if problem.has(Need.DENSE) else problem.notation.features
    if len(names) + problem.bias > 4:
        names = [names[0], "…", names[-1]]
    names = [shorten(name, 14) for name in names]
    classes = ""
    if with_classes and not problem.has(Need.TWO_CLASSES):
        each = "class by class " if problem.setup.one_vs_rest else "into {} classes "
        classes = each.format(len(problem.train.classes))
    names = problem.notation.arranged(names, str(problem.notation.constant))
    return f"{classes}on ({', '.join(names)})"


def verdict_sentence(findings: Findings) -> str:
    verdict, problem = findings.verdict, findings.problem
    if verdict is None:
        return "Working out whether the data are separable…"
    if verdict.separable is None:
        return f"Separability {space(problem)} is undecided: {verdict.reason}."
    if not problem.has(Need.PERCEPTRON):
        found = f"{'Separable' if verdict.separable else 'Not separable'} {space(problem)}"
        if problem.space.is_bias_fixed:
            return f"{found}. With a fixed {problem.notation.noun}, no bound holds."
        return f"{found}. No mistake bound is known for {problem.rule.title}."
    if verdict.margin is None:
        if verdict.against is None:
            return f"Not separable {space(problem)}: there is no margin or bound."
        where = space(problem, with_classes=False)
        return f"Not separable {where}: {_cannot_split(problem, verdict.against)}."
    delta = verdict.margin
    margin = stated("δ", delta) if verdict.margin_is_best else f"δ ≥ {number(delta)}"
    start = f"Separable {space(problem)}: {stated('R', verdict.radius)}, {margin}"
    bound = findings.bound
    if bound is None:
        return f"{start}. The bound is too large to write."
    causes = ["start"] if problem.learner.start.any() else []
    if problem.rule.level:
        causes.append("update margin")
    formula = "R²/δ²" if problem.has(Need.ONLINE) else "n·R²/δ²"
    if verdict.parts:
        start, formula = f"{start} (the smallest)", f"Σ {formula}"
    if not causes:
        return f"{start}, bound {formula} {equals(bound)} {amount(bound)}."
    return f"{start}. With this {listing(causes)}, updates ≤ {amount(bound)}."


def _cannot_split(problem: Problem, k: int) -> str:
    return f"no boundary splits {problem.model.label_name(k)} from the rest"


def plain_verdict_sentence(findings: Findings) -> str:
    """For someone who has not met R, δ or the bound."""
    problem = findings.problem
    if findings.separable is None:
        return verdict_sentence(findings)
    if findings.separable:
        return f"Separable {space(problem)}: some weights get every point right."
    if findings.verdict and (k := findings.verdict.against) is not None:
        return f"Not separable: {_cannot_split(problem, k)}."
    return f"Not separable {space(problem)}: no weights get every point right."


def promise_sentence(findings: Findings) -> str:
    """The verdict and what the bound promises, without the symbols."""
    problem, line = findings.problem, boundary_name(findings.problem)
    if findings.separable is None:
        return verdict_sentence(findings)
    if findings.verdict and (k := findings.verdict.against) is not None:
        return f"Not separable: {_cannot_split(problem, k)}."
    if not findings.separable:
        which = "line gets" if line == "line" else "weights get"
        return f"Not separable: no {which} every point right."
    if findings.bound is None or not _visits_every_row(problem):
        return f"Separable: some {line} gets every point right."
    most = at_most(findings.bound)
    return f"Separable: it is sure to get every point right within {most} updates."


def _visits_every_row(problem: Problem) -> bool:
    """If not, a run on separable data can stop before every point is right."""
    return problem.source.order_rows is None and problem.setup.tie != "skip"


def remedy_sentence(findings: Findings, interactive: bool) -> str:
    """Only what the solver has confirmed, or a hint that says it is one."""
    if findings.standardizing_may_help:
        way = "z" if interactive else "--standardize"
        return f"The inputs' scales may make the bound large. Try {way}."
    if findings.bias_separates:
        way = "Press o and unset no-bias" if interactive else "Drop --no-bias"
        return f"With a {findings.problem.notation.noun} the data are separable. {way}."
    if findings.remedy is None:
        return ""
    if not interactive:
        return f"With --features {findings.remedy} the data are separable."
    if findings.remedy == "product":
        return "Press f: adding x1·x2 makes the data separable."
    return f"Setting features to {findings.remedy} (press o) makes the data separable."


def state_sentence(frame: Frame, findings: Findings | None) -> str:
    """`findings` is None while the verdict is held back."""
    problem, updates = frame.problem, count(frame.updates, "update")
    point = "point" if problem.test is None else "training point"
    if frame.status == "diverged":
        return f"The run diverged after {updates}: {_why_diverged(problem)}."
    if frame.status == "converged":
        tied = findings is not None and findings.separable is False
        detail = ", some only by the tie rule" if tied else ""
        detail = detail if problem.has(Need.ONE_LEARNER) else ""
        if (row := frame.rounding_row) is not None:
            detail = f", row {row + 1:,} only by rounding: it scores {number(frame.scores[row])}"
        right = f"every {point} is right"
        if problem.setup.predictor != "last":
            right = f"the last weights get every {point} right"
        return f"The run converged after {updates}: {right}{detail}."
    if frame.status == "stuck":
        return f"The run is stuck with {frame.errors:,} misclassified: {_why_stuck(frame)}."
    if frame.status == "stalled":
        idle, gain = count(problem.patience or 0, "epoch"), "higher accuracy"
        gain = "lower loss" if problem.has(Need.LOSS) else gain
        by = f" by more than {problem.tolerance:g}" if problem.tolerance else ""
        return f"The run stalled: {idle} brought no {gain}{by}. {_misclassified(frame)}."
    if frame.cycle is not None:
        every = count(frame.cycle.length, "update")
        limit = " It reached its limit." if frame.status == "limit" else ""
        if frame.cycle.length == 1 and not problem.has(Need.ONLINE):
            return f"The sum is exactly 0, so w stays as it is for ever.{limit}"
        return f"The run repeats itself every {every}, for ever.{limit}"
    if frame.status == "limit":
        return _limit_sentence(frame, findings)
    if not frame.has_boundary:
        when = "now" if frame.step else "yet"
        return f"{problem.space.when_blank}, so there is no {boundary_name(problem)} {when}."
    if problem.has(Need.LOSS):
        return _loss_sentence(frame)
    if frame.errors == 0:
        within = f"some are {problem.rule.why_right_points_update}" if problem.rule.level else ""
        return f"Every {point} is right, but {within or 'the rule will still update w'}."
    return f"{_misclassified(frame)}."


def _limit_sentence(frame: Frame, findings: Findings | None) -> str:
    problem, limits = frame.problem, frame.problem.limits
    limit, flag = count(limits.updates, "update"), "--max-updates"
    if frame.step >= limits.steps:
        epochs, rest = divmod(limits.steps, len(problem))
        by_steps = rest or limits.steps == problem.setup.max_steps
        limit = count(limits.steps, "step") if by_steps else count(epochs, "epoch")
        flag = "--max-steps" if by_steps else "--max-epochs"
    reached = f"The run reached its limit of {limit}."
    if problem.has(Need.LOSS):
        return f"{reached} {_loss_sentence(frame)}"
    if findings is not None and findings.bound is not None and _visits_every_row(problem):
        return f"{reached} With a higher {flag} it must converge."
    if findings is not None and findings.separable is False and problem.setup.tie == "mistake":
        return f"{reached} On these data it can never converge."
    if not problem.has(Need.BOUND) or (findings and findings.separable is not None):
        return f"{reached} {_misclassified(frame)}."
    return f"{reached} That alone does not decide separability."


def _misclassified(frame: Frame) -> str:
    return f"{count(frame.errors, 'point')} {'is' if frame.errors == 1 else 'are'} misclassified"


def _loss_sentence(frame: Frame) -> str:
    problem, said = frame.problem, f"{_misclassified(frame)}."
    if (now := loss(problem, frame.scores)) is not None:
        said = f"{stated('Loss', now)}, with {frame.errors:,} misclassified."
    # Zero weights have a loss of 1.
    if (now is None or now > 1) and problem.rule.rate >= (problem.learner.safe_rate or math.inf):
        said += f" That is worse than w = 0: {_why_diverged(problem)}."
    return said


def _why_diverged(problem: Problem) -> str:
    if not problem.has(Need.LOSS):
        return "a weight has passed 1e100"
    why, safe = f"at η = {problem.rule.rate:g} the updates overshoot", problem.learner.safe_rate
    return f"{why}. A rate of {just_below(safe)} or less is safe" if safe else why


def _why_stuck(frame: Frame) -> str:
    problem = frame.problem
    if problem.learner.due(frame.state).any():
        return "the order never visits the rows that would cause an update"
    if problem.space.is_zero_row[frame.wrong].all():
        noun = problem.notation.noun
        if problem.bias:
            return f"with a fixed {noun}, no update changes the score of a point that is all zeros"
        return f"without a {noun}, a point that is all zeros scores 0 whatever w is"
    if not problem.has(Need.PERCEPTRON):
        return "no row makes the rule change the weights"
    if not frame.has_boundary:
        return "at w = 0 every score is 0, and the tie rule skip never updates on 0"
    return "each scores exactly 0, and the tie rule skip never updates on 0"


def next_keys(frame: Frame) -> str:
    if frame.status == "converged":
        return "Press 0 to replay."
    if frame.status == "diverged":
        return "Press t to set the rate."
    if frame.status in ("stuck", "stalled"):
        return "Press o to change the rule."
    if frame.status == "limit":
        return "Press r to go on."
    if frame.cycle is not None:
        return ""
    if frame.problem.rule.why_right_points_update:
        return "Press m to see the next update."
    return "Press m to see the next mistake."


def witness_sentence(findings: Findings) -> str:
    verdict, problem = findings.verdict, findings.problem
    assert verdict is not None
    rows = np.array(verdict.rows)

    def named(some: Ints) -> str:
        noun = "rows" if len(some) > 1 else "row"
        return f"{noun} {listing((some + 1).tolist(), most=6)}"

    if len(rows) == 1:
        noun = problem.notation.noun
        return f"Row {rows[0] + 1:,} is all zeros, so without a {noun} it scores 0 whatever w is."
    if (signs := findings.signs) is None:
        return (
            "A row's own class must score more than each rival. A weighted average of these "
            f"differences, over {named(np.unique(rows))}, is always 0, so not all are positive."
        )
    if not problem.bias:
        return (
            f"A weighted average of y·x over {named(rows)} is 0, so no w gives them all a "
            "positive y·score."
        )
    plus, minus = rows[signs[rows] > 0], rows[signs[rows] < 0]
    if len(rows) == 2:
        return f"{named(np.sort(rows)).capitalize()} have the same features but opposite labels."
    first, second = (
        f"a mix of {named(some)}" if len(some) > 1 else named(some) for some in (plus, minus)
    )
    own, rest = "+1", "-1"
    if verdict.against is not None:
        own, rest = problem.model.label_name(verdict.against), "the rest"
    return (
        f"{first.capitalize()} ({own}) is the same point as {second} ({rest}). That point would "
        f"have to be on both sides of any {boundary_name(problem)} that separated them."
    )


def optima_sentence(slack: Slack) -> str:
    least, greatest = stated("Σ ξ", slack.total), stated("Σ a", slack.dual_total)
    return f"The least total slack, {least}, equals the dual's maximum, {greatest}."


def fewest_errors_sentence(findings: Findings) -> str:
    fewest, problem = findings.fewest_errors, findings.problem
    if fewest is None:
        return findings.why_no_fewest_errors() or "Working out the best accuracy…"
    if fewest == 0:
        return "The data are separable, so no row needs slack. The best accuracy is 100%."
    best = percent(1 - fewest / len(problem))
    return (
        f"Every {boundary_name(problem)} misclassifies at least {count(fewest, 'point')}: "
        f"{best} is the best accuracy."
    )


def proof_sentence(proof: Report, updates: int) -> str:
    chain = " ≤ ".join(number(proof[part]) for part in ("floor", "along", "length", "ceiling"))
    said = f"At k = {updates:,}: {chain}."
    if proof["angle"] is None:
        return said
    return f"{said} w is {proof['angle']:.0f}° from the best separator u."


def witness_rows(findings: Findings, share: Callable[[float], str] = number) -> list[list[str]]:
    """The rows behind the verdict as a table, with its header."""
    verdict, problem = findings.verdict, findings.problem
    assert verdict is not None
    name, labels = problem.model.label_name, problem.train.labels
    columns = [
        ["row", *(f"{row + 1:,}" for row in verdict.rows)],
        ["y", *(name(labels[row]) for row in verdict.rows)],
        ["rival", *map(name, verdict.rivals)],
        ["share", *map(share, verdict.coefficients)],
    ]
    return [list(row) for row in zip(*(column for column in columns if column[1:]))]
