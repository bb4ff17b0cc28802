"""The names of a class: one on each line, or in a table that a gradebook exported."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from perceptron_tui.data.formats.heading import filled_width
from perceptron_tui.data.formats.lines import comment_like, filled_lines, split_line, split_lines
from perceptron_tui.data.formats.numerals import is_number
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.packing import unpacked
from perceptron_tui.data.formats.reading import text_of
from perceptron_tui.data.formats.workbook import is_workbook, sheet_rows
from perceptron_tui.support import InputError, count, listing, quoted
from perceptron_tui.support.files.reading import display_name, read_bytes

MAX_NAMES = 2_000
MAX_NAME_LENGTH = 200
_MAX_TITLES = 10  # rows above the header

# Headings, in small letters and without accents, spaces or punctuation.
_SURNAME = ["surname", "lastname", "familyname", "last", "nachname", "familienname", "apellidos"]
_SURNAME += ["apellido", "nomdefamille", "nom", "cognome", "sobrenome", "achternaam"]
_GIVEN = ["firstname", "givenname", "givennames", "given", "forename", "first"]
_GIVEN += ["vorname", "nombre", "prenom", "voornaam"]
_EITHER_HALF = ["name", "nome", "naam"]
_WHOLE = ["fullname", "studentname", "name", "names", "student", "students", "nomcomplet"]
_WHOLE += ["vollstandigername", "nombrecompleto", "nomecompleto", "volledigenaam", "nome", "naam"]
_IDS = ["username", "email", "emailaddress", "studentid", "studentnumber", "idnumber", "id"]
_IDS += ["orgdefinedid", "sisloginid", "sisuserid", "login", "userid", "identifier"]
_IDS += ["adressedecourriel", "numerodidentification", "nomdutilisateur", "identifiant"]
_IDS += ["emailadresse", "matrikelnummer", "anmeldename", "benutzername", "direcciondecorreo"]
_ALSO_SURNAMES = {"last", "first", "given"}  # "Last, Ann" is a student
_D2L = {"orgdefinedid", "endoflineindicator"}
# Rows that gradebooks add. Canvas and Blackboard each make up a student for the lecturer's trials.
_NOT_STUDENTS = re.compile(
    r"|points possible|total|average|overall average|student, test|test student|.*_previewuser\b.*",
    re.IGNORECASE,
)
_ADD_HEADINGS = "Begin the file with a line of headings, such as Name,ID."

Line = tuple[int, list[str]]  # its number, and its cells up to the last that is filled


@dataclass(frozen=True)
class Student:
    name: str
    line: int
    cells: tuple[str, ...]  # one for each of the roster's headings
    ids: tuple[tuple[str, str], ...]  # each login, address or number, after its plain heading
    seed: str | None  # as it was written, if the roster has that column


@dataclass(frozen=True)
class Roster:
    headings: list[str]
    students: list[Student]
    notes: list[str]  # each decision taken for the user

    @property
    def names(self) -> list[str]:
        return [student.name for student in self.students]


class UnclearRoster(InputError):
    """It can be settled with an option or, in a command that lacks those, by editing the file."""

    def __init__(self, cause: str, by_option: str, by_editing: str = _ADD_HEADINGS) -> None:
        super().__init__(f"{cause} {by_option}")
        self.without_options = f"{cause} {by_editing}"


def read_roster(
    path: str, columns: str | None, options: ReadOptions, namesakes: bool = False
) -> Roster:
    """With `namesakes`, two students may share a name if their ids differ."""
    file = display_name(path)
    as_they_came, notes = _read_lines(read_bytes(path), file, options)
    lines, own_cells = _tidy(as_they_came), dict(as_they_came)
    wanted = [part.strip() for part in columns.split(",")] if columns else []
    at = _find_header(lines, wanted, file)
    header = [] if at is None else lines[at][1]
    if at:
        notes.append(f"Skipped {count(at, 'line')} above the header.")
    body = [line for line in lines[at or 0 :] if line[1] != header]  # pasted tables repeat it
    if not body:
        raise InputError(f"{file} holds no names. Put one on each line.")
    if wanted:
        chosen = [_find_column(word, header, body, file) for word in wanted]
    else:
        chosen = _name_columns(header) if header else _all_columns(body, file)
    if header:
        notes.append(f"Took the names from {listing(_headings(header, chosen))}.")
    if len(header) > len(chosen):
        _check_widths(body, len(header), file)
    elif header and not wanted:  # every cell is part of a name, as in "Surname, Given, Jr."
        chosen += range(len(header), max(len(cells) for _, cells in body))

    rows = [_student(line, own_cells[line[0]], header, chosen) for line in body]
    if nameless := [row.line for row in rows if not row.name]:
        notes.append(f"Skipped line {listing(nameless)}: no name.")
    for row in rows:
        if row.name and _NOT_STUDENTS.fullmatch(row.name):
            notes.append(f"Skipped line {row.line}: {quoted(row.name)} is not a student.")
    students = [row for row in rows if not _NOT_STUDENTS.fullmatch(row.name)]
    _check_names(students, file, namesakes)
    return Roster([] if at is None else own_cells[lines[at][0]][: len(header)], students, notes)


def _student(line: Line, as_it_came: list[str], header: list[str], chosen: list[int]) -> Student:
    number, cells = line
    values = [cell.removeprefix("#") for cell in cells]  # D2L puts that before each id
    by_heading = dict(zip(map(_word, header), [*values, *[""] * len(header)]))
    ids = tuple((word, value) for word, value in by_heading.items() if word in _IDS and value)
    name = _join(values if cells[0].startswith("#") else cells, chosen)
    own = (
        [name]
        if len(header) == 1 < len(cells)
        else [*as_it_came, *[""] * len(header)][: len(header)]
    )
    return Student(name, number, tuple(own), ids, by_heading.get("seed"))


def _read_lines(content: bytes, file: str, options: ReadOptions) -> tuple[list[Line], list[str]]:
    content = unpacked(content, file)
    if is_workbook(content):
        options.check_apply(file, "a workbook", "sheet", "skip_rows")
        rows, notes = sheet_rows(content, file, options)
        return _within_the_limit(rows, file), notes
    options.check_apply(file, "text", "encoding", "skip_rows")
    text, notes = text_of(content, file, options)
    lines = filled_lines(text, file)
    comments = comment_like(lines, text)
    if _is_from_d2l(lines.texts):
        comments = {i for i in comments if not re.match(r"#\S", lines.texts[i])}
    if comments:
        numbers = sorted(lines.numbers[i] for i in comments)
        notes.append(f"Skipped line {listing(numbers)}: a comment.")
    lines = lines.without(comments)
    return _within_the_limit(split_lines(lines, _separator(lines.texts[:50]), file), file), notes


def _is_from_d2l(texts: list[str]) -> bool:
    """Its lines begin with #, and are no comments. In any language, they end with # too."""
    cells = (cell for text in texts[: _MAX_TITLES + 1] for cell in re.split(r"[,;\t]", text))
    is_marked = len(texts) > 1 and all(re.fullmatch(r"#.*[,;\t]#\s*", t) for t in texts[1:])
    return is_marked or not _D2L.isdisjoint(map(_word, cells))


