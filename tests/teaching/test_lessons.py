import re
from pathlib import Path

import pytest

from perceptron_tui.teaching.lesson_file import shipped
from perceptron_tui.tui.lesson_check import play_lesson

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "lesson-v1.toml"


@pytest.mark.parametrize("name", shipped())
def test_each_lesson_plays_to_its_end_with_its_claims_true_and_its_text_in_view(app, name):
    user = app(lesson=name)
    pages = set()

    def check(screen):
        progress = user.app.controller.lesson_player.progress
        pages.add(progress.index)
        for paragraph in progress.paragraphs():
            assert user.sees(" ".join(paragraph.text.split())), screen
            assert not re.search(r"\bnone\b|[{}]", paragraph.text)

    assert user.do(lambda driver: play_lesson(driver, check)) is None
    assert len(pages) >= 5
    assert user.sees("end of the lesson")


def test_the_lessons_keep_their_names_and_numbers(cli):
    names = "update converge dimensions xor bound kernels slack generalisation classes delta"
    listed = [lesson["name"] for lesson in cli("lesson --json").report["lessons"]]
    assert listed == ["start", *names.split(), "text", "compare"]
    assert cli("lesson 13 --headless").status == 2


def test_format_1_still_plays(app, cli):
    assert cli(f"lesson '{VERSION_1}' --check").status == 0
    user = app(lesson=str(VERSION_1))
    assert user.sees("After 1 update, accuracy is 25%. Braces: {w} [b]not bold[/b].")


def test_numbers_stay_true_when_the_student_steps_back(app):
    assert app(lesson=str(VERSION_1)).press("r b b").sees("It took 4.")


def test_enter_does_it_for_a_stuck_student_and_backspace_goes_back(app):
    user = app(lesson=str(VERSION_1)).press("f enter")
    assert user.sees("It took 4.")
    assert user.press("enter enter").sees("Answer with a number key")
    assert user.press("2").sees("Not so. It started from zero.")
    assert user.press("backspace").state["updates"] == 1


def test_a_page_does_not_speak_of_a_run_that_no_longer_fits_it(app):
    user = app(lesson=str(VERSION_1)).press("d down enter r")
    assert user.sees("no longer matches")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 4", "Upgrade"),
        ('view = "lift"', "view = lift", "line 6"),
        ('view = "lift"', 'veiw = "lift"', "page 1: there is no entry.*Did you mean view"),
        ('view = "lift"', "view = 3", "page 1: view must be text"),
        ("{accuracy:%}", "{acuracy}", "page 1, text: There is no field.*accuracy"),
        ("--features product", "--rate fast", "page 1, setup: --rate takes"),
        ('"press n"', '"press w enter enter"', "page 1, script:.*may only press"),
        ('"press n"', '"screenshot a.txt"', "may only press"),
        ('view = "lift"', 'hold_back = "R"', "page 1, hold_back:.*verdict, bound or nothing"),
        ("correct = true", "", "page 2: mark an answer"),
        ('why = "It met its bound."', "", "page 2, answer 1: why is missing"),
    ],
)
def test_a_mistake_is_reported_with_its_place(cli, old, new, message):
    Path("l.toml").write_text(VERSION_1.read_text().replace(old, new))
    done = cli("lesson l.toml --headless")
    assert done.status == 2
    assert re.search(message, done.err)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("updates == bound", "updates == 5", "page 1: expected updates == 5"),
        ('"xor ', '"gone.csv ', "page 1: There is no file"),
    ],
)
def test_check_finds_what_only_playing_can(cli, old, new, message):
    Path("l.toml").write_text(VERSION_1.read_text().replace(old, new))
    done = cli("lesson l.toml --check")
    assert done.status == 1
    assert message in done.err


def test_a_page_notices_when_its_setup_is_changed_and_changed_back(app):
    user = app(lesson="slack")
    assert user.press("f").sees("no longer matches")
    assert user.press("f").sees("30.55 in all")


def test_every_answer_stays_in_view_and_check_reports_the_crowding(app, cli):
    answers = "".join(
        f'[[page.answer]]\ntext = "{"word " * 30}end{i}"\nwhy = "So."\ncorrect = true\n'
        for i in range(4)
    )
    page = f'[[page]]\ntext = "{"word " * 90}"\nquestion = "Which?"\n{answers}'
    Path("l.toml").write_text(f'format = 1\ntitle = "Long"\n{page}')
    assert "page 1: its text crowds out the simulator" in cli("lesson l.toml --check").err
    assert app(lesson="l.toml").sees("end3")


def test_the_footer_offers_the_key_that_the_page_asks_for(app):
    assert app(lesson="update").sees(". one step")


def test_the_xor_lesson_notices_a_run_that_can_no_longer_cycle(app):
    assert app(lesson="xor").press("f n n n n").sees("no longer matches")
