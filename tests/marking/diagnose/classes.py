"""Archives and printouts, as a class would hand them in."""

import io
import zipfile
from pathlib import Path

from tests.marking.diagnose.programs import Program
from tests.marking.diagnose.sweep import LABELS, POINTS


def printed(points=POINTS, labels=LABELS, **habits):
    return "\n".join(map(str, Program(**{"epochs": 30, **habits}).run(points, labels)[1]))


RIGHT, WRONG = printed(), printed(bug="no-bias")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def receipt(who, typed="There is no student submission text data for this assignment."):
    return (
        f"Name: {who}\r\nAssignment: Lab 3\r\n"
        "Date Submitted: Sunday, October 5, 2025 2:30:00 PM EDT\r\nCurrent Grade: Needs Grading\r\n"
        f"\r\nSubmission Field:\r\n{typed}\r\n\r\nComments:\r\nI got 1 2 3\r\n\r\n"
        "Files:\r\n\tOriginal filename: out.txt\r\n"
    )


def marked(cli, roster, files, options="", data="checkup"):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    Path("class.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
    return cli(f"diagnose {data} class.zip --roster roster.csv {options}")


def outcomes(done):
    return [student["outcome"] for student in done.report["students"]]
