"""Finds which students of a roster a file could belong to. It never chooses between two."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from perceptron_tui.marking.diagnose.platforms import Receipt, Sender, sender_of
from perceptron_tui.marking.roster import Student

Words = tuple[str, ...]

STRANGER = Student("", 0, (), (), None)  # someone who is not on the roster, or a group

# Any other word beside a name may be a part of it: Mary Ann Lee is not Ann Lee.
_ABOUT_THE_WORK = re.compile(
    r".*\d.*|(weight|output|result|printout|submission|update|perceptron|log|run)s?|hw|homework"
    r"|lab|assignment|exercise|ex|exam|checkup|week|out|final|late|new|old|copy|code|train"
    r"|attempt|try|version|solution|answers?|my|mine"
)
_SHORTEST_NUMBER = 4  # a shorter id within a file's name may be the number of the exercise
_MOST_WORDS = 40
# An old archive does not say how its names are encoded, and zipfile then reads them as cp437.
_OLD_ENCODINGS = ("cp850", "cp852", "cp1252", "cp866", "gb18030", "cp932", "cp949")


class Owners:
    def __init__(self, students: Sequence[Student], receipts: Mapping[str | None, Receipt]) -> None:
        self._receipts = receipts
        self._by_name: dict[Words, set[Student]] = defaultdict(set)  # without accents
        self._by_exact_name: dict[Words, set[Student]] = defaultdict(set)
        self._by_login: dict[str, set[Student]] = defaultdict(set)
        self._by_any_word: dict[Words, set[Student]] = defaultdict(set)
        self._by_account: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in students:
            self._add(student)
        headings = {heading for student in students for heading, _ in student.ids}
        self._is_from_canvas = "id" in headings and bool(headings & {"sisuserid", "sisloginid"})

    def _add(self, student: Student) -> None:
        for words in _spellings(student.name):
            self._by_exact_name[words].add(student)
            self._by_name[_unaccented(words)].add(student)
            self._by_any_word[_unaccented(words)].add(student)
        for heading, value in student.ids:
            if heading == "id":
                self._by_account["Canvas", value].add(student)
            elif heading.startswith("identif") and (found := re.fullmatch(r"\D+(\d+)", value)):
                self._by_account["Moodle", found[1]].add(student)  # as in "Participant 4021"
            for login in (value, value.partition("@")[0]):
                self._by_login[login.casefold()].add(student)
                self._by_any_word[_unaccented(_words(login))].add(student)

    def of(self, parts: Sequence[str]) -> tuple[set[Student], Sender | None]:
        """Everyone whom a file's folders and name fit, and what a platform said of its sender."""
        if (found := self._of(parts))[0] or "".join(parts).isascii():
            return found
        students: set[Student] = set()
        for encoding in _OLD_ENCODINGS:
            with suppress(UnicodeError):
                students |= self._of([part.encode("cp437").decode(encoding) for part in parts])[0]
        return students, found[1]

    def _of(self, parts: Sequence[str]) -> tuple[set[Student], Sender | None]:
        if sender := sender_of(parts, self._receipts):
            return self._sent_by(sender), sender
        stems = [re.sub(r"\.[A-Za-z]\w{0,4}$", "", parts[-1])]
        found = [self._named_in(part) for part in [*parts[:-1], *stems]]
        return _agreed([*found, self._by_login.get(stems[0].casefold(), set())]), None

    def _sent_by(self, sender: Sender) -> set[Student]:
        named = {student for name in sender.names for student in self._called(name)}
        account = self._by_account.get((sender.platform, sender.account), set())
        if sender.platform == "Canvas" and self._is_from_canvas:
            return account and _borne_out(account, named)
        if sender.platform == "Canvas":  # this column of ids may be the university's own
            return named & account or named
        logins = (self._by_login.get(login.casefold()) for login in sender.logins)
        known = account or next(filter(None, logins), set())
        if not known and sender.platform == "Blackboard":  # a namesake has another login
            named = {student for student in named if "username" not in dict(student.ids)}
        return _borne_out(known, named) if sender.names else named | known

    def _called(self, name: str) -> set[Student]:
        words = _words(name)
        if found := self._by_exact_name.get(words) or self._by_name.get(_unaccented(words)):
            return found
        # Some sites put a login or a student number before or after the name.
        pieces = name.split()
        for login, rest in ((pieces[:1], pieces[1:]), (pieces[-1:], pieces[:-1])):
            named = self._by_name.get(_unaccented(_words(" ".join(rest))), set())
            if found := named & self._by_login.get("".join(login).casefold(), set()):
                return found
            if named and re.search(r"\d", "".join(login)):
                return named
        return set()

    def _named_in(self, text: str) -> set[Student]:
        """For names that people typed, such as lee_ann_hw3 or Ann Lee - second try."""
        fields = re.split(r"_| - |[()]", text) if " " in text else []
        return _agreed([students for field in (text, *fields) for students in self._runs(field)])

    def _runs(self, text: str) -> Iterator[set[Student]]:
        """The students of each run of words that is a whole name or id."""
        words = _unaccented(_words(text))[:_MOST_WORDS]
        ends = range(len(words) + 1)
        runs = [(i, j) for j in ends for i in range(j) if words[i:j] in self._by_any_word]
        for i, j in runs:
            run = "".join(words[i:j])
            others = [(a, b) for a, b in runs if (a, b) != (i, j)]
            if any(a <= i and j <= b for a, b in others):
                continue
            if run.isdecimal() and len(run) < _SHORTEST_NUMBER:
                continue
            beside = [k for k in (i - 1, j) if 0 <= k < len(words)]
            unknown = [k for k in beside if not any(a <= k < b for a, b in others)]
            students = self._by_any_word[words[i:j]]
            strange = {words[k] for k in unknown if not _ABOUT_THE_WORK.fullmatch(words[k])}
            if not strange:
                yield students
            elif re.search(r"\d", run):  # an id, or else a course's number or a slip
                own = {word for one in students for word in _unaccented(_words(one.name))}
                yield students if strange <= own else students | {STRANGER}


def _agreed(clues: list[set[Student]]) -> set[Student]:
    """Those whom every clue fits. If there are none, all whom any clue fits."""
    clues = [clue for clue in clues if clue]
    return set.intersection(*clues) or set.union(*clues) if clues else set()


def _borne_out(by_id: set[Student], by_name: set[Student]) -> set[Student]:
    """A platform gives a group's file one member's id, or an id of its own."""
    has_no_name = all(one.name in dict(one.ids).values() for one in by_id)
    return by_id & by_name or by_id | by_name | (set() if has_no_name else {STRANGER})


def _spellings(name: str) -> Iterator[Words]:
    """With the surname first or last, with or without its punctuation, and as one word."""
    for text in {name, re.sub("'", "", name), re.sub("['-]", "", name), re.sub("[^ -~]", "", name)}:
        words = _words(text)
        for i in range(len(words)):
            turned = words[i:] + words[:i]
            yield from (turned, ("".join(turned),))


def _words(text: str) -> Words:
    text = unicodedata.normalize("NFKC", text).casefold()
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split())


def _unaccented(words: Words) -> Words:
    return tuple(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", w)) for w in words)
