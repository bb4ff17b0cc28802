"""Texts in a file or a folder, as a bag of words."""

import csv
import gzip
import io
import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from perceptron_tui.core.points import SparsePoints
from perceptron_tui.data.bag import TOKENS, Bag
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.texts import WantedText
from perceptron_tui.setup.arguments import command_for
from tests.helpers import opened
from tests.systems import split

FIXTURE = Path(__file__).parents[1] / "fixtures" / "run-v3-text.json"
AWKWARD = [
    '"Funny is not the word',
    "# not a comment",
    "NA",
    "",
    "one\x85two\u2028three\x0cfour",
    'he is 6" tall, "really" so',
    "a\ttab; a bar | and 😀",
    "% 12",
]


@pytest.fixture(autouse=True)
def files(plain_surroundings):
    shutil.copytree(Path(__file__).with_name("texts"), ".", dirs_exist_ok=True)


@pytest.fixture(autouse=True)
def never_dense(monkeypatch):
    def dense(points, subject):
        assert subject == "The verdict"  # it takes a copy, and only of small data
        return points.matrix.toarray()

    monkeypatch.setattr(SparsePoints, "dense", dense)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def problem(line):
    return opened(line).run.problem


def rows(dataset):
    return dataset.points.matrix.toarray().tolist()


@given(
    texts=st.lists(st.text("abAİé1 ,'\t\n\x85😀", max_size=12), min_size=3, max_size=8),
    tokens=st.sampled_from(list(TOKENS)),
    counts=st.booleans(),
    ngrams=st.integers(1, 3),
    min_docs=st.integers(1, 2),
    stop_words=st.frozensets(st.sampled_from(["a", "b", "1"])),
)
def test_the_bag_is_count_vectorizers(texts, tokens, counts, ngrams, min_docs, stop_words):
    new, *training = texts
    empty = Bag(tokens, counts, ngrams, stop_words, min_docs=min_docs)
    bag, points = empty.learn(training, "texts")
    theirs = CountVectorizer(
        token_pattern=r"[\w\u0307]+" if tokens == "words" else TOKENS[tokens],
        binary=not counts,
        ngram_range=(1, ngrams),
        min_df=min_docs,
        stop_words=sorted(stop_words),
    )
    try:
        expected = theirs.fit_transform(training)
    except ValueError:  # it refuses to have no terms
        assert bag.terms == ()
        return
    assert list(bag.terms) == theirs.get_feature_names_out().tolist()
    assert points.matrix.toarray().tolist() == expected.toarray().tolist()
    assert bag.points([new], "new")[0].tolist() == theirs.transform([new]).toarray()[0].tolist()


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|", " "])
@pytest.mark.parametrize("place", [1, 2])
def test_awkward_texts_lose_no_row(separator, place):
    if (separator, place) == (" ", 1):
        place = 2  # with spaces, the text is the rest of the line
    pairs = [(text, str(i % 2))[:: 1 if place == 1 else -1] for i, text in enumerate(AWKWARD)]
    write("a.txt", "".join(separator.join(pair) + "\n" for pair in pairs))
    train = problem(f"a.txt --text {place}").train
    assert train.texts == AWKWARD
    assert train.labels.tolist() == [-1, 1] * 4
    assert "na" in train.columns and not any(rows(train)[3])


@pytest.mark.parametrize(
    ("text", "column", "first"),
    [
        ("1 good, so good\n0 bad, too bad\n1 fine, a gem\n0 dull, long\n", 2, "good, so good"),
        ("I like it, a lot,1\nI hate it,0\nI love it,1\nI left,0\n", 1, "I like it, a lot"),
    ],
)
def test_commas_separate_only_if_they_set_a_label_apart(text, column, first):
    write("a.txt", text)
    assert problem(f"a.txt --text {column}").train.texts[0] == first


def test_a_separator_at_the_end_of_some_lines_loses_no_label():
    write("a.tsv", "good\t1\nbad\t0\t\nfine\t1\n")
    assert problem("a.tsv --text 1").train.texts == ["good", "bad", "fine"]