def _separator(texts: list[str]) -> str:
    """The comma comes last, because names hold commas too."""
    for separator in "\t;|":
        if 2 * sum(len(split_line(text, separator)) > 1 for text in texts) > len(texts):
            return separator
    return ","


def _within_the_limit(rows: Iterable[Line], file: str) -> list[Line]:
    most = 2 * MAX_NAMES  # leaves room for the lines that are not names
    first_rows = list(islice(rows, most + 1))
    if len(first_rows) > most:
        raise _too_many(file)
    return first_rows


def _tidy(rows: list[Line]) -> list[Line]:
    lines = [(number, [_plain(cell) for cell in cells]) for number, cells in rows]
    return [(number, cells[: filled_width(cells)]) for number, cells in lines if any(cells)]


def _plain(cell: str) -> str:
    """Names that look alike are made alike, so that saving a roster anew changes no sheet."""
    visible = "".join(char for char in cell if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).replace("’", "'").split())


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", _plain(heading).casefold()))


def _find_header(lines: list[Line], wanted: list[str], file: str) -> int | None:
    """Its place among the lines."""
    known = {*_SURNAME, *_GIVEN, *_WHOLE, *_IDS}
    known |= {_word(word) for word in wanted if _word(word) and not word.isdecimal()}
    hits = [known & set(map(_word, cells)) for _, cells in lines[: _MAX_TITLES + 1]]
    places = [i for i, found in enumerate(hits) if len(found) > 1 or found - _ALSO_SURNAMES]
    if not places:
        return None
    at = max(places, key=lambda i: len(hits[i]))
    number, header = lines[at]
    if at and max(len(cells) for _, cells in lines[:at]) >= len(header):
        raise UnclearRoster(
            f"{file}, line {number}: {quoted(', '.join(header))} looks like a header, but the "
            "lines above it look like names. If they are, remove or reword that line.",
            f"If they are not, add --skip-rows {number - 1}.",
            "If they are not, remove them.",
        )
    return at


