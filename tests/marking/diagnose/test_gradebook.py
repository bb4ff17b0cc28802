"""diagnose --roster"""

import csv
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.marking.diagnose.owners import Owners
from perceptron_tui.marking.roster import Student
from tests.docs.manual import examples
from tests.marking.diagnose.classes import RIGHT, WRONG, marked, outcomes, printed, receipt, zipped

ROOT = Path(__file__).parents[3]
ROSTER = """First name,Last name,Username,ID number,Email
Ann,Lee,lee,20417,ann.l@example.edu
Anna,Lee,anna_lee,20418,
Zoë,Müller,zm,20419,
Seán,O'Neil-Day,son,20420,
Wei,Li,wli1,20421,
Wei,Li,wli2,20422,
伟,王,ww,7,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (77)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Li, Wei",3011,s1,wli1,A,
"Li, Wei",3012,s2,wli2,A,
"Lee, Ann",3013,s3,alee,A,
"Student, Test",3099,,x,A,
"""
DATA = (ROOT / "datasets/checkup.csv").read_text()
WHEN = "attempt_2025-10-05-14-30-00"


def owner(cli, roster, files):
    """The place on the roster of the one student who passed, or None if the file is unmatched."""
    done = marked(cli, roster, files, "--json")
    passed = [i for i, outcome in enumerate(outcomes(done)) if outcome != "missing"]
    assert len(passed) + len(done.report["unmatched"]) == 1
    return passed[0] if passed else None


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Ann Lee_4021_assignsubmission_file/Anna Lee.txt", 0),
        ("Anna Lee_20417_assignsubmission_file_/out.txt", 1),
        ("ML-Lab 3-99/Müller Zoe\u0308_1_assignsubmission_file_out.txt", 2),
        ("Seán ONeil-Day_5_assignsubmission_onlinetext/onlinetext.html", 3),
        ("wli2 Wei Li_6_assignsubmission_file/out.txt", 5),
        ("王 伟_6_assignsubmission_file/out.txt", 6),
        ("Wei Li_6_assignsubmission_file/wli1.txt", None),
        ("Mary Ann Lee_8_assignsubmission_file/Ann Lee.txt", None),
        ("Ann Alee_8_assignsubmission_file/out.txt", None),
        ("leeann_3011_88120_anna_lee.txt", 0),
        ("leeanna_LATE_3012_88121_out-1.txt", 1),
        ("müllerzoë_3013_text.html", 2),
        ("oneildayseán_3013_5_out.txt", 3),
        ("leeannabel_20417_5_out.txt", None),
        (f"Lab_3_lee_{WHEN}_anna_lee.txt", 0),
        (f"Lab_3_anna_lee_{WHEN}_out.txt", 1),
        (f"Lab 3_wli2_{WHEN.replace('attempt', 'poging')}_a_1_2_.txt", 5),
        (f"Lab 3_wli3_{WHEN}_wli1.txt", None),
        ("51234-90817 - Ann Lee - Oct 5, 2025 230 PM - Anna Lee.txt", 0),
        ("51234-90817 - Seán O'Neil-Day - 5 October 2025 1430/out.txt", 3),
        ("51234-90817 - 20422 - Wei Li- Oct 5, 2025 230 PM - out.txt", 5),
        ("51234-90817 - Bo Ng - Oct 5, 2025 230 PM - Ann Lee - 2025 1.txt", None),
        ("ann_lee_hw3.txt", 0),
        ("backup_2025_10_05/AnnaLee.txt", 1),
        ("Zoe Muller - second try/out.txt", 2),
        ("Zoe Muller - second try/lee.txt", None),
        ("ann.l@example.edu.txt", 0),
        ("attempt 20421.txt", 4),
        ("wei_li_wli2.txt", 5),
        ("7.txt", 6),
        ("hw_7.txt", None),
        ("ann.txt", None),
        ("wei_li.txt", None),
        ("mary_ann_lee.txt", None),
        ("ann_lee_zoe_muller.txt", None),
    ],
)
def test_a_file_goes_to_its_student_or_to_nobody(cli, name, student):
    assert owner(cli, ROSTER, {name: RIGHT}) == student