def test_two_stray_quotes_do_not_join_lines_that_have_tabs():
    write("a.tsv", '"so good\t1\nso bad"\t0\n')
    assert problem("a.tsv --text 1").train.texts == ['"so good', 'so bad"']


@given(
    texts=st.lists(st.text('ab ,;"\t\n#', max_size=10), min_size=2, max_size=6),
    separator=st.sampled_from(",;\t"),
    place=st.integers(0, 2),
)
def test_what_the_csv_module_writes_is_read_back(texts, separator, place):
    assume(separator != "\t" or not any("\t" in text for text in texts))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    for i, text in enumerate(["review", *texts]):
        cells = [i, i % 2] if i else ["id", "label"]
        writer.writerow([*cells[:place], text, *cells[place:]])
    table = read_table(file.getvalue().encode(), "file", ReadOptions("utf_8"), WantedText("review"))
    assert table.texts == texts


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("review\tliked\nso good\t1\nso bad\t0\n", 2),
        ("v2,v1\nwin now,spam\nhello,ham\nhi,ham\n", 3),
        ("win now,spam\nhello,ham\nhi,ham\n", 3),
        ("win,spam\nhello,ham\n", 2),
    ],
)
def test_a_header_is_found_without_its_name(text, count):
    write("a.txt", text)
    assert len(problem("a.txt --text 1")) == count


def test_other_columns_are_inputs_only_if_named_and_come_after_the_words(cli):
    assert "stars" not in problem("reviews.csv --text review").train.columns
    both = problem("reviews.csv --text review --columns stars --test reviews.csv")
    assert both.train.columns[-2:] == ("stale", "stars")
    assert [row[-1] for row in rows(both.test)] == [5, 1, 4, 2]
    write("new.csv", "stars,review\n3,fresh\n")
    report = cli("run reviews.csv --text review --columns stars --classify new.csv --json").report
    weights = dict(zip(report["data"]["columns"], report["weights"]))
    score = weights["fresh"] + 3 * weights["stars"] + report["bias"]
    assert report["classified"][0]["score"] == score


def test_scaling_counts_the_files_columns_and_not_the_words(monkeypatch):
    monkeypatch.setattr(SparsePoints, "dense", lambda points, _: points.matrix.toarray())
    made = problem("reviews.csv --text review --columns 3 --scale 2 --scale-columns 3")
    assert made.inputs[:, -1].tolist() == [2.5, 0.5, 2, 1]
    assert set(made.inputs[:, :-1].flat) == {0, 1}


def test_other_forms_of_file_give_the_same_texts():
    expected = problem("reviews.csv --text review").train
    pd.read_csv("reviews.csv").to_excel("a.xlsx", index=False)
    Path("a.gz").write_bytes(gzip.compress(Path("reviews.csv").read_bytes()))
    write("titled.csv", "My reviews\n" + Path("reviews.csv").read_text())
    for line in ("a.xlsx", "a.gz", "titled.csv --skip-rows 1", "titled.csv"):
        assert problem(f"{line} --text review").train.fingerprint == expected.fingerprint


def test_the_labels_may_come_from_other_files():
    write("good.txt", "fine, warm film\nwarm\n")
    write("bad.txt", "dull\n")
    write("labels.txt", "1\n0\n")
    train = problem("good.txt --text 1 --negative-file bad.txt").train
    assert (train.texts, list(train.labels)) == (["fine, warm film", "warm", "dull"], [1, 1, -1])
    assert problem("good.txt --text 1 --label-file labels.txt").train.labels.tolist() == [1, -1]


def test_a_folder_has_a_class_in_each_subfolder():
    write("mail/ham/.hidden", "secret")
    write("mail/ham/3.txt", "")
    write("mail/README", "about")
    train = problem("mail").train
    assert train.classes == ("ham", "spam") and train.labels.tolist() == [-1, -1, -1, 1, 1]
    assert not {"secret", "about"} & set(train.columns)
    assert "Left out 1 file outside the classes' subfolders." in train.notes


