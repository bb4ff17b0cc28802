import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from perceptron_tui.core import Kernel, Need, Scaling
from perceptron_tui.core.expressions import parse_expression
from perceptron_tui.core.features import FeatureMap
from perceptron_tui.support import InputError
from tests.helpers import at_end, labelled_points, on_points, opened

X = np.random.default_rng(0).normal(size=(9, 3))


def test_polynomials_are_scikit_learns():
    ours = FeatureMap("abc", "poly:3", ())
    assert np.allclose(ours(X), PolynomialFeatures(3, include_bias=False).fit_transform(X))
    assert FeatureMap("ab", "quadratic", ()).names == ["x1", "x2", "x1²", "x1·x2", "x2²"]


def test_columns_that_use_the_usual_names_in_other_places_keep_their_own():
    ours = FeatureMap(["x0", "x1"], "product", ["x0*x1", "10*x1"])
    assert ours(np.array([[2.0, 3.0]])).tolist() == [[2, 3, 6, 6, 30]]
    assert ours.names[:3] == ["x0", "x1", "x0·x1"]
    with pytest.raises(InputError, match=r"there is no x2\. Use x0 or x1"):
        FeatureMap(["x0", "x1"], "none", ["x1*x2"])


def test_scaling_is_scikit_learns_even_with_a_constant_column():
    x = np.column_stack([X * 1e6, np.full(9, 0.1)])
    assert np.allclose(Scaling.to_z_scores(x)(x), StandardScaler().fit_transform(x))


def test_kernels_are_scikit_learns():
    poly = Kernel("poly", 3, 0.5, 2.0)
    gram = polynomial_kernel(X, degree=3, gamma=0.5, coef0=2)
    assert np.allclose(poly(X[:, None], X), gram)
    assert np.allclose(poly.features(X) @ poly.features(X).T, gram)
    assert np.allclose(Kernel("rbf", 2, 0.7, 1)(X[:, None], X), rbf_kernel(X, gamma=0.7))


@given(
    labelled_points(scales=(1,)),
    st.sampled_from(["cyclic", "shuffle", "misclassified"]),
    st.booleans(),
)
def test_the_dual_with_a_dot_product_is_the_primal(data, order, no_bias):
    shared = {"order": order, "no_bias": no_bias, "max_epochs": 20}
    primal = at_end(on_points(*data, **shared))
    dual = at_end(on_points(*data, kernel="poly", degree=1, coef0=0.0, **shared))
    assert not dual.problem.has(Need.WEIGHTS)
    assert dual.run.log.steps.tolist() == primal.run.log.steps.tolist()
    assert dual.scores.tolist() == primal.scores.tolist()
    assert (primal.alpha @ primal.problem.z).tolist() == primal.state.tolist()


@pytest.mark.parametrize(
    ("text", "value"),
    [("abs(x1-x2)", 1), ("2*x1^2", 8), ("-x1²", -4), ("max(x1, b) / 2", 1.5), ("cos(pi)", -1)],
)
def test_expressions_follow_ordinary_maths(text, value):
    assert FeatureMap("ab", "none", [text])(np.array([[2.0, 3.0]]))[0, 2] == value


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').getcwd()",
        "x1.real",
        "x1[0]",
        "lambda: 1",
        "'a'",
        "x3",
        "1 +",
        "",
        "sin(1, 2)",
        "(" * 150,
        "x1" + "+x1" * 99,
        "9^9^9^9",
        "log(x1)",
        "1/0",
    ],
)
def test_a_bad_expression_is_refused(text):
    with pytest.raises(InputError):
        on_points([[1, 2], [0, 1]], [1, -1], add_feature=(text,))


@given(st.text("x12+-*/^()., absinexp_[]'\\", max_size=25))
def test_any_text_is_a_formula_or_a_clear_error(text):
    try:
        formula = parse_expression(text, {"x1": 0, "x2": 1})
    except InputError as error:
        assert str(error).startswith("--add-feature")
    else:
        with np.errstate(all="ignore"):
            assert np.shape(formula(X)) in ((), (9,))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("blobs --dim 100 --features poly:5", "over the limit of 5,000"),
        ("blobs --dim 1 --features product", "two inputs"),
        ("xor --kernel rbf --init random", "starts from α = 0"),
        ("xor --kernel rbf --degree 3", "--degree needs --kernel poly"),
        ("xor --rate 1e300", "overflow"),
        ("xor --rate 1e-300", "underflow"),
        ("penguins --kernel poly --degree 20 --gamma 1e20", "overflow"),
        ("xor --init=1,2", "needs 3"),
    ],
)
def test_a_senseless_setup_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        opened(line)
