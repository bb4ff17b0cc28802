"""Prints the oldest versions that pyproject.toml allows, as a constraints file for pip."""

import re
import sys
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

text = (Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8")
project = tomllib.loads(text)["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["test"]:
    if "win32" in requirement:  # the oldest versions are tried on Linux
        continue
    if floor := re.match(r"([\w.-]+)[^;]*?>=\s*([\w.]+)", requirement):
        print(f"{floor[1]}=={floor[2]}")
    elif requirement in project["dependencies"]:
        sys.exit(f"pyproject.toml: {requirement} has no floor. Give it one with >=.")