@pytest.mark.parametrize(
    ("roster", "name", "student"),
    [
        (CANVAS, "liwei_3012_1_out.txt", 1),
        (CANVAS, "group7_3013_1_out.txt", None),
        (CANVAS, "liwei_3013_1_out.txt", None),
        (f'{CANVAS}"Müller, Zoë",3014,s4,zm,A,\n', "mllerzo_3014_1_out.txt", 3),
        (
            "Identifier,Full name\nParticipant 5,Wei Li\n",
            "Team A_5_assignsubmission_file/o.txt",
            None,
        ),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "CS 4780 lab/ann_lee.txt", None),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "CS 4780 lab/someone_else.txt", None),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "cy_day_4780.txt", None),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "ann_lee/bo_ek.txt", None),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "CS 4780 lab/bo_ek.txt", 1),
        ("Name,ID\nAnn Lee,11\nBo Ek,4780\n", "bo_4780.txt", 1),
        (CANVAS, "leeann_4000_1_out.txt", None),
        (CANVAS, "studenttest_3099_1_out.txt", None),
        (
            "Identifier,Full name\nParticipant 5,Wei Li\nParticipant 6,Wei Li\n",
            "Wei Li_6_assignsubmission_file/out.txt",
            1,
        ),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#01,#ann,#\n#02,#bo,#\n", "bo.txt", 1),
        ("José Ruiz\nJose Ruiz\n", "Jose Ruiz_1_assignsubmission_file/out.txt", 1),
        ("José Ruiz\nJose Ruiz\n", "jose_ruiz.txt", None),
        ("Ann\nAnna\n", "anna.txt", 1),
    ],
)
def test_other_rosters(cli, roster, name, student):
    assert owner(cli, roster, {name: RIGHT}) == student


@given(st.lists(st.from_regex(r"A[an]{1,3}( A[an]{1,2}){1,2}", fullmatch=True), unique=True))
def test_among_similar_names_a_file_never_goes_to_another(names):
    students = [Student(name, line, (), (), None) for line, name in enumerate(names)]
    owners = Owners(students, {})
    for student in students:
        *first, last = student.name.lower().split()
        for file in (
            f"{student.name}_1_assignsubmission_file_a.txt",
            f"{last}{''.join(first)}_1_2_a.txt",
            f"1-2 - {student.name} - Oct 5, 2025 230 PM - a.txt",
            f"hw1_{'_'.join(first)}_{last}.txt",
        ):
            assert student in owners.of([file])[0]


@pytest.mark.parametrize(("name", "encoding"), [("Zoë Müller", "cp850"), ("王伟", "gb18030")])
def test_names_in_an_old_encoding(cli, name, encoding):
    raw = name.encode(encoding)
    content = zipped({f"{'X' * len(raw)}.txt": RIGHT}, zipfile.ZIP_STORED)
    assert owner(cli, f"Bo\n{name}\n", content.replace(b"X" * len(raw), raw)) == 1


def test_a_receipt_gives_the_name_and_an_index_is_nobodys(cli):
    files = {f"L_x1_{WHEN}.txt": receipt("Ann Lee (x1)"), f"L_x1_{WHEN}_out.txt": RIGHT}
    assert owner(cli, "Anna Lee\nAnn Lee\n", files) == 1
    files = {"index.html": "<p>1 2 3", "1-2 - Bo Ng - Oct 5, 2025 230 PM/out.txt": RIGHT}
    assert owner(cli, "Bo Ng\n", files) == 0


@pytest.mark.parametrize(
    ("files", "options", "outcome", "status"),
    [
        ({"ann/a.txt": RIGHT, "ann/a.py": "", "ann/a.pdf": "", "x.txt": WRONG}, "", "passed", 0),
        ({"ann/a.txt": RIGHT, "ann/d.csv": DATA}, "", "passed", 0),
        ({"ann/a.txt": WRONG, "ann/a.py": "", "ann/b.txt": WRONG}, "", "failed", 1),
        ({"ann/a.txt": WRONG, "ann/a.pdf": ""}, "", "review", 2),
        ({"ann/a.txt": WRONG, "ann/b.txt": RIGHT}, "", "review", 2),
        ({"ann/a.txt": RIGHT, "ann/b.txt": WRONG}, "", "review", 2),
        ({"ann.py": ""}, "", "review", 2),
        ({"ann_1_5_a.txt": RIGHT, "ann_2_6_a.txt": RIGHT}, "", "review", 2),
        ({"bo.txt": RIGHT}, "", "missing", 1),
        ({f"L_ann_{WHEN}.txt": receipt("Ann (ann)")}, "", "missing", 1),
        ({f"L_ann_{WHEN}.txt": receipt("Ann (ann)", "By email")}, "", "review", 2),
        ({f"L_ann_{WHEN}.txt": receipt("Ann (ann)", RIGHT)}, "", "passed", 0),
        ({"ann.txt": printed(tie="negative")}, "", "passed", 0),
        ({"ann.txt": printed(tie="negative")}, "--allow none", "review", 2),
        ({"ann.txt": printed(tie="negative")}, "--strict", "review", 2),
        ({"ann.txt": printed(rate=0.5)}, "", "review", 2),
        ({"ann.txt": printed(rate=0.5)}, "--allow tie,rate", "passed", 0),
    ],
)
def test_outcomes_and_statuses(cli, files, options, outcome, status):
    done = marked(cli, "Ann\n", files, f"{options} --json")
    assert (outcomes(done), done.status) == ([outcome], status)


