"""The v menu and the search."""

from pathlib import Path

import pytest
from textual import events

from perceptron_tui.render.cells import Theme
from perceptron_tui.teaching.lesson_file import titles
from perceptron_tui.tui.dialogs.search import described
from perceptron_tui.tui.modes.catalogue import VIEWS, distinct_views


def search(user, words):
    return user.press("/ " + " ".join("space" if char == " " else char for char in words))


def test_the_whole_menu_fits(app):
    user = app().press("v")
    for view in map(VIEWS.get, distinct_views()):
        assert user.sees(f"{view.key} {view.title} {view.about}")
    assert user.screen.count("Is there a line?") == 1 and user.sees("n Lessons")
    assert user.sees("esc close")


def test_the_menu_follows_the_tabs(app):
    user = app("and")
    for name in distinct_views()[1:]:
        assert user.press("v down enter").state["view"] == name


@pytest.mark.parametrize("size", [(80, 24), (60, 18)])
def test_both_ends_of_the_menu_can_be_reached(app, size):
    user = app("and", size=size)
    assert user.press("v up").sees("n Lessons")
    assert user.press("enter").sees("Start here")
    assert user.press("escape v t v pageup enter").state["view"] == "main"


def test_the_help_names_the_search(app):
    assert app().press("?").sees("/ search for anything")


def test_each_of_a_pair_of_keys_is_found_by_its_own_words(app):
    user = app("and").press("e e")
    assert search(user, "back epoch").press("enter").state["steps"] == 4
    assert search(user, "STEP ON").press("enter").state["steps"] == 5


def test_every_key_of_every_view_is_described(app):
    controller = app().app.controller
    for name in VIEWS:
        controller.views.switch(name)
        own = controller.views.mode.keys()
        found = described([key for key in [*own, *controller.common_keys()] if key.is_searched])
        assert all(found.values())
        assert {entry.keys[0] for entry in own} <= set(found)


def test_a_key_that_the_view_has_taken_is_listed_with_the_view_s_meaning(app):
    user = app("and").press("v e")
    assert not search(user, "save").sees("w save a run")
    assert search(user.press("escape"), "csv").sees("w save the points")


def test_a_pair_in_the_editor_is_told_apart(app):
    user = search(app("and").press("v e"), "minus").press("enter")
    assert (user.state["data"]["rows"], user.state["data"]["positives"]) == (5, 1)


def test_it_opens_views_and_lessons(app):
    user = app("and")
    assert search(user, "neuron").sees("1 1 Neuron")
    assert user.press("enter").state["view"] == "neuron"
    search(user, "lesson")
    assert all(user.sees(title) for title in titles().values())
    assert user.press("space 4 enter").sees("XOR and the lift · 1 of")
    assert search(user, "leave").press("enter").sees("Left the lesson")


def test_a_lesson_from_the_search_asks_before_dropping_edits(app):
    user = search(app("xor").press("v e p"), "lesson 1").press("enter")
    assert user.app.has_dialog
    assert user.app.controller.lesson_player is None


def test_with_no_match_enter_does_nothing_and_q_is_only_a_letter(app):
    user = search(app("and"), "qq[b]").press("down pagedown enter")
    assert user.sees("qq[b]")
    assert user.sees("Nothing matches")
    assert not user.press("escape").app.has_dialog


def test_in_ascii_it_finds_what_the_screen_spells(app):
    user = search(app("and", theme=Theme(16, ascii=True)), "alpha")
    assert user.screen.isascii()
    assert user.press("enter").state["view"] == "dual"


def test_a_burst_of_keys_searches_chooses_and_goes_on(app):
    async def burst(driver):
        for key in [*"/proof", "enter", "n", *"/next", "down", "enter"]:
            driver.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await driver.settle()

    user = app("and")
    user.do(burst)
    assert (user.state["view"], user.state["updates"]) == ("proof", 2)


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("three", "y classes: two, three, more"),
        ("multiclass", "y classes: two, three, more"),
        ("picture", "w 5 Save a figure"),
        ("png", "w 5 Save a figure"),
        ("csv", "Open a file: CSV"),
        ("iris", "iris (data)"),
        ("undo", "b previous update"),
        ("learning rate", "t rate: the learning rate"),
        ("tie", "tie (option)"),
    ],
)
def test_the_words_that_people_use_find_things(app, words, found):
    assert search(app("and"), words).sees(found)


def test_a_data_set_an_option_and_a_file_are_reached_from_the_search(app):
    user = app("and")
    assert search(user, "iris").press("enter").state["data"]["name"] == "iris"
    assert search(user, "max-updates").press("enter").enter("2").press("r").state["updates"] == 2
    search(user, "png").press("enter").enter("found.png")
    assert Path("found.png").read_bytes().startswith(b"\x89PNG")
