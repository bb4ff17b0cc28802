import unicodedata
from pathlib import Path

import openpyxl
import pytest

from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.marking.roster import MAX_NAMES, read_roster
from perceptron_tui.support import InputError

NAMES = ["Müller, Zoë", "Lee, Ann"]
PLAIN = "Müller, Zoë\nLee, Ann\n"


def read(text, columns=None, saved_as="utf-8", **options):
    Path("roster").write_bytes(text.encode(saved_as))
    return read_roster("roster", columns, ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        unicodedata.normalize("NFD", PLAIN),
        "\r\n  Müller,\u00a0 Zoë \r\n\r\nLee,Ann\u200b",
        '"Müller, Zoë"\n"Lee, Ann"\n',
        f"# group 2\n{PLAIN}",
        f"Name\n{PLAIN}",
        "Name\nMüller, Zoë\nName\nLee, Ann\n",
        "Müller\tZoë\nLee\tAnn\n",
        "Name;Mark\nMüller, Zoë;1,5\nLee, Ann;2\n",
        "First name,Last name,ID number,Email address\nZoë,Müller,1,z@x\nAnn,Lee,2,a@x\n",
        '"Last Name"\t"First Name"\t"Username"\n"Müller"\t"Zoë"\t"z"\n"Lee"\t"Ann"\t"a"\n',
        'Student,ID,Quiz\n  Points Possible,,10\n,,x\n"Müller, Zoë",1,\n"Lee, Ann",2,7\n',
        "sep=;\nGroup 2;;\n;;\nName;Vorname;Nr\nMüller;Zoë;1\nLee;Ann;2\n",
        "Name,Surname\nZoë,Müller\nAnn,Lee\nTotal,\n",
        "Last,First\nMüller,Zoë\nLee,Ann\n",
        'Student,ID\n    Points Possible,\n"Müller, Zoë",1\n"Student, Test",9\n"Lee, Ann",2\n',
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
        "#01,Müller,Zoë,#\n# left in May\n#02,Lee,Ann,#\n",
        "Code;Nom de famille;Prénom;Fin de ligne\n#01;Müller;Zoë;#\n#02;Lee;Ann;#\n",
        "Prénom,Nom de famille,Numéro d’identification\nZoë,Müller,1\nAnn,Lee,2\n",
        "NOM;PRENOM\nMüller;Zoë\nLee;Ann\n",
        "Nombre,Apellido(s)\nZoë,Müller\nAnn,Lee\n",
        "Nome,Cognome\nZoë,Müller\nAnn,Lee\n",
        "Last Name,First Name\nMüller,Zoë\nHall_PreviewUser,Sam\nLee,Ann\n",
    ],
)
def test_the_usual_forms_give_the_same_names(text):
    assert read(text).names == NAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings(encoding):
    assert read(PLAIN, saved_as=encoding).names == NAMES


def test_a_guessed_encoding_is_owned_up_to_and_can_be_named():
    assert "--encoding" in read(PLAIN, saved_as="cp1252").notes[0]
    assert read("Иванова\n", saved_as="cp1251", encoding="cp1251").names == ["Иванова"]


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in (["Group 2"], [], ["ID", "Surname", "Given name"], [7, "Müller", "Zoë"]):
        book.active.append(row)
    book.create_sheet("late").append(["Lee, Ann"])
    book.save("r.xlsx")
    assert read_roster("r.xlsx", None, ReadOptions()).names == NAMES[:1]
    assert read_roster("r.xlsx", "surname,ID", ReadOptions()).names == ["Müller, 7"]
    assert read_roster("r.xlsx", None, ReadOptions(sheet="late")).names == NAMES[1:]


def test_names_that_look_like_something_else():
    names = ["Last, Ann", "Lee, Bo, Jr.", "Null", "Na", "12345"]
    assert read("\n".join(names)).names == names


def test_a_curly_apostrophe_is_the_same_name():
    assert read("O’Neil\n").names == ["O'Neil"]


def test_columns_can_be_chosen():
    table = "Nr,Élève,Groupe\n1,Ann,A\n2,Ann,B\n"
    assert read(table, "élève, 1").names == ["Ann, 1", "Ann, 2"]
    assert read(table, "2,3", skip_rows=1).names == ["Ann, A", "Ann, B"]


def test_whatever_is_left_out_is_noted():
    assert read("Group 2\nName,ID\n# left\nAnn,1\n,2\n").notes == [
        "Skipped line 3: a comment.",
        "Skipped 1 line above the header.",
        'Took the names from "Name".',
        "Skipped line 5: no name.",
    ]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("\n\n", None, "no names"),
        ("Name\n", None, "no names"),
        ("Name,ID\n,1\n", None, "no names in that column"),
        ("Ann\nBo\nann\n", None, 'lines 1 and 3: "ann" is there twice'),
        ("Zo\u00eb\nZoe\u0308\n", None, "twice"),
        ("Ann,85\nBo,70\n", None, "Choose with --columns"),
        ("Ann,Lee,A\nBo,Ng,B\n", None, "Choose with --columns"),
        ("Name,Mark\nLee, Ann,85\n", None, "line 2: 3 fields"),
        ("Ann\nStudent\nBo\n", None, "line 2: .* looks like a header"),
        ("Name,ID\nAnn,1\n", "Mark", 'no column "Mark". Use "Name" or "ID"'),
        ("Ann\n", "2", "from 1 to 1"),
        ('"Ann\nBo\nCy\n', None, "unclosed quote"),
        ("x" * 201, None, "limit of 200 characters"),
    ],
)
def test_what_is_unclear_is_refused(text, columns, message):
    with pytest.raises(InputError, match=message):
        read(text, columns)


def test_the_limit_on_names():
    names = "".join(f"S{k}\n" for k in range(MAX_NAMES))
    assert len(read(f"Name\n{names}").names) == MAX_NAMES
    with pytest.raises(InputError, match="limit of 2,000 names"):
        read(f"{names}One More\n")
