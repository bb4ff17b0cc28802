"""Lessons that ask for a number, give each student a seed, and change an option."""

import re
from pathlib import Path

import pytest

from perceptron_tui.support import InputError
from perceptron_tui.teaching.lesson import student_seed
from perceptron_tui.teaching.quiz import read_number

VERSION_2 = Path(__file__).parent.parent / "fixtures" / "lesson-v2.toml"
XOR = 'setup = "xor --features product"\nscript = "press r"\n'
HOW_MANY = 'question = "How many?"\nnumber = "updates"\nwhy = "So."'


def lesson(*pages, version=2):
    tables = "".join(f'[[page]]\ntext = "Look."\n{page}\n' for page in pages)
    Path("l.toml").write_text(f'format = {version}\ntitle = "Mine"\n{tables}')
    return "l.toml"


def test_format_2_plays(cli):
    assert cli(f"lesson '{VERSION_2}' --check").out == "Every page holds.\n"


@pytest.mark.parametrize(
    ("typed", "value"),
    [("1/2", 0.5), ("0,5", 0.5), (".5", 0.5), ("50%", 0.5), ("−3", -3), ("- 1 / 4", -0.25),
     ("4.", 4), ("1e3", 1000), ("1 000", 1000), ("1,234,567", 1234567), ("1.234", 1.234),
     ("0,125", 0.125)],
)  # fmt: skip
def test_numbers_as_people_type_them(typed, value):
    assert read_number(typed) == value


@pytest.mark.parametrize("typed", ["", "four", "nan", "inf", "1e999", "1/0", "3 4", "2+2", "1,234"])
def test_what_is_not_plainly_one_number_is_refused(typed):
    with pytest.raises(InputError):
        read_number(typed)


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("1/3", "Right"), ("0,3", "Right"), ("0.36", "Not so"), ("-0.3", "Not so"), ("0.35", "Right")],
)
def test_a_number_is_right_within_its_tolerance(app, typed, verdict):
    user = app(lesson=lesson('question = "Guess."\nnumber = 0.3\ntolerance = 0.05\nwhy = "So."'))
    assert user.enter(typed).sees(f"{verdict}. It is 0.3. So.")


def test_junk_is_asked_again_with_the_question_in_view(app):
    user = app(lesson=lesson(XOR + HOW_MANY)).press("enter").enter("many")
    assert user.sees("That is not a number") and user.sees("How many?")
    assert user.enter("4").sees("Right. It is 4.")


def test_the_answer_is_that_of_the_page_wherever_the_student_left_the_run(app):
    user = app(lesson=lesson(XOR, HOW_MANY)).press("0 enter")
    assert user.state["updates"] == 4
    assert not user.sees("This asks about")
    assert user.press("home").sees("This asks about the run at step 4.")
    assert user.enter("0").sees("Not so. It is 4.")


def test_a_key_typed_ahead_cannot_change_the_number_asked_for(app):
    user = app(lesson=lesson(XOR, HOW_MANY))
    controller = user.app.controller
    controller.action_for("enter")()
    user.app.session.tasks.work(float("inf"))  # the page is set up, but not yet looked at
    assert user.press("b").enter("4").sees("Right")


def test_the_search_says_what_a_digit_does(app):
    user = app(lesson=lesson(XOR + HOW_MANY)).press("/").enter("answer with 4")
    assert user.press("enter").sees("Right. It is 4.")


def test_a_number_may_be_any_weight(app):
    user = app(lesson=lesson(XOR + HOW_MANY.replace("updates", "weights[2]")))
    assert user.enter("4").sees("Right")


def test_a_seed_follows_from_the_login_and_the_name_of_the_record(monkeypatch):
    monkeypatch.setenv("LOGNAME", "s1")
    assert student_seed("a.json") == student_seed("elsewhere/a.json") == 91156
    assert student_seed("b.json") != 91156
    monkeypatch.setenv("LOGNAME", "s2")
    assert student_seed("a.json") != 91156


def test_only_pages_that_ask_get_the_students_seed(app, cli):
    theirs = cli(f"run blobs --seed {student_seed()} --json").report["data"]
    path = Path(lesson('setup = "blobs --seed student"', 'setup = "blobs"'))
    path.write_text(path.read_text().replace("Look.", "Look at {seed}."))
    user = app(lesson=str(path))
    assert user.state["data"] == theirs
    assert user.sees(f"Look at {student_seed()}.")
    assert user.press("enter").state["seed"] == 0


