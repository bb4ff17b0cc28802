"""Opening texts from inside the app."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(plain_surroundings):
    shutil.copytree(Path(__file__).with_name("texts"), ".", dirs_exist_ok=True)


def test_the_app_asks_and_the_form_changes_the_words(app):
    user = app().press("d").enter("file").enter("sentences.txt")
    assert user.sees("Make each word of column 1 an input")
    assert "warm" in user.press("enter").state["data"]["columns"]
    assert "a warm" in user.press("o end up enter").enter("2").state["data"]["columns"]


def test_after_the_text_the_app_asks_about_the_classes(app):
    texts = ["win a prize right now", "see you soon", "the rent is due"]
    lines = [f"{c}\t{text}{end}\n" for end in ("", " my friend") for c, text in zip("abc", texts)]
    Path("three.tsv").write_text("".join(lines))
    user = app().press("d").enter("file").enter("three.tsv").press("enter enter")
    assert user.sees("All of them: 3 classes")
    assert "prize" in user.press("enter enter").state["data"]["columns"]


def test_the_browser_opens_a_folder_of_classes(app):
    user = app().press("d").enter("file").enter("mail")
    assert user.sees("Open this folder as texts")
    assert user.press("down down down enter").state["data"]["classes"] == ["ham", "spam"]
