"""With large data, the app does its long work between keys."""

from functools import partial

import numpy as np
import pytest

from perceptron_tui.analysis import history
from perceptron_tui.support import InputError, finish
from perceptron_tui.tui import loading
from perceptron_tui.tui import session as session_module


@pytest.fixture
def slow(app, monkeypatch):
    """A user whose data count as big, and a list of the jobs that a thread would be doing."""

    def start(line):
        monkeypatch.setattr(session_module, "AT_ONCE_SIZE", 1)
        user, jobs = app(line), []
        user.app.session._in_thread = lambda job, reply: jobs.append(lambda: reply(job()))
        return user, jobs

    return start


def test_keys_are_read_while_a_big_setup_is_applied(slow):
    user, jobs = slow("blobs")
    assert user.press("f").sees("Applying the change")
    assert user.press("n").sees("update 1")
    assert user.press("f").sees("still being applied")
    user.app.perform(jobs.pop())
    assert user.app.session.problem.setup.features == "product"
    assert not jobs


def test_a_big_change_that_fails_leaves_the_run_and_says_why(slow):
    user, jobs = slow("blobs")
    session = user.app.session
    scene = session.scene
    session.change({"start_row": "999"}, "")
    with pytest.raises(InputError, match="past the last row"):
        jobs.pop()()
    assert session.scene is scene
    assert not session.is_changing


def test_a_big_file_that_does_not_fit_in_memory_is_reported(app, monkeypatch):
    """The error must leave the reading thread as a result, or the app would wait for ever."""

    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(loading, "AT_ONCE_SIZE", -1)
    monkeypatch.setattr(loading, "open_data", exhaust)
    user, replies = app("blobs"), []
    user.app.in_thread = lambda job, reply: replies.append(partial(reply, job()))
    loading.open_named(user.app, "big.csv", {})
    user.app.perform(replies.pop())
    assert "not enough memory" in user.app.session.controls.notice.text


def test_a_big_change_gives_way_to_data_opened_meanwhile(slow):
    user, jobs = slow("blobs")
    session = user.app.session
    user.press("f")
    session.open(session.cursor)
    jobs.pop()()
    assert session.problem.setup.features == "none"


def test_an_accuracy_that_lags_says_which_update_it_is_for(app, monkeypatch):
    monkeypatch.setattr(history, "_PRODUCTS_IN_A_FRAME", 1)
    monkeypatch.setattr(history, "_CELLS_IN_A_SLICE", 14)
    user = app("overlapping-blobs", size=(120, 40)).press("n n")
    scored, errors = user.app.session.scene.history, user.app.session.scene.frame.errors
    scored.is_deferred = True
    assert user.press("n").sees("at update 2")
    assert scored.errors(3) == errors
    user.app.session.keep_accuracy_current()
    user.app.perform(partial(finish, scored.work_out([3])))
    assert user.press("h").sees(f"{user.app.session.scene.frame.errors} misclassified")


def test_ten_pictures_of_28_by_28_fit_120_by_40(app):
    pixels = np.random.default_rng(0).integers(256, size=(20, 784))
    np.savez("digits.npz", x=pixels.astype(np.uint8), y=np.arange(20) % 10)
    user = app("digits.npz --multiclass --max-updates 5", size=(120, 40)).press("n")
    assert user.sees("Each class's weights")
    assert not user.sees("of 10 classes")
    assert not user.sees("No room")
