"""Opening texts from inside the app."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(plain_surroundings):
    shutil.copytree(Path(__file__).with_name("texts"), ".", dirs_exist_ok=True)


def test_the_app_asks_and_the_form_changes_the_words(app):
    user = app().press("d").enter("file").enter("sentences.txt")
    assert user.sees("If the words of column 1 are the inputs")
    assert "warm" in user.press("enter").state["data"]["columns"]
    assert "a warm" in user.press("o end up enter").enter("2").state["data"]["columns"]


def test_one_choice_settles_the_text_and_the_classes(app):
    texts = ["win a prize right now", "see you soon", "the rent is due"]
    lines = [f"{c}\t{text}{end}\n" for end in ("", " my friend") for c, text in zip("abc", texts)]
    Path("three.tsv").write_text("".join(lines))
    user = app().press("d").enter("file").enter("three.tsv")
    assert user.sees("6 points, an input for each word")
    data = user.press("enter").state["data"]
    assert "prize" in data["columns"] and data["classes"] == ["a", "b", "c"]


def test_the_browser_opens_a_folder_of_classes(app):
    user = app().press("d").enter("file").enter("mail")
    assert user.sees("Open this folder as texts")
    assert user.press("down down down enter").state["data"]["classes"] == ["ham", "spam"]