@pytest.mark.parametrize(
    ("page", "keys"),
    [('expect = "seed < 0"', ""), ('until = "seed < 0"\nsolution = "press r"', "enter")],
)
def test_a_seed_that_does_not_suit_a_page_does_not_trap_its_student(app, page, keys):
    user = app(lesson=lesson(f'setup = "paper --seed student"\n{page}', ""))
    assert user.press(keys).sees("does not fit the points")
    assert user.press("enter").sees("2 of 2")


def test_a_solution_changes_options_and_going_back_replays_them(app):
    solution = 'solution = """\nset batch yes\nset --rate 2\nset max-epochs default"""'
    first = f'setup = "and --max-epochs 5"\nuntil = \'command contains "--batch"\'\n{solution}'
    user = app(lesson=lesson(first, "", ""))
    assert user.sees("o options")
    command = "perceptron-tui run and --rate 2 --arithmetic float --batch"
    assert user.press("enter").state["command"] == command
    assert user.press("enter enter z backspace").state["command"] == command


@pytest.mark.parametrize(("version", "updates"), [(1, 8), (2, 8), (3, 18)])
def test_an_older_lesson_keeps_its_floating_point_numbers(cli, version, updates):
    page = f'setup = "and --rate 0.1"\nuntil = "updates == {updates}"\nsolution = "press r"'
    assert cli(f"lesson {lesson(page, version=version)} --check").status == 0


def test_format_3_plays(cli):
    assert cli(f"lesson '{VERSION_2.with_stem('lesson-v3')}' --check").out == "Every page holds.\n"


def test_format_1_takes_the_newer_entries_too(cli):
    assert cli(f"lesson {lesson(XOR + HOW_MANY, version=1)} --check").status == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"updates"', '"updtes"', "page 2, number: There is no field.*Did you mean updates"),
        ('"updates"', '"weights"', "weights is not one number"),
        ('"updates"', '"4"', "without quotes"),
        ("number = 0.5", "number = nan", "page 4, number"),
        ("number = 0.5", "number = true", "page 4, number"),
        ("number = 0.5", "", "page 4: why and tolerance need a number"),
        ("0.01", "-1", "page 4, tolerance"),
        ('why = "The top line counts them."', "", "page 2: why is missing"),
        ('question = "How many', 'text = "How many', "page 2: number needs a question"),
        ('count?"', 'count?"\nnumber = 1\nwhy = "So."', "page 5: give a number or answers"),
        ('setup = "paper --seed student"', "", "page 2: number needs a setup"),
        ("set rate 0.5", "set rat 0.5", "page 3, solution:.*Did you mean rate"),
        ("set rate 0.5", "set rate fast", "--rate takes"),
        ("set rate 0.5", "set batch", "needs an option and its value"),
        ("set rate 0.5", "set batch on", "batch takes yes or no"),
        ("set rate 0.5", "set test t.csv", "cannot name a file"),
    ],
)
def test_a_mistake_is_reported_with_its_place(cli, old, new, message):
    Path("l.toml").write_text(VERSION_2.read_text().replace(old, new))
    done = cli("lesson l.toml --check")
    assert done.status == 2
    assert re.search(message, done.err)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ('setup = "paper --seed student"\nexpect = "seed < 2"', "With seed 2: l.toml, page 1"),
        ('setup = "xor"\n' + HOW_MANY.replace("updates", "bound"), "bound is not a number here"),
        ('setup = "and"\n' + HOW_MANY.replace("updates", "radius"), "Give a wider tolerance"),
        (XOR + HOW_MANY.replace("updates", "weights[3]"), "page 1: There is no field"),
        ('until = "steps > 0"\nsolution = "set degree 3"', "page 1, solution: --degree needs"),
        ('until = "steps > 0"\nsolution = "set rate 3"', "expected steps > 0"),
    ],
)
def test_check_finds_what_only_playing_can(cli, page, message):
    done = cli(f"lesson {lesson(page)} --check")
    assert done.status == 1
    assert message in done.err