def test_the_gradebook_follows_the_rosters_columns_and_holds_no_formula(cli):
    roster = "Name;Quiz;outcome\nZoë Müller;-1,5;-\n=cmd();=1+1\n"
    done = marked(cli, roster, {"zoe_muller.txt": WRONG, "x.txt": ""}, "--gradebook marks.csv")
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbfName,")
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        header, zoe, other = csv.reader(file)
    assert header[:8] == [
        "Name",
        "Quiz",
        "roster outcome",
        "name",
        "outcome",
        "file",
        "verdict",
        "causes",
    ]
    assert zoe[:5] == ["Zoë Müller", "-1,5", "-", "Zoë Müller", "failed"]
    assert zoe[5:8] == ["class.zip/zoe_muller.txt", "bug", "no-bias"]
    assert other[:8] == ["'=cmd()", "'=1+1", "", "'=cmd()", "missing", "", "", ""]
    assert "2 students: 1 failed and 1 missing." in done.out
    assert "1 file matched no single student:\n  x.txt" in done.out


@pytest.mark.parametrize("target", ["roster.csv", "c/ann.txt", "c/nobody.csv", "c/ann.java"])
def test_the_gradebook_replaces_its_earlier_self_but_never_an_input(cli, target):
    Path("c").mkdir()
    inputs = {"roster.csv": "Ann\n", "c/ann.txt": RIGHT, "c/nobody.csv": "1", "c/ann.java": "1"}
    for name, text in inputs.items():
        Path(name).write_text(text)
    command = "diagnose checkup c --roster roster.csv --json --replace --gradebook"
    for _ in range(2):
        assert cli(f"{command} c/marks.csv").report["unmatched"] == [str(Path("c/nobody.csv"))]
    assert "is being read" in cli(f"{command} {target}").err
    assert Path(target).read_text() == inputs[target]


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        ("Ann\n", "--allow no-bias", "a bug never passes"),
        ("Ann\n", "--allow tie --strict", "Drop either"),
        ("Ann\n", "--gradebook marks.xlsx", "End its name in .csv"),
        ("Ann,85\n", "", "Begin the file with a line of headings"),
        ("Ann\nAnn\n", "", "tell them apart in a column"),
        ("Name,seed\nAnn,1\nBo,\n", "", 'line 3: "Bo" has no seed'),
        ("Name,seed\nAnn,2.02E+11\n", "", 'has the seed "2.02E+11"'),
        ("Name,seed\nAnn,1\n", "--seed 4", "Drop --seed"),
    ],
)
def test_what_is_unclear_is_refused(cli, roster, options, message):
    done = marked(cli, roster, {"ann.txt": RIGHT}, options, data="blobs")
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_a_mistyped_or_broken_part_of_the_class_leaves_the_gradebook_alone(cli):
    marked(cli, "Ann\n", {"ann.txt": RIGHT}, "--gradebook marks.csv")
    Path("late.zip").write_text("PK")
    for named, message in (("clas", "no file or folder clas"), ("late.zip class.zip", "damaged")):
        done = cli(f"diagnose checkup {named} --roster roster.csv --gradebook marks.csv")
        assert message in done.err
        assert "Ann,passed" in Path("marks.csv").read_text(encoding="utf-8")


def test_the_options_need_a_roster(cli):
    assert "Add --roster" in cli("diagnose checkup a.txt --gradebook marks.csv").err
    assert "Add --gradebook" in cli("diagnose checkup a.txt --replace").err


