"""What a range of commands print, so that any change to it is seen and accepted."""

import shutil
from pathlib import Path

FOLDER = Path(__file__).parent / "printed"
INPUTS = {
    "marks.csv": "id,hours,sleep,passed\n1,2,7,no\n2,8,6,yes\n3,1,4,no\n4,9,8,yes\n5,NA,5,no\n",
    "later.csv": "passed,sleep,hours\nyes,5,7\nno,9,1\n",
    "order.txt": "3 1 2 6 5 4\n",
    "passes.txt": "press f space\ntick 90\nexpect status == converged\nexpect bound ~= 4.0\n",
    "fails.txt": "press r\nexpect updates < 4\n",
}


def test_what_the_commands_print(cli, snapshot):
    for name, text in INPUTS.items():
        Path(name).write_text(text)
    for path in ("../../fixtures/run-v1.json", "right.txt", "signs.txt"):
        shutil.copy(FOLDER / path, ".")
    printed = []
    for line in (FOLDER / "commands.txt").read_text().splitlines():
        done = cli(line)
        out = done.out.split("\n", 3)[-1] if "--headless" in line else done.out  # less the header
        printed.append(f"$ perceptron-tui {line}\n{out}{done.err}")
    snapshot(FOLDER / "printed.txt", "\n".join(printed))
