"""Tries other readings of a refused file, and keeps those that work."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.formats.arrays import SeveralArrays
from perceptron_tui.data.formats.joining import with_labels
from perceptron_tui.data.formats.table import Table, table_of_numbers
from perceptron_tui.data.tables.choice import ChoiceNeeded
from perceptron_tui.setup.advice.candidates import KINDS, Refusal
from perceptron_tui.setup.advice.sample import Sample
from perceptron_tui.setup.advice.suggestions import OptionNeeded, Suggestion, readings_of
from perceptron_tui.setup.loading import load
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import InputError, count, listing, printable, shorten
from perceptron_tui.support.errors import UnclearFile

_MOST_STEPS = 3  # such as --skip-rows, then --label, then --multiclass
_MOST_CANDIDATES = 12
_MOST_ANSWERS = 6
_IN_A_SAMPLE = "in a sample: "


def with_advice(
    error: InputError, setup: Setup, table: Table | None, content: bytes | None, piped: bytes | None
) -> InputError:
    """The error with the readings that work, or the error itself if none does.

    `table` is the file as it was read, if it was. `piped` is its content, if that came from a pipe.
    """
    to_ask_about = error.table if isinstance(error, ChoiceNeeded) else None
    table = table or to_ask_about
    arrays = error.arrays if isinstance(error, SeveralArrays) else None
    sample = Sample(setup, table, content, arrays)
    answers = _best_answers(error, setup, sample) if table or content else []
    if not answers and isinstance(error, Doubt) and not sample.is_whole(setup):
        answers = readings_of(error)
    if not answers:
        return OptionNeeded(str(error), [], table=to_ask_about) if to_ask_about else error
    fact = answers[0].cause or (error.fact if isinstance(error, UnclearFile) else str(error))
    remarks = []
    if len(answers) > _MOST_ANSWERS:
        answers = answers[:_MOST_ANSWERS]
        remarks.append("Other readings work too. These are the likeliest.")
    options = {option for answer in answers for option in answer.options}
    if "positive" in options:
        remarks.append("--positive takes any class. To compare just two, add --negative too.")
    elif "multiclass" in options:
        remarks.append("For one class against the rest, use --positive CLASS, not --multiclass.")
    if any(answer.gives.startswith(_IN_A_SAMPLE) for answer in answers):
        remarks.append("Only a sample was tried. The rest may hold other classes, or faults.")
    return OptionNeeded(fact, answers, "\n".join(remarks), to_ask_about, piped)


def _best_answers(error: InputError, setup: Setup, sample: Sample) -> list[Suggestion]:
    refusal = _attempt(setup, sample)
    if not isinstance(refusal, Refusal):
        return []  # the fault lies outside the sample, so no trial could show that it is cured
    answers = list(_answers(refusal, _MOST_STEPS))
    if isinstance(error, Doubt):
        return answers if str(error) == str(refusal.error) else []
    is_same_fault = type(refusal.error) is type(error) and (
        isinstance(error, UnclearFile) or str(refusal.error) == str(error)
    )
    answers = [answer for answer in answers if is_same_fault or answer.cause]
    if any(not answer.file_option for answer in answers):
        answers = [answer for answer in answers if not (answer.file_option and answer.options)]
    return [a for a in answers if not any(_is_simpler(other, a) for other in answers)]


def _is_simpler(one: Suggestion, other: Suggestion) -> bool:
    """Whether `other` only adds options that change nothing, or skips more lines."""
    if one.file_option != other.file_option:
        return False
    skipped = [int(answer.options.get("skip_rows") or 0) for answer in (one, other)]
    adds_nothing = one.options.items() < other.options.items() and one.gives == other.gives
    is_a_text = "text" in one.options and not skipped[0]  # its lines differ in their words anyway
    return adds_nothing or (is_a_text and skipped[1] > 0) or 0 < skipped[0] < skipped[1]


def _answers(refusal: Refusal, steps: int) -> Iterator[Suggestion]:
    """The candidates that work, the likeliest first. One that meets a new refusal is followed."""
    for candidate in _candidates(refusal):
        try:
            setup = refusal.setup.with_texts(candidate.options)
        except InputError:  # it conflicts with an option that the user gave
            continue
        result = _attempt(setup, refusal.sample, candidate.file_option)
        if isinstance(result, str):
            yield replace(candidate, gives=result)
            continue
        is_progress = candidate.options and str(result.error) != str(refusal.error)
        for then in _answers(result, steps - 1) if is_progress and steps > 1 else ():
            yield candidate.followed_by(then)
            if not then.file_option:  # nothing tells which second file the user has
                break


def _candidates(refusal: Refusal) -> list[Suggestion]:
    """Options are only ever added: what the user has said is not questioned."""
    if isinstance(refusal.error, Doubt):
        return readings_of(refusal.error)
    found: list[Suggestion] = []
    for kind in KINDS:
        with suppress(InputError):  # the file is not of this kind
            found += kind(refusal)
    given = refusal.setup.texts().keys()
    found = [candidate for candidate in found if not given & candidate.options.keys()]
    return sorted(found, key=lambda candidate: -candidate.evidence)[:_MOST_CANDIDATES]


def _attempt(setup: Setup, sample: Sample, file_option: str | None = None) -> str | Refusal:
    """What these options give. Made-up labels stand in for a file that the user has yet to name."""
    table = None
    try:
        table, is_whole = sample.read(setup)
        if file_option is None:
            return _described(load(setup, table)[0], is_whole)
        load(setup.with_texts({file_option: "FILE"}), _with_made_up_labels(table))
    except InputError as error:
        return Refusal(setup, error, table, sample)
    return ""


def _with_made_up_labels(table: Table) -> Table:
    labels = (np.arange(len(table)) % 2.0).reshape(-1, 1)
    return with_labels(table, table_of_numbers("FILE", labels), "FILE")


def _described(dataset: Dataset, is_whole: bool) -> str:
    names = (printable(shorten(name, 20)) for name in dataset.classes)
    classes = f"classes {listing(names)}"
    if not dataset.multiclass and np.ptp(dataset.labels) == 0:
        classes = "all of one class"
    elif dataset.classes[0] == "the rest":
        classes = f"{printable(shorten(dataset.classes[1], 20))} is +1"
    elif len(dataset.classes) > 4:
        classes = f"{len(dataset.classes)} classes"
    inputs = count(dataset.dim, "input") if dataset.texts is None else "an input for each word"
    size = f"{count(len(dataset), 'point')}, " if is_whole else _IN_A_SAMPLE
    return f"{size}{inputs}, {classes}"
