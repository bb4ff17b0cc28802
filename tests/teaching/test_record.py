"""lesson --record: what it keeps, how it resumes, and what it refuses."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from perceptron_tui.teaching.lesson_file import shipped
from tests.terminal import APP, Terminal, survivors

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORD = Path("r.json")
READ = "lesson l.toml --record r.json --headless --json"
TO_THE_CHOICE = "r enter 9 enter enter enter enter 0 . 5 enter enter"


@pytest.fixture(autouse=True)
def lesson(plain_surroundings):
    return Path(shutil.copy(FIXTURES / "lesson-v2.toml", "l.toml"))


@pytest.fixture
def student(app):
    return lambda lesson="l.toml": app(lesson=lesson, record=str(RECORD))


@pytest.fixture
def handed_in():
    shutil.copyfile(FIXTURES / "record-v1.json", RECORD)
    return RECORD.read_bytes()


def kept():
    return json.loads(RECORD.read_text())


def given():
    return {answer["page"]: answer["given"] for answer in kept()["answers"]}


def test_a_marker_reads_format_1_without_touching_it(cli, handed_in):
    RECORD.chmod(0o444)
    before = RECORD.stat()
    report = cli(READ).report
    seed = json.loads(handed_in)["seed"]
    updates = cli(f"run paper --seed {seed} --json").report["updates"]
    assert report["lesson"] == {
        "title": "Every entry of format 2",
        "seed": seed,
        "page": 5,
        "pages": 5,
        "finished": True,
        "answers": [
            {"page": 2, "given": 99, "expected": updates, "correct": False},
            {"page": 4, "given": 0.5, "expected": 0.5, "correct": True},
            {"page": 5, "given": 2, "expected": None, "correct": True},
        ],
        "right": 2,
        "questions": 3,
        "do_it_for_me": [3],
        "skipped": [],
        "predict": {"right": 1, "asked": 2},
    }
    assert report["seed"] == seed
    assert (RECORD.stat().st_ino, RECORD.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("more", ["", "--keys ''", "--script -"])
def test_a_marker_who_names_a_missing_file_is_told_so(cli, more):
    done = cli(f"{READ} {more}", stdin="expect lesson.right == 0")
    assert (done.status, done.out) == (2, "")
    assert "There is no file r.json" in done.err
    assert not RECORD.exists()


def test_reading_a_record_does_not_finish_its_lesson(cli, lesson):
    lesson.write_text('format = 1\ntitle = "Short"\n[[page]]\ntext = "Look."')
    assert cli(f"{READ} --keys n").report["lesson"]["finished"]
    RECORD.write_text(json.dumps(kept() | {"finished": False}))
    assert not cli(READ).report["lesson"]["finished"]


def test_without_a_record_nothing_is_written_or_reported(cli):
    assert cli("lesson l.toml --headless --json --keys 'r enter'").report["lesson"] is None
    assert os.listdir() == ["l.toml"]


def test_the_student_is_told_what_is_kept_and_where(student):
    user = student()
    assert user.sees("Your first answers")
    assert str(RECORD.absolute()) in "".join(user.screen.split())
    assert user.press("r enter").sees("recording to r.json")


def test_the_help_says_that_it_can_be_edited(cli):
    assert "a student could edit it" in " ".join(cli("lesson --help").out.split())


def test_no_second_try_passes_as_a_first(student):
    user = student().press(f"{TO_THE_CHOICE} 1")
    first = {2: 9, 4: 0.5, 5: 1}
    assert given() == first
    assert user.press("2").sees("The record keeps your first answer, which was 1.")
    assert user.press("backspace backspace backspace").sees("Your answer: 9")
    assert user.press("2 escape v n enter escape").state["lesson"]["page"] == 5
    assert student().sees("Not so. No score")
    student().press("2")
    assert given() == first


def test_a_second_terminal_cannot_replace_what_the_first_has_recorded(student):
    one, other = student().press("r enter"), student()
    one.press("9 enter enter")
    other.press("8 enter")
    assert other.sees("Your answer: 8") and other.sees("which was 9")
    assert (given(), kept()["page"]) == ({2: 9}, 3)


def test_a_key_is_no_answer_while_the_question_is_hidden(student):
    user = student().press(f"{TO_THE_CHOICE} z 1")
    assert user.sees("no longer matches")
    user.press("enter 2")
    assert given()[5] == 2


def test_finishing_takes_the_last_answer(student):
    user = student().press(f"{TO_THE_CHOICE} enter")
    assert not kept()["finished"]
    user.press("1")
    assert kept()["finished"]


def test_do_it_for_me_counts_only_before_a_page_is_passed(student):
    student().press("r enter backspace enter enter 9 enter enter enter")
    assert kept()["do_it_for_me"] == [3]


def test_resuming_gives_the_same_points_and_run_under_another_login(student, monkeypatch):
    left = student().press(TO_THE_CHOICE).state
    monkeypatch.setenv("LOGNAME", "another")
    user = student()
    assert user.sees("Back at page 5") and user.sees("Does it change the count?")
    assert user.state == left


@pytest.mark.sweep
@pytest.mark.parametrize("name", shipped())
def test_every_page_of_a_shipped_lesson_can_be_resumed(cli, name):
    line = f"lesson {name} --record r.json --headless"
    pages = cli(f"{line} --json --keys a").report["lesson"]["pages"]
    for page in range(2, pages + 1):
        RECORD.write_text(json.dumps(kept() | {"page": page}))
        screen = cli(line).out
        assert f"· {page} of {pages} " in screen
        assert "no longer matches" not in screen and "Setting up" not in screen


def test_the_menu_returns_to_the_recorded_lesson_and_records_no_other(student):
    user = student("xor").press("enter enter escape v n up up up enter")
    assert user.sees("This lesson is not the one being recorded")
    user.press("enter enter enter enter enter")
    assert (kept()["page"], kept()["do_it_for_me"]) == (2, [1])
    assert user.press("v n down down down enter").sees("2 of 8") and user.sees("recording to")


def test_the_predict_score_carries_on_and_a_repeated_question_counts_once(student):
    student("xor").press("v g enter").enter("no").enter("9 9 9")
    user = student("xor").press("v g")
    assert user.sees("Your score: 0 of 2")
    assert user.press("enter").enter("yes").enter("9 9 9").sees("Your score: 0 of 2")
    assert user.press("enter").enter("yes").state["lesson"]["predict"] == {"right": 1, "asked": 3}


def test_a_page_that_does_not_fit_the_seed_is_recorded_as_skipped(student, lesson):
    lesson.write_text(lesson.read_text().replace('"updates"', '"loss"'))
    assert student().press("r enter enter").sees("3 of 5")
    assert (kept()["skipped"], given()) == ([2], {})


def test_a_failed_write_is_shown_until_a_later_one_makes_up_for_it(student):
    user = student().press("r enter")
    RECORD.chmod(0o444)
    user.press("9 enter enter")
    assert user.sees("NOT recording") and user.sees("r.json is write-protected")
    assert given() == {}
    RECORD.chmod(0o644)
    assert not user.press("n").sees("NOT recording")
    assert (given(), kept()["page"]) == ({2: 9}, 3)


def test_a_file_put_in_the_records_place_is_left_alone(student):
    user = student()
    RECORD.write_text("An essay.")
    assert user.press("r enter").sees("not a lesson's record")
    assert RECORD.read_text() == "An essay."


def test_a_screenshot_cannot_replace_the_record(cli):
    done = cli("lesson l.toml --record r.txt --headless --keys r --screenshot r.txt")
    assert done.status == 2
    assert json.loads(Path("r.txt").read_text())["page"] == 1


@pytest.mark.parametrize("keys", ["", "--keys enter"], ids=["marker", "student"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ("Every entry", "Another", 'of the lesson "Another of format 2"'),
        ('"fingerprint": "', '"fingerprint": "0', "The lesson has changed"),
        ("tui record", "tui run", "not a lesson's record"),
        ('"answers": [', '"answers": ', "damaged: it is not valid JSON"),
        ('"skipped"', '"other"', "damaged: skipped is missing"),
        ('"page": 5,\n "f', '"page": 6,\n "f', "entry for page cannot"),
        ('"page": 5,\n "f', '"page": 4,\n "f', "entry for finished"),
        ('"page": 4', '"page": 2', "entry for answers"),
        ('"page": 4', '"page": 3', "entry for page 3"),
        ('"correct": false', '"correct": true', "entry for page 2"),
        ('"given": 2', '"given": 0', "entry for page 5"),
        ('"given": 99.0', '"given": NaN', "entry for page 2"),
        ('"seed": ', '"seed": -', "entry for seed"),
    ],
)
def test_a_record_that_does_not_fit_is_refused_and_kept(cli, handed_in, keys, old, new, message):
    RECORD.write_text(text := handed_in.decode().replace(old, new))
    done = cli(f"{READ} {keys}")
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert RECORD.read_text() == text


@pytest.mark.parametrize("junk", [None, "1", -1, 1.5, 10**400, [[]], {"a": []}])
def test_junk_in_any_entry_is_refused(cli, handed_in, junk):
    whole = json.loads(handed_in)
    records = [whole | {key: junk} for key in whole]
    choice = whole["answers"][2]
    records += [whole | {"answers": [choice | {key: junk}]} for key in choice if choice[key]]
    for record in records:
        RECORD.write_text(json.dumps(record))
        assert cli(READ).status == 2, record


def test_comments_and_explanations_do_not_change_a_lesson_but_answers_do(cli, lesson, handed_in):
    text = lesson.read_text()
    lesson.write_text(f"# Week 3\n{text}", newline="\r\n")
    assert cli(READ).status == 0
    reworded = text.replace('why = "', 'why = "Look: ')
    lesson.write_text(reworded)
    assert (cli(READ).status, reworded != text) == (0, True)
    lesson.write_text(text.replace("tolerance = 0.01", "tolerance = 1"))
    assert "The lesson has changed" in cli(READ).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("l.toml --record l.toml", "not a lesson's record"),
        ("l.toml --record gone/r.json", "a folder that exists"),
        ("l.toml --record .", "is a folder"),
        ("l.toml --record -", "an ordinary file"),
        ("l.toml --record ''", "an ordinary file"),
        ("l.toml --record r.csv", "End its name in .json"),
        ("l.toml --record r.json --check", "keeps no record"),
        ("--record r.json", "needs a lesson"),
        ("gone.toml --record r.json", "There is no file gone.toml"),
    ],
)
def test_a_bad_command_writes_nothing(cli, lesson, words, message):
    before = lesson.read_bytes()
    done = cli(f"lesson {words} --headless --keys r")
    assert done.status == 2
    assert message in done.err
    assert (os.listdir(), lesson.read_bytes()) == (["l.toml"], before)


def test_a_student_cannot_begin_on_a_write_protected_record(cli, handed_in):
    RECORD.chmod(0o444)
    assert "write-protected" in cli(f"{READ} --keys n").err


def on_a_terminal():
    return Terminal([*APP, "lesson", "l.toml", "--record", "r.json"])


def answer_nine(terminal):
    for phrase, keys in [("Press r.", "r"), ("are separated", "\r"), ("How many", "9\r")]:
        terminal.wait_for(phrase)
        terminal.send(keys)
    terminal.wait_for("Not so")


@pytest.mark.parametrize("how", ["hang up", "SIGHUP", "SIGKILL"])
def test_an_answer_that_was_marked_survives_any_ending(how):
    with on_a_terminal() as terminal:
        answer_nine(terminal)
        family = terminal.family()
        terminal.hang_up() if how == "hang up" else terminal.process.send_signal(
            signal.Signals[how]
        )
        assert not survivors(family)
    with on_a_terminal() as terminal:
        terminal.wait_for("Back at page 2")
        terminal.wait_for("Your answer: 9")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert f"Your record is in {RECORD.absolute()}".encode() in terminal.output
    assert sorted(os.listdir()) == ["l.toml", "r.json"]


def test_leaving_with_work_unrecorded_is_an_error():
    with on_a_terminal() as terminal:
        terminal.wait_for("recording to")
        RECORD.chmod(0o444)
        answer_nine(terminal)
        terminal.send("q")
        assert terminal.wait_for_exit() == 2
        assert b"Your latest work is not in the record" in terminal.output
        assert b"Traceback" not in terminal.output


FINGERPRINTS = {
    "update": "c2206b24d3fcc201",
    "converge": "8ac353c5cbe8c6dc",
    "dimensions": "c8d2a16b052feee1",
    "xor": "5d1011ebb92d7de6",
    "bound": "c51b49ff3417cf91",
    "kernels": "e8bd0c6533ec46cf",
    "slack": "7bfde9c60df228ee",
    "generalisation": "2a0428e8c6e17099",
    "classes": "3b8a1d34d6625eb3",
    "delta": "eb5337457bdbcc09",
}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_the_shipped_lessons_still_fit_the_records_that_students_have(cli, name):
    cli(f"lesson {name} --record r.json --headless --keys enter")
    assert json.loads(Path("r.json").read_text())["fingerprint"] == FINGERPRINTS[name]
