import os
from pathlib import Path

import pytest
from textual import events

from perceptron_tui.render.plots.scene import Controls
from perceptron_tui.setup.options import PREDICTORS


def test_xor_cycles_and_then_converges_with_the_product(app):
    user = app("xor").press("r")
    assert (user.state["updates"], user.state["cycle_length"]) == (4, 4)
    assert user.sees("repeats itself every 4 updates")
    assert user.sees("Press f")
    assert user.press("f").sees("The run starts again")
    assert user.press("r").sees("Mistakes: 4 of at most 4")
    assert user.state["weights"] == [0, 0, 4]


@pytest.mark.parametrize(
    ("keys", "steps"),
    [
        ("n n", 4),
        ("right right left", 1),
        (". . . ,", 2),
        (". . b", 1),
        ("e e E", 4),
        ("r 0", 0),
        ("r home", 0),
        ("b ,", 0),
        ("r n . e", 30),
        ("g 2 enter", 4),
        ("g 9 9 enter", 30),
    ],
)
def test_timeline_keys(app, keys, steps):
    assert app("and").press(keys).state["steps"] == steps


def test_time_passes_only_by_ticks_and_a_change_keeps_playing(app):
    user = app("xor").press("space")
    assert user.state["updates"] == 0
    user.do(lambda driver: driver.tick(30))
    assert user.state["updates"] == 2
    assert user.press("f + + +").state["playing"]
    user.do(lambda driver: driver.tick(30))
    assert (user.state["status"], user.state["playing"]) == ("converged", False)


def test_playing_stops_at_a_limit_and_can_go_on(app):
    user = app("xor --max-updates 6").press("+ + + + + + space")
    user.do(lambda driver: driver.tick(3))
    assert (user.state["updates"], user.state["playing"]) == (6, False)
    assert user.press("n").state["updates"] == 7


def test_the_bound_follows_the_gap_and_a_new_sample_is_new(app):
    user = app()
    before = user.state
    assert user.press("[").state["bound"] > before["bound"] > user.press("] ]").state["bound"]
    assert user.press("[").state["data"] == before["data"] != user.press("s").state["data"]
    assert app("xor").press("[").sees("These data have no gap to change")


@pytest.mark.parametrize("data", ["xor", "blobs"])
def test_a_hidden_verdict_shows_in_no_view(app, data):
    user = app(data, controls=Controls(hide_verdict=True)).press("n n *")
    for view in "mtwalpvdse":
        screen = user.press(f"v {view}").screen
        for giveaway in (
            "Separable",
            "Not separable",
            "of ≤",
            "at most 260",
            "hinge",
            "Press f: ",
            "best 75%",
            "at the margin δ",
            "[ ] nearest",
        ):
            assert giveaway not in screen
    assert "eparable: " in user.press("v m h").screen
    if data == "blobs":
        assert user.press("v v").sees("at the margin δ")
        assert user.sees("[ ] nearest")


def test_the_options_form_changes_the_rule_and_refuses_nonsense(app):
    user = app("and").press("o down down down down")
    assert user.sees("learning rate")
    assert user.press("enter").enter("fast").sees("--rate takes a number above 0")
    user.enter("0.1").press("escape r")
    assert user.state["updates"] == 18 and user.state["weights"] == [0.3, 0.2]
    assert user.press("c").sees("perceptron-tui and --rate 0.1")
    assert user.app.clipboard == "perceptron-tui and --rate 0.1"


def test_the_data_screen_previews_and_takes_parameters(app):
    user = app().press("d down")
    assert user.sees("100 points, 2 inputs")
    user.press("tab").enter("25")
    assert (user.state["data"]["name"], user.state["data"]["rows"]) == ("line", 25)


def test_the_browser_opens_a_file_and_the_app_asks_about_its_classes(app):
    os.mkdir("week [1]")
    Path("week [1]/three.csv").write_text("a,b,k\n1,2,x\n3,4,y\n5,7,z\n2,9,x\n")
    user = app().press("d home enter").enter("week").enter("thr")
    assert user.sees("which column is the label?")
    user.press("enter enter down space enter space enter")
    data = user.state["data"]
    assert (data["rows"], data["positives"], data["columns"]) == (3, 2, ["b"])


def test_a_bad_file_is_a_notice_and_the_run_is_kept(app):
    Path("bad.csv").write_text("1,2,1\n3,x,0\n5,6,0\n")
    user = app("and").press("n n d home enter").enter("bad")
    assert user.sees('line 2, column 2: "x" is not a number')
    assert user.state["updates"] == 2


def test_a_doubtful_file_on_the_command_line_is_asked_about(cli):
    three = "a,b,k\n1,2,x\n3,4,y\n5,7,z\n"
    assert cli("- --headless --json", three).status == 2
    done = cli("- --headless --json --keys 'enter enter enter enter n'", three)
    assert (done.report["data"]["rows"], done.report["updates"]) == (3, 1)


def test_choosing_axes(app):
    user = app("seven-blobs")
    assert user.sees("slice: 5 other inputs")
    assert user.press("x 4 1").sees("→ x3 ↑ x1")
    assert user.press("n x 1").sees("hides 5 other directions")


def test_choosing_a_line_of_the_trace_jumps_there(app):
    user = app("and").press("e e v t")
    user.do(lambda driver: driver.click(10, 7))
    assert user.state["steps"] == 3
    assert user.press("tab down").state["steps"] == 4