@pytest.mark.parametrize("test", ["held", "held.tsv"])
@pytest.mark.parametrize("train", ["mail", "mail.tsv --text 1"])
def test_test_texts_use_the_training_words(train, test):
    write("mail.tsv", "".join(f"{t}\t{c}\n" for t, c in [("hi", "ham"), ("win", "spam")]))
    write("held/spam/1.txt", "Win zebras")
    write("held.tsv", "Win zebras\tspam\n")
    made = problem(f"{train} --test {test}")
    assert made.test.labels.tolist() == [1] and made.test.texts == ["Win zebras"]
    assert rows(made.test) == [[word == "win" for word in made.train.columns]]


@pytest.mark.parametrize("min_docs", [1, 2])
def test_rows_that_are_set_aside_give_no_words(min_docs):
    made = problem(f"sentences.txt --text 1 --test-fraction 0.34 --min-docs {min_docs}")
    theirs = CountVectorizer(token_pattern=r"\w+", binary=True, min_df=min_docs)
    assert rows(made.train) == theirs.fit_transform(made.train.texts).toarray().tolist()
    assert rows(made.test) == theirs.transform(made.test.texts).toarray().tolist()
    assert made.train.bag.terms == made.train.columns == tuple(theirs.get_feature_names_out())


@pytest.mark.parametrize(
    "text", ["Long, dull\nWarm, and funny\n", "Long dull\t?\nWarm and funny\t?\n"]
)
def test_new_texts_need_no_label(cli, text):
    report = cli("run sentences.txt --text 1 --min-docs 2 --classify - --json", text).report
    assert [answer["score"] for answer in report["classified"]] == [-2, 4]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sentences.txt", "--text 1"),
        ("reviews.csv --ngrams 2", "add --text review"),
        ("blobs --word-counts", "does not apply to blobs"),
        ("iris --text 1", "does not apply to iris"),
        ("mail --text 1", "does not apply to mail"),
        ("mail --label-file stop-words.txt", "does not apply to mail"),
        ("titled.csv --text reveiw", "Did you mean review? Use a number from 1 to 4"),
        ("mail/ham", "a subfolder for each class"),
        ("reviews.csv --text reveiw", "Did you mean review"),
        ("reviews.csv --text 9", "from 1 to 4"),
        ("reviews.csv --text 2 --label 2", "includes the label"),
        ("sentences.txt --text 1 --min-docs 9", "No word of"),
        ("sentences.txt --text 1 --stop-words none.txt", "no file none.txt"),
        ("sentences.txt --text 1 --test mail", "which sentences.txt lacks"),
        ("stop-words.txt --text 1", "--label-file"),
        ("short.txt --text 1", "line 5"),
    ],
)
def test_a_fault_names_the_way_out(cli, line, message):
    write("short.txt", "a b\t1\nc d\t0\ne f\t1\ng\t0\nno label\n")
    write("titled.csv", "My reviews\n" + Path("reviews.csv").read_text())
    result = cli(f"run {line}")
    assert result.status == 2 and message in result.err


def test_the_command_repeats_the_run():
    made = problem("sentences.txt --text 1 --ngrams 2 --word-counts --stop-words stop-words.txt")
    again = problem(shlex.join(split(command_for(made))[1:]))
    assert again.setup == made.setup and again.train.fingerprint == made.train.fingerprint


def test_a_saved_run_keeps_the_texts_and_the_bag(cli):
    options = "--text 1 --ngrams 2 --stop-words stop-words.txt --test sentences-test.txt"
    new = "--classify sentences-test.txt --json"
    first = cli(f"run sentences.txt {options} --save run.json {new}").report
    assert json.loads(Path("run.json").read_text())["version"] == 4
    original = problem(f"sentences.txt {options}")
    for path in ("run.json", FIXTURE):
        saved, again = problem(str(path)), cli(f"run {path} {new}").report
        tokens = "letters" if path is FIXTURE else "words"
        assert vars(saved.train.bag) | {"places": 0} == vars(original.train.bag) | {
            "places": 0,
            "tokens": tokens,
        }
        assert (saved.train.texts, saved.test.texts) == (original.train.texts, original.test.texts)
        assert (again["weights"], again["classified"]) == (first["weights"], first["classified"])