def test_a_file_of_marks_is_changed_only_with_replace(cli):
    Path("marks.csv").write_text("edited by hand")
    files, line = (
        {"ann.txt": RIGHT, "bo.txt": WRONG, "cy.txt": printed(rate=0.5)},
        "--gradebook marks.csv",
    )
    assert "add --replace" in marked(cli, "Ann\nBo\nCy\nDi\n", files, line).err
    assert Path("marks.csv").read_text() == "edited by hand"
    marked(cli, "Ann\nBo\nCy\nDi\n", files, f"{line} --replace")
    rows = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert [row[-1] for row in rows] == ["mark", "1", "0", "", ""]


def test_the_rosters_cells_come_back_as_they_were(cli):
    cells = ["Seán  O’Neil", "007", "-", "-3", "a\u200bb"]
    roster = f"Name,ID,Lab  1,Lab 2,Note,Sum\n{','.join(cells)},=A1\n"
    marked(cli, roster, {"sean_oneil.txt": RIGHT}, "--gradebook marks.csv")
    header, row = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (header[2], row[:6], row[-1]) == ("Lab  1", [*cells, "'=A1"], "1")


def test_warnings_of_where_a_copy_would_pass(cli):
    shared, files = "Name,Seed\nAnn,1\nBo,01.0\n", {"x.txt": RIGHT}
    assert '"Ann" and "Bo" share the seed 1' in marked(cli, shared, files, data="blobs").out
    assert "checkup takes no seed" in marked(cli, shared, files).out
    assert "no seed column" in marked(cli, "Ann\n", files, data="blobs").out


def solved(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return printed(table[:, :-1].tolist(), table[:, -1].tolist(), epochs=1000)


def test_with_a_seed_each_own_work_passes_and_a_copy_does_not(cli):
    seeds, work = range(1000, 1003), []
    for seed in seeds:
        cli(f"generate exam --seed {seed} -o own.csv")
        work.append(solved("own.csv"))
    roster = "Name,seed\n" + "".join(f"s{seed},{seed}\n" for seed in seeds)
    for shift, last_only in ((0, False), (1, False), (2, True)):
        texts = [text.split("\n")[-1] if last_only else text for text in work]
        files = {f"s{seed}.txt": texts[i - shift] for i, seed in enumerate(seeds)}
        found = outcomes(marked(cli, roster, files, "--json", data="exam"))
        assert found.count("passed") == (0 if shift else len(seeds))


def test_final_weights_that_fit_two_seeds_do_not_pass(cli):
    """The weights of the first seed are those of the second, with the bias negated."""
    cli("generate exam --seed 20076 -o own.csv")
    work = solved("own.csv")
    roster, last = "Name,seed\nAnn,20076\nBo,20077\n", work.split("\n")[-1]
    done = marked(cli, roster, {"ann.txt": work, "bo.txt": last}, "--json", data="exam")
    assert outcomes(done) == ["passed", "review"]
    assert "fit another student's data" in done.report["students"][1]["reason"]
    assert outcomes(marked(cli, roster, {"ann.txt": last}, "--json", data="exam"))[0] == "passed"


def test_the_manuals_recipe(cli):
    roster, generate, diagnose = (block.text for block in examples("how-to/mark-a-class.md")[-3:])
    Path("roster.csv").write_text(roster, encoding="utf-8")
    cli(shlex.join(generate.split()[1:]))
    work = solved("exam.csv")
    Path("class.zip").write_bytes(zipped({"alee.txt": work, "zmuller.txt": work}))
    cli(shlex.join(diagnose.split()[1:]))
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["outcome"] == "passed" for row in csv.DictReader(file)] == [True, False]


def test_the_suggested_allow_passes_more_and_no_fewer(cli):
    files = {"ann.txt": printed(batch=True), "bo.txt": printed(tie="positive")}
    assert outcomes(marked(cli, "Ann\nBo\n", files, "--json")) == ["review", "passed"]
    lines = marked(cli, "Ann\nBo\n", files).out.splitlines()
    (option,) = (line for line in lines if line.startswith("  --allow"))
    assert outcomes(marked(cli, "Ann\nBo\n", files, f"{option} --json")) == ["passed", "passed"]


def test_no_allow_is_suggested_that_a_known_bug_would_pass(cli):
    done = marked(cli, "Ann\n", {"ann.txt": printed(rate=0.25)}, "--rate 0.5")  # or applied twice
    assert "review" in done.out and "--allow" not in done.out
