"""The first lesson, the Lessons tab, and the ways in and out of a lesson."""

import asyncio
from pathlib import Path

import pytest
from textual import events

from perceptron_tui.teaching.lesson_file import numbers
from perceptron_tui.tui.lesson_check import play_lesson
from tests.teaching.test_record import FINGERPRINTS

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "lesson-v1.toml"
THROUGH_START = "m m enter enter r enter r enter f r enter r"


def line_with(user, text):
    return next(y for y, line in enumerate(user.screen.splitlines()) if text in line)


def ticked(user):
    return [line[8:38].strip() for line in user.screen.splitlines() if "✓" in line]


def test_the_tab_and_the_menu_offer_the_introduction(app):
    assert app().press("6 enter").sees("Start here · 1 of 6")
    assert app().press("v n enter").sees("Start here · 1 of 6")


def test_the_introduction_shows_a_mistake_with_its_working_and_then_its_update(app):
    user = app(lesson="start").press("m")
    assert (user.state["pending_row"], user.state["updates"]) == (3, 1)
    assert user.sees("x1 x2 bias score") and user.sees("The table works out its score")
    assert user.press("m").state["updates"] == 2
    assert user.press("enter").sees("An update adds the point")


def test_the_introduction_covers_a_whole_run_xor_and_three_classes(app):
    user = app(lesson="start").press("m enter m enter r")
    assert user.state["status"] == "converged"
    assert user.press("enter r").state["cycle_length"] == 4
    assert user.press("enter f r").state["weights"] == [0, 0, 4]
    assert len(user.press("enter r").state["class_weights"]) == 3


def test_every_page_of_the_introduction_leaves_the_picture_the_same_room(app):
    tops = set()

    def note(screen):
        tops.add(next(y for y, line in enumerate(screen.splitlines()) if "Start here" in line))

    assert app(lesson="start").do(lambda driver: play_lesson(driver, note)) is None
    assert tops == {18}


def test_a_file_named_like_a_lesson_is_opened_by_its_path(cli):
    Path("start").write_text('format = 1\ntitle = "Mine"\n[[page]]\ntext = "Hello."\n')
    assert "Mine · 1 of 1" in cli("lesson ./start --headless").out
    assert "Start here · 1 of 6" in cli("lesson start --headless").out


@pytest.mark.parametrize("keys", ["6 enter", "enter 6 enter", "escape 6 enter"])
def test_the_last_page_offers_the_next_lesson(app, keys):
    user = app(lesson="start").press(THROUGH_START)
    assert user.sees('for the next lesson: "One update"')
    assert user.press(keys).sees("One update · 1 of")
    assert ticked(user.press("6")) == ["Start here"]
    assert user.sees("1 of 13 finished")


def test_enter_on_the_last_page_leaves_the_run_as_it_is(app):
    user = app(lesson="start").press(THROUGH_START)
    before = user.state
    assert user.press("enter").state == before
    assert user.app.controller.lesson_player is None


def test_the_last_lesson_offers_no_other(app):
    user = app(lesson="compare").press("enter " * 10 + "2")
    assert user.sees("enter finish") and not user.sees("next lesson")
    assert user.press("enter").sees("Press 6 for the list")


@pytest.mark.parametrize("way_out", ["escape 6", "6", "escape d down enter r 6"])
def test_the_tab_resumes_a_lesson_that_was_left(app, way_out):
    user = app(lesson="xor").press(f"enter enter enter {way_out}")
    assert user.sees("you left at page 3") and ticked(user) == []
    assert user.press("enter").sees("XOR and the lift · 3 of 8")
    assert (user.state["view"], user.state["data"]["name"]) == ("weight-space", "xor")


@pytest.mark.parametrize("keys", ["6 0", "escape v n 0"])
def test_a_lesson_that_was_left_can_begin_again(app, keys):
    assert app(lesson="xor").press(f"enter enter {keys}").sees("XOR and the lift · 1 of 8")


def test_opening_another_lesson_keeps_the_place_in_this_one(app):
    user = app(lesson="xor").press("enter enter 6 up up up enter 6 down down down enter")
    assert user.sees("XOR and the lift · 2 of 8")


def test_a_lesson_from_a_file_joins_the_list(app):
    user = app(lesson=str(VERSION_1)).press("enter enter escape 6 enter")
    assert user.app.controller.lesson_player.progress.index == 1


def test_a_click_opens_a_lesson_and_one_beside_the_list_does_not(app):
    user = app().press("6")
    y = line_with(user, "Start here")
    user.do(lambda driver: driver.click(20, y - 1))
    assert user.state["view"] == "lessons"
    user.do(lambda driver: driver.click(20, y + 4))
    assert user.sees("XOR and the lift · 1 of")


def test_a_short_terminal_scrolls_to_the_chosen_lesson(app):
    user = app().press("6 up")
    user.do(lambda driver: driver.resize(60, 18))
    assert user.sees("10 Mistakes, or squared error")


def test_a_finished_record_is_ticked_in_a_later_sitting(cli):
    command = "lesson start --record r.json --headless --keys"
    assert cli(f"{command} '{THROUGH_START}'").status == 0
    assert "✓     Start here" in cli(f"{command} 'backspace 6'").out


@pytest.mark.parametrize("away", ["2", "v e", "v g", "o", "?", "v", "t", "/"])
def test_esc_returns_to_the_page_and_only_then_leaves(app, away):
    user = app(lesson="xor").press(f"enter enter enter {away} escape")
    assert user.sees("3 of 8") and user.state["view"] == "weight-space"
    assert user.press("escape").sees("Left the lesson")


def test_the_footer_says_what_esc_will_do(app):
    user = app(lesson="start")
    assert user.sees("esc leave")
    assert user.press("2").sees("esc back to the page")


def test_enter_pressed_while_a_page_sets_itself_up_does_not_skip_it(app):
    user = app(lesson="xor").press("enter")

    async def impatiently(driver):
        first, second = events.Key("enter", "\r"), events.Key("enter", "\r")
        await asyncio.sleep(0.05)  # more than a tick of the coarsest clock
        await driver.send(first, second)  # the second arrives once the page is ready

    user.do(impatiently)
    assert user.sees("2 of 8")
    assert user.press("enter").sees("3 of 8")


def test_the_released_lessons_keep_the_fingerprints_that_records_hold(app):
    desk = app().app.controller.lessons
    assert {name: desk.load(name).fingerprint for name in list(numbers())[:10]} == FINGERPRINTS
