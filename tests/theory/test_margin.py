import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from sklearn.datasets import load_breast_cancer

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.report import proof_report
from perceptron_tui.setup.problem import Frame
from tests.helpers import at_end, labelled_points, on_points, opened, rule_options


def solved(cursor):
    return Findings(cursor.run.problem).solve_verdict()


@pytest.mark.parametrize(
    ("line", "updates", "bound"),
    [
        ("xor --features product", 4, 4),
        ("xor --features product --init=0,0,-10,0", 12, 24),
        ("xor --kernel poly", 4, 5),
        ("worst-case --n 64", 64, 64),
    ],
)
def test_bounds_worked_by_hand_are_exact(line, updates, bound):
    cursor = opened(line)
    assert (at_end(cursor).updates, solved(cursor).bound) == (updates, bound)


def test_the_margin_counts_the_constant_feature():
    cursor = on_points([9, 11], [-1, 1])
    assert (at_end(cursor).updates, solved(cursor).bound) == (202, 12322)


def test_the_margin_is_a_general_optimisers():
    findings = solved(opened("seven-blobs"))
    z = findings.problem.z
    limits = {"type": "ineq", "fun": lambda v: z @ v - 1, "jac": lambda _: z}
    best = minimize(
        lambda v: v @ v, np.zeros(8), jac=lambda v: 2 * v, constraints=limits, tol=1e-12
    )
    assert findings.verdict.margin == pytest.approx(best.fun**-0.5, rel=1e-6)


@given(labelled_points(scales=(1, 10)), st.booleans(), st.sampled_from([1, 1e-4, 1e5]))
def test_every_verdict_agrees_with_a_linear_programme_and_verifies(data, no_bias, stretch):
    x, y = data
    plain = on_points(x, y, no_bias=no_bias).run.problem.z
    feasible = linprog(np.zeros(plain.shape[1]), -plain, -np.ones(len(y)), bounds=(None, None))
    x[:, 0] = (x[:, 0] * stretch).round(9)
    findings = solved(on_points(x, y, no_bias=no_bias))
    verdict, z = findings.verdict, findings.problem.z
    assert verdict.separable == feasible.success
    if verdict.separable:
        assert np.linalg.norm(verdict.separator) == pytest.approx(1)
        assert (z @ verdict.separator).min() >= verdict.margin > 0
    else:
        mixture = np.array(verdict.coefficients)
        assert len(mixture) <= x.shape[1] + 2
        assert mixture.min() > 0
        assert mixture.sum() == pytest.approx(1)
        assert (np.abs(mixture @ z[list(verdict.rows)]) <= 1e-11 * np.abs(z).max(axis=0)).all()


@given(
    labelled_points(separable=True),
    rule_options,
    st.sampled_from(["none", "linear", "poly", "rbf"]),
)
def test_updates_never_pass_the_bound_and_the_proof_holds_throughout(data, options, kernel):
    if kernel != "none":
        options["init"] = "zero"
    cursor = on_points(*data, kernel=kernel, max_updates=3000, **options)
    findings, end = solved(cursor), at_end(cursor)
    assume(findings.separable)
    assert end.updates <= findings.bound
    for step in end.run.log.steps[:: end.updates // 10 + 1]:
        proof = proof_report(Frame(end.run, int(step)), findings)
        chain = [proof[part] for part in ("floor", "along", "length", "ceiling")]
        assert np.diff(chain).min() >= -1e-7 * chain[-1]


def test_unscaled_real_data_are_separable_with_an_astronomical_bound():
    x, y = load_breast_cancer(return_X_y=True)
    findings = solved(on_points(x, 2 * y - 1))
    assert 1e15 < findings.bound < 1e17
    assert findings.standardizing_may_help


@pytest.mark.parametrize(
    ("x", "y", "separable"),
    [
        ([1e9, 1e9 + 1], [-1, 1], True),
        ([1e9, 1e9 + 1, 1e9 + 2], [1, -1, 1], False),
        ([1e-9, 2e-9], [-1, 1], True),
        ([0, 1, 1 + 2e-16], [-1, -1, 1], None),
        ([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [1, -1, 1], False),
        ([[1, 2], [1, 2], [0, 0]], [1, -1, 1], False),
        ([[5, 1], [5, 1], [5, 2]], [1, 1, -1], True),
    ],
)
def test_awkward_data(x, y, separable):
    assert solved(on_points(x, y)).separable is separable


def test_a_feature_that_depends_on_the_others_changes_no_verdict():
    assert solved(opened("overlapping-blobs --add-feature x1+0.3*x2")).separable is False


def test_rbf_fails_only_on_one_point_with_both_labels():
    assert solved(opened("spiral --kernel rbf")).separable
    assert solved(on_points([1, 2, 1], [1, 1, -1], kernel="rbf")).verdict.rows == (0, 2)


def test_training_works_past_the_kernel_analysis_limit():
    cursor = opened("circles --n 2500 --kernel rbf")
    assert "limit of 2,000 rows" in solved(cursor).verdict.reason
    assert at_end(cursor).status == "converged"


@pytest.mark.parametrize(
    ("name", "remedy"), [("xor", "product"), ("circles", "quadratic"), ("overlapping-blobs", None)]
)
def test_a_feature_is_suggested_only_if_it_works(name, remedy):
    assert Findings(opened(name).run.problem).solve(slack=False, fewest=False).remedy == remedy


def test_the_solver_admits_reaching_its_limit(monkeypatch):
    monkeypatch.setattr("perceptron_tui.theory.hull.MAX_WORK", 200)
    verdict = solved(opened("line --n 500 --dim 9")).verdict
    assert (verdict.separable, verdict.reason) == (None, "the solver reached its limit of work")