def _name_columns(header: list[str]) -> list[int]:
    words = [_word(cell) for cell in header]

    def first_of(headings: Iterable[str]) -> list[int]:
        return [words.index(heading) for heading in headings if heading in words][:1]

    surname, given = first_of(_SURNAME), first_of(_GIVEN)
    if surname or given:  # beside one half, "Name" is the other
        surname, given = surname or first_of(_EITHER_HALF), given or first_of(_EITHER_HALF)
    if surname and given:
        return surname + given
    return first_of(_WHOLE) or surname or given or first_of(_IDS)


def _all_columns(body: list[Line], file: str) -> list[int]:
    """With no header a line is one name, unless there is clearly more to it."""
    like_a_table = [
        (number, cells)
        for number, cells in body
        if len(cells) > 2 or (len(cells) == 2 and any(is_number(c) or "@" in c for c in cells))
    ]
    if 2 * len(like_a_table) >= len(body):
        number, cells = like_a_table[0]
        fields = listing(map(quoted, cells), most=4)
        raise UnclearRoster(
            f"{file}, line {number}: it is not clear which of {fields} is the name.",
            "Choose with --columns, by heading or by number, like --columns 2,1.",
        )
    return list(range(max(len(cells) for _, cells in body)))


def _find_column(word: str, header: list[str], body: list[Line], file: str) -> int:
    width = max(len(cells) for _, cells in body)
    words = [_word(cell) for cell in header]
    if word.isdecimal() and len(word) < 6 and 1 <= int(word) <= width:
        return int(word) - 1
    if _word(word) and _word(word) in words:
        return words.index(_word(word))
    headings = f"{listing(map(quoted, header), 'or')}, or " if header else ""
    raise InputError(
        f"--columns: {file} has no column {quoted(word)}. Use {headings}a number from 1 to {width}."
    )


def _headings(header: list[str], chosen: list[int]) -> list[str]:
    return [quoted(header[j]) if j < len(header) else f"column {j + 1}" for j in chosen]


def _join(cells: list[str], chosen: list[int]) -> str:
    return ", ".join(cells[j] for j in chosen if j < len(cells) and cells[j])


def _check_widths(body: list[Line], width: int, file: str) -> None:
    for number, cells in body:
        if len(cells) > width:
            raise InputError(
                f"{file}, line {number}: {len(cells)} fields, where the header has {width}. "
                "Put quotes around a name that holds a comma, or give each column a heading."
            )


def _check_names(students: list[Student], file: str, namesakes: bool) -> None:
    if not students:
        cause = f"{file} has no names in that column."
        raise UnclearRoster(cause, "Choose another with --columns.", "Fill them in.")
    if len(students) > MAX_NAMES:
        raise _too_many(file)
    seen: dict[object, int] = {}
    for student in students:
        name, number = student.name, student.line
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(
                f"{file}, line {number}: a name has a limit of {MAX_NAME_LENGTH} characters. "
                "Put one name on each line."
            )
        if (
            first := seen.setdefault((name.casefold(), namesakes and student.ids), number)
        ) != number:
            raise UnclearRoster(
                f"{file}, lines {first} and {number}: {quoted(name)} is there twice. Remove one, "
                "or if they are two people,",
                "add an initial to one or an id column to --columns.",
                "tell them apart in a column headed ID or Username.",
            )


def _too_many(file: str) -> InputError:
    return InputError(f"{file} is over the limit of {MAX_NAMES:,} names. Split it into groups.")
