import pytest

from perceptron_tui.support import InputError
from perceptron_tui.teaching.quiz import read_numbers
from perceptron_tui.teaching.script import parse_expectation, parse_script

REPORT = {"a": 3.14159, "b": None, "w": [0.5, 2], "s": "limit", "d": {"rows": 4}}


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a ~= 3.14", True),
        ("a ~= 3.140", False),
        ("a ~= 3", True),
        ("w ~= [0.50, 2]", True),
        ("w ~= [0.5]", False),
        ("a <= d.rows", True),
        ("a <= b", False),
        ("b == null", True),
        ('s == "limit"', True),
        ("s != limit", False),
        ("w[1]>1", True),
    ],
)
def test_comparisons(text, holds):
    assert (parse_expectation(text).failure(REPORT) is None) == holds


@pytest.mark.parametrize("text", ["rows == 4", "a < bnd"])
def test_an_unknown_field_is_an_error_and_not_a_failure(text):
    with pytest.raises(InputError, match="no field"):
        parse_expectation(text).failure(REPORT)


@pytest.mark.parametrize(
    "line", ["jump 3", "press nn", "tick -1", "resize big", "expect a", "screenshot a.png"]
)
def test_a_bad_line_is_located(line):
    with pytest.raises(InputError, match=r"s\.txt, line 3"):
        parse_script(f"# fine\npress n\n{line}", "s.txt")


@pytest.mark.parametrize(
    "typed", ["1, -2, 0.5", "(1 -2 .5)", "[1,-2,1/2]", "w = (+1; − 2; 1 / 2)", "1 -2 0,5"]
)
def test_answers_are_read_as_people_type_them(typed):
    assert read_numbers(typed, 3) == [1, -2, 0.5]


@pytest.mark.parametrize("typed", ["1 2", "1 2 x", "1 2 1/0", "1 2 nan", ""])
def test_an_unreadable_answer_is_asked_again(typed):
    with pytest.raises(InputError):
        read_numbers(typed, 3)


def test_a_misspelt_status_cannot_pass_unnoticed():
    with pytest.raises(InputError, match="no status convergd"):
        parse_expectation("status != convergd")


def test_pythons_spelling_of_true_is_understood():
    assert parse_expectation("separable == True").failure({"separable": True}) is None
    assert parse_expectation("separable == True").failure({"separable": False})