def test_predictors_are_right_after_stepping_back(app, cli):
    line = "run overlapping-blobs --max-epochs 2 --json --predictor"
    expected = {name: cli(f"{line} {name}").report["accuracy"] for name in PREDICTORS}
    assert app("overlapping-blobs").press("v a e e e E").state["accuracies"] == expected


def test_saving_asks_before_replacing_and_the_run_opens_again(app):
    Path("run.json").write_text("old")
    user = app().press("n n . w 1 enter")
    assert user.sees("run.json exists")
    assert Path("run.json").read_text() == "old"
    user.press("2 w 3").enter("t.md")
    assert app("run.json").state["steps"] == user.state["steps"]
    assert len(Path("t.md").read_text(encoding="utf-8").splitlines()) == 6  # with the convention


def test_editing_with_keys_changes_the_verdict_and_undo_restores_it(app):
    user = app("xor").press("v e tab l")
    assert user.state["separable"] is True
    assert user.press("u").state["separable"] is False
    assert user.press("delete").state["data"]["rows"] == 3
    assert user.press("left left m").state["data"]["positives"] == 1
    assert user.state["command"] is None


def test_dragging_a_point_towards_the_other_class_raises_the_bound(app):
    Path("two.csv").write_text("-2,0,0\n2,0,1\n")
    user = app("two.csv").press("v e")
    [(y, x)] = [
        (y, line.index("●")) for y, line in enumerate(user.screen.split("\n")[:17]) if "●" in line
    ]
    bounds = [user.state["bound"]]
    user.do(lambda driver: driver.mouse(events.MouseDown, x, y))
    for column in (x + 15, x + 22):
        user.do(lambda driver, column=column: driver.mouse(events.MouseMove, column, y))
        bounds.append(user.state["bound"])
    user.do(lambda driver: driver.mouse(events.MouseUp, x + 22, y))
    assert 100 * bounds[0] < bounds[2] > bounds[1] > bounds[0]
    assert user.press("u").state["bound"] == bounds[0]


@pytest.mark.parametrize("leave", ["q", "ctrl+c", "d down enter", "v n enter"])
def test_unsaved_edits_are_never_lost_without_a_question(app, leave):
    user = app("xor").press(f"v e p {leave}")
    assert user.sees("Your edits are not saved")
    assert user.press("3").state["data"]["rows"] == 5
    user.press(f"{leave} 1 enter")
    assert len(Path("points.csv").read_text().splitlines()) == 6


def test_edits_survive_a_change_of_rule(app):
    assert app().press("v e p escape f z s").state["data"]["rows"] == 41


def test_predicting_the_step(app):
    user = app("xor").press("n v g enter")
    assert user.sees("w = (1, 1, 1)")
    assert not user.sees("(0, 2, 0)")
    assert user.enter("maybe").sees("is neither")
    assert user.enter("y").enter("0 2").sees("Give 3")
    assert user.enter("[0, 4/2, 0]").sees("Your score: 2 of 2")
    assert user.sees("(1, 1, 1) - (1, -1, 1) = (0, 2, 0)")
    assert user.press("enter").enter("no").enter("-1 1 2").sees("Your score: 2 of 4")
    assert user.press("p").state["data"]["name"] == "paper"


@pytest.mark.parametrize(("answer", "score"), [("1.905, 1.221, -1", 2), ("1.92, 1.221, -1", 1)])
def test_predictions_are_marked_to_the_precision_shown(app, answer, score):
    user = app("two-blobs").press("v g enter").enter("yes").enter(answer)
    assert user.sees(f"Your score: {score} of 2")


def test_the_study_changes_in_place_and_agrees_with_the_command(app, cli):
    expected = cli("hoeffding --epsilon 0.1 --seed 1 --sweep --json").report
    assert app().press("v h > s tab").state["study"] == expected


def test_the_study_can_be_stopped_part_way(app):
    user = app().press("v h")

    async def stop_early(driver):
        driver.app.controller.action_for("s")()
        driver.app.controller.action_for("space")()
        await driver.settle()

    user.do(stop_early)
    assert user.sees("0 of 1,000 test sets")
    assert user.sees("Stopped")


def test_a_tiny_terminal_gets_a_notice_and_recovers(app):
    user = app(size=(30, 8)).press("n")
    assert user.sees("too small")
    user.do(lambda driver: driver.resize(80, 24))
    assert user.sees("update 1")


def test_long_numbers_leave_room_for_the_verdict_and_the_bound(app):
    user = app("line --dim 30 --n 2000 --rate 123.456 --max-updates 12345").press("r")
    bound = f"{int(user.state['bound']):,}"
    assert user.sees(f"of ≤ {bound}")
    assert user.press("3 i").sees(f"bound R²/δ² ≈ {bound}.")


def test_the_first_screen_states_the_rule_in_use(app):
    assert app("telltale --update-margin 5").sees("If y·score ≤ 5, w ← w + y·(x, 1).")
    assert app("telltale --kernel rbf").sees("own α goes up by 1")


def test_the_editor_names_only_the_lines_that_it_draws(app):
    assert app("blobs").press("n v e").sees("w now u best separator")
    assert not app("xor").press("n v e").sees("best separator")


def test_the_slack_view_says_whose_errors_it_marks_and_hides_no_digit(app):
    assert app("xor-clusters --features product").press("n v s i").sees("no row needs slack")
    assert app("overlapping-blobs").press("n v s").sees("least short misclassify 14 points")
    assert app("xor --tie positive").press("r v s").sees("○1.0 ▲1.0")
