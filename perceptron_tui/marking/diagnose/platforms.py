"""How Moodle, Canvas, Blackboard and D2L name what they export, and Blackboard's receipts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# Ann Lee_4021_assignsubmission_file/weights.txt
_MOODLE = re.compile(r"(.+?)_(\d*)_assignsubmission_")
# leeann_LATE_3011_88120_weights.txt, or leeann_3011_text.html
_CANVAS = re.compile(r"([^\d\s]\S*?)_(?:(?:LATE|late)_)?(\d+)_(?:\d+_|(?:text|link)\.html$)")
# Lab 3_alee_attempt_2025-10-05-14-30-00_weights.txt. The word "attempt" is translated.
_BLACKBOARD = re.compile(r"(.+?_.+?)_[^\W\d_]+_\d{4}(?:-\d\d){5}(?=_|\.txt$)")
# 51234-90817 - Ann Lee - Oct 5, 2025 230 PM - weights.txt, or a folder without the last part
_D2L = re.compile(r"(\d+-\d+) - (.+)")
_D2L_DATE = re.compile(r"(?<!\w)\d{4}(?!\w).*[\s_]\d")
_NOTHING_TYPED = "There is no student submission text data for this assignment"


@dataclass(frozen=True)
class Sender:
    """What a platform says of who sent a file."""

    platform: str
    account: str  # the same for all of one person's files
    names: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()  # or student numbers; the likeliest is first


@dataclass(frozen=True)
class Receipt:
    name: str
    login: str
    typed: str  # into the submission field


def sender_of(parts: Sequence[str], receipts: Mapping[str | None, Receipt]) -> Sender | None:
    """The outermost name that a platform wrote decides, because students choose the rest."""
    for place, part in enumerate(parts, 1):
        found = [pattern.match(part) for pattern in (_MOODLE, _CANVAS, _BLACKBOARD, _D2L)]
        if place < len(parts) and not part.lower().endswith(".zip"):
            found[1] = None  # Canvas makes no folders, and backup_2025_10_05 is not a student
        if found[3]:
            return _from_d2l(found[3])
        # If a student's own name for the file fits a pattern too, the platform's ends sooner.
        first = min(filter(None, found), key=lambda match: match.end(), default=None)
        if found[2] and (first is found[2] or found[2][0] in receipts):
            return _from_blackboard(found[2][1], receipts.get(found[2][0]))
        if first:
            platform = "Moodle" if first is found[0] else "Canvas"
            return Sender(platform, first[2], (first[1],))
    return None


def _from_blackboard(start: str, receipt: Receipt | None) -> Sender:
    if receipt and receipt.login:
        return Sender("Blackboard", start, (receipt.name,), (receipt.login,))
    pieces = start.split("_")  # both the assignment's title and the login may hold that sign
    return Sender(
        "Blackboard", start, (), tuple("_".join(pieces[i:]) for i in range(1, len(pieces)))
    )


def _from_d2l(found: re.Match[str]) -> Sender:
    """Some universities put a student number before the name."""
    fields = re.split(r" ?- ", found[2])
    date = next((i for i, field in enumerate(fields) if i and _D2L_DATE.search(field)), 1)
    return Sender("D2L", found[1], tuple(fields[:date]), tuple(fields[:date]))


def is_from_d2l(name: str) -> bool:
    return _D2L.match(name) is not None


def attempt_of(path: str) -> str | None:
    """The start that a Blackboard receipt's name shares with the files that came with it."""
    found = map(_BLACKBOARD.match, re.split(r"[/\\]", path))
    return next((match[0] for match in found if match), None)


def is_receipt(path: str) -> bool:
    return re.split(r"[/\\]", path)[-1] == f"{attempt_of(path)}.txt"


def read_receipt(text: str) -> Receipt | None:
    """It has the student's name, then the submission field, the comments and a list of files."""
    who = re.match(r"[^:：\n]{1,30}[:：] ?(.{0,300}) \((.{1,100})\) *\n", text)
    _, is_english, rest = text.partition("\nSubmission Field:")
    if is_english:
        typed = rest.rsplit("\nComments:", 1)[0]
    elif who:
        typed = "\n\n".join(text.strip().split("\n\n")[1:-2]).partition("\n")[2]
    else:
        return None
    typed = "" if _NOTHING_TYPED in typed else typed.strip()
    return Receipt(who[1], who[2], typed) if who else Receipt("", "", typed)
