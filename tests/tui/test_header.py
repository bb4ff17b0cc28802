"""The tabs, the settings line and its choosers."""

import pytest

from perceptron_tui.tui.modes.catalogue import TABS, VIEWS, views_of


def click(user, text):
    [(y, line), *_] = [pair for pair in enumerate(user.screen.splitlines()) if text in pair[1]]
    user.do(lambda driver: driver.click(line.index(text), y))
    return user


def settings(user):
    return " ".join("".join(user.screen.partition("┌")[0].splitlines()[2:]).split())


def test_every_view_is_in_one_tab():
    assert sorted(name for names in TABS.values() for name in names) == sorted(VIEWS)


@pytest.mark.parametrize("tab", range(2, 6))
def test_a_digit_goes_round_the_views_of_its_tab_and_keeps_the_run(app, tab):
    user, names = app("telltale").press("n n"), views_of(tab)
    for name in [*names, names[0]]:
        state = user.press(str(tab)).state
        assert (state["tab"], state["view"], state["updates"]) == (tab, name, 2)


def test_the_mouse_opens_tabs_views_and_choosers(app):
    user = app("and")
    assert click(user, "Working").state["view"] == "trace"
    assert click(user, "Dual").state["view"] == "dual"
    assert click(user, "rate 1").enter("0.5").press("n").state["bias"] == -0.5


def test_the_first_screen_offers_a_lesson_and_has_no_symbols(app):
    user = app("blobs")
    assert user.sees("6 take a 5-minute lesson")
    assert user.sees("every point right within 260 updates") and "δ" not in user.screen
    assert user.press("3 i").sees("R²/δ² ≈ 260.9")


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("", "d data: telltale y 2 classes t rate 1 u in order p features: none o more"),
        ("--tie negative", "o tie negative"),
        ("--update-margin 5", "o update margin 5"),
        ("--rate 2 --order shuffle --features product", "t rate 2 u shuffled p with x1·x2"),
        (
            "--tie negative --rate 2 --init random --no-bias",
            "o no bias, tie negative, random start",
        ),
    ],
)
def test_the_settings_line_shows_what_has_been_changed(app, options, shown):
    assert shown in settings(app(f"telltale {options}"))


def test_a_key_that_the_view_has_taken_is_not_offered_for_a_setting(app):
    line = settings(app("and").press("v e"))
    assert "y 2 classes rate 1 in order features: none" in line


def test_a_bad_rate_is_asked_for_again(app):
    user = app("and").press("t").enter("-1")
    assert user.app.has_dialog and user.sees("above 0")
    assert "rate 0.1" in settings(user.enter("0.1"))


def test_the_classes_chooser_goes_to_three_classes_and_back(app):
    user = app("blobs").press("y 2")
    assert len(user.state["class_biases"]) == 3
    assert "3 classes v. rest" in settings(user.press("y 5"))
    assert user.press("y 1").state["data"]["name"] == "blobs"
    user = app("iris").press("y 4")
    assert len(user.state["class_biases"]) == 3
    assert user.press("y 1").state["data"]["rows"] == 100


def test_the_order_chooser_leaves_a_batch_and_comes_back_to_it(app):
    user = app("and --order shuffle")
    assert user.press("u 7 n").state["steps"] == 4
    assert user.press("u 1 n").state["steps"] == 1


@pytest.mark.parametrize("choice", "23456")
def test_each_choice_of_features_makes_xor_converge(app, choice):
    user = app("xor --init 1,0,0").press(f"p {choice} r")
    assert user.state["status"] == "converged"
    assert user.press("p 1 r").state["separable"] is False


def test_features_that_stay_with_the_old_data_are_pointed_out(app):
    user = app("xor").press("f d down enter")
    assert user.sees("Dropped the settings for features.")


@pytest.mark.parametrize(
    ("typed", "name"), [("xor", "xor"), ("xor-", "xor-clusters"), ("OR", "or")]
)
def test_typing_in_the_list_of_data_goes_to_that_name(app, typed, name):
    assert app("three-blobs").press("d").enter(typed).state["data"]["name"] == name


def test_typing_any_other_name_in_the_list_of_data_goes_to_the_browser(app):
    assert app("three-blobs").press("d").enter("essay").sees("type to filter")
