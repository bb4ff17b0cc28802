"""Zooming, panning and the full screen."""

import re

import pytest

from perceptron_tui.tui.modes.catalogue import VIEWS


def marks(user):
    """The number of points drawn, above the legend."""
    plot = user.screen.split("└ ▲")[0]
    return len(re.findall("[▲●△○]", plot))


@pytest.mark.parametrize("keys", ["I", "I L", "I I H J", "L L L", "O", "I shift+up shift+right"])
def test_every_point_is_drawn_or_counted_as_off_the_plot(app, keys):
    user = app("and").press(f"n n {keys}")
    off = re.search(r"(\d+) off plot", user.screen)
    assert marks(user) + (int(off[1]) if off else 0) == 4
    assert user.sees("zoom ×") or user.sees("panned")


@pytest.mark.parametrize("keys", ["I I L K A", "I O", "H L", "F F"])
def test_the_way_back_restores_the_screen(app, keys):
    user = app().press("n n n n")
    before = user.screen
    assert user.press(keys).screen == before


def test_a_visited_point_off_the_plot_leaves_no_bracket_at_the_edge(app):
    user = app("and").press("n L L L L L L")
    assert user.sees("4 off plot")
    assert not re.search("[()]", user.screen.split("└ ▲")[0].partition("┌")[2])


def test_zoom_outlives_a_new_run_but_not_new_axes(app):
    user = app("blobs").press("I f")
    assert user.sees("zoom ×2")
    assert not user.press("x 3").sees("zoom ×")


def test_keys_that_cannot_act_say_why(app):
    assert app().press("O O O O").sees("no further out")
    assert app("blobs --dim 1").press("K").sees("only sideways")
    assert app("digits").press("I").sees("Press x to choose its axes")


@pytest.mark.parametrize("name", [name for name in VIEWS if VIEWS[name].mode.follows_the_run])
def test_a_view_zooms_or_says_that_it_does_not(app, name):
    user = app("blobs --test-fraction 0.3").press(f"n v {VIEWS[name].key} I")
    assert user.sees("zoom ×2") != user.sees("does not move this view")


def test_the_points_can_fill_the_screen_while_the_run_goes_on(app):
    user = app().press("F n")
    assert user.sees("update 1") and user.sees("F back") and not user.sees("Accuracy")
    assert user.screen.split("\n")[20].startswith("└ ▲")


def test_steering_goes_on_after_a_pan_leaves_the_handle_and_probe_behind(app):
    user = app("blobs --init 1,-1,0")
    user.press(f"v {VIEWS['steer'].key} right tab tab I I L L L L L L")
    panned = user.screen
    assert user.press("right").screen != panned
    assert re.search(r"\[.\]", user.press("tab right").screen.split("└ ▲")[0])


def titles(user):
    return [title[:8] for title in re.findall(r"┌ ?([^─┐]+)", user.screen)]


@pytest.mark.parametrize("name", [name for name in VIEWS if name != "lessons"])
def test_every_panel_of_every_view_can_have_the_whole_screen(app, name):
    user = app("blobs --test-fraction 0.3").press(f"n n v {VIEWS[name].key}")
    panels, before = titles(user), user.screen
    enlarged = titles(user.press("F"))
    for _ in panels[1:]:
        assert re.fullmatch("┌[^┌]*┐", user.screen.split("\n")[1])
        enlarged += titles(user.press("N"))
    assert len(enlarged) == len(set(enlarged)) == len(panels)
    assert user.press("F").screen == before


def test_the_view_along_w_zooms_and_keeps_its_line_at_distance_0(app):
    user = app("blobs --dim 4").press("r I L")
    assert user.sees("Along w") and user.sees("zoom ×2")
    lines = [line[:48] for line in user.screen.split("\n")]
    zero = re.search(r" 0 ", lines[15]).start() + 1
    drawn = {x for line in lines[4:15] for x, char in enumerate(line) if "⠀" < char <= "⣿"}
    assert drawn and drawn <= {zero - 1, zero}
